"""Judging a random start. One call shows its rows; only many show its seed and its fairness."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np

from ..supplied import read_centroids
from .exercise import Attempt, Failure
from .trial import Arguments, Trial, global_random_state


@cache
def init_cases() -> list[Arguments]:
    rng = np.random.default_rng(4)
    small = np.array([[1.0, 5], [4, 2], [0, 3], [6, 7], [8, 1]])
    cases = [(small[:n], k, seed) for n, k in [(3, 2), (4, 4), (5, 3)] for seed in range(6)]
    for n, k, d in (1, 1, 2), (6, 1, 1), (9, 9, 3), (2, 2, 5), (30, 7, 2), (300, 12, 4):
        cases += [(rng.normal(0, spread, (n, d)), k, 7) for spread in (0.002, 10, 1000)]
    return cases


def rows_drawn(trial: Trial) -> list[int | None]:
    """Find each returned centroid in the data."""
    points, n_cluster, _ = trial.arguments
    centroids = read_centroids(trial.result, (n_cluster, points.shape[1]))
    gaps = np.abs(centroids[:, np.newaxis] - points).max(axis=2)
    close = 1e-6 * np.abs(points).max()
    return [int(gap.argmin()) if gap.min() <= close else None for gap in gaps]


def objection_to_init(trial: Trial) -> str | None:
    rows = rows_drawn(trial)
    if None in rows:
        return "Each centroid should be one of the points, and one of yours is not."
    if len(set(rows)) < len(rows):
        return "The centroids should be different points, and two of yours are the same."
    if trial.is_view:
        return "The result shares its memory with the data."
    return None


def seed_failure(attempt: Attempt) -> Failure | None:
    points = np.column_stack([np.arange(12.0), np.arange(12.0) * 5 % 12])
    first: dict[int, list[int | None]] = {}
    for seed in [*range(8), *range(8)]:
        before = global_random_state()
        trial = attempt((points, 3, seed))
        if global_random_state() != before:
            sentence = "It used or reset the generator that the whole notebook shares."
            return Failure("seed", sentence, trial)
        if first.setdefault(seed, rows_drawn(trial)) != rows_drawn(trial):
            return Failure(
                "seed", f"Two calls with random_state={seed} drew different rows.", trial
            )
    if len({tuple(rows) for rows in first.values()}) == 1:
        return Failure("seed", "Eight different seeds all drew the same rows.", trial)
    unseeded = [attempt((points, 3, None)) for _ in range(12)]
    if len({tuple(rows_drawn(trial)) for trial in unseeded}) == 1:
        sentence = "random_state=None should draw afresh, and it drew the same rows twelve times."
        return Failure("seed", sentence, unseeded[0])
    return None


def uniform_draw_failure(attempt: Attempt) -> Failure | None:
    """The points are all equally far apart, so weighing them by distance is fair here too."""
    if failure := seed_failure(attempt):
        return failure
    # A fair draw falls outside these bounds less than once in a million checks.
    n_draws, fewest, most = 480, 40, 128
    trials = [attempt((np.eye(4), 2, seed)) for seed in range(n_draws)]
    counts = Counter(frozenset(rows_drawn(trial)) for trial in trials)
    for pair in sorted(combinations(range(4), 2), key=lambda pair: counts[frozenset(pair)]):
        if not fewest <= counts[frozenset(pair)] <= most:
            sentence = (
                f"The draw is not fair. Over {n_draws} seeds, each pair of these rows should come "
                f"up about {n_draws // 6} times. Rows {pair[0]} and {pair[1]} came up "
                f"{counts[frozenset(pair)]} times."
            )
            return Failure("unfair", sentence, trials[0])
    trials = [attempt((np.eye(120), 30, seed)) for seed in range(70)]
    if missed := set(range(120)).difference(*map(rows_drawn, trials)):
        sentence = (
            f"The draw is not fair: row {max(missed)} of 120 never came up in 70 draws of 30."
        )
        return Failure("unfair", sentence, trials[0])
    return None


def plusplus_failure(attempt: Attempt) -> Failure | None:
    """Compare how often each choice of points comes up with its exact chance."""
    if failure := seed_failure(attempt):
        return failure
    n_draws = 900
    for line, n_cluster in ([0.0, 1, 3], 2), ([0.0, 1, 4, 6], 3):
        points = np.column_stack([line, np.zeros(len(line))])
        trials = [attempt((points, n_cluster, seed)) for seed in range(n_draws)]
        counts = Counter(frozenset(rows_drawn(trial)) for trial in trials)
        for rows, chance in _plusplus_chances(np.array(line), n_cluster).items():
            expected = n_draws * chance
            if abs(counts[frozenset(rows)] - expected) > 4.8 * np.sqrt(expected * (1 - chance)) + 2:
                sentence = (
                    f"Over {n_draws} seeds, rows {sorted(rows)} should come up together about "
                    f"{expected:.0f} times, and came up {counts[frozenset(rows)]} times. The first "
                    "point is drawn with equal chances. After that, a point's "
                    "chance goes with its squared distance to the nearest centroid so far."
                )
                return Failure("unfair", sentence, trials[0])
    return None


def _plusplus_chances(line: np.ndarray, n_cluster: int) -> dict[frozenset[int], float]:
    chances = {frozenset([row]): 1 / len(line) for row in range(len(line))}
    for _ in range(n_cluster - 1):
        earlier, chances = chances, {}
        for rows, chance in earlier.items():
            weights = ((line[:, np.newaxis] - line[list(rows)]) ** 2).min(axis=1)
            for row in np.flatnonzero(weights).tolist():
                share = chance * weights[row] / weights.sum()
                chances[rows | {row}] = chances.get(rows | {row}, 0) + share
    return chances
