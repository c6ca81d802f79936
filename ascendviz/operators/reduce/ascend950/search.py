"""The size of a tile, built from the inside out: buffers, one cache line, a slab, a chunk, and a wider slab."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_down, round_up
from ascendviz.core.ports import Shape
from ascendviz.operators.reduce.fusion import axis_name
from ascendviz.operators.reduce.rules import Graph
from ascendviz.operators.reduction.slabs import CACHE_BYTES, CACHE_LINE_BYTES

LEVEL_BYTES = 512  # a slab's results up to this size leave the cache 32 levels
SMALLEST_RESULT, LARGEST_RESULT = 512, 16_384
_FLAT_STEP = 4  # between the candidates of a tensor with no reduced axis


class Cut(NamedTuple):
    """It takes `factor` indices of one axis, all of each later axis of that kind, and one index of each earlier."""

    axis: int
    factor: int
    size: int  # padded elements in a piece
    pieces: int

    @property
    def name(self) -> str:
        return axis_name(self.axis)


class Sizes(NamedTuple):
    """The bytes of one input buffer and of one result buffer."""

    tile: int
    result: int


def padded(sizes: Shape, graph: Graph) -> Shape:
    """In UB the last axis fills whole blocks; a kept one, in the narrowest type too."""
    return (*sizes[:-1], round_up(sizes[-1], _unit(sizes, graph)))


def _unit(sizes: Shape, graph: Graph) -> int:
    return BLOCK_BYTES // (graph.narrowest if len(sizes) % 2 else graph.element_bytes)


def result_block(estimate: int) -> int:
    return min(max(round_down(estimate, CACHE_LINE_BYTES), SMALLEST_RESULT), LARGEST_RESULT)


def buffer_sizes(sizes: Shape, graph: Graph, room: int) -> Sizes:
    """Share out what the cache leaves of UB."""
    widening, results = graph.widening, graph.result_buffers
    tiles = graph.in_buffers + graph.work_buffers * widening
    if len(sizes) == 1:
        tile = round_down(room // (tiles + results * widening), CACHE_LINE_BYTES)
        return Sizes(tile, widening * tile)
    result = LARGEST_RESULT
    if length := float(prod(padded(sizes, graph)[1::2])):  # CANN works in binary64 here, and the rounding shows
        result = result_block(int(float(room) / (tiles + results * widening / length) * widening / length))
    return Sizes(round_down((room - results * result) // tiles, CACHE_LINE_BYTES), result)


def room_of(ub_bytes: int) -> int:
    return ub_bytes - CACHE_BYTES


def line_of(sizes: Shape, element_bytes: int) -> tuple[int, int]:
    """Return the last axis that holds more than a cache line, and how many of its indices make one.

    >>> line_of((16, 100, 6), 4)
    (1, 11)
    """
    line, inner = CACHE_LINE_BYTES // element_bytes, 1
    for axis in range(len(sizes) - 1, -1, -1):
        if inner * sizes[axis] > line:
            return axis, ceil_div(line, inner)
        inner *= sizes[axis]
    return 0, sizes[0]


def busy_cores(slabs: int, chunks: int, cores: int) -> int:
    """Return about how many cores these tiles keep fully busy, if every slab has equally many."""
    tiles = slabs * chunks
    busy = tiles // -(-tiles // cores)
    return busy - busy % slabs if busy > slabs else busy


def is_balanced(slabs: int, cores: int) -> bool:
    """At most 5% of the cores' turns are idle."""
    return 20 * slabs >= 19 * round_up(slabs, cores)


