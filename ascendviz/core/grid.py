"""An iteration space, cut into blocks."""

from collections.abc import Sequence
from math import prod

from ascendviz.core.arithmetic import ceil_div, piece, ravel, unravel
from ascendviz.core.boxes import Box, flat_boxes


class Grid:
    """Named axes, each with its size and the length of a block. Blocks are numbered with the last axis fastest.

    >>> grid = Grid(row=(10, 4), column=(6, 3))
    >>> grid.count, grid.block(5)
    (6, (range(8, 10), range(3, 6)))
    """

    def __init__(self, **axes: tuple[int, int]) -> None:
        self.names = tuple(axes)
        self.sizes = tuple([size for size, _ in axes.values()])
        self.lengths = tuple([length for _, length in axes.values()])
        if min(self.lengths, default=1) < 1:
            raise ValueError(f"a block must be at least 1 long on each axis; the sizes and lengths are {axes}")
        self.counts = tuple(map(ceil_div, self.sizes, self.lengths))
        self.count: int = prod(self.counts)

    def block(self, number: int) -> Box:
        return tuple(map(piece, unravel(number, self.counts), self.lengths, self.sizes))

    def number(self, point: Sequence[int]) -> int:
        """Return the number of the block that holds a point of the space."""
        return ravel([place // length for place, length in zip(point, self.lengths, strict=True)], self.counts)

    def cover(self, numbers: range) -> list[Box]:
        """Return a few boxes that make up some consecutive blocks."""
        return [
            tuple(
                range(places.start * length, min(size, places.stop * length))
                for places, length, size in zip(blocks, self.lengths, self.sizes, strict=True)
            )
            for blocks in flat_boxes(self.counts, numbers)
        ]

    def __repr__(self) -> str:
        axes = zip(self.names, self.sizes, self.lengths, strict=True)
        return f"Grid({', '.join(f'{name}=({size}, {length})' for name, size, length in axes)})"
