"""read_table: a file as people really save it, as a table and the numbers to cluster."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import whole_number
from ..progress import progress
from .layout import Layout, lay_out, unique_names
from .numerals import OTHER_MARK, Numerals
from .roles import Column
from .selection import Selection, as_list
from .sources import option, read_grid


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    frame: pd.DataFrame  # every row and column, with numbers as numbers
    features: pd.DataFrame  # the columns and complete rows to cluster
    notes: list[str]  # what was left out or assumed, and why
    questions: list[str]  # the notes that must be settled before clustering
    cells: pd.DataFrame  # every cell as it was typed, indexed by its row in the file
    used: np.ndarray  # True for each row that is in `features`
    path: Path | None = None
    sep: str | None = None

    def __repr__(self) -> str:
        return "\n".join([self.summary, *(f"- {note}" for note in self.notes)])

    @property
    def summary(self) -> str:
        return (
            f"{self.path.name if self.path else 'The table'}: {len(self.features):,} of "
            f"{len(self.frame):,} rows and {self.features.shape[1]} of {self.frame.shape[1]} "
            "columns go into the clustering."
        )

    def _repr_html_(self) -> str:
        from ..views.summaries import render

        return render("notes.html", heading=self.summary, notes=self.notes)


def read_table(
    path: str | Path,
    *,
    columns: Iterable[Hashable] | None = None,
    exclude: Iterable[Hashable] | None = None,
    missing: Any = None,
    real: Any = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a CSV, TSV, space-separated or .xlsx file. Every option is worked out unless given.

    columns, exclude  the columns to cluster on, or to leave out
    missing           values that mean "missing": a list, or a dict of lists by column
    real              values that look like such a code but are real
    sep, decimal      the separator between cells, and the decimal mark
    header            whether the first row holds names
    skip_rows         how many rows lie above the table
    """
    if not isinstance(path, str | Path):
        raise TypeError("read_table needs a file's name. For a DataFrame, use kt.cluster_table.")
    if header not in (None, True, False) or type(header) is int:
        raise TypeError("header must be True or False. To skip title rows, pass skip_rows too.")
    path, skip_rows = Path(path).expanduser(), whole_number(skip_rows, "skip_rows", 0)
    grid = read_grid(path, sep, encoding, sheet)
    layout = lay_out(path, grid, header, skip_rows)
    grid.rows.clear()
    layout.notes[:0] = grid.notes
    index = pd.RangeIndex(len(layout.cells))
    return _build(layout, index, path, grid.sep, columns, exclude, missing, real, decimal)


def table_from_frame(
    frame: pd.DataFrame,
    *,
    columns: Iterable[Hashable] | None = None,
    exclude: Iterable[Hashable] | None = None,
    missing: Any = None,
    real: Any = None,
    decimal: str | None = None,
) -> Table:
    """Treat a DataFrame as read_table treats a file."""
    notes: list[str] = []
    names, unnamed = unique_names(list(frame.columns), notes)
    layout = Layout(frame.set_axis(names, axis=1), unnamed, np.zeros(len(frame), bool), notes)
    return _build(layout, frame.index, None, ",", columns, exclude, missing, real, decimal)


def _build(
    layout: Layout,
    index: pd.Index,
    path: Path | None,
    sep: str | None,
    wanted: Any,
    exclude: Any,
    missing: Any,
    real: Any,
    decimal: str | None,
) -> Table:
    source = path.name if path else "The table"
    if not len(layout.cells):
        raise ValueError(f"{source} has no rows; it needs rows of numbers.")
    selection = Selection(source, _read_columns(layout, sep, decimal), layout)
    selection.blank_out(missing if isinstance(missing, Mapping) else {None: as_list(missing)})
    selection.choose_columns(wanted, exclude)
    selection.choose_rows()
    selection.raise_doubts(as_list(real))
    used = selection.used
    features = {column.name: column.values[used] for column in selection.measures}
    frame = layout.cells
    if path:
        frame = pd.DataFrame({column.name: _typed(column) for column in selection.columns}, index)
    features_frame = pd.DataFrame(features, index[used])
    return Table(
        frame, features_frame, layout.notes, selection.questions, layout.cells, used, path, sep
    )


def _read_columns(layout: Layout, sep: str | None, decimal: str | None) -> list[Column]:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}; give '.' or ','.")
    numerals = {}
    for name in progress(layout.cells.columns, "Reading columns"):
        cells = layout.cells[name]
        is_stored_as_numbers = cells.dtype.kind in "iuf"
        numerals[name] = Numerals(
            cells.to_numpy(float, na_value=np.nan)
            if is_stored_as_numbers
            else cells.to_numpy(object)
        )
    numeric = [one for one in numerals.values() if one.counts.total() > len(one.cells) / 4]
    proven = {one.proven_mark for one in numeric} - {None}
    of_the_file = proven.pop() if len(proven) == 1 else None
    columns: list[Column] = []
    guessed = []
    for name in progress(layout.cells.columns, "Reading numbers"):
        one = numerals.pop(name)
        mark = decimal or one.proven_mark or of_the_file
        values = one.values(mark or _likely_mark(one, sep) or ".")
        is_unnamed = name in layout.unnamed or name == "Unnamed: 0"
        holds_row_names = not columns and is_unnamed and layout.has_header
        units = sorted({outline.unit for outline in one.counts} - {""})
        column = Column(
            name,
            one.cells,
            values,
            is_unnamed,
            holds_row_names,
            one.has_leading_zeros,
            units,
            set(),
        )
        columns.append(column)
        if not mark and one.doubtful and column.is_numeric:
            guessed.append(_remark_on_mark(column, one, sep, layout.cells.index))
    layout.notes.extend([note for note in guessed if note][:1])
    return columns


def _likely_mark(numerals: Numerals, sep: str | None) -> str | None:
    """Choose between the two readings of 1,395 when no cell of the file proves either."""
    if len(numerals.doubtful) != 1:
        return None
    [separator] = numerals.doubtful
    if sep == "," or (separator == "." and sep != ";"):
        return "."
    # Beside 477, the cell 1,395 is far more likely a thousand and more than a little over one.
    return OTHER_MARK[separator] if any(one.is_hundreds for one in numerals.counts) else None


def _remark_on_mark(column: Column, numerals: Numerals, sep: str | None, rows: pd.Index) -> str:
    separator, mark = min(numerals.doubtful), _likely_mark(numerals, sep)
    at = numerals.example(separator)
    place = f"{column.cells[at].strip()!r} in row {rows[at]} of {column.name!r}"
    if mark is None:
        raise ValueError(
            f"{place} can be read two ways; pass {option('decimal', separator)} if it has "
            f"decimals, or {option('decimal', OTHER_MARK[separator])} if it is in the thousands."
        )
    if mark == separator and not any(one.is_hundreds for one in numerals.counts):
        return ""
    return (
        f"{place} was read as {column.values[at]:g}, and others like it. For the other reading, "
        f"pass {option('decimal', OTHER_MARK[mark])}."
    )


def _typed(column: Column) -> Any:
    """Give a column of the frame: numbers where they are numbers, and the rest as typed."""
    if not column.is_numeric or column.is_padded_code or column.has_long_digits:
        return [None if cell == "" else cell for cell in column.cells.tolist()]
    if len(column.typos):
        mixed = column.values.astype(object)
        mixed[column.typos] = column.cells[column.typos]
        return mixed
    is_complete = len(column.numbers) == len(column.values)
    return column.values.astype(np.int64) if is_complete and column.is_whole else column.values
