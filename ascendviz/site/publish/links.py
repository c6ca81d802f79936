"""Where each link and picture of a document leads once it is on the site."""

import posixpath
import re
from base64 import b64encode
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from bs4 import Tag

from ascendviz.core.errors import UnusableError, quoted
from ascendviz.core.text import Text
from ascendviz.site.audit.checkout import Checkout, link_target
from ascendviz.site.audit.tables import attribute
from ascendviz.site.publish.document import Document, Problem, slug

HOME = "index.html"

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_EXTERNAL = re.compile(r"https?://|mailto:", re.IGNORECASE)


def operator_page(folder: str) -> str:
    return f"{folder}/index.html"


def relative(address: str, page: str) -> str:
    """Write the link from one page of the site to another.

    >>> relative("files/a&b.md.html", "norm/a/index.html")
    '../../files/a%26b.md.html'
    """
    return quote(posixpath.relpath(f"/{address}", posixpath.dirname(f"/{page}")))


@dataclass
class Linker:
    """Rewrites links. Without a `source_url` it takes the linked files into the site."""

    checkout: Checkout
    source_url: str | None
    pages: dict[str, str] = field(default_factory=dict)  # a path in the repository: its page
    pending: deque[str] = field(default_factory=deque)  # linked files that still need their page
    pictures: dict[str, bytes] = field(default_factory=dict)
    _fragments: list[tuple[Tag, str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pages[self.checkout.op_list] = HOME
        for folder in self.checkout.operators:
            self.pages[folder] = self.pages[f"{folder}/README.md"] = operator_page(folder)

    def rewrite(self, document: Document) -> None:
        for link in document.body.find_all("a", href=True):
            self._link(link, document)
        for picture in document.body.find_all("img"):
            self._picture(picture, document)

    def href(self, path: str, page: str) -> str | None:
        """Link from a page to a path in the repository; None if there is nowhere to go."""
        if path not in self.pages and self.checkout.locate(path) is not None:
            if self.source_url:
                return self.source(path)
            if self.checkout.is_folder(path):
                readme = posixpath.normpath(f"{path}/README.md")
                return self.href(readme, page) if self.checkout.is_file(readme) else None
            self._take_in(path)
        return relative(self.pages[path], page) if path in self.pages else None

    def source(self, path: str, line: int | None = None) -> str | None:
        if not self.source_url or self.checkout.locate(path) is None:
            return None
        return f"{self.source_url.rstrip('/')}/{quote(path)}" + (f"?plain=1#L{line}" if line else "")

    def restore_fragments(self, anchors: dict[str, set[str]]) -> None:
        """Add each link's #fragment, if its page turned out to have that anchor."""
        for link, page, fragment in self._fragments:
            if fragment in anchors.get(page, ()):
                link.attrs["href"] = f"{link['href']}#{quote(fragment)}"

    def _link(self, link: Tag, document: Document) -> None:
        written = attribute(link, "href").strip()
        if _EXTERNAL.match(written):
            return
        target, page = link_target(written, document.path), self.pages[document.path]
        href = self.href(target, page) if target else None
        if target is None or href is None:
            self._unlink(link, document, written, exists=bool(target and self.checkout.locate(target)))
            return
        link.attrs["href"], fragment = href, unquote(written.partition("#")[2])
        if fragment and target in self.pages:
            self._fragments.append((link, self.pages[target], slug(fragment)))
        elif fragment and self.source_url:
            link.attrs["href"] = f"{href}#{quote(fragment)}"

    def _picture(self, picture: Tag, document: Document) -> None:
        written = attribute(picture, "src").strip()
        target = link_target(written, document.path) or ""
        content = self._content(target) if target.lower().endswith((*_PICTURES, ".svg")) else None
        if content is None:
            stand_in = Tag(name="a", attrs={"href": written})
            stand_in.string = attribute(picture, "alt") or written
            picture.replace_with(stand_in)
            if not _EXTERNAL.match(written):  # a picture elsewhere stays a link: the site loads nothing outside
                self._unlink(stand_in, document, written, exists=False)
        elif target.lower().endswith(".svg"):  # as a file of the site, it could be opened and run its scripts
            picture.attrs["src"] = f"data:image/svg+xml;base64,{b64encode(content).decode()}"
        else:
            self.pictures[f"files/{target}"] = content
            picture.attrs["src"] = relative(f"files/{target}", self.pages[document.path])

    def _take_in(self, path: str) -> None:
        content = self._content(path)
        if content is not None and path.lower().endswith(_PICTURES):
            self.pages[path] = f"files/{path}"
            self.pictures[f"files/{path}"] = content
        elif content is not None and b"\0" not in content:
            self.pages[path] = f"files/{path}.html"
            self.pending.append(path)

    def _content(self, path: str) -> bytes | None:
        try:
            return self.checkout.read_bytes(path)
        except (UnusableError, OSError):
            return None

    def _unlink(self, link: Tag, document: Document, written: str, *, exists: bool) -> None:
        shown = quoted(unquote(written))
        if exists:
            message = Text(
                f"The link {shown} leads to something that only --source-url can show.",
                f"链接 {shown} 的目标只有指定 --source-url 才能显示。",
            )
        else:
            message = Text(f"The link {shown} leads to no file in the repository.", f"链接 {shown} 在仓库内不存在。")
        document.problems.append(Problem(document.path, message))
        link.name = "span"
        del link.attrs["href"]
        link.attrs.update({"class": "av-unlinked", "title": str(message)})
