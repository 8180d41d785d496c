"""Where the table lies among a file's rows: titles, the header, and the rows of data."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..run import unused_name
from .numerals import Numerals, is_blank, is_missing, is_number, is_real
from .sources import SAMPLE_LINES, Grid, check_cells, option

Row = list[Any]


@dataclass
class Layout:
    cells: pd.DataFrame  # as typed; the index holds each row's number in the file
    unnamed: set[str]  # columns whose names were made up
    shifted: np.ndarray  # True for a row with too many cells, which may be in the wrong columns
    notes: list[str]
    has_header: bool = True


def lay_out(path: Path, grid: Grid, header: bool | None, skip_rows: int) -> Layout:
    numbers = [
        number
        for number, row in enumerate(grid.rows, 1)
        if number > skip_rows and not all(map(is_blank, row))
    ]
    if not numbers:
        raise ValueError(f"{path.name} is empty; it needs rows of numbers.")
    rows = [grid.rows[number - 1] for number in numbers]
    notes: list[str] = []
    if grid.sep == "\t":
        rows = _without_doubled_tabs(rows)
    top, has_header = _find_top(rows[:SAMPLE_LINES], numbers, notes, header)
    if top:
        notes.append(
            f"The table starts in row {numbers[top]}, and what is above it was skipped. "
            f"To choose the start yourself, pass {option('skip_rows', numbers[top] - 1)}, "
            f"or another count, with {option('header', True)}."
        )
    names = _header_cells(rows[top]) if has_header else []
    rows, numbers = rows[top + has_header :], numbers[top + has_header :]
    if not rows:
        raise ValueError(f"{path.name} has a header but no rows; it needs rows of numbers.")
    lengths = np.array([len(row) for row in rows])
    names = _aligned(path, names, rows, numbers[0])
    width = len(names) or int(np.bincount(lengths).argmax())
    full_width = max(width, lengths.max())
    check_cells(path, len(rows), full_width)
    cells = np.full((len(rows), full_width), "", dtype=object)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        cells[alike, :length] = [rows[at] for at in alike]
    shifted = np.array([not all(map(is_blank, extra)) for extra in cells[:, width:].tolist()])
    names += [""] * (full_width - len(names))
    kept = [at for at, name in enumerate(names) if name or not all(map(is_blank, cells[:, at]))]
    final, unnamed = unique_names([names[at] for at in kept], notes)
    frame = pd.DataFrame(cells[:, kept], pd.Index(numbers, name="row"), final, dtype=object)
    return Layout(frame, unnamed, shifted, notes, has_header)


def unique_names(names: list[Any], notes: list[str]) -> tuple[list[Any], set[Any]]:
    """Name the unnamed columns by position, and number the repeats."""
    final: list[Any] = []
    seen, unnamed = set(), set()
    for position, name in enumerate(names, 1):
        wanted = f"column {position}" if name == "" else name
        if wanted in seen:
            wanted = unused_name(str(wanted), [*names, *final])
            notes.append(f"The name {name!r} is repeated; column {position} is now {wanted!r}.")
        if name == "":
            unnamed.add(wanted)
        seen.add(wanted)
        final.append(wanted)
    return final, unnamed


def _without_doubled_tabs(rows: list[Row]) -> list[Row]:
    """Tabs are often doubled to line columns up. An empty cell in a row of normal length stays."""
    width = Counter(_n_filled(row) for row in rows[:SAMPLE_LINES]).most_common(1)[0][0]
    if len({len(row) for row in rows if _n_filled(row) >= width}) == 1:
        return rows
    if any(_n_filled(row) > width for row in rows[:SAMPLE_LINES]):
        return rows
    return [
        [cell for cell in row if cell.strip()] if len(row) > width == _n_filled(row) else row
        for row in rows
    ]


def _n_filled(row: Row) -> int:
    return len(row) - sum(map(is_blank, row))


def _find_top(
    rows: list[Row], numbers: list[int], notes: list[str], header: bool | None
) -> tuple[int, bool]:
    """Return the position of the table's first row, and whether that row is a header."""
    if header is not None:
        return 0, header
    with_numbers = [row for row in rows if any(map(is_number, row))]
    body = with_numbers[len(with_numbers) // 3 :]
    if not body:
        return 0, True
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = [[row[at] for row in body if at < len(row)] for at in range(width)]
    numeric = [
        at
        for at, cells in enumerate(columns)
        if sum(map(is_number, cells)) > (len(cells) - sum(map(is_missing, cells))) / 2
    ]
    usual_fill = np.median([_n_filled(row) for row in body])

    def is_data(row: Row) -> bool:
        cells = [row[at] for at in numeric if at < len(row) and not is_missing(row[at])]
        return sum(map(is_number, cells)) > len(cells) / 2 and _n_filled(row) > usual_fill / 2

    first = next((at for at, row in enumerate(rows) if is_data(row)), 0)
    # A line such as "Year, 2024" can pass for data; the words of a full header give it away.
    for at, row in enumerate(rows[first : first + 8], first):
        is_words = not any(map(is_number, row)) and not any(map(is_missing, row[:width]))
        if is_words and len(row) >= width > 1 and 0 < at - first < min(4, len(rows) - at - 1):
            if _n_filled(rows[first]) < _n_filled(row) or numbers[at] > numbers[at - 1] + 1:
                first = at + 1
            break
    top = _find_header(rows[:first], numbers, numeric, usual_fill, width)
    is_sure = (
        top is not None
        and numbers[first - 1] + 1 == numbers[first]
        and _n_filled(rows[top]) >= width > 1
    )
    if (
        not is_sure
        and first < len(rows) - 1
        and _is_numeric_header(rows[first], rows[first + 1 :], numeric)
    ):
        notes.append(
            f"Row {numbers[first]} was taken as the header, though it holds numbers. "
            f"If it is data, pass {option('header', False)}."
        )
        return first, True
    if top is not None:
        return top, True
    while first and _n_datalike(rows[first - 1], numeric) and len(rows[first - 1]) >= width:
        first -= 1  # rows of data with gaps or typos
    notes.append(
        f"No header was found. If row {numbers[first]} is one, pass {option('header', True)}."
    )
    return first, False


def _find_header(
    above: list[Row], numbers: list[int], numeric: list[int], usual_fill: float, width: int
) -> int | None:
    """Choose among the rows above the data. A title is short, or a sentence cut into cells."""
    flaws = {}
    for at, row in enumerate(above):
        is_wide = _n_filled(row) >= (usual_fill + (width > 1)) / 2
        is_cut_short = at == len(above) - 1 and 1 < _n_filled(row) == len(row)
        if (is_wide or is_cut_short) and _n_datalike(row, numeric) < max(len(numeric), 1) / 2:
            starts_with_digit = sum(str(cell).strip()[:1].isdigit() for cell in row)
            flaws[at] = abs(_n_filled(_header_cells(row)) - width) + starts_with_digit / width
    if not flaws:
        return None
    top = max(at for at in flaws if flaws[at] == min(flaws.values()))
    while top - 1 in flaws and numbers[top - 1] + 1 == numbers[top] and width > 1:
        if not _explains_the_header(above[top], above[top - 1]):
            break
        top -= 1
    return top


def _n_datalike(row: Row, numeric: list[int]) -> int:
    cells = [row[at] for at in numeric if at < len(row) and not is_blank(row[at])]
    return sum(is_number(cell) or is_missing(cell) for cell in cells)


def _explains_the_header(row: Row, above: Row) -> bool:
    """Recognise a row of units, or the rows of questions that survey tools put under the names."""
    units = {"cm", "mm", "m", "km", "g", "kg", "s", "min", "h", "%", "years", "°c", "$", "€"}
    cells = [str(cell).strip().casefold() for cell in row if not is_blank(cell)]
    if sum(cell in units or cell[0] in "([{" for cell in cells) > len(cells) / 2:
        return True
    are_short_names = len(above) == _n_filled(above) == len(cells) > 2
    return (
        are_short_names
        and len("".join(cells)) > 1.5 * len("".join(map(str, above)))
        and any("?" in cell for cell in cells)
    )


def _is_numeric_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Recognise years as column names, and a series such as the 0, 1, 2 that pandas writes."""
    places = [at for at in numeric if at < len(row) and is_number(row[at])]
    if not all(str(row[at]).strip().removesuffix(".0").isdecimal() for at in places):
        return False
    names = np.array([float(row[at]) for at in places])
    cells = np.array([other[at] for other in below for at in places if at < len(other)], object)
    values = Numerals(cells).values(".")
    steps = np.diff(names)
    is_regular = len(names) > 2 and len(set(steps)) == 1 and steps[0] != 0
    if not ((names >= 1500) & (names <= 2200)).all():
        return bool((is_regular or names.tolist() == [0, 1]) and np.mean(values % 1 > 0) > 0.5)
    has_words = any(not is_number(cell) and not is_missing(cell) for cell in row)
    is_close = len(names) > 1 and 0 < np.abs(steps).max() <= 10
    looks_like_data = np.mean((values >= 1500) & (values <= 2200) & (values % 1 == 0)) > 0.3
    return bool(is_regular or ((is_close or has_words) and not looks_like_data))


def _header_cells(row: Row) -> list[str]:
    names = [f"{cell:.15g}" if is_real(cell) else " ".join(str(cell).split()) for cell in row]
    if names[0].startswith("# "):  # as numpy.savetxt writes a header
        names[0] = names[0][2:]
    return names


def _aligned(path: Path, names: list[str], rows: list[Row], first_number: int) -> list[str]:
    """Match the header to rows that nearly all have another length."""
    sample = rows[:SAMPLE_LINES]
    usual, count = Counter(map(len, sample)).most_common(1)[0]
    longer = [row for row in sample if not all(map(is_blank, row[len(names) :]))]
    if names[:1] == ["#"] and len(names) == usual + 1:
        return names[1:]
    if not names or (len(longer) < len(sample) and max(map(len, sample)) >= _n_filled(names)):
        return names
    firsts = [row[0] for row in sample]
    are_row_names = len(set(firsts)) == len(firsts) and (
        not any(map(is_number, firsts)) or firsts[:2] in (["0", "1"], ["1", "2"])
    )
    if usual == len(names) + 1 and count == len(sample) and are_row_names:
        return ["", *names]  # R gives its row names no header
    raise ValueError(
        f"The header of {path.name} has {_n_filled(names)} names, but row {first_number} has "
        f"{len(rows[0])} cells; put quotes round any name or number that holds the separator or, "
        f"if that header is a title, pass {option('skip_rows', first_number - 1)}."
    )
