"""From a file to rows of cells: text with some separator, or a sheet of a workbook."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..progress import progress
from .numerals import is_blank, is_number

MOST_BYTES = 1_000_000_000  # of a text file
MOST_UNPACKED_BYTES = 2_000_000_000  # of a workbook, whose XML is several times as wordy
MOST_CELLS = 100_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932", "cp949", "cp1251", "gb18030"]
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
SAMPLE_LINES = 200


@dataclass
class Grid:
    rows: list[list[Any]]  # rows[0] is row 1 as a spreadsheet counts
    sep: str | None = None  # None for a workbook, "" for text of one column
    notes: list[str] = field(default_factory=list)


def option(name: str, value: Any) -> str:
    """Spell an option of read_table for both kinds of user."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    words = [str(word) for word in (value if isinstance(value, list) else [value])]
    quoted = [word if re.fullmatch(r"[-\w.,=]+", word) else _shell_quoted(word) for word in words]
    return f"{name}={value!r} (--{flag} {' '.join(quoted)})"


def _shell_quoted(word: str) -> str:
    # Double quotes work in every shell, but only single ones keep these characters inert.
    if re.search(r'["`\\!%]|\$[\w({*@#?$-]', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'


def read_grid(path: Path, sep: str | None, encoding: str | None, sheet: str | None) -> Grid:
    try:
        size = path.stat().st_size
        if size > MOST_BYTES:
            raise ValueError(
                _too_large(path, f"is {size / 1e9:.1f} GB", f"{MOST_BYTES / 1e9:g} GB")
            )
        content = path.read_bytes()
    except FileNotFoundError:
        raise ValueError(f"There is no file {path}; check its name and folder.") from None
    except OSError as error:
        raise ValueError(f"Cannot read {path} ({error.strerror}); name a table's file.") from None
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(path, content, sheet)
    text, notes = _decode(path, content, encoding)
    del content
    return _split(path, text, SEPARATOR_NAMES.get(sep or "", sep), notes)


def check_cells(path: Path, n_rows: int, n_columns: int) -> None:
    if n_rows * n_columns > MOST_CELLS:
        size = f"spans {n_rows:,} rows by {n_columns:,} columns"
        raise ValueError(_too_large(path, size, f"{MOST_CELLS:,} cells"))


def _too_large(path: Path, size: str, limit: str) -> str:
    return f"{path.name} {size}, and the limit is {limit}; save the part that you need by itself."


def _not_a_table(path: Path) -> ValueError:
    return ValueError(
        f"{path.name} is not a table in text or .xlsx form, or is damaged; save it as CSV or .xlsx."
    )


def _decode(path: Path, content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    notes = []
    if encoding:
        try:
            text = content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(
                f"{path.name} cannot be read with encoding {encoding!r}: {error}."
            ) from None
    else:
        # Tables look messy to a tool made for prose: it must not rule out UTF-8 for a few signs.
        matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise _not_a_table(path)
        text = str(best)
        if best.encoding != "utf_8" and not content.isascii():
            notes.append(
                f"The file is not UTF-8, and was read as {best.encoding}. If letters look wrong, "
                f"name the encoding, as in {option('encoding', 'cp1252')}."
            )
    if "\0" in text:
        raise _not_a_table(path)
    return text.lstrip("\ufeff"), notes


def _split(path: Path, text: str, sep: str | None, notes: list[str]) -> Grid:
    if sep is None:
        lines = (line for line in io.StringIO(text[:5_000_000], newline=None) if line.strip())
        sep = _find_separator(list(islice(lines, SAMPLE_LINES)), notes)
    elif len(sep) > 1 or sep in ('"', "\n", "\r"):
        raise ValueError(f"sep is {sep!r}; give one character, 'tab' or 'space'.")
    rows: list[list[Any]] = []
    try:
        rows.extend(progress(_records(io.StringIO(text, newline=None), sep), "Reading rows"))
    except csv.Error:
        raise _open_quote(path, len(rows) + 1) from None
    if '"' in text:
        _check_quotes(path, rows, sep)
    return Grid(rows, sep, notes)


def _records(lines: Any, sep: str) -> Iterator[list[str]]:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=sep or "\x1f", skipinitialspace=True)


def _find_separator(lines: list[str], notes: list[str]) -> str:
    def share_of_numbers(sep: str) -> float:
        rows = [next(_records([line[:100_000]], sep), []) for line in lines]
        if sep and sum(len(row) > 1 for row in rows[len(rows) // 2 :]) <= len(rows) / 4:
            return -1
        cells = [cell for row in rows for cell in row if cell.strip()]
        return sum(map(is_number, cells)) / max(len(cells), 1)

    shares = {sep: share_of_numbers(sep) for sep in ["\t", ";", "|", ",", "", " "]}
    # These three seldom stand inside a cell, while commas and spaces often do.
    for sep in "\t;|":
        if shares[sep] > 0 and not (sep == "\t" and _mixes_tabs_and_spaces(lines, shares[" "])):
            return sep
    best = max([",", "", " "], key=lambda sep: shares[sep])
    if best == "," and all(is_number(line.strip()) for line in lines[1:]):
        if all("," in line for line in lines):
            if is_number(lines[0].strip()):
                notes.append(
                    "The commas were read as parting two columns. If they are decimal commas in "
                    f"one column, pass {option('sep', ';')}."
                )
            return ","
        return ""
    return best


def _mixes_tabs_and_spaces(lines: list[str], share_by_spaces: float) -> bool:
    """Look for a cell between tabs that is really several numbers."""
    cells = (cell for line in lines for cell in line.split("\t") if not is_number(cell))
    return share_by_spaces > 0.7 and any(
        len(cell.split()) > 1 and all(map(is_number, cell.split())) for cell in cells
    )


def _check_quotes(path: Path, rows: list[list[str]], sep: str) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    for number, row in enumerate(rows, 1):
        for cell in row:
            if "\n" in cell and any(
                sum(map(is_number, line.split(sep or None))) >= max(1, len(row) / 2)
                and len(line.split(sep or None)) >= len(rows[0])
                for line in cell.split("\n")[1:]
            ):
                raise _open_quote(path, number)


def _open_quote(path: Path, row: int) -> ValueError:
    return ValueError(
        f'In row {row} of {path.name} a quote (") is never closed; close or remove it.'
    )


def _read_workbook(path: Path, content: bytes, sheet: str | None) -> Grid:
    try:
        _check_workbook_size(path, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            one.name
            for one in workbook.sheets_metadata
            if one.typ == SheetTypeEnum.WorkSheet and one.visible == SheetVisibleEnum.Visible
        ]
        if sheet is not None and sheet not in workbook.sheet_names:
            raise ValueError(f"{path.name} has no sheet {sheet!r}; choose one of {names}.")
        grid = Grid([])
        for name in names if sheet is None else [sheet]:
            grid.rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            filled = (row for row in grid.rows if not all(map(is_blank, row)))
            if sum(any(map(is_number, row)) for row in islice(filled, SAMPLE_LINES)) > 2:
                break
    except (zipfile.BadZipFile, CalamineError):
        raise _not_a_table(path) from None
    if sheet is None and len(names) > 1:
        other = next(other for other in names if other != name)
        grid.notes.append(
            f"Sheet {name!r} was read, of {names}. For another, pass {option('sheet', other)}."
        )
    return grid


def _check_workbook_size(path: Path, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > MOST_UNPACKED_BYTES:
            size, limit = f"unpacks to {unpacked / 1e9:.1f} GB", f"{MOST_UNPACKED_BYTES / 1e9:g} GB"
            raise ValueError(_too_large(path, size, limit))
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise _not_a_table(path)
        # One stray cell far away makes a sheet huge in memory, though its file is tiny.
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                n_columns = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
                check_cells(path, int(corner[2]), n_columns)
