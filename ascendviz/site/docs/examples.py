"""Runs a page's "```python run" blocks at build time, in order and in one namespace, and shows what they give."""

import io
import re
from typing import Any

from ascendviz.core.text import speaking
from ascendviz.learn.verdict import Verdict
from ascendviz.operators.registry import registering_briefly
from ascendviz.render import player
from ascendviz.render.view import View
from ascendviz.site.cells import markup
from ascendviz.site.cells.running import evaluate, picture_html, printing_to

_BLOCK = re.compile(r"^```python run\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@registering_briefly()  # an example's own operator is not one of the site's
def run_all(markdown: str, source: str) -> str:
    """Blocks that are marked "python live" or "python exercise" instead become cells that the reader can edit."""
    namespace: dict[str, Any] = {}
    shown = _BLOCK.sub(lambda block: f"```python\n{block[1]}```\n{_result(block[1], source, namespace)}", markdown)
    return markup.expand(shown, source)


def _result(code: str, source: str, namespace: dict[str, Any]) -> str:
    """As in a notebook, a last expression is shown; a `View` as a picture."""
    with printing_to(printed := io.StringIO()):
        value = evaluate(code, source, namespace)
        if value is not None and not isinstance(value, View | Verdict):
            print(value if isinstance(value, str) else repr(value))
    text = (
        printed.getvalue()
        and f"\n```{{ .text .av-output .no-copy data-search-exclude=true }}\n{printed.getvalue()}```\n"
    )
    if isinstance(value, Verdict):
        text, value = f"{text}\n{value.words_html()}\n", value.view
    if not isinstance(value, View):
        return text
    with speaking(value.lang):
        return f"{text}\n{picture_html(player.markup(value.scene))}\n"
