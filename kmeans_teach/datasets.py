"""Small tables to learn on. None of them needs a network."""

import numpy as np
import pandas as pd

from .arguments import generator, whole_number
from .steps import RandomState


def iris() -> pd.DataFrame:
    """Return 150 iris flowers, measured in cm by Edgar Anderson and published by Fisher (1936)."""
    from sklearn.datasets import load_iris

    bundled = load_iris()
    columns = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    species = bundled.target_names[bundled.target]
    return pd.DataFrame(bundled.data, columns=columns).assign(species=species)


def two_clouds(n: int = 2000, random_state: RandomState = 0) -> pd.DataFrame:
    """Draw n points, each from a wide cloud (source 0) or a tight one (source 1) by a coin toss."""
    n, rng = whole_number(n, "n"), generator(random_state)
    centres, spreads = np.array([[0.0, 0.0], [3.0, 1.0]]), np.array([[0.9], [0.5]])
    source = rng.integers(2, size=n)
    points = rng.normal(centres[source], spreads[source])
    return pd.DataFrame(points, columns=["x", "y"]).assign(source=source)
