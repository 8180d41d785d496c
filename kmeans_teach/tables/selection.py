"""Choosing the columns and rows to cluster, with a note for everything that is left out."""

import difflib
import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .layout import Layout
from .numerals import Numerals, is_number
from .roles import Column, brief, is_class_code, likely_missing_codes, reason_to_leave_out
from .sources import option

MOST_LISTED = 5
_TOTAL = re.compile(
    r"\s*((grand )?totals?|sum|summe|gesamt|average|mean|합계|合计|合計|итого)\W*$", re.I
)


class Selection:
    def __init__(self, source: str, columns: list[Column], layout: Layout) -> None:
        self.source, self.columns, self.layout = source, columns, layout
        self.notes = layout.notes
        self.questions: list[str] = []
        self.measures: list[Column] = []
        self.used = ~layout.shifted
        self.chosen_by_user = False

    def blank_out(self, missing: Mapping[Hashable, Any]) -> None:
        """Make the user's codes missing. Those under the key None hold for every column."""
        for name, codes in missing.items():
            numbers, words = _as_numbers(as_list(codes)), {str(code) for code in as_list(codes)}
            target, counts = None if name is None else self._find(name).name, {}
            for at, column in enumerate(self.columns):
                if not words or target not in (None, column.name):
                    continue
                is_code = np.isin(column.values, numbers)
                spellings = {str(cell).strip() for cell in column.cells[is_code]}
                self.columns[at] = replace(
                    column,
                    values=np.where(is_code, np.nan, column.values),
                    missing_words=column.missing_words | words | spellings,
                )
                counts[column.name] = int(is_code.sum())
            if sum(counts.values()):
                where = _listed(
                    [f"{count:,} in {name!r}" for name, count in counts.items() if count]
                )
                self.notes.append(f"Took {', '.join(sorted(words))} as missing: {where}.")

    def choose_columns(self, wanted: Any, exclude: Any) -> None:
        excluded = {self._find(name).name for name in as_list(exclude)}
        self.chosen_by_user = wanted is not None
        if self.chosen_by_user:
            self._take_named(as_list(wanted), excluded)
        else:
            self._take_measures(excluded)
        self._drop_constant(np.ones(len(self.used), dtype=bool))

    def _take_named(self, names: list[Hashable], excluded: set[Hashable]) -> None:
        named = {column.name: column for column in map(self._find, names)}
        self.measures = [column for name, column in named.items() if name not in excluded]
        for column in self.measures:
            if not len(column.numbers):
                reason = reason_to_leave_out(column)
                raise ValueError(f"Cannot cluster on {column.name!r}: {reason}; leave it out.")

    def _take_measures(self, excluded: set[Hashable]) -> None:
        for column in self.columns:
            reason = "you excluded it" if column.name in excluded else reason_to_leave_out(column)
            if reason is None:
                self.measures.append(column)
                continue
            self.notes.append(f"Left out {column.name!r}: {reason}.")
            if len(column.numbers) and column.name not in excluded:
                self.notes[-1] += " To use it, list it in columns (--columns)."

    def choose_rows(self) -> None:
        if self.layout.shifted.any():
            self.notes.append(
                f"Left out {self._rows(self.layout.shifted)}: too many cells, so some may be in "
                "the wrong column. Look for a separator inside a name or number."
            )
        self._drop_second_table()
        self._drop_totals()
        explained = ~self.used
        for column in self.measures:
            typos = column.typos[self.used[column.typos]]
            if len(typos):
                rows = self.layout.cells.index
                places = [
                    f"{brief(column.cells[at])} in row {rows[at]}" for at in typos[:MOST_LISTED]
                ]
                self.notes.append(
                    f"Not a number in {column.name!r}: {_listed(places, len(typos))}. "
                    f"{'That row is' if len(typos) == 1 else 'Those rows are'} left out."
                )
                explained[typos] = True
        gaps = {column.name: np.isnan(column.values) for column in self.measures}
        incomplete = np.logical_or.reduce(list(gaps.values()))
        self.used &= ~incomplete
        if not self.used.any():
            worst = max(gaps, key=lambda name: gaps[name].sum())
            raise ValueError(
                f"No row of {self.source} has a number in every column; leave out those with "
                f"many gaps, as in {option('exclude', [worst])}."
            )
        if (unexplained := incomplete & ~explained).any():
            names = _listed([repr(name) for name in gaps if gaps[name][unexplained].any()])
            self.notes.append(
                f"Left out {self._rows(unexplained)}: a number is missing in {names}."
            )
        self._drop_constant(self.used)

    def raise_doubts(self, real: list[Any]) -> None:
        values = {column.name: column.values[self.used] for column in self.measures}
        codes = {code for column in values.values() for code in likely_missing_codes(column)}
        settled = set(_as_numbers(real))
        for code in sorted(codes - settled):
            names = [
                name for name, column in values.items() if code in (column.min(), column.max())
            ]
            count = sum(int((values[name] == code).sum()) for name in names)
            shown = int(code) if code % 1 == 0 else code
            self.questions.append(
                f"The value {shown} stands {count:,} times in {_listed(list(map(repr, names)))}, "
                f"far outside the rest. If it means 'missing', pass {option('missing', [shown])}; "
                f"if it is real, pass {option('real', [shown])}."
            )
        self.notes += self.questions
        for name, column in values.items():
            for code in set(likely_missing_codes(column, lone=True)) - codes - settled:
                row = self.layout.cells.index[self.used][column == code][0]
                self.notes.append(
                    f"{code:g} in row {row} of {name!r} is far outside the rest. If it means "
                    f"'missing', pass {option('missing', [f'{code:g}'])}."
                )
        coded = [name for name, column in values.items() if is_class_code(column)]
        if coded and not self.chosen_by_user:
            self.notes.append(
                f"{_listed(list(map(repr, coded)))} may be a class code rather than a measure, "
                f"with so few values. To leave {'it' if len(coded) == 1 else 'them'} out, pass "
                f"{option('exclude', coded[:MOST_LISTED])}."
            )

    def _drop_constant(self, rows: np.ndarray) -> None:
        varying = []
        for column in self.measures:
            values = column.values[rows]
            if np.nanmin(values) < np.nanmax(values):
                varying.append(column)
            else:
                self.notes.append(f"Left out {column.name!r}: it is constant.")
        self.measures = varying
        if not varying:
            raise ValueError(
                f"{self.source} has no numeric column to cluster; it needs a column of numbers "
                "that vary and are no ID or date."
            )

    def _drop_second_table(self) -> None:
        """Rows under another header, after a gap, measure other things."""
        rows = self.layout.cells.index
        if rows.name != "row":
            return
        for at in sorted(set.intersection(*(set(column.typos) for column in self.measures))):
            is_repeat = all(str(one.cells[at]).strip() == one.name for one in self.measures)
            before = max(at - 2, 0)
            follows_gap = at > 2 and rows[at] - rows[before] > at - before
            if follows_gap and not is_repeat and at < len(rows) - 2 and len(self.measures) > 1:
                self.used[at:] = False
                self.notes.append(
                    f"Row {rows[at]} looks like the header of another table, so the rows from "
                    "there on are left out. To read them, "
                    f"pass {option('skip_rows', int(rows[at]) - 1)}."
                )
                return

    def _drop_totals(self) -> None:
        """A last row that sums up the others would be clustered as one huge point."""
        values = np.column_stack([column.values for column in self.measures])
        while self.used.sum() > 3:
            filled = np.flatnonzero(self.used & ~np.isnan(values).all(axis=1))
            last, known = filled[-1], ~np.isnan(values[filled[-1]])
            is_named = any(_TOTAL.match(str(column.cells[last])) for column in self.columns)
            sums = np.nansum(values[filled[:-1]], axis=0)[known]
            is_sum = (
                known.sum() > 1 and sums.all() and np.allclose(values[last, known], sums, 1e-6, 0)
            )
            if not is_named and not is_sum:
                return
            self.used[last] = False
            self.notes.append(
                f"Left out row {self.layout.cells.index[last]}: it sums up the others."
            )

    def _find(self, name: Hashable) -> Column:
        """Find a column by its name, in any letter case if that leaves no doubt."""
        exact = [column for column in self.columns if column.name == name]
        wanted = str(name).strip().casefold()
        loose = [column for column in self.columns if str(column.name).casefold() == wanted]
        if exact or len(loose) == 1:
            return (exact or loose)[0]
        names = [str(column.name) for column in self.columns]
        close = difflib.get_close_matches(str(name), names, 1)
        advice = f"did you mean {close[0]!r}?" if close else f"its columns are {names[:30]}."
        raise ValueError(f"{self.source} has no column {name!r}; {advice}")

    def _rows(self, mask: np.ndarray) -> str:
        count, first = int(mask.sum()), self.layout.cells.index[mask][:MOST_LISTED]
        listed = _listed([str(row) for row in first], count)
        return f"row {listed}" if count == 1 else f"{count:,} rows ({listed})"


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if pd.api.types.is_list_like(value) else [value]


def _as_numbers(codes: list[Any]) -> list[float]:
    numerals = [Numerals(np.array([code], dtype=object)) for code in codes if is_number(code)]
    return [float(one.values(one.proven_mark or ".")[0]) for one in numerals]


def _listed(items: list[str], total: int | None = None) -> str:
    more = (total or len(items)) - min(len(items), MOST_LISTED)
    return ", ".join(items[:MOST_LISTED]) + f" and {more:,} more" * bool(more)
