"""The compiled loops of engine="numba".

`columns` is the data with a row for each column, so that neighbouring points lie side by side and
the processor can work on several at once. Nothing here uses fastmath, and every sum has a fixed
order, so the labels are those of steps.assign and no result depends on the number of threads.
"""

import numpy as np
from numba import njit, prange
from numpy import ndarray as Array

BLOCK = 512  # points whose working arrays fit in the fastest cache


@njit(cache=True, inline="always")
def _keep_nearest(least: Array, nearest: Array, i: int, first: int, four: tuple) -> None:
    """Update point i with four more distances. Choosing values, not branches, keeps it fast."""
    best, label = least[i], nearest[i]
    best, label = (four[0], first) if four[0] < best else (best, label)
    best, label = (four[1], first + 1) if four[1] < best else (best, label)
    best, label = (four[2], first + 2) if four[2] < best else (best, label)
    best, label = (four[3], first + 3) if four[3] < best else (best, label)
    least[i], nearest[i] = best, label


@njit(cache=True, inline="always")
def _add_column(four: tuple, x: float, centroids: Array, first: int, column: int) -> tuple:
    return (
        four[0] + (x - centroids[first, column]) ** 2,
        four[1] + (x - centroids[first + 1, column]) ** 2,
        four[2] + (x - centroids[first + 2, column]) ** 2,
        four[3] + (x - centroids[first + 3, column]) ** 2,
    )


@njit(cache=True)
def _search_block(
    columns: Array, start: int, centroids: Array, group: tuple, work: Array, nearest: Array
) -> None:
    """Find the nearest centroid of the points from `start` on, four centroids at a time.

    Columns are taken len(group) at a time. That length is known when this is compiled, so the
    loop over them is written out. Data with few columns is a single group, and needs no `work`.
    """
    width, n_columns, n = len(group), len(columns), len(nearest)
    least, w0, w1, w2, w3 = work[0], work[1], work[2], work[3], work[4]
    least[:] = np.inf
    last_group = n_columns - width
    at = np.uint64(start)  # unsigned, so that numba adds no test for a negative index
    for first in range(0, len(centroids), 4):
        if last_group == 0:
            for i in range(n):
                four = (-0.0, -0.0, -0.0, -0.0)
                for column in range(width):
                    x = columns[column, at + np.uint64(i)]
                    four = _add_column(four, x, centroids, first, column)
                _keep_nearest(least, nearest, i, first, four)
            continue
        work[1:] = 0.0
        for left in range(0, n_columns - n_columns % width, width):
            for i in range(n):
                four = (w0[i], w1[i], w2[i], w3[i])
                for column in range(width):
                    x = columns[left + column, at + np.uint64(i)]
                    four = _add_column(four, x, centroids, first, left + column)
                w0[i], w1[i], w2[i], w3[i] = four
        for column in range(n_columns - n_columns % width, n_columns):
            for i in range(n):
                four, x = (w0[i], w1[i], w2[i], w3[i]), columns[column, at + np.uint64(i)]
                w0[i], w1[i], w2[i], w3[i] = _add_column(four, x, centroids, first, column)
        for i in range(n):
            _keep_nearest(least, nearest, i, first, (w0[i], w1[i], w2[i], w3[i]))


@njit(cache=True, inline="always")
def _transfer(columns: Array, row: int, old: int, new: int, tally: Array) -> None:
    """Move one point in the tally, whose last columns are: count, mass, traffic."""
    d, mass = len(columns), 0.0
    for column in range(d):
        x = columns[column, row]
        mass += abs(x)
        tally[new, column] += x
        if old >= 0:
            tally[old, column] -= x
    tally[new, d] += 1
    tally[new, d + 1] += mass
    tally[new, d + 2] += mass
    if old >= 0:
        tally[old, d] -= 1
        tally[old, d + 1] -= mass
        tally[old, d + 2] += mass


@njit(cache=True, parallel=True)
def relabel(columns: Array, centroids: Array, group: tuple, labels: Array, share: int) -> Array:
    """Update the labels in place, and return a tally of the changes for each share of the rows.

    A label of -1 means none yet. The number of centroids is a multiple of four.
    """
    d, n = columns.shape
    tallies = np.zeros((-(-n // share), len(centroids), d + 3))
    for part in prange(len(tallies)):
        _relabel_share(
            columns,
            centroids,
            group,
            labels,
            part * share,
            min(n, (part + 1) * share),
            tallies[part],
        )
    return tallies


@njit(cache=True)
def _relabel_share(
    columns: Array,
    centroids: Array,
    group: tuple,
    labels: Array,
    begin: int,
    end: int,
    tally: Array,
) -> None:
    work, found = np.empty((5, BLOCK)), np.zeros(BLOCK, np.int64)
    changed = np.zeros(BLOCK, np.uint8)
    eight_at_once = changed.view(np.uint64)
    for start in range(begin, end, BLOCK):
        old = labels[start : min(start + BLOCK, end)]
        nearest = found[: len(old)]
        _search_block(columns, start, centroids, group, work, nearest)
        for i in range(len(old)):
            changed[i] = nearest[i] != old[i]
        for eighth in range(-(-len(old) // 8)):
            if eight_at_once[eighth]:
                for i in range(8 * eighth, min(8 * eighth + 8, len(old))):
                    if changed[i]:
                        _transfer(columns, start + i, old[i], nearest[i], tally)
                        old[i] = nearest[i]


@njit(cache=True, parallel=True)
def inertias(columns: Array, labels: Array, centroids: Array, share: int) -> Array:
    """Return the inertia of each share of the rows."""
    d, n = columns.shape
    totals = np.zeros(-(-n // share))
    for part in prange(len(totals)):
        running = np.zeros(BLOCK)
        end = min(n, (part + 1) * share)
        for start in range(part * share, end, BLOCK):
            own = labels[start : min(start + BLOCK, end)]
            for column in range(d):
                xs = columns[column, start : start + len(own)]
                for i in range(len(own)):
                    running[i] += (xs[i] - centroids[np.uint32(own[i]), column]) ** 2
        totals[part] = running.sum()
    return totals
