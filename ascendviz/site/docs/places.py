"""Where the pages of operators and frameworks lie, as paths under docs/."""

from collections.abc import Callable

from ascendviz.core.operator import Operator
from ascendviz.operators.registry import operators

# From such a path to the link that leads there from the page being written.
Address = Callable[[str], str]


def page_path(operator: Operator) -> str:
    return f"{operator.listing.category}/{operator.folder}.md"


def framework_path(framework: str) -> str:
    return f"frameworks/{framework}.md"


def listed_operators() -> list[Operator]:
    return sorted(operators(), key=lambda op: (op.is_teaching, op.listing.category, op.ir_name.lower()))


def frameworks() -> dict[str, list[Operator]]:
    """Return each framework's operators."""
    members: dict[str, list[Operator]] = {}
    for operator in listed_operators():
        if operator.framework:
            members.setdefault(operator.framework, []).append(operator)
    return dict(sorted(members.items()))
