"""Calling a student's step: it gets copies, and its result is read but never repaired."""

import inspect
import sysconfig
import traceback
from collections.abc import Callable
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .arguments import draw_seed, generator
from .steps import Centroids, Labels, RandomState

if TYPE_CHECKING:
    from .run import Run

StepFunction = Callable[..., Any]


class StepError(ValueError):
    """A supplied step raised, or returned something that the loop cannot go on with."""

    run: "Run | None" = None  # what had happened until then


class StepWarning(UserWarning):
    """A supplied step returned NaN centroids or labels out of range, which ended the run."""


class UnusableResult(ValueError):
    """Finishes the sentence "Your step ...", for a result of the wrong type or shape."""


def call(step: str, function: StepFunction, *arguments: Any) -> Any:
    """Call a step on the arguments of its built-in twin. init and converged may omit the last."""
    if step.startswith("init"):
        return _call_with_optional(function, arguments[:2], "random_state", arguments[2])
    if step == "converged":
        # A tol of 0 is left to the function's own default: `moved < 0` would never be true.
        return _call_with_optional(
            function, arguments[:2], "tol", arguments[2], only_if_required=arguments[2] == 0
        )
    return function(*arguments)


def own_lines(error: BaseException) -> str:
    """Quote the lines of the student's code that led to an exception, without a library's."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(Path(__file__).parent)
        and not {"site-packages", "dist-packages"} & set(Path(frame.filename).parts)
        and not Path(frame.filename).is_relative_to(sysconfig.get_path("stdlib"))
    ]
    return "\n".join(
        f"In {frame.name}, line {frame.lineno}" + f":  {frame.line}" * bool(frame.line)
        for frame in frames[-3:]
    )


def copies(arguments: tuple[Any, ...]) -> list[Any]:
    """Make ordinary, writable copies of the arrays among the arguments."""
    return [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]


def plain_seed(random_state: RandomState) -> int | None:
    """Turn random_state into a number, which suits whichever generator a student uses."""
    if random_state is None:
        return None
    rng = generator(random_state)
    return int(random_state) if isinstance(random_state, Integral) else draw_seed(rng)


def read_centroids(result: Any, shape: tuple[int, ...]) -> Centroids:
    expected = f"an array of shape {shape}: one row for each centroid"
    centroids = read_numbers(result, expected)
    if centroids.shape != shape:
        raise UnusableResult(f"returned shape {centroids.shape}. It should return {expected}.")
    return centroids


def read_labels(result: Any, n_points: int) -> Labels:
    expected = f"an array of shape ({n_points},): the index of one centroid for each point"
    labels = read_numbers(result, expected)
    if labels.shape != (n_points,):
        raise UnusableResult(f"returned shape {labels.shape}. It should return {expected}.")
    whole = (labels == np.round(labels)) & (np.abs(labels) < 2**53)
    if not whole.all():
        raise UnusableResult(
            f"returned the label {labels[~whole][0]:g}, which cannot be an index. "
            f"It should return {expected}."
        )
    return labels.astype(np.intp)


def read_answer(result: Any) -> bool:
    expected = "one True or False"
    answer = read_numbers(result, expected)
    if answer.shape != ():
        raise UnusableResult(f"returned shape {answer.shape}. It should return {expected}.")
    if answer not in (0, 1):
        raise UnusableResult(f"returned the number {answer:g}. It should return {expected}.")
    return bool(answer)


def read_numbers(result: Any, expected: str = "numbers") -> NDArray[np.float64]:
    if result is None or result is Ellipsis:
        raise UnusableResult(f"returned nothing. End it with `return` and {expected}.")
    try:
        return np.array(result, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise UnusableResult(
            f"returned a {type(result).__name__} that is not an even table of numbers. "
            f"It should return {expected}."
        ) from None


def _call_with_optional(
    function: StepFunction,
    arguments: tuple[Any, ...],
    name: str,
    value: Any,
    only_if_required: bool = False,
) -> Any:
    if only_if_required and _accepts(function, *arguments):
        return function(*arguments)
    if _accepts(function, *arguments, **{name: value}):
        return function(*arguments, **{name: value})
    if _accepts(function, *arguments, value):
        return function(*arguments, value)
    return function(*arguments)


def _accepts(function: StepFunction, /, *arguments: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except (TypeError, ValueError):
        return False
    return True
