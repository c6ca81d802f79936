"""The project's site, built once and served under a sub-path. Its tests share the xdist group "docs"."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site.reader import SUB_PATH, serving


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("host")


@pytest.fixture(scope="session")
def folder(root):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", root / SUB_PATH]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return root / SUB_PATH


@pytest.fixture(scope="session")
def site(root, folder):
    with serving(root) as host:
        yield host + SUB_PATH


@pytest.fixture(scope="session")
def runtime(folder):
    if not (folder / "assets/live/pyodide").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the site was built without Pyodide")
