"""How the fused output is cut into tiles, and the tiles into a run for each core."""

from math import prod
from typing import NamedTuple, Self

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.grid import Grid
from ascendviz.core.ports import Shape


class Cut(NamedTuple):
    """A tile is a piece of the split axis, with all of the later axes and one index of each earlier one."""

    dims: Shape
    capacity: int  # the elements that a buffer holds
    axis: int  # the split axis
    length: int  # of a full piece; it may exceed the axis
    tiles: int
    per_core: int

    @classmethod
    def of(cls, dims: Shape, capacity: int, cores: int, least_per_core: int = 1) -> Self:
        """Pack whole axes into a tile, from the last one outwards, and split the first that does not fit.

        >>> cut = Cut.of((3, 150), 64, cores=4)
        >>> cut.axis, cut.pieces, cut.last_piece, cut.busy
        (1, 3, 22, 3)
        """
        axis, inner = len(dims) - 1, 1
        while axis and inner * dims[axis] <= capacity:
            axis, inner = axis - 1, inner * dims[axis]
        length = capacity // inner
        tiles = prod(dims[:axis]) * ceil_div(dims[axis], length)
        return cls(dims, capacity, axis, length, tiles, max(least_per_core, ceil_div(tiles, cores)))

    @property
    def size(self) -> int:
        return prod(self.dims)

    @property
    def inner(self) -> int:
        """The elements in one position of the split axis."""
        return prod(self.dims[self.axis + 1 :])

    @property
    def depth(self) -> int:
        """The number of axes inside a tile."""
        return len(self.dims) - self.axis

    @property
    def pieces(self) -> int:
        return ceil_div(self.dims[self.axis], self.length)

    @property
    def last_piece(self) -> int:
        return self.dims[self.axis] - (self.pieces - 1) * self.length

    @property
    def tile_shape(self) -> Shape:
        """Of the largest tile."""
        return min(self.length, self.dims[self.axis]), *self.dims[self.axis + 1 :]

    @property
    def busy(self) -> int:
        return ceil_div(self.tiles, self.per_core)

    @property
    def last_run(self) -> int:
        return self.tiles - (self.busy - 1) * self.per_core

    def run(self, core: int) -> range:
        return range(core * self.per_core, min((core + 1) * self.per_core, self.tiles))

    def grid(self) -> Grid:
        lengths = (*[1] * self.axis, self.length, *self.dims[self.axis + 1 :])
        return Grid(**{f"d{axis}": pair for axis, pair in enumerate(zip(self.dims, lengths, strict=True))})
