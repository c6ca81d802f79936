"""Runs a cell as a notebook would, and gives its output as HTML: in the build, and in the reader's browser."""

import ast
import io
import json
import linecache
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from typing import Any

import ascendviz
from ascendviz import learn
from ascendviz.core.explanation import Explanation
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, speaking
from ascendviz.learn.verdict import Verdict
from ascendviz.operators.registry import registering_briefly
from ascendviz.render.view import View
from ascendviz.site.cells.needs import needed
from ascendviz.widgets.sweeping import Sweep

MOST_CHARACTERS, MOST_DISPLAYS = 20_000, 12
_OWN, _ABOVE = "<cell>", "<cell above {}>"


class Output(io.TextIOBase):
    """What a cell printed and displayed, in order. A loop that prints for ever cannot fill the memory."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._room, self._displays, self._is_cut = MOST_CHARACTERS, 0, False

    def write(self, text: str) -> int:
        kept = text[: self._room]
        self._room -= len(kept)
        self._is_cut |= kept != text
        if self.items and isinstance(self.items[-1], str):
            self.items[-1] += kept
        elif kept:
            self.items.append(kept)
        return len(text)

    def display(self, *values: Any) -> None:
        for value in values:
            if not isinstance(value, View | Verdict | Sweep | Plan | Explanation):
                self.write(f"{value!r}\n")
            elif self._displays < MOST_DISPLAYS:
                self._displays += 1
                self.items.append(value)
            else:
                self._is_cut = True

    def html(self) -> str:
        cut = Text("The output is too long, so only its start is shown.", "输出过长，只显示开头部分。")
        return "".join(map(_html, self.items)) + f'<p class="av-remark">{cut}</p>' * self._is_cut


def _html(item: Any) -> str:
    if isinstance(item, str):
        return f'<pre class="av-printed" tabindex="0">{escape(item)}</pre>'
    if isinstance(item, Verdict):
        return item.words_html() + (_html(item.view) if item.view else "")
    if isinstance(item, Sweep):
        return _html(item.view)
    if isinstance(item, View):
        return picture_html(item._markup())
    return f'<div class="av-explanation av-themed">{item._repr_html_()}</div>'


def picture_html(markup: str) -> str:
    """Hold a player's markup, which plays and needs no Python."""
    return f'<section class="av-picture" data-search-exclude>{markup}</section>'


@contextmanager
def printing_to(stream: Any) -> Iterator[None]:
    with redirect_stdout(stream), redirect_stderr(stream), warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, category, *_: print(f"{category.__name__}: {message}")
        yield


def evaluate(code: str, name: str, namespace: dict[str, Any], *, wants_value: bool = True) -> Any:
    """Run the code, and return the value of its last line if that is an expression."""
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)  # for tracebacks
    module = ast.parse(code, name)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, name, "exec"), namespace)
    if isinstance(last, ast.Expr) and wants_value:
        return eval(compile(ast.Expression(last.value), name, "eval"), namespace)
    return None


def run(code: str, above: Sequence[str], output: Output, exercise: str = "") -> bool:
    """Run a cell afresh, after the cells above that it needs. Tell whether it solves `exercise`."""
    unseen = Output()
    namespace: dict[str, Any] = {"__name__": "__main__", "av": ascendviz, "learn": learn, "display": unseen.display}
    with printing_to(unseen):
        for number in needed(code, above):
            evaluate(above[number], _ABOVE.format(number + 1), namespace, wants_value=False)
    namespace["display"] = output.display
    with printing_to(output):
        value = evaluate(code, _OWN, namespace)
        # A cell that is pasted from the notebook ends in its own check.
        if value is not None and not (exercise and isinstance(value, Verdict)):
            output.display(value)
        if not exercise:
            return False
        verdict = learn.check(namespace[exercise]) if exercise in namespace else _missing(exercise)
    output.items.append(verdict)
    return verdict.passed


def _missing(exercise: str) -> Verdict:
    headline = Text(
        f"This cell should define a function named {exercise}.", f"这个单元格应当定义一个名为 {exercise} 的函数。"
    )
    return Verdict(status="failed", headline=headline)


def _error_html(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("<cell")]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    advice = _advice(error, frames)
    remark = f'<p class="av-remark">{escape(str(advice))}</p>' if advice else ""
    return f'<pre class="av-printed av-raised" tabindex="0">{escape("".join(lines)[-MOST_CHARACTERS:])}</pre>{remark}'


def _advice(error: BaseException, frames: Sequence[traceback.FrameSummary]) -> Text | None:
    if isinstance(error, ModuleNotFoundError):
        return Text(
            f"This page has only ascendviz and Python's standard library, such as math. For {error.name}, "
            "use a notebook.",
            f"本页只有 ascendviz 和 Python 标准库（如 math）。如需 {error.name}，请使用笔记本。",
        )
    if isinstance(error, SyntaxError) and "character" in error.msg and "U+" in error.msg:
        return Text(
            "Python takes only plain ASCII punctuation and spaces. Type that character again.",
            "Python 只接受半角的标点和空格。请切换到英文输入法，重新输入该字符。",
        )
    if frames and frames[0].filename != _OWN:
        return Text("The fault is in a cell above, which this one needs.", "错误出在上方的单元格中，本单元格依赖于它。")
    return None


def answer(request: str) -> str:
    """Take a cell, those above it and the page's language in JSON, and return its output and how it ended."""
    asked, output = json.loads(request), Output()
    with speaking(asked["lang"]), registering_briefly():
        try:
            outcome, raised = "solved" if run(asked["code"], asked["above"], output, asked["exercise"]) else "done", ""
        except BaseException as error:  # exit() too must leave this Python running
            outcome, raised = "raised", _error_html(error)
        return json.dumps({"html": output.html() + raised, "outcome": outcome})
