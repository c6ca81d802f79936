"""The sliding window: the order of y's blocks, and how the cores share those of the last round."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ascendviz.core.arithmetic import ceil_div, extent, piece
from ascendviz.core.boxes import Box, flat_boxes, hull, volume
from ascendviz.core.deals import MOST_LISTED_BLOCKS
from ascendviz.core.grid import Grid

BAND = 4  # rows of blocks


class SlidingWindow:
    """A deal on an (m, n, k) grid whose blocks take all of k. Blocks go to the cores in turn, along bands of rows.

    Each block that is left over after the full rounds is shared: cut into `pieces` of rows and columns or, with a
    `part`, into stretches of k. A core does such a stretch before its last whole block, and a piece after it.

    >>> window = SlidingWindow(Grid(m=(9, 1), n=(3, 1), k=(1, 1)), cores=4)
    >>> [[window.number(row, column) for column in range(3)] for row in (0, 3, 4, 8)]
    [[0, 4, 8], [3, 7, 11], [22, 17, 12], [26, 21, 16]]
    """

    def __init__(self, grid: Grid, cores: int, pieces: tuple[int, int] = (1, 1), part: int | None = None) -> None:
        self.grid, self.cores, self.part = grid, cores, part
        self.rows, self.columns, _ = grid.counts
        self.last_band = max(self.rows // BAND, 1) - 1
        self.rounds, self.left = divmod(grid.count, cores)
        self._last = tuple((size - 1) % length + 1 for size, length in zip(grid.sizes[:2], grid.lengths, strict=False))
        # The kernel fits the counts to the grid's last row and column, even for blocks that lie elsewhere.
        down, across = (ceil_div(last, ceil_div(last, count)) for last, count in zip(self._last, pieces, strict=True))
        self.cuts = down, across, ceil_div(grid.sizes[2], part) if part else 1
        self.sharers = down * across * self.cuts[2]

    def _height(self, band: int) -> int:
        return BAND if band < self.last_band else self.rows - BAND * band

    def number(self, row: int, column: int) -> int:
        band = min(row // BAND, self.last_band)
        along = self.columns - 1 - column if band % 2 else column
        return BAND * band * self.columns + along * self._height(band) + row - BAND * band

    def numbered(self, number: int) -> Box:
        band = min(number // (BAND * self.columns), self.last_band)
        along, down = divmod(number - BAND * band * self.columns, self._height(band))
        column = self.columns - 1 - along if band % 2 else along
        return self.grid.block((BAND * band + down) * self.columns + column)

    def left_over(self) -> Iterator[Box]:
        return map(self.numbered, range(self.grid.count - self.left, self.grid.count))

    def _lengths(self, block: Box) -> tuple[int, int, int]:
        """Return the size of a left-over block's shares."""
        rows, columns, depth = map(extent, block)
        return ceil_div(rows, self.cuts[0]), ceil_div(columns, self.cuts[1]), self.part or depth

    @cached_property
    def shares(self) -> dict[int, Box]:
        """Each core's part of a left-over block, if it has one."""
        shares = {}
        for order, block in enumerate(self.left_over()):
            lengths = self._lengths(block)
            for share in range(self.sharers):
                places = (0, 0, share) if self.part else (share % self.cuts[0], share // self.cuts[0], 0)
                spans = map(piece, places, lengths, map(extent, block))
                if all(box := tuple(whole[span.start : span.stop] for whole, span in zip(block, spans, strict=True))):
                    shares[order * self.sharers + share] = box
        return shares

    @property
    def share_index(self) -> int:
        return max(0, self.rounds - 1) if self.part else self.rounds

    @property
    def busy(self) -> int:
        return self.cores if self.rounds else self.left * self.sharers

    def count(self, core: int) -> int:
        return self.rounds + (core in self.shares) if core < self.cores else 0

    def block(self, core: int, index: int) -> Box:
        if index == self.share_index and core in self.shares:
            return self.shares[core]
        return self.numbered(min(index, self.rounds - 1) * self.cores + core)

    def place(self, point: Sequence[int]) -> tuple[int, int]:
        number = self.number(point[0] // self.grid.lengths[0], point[1] // self.grid.lengths[1])
        index, core = divmod(number, self.cores)
        if index < self.rounds:
            return core, index + (index == self.share_index and core in self.shares)
        block = self.numbered(number)
        down, across, deep = (
            (at - span.start) // length for at, span, length in zip(point, block, self._lengths(block), strict=True)
        )
        return core * self.sharers + down + across * self.cuts[0] + deep, self.share_index

    def share(self, core: int) -> list[Box] | None:
        if self.grid.count > MOST_LISTED_BLOCKS:
            return None
        return [self.block(core, index) for index in range(self.count(core))]

    def blocks_of_rounds(self, indices: range) -> list[Box]:
        plain = indices[: max(0, self.share_index - indices.start)]
        later = [
            self.block(core, index)
            for index in indices[extent(plain) :]
            for core in range(self.cores)
            if index < self.count(core)
        ]
        return [*self._cover(range(plain.start * self.cores, plain.stop * self.cores)), *later]

    def lattices(self) -> Iterator[Box]:
        whole_blocks = range(self.grid.count - self.left)
        for band in range(self.last_band + 1):
            yield from self._in_band(band, whole_blocks)
        yield from self.shares.values()

    def _cover(self, numbers: range) -> list[Box]:
        """Return a few boxes that make up the blocks with some consecutive numbers."""
        if not numbers:
            return []
        first, last = (min(number // (BAND * self.columns), self.last_band) for number in (numbers[0], numbers[-1]))
        between = self.grid.cover(range(BAND * (first + 1) * self.columns, BAND * last * self.columns))
        return [*self._in_band(first, numbers), *between, *(self._in_band(last, numbers) if last > first else ())]

    def _in_band(self, band: int, numbers: range) -> Iterator[Box]:
        start, tall = BAND * band * self.columns, self._height(band)
        inside = range(max(0, numbers.start - start), min(tall * self.columns, numbers.stop - start))
        for along, down in flat_boxes((self.columns, tall), inside):
            yield hull(self.numbered(start + along[end] * tall + down[end]) for end in (0, -1))

    def load(self, core: int) -> int:
        return self._loads[core] if core < self.cores else 0

    @cached_property
    def _loads(self) -> list[int]:
        """Count every block as full, then take off what the last row and the last column lack."""
        cores, columns, (height, width, depth) = self.cores, self.columns, self.grid.lengths
        lacks_rows, lacks_columns = height - self._last[0], width - self._last[1]
        loads = [0] * cores

        def add(first: int, step: int, count: int, area: int) -> None:
            for place in range(min(count, cores)):
                loads[(first + place * step) % cores] += ceil_div(count - place, cores) * area * depth

        add(0, 1, self.grid.count, height * width)
        start, tall = BAND * self.last_band, self._height(self.last_band)
        add(start * columns + tall - 1, tall, columns, -lacks_rows * width)
        for row in range(min(2 * BAND, start)):  # the order repeats every two bands
            add(
                self.number(row, columns - 1),
                2 * BAND * columns,
                ceil_div(start - row, 2 * BAND),
                -height * lacks_columns,
            )
        add(self.number(start, columns - 1), 1, tall, -height * lacks_columns)
        add(self.number(self.rows - 1, columns - 1), 1, 1, lacks_rows * lacks_columns)
        for core, block in enumerate(self.left_over()):
            loads[core] -= volume(block)
        for core, share in self.shares.items():
            loads[core] += volume(share)
        return loads
