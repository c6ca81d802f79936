"""The course as pages of the site, from the same source as its notebooks."""

import re
from itertools import pairwise

from ascendviz.core.text import Text, speaking
from ascendviz.learn.course import FOLDED, INDEX, Cell, cells_of, lesson_names, notebook_path
from ascendviz.site import live

_EXPLORER = re.compile(r'av\.explore\("(\w+)"\)')
_IMPORTS = "import ascendviz as av\nfrom ascendviz import learn"
_STYLES = {"answer": "success", "hint": "tip", "solution": "example", "more": "info"}


def lesson_pages(lang: str) -> dict[str, str]:
    """Return each page's Markdown by its path under docs/. The site runs the "python run" blocks as it builds."""
    with speaking(lang):
        return {f"course/{_file(name)}": _page(name, lang) for name in lesson_names()}


def _file(name: str) -> str:
    return "index.md" if name == INDEX else f"{name}.md"


def _page(name: str, lang: str) -> str:
    first, *rest = cells_of(name, lang)
    notebook = f"course/{notebook_path(name, lang)}"
    how = Text(
        f"To edit the code and have the exercises checked, run `ascendviz lab` and open `{notebook}`.",
        f"如需修改代码并检查练习，请运行 `ascendviz lab`，然后打开 `{notebook}`。",
    )
    imports = [] if name == INDEX else [_run(_IMPORTS)]
    parts = [first.source, f"> {how}", *imports]
    for before, cell in pairwise([first, *rest]):
        if before.kind == "answer" and cell.kind == "code":  # its output would give the answer away
            parts[-1] = _folded("answer", f"{before.source}\n\n{_markdown(cell, lang)}")
        else:
            parts.append(_markdown(cell, lang))
    return "\n\n".join(parts) + "\n"


def _folded(kind: str, markdown: str) -> str:
    summary = f"<summary>{FOLDED[kind]}</summary>"
    unlisted = ' data-search-exclude=""' * (kind != "more")  # a search result would show it unfolded
    return f'<details class="{_STYLES[kind]}"{unlisted} markdown="1">\n{summary}\n\n{markdown}\n\n</details>'


def _run(code: str) -> str:
    return f"```python run\n{code}\n```"


def _markdown(cell: Cell, lang: str) -> str:
    if cell.kind in FOLDED:
        return _folded(cell.kind, cell.markdown)
    if cell.kind != "code":
        return cell.markdown
    if explorer := _EXPLORER.fullmatch(cell.source):
        return live.explorer_html(explorer[1], lang=lang)
    return _run(cell.source + ".view" * cell.source.startswith("av.sweep("))
