"""The course's one source, in lessons/, and the notebooks that are made from it.

A lesson is a run of cells, each opened by a line "%% KIND". The kinds "en" and "zh" are Markdown, and "code" is
Python. Two words make a folded cell, such as "%% hint zh" or "%% answer en". An "exercise" is a stub, to which the
line that checks it is added; its "solution" is folded. In Python, a comment reads "# English || 中文".

After a change, `python -m ascendviz.learn.course notebooks/course` writes the notebooks again.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from ascendviz.core.text import LANGUAGES, Text, speaking

INDEX = "00_index"
FOLDED = {
    "answer": Text("Answer", "答案"),
    "hint": Text("Hint", "提示"),
    "solution": Text("Solution", "参考解答"),
    "more": Text("Going further", "延伸阅读"),
}
_SOURCES = files("ascendviz.learn") / "lessons"
_OPENER = re.compile(r"^%% (.+)\n", re.MULTILINE)
_COMMENT = re.compile(r"# (.*) \|\| (.*)")


@dataclass(frozen=True)
class Cell:
    kind: str  # "text", "code", "exercise", or one of FOLDED
    source: str

    @property
    def markdown(self) -> str:
        return f"```python\n{self.source}\n```" if self.kind in ("code", "exercise", "solution") else self.source

    @property
    def function(self) -> str:
        """The name of the function that an exercise or a solution defines."""
        return re.findall(r"^def (\w+)", self.source, re.MULTILINE)[-1]


def lesson_names() -> list[str]:
    return sorted(source.name.removesuffix(".md") for source in _SOURCES.iterdir() if source.name.endswith(".md"))


def cells_of(name: str, lang: str) -> list[Cell]:
    _, *parts = _OPENER.split((_SOURCES / f"{name}.md").read_text(encoding="utf-8"))
    cells = []
    for opener, body in zip(parts[::2], parts[1::2], strict=True):
        *kind, last = opener.split()
        if last not in LANGUAGES:
            cells.append(Cell(last, _COMMENT.sub(rf"# \{1 + LANGUAGES.index(lang)}", body.strip())))
        elif last == lang:
            cells.append(Cell(kind[0] if kind else "text", body.strip()))
    return cells


def title_of(name: str, lang: str) -> str:
    return cells_of(name, lang)[0].source.splitlines()[0].removeprefix("# ")


def notebook_path(name: str, lang: str) -> str:
    return f"{name}.ipynb" if lang == "en" else f"{lang}/{name}.ipynb"


def setup_code(lang: str) -> str:
    return f'import ascendviz as av\nfrom ascendviz import learn\n\nav.set_language("{lang}")'


def notebook(name: str, lang: str) -> Any:
    import nbformat.v4 as v4

    with speaking(lang):
        cells = [
            (v4.new_code_cell if is_code else v4.new_markdown_cell)(source, id=f"cell-{number}")
            for number, (is_code, source) in enumerate(_notebook_cells(name, lang))
        ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel, "language_info": {"name": "python"}})


def _notebook_cells(name: str, lang: str) -> Iterator[tuple[bool, str]]:
    """Yield whether each cell is code, and its source."""
    first, *rest = cells_of(name, lang)
    title, opening = first.source.split("\n\n", 1)
    other = Text(f"[中文]({notebook_path(name, 'zh')})", f"[English](../{name}.ipynb)")
    yield False, f"{title}\n\n{other}\n\n{_relinked(opening)}"
    if name != INDEX:
        yield True, setup_code(lang)
    for cell in rest:
        if cell.kind in FOLDED:
            summary = f'<summary style="cursor:pointer"><b>{FOLDED[cell.kind]}</b></summary>'
            yield False, f"<details>{summary}\n\n{_relinked(cell.markdown)}\n\n</details>"
        elif cell.kind == "exercise":
            yield True, f"{cell.source}\n\n\nlearn.check({cell.function})"
        else:
            yield (True, cell.source) if cell.kind == "code" else (False, _relinked(cell.source))
    if name != INDEX:
        links = [f"[{Text('Contents', '目录')}]({INDEX}.ipynb)"]
        for later in [other for other in lesson_names() if other > name][:1]:
            links.append(f"{Text('Next: ', '下一课：')}[{title_of(later, lang)}]({later}.ipynb)")
        yield False, "---\n\n" + " · ".join(links)


def _relinked(markdown: str) -> str:
    return re.sub(r"\]\((\d\d_\w+)\.md\)", r"](\1.ipynb)", markdown)


def write_notebooks(folder: Path) -> None:
    import nbformat

    for lang in LANGUAGES:
        for name in lesson_names():
            path = folder / notebook_path(name, lang)
            path.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook(name, lang), path)


if __name__ == "__main__":
    write_notebooks(Path(sys.argv[1]))
