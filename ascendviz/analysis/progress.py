"""A progress bar that appears only when the work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

from ascendviz.core.text import Text

Item = TypeVar("Item")

DELAY_SECONDS = 1.5


def with_progress(items: Iterable[Item], total: int, label: Text) -> Iterable[Item]:
    pause = 0.1 if sys.stderr.isatty() else 2
    return tqdm(items, str(label), total, unit="", leave=False, delay=DELAY_SECONDS, mininterval=pause)
