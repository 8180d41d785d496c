"""A question that may help when no known mistake fits. It never affects the verdict."""

import inspect

import numpy as np
import pandas as pd

from ..supplied import StepFunction
from .evidence import Evidence
from .trial import Trial

FOR_ERRORS = {
    "bitwise_xor": "In Python a power is written **, not ^.",
    "for ^": "In Python a power is written **, not ^.",
    "truth value of an": "`if` needs one True or False, and got an array. Did you mean to compare "
    "whole arrays, or to ask for a length?",
    "'list' object has no attribute": "A list lacks NumPy's methods; np.array converts it.",
    "must be a 2-dimensional array": "cdist wants two tables. [point] is a table with one row.",
    "is not defined": "Check the spelling. Names from other notebooks are not known here.",
}


def find_nudge(function: StepFunction, trial: Trial, evidence: Evidence) -> str | None:
    for words, nudge in FOR_ERRORS.items():
        if trial.error and words in str(trial.error):
            return nudge
    if callable(trial.result):
        return "Did you leave out the brackets of a call?"
    if outside := _arrays_from_outside(function):
        return f"It uses `{outside[0]}` from outside the function. Should that be an argument?"
    failed = [failure.trial for failure in evidence.failures]
    if evidence.exercise.name == "init" and _shape(trial) == (trial.arguments[1],):
        return "Are those row numbers? Return the rows themselves."
    if evidence.exercise.name == "assign" and all(_shape(one) == (1,) for one in failed):
        return "Is `return` indented inside the loop?"
    if evidence.exercise.name == "move" and all(map(_moves_first_row_only, failed)):
        return "Only centroid 0 ever moves. Is `return` indented inside the loop?"
    widths = [np.shape(one.arguments[0])[-1] for one in evidence.trials]
    if (
        widths.count(2) > 1
        and evidence.exercise.name != "init"
        and all(np.shape(one.arguments[0])[-1] != 2 for one in failed)
    ):
        return "It is right on two columns. Does it work for any number of them?"
    return None


def _arrays_from_outside(function: StepFunction) -> list[str]:
    if not inspect.isfunction(function):
        return []
    used = inspect.getclosurevars(function).globals
    outside = [name for name, value in used.items() if isinstance(value, np.ndarray | pd.DataFrame)]
    return sorted(outside)


def _shape(trial: Trial) -> tuple[int, ...] | None:
    return None if trial.values is None else trial.values.shape


def _moves_first_row_only(trial: Trial) -> bool:
    if trial.values is None or trial.values.ndim != 2:
        return False
    return np.array_equal(trial.values[1:], trial.arguments[2][1:])
