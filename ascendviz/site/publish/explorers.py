"""Live explorers, on the pages of the operators that ascendviz knows."""

import logging
import sys
from itertools import pairwise
from pathlib import Path

from bs4 import Tag

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text, language
from ascendviz.operators.names import folded
from ascendviz.operators.registry import Entry, entries
from ascendviz.site import live
from ascendviz.site.npm import UnavailableError
from ascendviz.site.publish.links import relative
from ascendviz.site.publish.tree import Finished, parsed


def entry_for(folder: str) -> Entry | None:
    """Find the operator of a checkout's folder: CANN's own before any other, and by its name if it has moved."""
    name = folded(folder.partition("/")[2])
    alike = [entry for entry in entries() if entry.path == folder or folded(entry.ir_name or entry.name) == name]
    return max(alike, key=lambda entry: (entry.path == folder, bool(entry.ir_name)), default=None)


def add_explorer(body: Tag, op: str, page: str) -> None:
    """Put the explorer after the README's account of what the operator does, or else at the end."""
    title = Text("Explore it live", "交互演示")
    origin = Text(
        "Drawn by ascendviz from its own model of the operator on Ascend 950, not from this repository's code.",
        "由 ascendviz 根据它对该算子在 Ascend 950 上的建模绘制，并非运行本仓库的代码。",
    )
    heading = parsed(f'<h2 id="ascendviz.explorer" data-search-exclude>{title}</h2>')
    explorer = Finished(
        f'<p class="av-description" data-search-exclude>{origin}</p>'
        + "".join(f'<link rel="stylesheet" href="{relative(style, page)}">' for style in live.EXTRA_CSS)
        + live.explorer_html(op, lang=language())
        + "".join(f'<script defer src="{relative(script, page)}"></script>' for script in live.EXTRA_JAVASCRIPT)
    )
    sections = body.find_all("h2", recursive=False)
    following = next((after for before, after in pairwise(sections) if "功能" in before.text), None)
    if following is None:
        body.extend([heading, explorer])
    else:
        following.insert_before(heading, explorer)


def write_assets(folder: Path, ops: list[str]) -> None:
    log, handler = logging.getLogger("mkdocs.ascendviz"), logging.StreamHandler(sys.stderr)
    log.setLevel(logging.INFO)  # at this level it says when the explorers have to do without Python
    log.addHandler(handler)
    print(Text("Preparing {n:#explorer}.", "正在准备 {n} 个交互演示。").format(n=len(ops)), file=sys.stderr)
    try:
        live.write_assets(folder, langs=[language()], ops=ops)
    except UnavailableError as error:
        way_out = Text(
            " Set ASCENDVIZ_PYODIDE to its path, or to none for explorers that only show their presets.",
            "请把 ASCENDVIZ_PYODIDE 设为该压缩包的路径；设为 none 则交互演示只提供预设。",
        )
        raise UnusableError(error.field, error.message + way_out) from None
    finally:
        log.removeHandler(handler)
