"""All that the tiling works out for one case, and the tiling data and key that follow from it."""

from math import prod
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, float32
from ascendviz.core.grid import Grid
from ascendviz.core.ports import Shape
from ascendviz.operators.reduce.ascend950.search import Cut, Search
from ascendviz.operators.reduce.fusion import axis_name, with_fillers
from ascendviz.operators.reduce.rules import Reduction
from ascendviz.operators.reduction.slabs import CACHE_LINE_BYTES, Slabs

_SLOTS = 9
_NUMBERS = """factorACntPerCore factorATotalCnt ubFactorA factorRCntPerCore factorRTotalCnt ubFactorR groupR outSize
basicBlock resultBlock coreNum realCoreNum useNddma meanVar"""
_ARRAYS = "shape stride dstStride sliceNum sliceShape sliceStride"
BLANK = dict.fromkeys(_NUMBERS.split(), 0) | {"meanVar": 0.0} | dict.fromkeys(_ARRAYS.split(), (0,) * _SLOTS)


def grid_of(sizes: Shape, cut: Cut, first: int) -> Grid:
    """Return the pieces of a cut, over the axes of its kind from `first` on."""
    return Grid(
        **{
            axis_name(axis): (size, size if axis > cut.axis else min(size, cut.factor) if axis == cut.axis else 1)
            for axis, size in enumerate(sizes)
            if axis >= first and axis % 2 == cut.axis % 2
        }
    )


class Layout(NamedTuple):
    x: Reduction
    fused: Shape  # without fillers; if R = 0, the search has other sizes, those of a flat y
    search: Search
    first_slab: Cut  # before it was widened
    slab: Cut
    chunk: Cut
    slabs: Slabs

    @property
    def block_dim(self) -> int:
        return self.slabs.split.busy

    @property
    def merge_pieces(self) -> int:
        """The merge takes one register of outputs at a time."""
        return ceil_div(self.x.kept * self.x.graph.widest, CACHE_LINE_BYTES)

    @property
    def pieces_per_core(self) -> int:
        """They are dealt to all the chip's cores, launched or not."""
        return ceil_div(self.merge_pieces, self.search.cores)

    @property
    def is_packed(self) -> bool:
        """The N-dimensional copy engine loads short runs tightly, instead of padding each to a block."""
        search, block = self.search, BLOCK_BYTES // self.x.graph.element_bytes
        if search.sizes[-1] >= block:
            return False
        if (search.last - search.line_axis, search.line_factor) > (2, 1):
            return True
        cut = self.chunk if search.last % 2 else self.slab
        return cut.factor * prod(search.sizes[cut.axis + 2 :: 2]) <= block

    def tiling_data(self) -> dict[str, Any]:
        search, slab, chunk, slabs, x = self.search, self.slab, self.chunk, self.slabs, self.x
        sizes, former = search.sizes, with_fillers(self.fused)
        fillers, strides = len(former) - len(self.fused), [prod(former[axis + 1 :]) for axis in range(len(former))]
        arrays = {
            "shape": sizes,
            "stride": strides,
            "dstStride": [prod(sizes[axis + 2 - axis % 2 :: 2]) for axis in range(len(sizes))],
            "sliceNum": [1] * len(former),
            "sliceShape": (sizes[0], *former[1:]),
            "sliceStride": [strides[fillers]] * fillers + strides[fillers:],
        }
        return {
            "factorACntPerCore": ceil_div(slabs.split.length, chunk.pieces),
            "factorATotalCnt": slab.pieces,
            "ubFactorA": slab.factor,
            "factorRCntPerCore": slabs.run_length,
            "factorRTotalCnt": chunk.pieces,
            "ubFactorR": chunk.factor,
            "groupR": slabs.groups,
            "outSize": x.kept,
            "basicBlock": search.buffers.tile,
            "resultBlock": search.buffers.result,
            "coreNum": search.cores,
            "realCoreNum": self.block_dim,
            "useNddma": int(not x.reduced or self.is_packed),
            "meanVar": float32(1 / float(x.reduced or 1)),
        } | {name: (*values, *[0] * (_SLOTS - len(values))) for name, values in arrays.items()}
