"""Engines do the arithmetic of a round. The loop in lloyd.py decides what happens when."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..steps import Centroids, Points


class Grouping(Protocol):
    """What one assign step found: which points go together."""

    centroids: Centroids  # those that the points were assigned to
    sizes: NDArray[np.intp]

    @property
    def labels(self) -> Any: ...

    def means(self) -> Centroids:
        """The result of the move step that follows."""

    def inertia(self, centroids: Centroids) -> float:
        """The inertia of these labels about the centroids."""

    def farthest_point(self, centroids: Centroids, seeds: list[Points]) -> Points:
        """The first point that is farthest from its own centroid and from the seeds."""


class Engine(Protocol):
    def assign(self, centroids: Centroids) -> Grouping: ...
