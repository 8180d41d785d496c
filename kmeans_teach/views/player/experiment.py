"""What a student has set up in the player, and the run that follows from it. No widgets here."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ...arguments import draw_seed, generator
from ...lloyd import kmeans
from ...points import Data, as_data
from ...run import Run
from ...sampling import in_memory
from ...starts import STARTS, GivenStart
from ...steps import RandomState
from ...supplied import StepError, StepWarning, own_lines, plain_seed

# For each example: how to make it, and how many groups it has.
EXAMPLES = {
    "iris sepals": (lambda: datasets.iris().iloc[:, :2], 3),
    "iris, all four columns": (lambda: datasets.iris().iloc[:, :4], 3),
    "two clouds": (lambda: datasets.two_clouds()[["x", "y"]], 2),
    "six blobs": (lambda: datasets.blobs()[["x", "y"]], 6),
    "rings": (lambda: datasets.rings()[["x", "y"]], 2),
    "stretched clouds": (lambda: datasets.stretched()[["x", "y"]], 3),
    "unequal spreads": (lambda: datasets.unequal_spreads()[["x", "y"]], 3),
}
OWN_INIT = "your init"


@dataclass
class Experiment:
    original: Data
    n_cluster: int
    max_iter: int
    seed: int
    options: dict[str, Any]  # the other keyword arguments of kmeans
    methods: dict[str, Any] = field(default_factory=lambda: dict(STARTS))
    method: str = "k-means++"
    start: Any = None  # centroids to start from, instead of a new draw by the method
    by_hand: bool = False  # whether the student chose them
    run: Run | None = None
    error: str | None = None

    def __post_init__(self) -> None:
        self.data, self._n_added = self.original, 0

    @classmethod
    def begin(
        cls,
        source: Any,
        n_cluster: int | None,
        max_iter: int | None,
        random_state: RandomState,
        verbose: bool,
        options: dict[str, Any],
    ) -> "Experiment":
        """Start from data or a run. Bad arguments raise; a student's faulty step does not."""
        seed = plain_seed(random_state)
        seed = draw_seed(generator(None)) if seed is None else seed
        if options.get("engine") == "dask" and not isinstance(source, Run):
            # Run once on all the data. What the student then tries runs on its sample.
            source = kmeans(source, n_cluster or 3, max_iter or 300, seed, verbose, **options)
            return cls.begin(source, None, None, None, False, {})
        if not isinstance(source, Run):
            k, most = (
                (3 if n_cluster is None else n_cluster),
                (300 if max_iter is None else max_iter),
            )
            self = cls(as_data(source), k, most, seed, options)
            self._choose_init(options.pop("init", self.method))
            self._cluster(verbose)
            return self
        source = in_memory(source)
        same_start = n_cluster is None and random_state is None and "init" not in options
        unchanged = same_start and max_iter is None and not options
        k = len(source.centroids) if n_cluster is None else n_cluster
        most = source.max_iter if max_iter is None else max_iter
        self = cls(source.data, k, most, seed, source.settings | options)
        init = self.options.pop("init")
        if "init" in options or not isinstance(init, GivenStart):
            self._choose_init(init)
        else:
            self.by_hand = True
        if same_start:
            self.start = source.history[0].centroids
        if unchanged:
            self.run, self.error = source, source.fault
        else:
            self._cluster(verbose)
        return self

    def rerun(self) -> None:
        """Cluster again. After a setting that cannot work, the last run stays, with the reason."""
        try:
            self._cluster()
        except (ValueError, TypeError) as problem:
            self.error = str(problem)
            if self.run and self.run.data is not self.data:
                self.data = self.run.data

    def new_start(self) -> None:
        self.seed, self.start = self.seed + 1, None

    def hold_start(self) -> None:
        if self.run and np.isfinite(self.run.history[0].centroids).all():
            self.start = self.run.history[0].centroids

    def load_example(self, name: str) -> None:
        make, self.n_cluster = EXAMPLES[name]
        self.original = self.data = as_data(make())
        self.start = None

    def add_point(self, point: list[float]) -> None:
        self._n_added += 1
        index = self.data.index
        if index is not None:
            index = index.append(pd.Index([f"added {self._n_added}"]))
        self._edit(np.vstack([self.data.points, point]), index)

    def remove_point(self, row: int) -> None:
        if len(self.data.points) > 1:
            index = None if self.data.index is None else self.data.index.delete(row)
            self._edit(np.delete(self.data.points, row, axis=0), index)

    def _edit(self, points: np.ndarray, index: pd.Index | None) -> None:
        self.hold_start()  # so that the edit is the only thing that differs
        self.data = Data(as_data(points).points, self.data.columns, index)

    def _choose_init(self, init: Any) -> None:
        if isinstance(init, str):
            self.method = init
        elif callable(init):
            self.method = next((name for name in STARTS if STARTS[name] is init), OWN_INIT)
            self.methods[self.method] = init
        else:
            self.start, self.by_hand = init, True

    def _cluster(self, verbose: bool = False) -> None:
        self.by_hand &= self.start is not None
        init = self.methods.get(self.method, self.method) if self.start is None else self.start
        arguments = (self.data, self.n_cluster, self.max_iter, self.seed, verbose)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", StepWarning)  # the player shows run.fault
                self.run = kmeans(*arguments, init=init, **self.options)
            self.error = self.run.fault
        except StepError as error:
            self.run, self.error = error.run, f"{error}\n{own_lines(error.__cause__ or error)}"
