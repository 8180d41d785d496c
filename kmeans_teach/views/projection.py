"""How points of any number of columns are laid on a flat page."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ..steps import Points

MOST_POINTS = 10_000


@dataclass(frozen=True)
class Projection:
    origin: Points
    directions: Points  # a row for each column of the data; a column for x and one for y
    x_name: str
    y_name: str | None  # None for one column, where height means nothing
    note: str = ""

    def __call__(self, rows: Points) -> Points:
        with np.errstate(invalid="ignore"):  # a student's centroids may be infinite
            return (rows - self.origin) @ self.directions

    def spread(self, points: Points) -> Points:
        """Place the points. Those of one column get a random height, so that all can be seen."""
        placed = self(points)
        if self.y_name is None:
            placed[:, 1] = np.random.default_rng(0).uniform(-1, 1, len(points))
        return placed


def project(points: Points, columns: Sequence[Hashable]) -> Projection:
    """Show one or two columns as they are, and more on their first two principal components."""
    n_columns = len(columns)
    if n_columns == 1:
        note = "One column. The points are spread up and down only to make them visible."
        return Projection(np.zeros(1), np.array([[1.0, 0.0]]), str(columns[0]), None, note)
    if n_columns == 2 or not np.ptp(points, axis=0).any():
        return Projection(np.zeros(n_columns), np.eye(n_columns, 2), *map(str, columns[:2]))
    from sklearn.decomposition import PCA

    pca = PCA(2, svd_solver="full" if n_columns < 200 else "randomized", random_state=0).fit(points)
    note = (
        f"{n_columns} columns, shown on their first two principal components "
        f"({pca.explained_variance_ratio_.sum():.0%} of the variance)."
    )
    return Projection(
        pca.mean_, pca.components_.T, "principal component 1", "principal component 2", note
    )


def sample_note(n_shown: int, n_rows: int) -> str:
    return f"A random sample of {n_shown:,} of the {n_rows:,} points." if n_shown < n_rows else ""
