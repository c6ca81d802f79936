"""In the browser, an operator's folder is downloaded when it is first imported.

This module is shipped beside the package, not in it, so that it is in place before the package's first import.
"""

import importlib
import io
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

LISTING = "parts.txt"
_TOP = Path(__file__).parent


class _Downloader:
    def __init__(self, download: Callable[[str], Any]) -> None:
        self._download, self._missing = download, set((_TOP / LISTING).read_text("utf-8").split())

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        """Only put the files in place; Python's own finders then find them."""
        if name in self._missing:
            zipfile.ZipFile(io.BytesIO(self._download(name).to_bytes())).extractall(_TOP)
            self._missing.remove(name)
            importlib.invalidate_caches()


def install(download: Callable[[str], Any]) -> None:
    """`download` returns a part's archive as a JavaScript buffer."""
    sys.meta_path.insert(0, _Downloader(download))
