"""The one gate where a user's data becomes a checked array of floats."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from .steps import Points, RandomState

# Outside this range a squared distance no longer fits in a float.
LARGEST, SMALLEST = 1e140, 1e-140
NUMBER_KINDS = "biuf"


@dataclass(frozen=True)
class Data:
    """Checked points, read-only and stored by column, with the names that they came with."""

    points: Points
    columns: list[Hashable]
    index: pd.Index | None = None  # None when the data came without names, as an array or lists
    sample_of: int | None = None  # the number of rows that these were drawn from, if they were

    @property
    def in_memory(self) -> "Data":
        """The points that can be looked at: all of them, or a sample of Dask data."""
        return self

    def start_points(self, n_cluster: int) -> "Data":
        """The points that a start is drawn from."""
        return self

    def with_column(self, name: str, centroids: Points, labels: Any) -> Any:
        """Return the rows as a DataFrame, with their labels under this name."""
        return pd.DataFrame(self.points, self.index, self.columns, copy=True).assign(
            **{name: labels}
        )


def as_data(data: Any, name: str = "data") -> Data:
    """Check and copy a DataFrame, a Series, an array or nested lists."""
    if isinstance(data, Data):
        return data
    if is_lazy(data):
        raise TypeError(
            f"{name} is a Dask collection, which may not fit in memory. Cluster it with "
            f"kmeans(..., engine='dask'), or load it first with {name}.compute()."
        )
    if isinstance(data, pd.Series):
        data = data.to_frame("x" if data.name is None else data.name)
    table = data if isinstance(data, pd.DataFrame) else _as_array(data, name)
    if table.shape[0] == 0:
        raise ValueError(f"{name} has no rows. Check that no filter or dropna() removed them all.")
    if table.shape[1] == 0:
        raise ValueError(f"{name} has no columns. Pass at least one column of numbers.")
    if isinstance(table, pd.DataFrame):
        checked = Data(_frame_as_floats(table, name), list(table.columns), table.index)
    else:
        checked = Data(_array_as_floats(table, name), _default_names(table.shape[1]))
    _check_values(checked, name)
    checked.points.flags.writeable = False
    return checked


def is_lazy(data: Any) -> bool:
    return hasattr(type(data), "__dask_graph__")


def with_columns_of(reference: Data, data: Any, name: str) -> Points:
    """Check rows that must have the reference's columns: by name if both have names."""
    wanted = reference.columns
    if isinstance(data, pd.DataFrame) and reference.index is not None and list(data) != wanted:
        missing = [column for column in wanted if column not in data.columns]
        if missing:
            raise ValueError(
                f"{name} has no column {missing[0]!r}. It needs the columns that were "
                f"clustered, {wanted}, and it has {list(data)}."
            )
        data = data[wanted]
    points = as_data(data, name).points
    if points.shape[1] != len(wanted):
        raise ValueError(
            f"{name} has {points.shape[1]} column(s), and the clustered data has {len(wanted)}. "
            f"Give a list of rows, even for one row, each with a number for each of {wanted}."
        )
    return points


