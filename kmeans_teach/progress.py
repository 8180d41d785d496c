"""A progress bar that appears only when the work turns out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
QUIET_SECONDS = 2


def progress(items: Iterable[Item], what: str) -> Iterable[Item]:
    return tqdm(items, desc=what, unit="", delay=QUIET_SECONDS, leave=False)
