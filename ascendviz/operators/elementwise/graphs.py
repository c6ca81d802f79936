"""The figures of one compiled graph, and the tile that they allow."""

from functools import cache
from typing import NamedTuple

from ascendviz.core.arithmetic import round_down
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS
from ascendviz.operators.frameworks.table import Member


class Graph(NamedTuple):
    variant: str
    dtype: str
    out_dtype: str
    buffers: int  # 2·loads + 2·stores + temps, as only what is copied is double-buffered
    loads: int  # 0 if the result is a constant
    stores: int  # 0 if the result is a copy, which leaves from the input's buffer
    temps: int
    widest: int  # bytes of an element in every buffer
    narrowest: int
    extra_bytes: int  # of UB, kept back
    workspace_bytes: int
    tiling_key: int
    passes: int

    @property
    def cost(self) -> int:
        """The bytes of UB that one element of a tile takes."""
        return self.buffers * self.widest

    @property
    def align(self) -> int:
        """The elements that fill a register in the narrowest type."""
        return ASCEND_950.register_bytes // self.narrowest

    @property
    def is_widened(self) -> bool:
        return self.widest > ELEMENT_BYTES[self.dtype]

    @property
    def works_in_float32(self) -> bool:
        return self.is_widened and self.dtype in FLOATS

    def fitting(self, ub_bytes: int) -> int:
        return max(0, ub_bytes - self.extra_bytes) // self.cost

    def tile_length(self, ub_bytes: int) -> int:
        return round_down(self.fitting(ub_bytes), self.align)


@cache
def graphs_of(member: Member) -> dict[tuple[str, str], Graph]:
    """Return an operator's graphs by variant and dtype."""
    graphs = (Graph(row.variant, row.dtypes[0], row.out_dtype, **row.figures) for row in member.graphs)
    return {(graph.variant, graph.dtype): graph for graph in graphs}


@cache
def out_dtypes(member: Member) -> dict[str, str]:
    return {graph.dtype: graph.out_dtype for graph in graphs_of(member).values()}


def loaded_inputs(member: Member, graph: Graph) -> list[str]:
    return [name for name in member.tensor_inputs if name not in member.own.get("unread_inputs", ())][: graph.loads]
