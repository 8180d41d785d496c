"""Cases for assign, move and converged, and smaller versions of a case that failed."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from .trial import Arguments

# Points, centroids and columns. Some are equal on purpose: a wrong axis can hide behind them.
SHAPES = [(12, 3, 2), (30, 5, 2), (25, 4, 3), (40, 6, 5), (3, 3, 3), (2, 2, 2), (9, 2, 1)]
SHAPES += [(1, 4, 2), (7, 1, 3), (1, 1, 1), (3, 8, 4), (50, 13, 2), (20, 4, 24), (60, 3, 3)]
# Spread and offset: ordinary units, far from where floats run out.
UNITS = [(10, 0), (1, 0), (0.002, 0), (1000, 0), (5, 100), (5, -100)]
SMALL_SHAPES = [(1, 2, 2), (2, 2, 2), (3, 2, 2), (4, 3, 2), (5, 2, 2), (2, 2, 3), (4, 3, 3)]


def _whole(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.integers(-3, 7, shape).astype(float)


def _clouds(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield points and centroids of varied sizes and units."""
    for turn, (n, k, d) in enumerate([*SHAPES * 3, (1100, 2, 2)]):
        spread, offset = UNITS[turn % len(UNITS) if turn >= len(SHAPES) else 0]
        points = rng.normal(offset, spread, (n, d))
        if turn % 4 == 3:
            points = points[rng.integers(n, size=n)]  # repeated rows
        yield points, rng.normal(offset, spread, (k, d))


@cache
def assign_cases() -> list[Arguments]:
    rng = np.random.default_rng(1)
    cases = [(_whole(rng, n, d), _whole(rng, k, d)) for n, k, d in SMALL_SHAPES for _ in range(12)]
    for _ in range(4):
        points = _whole(rng, 6, 2)
        cases.append((points, points[rng.integers(6, size=4)]))  # ties, and distances of 0
    many = rng.normal(0, 10, (300, 2))
    close = np.array([[0.0, 0], [100, 0]])
    return [
        *cases,
        (np.array([[50.2, 30], [49.8, 30], [50.004, 1], [49.996, 1]]), close),
        *_clouds(rng),
        (many[[0, 140, 270, 299]] + 0.001, many),
    ]


@cache
def move_cases() -> list[Arguments]:
    rng = np.random.default_rng(2)
    small = [(_whole(rng, n, d), _whole(rng, k, d)) for n, k, d in SMALL_SHAPES for _ in range(4)]
    full, with_empty = [], []
    for points, centroids in [*small, *_clouds(rng)]:
        n, k = len(points), len(centroids)
        if n >= k:
            labels = np.concatenate([np.arange(k), rng.integers(k, size=n - k)])
            full.append((points, rng.permutation(labels), centroids))
        if k > 1:
            in_use = rng.choice(k, rng.integers(1, k), replace=False)
            with_empty.append((points, rng.choice(in_use, n), centroids))
    # A mean of 0 is not an empty cluster, and a centroid already in place stays there.
    balanced = np.array([[1.0, -2], [-1, 2], [0, 0], [3, 3]]), np.array([0, 0, 1, 2])
    return [*full, (*balanced, np.array([[4.0, 4], [2, 5], [3, 3]])), *with_empty]


@cache
def converged_cases() -> list[Arguments]:
    """Each case stays or clearly moves, so that any small tolerance gives the same answer."""
    rng = np.random.default_rng(3)
    pairs = []
    for k, d in (2, 2), (3, 2), (1, 2), (4, 3), (2, 1), (1, 1), (13, 2), (3, 9):
        old = rng.permutation(k * d).reshape(k, d) + 1.0
        pairs += [(old, old), (old, old + 1), (old, old - 1), (old, -old)]
        pairs += [(old, old[::-1]), (old, old[:, ::-1]), (0 * old, 0 * old), (0 * old, old)]
        shifts = [rng.integers(-2, 3, (k, d)).astype(float) for _ in range(3)]
        for place, sign in product(range(k * d), (1, -1)):
            shifts.append(sign * (np.arange(k * d) == place).reshape(k, d))
        for row in np.eye(k)[:3, :, np.newaxis]:
            shifts += [row * np.ones(d), (1 - row) * np.ones(d), row * (-1) ** np.arange(d)]
        shifts += [shift - shift[::-1] for shift in shifts[:3]]
        pairs += [(old, old + shift) for shift in shifts]
    for spread, offset in UNITS:
        old = rng.normal(offset, spread, (3, 2))
        pairs += [(old, old), (old, old + max(spread, 1) * np.eye(3, 2))]
    old = np.array([[1.0, 2], [4, 3]])
    pairs += [(old, old + nudge * np.eye(2)) for nudge in (0.4, -0.4, 0.05)]
    with_tol = [(old, old.copy(), 1.0), (old, old + 8 * np.eye(2), 1.0)]
    return [(old, new.copy(), 0.0) for old, new in pairs] + with_tol


def smaller_assign(case: Arguments) -> Iterator[Arguments]:
    points, centroids = case
    for kept in _subsets(len(points), least=1):
        yield points[kept], centroids
    for kept in _subsets(len(centroids), least=2):
        yield points, centroids[kept]
    yield from _plainer(points, centroids)


def smaller_move(case: Arguments) -> Iterator[Arguments]:
    """Never empty a cluster: that could bring in a different mistake."""
    points, labels, centroids = case
    for kept in _subsets(len(centroids), least=2):
        rows = np.isin(labels, kept)
        if rows.any():
            yield points[rows], np.searchsorted(kept, labels[rows]), centroids[kept]
    for kept in _subsets(len(points), least=1):
        if set(labels[kept]) == set(labels):
            yield points[kept], labels[kept], centroids
    for plain_points, plain_centroids in _plainer(points, centroids):
        yield plain_points, labels, plain_centroids


def smaller_converged(case: Arguments) -> Iterator[Arguments]:
    old, new, tol = case
    for kept in _subsets(len(old), least=2):
        yield old[kept], new[kept], tol
    for kept in _subsets(old.shape[1], least=2):
        yield old[:, kept], new[:, kept], tol


def _subsets(size: int, least: int) -> Iterator[np.ndarray]:
    """Yield the positions that remain after dropping a half, a quarter, ... or one."""
    everything, dropped = np.arange(size), max(1, size // 2)
    while dropped:
        if size - dropped >= least:
            for start in range(0, size, dropped):
                yield np.delete(everything, slice(start, start + dropped))
        dropped //= 2


def _plainer(points: np.ndarray, centroids: np.ndarray) -> Iterator[Arguments]:
    """Yield the same case with fewer columns, or with smaller and rounder numbers."""
    for kept in _subsets(points.shape[1], least=2):
        yield points[:, kept], centroids[:, kept]
    largest = max(np.abs(points).max(), np.abs(centroids).max())
    if largest <= 9 and not (points % 1).any() and not (centroids % 1).any():
        return
    yield np.round(points * 9 / largest), np.round(centroids * 9 / largest)
    for decimals in range(-3, 5):
        rounded = points.round(decimals), centroids.round(decimals)
        if np.array_equal(rounded[0], points) and np.array_equal(rounded[1], centroids):
            return
        yield rounded
