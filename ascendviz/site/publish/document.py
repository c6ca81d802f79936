"""One file of the repository as a tree of safe HTML, with its formulas, code and anchors in place."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from html import escape

from bs4 import NavigableString, Tag
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text
from ascendviz.site.audit.op_list import read_mark
from ascendviz.site.audit.tables import attribute, text_of
from ascendviz.site.publish import markup, maths
from ascendviz.site.publish.tree import Finished, parsed

_HEADING = re.compile(r"h[1-6]")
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
    body: Tag
    problems: list[Problem] = field(default_factory=list)


def from_markdown(path: str, text: str) -> Document:
    lifted, formulas = maths.lift(re.sub(r"\r\n?", "\n", text))
    html, faults = markup.to_html(lifted)
    document = Document(path, parsed(html), [Problem(path, fault) for fault in faults])
    _substitute(document.body, _LEFT_OVER, _left_over_html)
    _place_formulas(document, formulas)
    _name_anchors(document.body)
    _decorate(document.body)
    return document


def from_source(path: str, text: str) -> Document:
    language = _LANGUAGES.get(path.rpartition(".")[2], "text")
    body = parsed("")
    body.append(_highlighted(text, language))
    return Document(path, body)


def slug(text: str) -> str:
    """Make an anchor as the code hosts do. The theme's own ids start with underscores, so none of ours may.

    >>> slug("__Step 2：编译")
    'step-2编译'
    """
    return re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-").lstrip("_")


def _substitute(body: Tag, pattern: re.Pattern[str], to_html: Callable[[re.Match[str]], str]) -> None:
    """Replace matches in the text outside code."""
    for node in _prose_with(body, pattern):
        parts, end = [], 0
        for match in pattern.finditer(node):
            parts += [escape(node[end : match.start()]), to_html(match)]
            end = match.end()
        node.replace_with(parsed("".join(parts) + escape(node[end:])))


def _prose_with(body: Tag, pattern: re.Pattern[str]) -> list[NavigableString]:
    return [
        node
        for node in body.descendants
        if type(node) is NavigableString and pattern.search(node) and not node.find_parent(["code", "pre"])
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
    for code in document.body.find_all(["code", "pre"]):
        if maths.OPEN in code.text:
            code.string = maths.PLACEHOLDER.sub(as_written, code.text)
    _substitute(document.body, maths.PLACEHOLDER, typeset)


def _name_anchors(body: Tag) -> None:
    taken: Counter[str] = Counter()
    for element in body.find_all(lambda tag: bool(_HEADING.fullmatch(tag.name) or {"id", "name"} & set(tag.attrs))):
        name = slug(attribute(element, "id") or attribute(element, "name") or text_of(element)) or "section"
        element.attrs.pop("name", None)
        element["id"] = f"{name}-{taken[name]}" if taken[name] else name
        taken[name] += 1


def _decorate(body: Tag) -> None:
    for block in body.find_all("pre"):
        code = block.find("code", class_=True)
        language = attribute(code, "class").removeprefix("language-") if code else "text"
        block.replace_with(_highlighted(block.text, language.lower()))
    for code in body.find_all("code"):
        del code["class"]
    for term in body.find_all("term"):
        term.name, term["class"] = "span", "av-term"
    for cell in body.find_all("td"):
        if text_of(cell) in ("√", "✓", "×", "✗"):
            cell["class"] = "av-yes" if read_mark(cell.text) else "av-no"


def _highlighted(code: str, language: str) -> Finished:
    lexer = _lexer(language if len(code) <= _LONGEST_HIGHLIGHTED else "text")
    spans = highlight(code, lexer, HtmlFormatter(nowrap=True))
    return Finished(f'<div class="highlight"><pre><code>{spans}</code></pre></div>')


@cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return TextLexer()
