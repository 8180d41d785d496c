"""Checks on the arguments that several public functions share."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from .steps import Points, RandomState


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """Return value as an int, or say why it is not a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} is {value!r}. Give a whole number with no decimal point, like 3.")
    if int(value) < least:
        raise ValueError(f"{name} is {value}. Give a whole number of at least {least}.")
    return int(value)


def checked_n_cluster(n_cluster: Any, points: Points) -> int:
    """Return n_cluster if every cluster can have a distinct point of its own."""
    n_cluster = whole_number(n_cluster, "n_cluster")
    distinct = count_distinct(points, enough=n_cluster)
    if distinct < n_cluster:
        raise ValueError(
            f"n_cluster is {n_cluster}, but the data has only {distinct} distinct "
            f"point{'s' * (distinct != 1)}. "
            f"Choose n_cluster={distinct} or fewer."
        )
    return n_cluster


def distinct_points(points: Points, enough: int) -> Points:
    """Return the first distinct points, up to `enough`. The first few rows usually settle it."""
    seen: dict[tuple[float, ...], None] = {}
    start, size = 0, min(2 * enough, 4096)
    while start < len(points) and len(seen) < enough:
        seen.update(dict.fromkeys(map(tuple, points[start : start + size].tolist())))
        start, size = start + size, 4096
    return np.array(list(seen)[:enough]).reshape(-1, points.shape[1])


def count_distinct(points: Points, enough: int) -> int:
    return len(distinct_points(points, enough))


def checked_tol(tol: Any) -> float:
    if not isinstance(tol, Real) or not float(tol) >= 0:
        raise ValueError(f"tol is {tol!r}. Give a distance of 0 or more, like 0.001.")
    return float(tol)


def generator(random_state: RandomState) -> np.random.Generator:
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            f"random_state is {random_state!r}. Give a whole number of 0 or more, "
            "or None for a different draw each time."
        ) from None


def draw_seed(rng: np.random.Generator) -> int:
    """Draw a seed that every random library accepts."""
    return int(rng.integers(2**31))
