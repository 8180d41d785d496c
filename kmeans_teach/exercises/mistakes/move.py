"""Known mistakes in move."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ... import steps
from ..evidence import Evidence, Mistake, either, like, plain_trials
from ..exercise import alike


def _centres(
    points: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    centre: Callable[[np.ndarray], Any] = lambda members: members.mean(axis=0),
    empty: Any = "stay",
    shift: int = 0,
) -> np.ndarray:
    """Move with one thing changed: the centre, the fate of an empty cluster, or the count."""
    rows = []
    for cluster, centroid in enumerate(centroids):
        members = points[labels == cluster + shift]
        if len(members):
            rows.append(np.broadcast_to(centre(members), centroid.shape))
        elif empty != "drop":
            rows.append(centroid if empty == "stay" else np.full_like(centroid, empty))
    return np.array(rows)


def _skips_cluster_0(
    points: np.ndarray, labels: np.ndarray, centroids: np.ndarray, empty: Any
) -> np.ndarray:
    return _centres(points[labels > 0], labels[labels > 0], centroids, empty=empty)


def _runs_past_the_last_cluster(evidence: Evidence) -> bool:
    return all(
        f"index {len(trial.arguments[2])} is out of bounds for axis 0" in str(trial.error)
        for trial in plain_trials(evidence)
    )


def _sums_over_all_points(
    points: np.ndarray, labels: np.ndarray, centroids: np.ndarray
) -> np.ndarray:
    return _centres(points, labels, centroids, lambda members: members.sum(axis=0) / len(points))


def _whole_numbers(evidence: Evidence) -> bool:
    return all(
        trial.values is not None
        and trial.values.shape == trial.arguments[2].shape
        and not (trial.values % 1).any()
        and (np.abs(trial.values - steps.move(*trial.arguments)) < 2).all()
        for trial in plain_trials(evidence)
    )


def _moves_in_place(evidence: Evidence) -> bool:
    trials = plain_trials(evidence)
    return any(2 in trial.changed for trial in trials) and all(
        trial.result is None or alike(trial.values, steps.move(*trial.arguments))
        for trial in trials
    )


_EMPTY_FATES = ["stay", "drop", np.nan, 0]


MISTAKES = [
    Mistake(
        "clusters_from_1",
        "You count the clusters from 1, so the points with label 0 are overlooked. "
        "Labels start at 0.",
        either(
            like(
                *(partial(_centres, shift=1, empty=fate) for fate in _EMPTY_FATES),
                *(partial(_skips_cluster_0, empty=fate) for fate in _EMPTY_FATES),
                lambda *case: np.roll(steps.move(*case), -1, axis=0),
            ),
            _runs_past_the_last_cluster,
        ),
    ),
    Mistake(
        "integer_result",
        "Your means lose their decimals. Look for an array of whole numbers, or a division "
        "that rounds.",
        _whole_numbers,
    ),
    Mistake(
        "mean_without_axis",
        "You mix the columns into one number. A centroid needs a mean for each column.",
        like(
            partial(_centres, centre=np.mean),
            partial(_centres, centre=lambda members: members.sum() / len(members)),
            partial(_centres, centre=lambda members: members.mean(axis=1)),
            lambda *case: partial(_centres, centre=np.mean)(*case)[:, 0],
        ),
    ),
    Mistake(
        "divides_by_all_points",
        "You divide a cluster's sum by the number of all the points. Only its own points count.",
        like(_sums_over_all_points),
    ),
    Mistake(
        "median",
        "You take the median, the middle value. k-means takes the mean, the average.",
        like(partial(_centres, centre=partial(np.median, axis=0))),
    ),
    Mistake(
        "changes_centroids",
        "You write into the old centroids. The loop needs them to tell whether anything moved, "
        "so put the new ones in an array of their own.",
        _moves_in_place,
    ),
    Mistake(
        "empty_becomes_nan",
        "A cluster with no points has no mean, and yours becomes NaN. Its centroid should stay.",
        like(partial(_centres, empty=np.nan), empties=True),
    ),
    Mistake(
        "empty_goes_to_origin",
        "The centroid of a cluster with no points jumps to zero. It should stay where it was.",
        like(partial(_centres, empty=0), empties=True),
    ),
    Mistake(
        "empty_is_dropped",
        "A cluster with no points disappears from your result. Its centroid should stay.",
        like(
            partial(_centres, empty="drop"),
            lambda points, labels, centroids: steps.move(
                points, labels, centroids[: labels.max() + 1]
            ),
            lambda points, labels, centroids: _centres(
                points, labels, centroids[: labels.max() + 1], empty=np.nan
            ),
            empties=True,
        ),
    ),
]
