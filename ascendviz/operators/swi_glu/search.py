"""The search for a tile, which trades width for height within what one copy instruction can do."""

from collections.abc import Iterator
from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_down, round_up

LINE_BYTES = 512  # what this tiling takes for a cache line, on every chip
MOST_ROWS = 4095  # of one copy
MOST_UNITS = 65_535  # a copy's length and gap have 16 bits


class Halves(NamedTuple):
    """x as [rows, 2, columns]."""

    rows: int
    columns: int
    element_bytes: int

    @property
    def block(self) -> int:
        return BLOCK_BYTES // self.element_bytes

    @property
    def is_aligned(self) -> bool:
        return self.columns % self.block == 0

    @property
    def least_stacked(self) -> int:
        """The least width whose gap from row to row fits a copy. It is counted in blocks if aligned, else in bytes."""
        return 2 * self.columns - MOST_UNITS * (BLOCK_BYTES if self.is_aligned else 1) // self.element_bytes


class TileSize(NamedTuple):
    height: int
    width: int
    tiles: int  # that cover y


def best_tile(halves: Halves, room: int, cores: int) -> TileSize | None:
    """Return the best tile of at most `room` elements, if there is any.

    >>> best_tile(Halves(15, 360, 4), 512, cores=4)
    TileSize(height=4, width=128, tiles=12)
    """
    rows, columns = halves.rows, halves.columns
    ranked = []
    for height, width in _candidates(halves, room) if room > 0 else ():
        tiles, full = ceil_div(rows, height) * ceil_div(columns, width), (rows // height) * (columns // width)
        ranked.append((min(tiles, cores), -tiles, height * width, full, width, height))
    if not ranked:
        return None
    _, fewest, _, _, width, height = max(ranked)
    return TileSize(height, width, -fewest)


def _candidates(halves: Halves, room: int) -> Iterator[tuple[int, int]]:
    """Yield heights and widths, from the widest tile down through whole cache lines."""
    columns, block, least_stacked = halves.columns, halves.block, halves.least_stacked
    line, tallest = LINE_BYTES // halves.element_bytes, min(halves.rows, MOST_ROWS)
    widest = min(columns, room, MOST_UNITS if halves.is_aligned else MOST_UNITS // halves.element_bytes)
    if line < widest < columns:
        widest = round_down(widest, line)
    if widest < least_stacked:
        yield 1, widest
        return
    for width in (widest, *range(round_down(widest - 1, line), 0, -line)):
        height = min(room // round_up(width, block), tallest)
        if height > 1 and width < least_stacked:
            return
        if height == 1 or columns % width >= least_stacked:
            yield height, width
        if height == tallest:
            return
