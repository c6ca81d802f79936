"""Formulas: lifted out before Markdown can mangle them, then written as MathML, which needs no script."""

import re
from dataclasses import dataclass

import nh3
from math_core import LatexError, LatexToMathML

from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text

# Private-use characters: Markdown, the sanitiser and the HTML parser all leave them alone.
OPEN, CLOSE = "\ue000", "\ue001"
PLACEHOLDER = re.compile(f"{OPEN}([0-9]{{1,9}}){CLOSE}")

_FORMULA_OR_LITERAL = re.compile(
    r"""
      ^[ \t>]*(?:[-*+][ ]+)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t>]*(?P=fence)|\Z)
    | <(?P<tag>code|pre)\b.*?(?:</(?P=tag)>|\Z) | <!--.*?(?:-->|\Z)
    | (?<!`)(?P<ticks>`+)[^`\n][^\n]{0,2000}?(?P=ticks)
    | \]\([^()\s]*\) | \b(?:href|src)="[^"\n]*" | \\[$`]
    | \$\$(?P<display>(?:(?!\n\#+[ ]|</t[dh]>|\n[ \t]*\n[ \t]*(?:[-*][ ]+)?[\u4e00-\u9fff]).){1,8000}?)\$\$
    | (?<!\$)\$(?P<inline>(?:(?!</?t[dh]\b)[^$`\n\\]|\\[^\n]){1,2000})\$(?![\d{])
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
# The converter recurses in native code, where deep nesting would end the whole process.
_MOST_COMMANDS = 500
_COMMAND = re.compile(r"\\[a-zA-Z]|[{^_]")
_DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|[gex]?def|let)(?![a-zA-Z])")
_NESTING = re.compile(r"\\begin\b|\\end\b|\\\\|\\.|[{}&]")

_convert = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False).convert_with_local_state
_TAGS = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt "
_TAGS += "msub msubsup msup mtable mtd mtext mtr munder munderover"
_ATTRIBUTES = "accent accentunder columnspan depth display displaystyle form height largeop linethickness lspace "
_ATTRIBUTES += "mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric "
_ATTRIBUTES += "voffset width"
_sanitiser = nh3.Cleaner(tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})


@dataclass(frozen=True)
class Formula:
    source: str  # as written, with its dollar signs
    latex: str
    display: bool
    line: int

    def mathml(self) -> str:
        if len(_COMMAND.findall(self.latex)) > _MOST_COMMANDS or _DEFINITION.search(self.latex):
            message = Text(
                f"A formula may have up to {_MOST_COMMANDS} commands and groups, and may define no macro.",
                f"一个公式最多含 {_MOST_COMMANDS} 个命令和分组，且不能定义宏。",
            )
            raise CaseError("formula", message)
        try:
            return _sanitiser.clean(_convert(_for_the_converter(self.latex), displaystyle=self.display))
        except LatexError as error:
            reason = re.sub(r"^\d+: ", "", str(error))
            raise CaseError("formula", Text(f"Faulty formula: {reason}", f"公式有误：{reason}")) from None


def lift(markdown: str) -> tuple[str, list[Formula]]:
    """Swap each formula outside code for a placeholder that holds its index."""
    formulas: list[Formula] = []
    markdown = markdown.replace(OPEN, "")

    def swap(match: re.Match[str]) -> str:
        latex = match["display"] or match["inline"]
        if not latex or not latex.strip():
            return match[0]
        lead = markdown[markdown.rfind("\n", 0, match.start()) + 1 : match.start()].lstrip()
        if lead.startswith(">"):
            latex = re.sub(r"\n[ \t]*>", "\n", latex)
        if lead.startswith("|"):
            latex = latex.replace(r"\|", "|")
        latex = latex.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        line = markdown.count("\n", 0, match.start()) + 1
        formulas.append(Formula(match[0], latex, bool(match["display"]), line))
        return f"{OPEN}{len(formulas) - 1}{CLOSE}"

    return _FORMULA_OR_LITERAL.sub(swap, markdown), formulas


def _for_the_converter(latex: str) -> str:
    """Respell what KaTeX, which the authors write for, takes and the converter does not."""
    latex = re.sub(r"(\\(?!operatorname|tag|hspace)[a-zA-Z]+)\*", r"\1 *", latex)  # the star is no part of the name
    latex = re.sub(r"\\tag\*?\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}", latex)
    latex = re.sub(r"\\operatorname(?=\{\\)", "", latex)
    latex = re.sub(r"\\(?:mathop|operatorname\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\\limits", _with_limits, latex)
    latex = re.sub(r"\\text\s*\{[^{}$]*(?:\$[^$]*\$[^{}$]*)+\}", _maths_out_of_text, latex)
    return _outside_environments(latex)


def _with_limits(operator: re.Match[str]) -> str:
    r"""A name such as `\arg\max` becomes one operator; a sign such as `\sum` takes limits by itself."""
    words = re.findall(r"[a-zA-Z]+", re.sub(r"\\(text|mathrm|rm)\b", "", operator[1]))
    is_sign = re.fullmatch(r"\s*\\(sum|(co)?prod|o?i+nt|big\w+)\s*", operator[1])
    return rf"{operator[1]}\limits" if is_sign or not words else rf"\operatorname*{{{' '.join(words)}}}"


def _maths_out_of_text(text: re.Match[str]) -> str:
    return re.sub(r"\$([^$]*)\$", r"}\1\\text{", text[0])


def _outside_environments(latex: str) -> str:
    r"""Outside every environment, `&` is the sign itself, and `\\` needs an environment, or MathML would drop it."""
    depth, has_lines = 0, False

    def respelled(token: re.Match[str]) -> str:
        nonlocal depth, has_lines
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        has_lines |= token[0] == r"\\" and depth == 0
        return r"\&" if token[0] == "&" and depth == 0 else token[0]

    latex = _NESTING.sub(respelled, latex)
    return rf"\begin{{gather*}}{latex}\end{{gather*}}" if has_lines else latex
