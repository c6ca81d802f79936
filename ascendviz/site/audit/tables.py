"""The tables of a Markdown file, whether they are written in HTML or with bars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt

_WIDEST = 100  # columns; a span may ask for millions
_markdown = MarkdownIt("commonmark").enable("table")


@dataclass(frozen=True)
class Line:
    """A row of a table, and where it starts in the file."""

    number: int
    cells: list[Tag]

    @property
    def is_header(self) -> bool:
        return all(cell.name == "th" for cell in self.cells)


def text_of(element: Tag) -> str:
    return " ".join(element.get_text().split())


def attribute(element: Tag, name: str) -> str:
    return str(element.get(name) or "")


def html_tables(text: str) -> Iterator[list[Line]]:
    """Read the HTML tables as a browser does, which closes the cells and rows that an author left open."""
    if not re.search("<table", text, re.IGNORECASE):
        return
    for table in BeautifulSoup(text, "html5lib").find_all("table"):
        rows = [row for group in table.find_all(recursive=False) for row in group.find_all("tr", recursive=False)]
        yield [Line(row.sourceline or 0, row.find_all(["th", "td"], recursive=False)) for row in rows]


def bar_tables(text: str) -> Iterator[list[Line]]:
    """Read each row's cells as they are written: Markdown itself would hide a missing or a spare one."""
    lines = re.split(r"\r\n?|\n", text)
    table: list[Line] = []
    for token in _markdown.parse(text):
        if token.type == "tr_open" and token.map:
            written = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", lines[token.map[0]].lstrip("> \t").strip()))
            table.append(Line(token.map[0] + 1, [_cell("td" if table else "th", cell) for cell in written]))
        elif token.type == "table_close":
            yield table
            table = []


def _cell(name: str, markdown: str) -> Tag:
    html = _markdown.renderInline(markdown.strip().replace(r"\|", "|"))
    return BeautifulSoup(f"<{name}>{html}", "html.parser").find_all(name)[0]


def grid(table: list[Line]) -> list[list[str]]:
    """Return the text in each row and column, with a cell that spans several repeated in each."""
    rows: list[dict[int, str]] = [{} for _ in table]
    for top, line in enumerate(table):
        for cell in line.cells:
            for separator in cell.find_all(["br", "p", "li"]):
                separator.insert_after(" ")
            left = next((column for column in range(_WIDEST) if column not in rows[top]), _WIDEST)
            columns = range(left, min(left + _span(cell, "colspan"), _WIDEST))
            for row in rows[top : top + _span(cell, "rowspan")]:
                row |= dict.fromkeys(columns, text_of(cell))
    width = max((column + 1 for row in rows for column in row), default=0)
    return [[row.get(column, "") for column in range(width)] for row in rows]


def _span(cell: Tag, name: str) -> int:
    digits = re.match(r"\s*([1-9][0-9]{0,3})", attribute(cell, name))
    return int(digits[1]) if digits else 1
