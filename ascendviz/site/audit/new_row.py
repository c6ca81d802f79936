"""The row to paste for an operator that the list lacks."""

import posixpath
import re
from collections import Counter
from html import escape, unescape
from urllib.parse import quote

from ascendviz.site.audit.evidence import Evidence
from ascendviz.site.audit.op_list import COLUMNS, FLAGS, Row, read_mark

_FUNCTION_SECTION = re.compile(r"^#+[ \t]*功能说明[^\n]*\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_LEAD_IN = re.compile(r"^(?:[-*+] +)?(?:(?:算子|接口)?功能(?:描述|说明)?\s*(?:[：:]|$))?")


def new_row(folder: str, evidence: Evidence, description: str, rows: list[Row], op_list: str) -> str:
    """Write it as the list's other rows are written."""
    category, name = folder.split("/")
    columns, has_bars = (rows[0].columns, rows[0].has_bars) if rows else (COLUMNS, False)
    href, marks = quote(posixpath.relpath(f"/{folder}/README.md", posixpath.dirname(f"/{op_list}"))), _usual_marks(rows)
    cells = {
        "category": escape(category),
        "name": f"[{escape(name)}]({href})" if has_bars else f'<a href="{href}">{escape(name)}</a>',
        **{flag: marks[evidence.suggests(flag)] for flag in FLAGS},
        "unit": "/".join(evidence.units()) or "AI Core",  # the list's own default
        "description": escape(description or f"{name}算子。", quote=False),
    }
    if has_bars:
        return "| " + " | ".join(cells[column].replace("|", r"\|") for column in columns) + " |"
    return "\n".join(["  <tr>", *(f"    <td>{cells[column]}</td>" for column in columns), "  </tr>"])


def _usual_marks(rows: list[Row]) -> dict[bool, str]:
    """Find the tick and the cross that this list uses most."""
    counts = Counter(row.cells.get(flag, "") for row in rows for flag in FLAGS)
    marks = {True: "✓", False: "✗"}
    for mark, _ in reversed(counts.most_common()):
        if (meaning := read_mark(mark)) is not None:
            marks[meaning] = mark
    return marks


def line_after(folder: str, rows: list[Row]) -> int | None:
    """Find the row before which a new one belongs, by name within its category."""
    category = folder.split("/")[0] + "/"
    siblings = [row for row in rows if row.owner.startswith(category)]
    if later := [row for row in siblings if row.owner > folder]:
        return min(later, key=lambda row: row.owner).line
    return next((row.line for row in rows if siblings and row.line > siblings[-1].line), None)


def summary(readme: str) -> str:
    r"""Take the first sentence of a README's section on what the operator does, as plain text.

    >>> summary("# Abs\n## 功能说明\n\n- **算子功能**：对`x`取绝对值。支持广播。\n")
    '对x取绝对值。'
    """
    section = _FUNCTION_SECTION.search(readme)
    for line in section[1].splitlines() if section else ():
        plain = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|</?\w+>|\*\*|`", r"\1", line.strip()[:1000])
        sentence, stop, _ = _LEAD_IN.sub("", plain).strip().partition("。")
        if sentence.startswith(("$$", "计算公式")):
            break
        if sentence:
            return unescape(sentence).rstrip("：:") + (stop or "。")
    return ""
