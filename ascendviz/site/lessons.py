"""The course as pages of the site, from the same source as its notebooks."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import nbformat

from ascendviz.bundles import bundle
from ascendviz.core.text import LANGUAGES, Text, speaking
from ascendviz.learn.course import FOLDED, INDEX, Cell, cells_of, lesson_names, notebook
from ascendviz.site import live

_EXPLORER = re.compile(r'av\.explore\("(\w+)"\)')
_LISTED_LESSON = re.compile(r"^\| \[.*?\]\((\d\d_\w+)\.md\)", re.MULTILINE)
_STYLES = {"answer": "success", "hint": "tip", "solution": "example", "more": "info"}
_HOW = Text(
    "Edit any code and run it here, with Run or Shift+Enter. `av` is ascendviz, and `learn` is `ascendviz.learn`. "
    "Your work is saved in this browser.",
    "本页的代码都可以直接修改，点“运行”或按 Shift+Enter 即可运行。`av` 即 ascendviz，`learn` 即 `ascendviz.learn`。"
    "你的作答保存在这个浏览器中。",
)
_OWN_TILING = Text(
    "Already writing a kernel? [Try your own tiling](../own_tiling.md).",
    "已经在写 kernel 了？[试试你自己的切分](../own_tiling.md)。",
)


def lesson_pages(lang: str) -> dict[str, str]:
    """Return each page's Markdown by its path under docs/. The site makes cells of its code as it builds."""
    with speaking(lang):
        pages = {f"course/{name}.md": _page(name, lang) for name in lesson_names() if name != INDEX}
        return {"course/index.md": _index(lang), **pages}


def write_assets(folder: Path) -> None:
    """Write the editor, and each lesson's notebook beside its page, under the top folder of the site."""
    (folder / live.FOLDER / "editor.js").write_text(bundle("editor"), "utf-8")
    for lang in LANGUAGES:
        for name in lesson_names()[1:]:
            page = folder / ("" if lang == "en" else lang) / "course" / name
            page.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook(name, lang), page / f"{name}.ipynb")


def _index(lang: str) -> str:
    first, *rest = (cell.markdown for cell in cells_of(INDEX, lang))
    listed = _LISTED_LESSON.sub(
        lambda row: f"{row[0]} {_tally([row[1]], Text('{solved}/{all}', '{solved}/{all}'))}", first
    )
    question = Text("Delete your code and progress in all lessons?", "删除你在所有课程中的代码和进度？")
    bar = _bar(lesson_names()[1:], _start_again("course/", Text("Reset the course", "重置全部课程"), question))
    bar += "\n\n" + str(_OWN_TILING)
    opening, heading, others = listed.partition("\n## ")
    return "\n\n".join([f"{opening}\n{bar}\n{heading}{others}", *rest]) + "\n"


def _page(name: str, lang: str) -> str:
    first, *rest = cells_of(name, lang)
    download = Text("Download the notebook", "下载笔记本")
    question = Text("Delete your code and progress in this lesson?", "删除你在本课中的代码和进度？")
    bar = _bar(
        [name],
        f'<a class="av-download" href="{name}.ipynb" download="{name}.ipynb">{download}</a>'
        + _start_again(f"course/{name}/", Text("Reset this lesson", "重置本课"), question),
    )
    parts = [first.source, f"{_HOW}\n{{ .av-remark data-search-exclude=true }}", bar]
    for before, cell in pairwise([first, *rest]):
        if before.kind == "answer" and cell.kind == "code":  # its output would give the answer away
            parts[-1] = _folded("answer", f"{before.source}\n\n{_markdown(cell, lang)}")
        else:
            parts.append(_markdown(cell, lang))
    return "\n\n".join(parts) + "\n"


def _bar(names: Sequence[str], controls: str) -> str:
    tally = _tally(names, Text("Exercises solved: {solved} of {all}", "已完成练习：{solved} / {all}"))
    return f'<div class="av-lesson-bar" data-search-exclude="">{tally}{controls}</div>'


def _tally(names: Sequence[str], words: Text) -> str:
    """The script fills it in, from what the cells of these keys have saved."""
    keys = [
        f"course/{name}/{cell.function}" for name in names for cell in cells_of(name, "en") if cell.kind == "exercise"
    ]
    counted = str(words).replace("{all}", str(len(keys)))
    return f'<span class="av-tally" data-exercises="{" ".join(keys)}" data-words="{counted}"></span>'


def _start_again(folder: str, label: Text, question: Text) -> str:
    return (
        f'<button type="button" class="av-start-again" data-folder="{folder}" data-question="{question}" hidden>'
        f"{label}</button>"
    )


def _folded(kind: str, markdown: str) -> str:
    summary = f"<summary>{FOLDED[kind]}</summary>"
    unlisted = ' data-search-exclude=""' * (kind != "more")  # a search result would show it unfolded
    return f'<details class="{_STYLES[kind]}"{unlisted} markdown="1">\n{summary}\n\n{markdown}\n\n</details>'


def _markdown(cell: Cell, lang: str) -> str:
    if cell.kind in FOLDED:
        return _folded(cell.kind, cell.markdown)
    if cell.kind == "text":
        return cell.markdown
    if explorer := _EXPLORER.fullmatch(cell.source):
        return live.explorer_html(explorer[1], lang=lang)
    return f"```python {'exercise' if cell.kind == 'exercise' else 'live'}\n{cell.source}\n```"
