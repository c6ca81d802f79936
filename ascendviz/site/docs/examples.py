"""Runs a page's "```python run" blocks at build time, in order and in one namespace, and shows what they give."""

import ast
import io
import re
import warnings
from contextlib import redirect_stdout
from typing import Any

from ascendviz.learn.verdict import Verdict
from ascendviz.render.view import View
from ascendviz.site import live

_BLOCK = re.compile(r"^```python run\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_all(markdown: str, source: str) -> str:
    namespace: dict[str, Any] = {}
    return _BLOCK.sub(lambda block: f"```python\n{block[1]}```\n{_result(block[1], source, namespace)}", markdown)


def _result(code: str, source: str, namespace: dict[str, Any]) -> str:
    """As in a notebook, a last expression is shown; a `View` as a picture."""
    module, printed, value = ast.parse(code, source), io.StringIO(), None
    last = module.body[-1]
    with redirect_stdout(printed), warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, category, *_: print(f"{category.__name__}: {message}")
        if isinstance(last, ast.Expr):
            module.body.pop()
        exec(compile(module, source, "exec"), namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), source, "eval"), namespace)
        if value is not None and not isinstance(value, View | Verdict):
            print(value if isinstance(value, str) else repr(value))
    text = (
        printed.getvalue()
        and f"\n```{{ .text .av-output .no-copy data-search-exclude=true }}\n{printed.getvalue()}```\n"
    )
    if isinstance(value, Verdict):
        text, value = f"{text}\n{value.words_html()}\n", value.view
    return text + (f"\n{live.view_html(value)}\n" if isinstance(value, View) else "")
