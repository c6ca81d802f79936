"""The HTML of a sortable, filterable table. assets/op_list.js and op_list.css bring it to life."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from ascendviz.core.text import Text
from ascendviz.operators.names import folded


@dataclass(frozen=True)
class Filter:
    key: str  # its name in `TableRow.tags` and in the page's address
    label: Text | str
    options: Mapping[str, Text | str]  # value: label


@dataclass(frozen=True)
class TableRow:
    cells: Sequence[str]  # HTML
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)  # filter key: the values this row has
    names: Sequence[str] = ()  # the text filter finds the row by these too


def table_html(headers: Sequence[Text | str], rows: Sequence[TableRow], filters: Sequence[Filter] = ()) -> str:
    """Write the table and its controls in the current language."""
    prompt = Text("Filter by name or description", "按名称或说明筛选")
    count = Text("{shown} of {total}", "{shown} / {total}")
    nothing = Text("No operator matches these filters.", "没有符合筛选条件的算子。")
    head = "".join(f'<th scope="col">{escape(str(header))}</th>' for header in headers)
    body = "\n".join(map(_row, rows))
    return (
        '<div class="av-op-list">\n<form hidden data-search-exclude>'
        f'<input type="search" name="text" placeholder="{prompt}" aria-label="{prompt}">'
        f'{"".join(map(_select, filters))}<output data-format="{count}" aria-live="polite"></output></form>\n'
        f'<div class="av-op-scroll"><table class="av-op-table" data-search-exclude>'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>\n"
        f'<p class="av-op-empty" hidden data-search-exclude>{nothing}</p>\n</div>'
    )


def mark_html(flag: bool | None) -> str:
    """Write yes, no or unknown for a cell."""
    kind, sign, meaning = {
        True: ("yes", "✓", Text("yes", "是")),
        False: ("no", "✗", Text("no", "否")),
        None: ("unknown", "?", Text("not stated", "未填写")),
    }[flag]
    return f'<span class="av-mark av-{kind}" role="img" aria-label="{meaning}" title="{meaning}">{sign}</span>'


def _row(row: TableRow) -> str:
    cells = "".join(f"<td>{cell}</td>" for cell in row.cells)
    tags = escape(json.dumps(row.tags, ensure_ascii=False))
    names = " ".join(sorted(set(map(folded, row.names))))
    return f'<tr data-tags="{tags}" data-names="{names}">{cells}</tr>'


def _select(choice: Filter) -> str:
    options = "".join(
        f'<option value="{escape(value)}">{escape(str(label))}</option>'
        for value, label in {"": Text("All", "全部"), **choice.options}.items()
    )
    return f'<label>{escape(str(choice.label))} <select name="{choice.key}">{options}</select></label>'
