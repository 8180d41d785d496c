"""A run on Dask data, seen through its sample, for everything that needs the points at hand."""

from dataclasses import replace

from .engines import Grouping
from .engines.blocks import NearestGrouping, NumpyEngine
from .run import History, Run, checked_run
from .steps import Centroids


class _SampleGrouping(NearestGrouping):
    """The labels of the sample, with the sizes and inertia of all the points."""

    def __init__(self, engine: NumpyEngine, whole: Grouping) -> None:
        self.engine, self.points, self._whole = engine, engine.points, whole
        self.centroids, self.sizes = whole.centroids, whole.sizes

    def inertia(self, centroids: Centroids) -> float:
        return self._whole.inertia(centroids)


def in_memory(run: Run) -> Run:
    """Return the run itself or, for Dask data, the same steps shown on its sample."""
    sample = checked_run(run).data.in_memory
    if sample is run.data:
        return run
    engine = NumpyEngine(sample.points)
    records = [
        record._replace(grouping=record.grouping and _SampleGrouping(engine, record.grouping))
        for record in run.history.records
    ]
    labels = engine.labels(run.centroids)
    return replace(run, data=sample, history=History(records), labels=labels, engine="numpy")
