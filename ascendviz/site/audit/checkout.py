"""A CANN repository on disk. It is untrusted, so every path into it goes through `Checkout.locate`."""

import os
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text

OP_LISTS = ("docs/zh/op_list.md", "docs/op_list.md")
VARIABLES = "cmake/variables.cmake"
LARGEST_FILE = 8 * 2**20

_CATEGORY_LIST = re.compile(r"\b(?i:set\s*\(|list\s*\(\s*APPEND)\s*OPS?_CATEGORY_LIST\b([^()]*)\)")
_SHARED_CODE = re.compile(r"(^|_)(common|utils?)$|^3rd$")
_NO_CATEGORY = ("experimental", "examples", "docs")
_LINK = re.compile(r"""href\s*=\s*["']([^"']*)|\]\(([^()\s]*)""")
_CMAKE_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|#\[(=*)\[.*?(?:\]\2\]|\Z)|#[^\n]*', re.DOTALL)


@dataclass(frozen=True)
class Checkout:
    """Paths are relative to `root` and use forward slashes."""

    root: Path
    op_list: str

    @classmethod
    def open(cls, folder: Path) -> "Checkout":
        root = Path(os.path.realpath(folder))
        if not root.is_dir():
            raise _no_repository(folder, Text("it is not a folder", "它不是文件夹"))
        checkout = next((found for path in OP_LISTS if (found := cls(root, path)).is_file(path)), None)
        if checkout is None:
            raise _no_repository(folder, Text("it has no list of operators", "其中没有算子列表"))
        if not checkout.categories:
            reason = Text(
                f"{VARIABLES} sets no category list, and {checkout.op_list} links to no operator's folder",
                f"{VARIABLES} 未设置算子分类列表，{checkout.op_list} 也没有指向算子目录的链接",
            )
            raise _no_repository(folder, reason)
        return checkout

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """Those that CMake names or, where it names none, the top folders that the list links into."""
        lists = _CATEGORY_LIST.findall(without_cmake_comments(self.skim(VARIABLES)))
        words = re.split(r'[\s";]+', " ".join(lists)) if lists else self._linked_folders()
        return tuple(
            word for word in dict.fromkeys(words) if re.fullmatch(r"[\w-]+", word) and word not in _NO_CATEGORY
        )

    def _linked_folders(self) -> list[str]:
        targets = (link_target("".join(link), self.op_list) or "" for link in _LINK.findall(self.skim(self.op_list)))
        folders = (target.split("/")[:2] for target in targets)
        return [parts[0] for parts in folders if len(parts) == 2 and self.is_folder("/".join(parts))]

    @cached_property
    def operators(self) -> tuple[str, ...]:
        """The operator folders, as "category/name"."""
        return tuple(
            f"{category}/{name}"
            for category in self.categories
            if self.is_folder(category)
            for name in sorted(child.name for child in (self.root / category).iterdir())
            if not _SHARED_CODE.search(name) and self.is_folder(f"{category}/{name}")
        )

    def locate(self, path: str) -> Path | None:
        """Follow `path` and its symlinks; None if it ends nowhere, outside, or somewhere hidden like .git."""
        try:
            real = Path(os.path.realpath(self.root / path, strict=True))
            parts = real.relative_to(self.root).parts
        except (OSError, ValueError):
            return None
        return real if _is_name(path) and not any(part.startswith(".") for part in parts) else None

    def is_file(self, path: str) -> bool:
        return (real := self.locate(path)) is not None and real.is_file()

    def is_folder(self, path: str) -> bool:
        return (real := self.locate(path)) is not None and real.is_dir()

    def files(self, folder: str) -> list[str]:
        """List the files under a folder, relative to it, leaving out tests."""
        top = self.locate(folder)
        found: list[str] = []
        for parent, folders, names in os.walk(top) if top else ():
            folders[:] = [name for name in folders if name != "tests"]
            prefix = parent[len(str(top)) :].replace(os.sep, "/")
            found += (f"{prefix}/{name}"[1:] for name in names if _is_name(prefix + name))
        return sorted(found)

    def read_bytes(self, path: str) -> bytes:
        real = self.locate(path)
        if real is None or not real.is_file():
            message = Text(f"{path} is not a file of the repository.", f"{path} 不是仓库内的文件。")
            raise UnusableError(path, message)
        if real.stat().st_size > LARGEST_FILE:
            limit = f"{LARGEST_FILE // 2**20} MiB"
            raise UnusableError(path, Text(f"{path} is larger than {limit}.", f"{path} 超过 {limit}。"))
        return real.read_bytes()

    def read(self, path: str, *, errors: str = "strict") -> str:
        try:
            return self.read_bytes(path).decode("utf-8-sig", errors)
        except UnicodeDecodeError:
            message = Text(f"{path} is not UTF-8; save it as UTF-8.", f"{path} 不是 UTF-8 编码，请另存为 UTF-8。")
            raise UnusableError(path, message) from None

    def skim(self, path: str) -> str:
        """Read whatever can be read, so that one odd file does not stop work on hundreds."""
        try:
            return self.read(path, errors="replace")
        except (UnusableError, OSError):
            return ""


def link_target(href: str, source: str) -> str | None:
    """Return the path that a link in the file `source` names; None if it leaves the repository.

    >>> link_target("../../norm/a%26b/README.md#top", "docs/zh/op_list.md")
    'norm/a&b/README.md'
    >>> link_target("../../../etc", "docs/zh/op_list.md") is None
    True
    """
    if re.match(r"[a-zA-Z][\w+.-]*:|//", href := href.strip()):
        return None
    path = unquote(re.split(r"[#?]", href)[0]).replace("\\", "/")
    if not path:
        return source
    target = posixpath.normpath(posixpath.join(posixpath.dirname(source), path).lstrip("/"))
    return None if target.split("/")[0] == ".." else target


def without_cmake_comments(text: str) -> str:
    return _CMAKE_COMMENT.sub(lambda match: match[1] or " ", text)


def _is_name(path: str) -> bool:
    """Rule out paths that no page or link could spell: control codes, stray bytes, backslashes."""
    return path.isprintable() and "\\" not in path


def _no_repository(folder: Path, reason: Text) -> UnusableError:
    return UnusableError(
        "checkout",
        Text(
            f"{folder} is not a CANN operator repository: {reason.en}. Looked for {' and '.join(OP_LISTS)}. "
            "Give the top folder of a checkout such as ops-nn or ops-math.",
            f"{folder} 不是 CANN 算子仓库：{reason.zh}。查找的是 {' 和 '.join(OP_LISTS)}。"
            "请指定 ops-nn、ops-math 等仓库的根目录。",
        ),
    )
