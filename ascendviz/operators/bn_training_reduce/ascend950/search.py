"""The general route: fuse the axes, then search for a tile of one slab of channels by one chunk of the rest."""

from typing import Literal, NamedTuple, Self

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.platform import Platform
from ascendviz.core.trace import Trace
from ascendviz.operators.bn_training_reduce.ascend950 import words
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.reduction.slabs import CACHE_BYTES, CACHE_LINE_BYTES

SUM_BYTES = 4  # every sum is float32
MAX_WIDENED_SLAB = 4096


class Fused(NamedTuple):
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
    def block(self) -> int:
        """Elements in 32 bytes."""
        return BLOCK_BYTES // self.element_bytes

    @property
    def slot_bytes(self) -> int:
        """What one element of a tile costs in UB: two input copies and two float32 copies."""
        return 2 * self.element_bytes + 2 * SUM_BYTES


class TileSize(NamedTuple):
    """One try at a tile."""

    x: Fused
    ub_bytes: int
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

    @property
    def lanes_that_fit(self) -> int:
        return (self.ub_bytes - CACHE_BYTES) // (self.x.slot_bytes * self.padded_chunk + SUM_BYTES)

    @property
    def fault(self) -> Literal["no_room", "buffers", "tree"] | None:
        if self.factor < 1:
            return "no_room"
        if self.total_bytes > self.ub_bytes:
            return "buffers"
        return "tree" if self.tree_bytes > CACHE_BYTES else None


def search(x: Fused, is_tail_r: bool, case: Case, trace: Trace) -> tuple[TileSize, TileSize]:
    """Start with one cache line of channels and halve it until a tile fits. Return it before and after widening."""
    width, failed = CACHE_LINE_BYTES // x.element_bytes, None
    while True:
        attempt = Trace()
        narrow = (_try_tail_r if is_tail_r else _try_tail_a)(x, width, case.platform, attempt)
        size = _widened(narrow, attempt)
        if attempt.ask(words.TILE_FITS, size.fault is None, size=size):
            if failed:
                trace.note(words.NARROWED, size=failed, width=width)
            trace.include(attempt)
            return narrow, size
        if width == 1:
            raise CaseError("x", words.no_tile_fits(case.inputs["x"].shape, size, _ub_that_works(x)))
        width, failed = width // 2, size


def _room(x: Fused, lanes: int, ub_bytes: int) -> int:
    return (ub_bytes - CACHE_BYTES - SUM_BYTES * lanes) // (x.slot_bytes * lanes)


def _ub_that_works(x: Fused) -> int:
    """With 1 KiB beside the cache, a tile fails only if its row fits unpadded alone; 2 KiB then hold it padded."""
    is_misjudged = x.row_length <= _room(x, 1, CACHE_BYTES + 1024) < round_up(x.row_length, x.block)
    return CACHE_BYTES + (2048 if is_misjudged else 1024)


def _try_tail_a(x: Fused, width: int, platform: Platform, trace: Trace) -> TileSize:
    lanes = round_up(slab := min(width, x.channels), x.block)
    room = _room(x, lanes, platform.ub_bytes)
    size = TileSize(x, platform.ub_bytes, width, slab, lanes, room, "rows", min(room, x.rows))
    trace.note(words.SLAB_TAIL_A, x=x, width=width, slab=slab, lanes=lanes)
    trace.note(words.CHUNK_TAIL_A, x=x, size=size)
    return size


def _try_tail_r(x: Fused, width: int, platform: Platform, trace: Trace) -> TileSize:
    slab = min(width, ceil_div(x.channels, platform.cores))
    trace.note(words.SLAB_TAIL_R, x=x, width=width, slab=slab, lanes=slab, cores=platform.cores)
    room = _room(x, slab, platform.ub_bytes)
    size = TileSize(x, platform.ub_bytes, width, slab, slab, room, "everything", x.row_length)
    if not trace.ask(words.ROW_FITS, x.row_length <= room, x=x, size=size):
        size = size._replace(cut="within_rows", factor=round_down(room, x.block))
        trace.note(words.CHUNK_IN_ROW, x=x, size=size)
    elif x.rows > 1:
        size = size._replace(cut="rows", factor=min(room // size.padded_columns, x.rows))
        trace.note(words.CHUNK_OF_ROWS, x=x, size=size)
    return size


def _widened(size: TileSize, trace: Trace) -> TileSize:
    """When one chunk holds the whole reduction, give the spare room to more channels."""
    x = size.x
    if size.factor < 1 or size.chunks > 1 or size.slabs == 1:
        return size
    widest = min(size.lanes_that_fit, x.channels, MAX_WIDENED_SLAB)
    slab = size.slab if widest <= size.lanes else widest if x.is_tail_r else round_down(widest, x.block)
    if trace.ask(words.CAN_WIDEN, slab > size.slab, x=x, size=size, widest=widest, slab=slab):
        return size._replace(slab=slab, lanes=slab)
    return size


def merge_columns(size: TileSize, groups: int) -> int:
    """Return how many channels of all the partial sums fit the input buffer at once."""
    columns = size.input_bytes // (SUM_BYTES * groups)
    block = BLOCK_BYTES // SUM_BYTES
    return round_down(columns, block) if columns >= block else columns


def merge_piece(size: TileSize, groups: int) -> int:
    """Return the channels that a core merges at a time; 0 if the merge is skipped."""
    return min(merge_columns(size, groups), size.output_bytes // SUM_BYTES, size.x.channels)
