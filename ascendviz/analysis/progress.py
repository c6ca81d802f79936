"""A progress bar that appears only when the work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from ascendviz.core.text import Text

Item = TypeVar("Item")

DELAY_SECONDS = 1.5


class _CellOutput:
    """A line under a notebook's cell that leaves nothing behind. A widget would be saved as an error."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        bundle = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle is not None:
            self._handle.update(bundle, raw=True)
        elif bundle:
            self._handle = display(bundle, raw=True, display_id=True)


def with_progress(items: Iterable[Item], total: int, label: Text) -> Iterable[Item]:
    if sys.platform == "emscripten":  # the site's Python has only the standard library
        return items
    from tqdm import tqdm

    is_in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    file = _CellOutput() if is_in_notebook else sys.stderr
    pause = 0.2 if is_in_notebook or sys.stderr.isatty() else 2
    return tqdm(items, str(label), total, unit="", leave=False, file=file, delay=DELAY_SECONDS, mininterval=pause)
