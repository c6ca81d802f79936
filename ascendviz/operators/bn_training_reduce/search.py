"""The general route: fuse the axes, then search for a tile of one slab of channels by one chunk of the rest."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_down, round_up
from ascendviz.core.platform import Platform
from ascendviz.operators.bn_training_reduce.rules import Reduction

CACHE_BYTES = 16_384
CACHE_LINE_BYTES = 256
SUM_BYTES = 4  # every sum is float32
MAX_WIDENED_SLAB = 4096


@dataclass(frozen=True)
class Fused:
    """x as [rows, channels, row_length]. Kept axes are called A and reduced axes R."""

    rows: int
    channels: int
    row_length: int
    element_bytes: int

    @classmethod
    def of(cls, x: Reduction) -> Self:
        if x.channels == 1:  # nothing stands between the reduced axes, so they merge
            return cls(1, 1, x.reduced, x.element_bytes)
        return cls(x.before, x.channels, x.after, x.element_bytes)

    @property
    def is_tail_r(self) -> bool:
        return self.channels == 1 or self.row_length > 1

    @property
    def sizes(self) -> tuple[int, ...]:
        """The axes that the tiling records; they alternate A, R and always start with A."""
        if not self.is_tail_r:
            return (1, self.rows, self.channels)
        return (self.channels, self.row_length) if self.rows == 1 else (1, self.rows, self.channels, self.row_length)

    @property
    def pattern(self) -> str:
        return "ARAR"[: len(self.sizes)]

    @property
    def block(self) -> int:
        """Elements in 32 bytes."""
        return BLOCK_BYTES // self.element_bytes

    @property
    def slot_bytes(self) -> int:
        """What one element of a tile costs in UB: two input copies and two float32 copies."""
        return 2 * self.element_bytes + 2 * SUM_BYTES


@dataclass(frozen=True)
class TileSize:
    """One try at a tile."""

    x: Fused
    width: int  # the most channels that this try allows
    slab: int
    lanes: int  # the slab, padded
    room: int  # reduced elements that UB has room for, per lane
    cut: Literal["rows", "everything", "within_rows"]  # what a chunk is made of
    factor: int  # rows in a chunk or, for the other cuts, elements

    @property
    def chunk_rows(self) -> int:
        return self.factor if self.cut == "rows" else 1

    @property
    def chunk_columns(self) -> int:
        return self.x.row_length if self.cut == "rows" else self.factor

    @property
    def padded_columns(self) -> int:
        return round_up(self.chunk_columns, self.x.block) if self.x.is_tail_r else 1

    @property
    def chunk(self) -> int:
        return self.chunk_rows * self.chunk_columns

    @property
    def padded_chunk(self) -> int:
        return self.chunk_rows * self.padded_columns

    @property
    def chunks(self) -> int:
        return ceil_div(self.x.rows, self.chunk_rows) * ceil_div(self.x.row_length, self.chunk_columns)

    @property
    def slabs(self) -> int:
        return ceil_div(self.x.channels, self.slab)

    @property
    def input_bytes(self) -> int:
        return round_up(self.x.element_bytes * self.lanes * self.padded_chunk, BLOCK_BYTES)

    @property
    def work_bytes(self) -> int:
        return round_up(SUM_BYTES * self.lanes * self.padded_chunk, BLOCK_BYTES)

    @property
    def output_bytes(self) -> int:
        return round_up(SUM_BYTES * self.lanes, BLOCK_BYTES)

    @property
    def total_bytes(self) -> int:
        return 2 * self.input_bytes + 2 * self.work_bytes + CACHE_BYTES + self.output_bytes

    @property
    def tree_bytes(self) -> int:
        return SUM_BYTES * self.lanes * self.chunks.bit_length()

    def lanes_that_fit(self, ub_bytes: int) -> int:
        return (ub_bytes - CACHE_BYTES) // (self.x.slot_bytes * self.padded_chunk + SUM_BYTES)

    def fault(self, ub_bytes: int) -> Literal["no_room", "buffers", "tree"] | None:
        if self.factor < 1:
            return "no_room"
        if self.total_bytes > ub_bytes:
            return "buffers"
        return "tree" if self.tree_bytes > CACHE_BYTES else None


@dataclass(frozen=True)
class Search:
    """The tries that failed, widest first, and the one that survived, before and after widening."""

    failed: tuple[TileSize, ...]
    narrow: TileSize | None = None
    size: TileSize | None = None


def search(x: Fused, platform: Platform) -> Search:
    """Start with one cache line of channels and halve it until a tile fits."""
    failed: list[TileSize] = []
    width = CACHE_LINE_BYTES // x.element_bytes
    while width:
        narrow = _try_width(x, width, platform)
        size = _widened(narrow, platform.ub_bytes)
        if size.fault(platform.ub_bytes) is None:
            return Search(tuple(failed), narrow, size)
        failed.append(size)
        width //= 2
    return Search(tuple(failed))


def _try_width(x: Fused, width: int, platform: Platform) -> TileSize:
    slab = min(width, ceil_div(x.channels, platform.cores) if x.is_tail_r else x.channels)
    lanes = slab if x.is_tail_r else round_up(slab, x.block)
    room = (platform.ub_bytes - CACHE_BYTES - SUM_BYTES * lanes) // (x.slot_bytes * lanes)
    if not x.is_tail_r:
        return TileSize(x, width, slab, lanes, room, "rows", min(room, x.rows))
    if x.row_length > room:
        return TileSize(x, width, slab, lanes, room, "within_rows", round_down(room, x.block))
    if x.rows == 1:
        return TileSize(x, width, slab, lanes, room, "everything", x.row_length)
    return TileSize(x, width, slab, lanes, room, "rows", min(room // round_up(x.row_length, x.block), x.rows))


def widest_slab(size: TileSize, ub_bytes: int) -> int:
    return min(size.lanes_that_fit(ub_bytes), size.x.channels, MAX_WIDENED_SLAB)


def _widened(size: TileSize, ub_bytes: int) -> TileSize:
    """When one chunk holds the whole reduction, give the spare room to more channels."""
    if size.factor < 1 or size.chunks > 1 or (widest := widest_slab(size, ub_bytes)) <= size.lanes:
        return size
    slab = widest if size.x.is_tail_r else round_down(widest, size.x.block)
    return replace(size, slab=slab, lanes=slab)


def cores_needed(size: TileSize, cores: int) -> int:
    """Return the fewest cores that leave the busiest with no more tiles than it must have anyway."""
    tiles = size.slabs * size.chunks
    return ceil_div(tiles, ceil_div(tiles, cores))


def cores_per_slab(size: TileSize, cores: int) -> int:
    """Return how many cores share each slab: 1 unless the slabs alone would leave half the chip idle."""
    if size.slabs > cores // 2 or size.chunks < 2:
        return 1
    return min(ceil_div(cores_needed(size, cores), size.slabs), cores // size.slabs)


def merge_columns(size: TileSize, groups: int) -> int:
    """Return how many channels of all the partial sums fit the input buffer at once."""
    columns = size.input_bytes // (SUM_BYTES * groups)
    block = BLOCK_BYTES // SUM_BYTES
    return round_down(columns, block) if columns >= block else columns


def merge_piece(size: TileSize, groups: int) -> int:
    """Return the channels that a core merges at a time; 0 if the merge is skipped."""
    return min(merge_columns(size, groups), size.output_bytes // SUM_BYTES, size.x.channels)
