"""Where an operator's inputs are worth sampling and drawing."""

import math
from collections.abc import Mapping

from ascendviz.core.case import Case
from ascendviz.core.dtypes import FLOATS, value_range
from ascendviz.operators.elementwise import functions
from ascendviz.operators.frameworks.maths import Maths, Values, as_held
from ascendviz.operators.frameworks.table import Member

SPECIALS = (-math.inf, math.inf, math.nan)
_USUAL = (-4, 4)


def domain_of(member: Member, case: Case, name: str) -> tuple[float, float]:
    """Return the table's range for an input, moved as the attributes move the function."""
    (low, high), attrs, dtype = member.domain.get(name, _USUAL), as_held(case.attrs), case.inputs[name].dtype
    ends = low, high
    if "shift" in attrs and attrs["scale"]:  # the table's range is that of scale·x + shift
        ends = (low - attrs["shift"]) / attrs["scale"], (high - attrs["shift"]) / attrs["scale"]
    elif "min_val" in attrs and name in member.domain:
        margin = (attrs["max_val"] - attrs["min_val"]) / 2
        ends = attrs["min_val"] - margin, attrs["max_val"] + margin
    elif abs(decimals := attrs.get("decimals", 0)) <= functions.FLOAT32_DIGITS and (dtype in FLOATS or decimals < 0):
        ends = low * 10.0**-decimals, high * 10.0**-decimals
    least, most = value_range(dtype)
    start, stop = sorted(min(max(end, least), most) for end in ends)
    return (start, stop) if start < stop else (max(low, least), min(high, most))


def derived(member: Member, m: Maths, inputs: Mapping[str, Values]) -> dict[str, Values]:
    """Compute the inputs that the forward pass would have kept, by the functions that the table names."""
    rules = member.own.get("derived", {}).items()
    return {name: m.to(m.dtype, getattr(functions, rule)(m, inputs["x"])) for name, rule in rules if name in inputs}
