"""A run made ready to draw: a sample of its points, a projection, and a frame for each step."""

from dataclasses import dataclass

import numpy as np

from ..run import Kind, Run
from ..steps import Centroids, Labels
from . import captions
from .projection import MOST_POINTS, project, sample_note, sample_rows


@dataclass(frozen=True)
class Frame:
    kind: Kind
    caption: str
    centroids: Centroids
    labels: Labels  # of the sample; -1 where a point belongs to no centroid
    changed: np.ndarray  # True for each point of the sample that just changed cluster
    inertia: float  # NaN where there is none


class Scene:
    def __init__(self, run: Run, most_points: int = MOST_POINTS) -> None:
        if not isinstance(run, Run):
            raise TypeError(
                f"This needs a Run, and got a {type(run).__name__}. "
                "Cluster first, and pass the result: run = kt.kmeans(data)"
            )
        self.run = run
        self.rows = sample_rows(len(run.points), most_points)
        self.sample = run.points[self.rows]
        self.sample_note = sample_note(len(self.rows), len(run.points))
        self.projection = project(self.sample, run.columns)
        self.note = f"{self.projection.note} {self.sample_note}".strip()
        self.points = self.projection.spread(self.sample)
        self.paths = self.projection(np.array([step.centroids for step in run.history.records]))

    def frames(self, start: int = 0, stop: int | None = None) -> list[Frame]:
        """Make the frames of history[start:stop]."""
        history, n_cluster = self.run.history, len(self.run.centroids)
        earlier = history[start - 1].labels if start else None
        frames = []
        for index in range(len(history))[start:stop]:
            kind, centroids, labels, inertia = history[index]
            changed, n_changed = np.zeros(len(self.rows), dtype=bool), None
            if kind == "assign" and earlier is not None:
                differs = np.asarray(labels) != earlier
                changed, n_changed = differs[self.rows], int(differs.sum())
            shown = np.full(len(self.rows), -1) if labels is None else labels[self.rows]
            shown[(shown < 0) | (shown >= n_cluster)] = -1
            caption = captions.caption(self.run, index, n_changed)
            inertia = np.nan if inertia is None else inertia
            frames.append(Frame(kind, caption, centroids, shown, changed, inertia))
            earlier = labels
        return frames