def row_blocks(n_rows: int, floats_per_row: int) -> Iterator[slice]:
    """Cut the rows into blocks whose working arrays stay in the processor's cache."""
    size = max(512, 120_000 // floats_per_row)
    return (slice(start, start + size) for start in range(0, n_rows, size))


def sample_rows(n_rows: int, most: int, random_state: RandomState = 0) -> np.ndarray:
    """Choose all the rows, or `most` of them at random, in their order."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(random_state).choice(n_rows, most, replace=False))


def _default_names(n_columns: int) -> list[Hashable]:
    if n_columns <= 3:
        return list("xyz"[:n_columns])
    return [f"x{position}" for position in range(n_columns)]


def _as_array(data: Any, name: str) -> np.ndarray:
    if isinstance(data, str | PathLike):
        raise TypeError(f"{name} is text or a file name. Read the file first, and pass the table.")
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(object), np.nan)
    try:
        array = np.asarray(data)
    except ValueError:
        raise ValueError(_describe_ragged(data, name)) from None
    if array.ndim == 0:
        raise TypeError(
            f"{name} is a {type(data).__name__}, and k-means needs rows of numbers. "
            "Pass a DataFrame, a NumPy array or a list of rows, such as [[1, 2], [3, 4]]."
        )
    if array.ndim > 2:
        raise ValueError(
            f"{name} has shape {array.shape}, and k-means needs one row for each point. "
            f"Flatten it, for example with {name}.reshape(-1, {array.shape[-1]})."
        )
    if array.dtype.kind in "US":
        # NumPy makes every value text if one is; the original still tells which.
        array = np.array(data, dtype=object)
    return array[:, np.newaxis] if array.ndim == 1 else array


def _describe_ragged(rows: Sequence[Any], name: str) -> str:
    lengths = [len(row) if pd.api.types.is_list_like(row) else 1 for row in rows]
    for position, length in enumerate(lengths):
        if length != lengths[0]:
            return (
                f"Row {position} of {name} has {length} value(s), and row 0 has {lengths[0]}. "
                "Give every row the same number of values."
            )
    return f"The rows of {name} are nested unevenly. Make each row a flat list of numbers."


def _array_as_floats(array: np.ndarray, name: str) -> Points:
    if array.dtype.kind in NUMBER_KINDS:
        points = np.empty(array.shape, order="F")
        for rows in row_blocks(*array.shape):  # turning rows into columns is quicker in the cache
            points[rows] = array[rows]
        return points
    return _frame_as_floats(pd.DataFrame(array), name, named=False)


def _frame_as_floats(frame: pd.DataFrame, name: str, named: bool = True) -> Points:
    points = np.empty(frame.shape, order="F")
    for position, (label, column) in enumerate(frame.items()):
        if column.dtype.kind not in NUMBER_KINDS:
            _check_numbers(frame, label, column, name, named)
            column = column.astype(object).where(column.notna(), np.nan)
        points[:, position] = column.to_numpy(dtype=np.float64, na_value=np.nan)
    return points


def _check_numbers(
    frame: pd.DataFrame, label: Hashable, column: pd.Series, name: str, named: bool
) -> None:
    """Refuse a column unless every value in it is a number or missing."""
    present = column.dropna()
    # A typo is a more useful example than a number that is merely stored as text.
    typos = present[pd.to_numeric(present.astype(str), errors="coerce").isna()]
    for row, value in [*typos.head(1).items(), *present.items()]:
        if isinstance(value, Real | Decimal | np.bool_):
            continue
        what = "text" if isinstance(value, str) else f"{type(value).__name__} values"
        numeric = [other for other, kind in frame.dtypes.items() if kind.kind in NUMBER_KINDS]
        if len(typos) <= len(present) / 2:
            advice = "Correct any typo, and convert the column with pd.to_numeric."
        elif named and numeric:
            advice = f"Leave it out: {name}[{numeric}]"
        else:
            advice = "Leave that column out."
        raise ValueError(
            f"Column {label!r} holds {what} (row {row!r} is {value!r}), "
            f"and k-means needs numbers.\n{advice}"
        )


def _check_values(data: Data, name: str) -> None:
    largest = max(data.points.max(), -data.points.min())
    if 0 < largest < SMALLEST:
        raise ValueError(
            f"Every number in {name} is too close to 0 to be squared. "
            f"Use a smaller unit, for example {name} / {largest:.0e}."
        )
    if largest <= LARGEST:
        return
    row, column = (int(at) for at in np.argwhere(~(np.abs(data.points) <= LARGEST))[0])
    value = data.points[row, column]
    place = f"Row {row}, column {column}"
    if data.index is not None:
        place = f"Row {data.index.tolist()[row]!r}, column {data.columns[column]!r}"
    if np.isnan(value):
        drop = "dropna()" if data.index is not None else "pd.DataFrame(...).dropna()"
        raise ValueError(
            f"{place} of {name} is missing (NaN), and k-means needs every number.\n"
            f"Fill it in, or leave out the incomplete rows with {drop}."
        )
    what = "infinite" if np.isinf(value) else f"too large to square ({value:.3g})"
    raise ValueError(f"{place} of {name} is {what}. Correct that value, or leave the row out.")
