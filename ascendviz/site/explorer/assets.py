"""The files behind a site's explorers: script, styles, the presets' frames, and Python for the browser."""

import json
import logging
import os
import zipfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ascendviz.bundles import bundle
from ascendviz.core.operator import Operator
from ascendviz.render import player
from ascendviz.site import npm
from ascendviz.site.explorer import links
from ascendviz.site.explorer.form import preset_cases
from ascendviz.site.explorer.frames import preset_frames

PYODIDE = npm.Package(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
_RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_HERE = Path(__file__).parent
_PACKAGE = _HERE.parent.parent

_log = logging.getLogger("mkdocs.ascendviz")


def write_front_end(folder: Path, *, has_runtime: bool) -> None:
    settings = {"hasRuntime": has_runtime, "longestLink": links.LONGEST_LINK}
    _write(folder / "settings.js", f"globalThis.ascendvizSettings={json.dumps(settings)}")
    _write(folder / "explorer.js", bundle("explorer"))
    _write(folder / "explorer.css", player.stylesheet() + (_HERE / "explorer.css").read_text("utf-8"))


def write_presets(folder: Path, operators: Sequence[Operator], langs: Iterable[str]) -> None:
    by_case: dict[str, list[str]] = {}
    for operator in operators:
        for name, case in preset_cases(operator.name).items():
            by_case.setdefault(links.packed(case), [operator.folder, name])
            for lang in langs:
                _write(folder / lang / operator.folder / f"{name}.js", _preset_script(operator.name, name, lang))
    first = {operator.folder: operator.presets[0].name for operator in operators}
    _write(folder / "index.js", _as_script({"first": first, "byCase": by_case}))


def write_runtime(folder: Path) -> bool:
    """Write Pyodide and the package, and tell whether they could be had. A build under CI may not go without.

    ASCENDVIZ_PYODIDE is the path of the runtime's npm tarball, or "none" to leave it out.
    """
    choice = os.environ.get("ASCENDVIZ_PYODIDE")
    if choice == "none":
        _log.info("ASCENDVIZ_PYODIDE is none: the examples keep their presets, and cannot be edited.")
        return False
    try:
        npm.extract(PYODIDE, _RUNTIME_FILES, folder / "pyodide", local=Path(choice) if choice else None)
    except npm.UnavailableError as error:
        if choice or os.environ.get("CI", "false").lower() not in ("", "0", "false"):
            raise
        _log.info("%s Give its path in ASCENDVIZ_PYODIDE. Until then the examples keep only their presets.", error)
        return False
    for module in (folder / "pyodide").glob("*.mjs"):  # not every host knows that .mjs is JavaScript
        module.replace(module.with_suffix(".js"))
    _write(folder / "worker.js", (_HERE / "worker.js").read_text("utf-8"))
    with zipfile.ZipFile(folder / "ascendviz.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for source in sorted(_PACKAGE.rglob("*.py")):
            archive.write(source, source.relative_to(_PACKAGE.parent))
    return True


@cache  # `mkdocs serve` builds again after every edit of a page
def _preset_script(op: str, name: str, lang: str) -> str:
    return _as_script(preset_frames(op, name, lang))


def _as_script(data: Any) -> str:
    return f"document.currentScript.data={json.dumps(data, ensure_ascii=False, separators=(',', ':'))}"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
