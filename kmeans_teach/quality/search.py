"""Looking for the lowest inertia: many starts, or one start and many small repairs."""

from itertools import count
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..arguments import checked_n_cluster, draw_seed, generator, whole_number
from ..engines.blocks import distances_for_reseed, nearest_centroids
from ..engines.choice import IN_MEMORY_ENGINES, check_engine, data_for
from ..lloyd import kmeans
from ..points import Data, as_data, sample_rows
from ..progress import progress
from ..run import Run
from ..steps import Centroids, Points, RandomState

SMALL_DATA = 400  # rows up to which every trial is run to its end and polished
TRIAL_ROUNDS, MOST_ROUNDS = 2, 1000
MOST_WEIGHED = 10_000  # rows on which a start or a swap is chosen


def restarts(
    data: Any, n_cluster: int, n_init: int = 10, random_state: RandomState = None, **options: Any
) -> list[Run]:
    """Run kmeans from n_init random starts, and return the runs, lowest inertia first."""
    rng = generator(random_state)
    data = data_for(options.get("engine", "numpy"), data, whole_number(n_cluster, "n_cluster"))
    runs = [
        kmeans(data, n_cluster, random_state=draw_seed(rng), **options)
        for _ in progress(range(whole_number(n_init, "n_init")), "Restarting")
    ]
    return sorted(runs, key=lambda run: np.nan_to_num(run.inertia, nan=np.inf))


def best_kmeans(
    data: Any, n_cluster: int, random_state: RandomState = None, engine: str = "numpy"
) -> Run:
    """Search hard for the lowest inertia, and return the last run of the search."""
    check_engine(engine, IN_MEMORY_ENGINES)
    data = as_data(data)
    n_cluster = checked_n_cluster(n_cluster, data.points)
    patience = min(40 * n_cluster, 400) if len(data.points) <= SMALL_DATA else 12
    best = search(data, n_cluster, generator(random_state), patience, engine)
    if best.converged:
        return best
    return kmeans(data, n_cluster, MOST_ROUNDS, init=best.centroids, engine=engine)


def search(
    data: Data, n_cluster: int, rng: np.random.Generator, patience: int, engine: str = "numpy"
) -> Run:
    """Swap one centroid at a time, keep what helps, and stop after `patience` misses in a row."""

    def settle(start: Centroids, rounds: int) -> Run:
        if len(data.points) > SMALL_DATA:
            return kmeans(data, n_cluster, rounds, init=start, engine=engine)
        return polish(kmeans(data, n_cluster, init=start, engine=engine))

    best, misses = settle(greedy_start(data.points, n_cluster, rng), 4 * TRIAL_ROUNDS), 0
    for _ in progress(count(), "Trying swaps"):
        if misses == patience or n_cluster == 1 or best.inertia == 0:
            break
        trial = settle(swap(best, rng, choosy=misses < 8), TRIAL_ROUNDS)
        # A trial also gains a little just by running longer, and that is no discovery.
        real_gain = 1e-9 if best.converged else 0.02 / n_cluster
        misses = 0 if trial.inertia < best.inertia * (1 - real_gain) else misses + 1
        best = trial if trial.inertia < best.inertia else best
    return best


def greedy_start(points: Points, n_cluster: int, rng: np.random.Generator) -> Centroids:
    """k-means++ that draws a few points for each centroid and keeps the most helpful."""
    points = points[sample_rows(len(points), MOST_WEIGHED, rng)]
    chosen = [points[rng.integers(len(points))]]
    nearest = _squared_distances(points, chosen)[0]
    for _ in range(n_cluster - 1):
        candidates = points[_draw(nearest, 2 + int(np.log(n_cluster)), rng)]
        outcomes = np.minimum(nearest, _squared_distances(points, candidates))
        winner = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[winner])
        nearest = outcomes[winner]
    return np.array(chosen)


def swap(run: Run, rng: np.random.Generator, choosy: bool) -> Centroids:
    """Move a centroid that would hardly be missed to a point that is badly served.

    A choosy swap takes the most promising of many. Otherwise chance has more say.
    """
    centroids, k = run.centroids.copy(), len(run.centroids)
    badly_served = distances_for_reseed(run.points, run.labels, centroids, [])
    candidates = run.points[_draw(badly_served, max(k, 8) if choosy else 1, rng)]
    rows = sample_rows(len(run.points), MOST_WEIGHED, rng)
    points, labels, own = run.points[rows], run.labels[rows], badly_served[rows]
    table = _squared_distances(points, centroids)
    table[labels, np.arange(len(points))] = np.inf
    loss_if_removed = np.bincount(labels, table.min(axis=0) - own, k)
    to_candidates = _squared_distances(points, candidates)
    target = candidates[np.minimum(own, to_candidates).sum(axis=1).argmin()]
    loss_if_removed[nearest_centroids(target[np.newaxis], centroids)] = np.inf
    centroids[loss_if_removed.argmin() if choosy else rng.integers(k)] = target
    return centroids


def polish(run: Run) -> Run:
    """Hand single points to another cluster while that lowers the inertia (Hartigan's rule).

    assign overlooks that a centroid follows the points that join it and leave it.
    """
    points, labels, centroids = run.points, run.labels.copy(), run.centroids.copy()
    sizes, every_row = run.sizes.astype(float), np.arange(len(points))
    for _ in every_row:
        table = _squared_distances(points, centroids)
        leaving = np.where(sizes > 1, sizes / np.maximum(sizes - 1, 1), 0)
        gains = table[labels, every_row] * leaving[labels] - table * (sizes / (sizes + 1))[:, None]
        gains[labels, every_row] = 0
        new, row = divmod(int(gains.argmax()), len(points))
        if gains[new, row] <= 1e-10 * run.inertia:
            break
        for cluster, change in (labels[row], -1), (new, 1):
            sizes[cluster] += change
            centroids[cluster] += change * (points[row] - centroids[cluster]) / sizes[cluster]
        labels[row] = new
    if np.array_equal(labels, run.labels):
        return run
    return kmeans(run.data, len(centroids), init=centroids, engine=run.engine)


def _squared_distances(points: Points, centroids: Any) -> np.ndarray:
    return cdist(centroids, points, "sqeuclidean")


def _draw(weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw rows with a chance in proportion to their weight."""
    running_total = weights.cumsum()
    return running_total.searchsorted(rng.random(size) * running_total[-1])
