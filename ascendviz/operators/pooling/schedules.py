"""Who writes which part of a pooling gradient. Every template splits y, so no two cores add to one element."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from math import prod

from ascendviz.core.arithmetic import ceil_div, extent, piece, ravel, unravel
from ascendviz.core.boxes import Box, flat_boxes, point, volume
from ascendviz.core.tiles import Axes, Interleaved, Region, Schedule, Tile, regions
from ascendviz.operators.pooling.geometry import Geometry


@dataclass(frozen=True)
class GradientSchedule(Schedule):
    geometry: Geometry
    value_bytes: int
    index_bytes: int

    @cached_property
    def owned(self) -> Axes:
        return self.geometry.axes("y")

    @cached_property
    def partner(self) -> Axes:
        return self.geometry.axes("grad", pooled=True)

    def partners(self, element: tuple[int, ...]) -> list[Box]:
        return self.windows([point(element)])

    def windows(self, boxes: list[Box]) -> list[Box]:
        """Return the windows that touch some boxes of y. Neighbouring boxes may share a few."""
        return [windows for windows in dict.fromkeys(map(self.geometry.windows, boxes)) if all(windows)]

    @abstractmethod
    def fetch(self, boxes: list[Box]) -> tuple[tuple[Region, ...], int]:
        """Return what is read to make some boxes of y, and the bytes requested."""

    def tile_of(self, core: int, index: int, boxes: list[Box]) -> Tile:
        reads, bytes_in = self.fetch(boxes)
        size = sum(map(volume, boxes))
        return Tile(core, index, reads, regions("y", boxes), size < self.full_tile, bytes_in, size * self.value_bytes)


@dataclass(frozen=True)
class Grid:
    """Tiles of `lengths` on axes of `sizes`, numbered row-major and dealt to cores in equal runs."""

    sizes: tuple[int, ...]
    lengths: tuple[int, ...]
    cores: int

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple(map(ceil_div, self.sizes, self.lengths))

    @cached_property
    def tiles(self) -> int:
        return prod(self.counts)

    @cached_property
    def per_core(self) -> int:
        return ceil_div(self.tiles, self.cores)

    @property
    def block_dim(self) -> int:
        return ceil_div(self.tiles, self.per_core)

    @property
    def clipped(self) -> tuple[int, ...]:
        """The extents of a full tile; `lengths` may exceed the tensor."""
        return tuple(map(min, self.sizes, self.lengths))

    def run(self, core: int) -> range:
        return piece(core, self.per_core, self.tiles)

    def box(self, number: int) -> Box:
        return tuple(map(piece, unravel(number, self.counts), self.lengths, self.sizes))

    def share(self, core: int) -> list[Box]:
        return [
            tuple(
                range(places.start * length, min(size, places.stop * length))
                for places, length, size in zip(block, self.lengths, self.sizes, strict=True)
            )
            for block in flat_boxes(self.counts, self.run(core))
        ]

    def axis_fields(self, prefix: str, axis: int) -> dict[str, int]:
        """Describe one axis as the tiling data does."""
        length, count = self.lengths[axis], self.counts[axis]
        tail = self.sizes[axis] - (count - 1) * length
        return {f"{prefix}Inner": length, f"{prefix}Tail": tail, f"{prefix}Outer": count}

    def core_fields(self) -> dict[str, int]:
        last = extent(self.run(self.block_dim - 1))
        return {"normalCoreProcessNum": self.per_core, "tailCoreProcessNum": last, "usedCoreNum": self.block_dim}


@dataclass(frozen=True)
class GridSchedule(GradientSchedule):
    """The vector templates. The grid's axes are in the order that numbers the tiles, with rows and columns last."""

    grid: Grid

    @abstractmethod
    def on_tensor(self, box: Box) -> list[Box]:
        """Turn a box on the grid's axes into boxes of y."""

    @abstractmethod
    def on_grid(self, element: tuple[int, ...]) -> tuple[int, ...]:
        """Turn an index of y into one on the grid's axes."""

    @cached_property
    def full_tile(self) -> int:
        return prod(self.grid.clipped)

    def count(self, core: int) -> int:
        return extent(self.grid.run(core))

    def tile(self, core: int, index: int) -> Tile:
        return self.tile_of(core, index, self.on_tensor(self.grid.box(core * self.grid.per_core + index)))

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        places = [position // length for position, length in zip(self.on_grid(element), self.grid.lengths, strict=True)]
        return divmod(ravel(places, self.grid.counts), self.grid.per_core)

    def share(self, core: int) -> list[Box]:
        return [box for block in self.grid.share(core) for box in self.on_tensor(block)]

    def load(self, core: int) -> int:
        return sum(map(volume, self.grid.share(core)))


@dataclass(frozen=True)
class ThreadSchedule(GradientSchedule, Interleaved):
    """SIMT: each thread looks through the windows that cover its element of y."""

    cores: int
    threads: int

    @property
    def full_tile(self) -> int:
        return self.threads

    @property
    def tiles(self) -> int:
        return ceil_div(self.elements, self.threads)

    def tile(self, core: int, index: int) -> Tile:
        return self.tile_of(core, index, flat_boxes(self.owned.shape, self.run(core, index)))

    def gather_bytes(self, boxes: list[Box]) -> int:
        """Count an index for each window over each element, and a gradient for each window that may match.

        A gradient is read only where its index matches, which depends on the values, so this is an upper bound.
        """
        total = 0
        for box in boxes:
            if all(windows := self.geometry.windows(box)):
                total += self.geometry.visits(windows, box) * self.index_bytes + volume(windows) * self.value_bytes
        return total
