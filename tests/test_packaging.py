"""The wheel works alone, and the folders import one another in one direction."""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from ascendviz.commands.site import _DOCS_EXTRA
from tests.site.repository import with_bars

ROOT = Path(__file__).parent.parent
LAYERS = [
    ["core"],
    ["compiled"],
    ["scenes"],
    ["operators"],
    ["analysis"],
    ["files"],
    ["render"],
    ["profiles"],
    ["widgets", "learn", "site"],
    ["commands"],
]
LEVELS = {folder: level for level, folders in enumerate(LAYERS) for folder in folders}


def test_the_wheel_carries_its_notebooks_and_scripts(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    script = """
import sys
from pathlib import Path
from ascendviz import cli, explore
from ascendviz.commands.lab import copy_notebooks
assert "installed" in cli.__file__ and "av-ready" in explore()._player._esm
copy_notebooks(Path("copied"))
sys.exit(cli.main("plan BNTrainingReduce --x 32,65,56,56 --json".split()))
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert json.loads(printed)["block_dim"] == 33
    copied, shipped = (
        {p.relative_to(folder) for p in folder.rglob("[0-9]*.ipynb") if ".ipynb_checkpoints" not in p.parts}
        for folder in (tmp_path / "copied", ROOT / "notebooks")
    )
    assert copied == shipped and Path("00_start.ipynb") in copied


def modules_of(requirements):
    def key(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    wanted = set(map(key, requirements))
    return {module for module, owners in packages_distributions().items() if wanted & set(map(key, owners))}


def test_a_plain_install_has_what_the_package_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    brought_along = {"IPython", "llvmlite", "nbformat", "traitlets"}  # by JupyterLab, ipywidgets and numba
    plain = modules_of([*project["dependencies"], *extras["export"]]) | brought_along | sys.stdlib_module_names
    docs, undeclared = modules_of(extras["docs"]), set()
    for path in (ROOT / "ascendviz").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        imported = {name.partition(".")[0] for name in names}
        is_of_site = path.is_relative_to(ROOT / "ascendviz/site")
        undeclared |= imported - plain - {"ascendviz"} - (docs if is_of_site else set())
    assert not undeclared


def test_the_audit_needs_no_extra(tmp_path):
    absent = dict.fromkeys(_DOCS_EXTRA)  # None in sys.modules makes an import fail
    script = f"import sys; sys.modules.update({absent}); from ascendviz.cli import main; main(['audit', sys.argv[1]])"
    assert "no_row" in subprocess.check_output([sys.executable, "-c", script, with_bars(tmp_path)], text=True)


@pytest.mark.parametrize("folder", LEVELS)
def test_a_folder_imports_only_folders_above_it(folder):
    upward = [
        f"{path.name} imports {node.module}"
        for path in (ROOT / "ascendviz" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("ascendviz.")
        if LEVELS.get(node.module.split(".")[1], 0) > LEVELS[folder]
    ]
    assert not upward
