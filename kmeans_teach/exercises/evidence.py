"""What a failed check has seen, and how a known mistake is recognised in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .exercise import Attempt, Exercise, Failure, alike
from .trial import Trial


@dataclass(frozen=True)
class Evidence:
    exercise: Exercise
    trials: list[Trial]
    failures: list[Failure]
    attempt: Attempt  # for a further case, to tell two mistakes apart


Recogniser = Callable[[Evidence], bool]


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    recognise: Recogniser


def like(*imitations: Callable[..., Any], empties: bool = False) -> Recogniser:
    """Recognise a function that gives the same results as one of these wrong answers.

    Empty clusters are left out unless asked for: each way of writing a mistake treats them
    differently.
    """

    def recognise(evidence: Evidence) -> bool:
        trials = evidence.trials if empties else plain_trials(evidence)
        return any(_imitates(imitation, trials, evidence.exercise) for imitation in imitations)

    return recognise


def either(*recognisers: Recogniser) -> Recogniser:
    return lambda evidence: any(recognise(evidence) for recognise in recognisers)


def plain_trials(evidence: Evidence) -> list[Trial]:
    """The trials whose result depends on no tie, empty cluster or tolerance."""
    is_plain = _IS_PLAIN[evidence.exercise.name]
    return [trial for trial in evidence.trials if is_plain(*trial.arguments)]


_IS_PLAIN: dict[str, Callable[..., Any]] = {
    "assign": lambda points, _: (points % 1).all() and len(set(points[:, 0])) == len(points),
    "move": lambda _, labels, centroids: len(set(labels)) == len(centroids),
    "converged": lambda _, new, tol: tol == 0 and not (new % 1).any(),
}


def _imitates(imitation: Callable[..., Any], trials: list[Trial], exercise: Exercise) -> bool:
    n_possible = n_same = n_same_and_wrong = 0
    for trial in trials:
        try:
            imitated = np.asarray(imitation(*trial.arguments), dtype=float)
        except (ValueError, IndexError):
            continue
        n_possible += 1
        if trial.values is None:
            continue  # a second slip, on an unusual case, need not hide the first
        if not alike(trial.values, imitated):
            return False
        n_same += 1
        n_same_and_wrong += not alike(imitated, exercise.answer(*trial.arguments))
    return n_same_and_wrong >= 2 and n_same > n_possible / 2
