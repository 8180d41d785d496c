"""The four steps as exercises."""

import numpy as np

from .. import steps
from ..supplied import read_answer, read_labels
from . import cases, draws
from .exercise import Exercise
from .trial import Trial


def _objection_to_assign(trial: Trial) -> str | None:
    """Either side of a tie is right, and so is a difference that only rounding makes."""
    points, centroids = trial.arguments
    labels, table = (
        read_labels(trial.result, len(points)),
        steps.squared_distances(*trial.arguments),
    )
    if labels.min() < 0 or labels.max() >= len(centroids):
        return f"A label is the position of a centroid, from 0 to {len(centroids) - 1}."
    rounding = 1e-12 * ((points**2).sum(axis=1) + table.min(axis=0))
    is_right = table[labels, np.arange(len(points))] <= table.min(axis=0) + rounding
    return None if is_right.all() else ASSIGN.idea


def _objection_to_converged(trial: Trial) -> str | None:
    is_right = read_answer(trial.result) == steps.converged(*trial.arguments)
    return None if is_right else CONVERGED.idea


INIT = Exercise(
    "init",
    ["points", "n_cluster", "random_state"],
    steps.init,
    draws.init_cases,
    "It should draw n_cluster different rows of the data.",
    objection=draws.objection_to_init,
    across_calls=draws.uniform_draw_failure,
)
ASSIGN = Exercise(
    "assign",
    ["points", "centroids"],
    steps.assign,
    cases.assign_cases,
    "Each point should get the position of its nearest centroid.",
    objection=_objection_to_assign,
    smaller=cases.smaller_assign,
)
MOVE = Exercise(
    "move",
    ["points", "labels", "centroids"],
    steps.move,
    cases.move_cases,
    "Each centroid should go to the mean of the points with its label, or stay if there are none.",
    smaller=cases.smaller_move,
)
CONVERGED = Exercise(
    "converged",
    ["old", "new", "tol"],
    steps.converged,
    cases.converged_cases,
    "It should say True when no centroid has moved, and False when any has.",
    objection=_objection_to_converged,
    smaller=cases.smaller_converged,
)
STEPS = {exercise.name: exercise for exercise in (INIT, ASSIGN, MOVE, CONVERGED)}
