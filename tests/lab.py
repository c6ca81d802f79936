"""A real JupyterLab, started as a user starts it."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import urlopen

TOKEN = "test"


@contextmanager
def running_lab(command, home):
    """Run `COMMAND lab` in `home` with fresh settings, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folders = {f"JUPYTER_{kind}_DIR": str(home / f".{kind.lower()}") for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = [
        "--port",
        str(port),
        "--ip=127.0.0.1",
        "--no-browser",
        f"--IdentityProvider.token={TOKEN}",
    ]
    with (home / "lab.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "lab", *options, "--expose-app-in-browser"],
            cwd=home,
            env=os.environ | folders,
            stdout=log,
            stderr=log,
        )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            try:
                urlopen(f"{address}/api").close()
                break
            except OSError:
                assert server.poll() is None, (home / "lab.log").read_text()
                time.sleep(0.2)
        yield address
    finally:
        server.terminate()
        server.wait(60)


def open_notebook(page, address, path="/"):
    page.goto(f"{address}{path}?token={TOKEN}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'", timeout=120_000
    )


def run_all(page, address, path="/"):
    open_notebook(page, address, path)
    command(page, "notebook:run-all-cells")


def command(page, name, **arguments):
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args); }", [name, arguments])
