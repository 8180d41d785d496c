"""What a column is for: a measure to cluster on, or a name, code or date to carry along."""

import datetime
import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .numerals import is_missing

_ID_WORDS = {"id", "uid", "uuid", "zip", "zipcode", "postcode", "phone", "rownames", "isbn"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "index", "idx", "row", "key", "code", "serial"}
_COUNTER_WORDS |= {"subject", "participant", "respondent", "seqn", "fips"}
_COUNTER_WORDS |= {"#", "№", "번호", "编号", "番号", "номер"}
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}-\d\d$|\d+[ -][A-Za-z]{3}")


@dataclass
class Column:
    name: Hashable
    cells: np.ndarray
    values: np.ndarray  # NaN where a cell is not a number
    is_unnamed: bool
    holds_row_names: bool  # the first column, unnamed beside named ones, as R and pandas write it
    has_leading_zeros: bool
    units: list[str]  # the currencies and units written beside its numbers
    missing_words: set[str]  # the user's own, beyond the usual ones

    @cached_property
    def typos(self) -> np.ndarray:
        """Positions of the cells that are neither numbers nor missing."""
        others = np.flatnonzero(np.isnan(self.values))
        is_typo = [
            not is_missing(cell) and str(cell).strip() not in self.missing_words
            for cell in self.cells[others].tolist()
        ]
        return others[np.array(is_typo, dtype=bool)]

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def is_whole(self) -> bool:
        return not (self.numbers % 1).any()

    @property
    def is_numeric(self) -> bool:
        """A few typos, or one word used throughout, do not make a column text."""
        n_typos, n_numbers = len(self.typos), len(self.numbers)
        if n_typos >= n_numbers:
            return False
        return (
            n_typos <= max(2, n_numbers / 10) or len({str(c) for c in self.cells[self.typos]}) == 1
        )

    @property
    def is_padded_code(self) -> bool:
        return self.has_leading_zeros and self.is_whole

    @property
    def has_long_digits(self) -> bool:
        """Whole numbers this long lose digits as floats."""
        return self.is_whole and bool(np.abs(self.numbers).max() >= 1e15)

    @property
    def words(self) -> list[str]:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(self.name))
        return re.findall(r"[^\W\d_]+|[#№]", spaced.casefold()) or [""]


def reason_to_leave_out(column: Column) -> str | None:
    """Finish the sentence "Left out X: ...", or return None for a measure."""
    if not column.is_numeric:
        return _what_else(column)
    if len(column.units) > 1:
        return f"it mixes the units {' and '.join(column.units)}"
    if _is_date(column):
        return "it holds dates"
    if column.is_padded_code:
        return "its leading zeros mark it as a code"
    if _is_identifier(column):
        return "it is a row number or an ID"
    if re.fullmatch(r"cluster(_\d+)?", str(column.name), re.IGNORECASE) and column.is_whole:
        return "it holds the clusters of an earlier run"
    if len(column.numbers) < len(column.values) / 2:
        return f"only {len(column.numbers):,} of its {len(column.values):,} cells hold a number"
    return None


def _what_else(column: Column) -> str:
    if not len(column.typos):
        return "it is empty"
    example = column.cells[column.typos[0]]
    if isinstance(example, datetime.date | datetime.time) or _DATE.match(str(example).strip()):
        return "it holds dates or times"
    if len(column.numbers):
        return (
            f"it mixes numbers with {len(column.typos):,} cells of text, such as {brief(example)}"
        )
    return f"it holds text, such as {brief(example)}"


def _is_date(column: Column) -> bool:
    """Recognise dates written like 20240131, and any number in a column named as a date."""
    numbers = column.numbers
    if {"date", "timestamp", "datetime"} & {
        column.words[0],
        column.words[-1],
    } and numbers.min() > 2e4:
        return True
    if not (column.is_whole and numbers.min() >= 19000101 and numbers.max() <= 21001231):
        return False
    days = pd.to_datetime(numbers[:200].astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return bool(days.notna().all())


def _is_identifier(column: Column) -> bool:
    """Go by the name, or by a count that never skips. Being sorted is not enough."""
    numbers, words = column.numbers, column.words
    if not column.is_whole:
        return False
    if words[0] == "id" or words[-1] == "id" or set() < set(words) - _COUNTER_WORDS <= _ID_WORDS:
        return True
    distinct = np.unique(numbers)
    if len(distinct) < 0.95 * len(numbers) or len(distinct) < 3:
        return False
    counts_up = distinct[-1] - distinct[0] < 1.05 * len(distinct)
    if column.holds_row_names:
        return True
    same_length = len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    is_sorted = bool((np.diff(numbers) >= 0).all())
    if words[-1] in _COUNTER_WORDS or words[-1].endswith(("id", "nummer")):
        # "Price index" and "uric acid" are measures, so these names need more evidence.
        is_weak = (words[-1] == "index" and len(words) > 1) or words[-1].endswith("id")
        is_dense = distinct[-1] - distinct[0] < 2 * len(distinct)
        return (
            counts_up
            or (is_sorted and is_dense)
            or (not is_weak and (is_sorted or (same_length and distinct[0] >= 1000)))
        )
    if same_length and distinct[0] >= 1e11:
        return True  # a barcode or a timestamp
    starts_like_a_count = distinct[0] in (0, 1) or (distinct[0] > 100 and is_sorted)
    return counts_up and starts_like_a_count and len(distinct) >= (4 if column.is_unnamed else 10)


def is_class_code(values: np.ndarray) -> bool:
    """A few whole numbers in a row, each used often."""
    distinct = np.unique(values)
    is_short_run = 2 <= len(distinct) <= 10 and distinct[-1] - distinct[0] <= len(distinct)
    return is_short_run and not (distinct % 1).any() and len(values) >= 4 * len(distinct)


def likely_missing_codes(values: np.ndarray, lone: bool = False) -> list[float]:
    """Find a value far outside the rest: a repeated one, or a lone one made of nines."""
    distinct, counts = np.unique(values, return_counts=True)
    codes = []
    for end, rest in (0, distinct[1:]), (-1, distinct[:-1]):
        is_nines = bool(re.fullmatch(r"(-9|-?99+)(\.9+)?", f"{distinct[end]:.15g}"))
        if len(rest) < 4 or not (counts[end] == 1 and is_nines if lone else counts[end] > 1):
            continue
        code, gap = float(distinct[end]), np.abs(rest - distinct[end]).min()
        spread = values[values != code].std()
        if code < 0 <= rest[0] and code % 1 == 0:
            far = spread / 2 + 2 * np.median(np.diff(rest))
        elif is_nines:
            far = 2 * spread
        else:
            far = 2 * np.ptp(rest)
        if gap > far:
            codes.append(code)
    return codes


def brief(cell: Any) -> str:
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:37]}...")
