"""cluster_table: from a file or a DataFrame to described clusters."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import whole_number
from ..engines.choice import IN_MEMORY_ENGINES, check_engine
from ..points import as_data
from ..quality.choosing import Choice, choose_k_unaided
from ..quality.diagnosis import diagnose
from ..quality.findings import Findings
from ..quality.search import best_kmeans
from ..run import Run, format_number, unused_name
from ..steps import RandomState, move
from .reading import Table, read_table, table_from_frame
from .writing import REPORT_SUFFIXES, checked_target, replacing, write_table

NOTABLE = 0.5  # standard deviations from the mean of all rows
MOST_TRAITS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    table: Table
    run: Run  # on the standardised columns, if `scaled`
    choice: Choice | None  # None when n_cluster was given
    findings: Findings
    scaled: bool

    @property
    def notes(self) -> list[str]:
        return self.table.notes

    @cached_property
    def labels(self) -> pd.Series:
        """The cluster of every row; missing for a row that was left out."""
        frame, labels = self.table.frame, np.full(len(self.table.frame), np.nan)
        labels[self.table.used] = self.run.labels
        return pd.Series(labels, frame.index, "Int64", unused_name("cluster", frame.columns))

    @property
    def frame(self) -> pd.DataFrame:
        """Every row and column, with the cluster."""
        return self.table.frame.assign(**{str(self.labels.name): self.labels.array})

    @cached_property
    def centres(self) -> pd.DataFrame:
        """The mean of each cluster, in the original units."""
        means = move(self.table.features, self.run.labels, self.run.centroids)
        return pd.DataFrame(means, columns=self.table.features.columns).rename_axis("cluster")

    @cached_property
    def standings(self) -> pd.DataFrame:
        """How many standard deviations each centre lies above the mean of all rows."""
        return _standardised(self.centres, self.table.features)

    @property
    def descriptions(self) -> list[str]:
        """What sets each cluster apart, such as "high income, low spending"."""
        descriptions = []
        for _, standing in self.standings.iterrows():
            notable = standing[standing.abs() >= NOTABLE].sort_values(key=abs, ascending=False)
            traits = [f"{'high' if z > 0 else 'low'} {name}" for name, z in notable.items()]
            descriptions.append(", ".join(traits[:MOST_TRAITS]) or "near the average")
        return descriptions

    @property
    def method(self) -> list[str]:
        """What was done, in sentences."""
        scaling = "The columns were clustered in their own units, not standardised."
        if self.scaled:
            scaling = "The columns were standardised, so that each has the same say."
        how = f"k = {len(self.centres)}, as you asked."
        if self.choice is not None:
            how = repr(self.choice)
            if self.choice.best == 1:
                how += " With no clusters, all rows form one group. To cut them up anyway, give k."
        return [self.table.summary, scaling, how]

    def save(self, path: str | Path) -> None:
        """Write every row with its cluster, as .csv, .tsv or .xlsx."""
        write_table(self.table, self.labels, path)

    def report(self, path: str | Path) -> None:
        """Write one offline page with the choice of k, the profiles, the player and the notes."""
        from ..views.report import report_page

        with replacing(checked_target(path, self.table.path, REPORT_SUFFIXES)) as draft:
            draft.write_text(report_page(self), encoding="utf-8")

    def __repr__(self) -> str:
        lines = [_wrapped(sentence) for sentence in self.method]
        for cluster, (size, description) in enumerate(zip(self.run.sizes, self.descriptions)):
            centre = self.centres.iloc[cluster].items()
            share = size / len(self.run.points)
            lines += [
                "",
                _wrapped(f"Cluster {cluster}: {size:,} of the rows ({share:.0%}), {description}"),
            ]
            lines += [
                _wrapped(", ".join(f"{name} {format_number(at)}" for name, at in centre), "    ")
            ]
        lines += ["", "Findings:"]
        lines += [_wrapped(f"{one.kind}: {one.message}", "- ") for one in self.findings] or [
            "- No trouble found."
        ]
        if self.notes:
            lines += ["", "Notes:", *(_wrapped(note, "- ") for note in self.notes)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from ..views.report import clustering_html

        return clustering_html(self)


def cluster_table(
    path_or_frame: str | Path | pd.DataFrame,
    n_cluster: int | None = None,
    *,
    scale: bool = True,
    random_state: RandomState = 0,
    engine: str = "numpy",
    **options: Any,
) -> Clustering:
    """Read a table, standardise it, choose k unless it is given, cluster, and diagnose.

    The other options are those of read_table.
    """
    check_engine(engine, IN_MEMORY_ENGINES)
    if n_cluster is not None:
        whole_number(n_cluster, "n_cluster")
    if isinstance(path_or_frame, pd.DataFrame | pd.Series | np.ndarray):
        table = table_from_frame(pd.DataFrame(path_or_frame), **options)
    else:
        table = read_table(path_or_frame, **options)
    if table.questions:
        raise ValueError("\n".join(table.questions))
    # Indexed by the rows of the file, so that a finding names rows as the user sees them.
    features = table.features.set_axis(table.cells.index[table.used])
    data = as_data(_standardised(features, features) if scale else features)
    choice = None
    if n_cluster is None:
        choice = choose_k_unaided(data, random_state, engine)
        n_cluster = choice.best
    run = best_kmeans(data, n_cluster, random_state, engine)
    findings = Findings(
        # k was chosen on more evidence than diagnose gathers.
        one
        for one in diagnose(run, random_state)
        if not (choice and one.kind in ("wrong_k", "no_clusters"))
    )
    return Clustering(table, run, choice, findings, scale)


def _standardised(rows: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    return (rows - features.mean()) / features.std(ddof=0)


def _wrapped(text: str, start: str = "") -> str:
    # A terminal would obey control characters in a column's name.
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(
        printable,
        100,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_on_hyphens=False,
    )
