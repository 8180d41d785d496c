"""The record of one run of k-means."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar, overload

import numpy as np
import pandas as pd

from .engines import Grouping
from .engines.blocks import nearest_centroids
from .points import Data, is_lazy, with_columns_of
from .steps import Centroids, Labels, Points
from .supplied import StepFunction

Kind = Literal["init", "assign", "move", "reseed"]
Array = TypeVar("Array")


class Step(NamedTuple):
    """How things stood after one half-step. At "init" there are no labels and no inertia yet."""

    kind: Kind
    centroids: Centroids
    labels: Labels | None
    inertia: float | None


class Steps(NamedTuple):
    """The four functions that made a run."""

    init: StepFunction
    assign: StepFunction
    move: StepFunction
    converged: StepFunction


class Record(NamedTuple):
    """What the loop keeps of a Step: enough to work out the rest."""

    kind: Kind
    round: int
    centroids: Centroids
    grouping: Grouping | None


class History(Sequence[Step]):
    """Every half-step of a run, in order. Labels are worked out when a step is looked at."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> "History": ...
    def __getitem__(self, index: int | slice) -> "Step | History":
        if isinstance(index, slice):
            return History(self.records[index])
        kind, _, centroids, grouping = self.records[index]
        if grouping is None:
            return Step(kind, read_only(centroids), None, None)
        labels = read_only(grouping.labels)
        return Step(kind, read_only(centroids), labels, grouping.inertia(centroids))

    def __repr__(self) -> str:
        kinds = [record.kind for record in self.records]
        return f"<{len(kinds)} steps: {', '.join(kinds[:5])}{', ...' * (len(kinds) > 5)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The result of kmeans, and every step that led to it."""

    data: Data
    history: History
    steps: Steps
    centroids: Centroids
    labels: Labels
    inertia: float
    n_iter: int
    converged: bool
    max_iter: int
    tol: float
    engine: str
    fault: str | None = None  # why a supplied step ended the run, if one did

    @property
    def points(self) -> Points:
        return self.data.points

    @property
    def columns(self) -> list[Hashable]:
        return list(self.data.columns)

    @property
    def settings(self) -> dict[str, Any]:
        """The keyword arguments that make kmeans take the same steps."""
        return {**self.steps._asdict(), "tol": self.tol, "engine": self.engine}

    @cached_property
    def sizes(self) -> Labels:
        """The number of points in each cluster."""
        grouping = self.history.records[-1].grouping
        return read_only(grouping.sizes if grouping else np.zeros(len(self.centroids), np.intp))

    def predict(self, data: Any) -> Labels:
        """Give each new row the index of its nearest centroid. Named columns are matched."""
        if not np.isfinite(self.centroids).all():
            raise ValueError(f"This run has no usable centroids to predict with. {self.fault}")
        if is_lazy(data):
            from .engines.lazy import lazy_prediction

            return lazy_prediction(self.data, data, self.centroids)
        return nearest_centroids(with_columns_of(self.data, data, "data"), self.centroids)

    def to_frame(self) -> pd.DataFrame:
        """Return the rows that were clustered, with a `cluster` column."""
        name = unused_name("cluster", self.columns)
        return self.data.with_column(name, self.centroids, self.labels)

    def __repr__(self) -> str:
        ending = "converged after" if self.converged else "not converged after"
        return (
            f"Run({len(self.points):,} points, k = {len(self.centroids)}, "
            f"inertia {format_number(self.inertia)}, "
            f"{ending} {self.n_iter} round{'s' * (self.n_iter != 1)})"
        )

    def _repr_html_(self) -> str:
        from .views.summaries import run_html

        return run_html(self)


def checked_run(run: Run) -> Run:
    if not isinstance(run, Run):
        raise TypeError(
            f"This needs a Run, and got a {type(run).__name__}. "
            "Cluster first, and pass the result: run = kt.kmeans(data)"
        )
    return run


def read_only(array: Array) -> Array:
    """Return a view that cannot change the record behind it."""
    if not isinstance(array, np.ndarray):
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def unused_name(name: str, taken: Iterable[Hashable]) -> str:
    """Return name, or name_2, name_3 and so on if a column already has it."""
    used = {str(column).casefold() for column in taken}
    candidates = [name, *(f"{name}_{number}" for number in range(2, len(used) + 2))]
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


def format_number(value: float) -> str:
    """Write about five significant digits, in the way that people usually do."""
    if 1e4 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.5g}"
