"""The rows of a repository's op_list.md."""

import posixpath
from dataclasses import dataclass

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.site.audit.checkout import Checkout, link_target
from ascendviz.site.audit.tables import Line, attribute, bar_tables, html_tables, text_of

FLAGS = ("op_kernel", "op_host", "op_api", "op_graph")
COLUMNS = ("category", "name", *FLAGS, "unit", "description")
COLUMNS_WITHOUT_FLAGS = ("category", "name", "unit", "description")

_MARKS = dict.fromkeys("✓√✔✅vV", True) | dict.fromkeys("✗×✘✕❌xX", False)


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    columns: tuple[str, ...]  # of its table
    has_bars: bool  # it is written in Markdown, not in HTML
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


def read_rows(checkout: Checkout) -> list[Row]:
    text = checkout.read(checkout.op_list)
    tables = [(table, False) for table in html_tables(text)] + [(table, True) for table in bar_tables(text)]
    listings = [(table, has_bars) for table, has_bars in tables if is_listing(_header(table))] or tables[:1]
    if not listings:
        message = Text(
            f"{checkout.op_list} has no table; looked for one with these columns: {', '.join(COLUMNS)}.",
            f"{checkout.op_list} 中没有表格；查找的是含有以下各列的表格：{'、'.join(COLUMNS)}。",
        )
        raise UnusableError("checkout", message)
    rows = []
    for table, has_bars in listings:
        header = _header(table)
        columns = COLUMNS_WITHOUT_FLAGS if len(header) == len(COLUMNS_WITHOUT_FLAGS) else COLUMNS
        rows += [_row(checkout, line, columns, has_bars) for line in table if not line.is_header]
    return sorted(rows, key=lambda row: row.line)


def is_listing(header: list[str]) -> bool:
    """Tell the list of operators from any other table on its page."""
    return FLAGS[0] in header or "算子分类" in header


def _header(table: list[Line]) -> list[str]:
    return [text_of(cell) for line in table if line.is_header for cell in line.cells]


def _row(checkout: Checkout, line: Line, columns: tuple[str, ...], has_bars: bool) -> Row:
    cells = line.cells
    texts = [text_of(cell) for cell in cells]
    known = dict(zip(columns if _in_step(texts, columns) else columns[:2], texts, strict=False))
    href = target = None
    for cell in cells[1:2] + cells[:1]:
        if link := cell.find("a", href=True):
            href = attribute(link, "href")
            target = link_target(href, checkout.op_list)
            known["name"] = text_of(link)
            if cell is cells[0]:
                del known["category"]
            break
    description = cells[columns.index("description")].decode_contents() if "description" in known else ""
    folder = _folder(checkout, target) if target else None
    return Row(checkout.op_list, line.number, columns, has_bars, len(cells), known, description, href, target, folder)


def _in_step(texts: list[str], columns: tuple[str, ...]) -> bool:
    """Tell whether the first cells are the columns, as they are when a spare cell comes after the flags."""
    if len(texts) <= len(columns):
        return len(texts) == len(columns)
    return [read_mark(text) is not None for text in texts[2:7]] == [True] * len(FLAGS) + [False]


def _folder(checkout: Checkout, target: str) -> str | None:
    names_file = checkout.is_file(target) or (target.endswith(".md") and not checkout.is_folder(target))
    parts = (posixpath.dirname(target) if names_file else target).split("/")
    if len(parts) < 2 or target == checkout.op_list:
        return None
    if parts[0] in checkout.categories or len(parts) == 2:
        return "/".join(parts[:2])
    return "/".join(parts) if checkout.is_folder("/".join(parts)) else None
