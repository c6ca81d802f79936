"""Finding the browsers, and keeping them on this machine."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

_COMMANDS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


def path_of(name):
    commands = (os.environ.get(name.upper(), name), *_COMMANDS[name])
    path = next(filter(None, map(shutil.which, commands)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name} on PATH, or its path in {name.upper()}")
    return path


def is_outside(url):
    return urlsplit(url).hostname not in (None, "127.0.0.1", "localhost")


def is_cut_off_request(fault):
    """Firefox reports the requests that were under way when a page was left as errors of its scripts."""
    return fault.startswith(("NetworkError when attempting to fetch", "The operation was aborted"))
