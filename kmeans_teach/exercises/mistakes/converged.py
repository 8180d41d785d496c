"""Known mistakes in converged."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..evidence import Evidence, Mistake, like, plain_trials


def _judging_change(verdict: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    return lambda old, new, tol: verdict(new - old)


def _signed(old: np.ndarray, new: np.ndarray, tol: float, sign: int, axis: Any, small: Any) -> bool:
    return bool(small(sign * (new - old).sum(axis=axis), 0).all())


def _one_row(old: np.ndarray, new: np.ndarray, tol: float, row: int) -> bool:
    return np.array_equal(old[row], new[row])


def _an_answer_for_each(evidence: Evidence) -> bool:
    return all(
        trial.values is not None and trial.values.ndim > 0 and np.isin(trial.values, (0, 1)).all()
        for trial in plain_trials(evidence)
    )


MISTAKES = [
    Mistake(
        "returns_array",
        "You return an answer for each number or centroid. The loop needs one for them all.",
        _an_answer_for_each,
    ),
    Mistake(
        "inverted",
        "Your answer is the wrong way round. Converged means that nothing moved.",
        like(
            _judging_change(np.any),
            _judging_change(np.all),
            _judging_change(lambda change: change.any(axis=1).all()),
        ),
    ),
    Mistake(
        "signed_change",
        "You let a change keep its sign, so a move one way goes unseen or cancels another. "
        "What counts is how far a centroid moved.",
        like(
            *(
                partial(_signed, sign=sign, axis=axis, small=small)
                for sign, axis, small in product(
                    (1, -1), [(), 0, 1, None], (np.less_equal, np.less, np.equal)
                )
            ),
            _judging_change(lambda change: change.max() == 0),
            _judging_change(lambda change: change.min() == 0),
        ),
    ),
    Mistake(
        "any_for_all",
        "You stop as soon as something stays put. Everything must stay put.",
        like(
            _judging_change(lambda change: (change == 0).any()),
            _judging_change(lambda change: (change == 0).all(axis=1).any()),
            _judging_change(lambda change: (change == 0).any(axis=1).all()),
        ),
    ),
    Mistake(
        "one_centroid_only",
        "You look at one centroid only. Another may still be moving.",
        like(*(partial(_one_row, row=row) for row in (0, 1, -1))),
    ),
]
