"""A check's verdict in a notebook, with a picture of the case if it has two columns."""

from contextlib import suppress
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from ..exercises.feedback import Counterexample, Feedback
from ..supplied import UnusableResult, read_centroids, read_labels
from . import theme
from .projection import project
from .stage import Stage
from .stills import encoded_png
from .summaries import render

MOST_CENTROIDS = 10


def feedback_html(feedback: Feedback) -> str:
    picture = feedback.counterexample and _picture(feedback.step, feedback.counterexample)
    return render("feedback.html", feedback=feedback, encoded=picture)


def _picture(step: str, case: Counterexample) -> str | None:
    given = case.arguments
    points: Any = given.get("points", given.get("old"))
    if step not in ("init", "assign", "move", "converged") or np.shape(points)[1] != 2:
        return None
    panels: dict[str, tuple[np.ndarray, ...]] = {}
    if step == "converged":
        panels["From old to new"] = (np.full(len(points), -1), np.array([points, given["new"]]))
    else:
        with suppress(UnusableResult):
            panels["Yours"] = _labels_and_paths(step, given, case.got)
        panels["Right"] = _labels_and_paths(step, given, case.expected)
    everywhere = np.concatenate([paths.reshape(-1, 2) for _, paths in panels.values()])
    with theme.themed():
        size = (3.6 * len(panels), 2.9)
        figure, axes = plt.subplots(
            1, len(panels), figsize=size, layout="constrained", squeeze=False
        )
        for ax, (title, (labels, paths)) in zip(axes[0], panels.items()):
            stage = Stage(ax, np.asarray(points), paths.shape[1])
            stage.show_points(labels)
            stage.show_centroids(paths)
            for dots in stage.clusters:  # a point may lie right under its centroid
                dots.set(zorder=5, edgecolor="white", linewidth=0.8)
            for cluster, centroid in enumerate(paths[-1][:MOST_CENTROIDS]):
                beside = (10, 4) if cluster % 2 else (-17, 4)  # two may share one spot
                ax.annotate(str(cluster), centroid, beside, textcoords="offset points")
            stage.frame_axes(project(everywhere, ["x", "y"]), everywhere)
            ax.margins(0.2)
            ax.set_title(title)
    return encoded_png(figure)


def _labels_and_paths(step: str, given: dict[str, Any], result: Any) -> tuple[np.ndarray, ...]:
    n_points = len(given["points"])
    if step == "assign":
        return read_labels(result, n_points), given["centroids"][np.newaxis]
    if step == "move":
        moved = read_centroids(result, given["centroids"].shape)
        return given["labels"], np.array([given["centroids"], moved])
    return np.full(n_points, -1), read_centroids(result, (given["n_cluster"], 2))[np.newaxis]
