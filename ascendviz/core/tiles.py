"""Tiles, and the schedule that deals them to cores. Nothing here lists tiles: there can be 10**14."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import overload

from ascendviz.core.arithmetic import ceil_div, extent, largest, piece, ravel
from ascendviz.core.boxes import Box, box_text, volume


@dataclass(frozen=True)
class Region:
    """A non-empty box of one tensor, on that tensor's own axes. `array[region.index]` selects it."""

    tensor: str
    box: Box

    @property
    def index(self) -> tuple[slice, ...]:
        return tuple(slice(span.start, span.stop, span.step) for span in self.box)

    @property
    def size(self) -> int:
        return volume(self.box)

    def __str__(self) -> str:
        return box_text(self.tensor, self.box)


def regions(tensor: str, boxes: Sequence[Box]) -> tuple[Region, ...]:
    """Name some boxes, leaving out the empty ones."""
    return tuple(Region(tensor, box) for box in boxes if all(box))


@dataclass(frozen=True)
class Tile:
    """One piece of work. `index` is its place in its core's order.

    A tile that is no box on a tensor's axes has several regions of that tensor.
    """

    core: int
    index: int
    reads: tuple[Region, ...]
    writes: tuple[Region, ...]
    is_tail: bool  # smaller than a full tile
    bytes_in: int  # requested from GM
    bytes_out: int  # written to GM

    def boxes(self, tensor: str) -> list[Box]:
        """Return the parts of `tensor` that this tile reads or writes."""
        return [region.box for region in (*self.reads, *self.writes) if region.tensor == tensor]


@dataclass(frozen=True)
class Axes:
    """How to draw a tensor: its shape, its axes' names, and the two that make the most natural picture."""

    tensor: str
    shape: tuple[int, ...]
    names: tuple[str, ...]
    plane: tuple[int, ...]  # (rows, columns); fewer below rank 2

    @classmethod
    def numbered(cls, tensor: str, shape: tuple[int, ...]) -> "Axes":
        """For axes with no meaning of their own: d0, d1, …, drawn on the last two that are longer than 1."""
        axes = range(len(shape))
        plane = sorted(sorted(axes, key=lambda axis: (shape[axis] > 1, axis))[-2:])
        return cls(tensor, shape, tuple(f"d{axis}" for axis in axes), tuple(plane))


class Schedule(ABC):
    """Who does what. Each element of the `owned` tensor lies in exactly one tile."""

    @property
    @abstractmethod
    def owned(self) -> Axes:
        """The tensor that the tiles divide: the output or, for a reduction, the input."""

    @property
    @abstractmethod
    def partner(self) -> Axes:
        """The other tensor worth drawing: the one read with a halo or, for a reduction, the output."""

    @property
    @abstractmethod
    def full_tile(self) -> int:
        """Elements of `owned` in a tile that is no tail."""

    @abstractmethod
    def count(self, core: int) -> int:
        """Return the core's number of tiles: 0 for any idle core of the chip, launched or not."""

    @abstractmethod
    def tile(self, core: int, index: int) -> Tile: ...

    @abstractmethod
    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        """Return (core, index) of the tile that holds this element of `owned`."""

    @abstractmethod
    def share(self, core: int) -> list[Box]:
        """Return all that the core owns as a few boxes. Not asked of an `Interleaved` schedule."""

    @abstractmethod
    def partners(self, element: tuple[int, ...]) -> list[Box]:
        """Return the elements of `partner` that this element of `owned` is made from, or goes to."""

    def busy_cores(self, launched: int) -> int:
        """Return how many cores have a tile. This holds where the idle ones come last."""
        return largest(1, launched, lambda cores: self.count(cores - 1) > 0) or 0

    def load(self, core: int) -> int:
        """Return how many elements of `owned` the core handles."""
        return sum(map(volume, self.share(core)))


class Interleaved(Schedule):
    """SIMT: runs of `full_tile` flat elements, one per thread, dealt to `cores` cores in turn."""

    cores: int

    @property
    def elements(self) -> int:
        return prod(self.owned.shape)

    def run(self, core: int, index: int) -> range:
        """Return the flat elements of one tile."""
        return piece(index * self.cores + core, self.full_tile, self.elements)

    def count(self, core: int) -> int:
        runs = ceil_div(self.elements, self.full_tile)
        return extent(range(core, runs, self.cores)) if core < self.cores else 0

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        index, core = divmod(ravel(element, self.owned.shape) // self.full_tile, self.cores)
        return core, index

    def share(self, core: int) -> list[Box]:
        raise TypeError("an interleaved share is no set of a few boxes")

    def load(self, core: int) -> int:
        count = self.count(core)
        return count and (count - 1) * self.full_tile + extent(self.run(core, count - 1))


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
