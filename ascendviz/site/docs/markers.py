"""Swaps a page's markers, such as `<!-- av:parameters -->`, for what the code itself says."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from ascendviz.core.errors import one_of
from ascendviz.core.operator import Operator
from ascendviz.core.text import language
from ascendviz.operators.registry import lookup, operators
from ascendviz.site import live
from ascendviz.site.docs import operator_tables, profile_drop, reference
from ascendviz.site.docs.operator_list import op_list
from ascendviz.site.docs.places import Address

_MARKER = re.compile(r"^<!-- av:(\w+) -->$", re.MULTILINE)

# These speak of the operator that the page is named after.
_OF_OPERATOR: dict[str, Callable[[Operator, Address], str]] = {
    "summary": operator_tables.summary,
    "products": lambda operator, _: operator_tables.products(operator),
    "parameters": lambda operator, _: operator_tables.parameters(operator),
    "explorer": lambda operator, _: live.explorer_html(operator.name, lang=language()),
    "templates": operator_tables.templates,
    "quirks": operator_tables.quirks,
}


def expand(markdown: str, source: str, address: Address) -> str:
    """`source` is the page's path under docs/."""
    general: dict[str, Callable[[], str]] = {
        "op_list": lambda: op_list(address),
        "playground": lambda: live.explorer_html(operators()[0].name, lang=language(), any_operator=True),
        "profile": profile_drop.drop_html,
        "keywords": operator_tables.keywords,
        "chips": reference.chips,
        "python": reference.python,
        "ops": reference.ops,
        "commands": reference.commands,
    }

    def content(marker: re.Match[str]) -> str:
        name = one_of("marker", marker[1], [*general, *_OF_OPERATOR])
        if name in general:
            return general[name]()
        return _OF_OPERATOR[name](lookup(PurePosixPath(source).name.partition(".")[0]), address)

    return _MARKER.sub(content, markdown)
