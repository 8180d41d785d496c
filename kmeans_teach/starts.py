"""Other ways to choose the first centroids. Each can take the place of steps.init."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import steps
from .arguments import checked_n_cluster, generator
from .points import as_data, row_blocks
from .steps import Centroids, Points, RandomState


def init_plusplus(points: Any, n_cluster: int, random_state: RandomState = None) -> Centroids:
    """Draw each new centroid from the points, with a chance that grows with squared distance."""
    rng = generator(random_state)
    return _one_by_one(
        points, n_cluster, rng, lambda nearest: rng.choice(len(nearest), p=nearest / nearest.sum())
    )


def init_farthest(points: Any, n_cluster: int, random_state: RandomState = None) -> Centroids:
    """Start at a random point, then keep taking the point farthest from the centroids so far."""
    return _one_by_one(points, n_cluster, generator(random_state), np.argmax)


def init_partition(points: Any, n_cluster: int, random_state: RandomState = None) -> Centroids:
    """Deal the points out at random, like cards, and start from the mean of each hand."""
    points = as_data(points).points
    n_cluster = checked_n_cluster(n_cluster, points)
    labels = generator(random_state).permutation(len(points)) % n_cluster
    return steps.move(points, labels, points[:n_cluster])


def squared_distances_to(points: Points, centroid: Points) -> NDArray[np.float64]:
    """Measure from every point to one centroid, a block at a time."""
    return np.concatenate(
        [
            steps.squared_distances(points[rows], centroid[np.newaxis])[0]
            for rows in row_blocks(len(points), 2)
        ]
    )


def _one_by_one(
    data: Any, n_cluster: int, rng: np.random.Generator, choose_row: Callable[[Any], Any]
) -> Centroids:
    """Take a random point, then let choose_row pick by squared distance to the nearest so far."""
    points = as_data(data).points
    rows = [rng.integers(len(points))]
    nearest = np.full(len(points), np.inf)
    for _ in range(checked_n_cluster(n_cluster, points) - 1):
        np.minimum(nearest, squared_distances_to(points, points[rows[-1]]), out=nearest)
        rows.append(choose_row(nearest))
    return points[rows]


@dataclass(frozen=True, eq=False)
class GivenStart:
    """The init step of a run that was told its first centroids."""

    centroids: Centroids

    def __call__(self, points: Any, n_cluster: int, random_state: RandomState = None) -> Centroids:
        if n_cluster != len(self.centroids):
            raise ValueError(
                f"init holds {len(self.centroids)} centroid(s), and n_cluster is {n_cluster}. "
                f"Pass n_cluster={len(self.centroids)}, or give init {n_cluster} rows."
            )
        return self.centroids.copy()


STARTS: dict[str, Callable[..., Centroids]] = {
    "random": steps.init,
    "k-means++": init_plusplus,
    "farthest": init_farthest,
    "partition": init_partition,
}
