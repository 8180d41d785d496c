"""How many clusters are there? The answer may be one."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..arguments import generator, whole_number
from ..lloyd import kmeans
from ..points import as_data, sample_rows
from ..progress import progress
from ..steps import RandomState
from .scores import Ladder, calinski_harabasz, climb

MOST_SEARCHED = 10_000
SCORE_NAMES = {
    "inertia": "inertia",
    "silhouette": "silhouette",
    "calinski_harabasz": "Calinski-Harabasz",
    "gap": "gap",
}


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    best: int
    table: pd.DataFrame  # a row for each k: inertia, silhouette, calinski_harabasz, gap
    notes: list[str]  # the reason first, then any doubts
    gap_by_chance: float

    def __repr__(self) -> str:
        return " ".join([f"k = {self.best}.", *self.notes])

    def _repr_html_(self) -> str:
        from ..views.curves import choice_html

        return choice_html(self)


def choose_k(
    data: Any, max_k: int = 10, random_state: RandomState = None, engine: str = "numpy"
) -> Choice:
    """Try k from 1 to max_k. The gap decides between one and more; Calinski-Harabasz, how many."""
    data, rng, max_k = as_data(data), generator(random_state), whole_number(max_k, "max_k")
    n_rows = len(data.points)
    sample = as_data(data.points[sample_rows(n_rows, MOST_SEARCHED, rng)])
    ladder = climb(sample, max_k, rng, patience=8, engine=engine)
    sampled = len(sample.points) < n_rows
    if sampled:
        ladder.table["inertia"] = [
            kmeans(data, k, 5, init=ladder.runs[k].centroids, engine=engine).inertia
            for k in progress(ladder.table.index, "Scoring on all rows")
        ]
        ladder.table["calinski_harabasz"] = calinski_harabasz(ladder.table["inertia"], n_rows)
    notes = _explain(ladder, max_k)
    if sampled:
        notes.append(f"The silhouette and the gap come from samples of the {n_rows:,} rows.")
    return Choice(ladder.best, ladder.table, notes, ladder.gap_by_chance)


def _explain(ladder: Ladder, max_k: int) -> list[str]:
    best, largest = ladder.best, len(ladder.table)
    if largest == 1:
        return ["No larger k could be tried."]
    evidence = (
        f"the gap reaches {ladder.table['gap'].max():.2f}, and noise can reach "
        f"{ladder.gap_by_chance:.2f}"
    )
    if best == 1:
        return [f"No clusters stand out for any k up to {largest}: {evidence}."]
    if ladder.beats_noise and best == ladder.favourites["calinski_harabasz"]:
        notes = [f"There are clusters: {evidence}. Calinski-Harabasz is highest at {best}."]
    else:
        notes = [
            f"There are clusters: the silhouette reaches {ladder.table['silhouette'][best]:.2f} "
            f"at {best}, and noise can reach {ladder.silhouette_by_chance:.2f}."
        ]
    others = [
        f"{SCORE_NAMES[name]} peaks at {k}" for name, k in ladder.favourites.items() if k != best
    ]
    if others:
        notes.append(
            f"The scores disagree ({', '.join(others)}), so look at the clusters before you decide."
        )
    if best == max_k:
        notes.append(f"{best} is the largest k tried, so there may be more. Raise max_k.")
    return notes
