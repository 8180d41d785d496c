"""What the checker needs to know about one function that students write."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..supplied import UnusableResult, read_numbers
from .trial import Arguments, Trial

Attempt = Callable[[Arguments], Trial]


@dataclass(frozen=True)
class Failure:
    kind: str  # a smaller case must fail in the same way to take this one's place
    sentence: str
    trial: Trial


@dataclass(frozen=True)
class Exercise:
    name: str
    parameters: Sequence[str]
    answer: Callable[..., Any]
    cases: Callable[[], list[Arguments]]  # the same on every run, easiest to read first
    idea: str  # what the function is for; said when no known mistake fits
    # Says what is wrong with a result, or nothing. By default it is compared with the answer.
    objection: Callable[[Trial], str | None] | None = None
    smaller: Callable[[Arguments], Iterable[Arguments]] = lambda _: ()
    # For what no single call can show, such as the fairness of a draw.
    across_calls: Callable[[Attempt], Failure | None] = lambda _: None

    def objection_to(self, trial: Trial) -> str | None:
        if self.objection:
            return self.objection(trial)
        expected = np.asarray(self.answer(*trial.arguments), dtype=float)
        wanted = f"an array of shape {expected.shape}" if expected.shape else "one number"
        values = read_numbers(trial.result, wanted)
        if values.shape != expected.shape:
            raise UnusableResult(f"returned shape {values.shape}. It should return {wanted}.")
        return None if alike(values, expected) else self.idea


def alike(values: np.ndarray | None, expected: Any) -> bool:
    """Compare up to rounding, at the scale of the expected numbers."""
    expected = np.asarray(expected, dtype=float)
    if values is None or values.shape != expected.shape:
        return False
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(values, expected, rtol=0, atol=2e-6 * scale + 1e-9, equal_nan=True)
