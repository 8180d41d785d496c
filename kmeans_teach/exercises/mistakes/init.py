"""Known mistakes in init."""

import numpy as np

from ..evidence import Evidence, Mistake


def _uses_global_k(evidence: Evidence) -> bool:
    points = np.arange(160.0).reshape(80, 2) + 0.375
    trials = [evidence.attempt((points, n_cluster, 0)) for n_cluster in (1, 2, 5, 7)]
    if all(isinstance(t.error, NameError) and t.error.name in ("k", "K") for t in trials):
        return True
    draws = [t.values for t in trials if t.values is not None and np.isin(t.values, points).all()]
    shapes = {draw.shape for draw in draws}
    return len(draws) == 4 and shapes in [{(n_rows, 2)} for n_rows in range(1, len(points))]


def _repeats_rows(evidence: Evidence) -> bool:
    """Twenty of twenty rows, drawn with replacement, give about thirteen different ones."""
    points = np.arange(40.0).reshape(20, 2)
    draws = [evidence.attempt((points, 20, seed)).values for seed in range(5)]
    rows = [set(map(tuple, draw)) for draw in draws if draw is not None and draw.ndim == 2]
    return len(rows) == 5 and all(
        7 < len(drawn) < 19 and drawn < {*map(tuple, points)} for drawn in rows
    )


MISTAKES = [
    Mistake(
        "global_k",
        "You draw the same number of rows whatever n_cluster is. Use the function's own argument, "
        "not a number or a variable from outside it.",
        _uses_global_k,
    ),
    Mistake(
        "returns_view",
        "Your result is a window onto the data, so moving a centroid would move a point too. "
        "Return rows of its own.",
        lambda evidence: any(trial.is_view for trial in evidence.trials),
    ),
    Mistake(
        "with_replacement",
        "The same row can be drawn twice, and then two centroids start on one spot. "
        "Once a row is drawn, it must not be drawn again.",
        _repeats_rows,
    ),
    Mistake(
        "seed_misused",
        "random_state alone should decide the draw. Make it the seed of a generator of your own, "
        "inside the function.",
        lambda evidence: evidence.failures[0].kind == "seed",
    ),
]
