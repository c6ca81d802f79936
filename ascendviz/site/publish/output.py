"""The folder that a site is written to. Only files that `ascendviz site` wrote are ever replaced or removed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.files.paths import write_file

RECORD = ".ascendviz-site"
_NOTE = "`ascendviz site` wrote the files below, and replaces them on each run. It leaves all others alone."
# Release 0.1.0 wrote this line and no list.
_NOTE_WITHOUT_LIST = "`ascendviz site` made this folder, and replaces it on each run."
_FOR_THE_HOST = ("CNAME",)


@contextmanager
def replacing(folder: Path, *, checkout: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files replace the earlier site's in `folder`, but only if the block ends well."""
    _check(folder, checkout)
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        _check(folder, checkout)
        new = _files(Path(scratch))
        old = _written_before(folder, new)
        if in_the_way := next(filter(None, (_obstacle(folder, name, old) for name in sorted(new))), None):
            raise _refusal(
                folder,
                Text(
                    f"holds {in_the_way}, which `ascendviz site` did not write and would have to replace",
                    f"中的 {in_the_way} 不是 `ascendviz site` 生成的，却需要被替换",
                ),
            )
        folder.mkdir(parents=True, exist_ok=True)
        _record(folder, old | new)  # if the run is cut short, the next one still knows its own files
        for name in old - new:
            _remove(folder, name)
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(scratch, name), folder / name)
        _record(folder, new)


def _files(folder: Path) -> set[str]:
    """List the real files. A symbolic link is never ours, and may lead out of the folder."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder).as_posix() for path in paths if not path.is_symlink()}


def _written_before(folder: Path, new: set[str]) -> set[str]:
    if not (folder / RECORD).is_file():
        return set()
    note, _, names = (folder / RECORD).read_text("utf-8", "replace").partition("\n")
    return _files(folder) & (new if note == _NOTE_WITHOUT_LIST else set(names.split("\n")))


def _obstacle(folder: Path, name: str, ours: set[str]) -> str | None:
    """Name what of the user's stands where this file, or a folder above it, must go."""
    for place in (Path(name), *Path(name).parents[:-1]):
        path = folder / place
        is_usable = place.as_posix() in ours or (place != Path(name) and path.is_dir() and not path.is_symlink())
        if os.path.lexists(path) and not is_usable:
            return place.as_posix()
    return None


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    with suppress(OSError):  # the first folder that still holds something ends it
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _record(folder: Path, names: set[str]) -> None:
    write_file(folder / RECORD, "\n".join([_NOTE, *sorted(names), ""]).encode())


def _check(folder: Path, checkout: Path) -> None:
    record = folder / RECORD
    if checkout.is_relative_to(folder.resolve()):
        raise _refusal(folder, Text("holds the checkout itself", "包含了仓库本身"))
    if os.path.lexists(folder) and not folder.is_dir():
        raise _refusal(folder, Text("is not a folder", "不是文件夹"))
    is_in_use = any(not path.name.startswith(".") and path.name not in _FOR_THE_HOST for path in folder.glob("*"))
    if record.is_symlink() or (is_in_use and not record.is_file()):
        raise _refusal(
            folder,
            Text("is not empty and was not made by `ascendviz site`", "不是空文件夹，也不是 `ascendviz site` 生成的"),
        )


def _refusal(folder: Path, reason: Text) -> UnusableError:
    return UnusableError(
        "output",
        Text(
            f"{folder} {reason.en}, so it is left as it is. Give -o a new or empty folder.",
            f"{folder} {reason.zh}，因此未作任何改动。请为 -o 指定一个新文件夹或空文件夹。",
        ),
    )
