"""Known mistakes in assign."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ... import steps
from ..evidence import Evidence, Mistake, either, like


def _nearest_by(
    measure: Callable[[np.ndarray], np.ndarray],
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    return lambda points, centroids: measure(points[:, np.newaxis] - centroids).argmin(axis=1)


def _along(
    points: np.ndarray, centroids: np.ndarray, order: tuple[int, ...], total: Any, least: Any
) -> np.ndarray:
    squares = ((points[:, np.newaxis] - centroids) ** 2).transpose(order)
    return squares.sum(axis=total).argmin(axis=least)


_OTHER_AXES = [
    partial(_along, order=order, total=total, least=least)
    for order, total, least in product(
        [(0, 1, 2), (1, 0, 2)], [2, 1, 0, (1, 2), None], [0, 1, None]
    )
]


def _one_distance_for_all_centroids(evidence: Evidence) -> bool:
    """Every label is 0, from code that subtracts all the centroids from a point at once."""
    all_zero = like(lambda points, centroids: np.zeros(len(points)))
    # Only such code trips over centroids of another width when there are none to loop over.
    error = all_zero(evidence) and evidence.attempt((np.ones((2, 3)), np.ones((0, 2)))).error
    return isinstance(error, ValueError) and "broadcast" in str(error)


def _needs_two_columns(evidence: Evidence) -> bool:
    failed = {id(failure.trial) for failure in evidence.failures}
    return all(
        id(trial) not in failed
        if trial.arguments[0].shape[1] == 2
        else "unpack" in str(trial.error)
        for trial in evidence.trials
    )


def _best_never_reset(
    points: np.ndarray, centroids: np.ndarray, otherwise: float | None
) -> list[float]:
    labels: list[float] = []
    best = np.inf
    for distances in steps.squared_distances(points, centroids).T:
        if distances.min() < best:
            best = distances.min()
            labels.append(distances.argmin())
        else:
            labels.append(labels[-1] if otherwise is None else otherwise)
    return labels


def _distances(
    points: np.ndarray, centroids: np.ndarray, power: float, part: Callable[..., Any]
) -> np.ndarray:
    return part(steps.squared_distances(points, centroids) ** power)


MISTAKES = [
    Mistake(
        "square_after_sum",
        "You add the differences up before you square, so a plus and a minus cancel. "
        "Square each one first.",
        like(_nearest_by(lambda gaps: gaps.sum(axis=2) ** 2)),
    ),
    Mistake(
        "manhattan_distance",
        "You add up the sizes of the differences, as if walking round city blocks. "
        "k-means measures in a straight line, by Pythagoras.",
        like(_nearest_by(lambda gaps: np.abs(gaps).sum(axis=2))),
    ),
    Mistake(
        "largest_difference",
        "You measure by the largest difference alone. Every column adds to a distance.",
        like(_nearest_by(lambda gaps: np.abs(gaps).max(axis=2))),
    ),
    Mistake(
        "two_columns_only",
        "You use two columns only. Points can have any number of columns, and all of them count.",
        either(
            like(_nearest_by(lambda gaps: (gaps[..., :2] ** 2).sum(axis=2))), _needs_two_columns
        ),
    ),
    Mistake(
        "farthest_centroid",
        "You choose the centroid with the largest distance. A point belongs to the nearest.",
        like(_nearest_by(lambda gaps: -(gaps**2).sum(axis=2))),
    ),
    Mistake(
        "wrong_axis",
        "An axis is wrong or missing. Add up over the columns, then search among the centroids, "
        "so that one label is left for each point. Printing each shape helps.",
        either(
            like(*_OTHER_AXES),
            _one_distance_for_all_centroids,
            lambda evidence: all(
                isinstance(t.error, np.exceptions.AxisError) for t in evidence.trials
            ),
        ),
    ),
    Mistake(
        "best_not_reset",
        "The best distance so far is carried over from one point to the next. "
        "Each point's search must start afresh.",
        like(*(partial(_best_never_reset, otherwise=label) for label in (0, -1, np.nan, None))),
    ),
    Mistake(
        "labels_from_1",
        "Your labels are one too high. The first centroid is number 0.",
        like(lambda points, centroids: steps.assign(points, centroids) + 1),
    ),
    Mistake(
        "returns_distances",
        "You return how far the centroids are. A label says which centroid is nearest.",
        like(
            *(
                partial(_distances, power=power, part=part)
                for power in (1, 0.5)
                for part in (np.asarray, np.transpose, partial(np.min, axis=0))
            )
        ),
    ),
]
