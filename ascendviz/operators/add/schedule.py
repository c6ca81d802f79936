"""Add's flat elements, dealt to the cores in 32-byte blocks and then cut into tiles."""

from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, extent, ravel
from ascendviz.core.boxes import Box, flat_boxes, point
from ascendviz.core.tiles import Axes, Schedule, Tile, regions
from ascendviz.operators.add.rules import INPUTS


@dataclass(frozen=True)
class BlockSchedule(Schedule):
    """Lengths count elements, and the properties are named as in the guide."""

    shape: tuple[int, ...]
    element_bytes: int
    cores: int
    main_tile_length: int

    @property
    def total_length(self) -> int:
        return prod(self.shape)

    @property
    def align_num(self) -> int:
        return BLOCK_BYTES // self.element_bytes

    @property
    def blocks(self) -> int:
        return ceil_div(self.total_length, self.align_num)

    @property
    def former_num(self) -> int:
        return self.blocks % self.cores

    @property
    def base_length(self) -> int:
        return self.blocks // self.cores * self.align_num

    @property
    def former_length(self) -> int:
        return self.base_length + self.align_num

    @property
    def has_tail_block(self) -> bool:
        return self.base_length % self.main_tile_length > 0

    @property
    def owned(self) -> Axes:
        return Axes.numbered("y", self.shape)

    @property
    def partner(self) -> Axes:
        return Axes.numbered("x1", self.shape)

    @property
    def full_tile(self) -> int:
        return self.main_tile_length

    def offset(self, core: int) -> int:
        return core * self.base_length + min(core, self.former_num) * self.align_num

    def copied(self, core: int, index: int) -> range:
        """Return what a tile copies: whole blocks, so the very last may pass the tensor's end."""
        start = self.offset(core) + index * self.main_tile_length
        return range(start, min(start + self.main_tile_length, self.offset(core + 1)))

    def count(self, core: int) -> int:
        return ceil_div(self.offset(core + 1) - self.offset(core), self.main_tile_length)

    def tile(self, core: int, index: int) -> Tile:
        copied = self.copied(core, index)
        inside = range(copied.start, min(copied.stop, self.total_length))
        boxes, size = flat_boxes(self.shape, inside), extent(copied) * self.element_bytes
        reads = tuple(region for name in INPUTS for region in regions(name, boxes))
        is_tail = extent(inside) < self.main_tile_length
        return Tile(core, index, reads, regions("y", boxes), is_tail, len(INPUTS) * size, size)

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        flat, first_tail = ravel(element, self.shape), self.offset(self.former_num)
        if flat < first_tail:
            core = flat // self.former_length
        else:
            core = self.former_num + (flat - first_tail) // self.base_length
        return core, (flat - self.offset(core)) // self.main_tile_length

    def share(self, core: int) -> list[Box]:
        return flat_boxes(self.shape, range(self.offset(core), min(self.offset(core + 1), self.total_length)))

    def partners(self, element: tuple[int, ...]) -> list[Box]:
        return [point(element)]
