"""One guarded call of a student's function: it cannot hang, flood the cell or harm its case."""

import ctypes
import io
import random
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .. import supplied

Arguments = tuple[Any, ...]
PATIENCE_SECONDS = 4
MOST_PRINTED = 300


@dataclass
class Trial:
    arguments: Arguments
    result: Any = None
    error: BaseException | None = None
    timed_out: bool = False
    printed: str = ""
    changed: list[int] = field(default_factory=list)  # positions of the arguments that it altered
    is_view: bool = False  # the result shares memory with the first argument

    @cached_property
    def values(self) -> np.ndarray | None:
        """The result as an array of floats, if it can be read as one."""
        try:
            return supplied.read_numbers(self.result)
        except supplied.UnusableResult:
            return None


class Endless(Exception):
    """Ends a check: after one call that never returned, more would only add to the wait."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial


class _Stop(BaseException):
    """Raised inside the student's code. `except Exception` does not catch it."""


class _FirstLines(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() <= MOST_PRINTED:
            super().write(text[: MOST_PRINTED + 1])
        return len(text)


def attempt(step: str, function: supplied.StepFunction, arguments: Arguments) -> Trial:
    """Call the function exactly as kmeans would, and record all that it did."""
    trial, handed, output = Trial(arguments), supplied.copies(arguments), _FirstLines()

    def work() -> None:
        try:
            trial.result = supplied.call(step, function, *handed)
        except BaseException as error:
            trial.error = error

    # A thread rather than an alarm signal, which Windows lacks.
    worker = threading.Thread(target=work, daemon=True)
    with redirect_stdout(output), redirect_stderr(output):
        worker.start()
        try:
            worker.join(PATIENCE_SECONDS)
            trial.timed_out = worker.is_alive()
        finally:
            _stop(worker)
    trial.printed = output.getvalue()
    if trial.timed_out:
        raise Endless(trial)
    trial.changed = [
        position
        for position, (before, after) in enumerate(zip(arguments, handed))
        if isinstance(before, np.ndarray) and not np.array_equal(before, after)
    ]
    if isinstance(trial.result, np.ndarray):
        trial.is_view = np.shares_memory(trial.result, handed[0])
        trial.result = trial.result.copy()  # the function may use the same array again
    return trial


def _stop(worker: threading.Thread) -> None:
    # Ask again and again, because a bare `except:` inside the loop swallows a single request.
    deadline = time.monotonic() + 2
    while worker.is_alive() and worker.ident and time.monotonic() < deadline:
        ident = ctypes.c_ulong(worker.ident)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_Stop))
        worker.join(0.001)


def global_random_state() -> tuple[Any, ...]:
    _, keys, *position = np.random.get_state()  # noqa: NPY002
    return np.asarray(keys).tobytes(), position, random.getstate()


@contextmanager
def borrowed_globals() -> Iterator[None]:
    """Silence warnings and seed the global generators, then put everything back."""
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(20_240_229)  # noqa: NPY002
    random.seed(20_240_229)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
