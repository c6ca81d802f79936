"""How one case is cut: into a share for each core, and each share into tiles."""

from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div
from ascendviz.operators.elementwise.graphs import Graph

BYTES_PER_CORE = 4096  # of the narrowest type; less is not worth starting a core for
SHARE_ALIGN = 512  # elements, so that a share starts on a cache line in any dtype


def cores_worth_starting(size: int, element_bytes: int, cores: int) -> int:
    return min(cores, ceil_div(size * element_bytes, BYTES_PER_CORE))


class Loop(NamedTuple):
    """A share's tiles."""

    elements: int
    length: int

    @property
    def tiles(self) -> int:
        return ceil_div(self.elements, self.length)

    @property
    def full(self) -> int:
        """All tiles but the last."""
        return self.tiles - 1

    @property
    def last(self) -> int:
        return self.elements - self.full * self.length


class Cut(NamedTuple):
    graph: Graph
    size: int
    wanted: int  # cores worth starting
    share: int
    length: int  # of a full tile

    @property
    def busy(self) -> int:
        return ceil_div(self.size, self.share)

    @property
    def former(self) -> Loop:
        """The loop of every core but the last. The host fills it in even if only one core runs."""
        return Loop(self.share, self.length)

    @property
    def tail(self) -> Loop:
        return Loop(self.size - (self.busy - 1) * self.share, self.length)
