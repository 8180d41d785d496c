"""The short exercises of the lessons. kt.check finds each by the name of its function."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import steps
from ..starts import init_plusplus
from . import draws
from .exercise import Exercise
from .four_steps import INIT
from .trial import Arguments


def _problems() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Points, labels and centroids: one case to check by hand, then larger ones."""
    points = np.array([[1.0, 1], [1, 3], [4, 5], [8, 7]])
    problems = [(points, np.array([0, 0, 1, 1]), np.array([[1.0, 2], [7, 5]]))]
    rng = np.random.default_rng(5)
    for n, k, d in (5, 3, 2), (6, 2, 3), (6, 3, 1), (30, 4, 5):
        for decimals in 0, 2:
            points, centroids = (rng.uniform(-9, 9, (rows, d)).round(decimals) for rows in (n, k))
            problems.append((points, rng.permutation(n) % k, centroids))
    return problems


def _short(
    name: str,
    parameters: str,
    answer: Callable[..., Any],
    case: Callable[..., Arguments],
    idea: str,
) -> Exercise:
    """Make an exercise whose cases are cut from points, labels and centroids."""
    return Exercise(
        name, parameters.split(), answer, lambda: [case(*problem) for problem in _problems()], idea
    )


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum()


def _silhouette(point: np.ndarray, own: np.ndarray, other: np.ndarray) -> float:
    a, b = (np.linalg.norm(group - point, axis=1).mean() for group in (own, other))
    return (b - a) / max(a, b)


SHORT_EXERCISES = {
    exercise.name: exercise
    for exercise in [
        _short(
            "distance_between",
            "a b",
            lambda a, b: np.linalg.norm(a - b),
            lambda points, labels, centroids: (points[0], points[2]),
            "It should give the straight-line distance between a and b.",
        ),
        _short(
            "nearest",
            "point centroids",
            lambda point, centroids: steps.assign([point], centroids)[0],
            lambda points, labels, centroids: (points[3], centroids),
            "It should measure to each centroid by itself, and give the position of the nearest.",
        ),
        _short(
            "cluster_mean",
            "points labels cluster",
            lambda points, labels, cluster: points[labels == cluster].mean(axis=0),
            lambda points, labels, centroids: (points, labels, int(labels[-1])),
            "It should give the mean of the rows whose label is the argument `cluster`.",
        ),
        _short(
            "count_changed",
            "old_labels new_labels",
            lambda old, new: (old != new).sum(),
            lambda points, labels, centroids: (labels, np.concatenate([labels[1:], labels[-1:]])),
            "Count the places where the two labels differ, whatever the size of the difference.",
        ),
        _short(
            "inertia",
            "points labels centroids",
            steps.inertia,
            lambda *problem: problem,
            "Add up the squared distance from each point to the centroid that its label names.",
        ),
        _short(
            "distance_table",
            "points centroids",
            lambda points, centroids: np.sqrt(steps.squared_distances(points, centroids).T),
            lambda points, labels, centroids: (points, centroids),
            "Row i, column j should hold the distance (not squared) from point i to centroid j.",
        ),
        _short(
            "empty_clusters",
            "labels n_cluster",
            lambda labels, n_cluster: np.setdiff1d(np.arange(n_cluster), labels),
            lambda points, labels, centroids: (2 * labels + len(labels) % 2, 2 * len(centroids)),
            "List each number from 0 to n_cluster - 1 that no point has as its label.",
        ),
        _short(
            "chances",
            "points centroids",
            lambda points, centroids: _shares(steps.squared_distances(points, centroids).min(0)),
            lambda points, labels, centroids: (points, centroids),
            "Each point's chance is its share of the squared distances to the nearest centroid.",
        ),
        _short(
            "silhouette",
            "point own other",
            _silhouette,
            lambda points, labels, centroids: (
                points[0],
                *np.split(points[1:], [len(points) // 2 - 1]),
            ),
            "It should be (b - a) / max(a, b). For a and b, measure to each row by itself, "
            "then take the mean.",
        ),
        _short(
            "drops",
            "inertias",
            lambda inertias: 1 - inertias[1:] / inertias[:-1],
            lambda points, labels, centroids: (np.sort(points[:, 0] ** 2 + 1)[::-1],),
            "Each drop is the fall from one inertia to the next, as a share of the first one.",
        ),
        _short(
            "variance_shares",
            "points",
            lambda points: _shares(points.var(axis=0)),
            lambda points, labels, centroids: (points,),
            "It should give each column's variance as a share of their total.",
        ),
        _short(
            "standardise",
            "points",
            lambda points: (points - points.mean(axis=0)) / points.std(axis=0),
            lambda points, labels, centroids: (points,),
            "Each column should end up with a mean of 0 and a standard deviation of 1.",
        ),
        _short(
            "cluster_sizes",
            "labels n_cluster",
            lambda labels, n_cluster: np.bincount(labels, minlength=n_cluster),
            lambda points, labels, centroids: (labels, len(centroids) + len(points) % 2),
            "It should give one count for each cluster, with 0 for a cluster that has no rows.",
        ),
        _short(
            "repaint",
            "labels palette",
            lambda labels, palette: palette[labels],
            lambda points, labels, centroids: (labels, centroids),
            "Each pixel should get the row of the palette that its label names.",
        ),
        _short(
            "assign_in_blocks",
            "points centroids block_size",
            lambda points, centroids, block_size: steps.assign(points, centroids),
            lambda points, labels, centroids: (points, centroids, 3),
            "It should give one flat row of labels for all the points, the last short block too.",
        ),
        _short(
            "combined_mean",
            "sums counts",
            lambda sums, counts: sums.sum(axis=0) / counts.sum(),
            lambda points, labels, centroids: (points, labels + 1),
            "Add up the sums, add up the counts, and divide only then.",
        ),
        replace(
            INIT, name="init_plusplus", answer=init_plusplus, across_calls=draws.plusplus_failure
        ),
    ]
}
