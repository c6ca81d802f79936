"""Who does what: a deal of blocks to cores, and a map from a block to each tensor's boxes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod
from typing import overload

from ascendviz.core.access import Access, Follows, Pass, Tied, Visit
from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, clip, corner, point, reshaped, subtract, volume
from ascendviz.core.case import Tensor
from ascendviz.core.deals import Deal, Turns
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.tiles import Axes, Region, Tile

Place = tuple[int, int]  # a core, and a tile's index on it
_MOST_WALKED = 4096  # blocks, in looking for the cores of a scattered deal


class Schedule:
    """Tiles, owners and byte counts all follow from the deal and the maps, and are computed when asked for.

    The tiles divide the `owned` tensor: the first output or, for a reduction, an input.
    """

    def __init__(
        self,
        deal: Deal,
        accesses: Sequence[Access],
        inputs: Mapping[str, Tensor],
        outputs: Mapping[str, Tensor],
        *,
        owned: str | None = None,
        passes: Sequence[Pass] = (),
        axes: Sequence[Axes] = (),
    ) -> None:
        self.deal, self.grid, self.passes = deal, deal.grid, tuple(passes)
        self.tensors = {**inputs, **outputs}
        self.accesses = {access.tensor: access for access in accesses}
        self.reads = tuple(name for name in self.accesses if name not in outputs)
        self.writes = tuple(name for name in self.accesses if name in outputs)
        self.axes = {name: Axes.numbered(name, t.shape) for name, t in self.tensors.items()} | {
            named.tensor: named for named in axes
        }
        self.owned = self.axes[owned or next(iter(outputs))]
        self.views = {
            access.tensor: Tied(access.dimensions, self.grid)
            for access in (*accesses, *(earlier.leaves for earlier in passes))
            if not isinstance(access.dimensions, Follows)
        }
        for name in self.accesses:
            if name not in self.axes:
                raise ValueError(f"the case has no tensor {name!r}; it has {', '.join(self.axes)}")
            if name in self.views and prod(self.views[name].shape) != prod(shape := self.axes[name].shape):
                raise ValueError(f"{name} has the shape {shape}, so it cannot be seen as {self.views[name].shape}")

    @property
    def is_reduction(self) -> bool:
        return self.owned.tensor not in self.writes

    @property
    def is_combined(self) -> bool:
        """Several tiles may add to one element of the owned tensor."""
        return self.owned.tensor in self.writes and self.accesses[self.owned.tensor].combine is not None

    @cached_property
    def _owned_view(self) -> Tied:
        """Where no tile touches the owned tensor, as when it is empty, the grid's own space stands for it."""
        return self.views.get(self.owned.tensor) or Tied(self.grid.names, self.grid)

    @cached_property
    def full_tile(self) -> int:
        """The elements of the owned tensor in a tile that is no tail."""
        return prod(self._owned_view.full_block) if prod(self.owned.shape) else 0

    @property
    def round_length(self) -> int | None:
        """If cores take turns at runs of flat elements, as SIMT threads do, the elements of one round."""
        is_flat = self._owned_view.axes == (0,) and len(self.grid.sizes) == 1
        return self.deal.cores * self.full_tile if is_flat and isinstance(self.deal, Turns) else None

    def boxes(self, tensor: str, block: Box) -> list[Box]:
        """Return what a block reads or writes of a tensor, on that tensor's own axes."""
        if (access := self.accesses.get(tensor)) is None:
            return []
        if access.once_along and block[self.grid.names.index(access.once_along)].start:
            return []
        if isinstance(access.dimensions, Follows):
            return [box for box in access.dimensions.needed(self.boxes(self.owned.tensor, block)) if all(box)]
        view = self.views[tensor]
        return reshaped(view.box(block), view.shape, self.axes[tensor].shape)

    def regions(self, tensor: str, element: tuple[int, ...]) -> list[Box]:
        """Return the parts of the grid's space that read or write one element of a tensor."""
        if (access := self.accesses.get(tensor)) is None or not self.grid.count:
            return []
        if isinstance(access.dimensions, Follows):
            users = access.dimensions.users(element)
            regions = [region for box in users for region in self._owned_view.regions(box, self.owned.shape)]
        else:
            regions = self.views[tensor].regions(point(element), self.axes[tensor].shape)
        if access.once_along:
            axis = self.grid.names.index(access.once_along)
            return [(*region[:axis], range(1), *region[axis + 1 :]) for region in regions]
        return regions

    def tile(self, core: int, index: int) -> Tile:
        block = self.deal.block(core, index)
        reads, bytes_in = self._moves(self.reads, core, index, block)
        writes, bytes_out = self._moves(self.writes, core, index, block)
        is_tail = volume(self._owned_view.box(block)) < prod(self._owned_view.full_block)
        return Tile(core, index, reads, writes, is_tail, bytes_in, bytes_out, block)

    def bytes_moved(self, core: int, index: int) -> int:
        """Return a tile's bytes in and out together. That is much quicker than making the tile."""
        block, moved = self.deal.block(core, index), 0
        for name, access in self.accesses.items():
            is_plain = name in self.views and not (access.traffic or access.once_along)
            boxes = [self.views[name].box(block)] if is_plain else self.boxes(name, block)
            moved += self._bytes(access, core, index, block, boxes)
        return moved

    def _moves(self, tensors: Sequence[str], core: int, index: int, block: Box) -> tuple[tuple[Region, ...], int]:
        regions, moved = [], 0
        for name in tensors:
            boxes = self.boxes(name, block)
            regions += [Region(name, box) for box in boxes]
            moved += self._bytes(self.accesses[name], core, index, block, boxes)
        return tuple(regions), moved

    def _bytes(self, access: Access, core: int, index: int, block: Box, boxes: list[Box]) -> int:
        size = sum(map(volume, boxes)) * ELEMENT_BYTES[self.tensors[access.tensor].dtype]
        if access.traffic:
            return access.traffic(Visit(core, index, block, boxes, size))
        if access.is_resident and index:
            return 0
        return size * (1 + sum(access.tensor in earlier.reads for earlier in self.passes)) if self.passes else size

    def locate(self, element: tuple[int, ...]) -> Place:
        """Return the place of the tile that holds an element of the owned tensor; of several, the one that starts."""
        return self.deal.place(corner(self.regions(self.owned.tensor, element)[0]))

    def depth(self, block: Box) -> tuple[float, float] | None:
        """If a block computes only a part of each of its results, return where that starts and stops, from 0 to 1."""
        if self.is_combined:
            for axis, (span, size) in enumerate(zip(block, self.grid.sizes, strict=True)):
                if axis not in self._owned_view.axes and extent(span) < size:
                    return span.start / size, span.stop / size
        return None

    def share(self, core: int) -> list[Box] | None:
        """Return all that a core owns as a few boxes, or None if its tiles are too scattered."""
        if (blocks := self.deal.share(core)) is None:
            return None
        return [box for block in blocks for box in self.boxes(self.owned.tensor, block)]

    def load(self, core: int) -> int:
        """Return a core's work, in elements of the owned tensor; one that it shares with others counts in part."""
        work = self.deal.load(core)
        return work and max(1, work * prod(self._owned_view.shape) // prod(self.grid.sizes))

    def linked(self, tensor: str, element: tuple[int, ...], other: str) -> list[Box]:
        """Return the elements of `other` that an element of `tensor` is made from, or goes into."""
        regions = self.regions(tensor, element)
        for earlier in self.passes:
            if other in earlier.reads or tensor in earlier.reads:
                view = self.views[earlier.leaves.tensor]
                regions = [view.region(view.box(region)) for region in regions]
        return list(dict.fromkeys(box for region in regions for box in self.boxes(other, region)))

    def places_in(self, regions: Sequence[Box]) -> Iterator[Place]:
        """Yield each tile that meets some parts of the grid's space, once."""
        uncovered = list(regions)
        while uncovered:
            place = self.deal.place(corner(uncovered[0]))
            yield place
            block = self.deal.block(*place)
            uncovered = [part for rest in uncovered for part in subtract(rest, block)]

    def cores_in(self, regions: Sequence[Box], launched: int) -> tuple[list[int], bool]:
        """Return the cores whose tiles meet some parts of the grid's space, and whether that is surely all of them."""
        if self.deal.share(0) is not None:
            shares = ((core, self.deal.share(core) or ()) for core in range(launched))
            return [core for core, share in shares if any(clip(box, r) for box in share for r in regions)], True
        cores, places = set[int](), self.places_in(regions)
        for core, _ in islice(places, _MOST_WALKED):
            cores.add(core)
            if len(cores) == self.deal.busy:
                return sorted(cores), True
        return sorted(cores), next(places, None) is None


@dataclass(frozen=True)
class Tiles(Sequence[Tile]):
    """One core's tiles, each computed when asked for."""

    schedule: Schedule
    core: int
    places: range

    def __len__(self) -> int:
        return extent(self.places)

    @overload
    def __getitem__(self, place: int) -> Tile: ...

    @overload
    def __getitem__(self, place: slice) -> "Tiles": ...

    def __getitem__(self, place: int | slice) -> "Tile | Tiles":
        if isinstance(place, slice):
            return Tiles(self.schedule, self.core, self.places[place])
        if not -extent(self.places) <= place < extent(self.places):
            raise IndexError(f"core {self.core} has no tile {place}; it has {extent(self.places)}")
        return self.schedule.tile(self.core, self.places[place])

    def __iter__(self) -> Iterator[Tile]:
        return (self.schedule.tile(self.core, place) for place in self.places)

    def __contains__(self, tile: object) -> bool:
        return (
            isinstance(tile, Tile) and tile.index in self.places and tile == self.schedule.tile(self.core, tile.index)
        )

    def __repr__(self) -> str:
        return f"<{extent(self.places):,} tiles of core {self.core}>"
