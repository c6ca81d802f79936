"""The figures of one compiled graph, and the parts that an operator's inputs play."""

from functools import cache
from typing import NamedTuple

from ascendviz.operators.frameworks.table import Member

NARROW_DTYPES = ("float16", "bfloat16", "int8", "uint8", "int16", "uint16")  # which registers repeat cheaply


class Graph(NamedTuple):
    variant: str
    dtypes: tuple[str, ...]  # of each input
    out_dtype: str
    buffers: int  # 2·loads + 2·stores + temps, as only what is copied is double-buffered
    loads: int
    stores: int
    temps: int
    widest: int  # bytes of an element in every buffer
    narrowest: int
    extra_bytes: int  # of UB, kept back
    workspace_bytes: int
    key_base: int
    passes: int
    spare_buffers: int  # left free for the library's remainder routine
    fill_cores: int  # 1 if it asks for smaller tiles when cores would be idle

    def slots(self, *, in_ub: bool = False) -> int:
        """The equal parts into which UB is divided. Stretching in UB takes one more for each loaded input."""
        return self.buffers + self.spare_buffers + self.loads * in_ub


@cache
def graphs_of(member: Member) -> tuple[Graph, ...]:
    return tuple(Graph(row.variant, row.dtypes, row.out_dtype, **row.figures) for row in member.graphs)


def loaded_inputs(member: Member) -> list[str]:
    """Those that are copied into UB, in the order in which the graph first needs them."""
    return member.own.get("load_order", member.inputs)


def passive_inputs(member: Member) -> list[str]:
    return member.own.get("passive_inputs", [])


def scalar_inputs(member: Member) -> list[str]:
    return member.own.get("scalar_inputs", [])


def operands(member: Member) -> list[str]:
    """Those whose shapes matter most: they are loaded, and can enlarge the output."""
    return [name for name in member.inputs if name in loaded_inputs(member) and name not in passive_inputs(member)]
