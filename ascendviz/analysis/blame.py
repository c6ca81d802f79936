"""Which tiles hold an output's wrong elements, and where in those tiles they lie."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import islice
from math import prod
from typing import NamedTuple

import numpy as np

from ascendviz.analysis.runs import place_in_run
from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, extent, ravel, unravel
from ascendviz.core.boxes import Box, clip, corner, volume, within
from ascendviz.core.plan import Plan
from ascendviz.core.tiles import Tile
from ascendviz.operators.arrays import part

MAX_TILES = 100_000  # past this many, a fault is not one of particular tiles, and mapping it only takes time
MAX_SLABS = 4096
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
        return self.plan.operator.values.window_faults is not None

    @cached_property
    def cut_axes(self) -> list[int]:
        """The axes along which a tile has edges and an inside; none if tiles are runs of flat elements."""
        schedule = self.plan.schedule
        if not self.has_windows or schedule.round_length:
            return []
        box, shape = schedule.tile(0, 0).boxes(self.output)[0], schedule.owned.shape
        return [axis for axis in schedule.owned.plane if 1 < extent(box[axis]) < shape[axis]]

    def add(self, block: Box, is_wrong: np.ndarray) -> None:
        """Take a block's mismatches, tile by tile. This clears the flat mask `is_wrong`."""
        schedule, marks = self.plan.schedule, is_wrong.reshape(tuple(map(extent, block)))
        for element in _wrong_elements(block, is_wrong):
            place = schedule.locate(element)
            if len(self.counts) >= MAX_TILES and place not in self.counts:
                self.is_complete = False
                return
            tile = schedule.tile(*place)
            self.only_tails &= tile.is_tail
            for box in tile.boxes(self.output):
                if (shared := clip(box, block)) is not None:
                    self._add_part(tile, box, shared, own := part(marks, within(shared, block)))
                    own[...] = False

    def _add_part(self, tile: Tile, box: Box, shared: Box, marks: np.ndarray) -> None:
        if not (count := int(np.count_nonzero(marks))):
            return
        schedule, places = self.plan.schedule, [(tile.core, tile.index)]
        if schedule.depth(tile.block):  # any of the tiles that add to these elements may be at fault
            places = list(schedule.places_in(schedule.regions(self.output, corner(box))))
        self.counts.update(dict.fromkeys(places, count))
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


class Slab(NamedTuple):
    """A part of an output that some tiles make together."""

    number: int
    boxes: tuple[Box, ...]
    cores: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(map(volume, self.boxes))


@dataclass
class SlabBlame(Blame):
    """For an output that the tiles do not divide, such as a sum. A wrong value blames all the tiles behind it."""

    slabs: Counter[Slab] = field(default_factory=Counter)  # wrong elements in each

    def add(self, block: Box, is_wrong: np.ndarray) -> None:
        """Take a block's mismatches, slab by slab. This clears the flat mask `is_wrong`."""
        schedule, marks = self.plan.schedule, is_wrong.reshape(tuple(map(extent, block)))
        view, shape = schedule.views[self.output], self.plan.outputs[self.output].shape
        self.longest_run = volume(view.box(schedule.deal.block(0, 0)))
        for element in _wrong_elements(block, is_wrong):
            if len(self.slabs) >= MAX_SLABS:
                self.is_complete = False
                return
            first = schedule.deal.block(*next(schedule.places_in(schedule.regions(self.output, element))))
            boxes, region = schedule.boxes(self.output, first), view.region(view.box(first))
            wrong = 0
            for box in boxes:
                if (shared := clip(box, block)) is not None:
                    wrong += int(np.count_nonzero(own := part(marks, within(shared, block))))
                    own[...] = False
            start = ravel(corner(boxes[0]), shape)
            slab = Slab(self._number(region), tuple(boxes), tuple(schedule.cores_in([region], self.plan.block_dim)[0]))
            self.slabs[slab] += wrong
            self.only_tails &= slab.size < self.longest_run
            self.from_run_end = max(self.from_run_end, start + slab.size - ravel(element, shape))
            places = schedule.places_in([region])
            self.counts.update(dict.fromkeys(islice(places, max(0, MAX_TILES - len(self.counts))), wrong))
            self.is_complete &= next(places, None) is None

    def _number(self, region: Box) -> int:
        grid = self.plan.schedule.grid
        kept = [axis for axis in self.plan.schedule.views[self.output].axes if axis is not None]
        return ravel([ceil_div(region[a].start, grid.lengths[a]) for a in kept], [grid.counts[a] for a in kept])

    @property
    def cores(self) -> list[int]:
        return sorted({core for slab in self.slabs for core in slab.cores})

    def narrow_to_tails(self) -> None:
        self.only_tails = True
        self.counts = Counter({key: n for key, n in self.counts.items() if self.plan.schedule.tile(*key).is_tail})


def _wrong_elements(block: Box, is_wrong: np.ndarray) -> Iterator[tuple[int, ...]]:
    """Yield the first element that is still marked, until the caller has cleared them all."""
    shape, position = tuple(map(extent, block)), 0
    while is_wrong[position := position + int(is_wrong[position:].argmax())]:
        yield tuple(start + offset for start, offset in zip(corner(block), unravel(position, shape), strict=True))
