"""The wheel works alone, and the folders import one another in one direction."""

import ast
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
LAYERS = [
    ["core"],
    ["compiled"],
    ["scenes"],
    ["operators"],
    ["analysis"],
    ["files"],
    ["render"],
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
