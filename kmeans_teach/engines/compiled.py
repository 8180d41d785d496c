"""engine="numba": compiled rounds that update the sums only for points that changed cluster."""

import threading

import numpy as np

from ..steps import Centroids, Labels, Points
from . import kernels
from .blocks import InMemoryGrouping, means_or_stay

MOST_IN_A_GROUP = 4
LEAST_SHARE, MOST_SHARES = 8192, 256
# Rounding errors in a running sum grow with all that has passed through it. Once that is this
# many times what the cluster holds, the sums are made afresh.
MOST_TRAFFIC = 32
# One of numba's thread pools ends the process if two Python threads use it at once.
_one_at_a_time = threading.Lock()


class CompiledGrouping(InMemoryGrouping):
    def __init__(self, engine: "NumbaEngine", centroids: Centroids, tally: np.ndarray) -> None:
        self.engine, self.points, self.centroids = engine, engine.points, centroids
        self._sums, self.sizes = tally[:, :-3], tally[:, -3].astype(np.intp)

    @property
    def labels(self) -> Labels:
        return self.engine.labels(self.centroids).astype(np.intp)

    def means(self) -> Centroids:
        return means_or_stay(self._sums, self.sizes, self.centroids)

    def inertia(self, centroids: Centroids) -> float:
        engine = self.engine
        labels, centroids = engine.labels(self.centroids), np.array(centroids, order="C")
        with _one_at_a_time:
            return float(kernels.inertias(engine.points.T, labels, centroids, engine.share).sum())


class NumbaEngine:
    def __init__(self, points: Points) -> None:
        self.points = points
        self.share = max(LEAST_SHARE, -(-len(points) // MOST_SHARES))
        self._labels = np.empty(len(points), dtype=np.int32)
        self._centroids: Centroids | None = None  # those that the labels and the tally belong to

    def assign(self, centroids: Centroids) -> CompiledGrouping:
        # Little data is always summed afresh, which gives the default engine's sums to the bit.
        if self._centroids is None or len(self.points) <= LEAST_SHARE:
            self._tally = self._relabel(centroids, afresh=True)
        else:
            self._tally = self._tally + self._relabel(centroids, afresh=False)
            mass, traffic = self._tally[:, -2:].T
            if (traffic > MOST_TRAFFIC * mass).any():
                self._tally = self._relabel(centroids, afresh=True)
        return CompiledGrouping(self, centroids, self._tally)

    def labels(self, centroids: Centroids) -> np.ndarray:
        """Return the engine's working labels, taken back to these centroids if need be."""
        if self._centroids is not centroids:
            self.assign(centroids)
        return self._labels

    def _relabel(self, centroids: Centroids, afresh: bool) -> np.ndarray:
        k, d = centroids.shape
        # The extra rows repeat the last centroid, and never win: a tie goes to the lowest index.
        padded = np.ascontiguousarray(centroids[np.minimum(np.arange(k + -k % 4), k - 1)])
        group = (0,) * min(d, MOST_IN_A_GROUP)
        self._centroids = None  # an interrupt from here on leaves nothing half updated in use
        if afresh:
            self._labels.fill(-1)
        with _one_at_a_time:
            tallies = kernels.relabel(self.points.T, padded, group, self._labels, self.share)
        self._centroids = centroids
        return tallies.sum(axis=0)[:k]