def _descending(size: int, high: int, low: int, step: int) -> Iterator[tuple[int, int]]:
    """Yield each number of pieces that multiples of `step` cut an axis into, with the largest that gives it."""
    factor = high - high % step
    while factor >= low:
        pieces = -(-size // factor)
        yield factor, pieces
        factor = (size - 1) // pieces // step * step


class Search:
    """The searches of one case. `line` is what `line_of` gives."""

    def __init__(self, sizes: Shape, graph: Graph, buffers: Sizes, cores: int, line: tuple[int, int]) -> None:
        self.sizes, self.graph, self.buffers, self.cores = sizes, graph, buffers, cores
        self.line_axis, self.line_factor = line
        self.padded, self.last, self.unit = padded(sizes, graph), len(sizes) - 1, _unit(sizes, graph)
        self.capacity = buffers.tile // graph.element_bytes
        self.well_filled = 19 * cores // 20 + 1  # the fewest cores that are more than 95% of the chip
        # While the slab is chosen, R is taken to be cut as finely as the cache line allows.
        axis = self.line_axis
        self.finest = self.cut(axis, self.line_factor) if axis % 2 else self.cut(axis - 1, 1)
        self.most_lanes = self.capacity // self._inner(self.finest.axis)
        if self.last:
            self.most_lanes = min(self.most_lanes, LEVEL_BYTES // graph.widest)
        self.narrow_lanes = CACHE_LINE_BYTES // graph.narrowest  # results of one cache line are always welcome

    def _inner(self, axis: int) -> int:
        return prod(self.padded[axis + 2 :: 2])

    def _outer(self, axis: int) -> int:
        return prod(self.sizes[axis % 2 : axis : 2])

    def cut(self, axis: int, factor: int) -> Cut:
        """Axis -1 stands for R left whole."""
        pieces = 1 if axis < 0 else ceil_div(self.sizes[axis], factor) * self._outer(axis)
        return Cut(axis, factor, factor * self._inner(axis), pieces)

    def slab(self) -> Cut:
        """Grow the slab outwards for as long as the tiles still fill the chip well."""
        lanes, axis = self.most_lanes, self.line_axis - self.line_axis % 2
        while True:
            size, most = self.sizes[axis], lanes // self._inner(axis)
            default = self.line_factor if axis == self.line_axis else 1
            low, high, step = default, size, 1
            if axis == self.last:
                high -= 0 if self.last else (size - default) % _FLAT_STEP
                low, high = round_down(low, self.unit) or 1, round_down(high, self.unit) or 1
                step = self.unit if high > 1 else 1
            factor = self._filling_slab(axis, min(high, most), low, step) or default
            if factor != size or high > most or not axis:
                return self.cut(axis, factor)
            axis -= 2

    def _filling_slab(self, axis: int, high: int, low: int, step: int) -> int | None:
        """Tail A takes the widest slab that fills the chip well; tail R the narrowest of those that fill it best."""
        size, outer, chunks, cores = self.sizes[axis], self._outer(axis), self.finest.pieces, self.cores
        if self.last % 2 == 0:
            for factor, pieces in _descending(size, high, low, step):
                if busy_cores(outer * pieces, chunks, cores) >= self.well_filled:
                    return factor
            return None
        best, most = None, self.well_filled - 1
        for factor in range(low, high + 1):
            if (busy := busy_cores(outer * -(-size // factor), chunks, cores)) > most:
                best, most = factor, busy
                if busy == cores:
                    break
        return best

    def chunk_axis(self, slab: Cut) -> int:
        """Return the innermost reduced axis that does not fit whole beside a slab, or -1."""
        axis = self.finest.axis
        while axis > 0 and slab.size * self.padded[axis] * self._inner(axis) <= self.capacity:
            axis -= 2
        return axis

    def longest_chunk(self, slab: Cut, axis: int) -> int:
        factor = min(self.capacity // (slab.size * self._inner(axis)), self.sizes[axis])
        return round_down(factor, self.unit) if axis == self.last else factor

    def chunk(self, slab: Cut, axis: int, longest: int) -> Cut:
        """Shorten the chunk until the tiles fill the chip well, if they ever do."""
        slabs, cores, outer = slab.pieces, self.cores, self._outer(axis)
        low, step = (self.line_factor if axis == self.line_axis else 1) + 1, 1
        if axis == self.last:
            low, step = self.line_factor, self.unit
        if slabs > cores or round_down(cores, slabs) >= self.well_filled:
            for factor, pieces in _descending(self.sizes[axis], longest, low, step):
                if busy_cores(slabs, outer * pieces, cores) >= self.well_filled:
                    return self.cut(axis, factor)
        return self.cut(axis, longest)

    def lanes_beside(self, chunk: Cut) -> int:
        return min(self.capacity // chunk.size, self.buffers.result // self.graph.widest)

    def widened(self, slab: Cut, chunk: Cut) -> Cut:
        """Give the spare room to the widest slab that is narrow or balanced."""
        lanes = self.lanes_beside(chunk)
        axis, factor, low = slab.axis, slab.factor, slab.factor + 1
        while True:
            size, inner, step = self.sizes[axis], self._inner(axis), self.unit if axis == self.last else 1
            high, most = round_up(size, step) if low <= size else 0, lanes // inner
            if high > most or not axis:
                break
            axis, factor, low = axis - 2, 1, 1
        high, outer = min(high, most), self._outer(axis)
        if (narrow := round_down(min(high, self.narrow_lanes // inner), step)) >= low:
            factor, low = narrow, narrow + 1
        candidates = _descending(size, high, low, step)
        return self.cut(axis, next((f for f, pieces in candidates if is_balanced(outer * pieces, self.cores)), factor))
