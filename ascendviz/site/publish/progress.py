"""Progress bars that stay short in a CI log."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from ascendviz.core.text import Text


def progress(label: Text, items: Iterable[Any] | None = None, *, total: int | None = None) -> Any:
    return tqdm(items, desc=str(label), total=total, unit="", mininterval=0.1 if sys.stderr.isatty() else 5)
