"""Untrusted Markdown, as CANN's authors write it, to sanitised HTML."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ascendviz.core.text import Text
from ascendviz.site.publish.maths import OPEN

_KEPT = set(
    "a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p pre "  # noqa: SIM905
    "s small span strong sub summary sup table tbody td term tfoot th thead tr u ul".split()
)
# For the sanitiser to remove. Any other name that is never closed, like <dtype>, is the author's text.
_DROPPED = set(
    "applet area audio base body button center col colgroup embed font form frame frameset head html iframe "  # noqa: SIM905
    "input link marquee math meta noscript object script source style svg template textarea video".split()
)
_TAG_START = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_FACTOR = re.compile(r"[\w)\]]$", re.ASCII)
_NOT_CODE = re.compile(rf"{OPEN}|</?(?:t[a-z]+|ul|ol|li|col\w*|div|details)\b|\||[-*+] |!\[|.*[，。：]")

_sanitiser = nh3.Cleaner(
    tags=_KEPT,
    attributes={
        "*": {"id"},
        "a": {"href", "name", "title"},
        "code": {"class"},
        "details": {"open"},
        "img": {"alt", "src", "title", "width"},
        "ol": {"start"},
        "td": {"colspan", "rowspan", "style"},
        "th": {"colspan", "rowspan", "style"},
    },
    filter_style_properties={"text-align"},
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)


def to_html(markdown: str) -> tuple[str, list[Text]]:
    """Return the HTML, and what is malformed in the source."""
    # Without a blank line, Markdown after a table would be taken for more HTML.
    markdown = re.sub(r"(</table>[ \t]*\n)(?=[ \t]*[^\s<])", r"\1\n", markdown)
    html = _parser.render(re.sub(r"(?m)^[ \t]*\|.*`.*", _guard_pipes_in_code, markdown))
    return _sanitiser.clean(html), list(_unbalanced(html))


def _guard_pipes_in_code(row: re.Match[str]) -> str:
    """In a table, a bar in code such as `|x|` would end the cell and lose the rest of the row."""
    return re.sub(r"`[^`]+`", lambda code: re.sub(r"(?<!\\)\|", r"\\|", code[0]), row[0])


def _keep_products(state: StateCore) -> None:
    """The stars of N*C*H multiply; they do not set C in italics."""
    for block in state.tokens:
        tokens, multiplies = block.children or [], []
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type == "em_open":
                after_factor = before and (before.type == "code_inline" or _FACTOR.search(before.content))
                multiplies.append(token.markup == "*" and bool(after_factor))
            if (token.type == "em_open" and multiplies[-1]) or (token.type == "em_close" and multiplies.pop()):
                token.type, token.content = "text", "*"


def _unbalanced(html: str) -> Iterator[Text]:
    html = re.sub(r"<!--.*?(-->|\Z)", lambda match: "" if match[1] else "<!--", html, flags=re.DOTALL)
    if "<!--" in html:
        yield Text("A comment is never closed, and hides the rest.", "注释没有结束，其后的内容都被隐藏。")
    tags = [(slash, name.lower()) for slash, name in _TAG_START.findall(html)]
    for name in ("table", "tr", "details", "div", "script", "style", "iframe", "textarea"):
        opened, closed = tags.count(("", name)), tags.count(("/", name))
        if opened != closed:
            yield Text(
                f"Unbalanced HTML: {opened} <{name}> but {closed} </{name}>.",
                f"HTML 标签不配对：{opened} 个 <{name}>，{closed} 个 </{name}>。",
            )


def _raw_html(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    html = tokens[index].content
    tags = _KEPT | _DROPPED | {name.lower() for slash, name in _TAG_START.findall(html) if slash}
    return _TAG_START.sub(lambda match: match[0] if match[2].lower() in tags else f"&lt;{match[0][1:]}", html)


def _indented(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Authors indent formulas, tables and prose for looks, which Markdown would set as code."""
    content = dedent(tokens[index].content).lstrip(" ")
    if _NOT_CODE.match(content):
        return str(_parser.render(content, env))
    return str(renderer.code_block(tokens, index, options, env))


_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_parser.core.ruler.push("products", _keep_products)
_parser.add_render_rule("html_block", _raw_html)
_parser.add_render_rule("html_inline", _raw_html)
_parser.add_render_rule("code_block", _indented)
