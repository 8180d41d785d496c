"""From an engine's name to the engine, and to the form of data that it works on."""

import subprocess
import sys
from importlib.util import find_spec
from typing import Any

from ..points import Data, as_data
from . import Engine
from .blocks import NumpyEngine

IN_MEMORY_ENGINES = ["numpy", "numba"]
ENGINES = [*IN_MEMORY_ENGINES, "dask"]
# The package is not on PyPI, so the advice names what the extra would bring.
_EXTRAS = {"numba": ("fast", "numba"), "dask": ("scale", "dask[array,dataframe,distributed]")}


def check_engine(name: str, allowed: list[str] = ENGINES) -> None:
    if name not in allowed:
        raise ValueError(f"engine is {name!r}. Choose one of {allowed}.")
    if name in _EXTRAS and sys.modules.get(name) is None and not _is_installed(name):
        extra, package = _EXTRAS[name]
        python = subprocess.list2cmdline([sys.executable])
        raise MissingExtra(
            f"engine={name!r} needs the extra kmeans-teach[{extra}]. Install what it brings with:\n"
            f'{python} -m pip install "{package}"'
        )


class MissingExtra(ImportError, ValueError):
    """An engine's library is not installed."""


def _is_installed(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except ImportError:
        return False


def data_for(name: str, data: Any, n_cluster: int) -> Data:
    check_engine(name)
    if name != "dask":
        return as_data(data)
    from .lazy import as_lazy_data

    return as_lazy_data(data, n_cluster)


def engine_for(name: str, data: Data) -> Engine:
    if name == "numba":
        from .compiled import NumbaEngine

        return NumbaEngine(data.points)
    if name == "dask":
        from .spread import DaskEngine

        return DaskEngine(data.points)
    return NumpyEngine(data.points)
