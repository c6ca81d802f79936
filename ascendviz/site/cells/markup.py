"""A cell as a page holds it: its code, the output that the build got, and the buttons that cell.js brings to life."""

import ast
import hashlib
import re
from collections.abc import Sequence
from html import escape

from ascendviz.core.text import Text, language
from ascendviz.learn.course import Cell
from ascendviz.site.cells.needs import needs_numpy
from ascendviz.site.cells.running import Output, run
from ascendviz.site.explorer.assets import compact

_BLOCK = re.compile(r"^```python (live|exercise)\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_WORDS = {
    "run": Text("▶ Run", "▶ 运行"),
    "stop": Text("■ Stop", "■ 停止"),
    "reset": Text("Reset", "重置"),
    "undo": Text("Undo the reset", "撤销重置"),
    "editor": Text(
        "Python code. Shift+Enter runs it; Escape and then Tab leaves it.",
        "Python 代码。按 Shift+Enter 运行；先按 Esc 再按 Tab 可离开。",
    ),
    "loading": Text("Loading Python… Your code will run next.", "正在加载 Python……随后即运行你的代码。"),
    "running": Text("Running…", "正在运行……"),
    "edited": Text("Edited. Run it to see its output.", "已修改，运行后即显示结果。"),
    "done": Text("Finished running.", "运行完毕。"),
    "raised": Text("It ended in an error.", "运行出错。"),
    "solved": Text("✓ Solved", "✓ 已完成"),
    "stopped": Text("Stopped. Your code is kept.", "已停止，你的代码仍在。"),
    "tooSlow": Text(
        "That took too long and was stopped. Does every loop end? Your code is kept.",
        "运行时间过长，已停止。每个循环都会结束吗？你的代码仍在。",
    ),
    "crashed": Text("Python crashed and was started again. Your code is kept.", "Python 崩溃后已重启，你的代码仍在。"),
    "needsPython": Text(
        "Python could not be loaded. Reload to try again; your code is kept.",
        "Python 加载失败。刷新页面可重试，你的代码仍在。",
    ),
    "unsaved": Text(
        "This browser does not let the page save, so your code will be lost on a reload.",
        "此浏览器不允许本页保存数据，刷新后你的代码将会丢失。",
    ),
    "unavailable": Text(
        "Running needs Python, which this copy of the site cannot load.",
        "运行代码需要 Python，而本站的这份副本无法加载它。",
    ),
}
_STORED = Text(
    "This cell needs NumPy, which the page lacks, so this is its stored output. To change it, use the notebook.",
    "此单元格需要 NumPy，而本页没有，所以这里显示的是预先保存的输出。如需修改，请使用笔记本。",
)


def expand(markdown: str, source: str) -> str:
    """Turn each "python live" and "python exercise" block of the page at `source` into a cell."""
    page = source.partition(".")[0]
    above: list[str] = []

    def replaced(block: re.Match[str]) -> str:
        cell = _cell(block[2], above, page, is_exercise=block[1] == "exercise")
        above.append(block[2])
        return cell

    return _BLOCK.sub(replaced, markdown)


def _cell(code: str, above: Sequence[str], page: str, *, is_exercise: bool) -> str:
    output, exercise = Output(), Cell("exercise", code).function if is_exercise else ""
    if not is_exercise:
        run(code, above, output)
    if needs_numpy(code, above):
        attributes, bar = 'class="av-notebook-cell"', f'<p class="av-remark">{_STORED}</p>'
    else:
        words = {name: str(text) for name, text in _WORDS.items()}
        data = {"key": f"{page}/{exercise or _key(code, above)}", "code": code, "exercise": exercise, "words": words}
        attributes = f'class="av-notebook-cell" lang="{language()}" data-cell="{escape(compact(data))}"'
        bar = (
            f'<div class="av-actions" hidden><button type="button" class="av-run" title="Shift+Enter">{words["run"]}'
            f'</button><span class="av-progress" role="status"></span>'
            f'<button type="button" class="av-reset" hidden>{words["reset"]}</button></div>'
        )
    return (
        f'<div {attributes} markdown="1">\n\n```python\n{code}\n```\n\n'
        f'<div data-search-exclude="">{bar}<div class="av-outputs">{output.html()}</div></div>\n\n</div>'
    )


def _name_of(code: str) -> str:
    """Name an example by its first function, or else by its code without comments, which both languages share.

    >>> _name_of("def rows(): ..."), _name_of("1  # one") == _name_of("1  # 一")
    ('def rows', True)
    """
    module = ast.parse(code)
    functions = (f"def {node.name}" for node in module.body if isinstance(node, ast.FunctionDef))
    return next(functions, hashlib.sha256(ast.unparse(module).encode()).hexdigest()[:12])


def _key(code: str, above: Sequence[str]) -> str:
    name = _name_of(code)
    return f"{name} {list(map(_name_of, above)).count(name)}"
