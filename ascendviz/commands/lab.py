"""`ascendviz lab`: copy the notebooks, never overwriting, and open JupyterLab there."""

import argparse
import os
from pathlib import Path

import ascendviz
from ascendviz.core.text import Text
from ascendviz.files.paths import write_files

_START = Text("00_start.ipynb", "zh/00_start.ipynb")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dir", nargs="?", type=Path, default=Path("ascendviz-notebooks"), metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument("--port", type=int, help="for JupyterLab to listen on")
    parser.epilog = "Other options, written as --no-browser or --name=value, go to JupyterLab."
    parser.set_defaults(passes_on=True)


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder = arguments.dir.resolve()
    copied, kept = copy_notebooks(folder)
    print(
        Text(
            f"Notebooks in {folder}: {copied} copied, {kept} already there and left alone.",
            f"笔记本位于 {folder}：复制了 {copied} 个，已有的 {kept} 个保持不变。",
        ),
        flush=True,
    )
    # Ascend work is often done as root in a container, where JupyterLab would otherwise refuse to start.
    if is_root := hasattr(os, "geteuid") and os.geteuid() == 0:
        print(
            Text("Running as root: the notebooks can change anything.", "正以 root 身份运行：笔记本可以修改任何文件。"),
            flush=True,
        )
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{_START}",
            # Without these, JupyterLab asks the internet for news and updates.
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            *(["--allow-root"] if is_root and "--allow-root" not in arguments.passed_on else []),
            *([f"--port={arguments.port}"] if arguments.port else []),
            *arguments.passed_on,
        ]
    )
    return 0


def copy_notebooks(folder: Path) -> tuple[int, int]:
    """Return how many files were copied, and how many were there already."""
    package = Path(ascendviz.__file__).parent
    # A wheel carries the notebooks inside the package; a clone has them beside it.
    source = package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    names = [path.relative_to(source) for path in source.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
    missing = [name for name in names if not (folder / name).exists()]
    write_files({folder / name: (source / name).read_bytes() for name in missing}, make_folders=True)
    return len(missing), len(names) - len(missing)
