"""The rows of docs/zh/op_list.md."""

import posixpath
from dataclasses import dataclass

import turbohtml
from turbohtml import Element

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.site.audit.checkout import OP_LIST, Checkout, link_target

FLAGS = ("op_kernel", "op_host", "op_api", "op_graph")
COLUMNS = ("category", "name", *FLAGS, "unit", "description")

_MARKS = dict.fromkeys("✓√✔✅vV", True) | dict.fromkeys("✗×✘✕❌xX", False)


@dataclass(frozen=True)
class Row:
    line: int
    cell_count: int
    cells: dict[str, str]  # by column; a row that is out of step with the header lacks the doubtful ones
    description_html: str
    href: str | None
    target: str | None  # the path that the link names
    folder: str | None  # the operator folder that the link points into

    @property
    def owner(self) -> str:
        """The folder, or for a row that points into none, what its cells say."""
        return self.folder or f"{self.cells.get('category', '')}/{self.cells.get('name', '')}"

    def flag(self, name: str) -> bool | None:
        return read_mark(self.cells.get(name, ""))


def read_mark(text: str) -> bool | None:
    """Read a tick or a cross, however it is drawn.

    >>> read_mark("√"), read_mark("x"), read_mark("")
    (True, False, None)
    """
    return _MARKS.get(text.strip().rstrip("\N{VARIATION SELECTOR-16}"))


def text_of(element: Element) -> str:
    return " ".join(element.text.split())


def read_rows(checkout: Checkout) -> list[Row]:
    tables = turbohtml.parse(checkout.read(OP_LIST)).select("table")
    if not tables:
        message = Text(
            f"{OP_LIST} has no HTML <table>; looked for one with eight cells a row: {', '.join(COLUMNS)}.",
            f"{OP_LIST} 中没有 HTML <table>；查找的是每行八个单元格的表格：{'、'.join(COLUMNS)}。",
        )
        raise UnusableError("checkout", message)
    listings = [table for table in tables if FLAGS[0] in table.text] or tables[:1]
    return [
        _row(checkout, row, cells)
        for table in listings
        for row in table.select(":scope > tbody > tr")
        if (cells := row.select(":scope > td"))
    ]


def _row(checkout: Checkout, row: Element, cells: list[Element]) -> Row:
    texts = [text_of(cell) for cell in cells]
    known = dict(zip(COLUMNS if _in_step(texts) else COLUMNS[:2], texts, strict=False))
    link = next((link for cell in cells[1:2] + cells[:1] if (link := cell.select_one("a[href]"))), None)
    href = target = None
    if link is not None:
        href = link.attr("href") or ""
        target = link_target(href, OP_LIST)
        known["name"] = text_of(link)
        if link.closest("td") == cells[0]:
            del known["category"]
    description = cells[COLUMNS.index("description")].inner_html if "description" in known else ""
    folder = _folder(checkout, target) if target else None
    return Row(row.source_line or 0, len(cells), known, description, href, target, folder)


def _in_step(texts: list[str]) -> bool:
    """Tell whether the first eight cells are the eight columns, as they are when a spare cell comes last."""
    if len(texts) <= len(COLUMNS):
        return len(texts) == len(COLUMNS)
    return [read_mark(text) is not None for text in texts[2:7]] == [True] * len(FLAGS) + [False]


def _folder(checkout: Checkout, target: str) -> str | None:
    names_file = checkout.is_file(target) or (target.endswith(".md") and not checkout.is_folder(target))
    parts = (posixpath.dirname(target) if names_file else target).split("/")
    if len(parts) < 2 or target == OP_LIST:
        return None
    if parts[0] in checkout.categories or len(parts) == 2:
        return "/".join(parts[:2])
    return "/".join(parts) if checkout.is_folder("/".join(parts)) else None
