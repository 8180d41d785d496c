"""What each step of a run is called, in stills, the animation and the player."""

import numpy as np

from ..engines.blocks import GivenGrouping
from ..run import Run, format_number


def caption(run: Run, index: int, n_changed: int | None) -> str:
    """Say what just happened. n_changed is None until there are earlier labels to compare."""
    kind, number, centroids, grouping = run.history.records[index]
    if grouping is None:
        return f"Start: {count(len(centroids), 'centroid')}, and no clusters yet"
    before = run.history.records[index - 1].centroids
    if kind == "assign":
        title = f"Round {number}" if number <= run.n_iter or run.fault else "After the last round"
        strays = len(grouping.strays) if isinstance(grouping, GivenGrouping) else 0
        if strays:
            return f"{title}, assign: {count(strays, 'point')} got a label with no centroid"
        if n_changed is None:
            return f"{title}, assign: every point joined a cluster"
        noun = "sampled point" if (run.data.sample_of or 0) > len(run.points) else "point"
        return f"{title}, assign: {count(n_changed, noun)} changed cluster"
    moved = np.flatnonzero((centroids != before).any(axis=1))
    if kind == "reseed":
        whose = f"centroid {moved[0]}" if len(moved) else "a centroid"
        return f"Round {number}, reseed: {whose} had no points and jumped"
    lost = int((~np.isfinite(centroids).all(axis=1)).sum())
    if lost:
        what = "NaN" if np.isnan(centroids).any() else "infinite"
        return f"Round {number}, move: {count(lost, 'centroid')} became {what}"
    return f"Round {number}, move: {count(len(moved), 'centroid')} moved"


def ending(run: Run) -> str:
    """Say how the run ended."""
    if run.fault:
        return f"Stopped by a faulty step after {count(run.n_iter, 'round')}"
    how = "Converged" if run.converged else "Cut short by max_iter"
    return f"{how} after {count(run.n_iter, 'round')}, inertia {format_number(run.inertia)}"


def count(number: int, noun: str) -> str:
    return f"no {noun}" if number == 0 else f"{number:,} {noun}{'s' * (number != 1)}"
