"""The loop: assign, move, and stop when nothing changes. It is Stuart Lloyd's algorithm."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

import numpy as np

from . import steps, supplied
from .arguments import checked_n_cluster, checked_tol, generator, whole_number
from .engines import Grouping
from .engines.blocks import GivenGrouping
from .engines.choice import ENGINES, data_for, engine_for
from .points import Data, with_columns_of
from .progress import progress
from .run import History, Record, Run, Steps, format_number, read_only
from .starts import STARTS, GivenStart
from .steps import Centroids, Points, RandomState
from .supplied import StepError, StepFunction, StepWarning

Result = TypeVar("Result")


def kmeans(
    data: Any,
    n_cluster: int = 3,
    max_iter: int = 300,
    random_state: RandomState = None,
    verbose: bool = False,
    *,
    init: Any = "k-means++",
    assign: StepFunction = steps.assign,
    move: StepFunction = steps.move,
    converged: StepFunction = steps.converged,
    tol: float = 0.0,
    engine: str = "numpy",
) -> Run:
    """Cluster the data from one start, and return a Run that holds every step.

    data          a DataFrame, a Series, an array or a list of rows
    n_cluster     how many clusters to make
    max_iter      the most rounds of assign and move to run
    random_state  a number makes the random start repeatable
    verbose       print a line for each round
    init          "k-means++", "random", "farthest", "partition", centroids, or your function
    assign, move, converged
                  your own functions, in place of the built-in steps
    tol           stop once no centroid moves farther than this
    engine        "numpy", "numba" (compiled, much faster) or "dask" (data larger than memory)
    """
    n_cluster, max_iter = whole_number(n_cluster, "n_cluster"), whole_number(max_iter, "max_iter")
    tol = checked_tol(tol)
    for name, function in ("assign", assign), ("move", move), ("converged", converged):
        if not callable(function):
            raise TypeError(f"{name} must be a function. Pass its name, without brackets.")
    if engine in ENGINES[1:] and (assign is not steps.assign or move is not steps.move):
        raise ValueError(
            f"engine={engine!r} has its own assign and move, so it cannot run yours. "
            "Leave out either the engine or your functions."
        )
    data = data_for(engine, data, n_cluster)
    checked_n_cluster(n_cluster, data.start_points(n_cluster).points)
    chosen = Steps(_init_function(init, data), assign, move, converged)
    run = _Loop(data, engine, chosen, max_iter, tol, verbose).run(n_cluster, random_state)
    if run.fault:
        warnings.warn(run.fault, StepWarning, stacklevel=2)
    return run


def _init_function(init: Any, data: Data) -> StepFunction:
    if callable(init):
        return init
    if init is None or isinstance(init, str):
        if init not in STARTS:
            raise ValueError(
                f"init is {init!r}. Choose one of {list(STARTS)}, "
                "or pass an array of centroids or a function."
            )
        return STARTS[init]
    return GivenStart(with_columns_of(data, init, "init"))


class _Derailed(Exception):
    """A supplied step returned something that can be recorded and drawn, but not continued."""


@dataclass
class _Loop:
    data: Data
    engine_name: str
    steps: Steps
    max_iter: int
    tol: float
    verbose: bool
    round: int = 0
    records: list[Record] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.engine = engine_for(self.engine_name, self.data)

    def run(self, n_cluster: int, random_state: RandomState) -> Run:
        try:
            return self._result(self._iterate(self._init(n_cluster, random_state)))
        except _Derailed as fault:
            return self._result(False, f"{fault} The run ends here; its history can be viewed.")
        except StepError as error:
            error.run = self._result(False, str(error)) if self.records else None
            raise

    def _iterate(self, centroids: Centroids) -> bool:
        """Run rounds until they converge or max_iter is reached, and say which it was."""
        # Filling empty clusters behind a student's own assign or move would hide their mistakes.
        reseeds = self.steps.assign is steps.assign and self.steps.move is steps.move
        needs_full_clusters = reseeds and self.steps.converged is steps.converged
        grouping = self._assign(centroids)
        # A bar costs more than a small run takes, and would break up verbose lines.
        is_quick = reseeds and len(self.data.points) * centroids.size < 1e7
        for number in count(1) if is_quick or self.verbose else progress(count(1), "Rounds"):
            self.round = number
            old, centroids = centroids, self._move(grouping, centroids)
            if reseeds and _has_empty(grouping):
                centroids = self._reseed(grouping, centroids)
            if self.verbose:
                print(_describe_round(self.round, grouping, centroids))
            stayed = old.tobytes() == centroids.tobytes()
            done = self._converged(old, centroids, stayed)
            at_limit = self.round == self.max_iter
            if stayed and (done or at_limit):
                break
            # This opens the next round, or brings the labels up to date with the last move.
            grouping = self._assign(centroids)
            done = done and not (needs_full_clusters and _has_empty(grouping))
            if done or at_limit:
                break
        return done

    def _init(self, n_cluster: int, random_state: RandomState) -> Centroids:
        init, data = self.steps.init, self.data.start_points(n_cluster)
        points = data.points
        if isinstance(init, GivenStart):
            centroids = init(points, n_cluster)
        elif init in STARTS.values():
            # The starts that check their data take it as it is, and need no copy.
            centroids = init(
                points if init is steps.init else data, n_cluster, generator(random_state)
            )
        else:
            shape = (n_cluster, points.shape[1])
            arguments = (points, n_cluster, supplied.plain_seed(random_state))
            centroids = self._call("init", arguments, supplied.read_centroids, shape)
        self.records.append(Record("init", 0, centroids, None))
        self._check_finite("init", centroids)
        return centroids

    def _assign(self, centroids: Centroids) -> Grouping:
        points = self.data.points
        grouping: Grouping
        if self.steps.assign is steps.assign:
            grouping = self.engine.assign(centroids)
        else:
            labels = self._call("assign", (points, centroids), supplied.read_labels, len(points))
            grouping = GivenGrouping(points, centroids, labels)
        self.records.append(Record("assign", self.round + 1, centroids, grouping))
        if isinstance(grouping, GivenGrouping) and len(grouping.strays):
            raise _Derailed(
                f"{self._place('assign')} returned the label {grouping.strays[0]}, "
                f"but the centroids are numbered 0 to {len(centroids) - 1}."
            )
        return grouping

    def _move(self, grouping: Grouping, centroids: Centroids) -> Centroids:
        if self.steps.move is steps.move:
            self.records.append(Record("move", self.round, grouping.means(), grouping))
        else:
            arguments = (self.data.points, grouping.labels, centroids)
            moved = self._call("move", arguments, supplied.read_centroids, centroids.shape)
            self.records.append(Record("move", self.round, moved, grouping))
            self._check_finite("move", moved)
        return self.records[-1].centroids

    def _reseed(self, grouping: Grouping, centroids: Centroids) -> Centroids:
        seeds: list[Points] = []
        for empty in np.flatnonzero(grouping.sizes == 0):
            seeds.append(grouping.farthest_point(centroids, seeds))
            centroids = centroids.copy()
            centroids[empty] = seeds[-1]
            self.records.append(Record("reseed", self.round, centroids, grouping))
        return centroids

    def _converged(self, old: Centroids, new: Centroids, stayed: bool) -> bool:
        if self.steps.converged is not steps.converged:
            return self._call("converged", (old, new, self.tol), supplied.read_answer)
        return stayed or (self.tol > 0 and steps.converged(old, new, self.tol))

    def _call(
        self, step: str, arguments: tuple[Any, ...], read: Callable[..., Result], *expected: Any
    ) -> Result:
        try:
            result = supplied.call(step, getattr(self.steps, step), *supplied.copies(arguments))
        except Exception as error:
            raise StepError(
                f"{self._place(step)} raised {type(error).__name__}: {error}"
            ) from error
        try:
            return read(result, *expected)
        except supplied.UnusableResult as problem:
            raise StepError(f"{self._place(step)} {problem}") from None

    def _check_finite(self, step: str, centroids: Centroids) -> None:
        if not np.isfinite(centroids).all():
            broken = np.flatnonzero(~np.isfinite(centroids).all(axis=1))[0]
            what = "NaN" if np.isnan(centroids[broken]).any() else "infinity"
            raise _Derailed(f"{self._place(step)} returned {what} for centroid {broken}.")

    def _place(self, step: str) -> str:
        if step == "init":
            return "Before round 1, your init"
        return f"In round {self.round + (step == 'assign')}, your {step}"

    def _result(self, converged: bool, fault: str | None = None) -> Run:
        history = History(self.records)
        _, centroids, labels, inertia = history[-1]
        if labels is None or inertia is None:
            labels, inertia = read_only(np.full(len(self.data.points), -1)), np.nan
        return Run(
            self.data,
            history,
            self.steps,
            centroids,
            labels,
            inertia,
            n_iter=self.round,
            converged=converged,
            max_iter=self.max_iter,
            tol=self.tol,
            engine=self.engine_name,
            fault=fault,
        )


def _has_empty(grouping: Grouping) -> bool:
    return bool(np.count_nonzero(grouping.sizes) < len(grouping.sizes))


def _describe_round(number: int, grouping: Grouping, centroids: Centroids) -> str:
    positions = " ".join(f"({', '.join(map(format_number, row))})" for row in centroids)
    return (
        f"round {number:2}: sizes {grouping.sizes.tolist()}, "
        f"inertia {format_number(grouping.inertia(centroids))}, centroids {positions}"
    )
