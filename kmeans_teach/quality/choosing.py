"""How many clusters are there? The answer may be one."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..arguments import generator, whole_number
from ..engines.choice import IN_MEMORY_ENGINES, check_engine
from ..lloyd import kmeans
from ..points import Data, as_data, sample_rows
from ..progress import progress
from ..steps import RandomState
from .scores import MOST_COMPARED, Ladder, calinski_harabasz, climb
from .shapes import has_valleys

MOST_SEARCHED = 10_000
USUAL_K, WIDEST_K = 10, 30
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
    check_engine(engine, IN_MEMORY_ENGINES)
    max_k = whole_number(max_k, "max_k")
    return _choice(_climb_all_rows(as_data(data), max_k, random_state, engine), max_k)


def choose_k_unaided(data: Data, random_state: RandomState, engine: str) -> Choice:
    """Choose when nobody is there to raise max_k: more than ten clusters must be unmistakable."""
    ladder = _climb_all_rows(data, WIDEST_K, random_state, engine)
    best = ladder.best
    scores_agree = best == ladder.favourites.get("silhouette") and best < len(ladder.table) - 2
    if best >= USUAL_K and (scores_agree or has_valleys(ladder.runs[best])):
        return _choice(ladder.up_to(best + 5), WIDEST_K)
    return _choice(ladder.up_to(USUAL_K), USUAL_K)


def _climb_all_rows(data: Data, max_k: int, random_state: RandomState, engine: str) -> Ladder:
    """Search on a sample if the data is large, then score each k's centroids on all rows."""
    rng, n_rows = generator(random_state), len(data.points)
    sample = as_data(data.points[sample_rows(n_rows, MOST_SEARCHED, rng)])
    ladder = climb(sample, max_k, rng, patience=8, engine=engine)
    if len(sample.points) < n_rows:
        ladder.table["inertia"] = [
            kmeans(data, k, 2, init=ladder.runs[k].centroids, engine=engine).inertia
            for k in progress(ladder.table.index, "Scoring on all rows")
        ]
        ladder.table["calinski_harabasz"] = calinski_harabasz(ladder.table["inertia"], n_rows)
    return ladder


def _choice(ladder: Ladder, max_k: int) -> Choice:
    notes = _explain(ladder, max_k)
    if len(ladder.runs[1].points) > MOST_COMPARED:
        notes.append("The silhouette and the gap use samples of the rows.")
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
        f"{SCORE_NAMES[name]} prefers {k}" for name, k in ladder.favourites.items() if k != best
    ]
    if others:
        notes.append(
            f"The scores disagree ({', '.join(others)}), so look at the clusters before you decide."
        )
    if best == max_k:
        notes.append(f"{best} is the largest k tried, so a larger one may score higher.")
    return notes
