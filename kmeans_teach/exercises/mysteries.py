"""Runs with one broken step each, for students to work out from the animation."""

import numpy as np

from .. import datasets, steps
from ..lloyd import kmeans
from ..run import Run


def mystery_run(letter: str) -> Run:
    """Return run "A", "B" or "C". Reading this function spoils the puzzle."""
    points = datasets.blobs(n=240, n_blobs=4)[["x", "y"]] / 2 + 4
    start = np.array([[2.0, 6], [6, 2], [7, 6], [11, 11]])

    def move(points: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
        shares = np.bincount(labels, minlength=len(centroids)) / len(points)
        return steps.move(points, labels, centroids) * shares[:, np.newaxis]

    if letter == "A":
        return kmeans(points, 4, init=start, assign=lambda p, c: steps.assign(p[:, 0], c[:, 0]))
    if letter == "B":
        return kmeans(points, 4, 2, init=start, move=move)
    if letter == "C":
        start = np.array([[5, 11], [3, 6], [10, 6], [3, 2]])
        return kmeans(points, 4, init=start, converged=lambda old, new: (old[0] == new[0]).all())
    raise ValueError(f'letter is {letter!r}. Choose "A", "B" or "C".')
