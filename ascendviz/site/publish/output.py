"""The folder that a site is written to. Only a folder that ascendviz made is ever replaced."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text

MARKER = ".ascendviz-site"


@contextmanager
def replacing(folder: Path, *, checkout: Path) -> Iterator[Path]:
    """Yield a scratch folder whose contents replace `folder`'s, but only if the block ends well."""
    _check(folder, checkout)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        _check(folder, checkout)
        for old in folder.iterdir():
            if old.name.startswith("."):  # such as the .git of a branch that is served as pages
                continue
            if old.is_dir() and not old.is_symlink():
                shutil.rmtree(old)
            else:
                old.unlink()
        (folder / MARKER).write_text("`ascendviz site` made this folder, and replaces it on each run.\n")
        for new in Path(scratch).iterdir():
            shutil.move(new, folder)


def _check(folder: Path, checkout: Path) -> None:
    marker = folder / MARKER
    if checkout.is_relative_to(folder.resolve()):
        reason = Text("holds the checkout itself", "包含了仓库本身")
    elif (folder.exists() or folder.is_symlink()) and not folder.is_dir():
        reason = Text("is not a folder", "不是文件夹")
    elif folder.is_dir() and any(folder.iterdir()) and (marker.is_symlink() or not marker.is_file()):
        reason = Text(
            "is not empty and was not made by `ascendviz site`", "不是空文件夹，也不是 `ascendviz site` 生成的"
        )
    else:
        return
    raise UnusableError(
        "output",
        Text(
            f"{folder} {reason.en}, so it is left as it is. Give -o a new or empty folder.",
            f"{folder} {reason.zh}，因此未作任何改动。请为 -o 指定一个新文件夹或空文件夹。",
        ),
    )
