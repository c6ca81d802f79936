"""One file of the repository as a tree of safe HTML, with its formulas, code and anchors in place."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from html import escape

import turbohtml
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound
from turbohtml import Element

from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text
from ascendviz.site.audit.op_list import read_mark, text_of
from ascendviz.site.publish import markup, maths

HEADINGS = "h1, h2, h3, h4, h5, h6"

_LONGEST_HIGHLIGHTED = 50_000
_LANGUAGES = {"cpp": "cpp", "cc": "cpp", "h": "cpp", "py": "python", "sh": "bash", "json": "json"}
# Markdown is off inside HTML cells, and bold fails next to Chinese punctuation; authors expect both to work.
_LEFT_OVER = re.compile(
    r"`(?P<code>[^`\n]+)`|\*\*(?P<bold>(?=[^*\n]*[\u3000-\u9fff\uff00-\uffef])[^*\n]+)\*\*"
    r"|\[(?P<label>[^\[\]\n]+)\]\((?P<href>[^()\s]*(?:/|\.md)[^()\s]*)\)"
)


@dataclass(frozen=True)
class Problem:
    """Something in a file that could not be shown as its author meant."""

    file: str
    message: Text
    line: int | None = None

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass
class Document:
    path: str
    body: Element
    problems: list[Problem] = field(default_factory=list)


def from_markdown(path: str, text: str) -> Document:
    lifted, formulas = maths.lift(re.sub(r"\r\n?", "\n", text))
    html, faults = markup.to_html(lifted)
    document = Document(path, turbohtml.parse_fragment(html), [Problem(path, fault) for fault in faults])
    _substitute(document.body, _LEFT_OVER, _left_over_html)
    _place_formulas(document, formulas)
    _name_anchors(document.body)
    _decorate(document.body)
    return document


def from_source(path: str, text: str) -> Document:
    language = _LANGUAGES.get(path.rpartition(".")[2], "text")
    return Document(path, turbohtml.parse_fragment(_highlighted(text, language)))


def slug(text: str) -> str:
    """Make an anchor as the code hosts do. The theme's own ids start with underscores, so none of ours may.

    >>> slug("__Step 2：编译")
    'step-2编译'
    """
    return re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-").lstrip("_")


def _substitute(body: Element, pattern: re.Pattern[str], to_html: Callable[[re.Match[str]], str]) -> None:
    """Replace matches in the text outside code."""
    for node in _prose_with(body, pattern):
        parts, end = [], 0
        for match in pattern.finditer(node.data):
            parts += [escape(node.data[end : match.start()]), to_html(match)]
            end = match.end()
        node.replace_with(*turbohtml.parse_fragment("".join(parts) + escape(node.data[end:])).children)


def _prose_with(body: Element, pattern: re.Pattern[str]) -> list[turbohtml.Text]:
    return [
        node
        for node in body.descendants
        if isinstance(node, turbohtml.Text)
        and pattern.search(node.data)
        and not (node.parent and node.parent.closest("code, pre"))
    ]


def _left_over_html(match: re.Match[str]) -> str:
    if match["href"]:
        return f'<a href="{escape(match["href"])}">{escape(match["label"])}</a>'
    return f"<code>{escape(match['code'])}</code>" if match["code"] else f"<b>{escape(match['bold'])}</b>"


def _place_formulas(document: Document, formulas: list[maths.Formula]) -> None:
    by_index = {str(index): formula for index, formula in enumerate(formulas)}

    def as_written(match: re.Match[str]) -> str:
        return by_index[match[1]].source if match[1] in by_index else ""

    def typeset(match: re.Match[str]) -> str:
        if not (formula := by_index.get(match[1])):
            return ""
        try:
            html = formula.mathml()
        except CaseError as error:
            document.problems.append(Problem(document.path, error.message, formula.line))
            html = f"<code>{escape(formula.latex.strip())}</code>"
        return f'<span class="av-{"display" if formula.display else "inline"}" data-search-exclude>{html}</span>'

    if _prose_with(document.body, re.compile(r"\$\$")):
        document.problems.append(Problem(document.path, Text("A $$ has no partner.", "有一个 $$ 没有配对。")))
    for code in document.body.select("code, pre"):
        if maths.OPEN in code.text:
            code.text = maths.PLACEHOLDER.sub(as_written, code.text)
    _substitute(document.body, maths.PLACEHOLDER, typeset)


def _name_anchors(body: Element) -> None:
    taken: Counter[str] = Counter()
    for element in body.select(f"{HEADINGS}, [id], a[name]"):
        name = slug(element.attr("id") or element.attr("name") or text_of(element)) or "section"
        element.attrs.pop("name", None)
        element.attrs["id"] = f"{name}-{taken[name]}" if taken[name] else name
        taken[name] += 1


def _decorate(body: Element) -> None:
    for block in body.select("pre"):
        code = block.select_one("code[class]")
        language = (code.attr("class") or "").removeprefix("language-") if code is not None else "text"
        block.replace_with(*turbohtml.parse_fragment(_highlighted(block.text, language.lower())).children)
    for code in body.select("code[class]"):
        del code.attrs["class"]
    for term in body.select("term"):
        term.tag = "span"
        term.add_class("av-term")
    for cell in body.select("td"):
        if text_of(cell) in ("√", "✓", "×", "✗"):
            cell.add_class("av-yes" if read_mark(cell.text) else "av-no")


def _highlighted(code: str, language: str) -> str:
    lexer = _lexer(language if len(code) <= _LONGEST_HIGHLIGHTED else "text")
    spans = highlight(code, lexer, HtmlFormatter(nowrap=True))
    return f'<div class="highlight"><pre><code>{spans}</code></pre></div>'


@cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return TextLexer()
