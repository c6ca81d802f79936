"""Which core copies which part of y. Every tile is one run of y's flat elements."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

from ascendviz.core.arithmetic import ceil_div, extent, piece, ravel
from ascendviz.core.boxes import Box, flat_boxes, point
from ascendviz.core.tiles import Axes, Interleaved, Schedule, Tile, regions
from ascendviz.operators.strided_slice.rules import Selection


@dataclass(frozen=True)
class _Copying(Schedule):
    selection: Selection
    element_bytes: int

    @cached_property
    def owned(self) -> Axes:
        return Axes.numbered("y", self.selection.shape)

    @cached_property
    def partner(self) -> Axes:
        return Axes.numbered("x", self.selection.sizes)

    def partners(self, element: tuple[int, ...]) -> list[Box]:
        return [point(self.selection.source(element))]

    def _tile(self, core: int, index: int, run: range, gap_axis: int | None = None) -> Tile:
        reads = regions("x", [self._source(box, gap_axis) for box in flat_boxes(self.selection.counts, run)])
        writes = regions("y", flat_boxes(self.selection.shape, run))
        loaded, stored = sum(region.size for region in reads), extent(run)
        is_tail = stored < self.full_tile
        return Tile(core, index, reads, writes, is_tail, loaded * self.element_bytes, stored * self.element_bytes)

    def _source(self, picks: Box, gap_axis: int | None) -> Box:
        """Return the box of x behind a box of picks, lowest index first, with the gaps on `gap_axis` filled."""
        spans = []
        for axis, (span, places) in enumerate(zip(self.selection.ranges, picks, strict=True)):
            low, high = sorted((span[places.start], span[places.stop - 1]))
            spans.append(range(low, high + 1, 1 if axis == gap_axis or low == high else abs(span.step)))
        return tuple(spans)


@dataclass(frozen=True)
class Threads(_Copying, Interleaved):
    """SIMT, and the empty template, which has no runs."""

    cores: int
    threads: int

    @property
    def full_tile(self) -> int:
        return self.threads

    def tile(self, core: int, index: int) -> Tile:
        return self._tile(core, index, self.run(core, index))


@dataclass(frozen=True)
class Blocks(_Copying):
    """Flat y is cut into groups, a group into cores' blocks, a block into lines, and a line into tiles."""

    group: int  # elements under one index of the axes before blkIndex
    block: int  # elements of a core that has no short piece
    line: int  # elements after which the tiles start afresh
    tile_elements: int
    gap_axis: int | None  # the axis of x on which a gather loads the unwanted elements too

    @property
    def full_tile(self) -> int:
        return self.tile_elements

    @cached_property
    def _pieces(self) -> int:
        return ceil_div(self.group, self.block)

    @cached_property
    def _groups(self) -> int:
        return prod(self.selection.shape) // self.group

    @cached_property
    def _tiles_per_line(self) -> int:
        return ceil_div(self.line, self.tile_elements)

    @property
    def total_tiles(self) -> int:
        return self._groups * ((self._pieces - 1) * self.count(0) + self.count(self._pieces - 1))

    def load(self, core: int) -> int:
        return extent(self._block_of(core))

    def count(self, core: int) -> int:
        lines, rest = divmod(self.load(core), self.line)
        return lines * self._tiles_per_line + ceil_div(rest, self.tile_elements)

    def tile(self, core: int, index: int) -> Tile:
        line, place = divmod(index, self._tiles_per_line)
        block, within = self._block_of(core), piece(place, self.tile_elements, self.line)
        start = block.start + line * self.line
        return self._tile(core, index, range(start + within.start, min(start + within.stop, block.stop)), self.gap_axis)

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        group, offset = divmod(ravel(element, self.selection.shape), self.group)
        place, offset = divmod(offset, self.block)
        line, offset = divmod(offset, self.line)
        return group * self._pieces + place, line * self._tiles_per_line + offset // self.tile_elements

    def share(self, core: int) -> list[Box]:
        return flat_boxes(self.selection.shape, self._block_of(core))

    def _block_of(self, core: int) -> range:
        group, place = divmod(core, self._pieces)
        if group >= self._groups:
            return range(0)
        within = piece(place, self.block, self.group)
        return range(group * self.group + within.start, group * self.group + within.stop)
