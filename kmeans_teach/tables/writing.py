"""Writing a table back with its clusters. Nothing is left half written, and text stays text."""

import csv
import datetime
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import XlsxWriterException

from ..progress import progress
from .numerals import is_blank, is_number, is_real
from .reading import Table

TABLE_SUFFIXES, REPORT_SUFFIXES = (".csv", ".tsv", ".xlsx"), (".html", ".htm")
MOST_SHEET_ROWS, MOST_SHEET_COLUMNS, MOST_CELL_LETTERS = 1_048_576, 16_384, 32_767


def checked_target(target: str | Path, source: Path | None, suffixes: tuple[str, ...]) -> Path:
    target = Path(target).expanduser()
    if source and target.exists() and source.exists() and target.samefile(source):
        raise ValueError(f"{target} is the input, which is never overwritten; choose another name.")
    if target.suffix.casefold() not in suffixes:
        raise ValueError(f"Cannot write {target}; end its name in {' or '.join(suffixes)}.")
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {target}; make the folder {target.parent} first.")
    return target


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the target's place only once it is complete."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(target)
    except (OSError, XlsxWriterException) as error:
        reason = getattr(error, "strerror", None) or error
        raise ValueError(
            f"Cannot write {target} ({reason}); close it if it is open, or choose another place."
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def write_table(table: Table, clusters: pd.Series, target: str | Path) -> None:
    target = checked_target(target, table.path, TABLE_SUFFIXES)
    cells, typed = table.cells, table.frame
    if table.path is None and not cells.index.equals(pd.RangeIndex(len(cells))):
        cells = typed = cells.reset_index(allow_duplicates=True)  # the index may name the rows
    header = [*map(str, cells.columns), str(clusters.name)]
    with replacing(target) as draft:
        if target.suffix.casefold() == ".xlsx":
            _write_workbook(
                draft, header, _rows(cells, clusters), _rows(typed, clusters), len(cells)
            )
        else:
            # A file with semicolons comes from a spreadsheet that expects them back.
            sep = "\t" if target.suffix.casefold() == ".tsv" else ";" if table.sep == ";" else ","
            _write_text(draft, header, progress(_rows(cells, clusters), "Writing rows"), sep)


def _rows(frame: pd.DataFrame, clusters: pd.Series) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_numpy(object) for _, column in frame.items()), clusters.tolist())


def _write_text(path: Path, header: list[str], rows: Any, sep: str) -> None:
    # Excel reads UTF-8 only when the file starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=sep)
        writer.writerow(map(_as_text, header))
        writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: Any) -> str:
    if not isinstance(cell, str):
        if is_blank(cell):
            return ""
        return str(cell).removesuffix(".0") if is_real(cell) else _as_text(str(cell))
    start = cell.lstrip()[:1]
    could_run = start in ("=", "+", "-", "@") and cell.strip("- ") and not is_number(cell)
    return f"'{cell}" if could_run else cell


def _write_workbook(path: Path, header: list[str], rows: Any, typed_rows: Any, n_rows: int) -> None:
    if n_rows >= MOST_SHEET_ROWS or len(header) > MOST_SHEET_COLUMNS:
        raise ValueError(
            f"A sheet holds {MOST_SHEET_ROWS:,} rows and {MOST_SHEET_COLUMNS:,} columns, and this "
            "table is larger; write a .csv file instead."
        )
    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(path, options | {"use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet()
        formats = {
            datetime.datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
            datetime.date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
            datetime.time: workbook.add_format({"num_format": "hh:mm:ss"}),
        }
        percent = workbook.add_format({"num_format": 'General"%"'})
        for column, name in enumerate(header):
            sheet.write_string(0, column, name)
        for number, (row, typed) in enumerate(progress(zip(rows, typed_rows), "Writing rows"), 1):
            for column, (cell, value) in enumerate(zip(row, typed)):
                value = cell if is_blank(value) else value  # "NA" and -200 stay as typed
                if is_blank(value):
                    continue
                if is_real(value) and (isinstance(value, float) or abs(value) < 1e15):
                    is_percent = isinstance(cell, str) and cell.rstrip().endswith("%")
                    sheet.write_number(number, column, value, percent if is_percent else None)
                elif isinstance(value, bool):
                    sheet.write_boolean(number, column, value)
                elif isinstance(value, datetime.date | datetime.time):
                    kind = next(kind for kind in formats if isinstance(value, kind))
                    sheet.write_datetime(number, column, value, formats[kind])
                elif len(str(value)) > MOST_CELL_LETTERS:
                    raise ValueError(
                        f"A cell of {header[column]!r} is too long for .xlsx; write .csv."
                    )
                else:
                    sheet.write_string(number, column, str(value))
