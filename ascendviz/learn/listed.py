"""A deal whose blocks are listed one by one, as a user's tiling gives them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, merged, volume
from ascendviz.core.deals import MOST_LISTED_BLOCKS, Deal, Runs, Turns
from ascendviz.core.grid import Grid

_Place = tuple[int, int]


class _Slabs(NamedTuple):
    """One axis, cut wherever a block starts. Each slab holds the next axis's slabs or, on the last, one block."""

    starts: list[int]
    inside: list["_Slabs | _Place"]


class Listed:
    """The blocks cover the grid's space exactly once, but need not keep to its lines."""

    def __init__(self, grid: Grid, cores: Sequence[Sequence[Box]]) -> None:
        self.grid, self.cores = grid, cores
        self.busy = sum(map(bool, cores))

    def _own(self, core: int) -> Sequence[Box]:
        return self.cores[core] if core < len(self.cores) else ()

    def count(self, core: int) -> int:
        return len(self._own(core))

    def block(self, core: int, index: int) -> Box:
        return self.cores[core][index]

    def place(self, point: Sequence[int]) -> _Place:
        found = self._index
        while isinstance(found, _Slabs):
            found, point = found.inside[bisect_right(found.starts, point[0]) - 1], point[1:]
        return found

    def share(self, core: int) -> list[Box] | None:
        if self._shares is None:
            return None
        return self._shares[core] if core < len(self.cores) else []

    def load(self, core: int) -> int:
        return sum(map(volume, self._own(core)))

    @cached_property
    def _shares(self) -> list[list[Box]] | None:
        joined = list(map(merged, self.cores))
        return joined if sum(map(len, joined)) <= max(MOST_LISTED_BLOCKS, 3 * len(joined)) else None

    @cached_property
    def _index(self) -> _Slabs | _Place:
        return self._slabs([(core, index) for core, boxes in enumerate(self.cores) for index in range(len(boxes))], 0)

    def _slabs(self, places: list[_Place], axis: int) -> _Slabs | _Place:
        if len(places) == 1:
            return places[0]
        spans = [self.block(*place)[axis] for place in places]
        starts = sorted({span.start for span in spans})
        crossing: list[list[_Place]] = [[] for _ in starts]
        for place, span in zip(places, spans, strict=True):
            for slab in range(bisect_left(starts, span.start), bisect_left(starts, span.stop)):
                crossing[slab].append(place)
        return _Slabs(starts, [self._slabs(inside, axis + 1) for inside in crossing])


def deal_of(shape: Sequence[int], cores: Sequence[Sequence[Box]]) -> Deal:
    """The largest tile is the grid's full block. A deal in closed form is preferred, as it is drawn better."""
    largest = max(chain(*cores), key=volume, default=(range(1),) * len(shape))
    grid = Grid(**{f"d{axis}": (size, extent(largest[axis])) for axis, size in enumerate(shape)})
    if grid.count == sum(map(len, cores)) > len(cores):
        for deal in (Turns(grid, len(cores)), Runs(grid, len(cores))):
            if all(_gives(deal, core, boxes) for core, boxes in enumerate(cores)):
                return deal
    return Listed(grid, cores)


def _gives(deal: Deal, core: int, boxes: Sequence[Box]) -> bool:
    return deal.count(core) == len(boxes) and all(box == deal.block(core, index) for index, box in enumerate(boxes))
