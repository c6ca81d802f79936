"""Python for the reader's browser: Pyodide, and the package in parts that are downloaded as they are needed."""

import json
import logging
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from ascendviz.operators.registry import operators
from ascendviz.site import npm
from ascendviz.site.explorer import parts
from ascendviz.site.explorer.form import preset_links

PYODIDE = npm.Package(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_HERE = Path(__file__).parent
_PACKAGE = _HERE.parent.parent
_NEVER_IN_A_BROWSER = ("commands", "kernels", "notebooks")
_SITE_IN_A_BROWSER = ("__init__.py", "cells", "explorer", "profile_worker.py")
_ON_DEMAND = ("learn", "profiles", "widgets")  # like each operator's folder, these are downloads of their own

_log = logging.getLogger("mkdocs.ascendviz")


def write_runtime(folder: Path) -> bool:
    """Write Pyodide and the package, and tell whether they could be had. A build under CI may not go without.

    ASCENDVIZ_PYODIDE is the path of the runtime's npm tarball, or "none" to leave it out.
    """
    choice = os.environ.get("ASCENDVIZ_PYODIDE")
    if choice == "none":
        _log.info("ASCENDVIZ_PYODIDE is none: the examples keep their presets, and cannot be edited.")
        return False
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        try:
            npm.extract(PYODIDE, FILES, stage / "pyodide", local=Path(choice) if choice else None)
        except npm.UnavailableError as error:
            if choice or os.environ.get("CI", "false").lower() not in ("", "0", "false"):
                raise
            _log.info("%s Give its path in ASCENDVIZ_PYODIDE. Until then the examples keep only their presets.", error)
            return False
        shutil.copytree(_PACKAGE, stage / "ascendviz", ignore=_left_out, copy_function=shutil.copyfile)
        shutil.copyfile(_HERE / "parts.py", stage / "parts.py")
        _precompile(stage)
        _write_parts(stage, folder / "python")
        (folder / "pyodide").mkdir(exist_ok=True)
        for name in FILES:  # not every host knows that .mjs is JavaScript
            shutil.copyfile(stage / "pyodide" / name, folder / "pyodide" / name.replace(".mjs", ".js"))
    shutil.copyfile(_HERE / "worker.js", folder / "worker.js")
    return True


def _left_out(folder: str, names: list[str]) -> list[str]:
    if Path(folder) == _HERE.parent:
        return [name for name in names if name not in _SITE_IN_A_BROWSER]
    unused = ("__pycache__", *(_NEVER_IN_A_BROWSER if Path(folder) == _PACKAGE else ()))
    return [name for name in names if name in unused or name.endswith((".js", ".ts", ".md"))]


def _precompile(stage: Path) -> None:
    node = shutil.which("node")
    if node is None:
        _log.info("Node.js is not installed, so each reader's browser compiles Python's sources and starts slower.")
        return
    shutil.copyfile(_HERE / "precompile.py", stage / "precompile.py")
    shutil.copyfile(_HERE / "precompile.js", stage / "precompile.mjs")
    link = next(iter(preset_links(operators()[0].name).values()))
    request = json.dumps({"link": link, "lang": "en", "action": "look", "values": ["tiles"]})
    entry = (stage / "pyodide/pyodide.mjs").as_uri()
    subprocess.run([node, stage / "precompile.mjs", stage, entry, request], check=True)


def _write_parts(stage: Path, folder: Path) -> None:
    by_part = defaultdict(list)
    for path in sorted([*stage.glob("parts.py*"), *(stage / "ascendviz").rglob("*")]):
        if path.is_file():
            by_part[_part_of(path.relative_to(stage))].append(path)
    (stage / parts.LISTING).write_text("\n".join(by_part.keys() - {"ascendviz"}), "utf-8")
    by_part["ascendviz"].append(stage / parts.LISTING)
    folder.mkdir(parents=True, exist_ok=True)
    for part, paths in by_part.items():
        with zipfile.ZipFile(folder / f"{part}.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in paths:
                archive.write(path, path.relative_to(stage))


def _part_of(path: Path) -> str:
    """Name the package whose first import downloads this file.

    >>> _part_of(Path("ascendviz/operators/add/ascend950/tiling.py")), _part_of(Path("ascendviz/core/plan.py"))
    ('ascendviz.operators.add', 'ascendviz')
    """
    folders = path.parts[:-1]
    if len(folders) > 2 and folders[1] == "operators":
        return ".".join(folders[:3])
    return ".".join(folders[:2]) if len(folders) > 1 and folders[1] in _ON_DEMAND else "ascendviz"
