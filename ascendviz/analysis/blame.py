"""Which tiles hold an output's wrong elements, and where in those tiles they lie."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, reduce
from math import prod

import numpy as np

from ascendviz.analysis.runs import place_in_run
from ascendviz.analysis.simulate import tile_kernel
from ascendviz.core.arithmetic import BLOCK_BYTES, extent, unravel
from ascendviz.core.boxes import Box, clip, corner, volume
from ascendviz.core.plan import Plan
from ascendviz.core.tiles import Interleaved, Tile
from ascendviz.operators.kernels.tile_reads import Slab, part

MAX_TILES = 100_000  # past this many, a fault is not one of particular tiles, and mapping it only takes time
MOST_EDGE_SHARE = 0.8  # of a tile; a border that takes more is no border
EDGES = ("start", "end", "either")


@dataclass
class Blame:
    plan: Plan
    output: str
    counts: Counter[tuple[int, int]] = field(default_factory=Counter)  # wrong elements by (core, index)
    is_complete: bool = True
    only_tails: bool = True
    # Each is the most, over the wrong elements, of how many elements deep they lie.
    from_run_end: int = 0
    from_edge: dict[str, int] = field(default_factory=lambda: dict.fromkeys(EDGES, 0))
    longest_run: int = 0
    largest_box: Box | None = None

    @property
    def cores(self) -> list[int]:
        return sorted({core for core, _ in self.counts})


@dataclass
class TileBlame(Blame):
    """For tiles that write the output."""

    is_all_over: bool = False  # a full tile is wrong too deep inside for any pattern, so depths no longer matter

    @cached_property
    def has_windows(self) -> bool:
        return hasattr(tile_kernel(self.plan), "without_halo")

    @cached_property
    def cut_axes(self) -> list[int]:
        """The axes along which a tile has edges and an inside; none if tiles are runs of flat elements."""
        schedule = self.plan.schedule
        if not self.has_windows or isinstance(schedule, Interleaved):
            return []
        box, shape = schedule.tile(0, 0).boxes(self.output)[0], schedule.owned.shape
        return [axis for axis in schedule.owned.plane if 1 < extent(box[axis]) < shape[axis]]

    def add(self, block: Box, is_wrong: np.ndarray) -> None:
        """Take a block's mismatches, tile by tile. This clears the flat mask `is_wrong`."""
        schedule, shape = self.plan.schedule, tuple(map(extent, block))
        origin, position = corner(block), 0
        while is_wrong[position := position + int(is_wrong[position:].argmax())]:
            place = schedule.locate(tuple(a + b for a, b in zip(origin, unravel(position, shape), strict=True)))
            if len(self.counts) >= MAX_TILES and place not in self.counts:
                self.is_complete = False
                return
            tile = schedule.tile(*place)
            self.only_tails &= tile.is_tail
            for box in tile.boxes(self.output):
                if (shared := clip(box, block)) is not None:
                    local = tuple(range(s.start - o, s.stop - o) for s, o in zip(shared, origin, strict=True))
                    marks = part(is_wrong.reshape(shape), local)
                    self._add_part(tile, box, shared, marks)
                    marks[...] = False

    def _add_part(self, tile: Tile, box: Box, shared: Box, marks: np.ndarray) -> None:
        if not (count := int(np.count_nonzero(marks))):
            return
        self.counts[tile.core, tile.index] += count
        if not self.is_all_over:
            self._measure_depths(tile, box, shared, marks)
            is_deep = self.from_run_end > BLOCK_BYTES and min(map(self.edge_share, EDGES)) > MOST_EDGE_SHARE
            self.is_all_over = is_deep and not tile.is_tail

    def _measure_depths(self, tile: Tile, box: Box, shared: Box, marks: np.ndarray) -> None:
        if self.largest_box is None or volume(box) > volume(self.largest_box):
            self.largest_box = box
        local: tuple[np.ndarray, ...] = np.indices(marks.shape, sparse=True)
        index = [positions + span.start for positions, span in zip(local, shared, strict=True)]

        def deepest(depths: np.ndarray) -> int:
            return int(np.broadcast_to(depths, marks.shape)[marks].max())

        place, length = place_in_run(index, box, tile.boxes(self.output), self.plan.schedule.owned.shape)
        self.longest_run = max(self.longest_run, length)
        self.from_run_end = max(self.from_run_end, deepest(length - place))
        places = [(index[axis] - box[axis].start, extent(box[axis])) for axis in self.cut_axes] or [(place, length)]
        start = reduce(np.minimum, (offset + 1 for offset, _ in places))
        end = reduce(np.minimum, (size - offset for offset, size in places))
        for edge, depths in zip(EDGES, (start, end, np.minimum(start, end)), strict=True):
            self.from_edge[edge] = max(self.from_edge[edge], deepest(depths))

    def edge_share(self, edge: str) -> float:
        """Return how much of a tile lies as near this edge as the wrong elements do."""
        box = self.largest_box or ()
        sizes = [extent(box[axis]) for axis in self.cut_axes] or [self.longest_run]
        depth = self.from_edge[edge] * (2 if edge == "either" else 1)
        return 1 - prod(max(0, 1 - depth / size) for size in sizes)


@dataclass
class SlabBlame(Blame):
    """For a reduction. A wrong sum cannot tell which of its chunks is at fault, so all of them are blamed."""

    slabs: dict[Slab, int] = field(default_factory=dict)  # wrong channels, for each core of a slab

    def add(self, block: Box, is_wrong: np.ndarray) -> None:
        channels = np.flatnonzero(is_wrong) + block[0].start
        slabs = list(tile_kernel(self.plan).slabs(self.plan))
        for slab in slabs:
            first, stop = np.searchsorted(channels, (slab.channels.start, slab.channels.stop))
            if first == stop:
                continue
            self.slabs[slab] = self.slabs.get(slab, 0) + int(stop - first)
            self.only_tails &= extent(slab.channels) < extent(slabs[0].channels)
            self.longest_run = extent(slabs[0].channels)
            self.from_run_end = max(self.from_run_end, slab.channels.stop - int(channels[first]))
            kept = slab.tiles[: max(0, MAX_TILES - len(self.counts))]
            self.is_complete &= kept == slab.tiles
            self.counts.update({(slab.core, index): int(stop - first) for index in kept})

    @property
    def cores(self) -> list[int]:
        return sorted({slab.core for slab in self.slabs})

    def narrow_to_tails(self) -> None:
        self.only_tails = True
        self.counts = Counter({key: n for key, n in self.counts.items() if self.plan.schedule.tile(*key).is_tail})
