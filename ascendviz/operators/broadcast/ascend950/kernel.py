"""What the kernel does with a cut: which box of an input a tile needs, and whether the core must load it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from math import prod

from ascendviz.core.access import Access, Visit
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.ports import Shape
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.operators.broadcast.ascend950.cut import Cut
from ascendviz.operators.broadcast.fusion import Fused
from ascendviz.operators.broadcast.graphs import Graph, loaded_inputs, scalar_inputs
from ascendviz.operators.frameworks.buffers import HOLDS_INPUT, HOLDS_OUTPUT, slots
from ascendviz.operators.frameworks.table import Member

NDDMA_AXES = 5  # that one command of the copy engine can walk

_HOLDS_SMALL = Text("A tile's box of {name}, in {dtype}, as it lies in GM.", "分块所需的 {name}（{dtype}），尚未广播。")
_HOLDS_STRETCHED = Text(
    "{name} in the tile's full shape. Even and odd tiles share it.", "广播到分块完整形状的 {name}，奇偶分块共用。"
)


@dataclass(frozen=True)
class Kernel:
    member: Member
    case: Case
    graph: Graph
    fused: Fused
    cut: Cut
    in_ub: bool  # the vector unit stretches, and not the copy engine

    @property
    def has_one_axis(self) -> bool:
        return len(self.fused.dims) == 1

    @property
    def slot_bytes(self) -> int:
        return self.cut.capacity * self.graph.widest

    @property
    def laid_out_bytes(self) -> int:
        return (self.graph.slots(in_ub=self.in_ub) - self.graph.spare_buffers) * self.slot_bytes

    def box_shape(self, name: str) -> Shape:
        """Return what the largest tile needs of an input, from the split axis on."""
        return tuple(map(min, self.cut.tile_shape, self.fused.dims_of(name)[self.cut.axis :]))

    def is_kept(self, name: str) -> bool:
        """All pieces of the split axis need the same box of it, so that can stay in UB."""
        return name in self.fused.stretched[self.cut.axis]

    def _fillings(self, core: int) -> int:
        """Return how many tiles in a row load a kept input: one for each slot that holds it in full shape."""
        if self.has_one_axis and self.cut.run(core)[2:] and not self.cut.run(core)[3:]:
            return 3
        return 1 if self.in_ub else 2

    def loads(self, name: str, core: int, place: int) -> bool:
        """Tell whether a core's tile loads an input, or finds it in UB."""
        fillings, piece = self._fillings(core), (self.cut.run(core).start + place) % self.cut.pieces
        return not self.is_kept(name) or place < fillings or piece < fillings

    def load_count(self, name: str) -> int:
        """Return how many tiles of all cores load an input."""
        return sum(map(self._loads_of_kept, range(self.cut.busy))) if self.is_kept(name) else self.cut.tiles

    def _loads_of_kept(self, core: int) -> int:
        run, fillings, pieces = self.cut.run(core), self._fillings(core), self.cut.pieces

        def first_pieces_before(tile: int) -> int:
            return tile // pieces * min(fillings, pieces) + min(tile % pieces, fillings)

        settled = min(run.start + fillings, run.stop)
        return settled - run.start + first_pieces_before(run.stop) - first_pieces_before(settled)

    def elements_read(self, name: str) -> int:
        """Return how many elements of a loaded input all cores read from GM."""
        if self.is_kept(name):
            return self.load_count(name) * prod(self.box_shape(name))
        axis = self.cut.axis
        return prod(self.cut.dims[:axis]) * prod(self.fused.dims_of(name)[axis:])

    def times_read(self, name: str) -> str:
        """Write how often each element of a loaded input is read, on average."""
        read, size = self.elements_read(name), self.case.inputs[name].size
        return f"{read / size:,.1f}" if read % size else f"{read // size:,}"

    def commands(self, name: str, positions: int) -> int:
        """Return the NDDMA commands that stretch an input for a tile with so many positions of the split axis."""
        axis = self.cut.axis + 1
        later = list(self.cut.dims[axis:])
        if self.graph.loads >= 3:
            pairs = zip(later, self.fused.stretched[axis:], strict=True)
            later = [prod(size for size, _ in run) for _, run in groupby(pairs, lambda pair: name in pair[1])]
        return prod([positions, *later][:-NDDMA_AXES])

    def accesses(self) -> Iterator[Access]:
        for name in (*loaded_inputs(self.member), *scalar_inputs(self.member), self.member.output):
            dimensions = tuple(1 if name in names else f"d{axis}" for axis, names in enumerate(self.fused.stretched))
            if name in scalar_inputs(self.member):
                yield Access(name, dimensions, is_resident=True)
            else:
                yield Access(name, dimensions, traffic=partial(self._traffic, name) if self.is_kept(name) else None)

    def _traffic(self, name: str, visit: Visit) -> int:
        return visit.bytes * self.loads(name, visit.core, visit.place)

    def buffers(self) -> Iterator[Buffer]:
        slot, elements, copied, stretched = self.slot_bytes, prod(self.cut.tile_shape), [], []
        for name in loaded_inputs(self.member):
            dtype = self.case.inputs[name].dtype
            holds, length, size = HOLDS_INPUT, elements, ELEMENT_BYTES[dtype]
            if self.in_ub:
                holds, length, full = _HOLDS_SMALL, prod(self.box_shape(name)), _HOLDS_STRETCHED.format(name=name)
                en, zh = f"{name} stretched", f"{name} 广播后"
                stretched.append(Buffer(en, slot, 1, full, elements * size, name_zh=zh, operand=name))
            copied.append(Buffer(name, slot, 2, holds.format(name=name, dtype=dtype), length * size))
        name, dtype = self.member.output, self.graph.out_dtype
        copied.append(
            Buffer(name, slot, 2, HOLDS_OUTPUT.format(name=name, dtype=dtype), elements * ELEMENT_BYTES[dtype])
        )
        return slots(copied, self.graph.temps, stretched)
