"""Paths as people give them, and files that are written whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from ascendviz.core.errors import UnusableError, must_be
from ascendviz.core.text import Text

Content = bytes | memoryview


def as_path(given: Any, field: str = "path") -> Path:
    """Expand a leading ~. A name such as Excel's ~$cases.xlsx, which `Path.expanduser` fails on, stays as it is."""
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(given):
            return Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111
    raise UnusableError.of(must_be(field, given, Text("a path", "路径")))


def unreadable(path: Path, error: OSError) -> UnusableError:
    return UnusableError("file", Text(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。"))


def write_file(path: Path, content: Content) -> None:
    """Write one file, through a link if `path` is one. A failure leaves the old file as it was."""
    write_files({Path(os.path.realpath(path)) if os.path.islink(path) else path: content})  # noqa: PTH114


def write_files(contents: Mapping[Path, Content], *, outdated: Iterable[Path] = (), make_folders: bool = False) -> None:
    """Write files that belong together, and remove the `outdated` ones.

    Each is first written under another name, so that nothing old is touched until all of them are on the disk.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if make_folders:
                path.parent.mkdir(parents=True, exist_ok=True)
            _check_replaceable(path)
            drafts[path] = path.with_name(f".{uuid4().hex}.part")
            with drafts[path].open("xb") as file:
                if path.exists():
                    shutil.copymode(path, drafts[path])
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path in outdated:
            if path not in drafts:
                path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        message = Text(f"Cannot write {path}: {error.strerror}.", f"无法写入 {path}：{error.strerror}。")
        raise UnusableError("path", message) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _check_replaceable(path: Path) -> None:
    """Renaming would replace a pipe or a read-only file as readily as any other."""
    if path.exists() and not path.is_file():
        message = Text(f"Cannot write {path}: it is not an ordinary file.", f"无法写入 {path}：它不是普通文件。")
        raise UnusableError("path", message)
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
