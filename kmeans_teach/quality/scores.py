"""Clustering for each k in turn, and the scores that compare the results."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from ..arguments import count_distinct
from ..points import Data, as_data, sample_rows
from ..progress import progress
from ..run import Run
from ..steps import Points
from .search import search
from .shapes import has_valleys

MOST_COMPARED = 2000  # rows for the silhouette, which needs every pair, and for each noise set
N_NOISE_SETS = 4
# Round and square patches of noise differ by about this much, so a score must lead by more.
LEAST_LEAD = 0.05


@dataclass(frozen=True)
class Ladder:
    """A good run for every k from 1 up, and a row of scores for each."""

    runs: dict[int, Run]
    noise_runs: dict[int, list[Run]]
    table: pd.DataFrame
    gap_by_chance: float  # noise can reach about this gap

    @property
    def favourites(self) -> dict[str, int]:
        """The k, from 2 up, that each score likes best."""
        scores = self.table.loc[2:, ["silhouette", "calinski_harabasz", "gap"]]
        # The gap levels off rather than peaks, so it likes the first k that is about as good.
        scores["gap"] = scores["gap"].clip(upper=scores["gap"].max() - self.gap_by_chance / 2)
        return {str(name): int(score.idxmax()) for name, score in scores.items() if score.count()}

    def up_to(self, max_k: int) -> "Ladder":
        return replace(self, table=self.table.loc[:max_k])

    @property
    def beats_noise(self) -> bool:
        return bool(self.table["gap"].max() > self.gap_by_chance)

    @cached_property
    def silhouette_by_chance(self) -> float:
        """Noise can reach about this silhouette at the silhouette's favourite k."""
        runs = self.noise_runs[self.favourites["silhouette"]]
        scores = [_silhouette(cdist(run.points, run.points), run.labels) for run in runs]
        return max(scores) + LEAST_LEAD

    @cached_property
    def best(self) -> int:
        """The gap says whether there are clusters, and Calinski-Harabasz how many.

        On small, flat data both are unsure, so a silhouette that stands out gets a say.
        """
        k = self.favourites["calinski_harabasz"] if self.beats_noise else 1
        other = self.favourites.get("silhouette", k)
        if other == k or has_valleys(self.runs[k]) or self.table["gap"][other] <= LEAST_LEAD:
            return k
        is_peak = self.table["calinski_harabasz"].loc[other - 1 : other + 1].idxmax() == other
        stands_out = self.table["silhouette"][other] > self.silhouette_by_chance
        return other if stands_out and (k == 1 or is_peak) else k


def climb(
    data: Data, max_k: int, rng: np.random.Generator, patience: int, engine: str = "numpy"
) -> Ladder:
    """Try each k up to max_k, or as far as there are points to share out."""
    points, n = data.points, len(data.points)
    ks = range(1, count_distinct(points, min(max_k, max(n // 2, min(2, n - 1), 1))) + 1)
    compared = sample_rows(n, MOST_COMPARED, rng)
    distances = cdist(points[compared], points[compared])
    noise_sets = [as_data(noise_like(points, len(compared), rng)) for _ in range(N_NOISE_SETS)]
    runs, noise_runs, silhouettes = {}, {}, []
    for k in progress(ks, "Trying each k"):
        runs[k] = search(data, k, rng, patience, engine)
        silhouettes.append(_silhouette(distances, runs[k].labels[compared]))
        noise_runs[k] = [search(noise, k, rng, 1) for noise in noise_sets]
    table = pd.DataFrame(
        {"inertia": [run.inertia for run in runs.values()]}, pd.Index(ks, name="k")
    )
    table["silhouette"] = silhouettes
    table["calinski_harabasz"] = calinski_harabasz(table["inertia"], n)
    noise_inertias = [[run.inertia for run in noise_runs[k]] for k in ks]
    with np.errstate(divide="ignore", invalid="ignore"):  # an inertia may be 0
        noise_falls = np.log(np.divide(noise_inertias, noise_inertias[0]))
        table["gap"] = noise_falls.mean(axis=1) - np.log(table["inertia"] / runs[1].inertia)
        scatter = np.sqrt(noise_falls.var(axis=1, ddof=1).sum() / max(len(ks) - 1, 1))
    return Ladder(runs, noise_runs, table, LEAST_LEAD + 3 * float(scatter))


def calinski_harabasz(inertia: pd.Series, n_points: int) -> pd.Series:
    """The spread between clusters over the spread within them, allowing for their number."""
    k = inertia.index.to_series()
    return ((inertia[1] - inertia) / (k - 1) / (inertia / (n_points - k))).where(k > 1)


def noise_like(points: Points, n_rows: int, rng: np.random.Generator) -> Points:
    """Fill a box evenly, so that it spreads as far as the data along each principal axis."""
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    noise = rng.uniform(size=(n_rows, len(spreads)))
    # Take the chance correlations out, since the data's own are in `spreads` already.
    left, _, right = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)
    return left @ right * spreads / (spreads[0] or 1)


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    if not 1 < len(np.unique(labels)) < len(labels):
        return np.nan
    return float(silhouette_score(distances, labels, metric="precomputed"))
