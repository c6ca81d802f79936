"""Which windows and cells share a vector step in MaxPoolGrad's kernels."""

from dataclasses import dataclass

from ascendviz.core.arithmetic import ceil_div, extent, piece
from ascendviz.core.boxes import contains
from ascendviz.operators.max_pool_grad.ascend950.footprint import LANES
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.scene.crop import Place

Block = tuple[range, range]  # rows and columns


@dataclass(frozen=True)
class TileWindows:
    """The windows that touch one tile, on each of its planes, and which of those planes is in the picture."""

    geometry: Geometry
    cells: Block  # of y
    rows: range
    columns: range
    planes: int = 1
    plane: int = 0

    def owns(self, cell: Place | None) -> bool:
        return cell is not None and contains(self.cells, cell)

    def register(self, window: Place) -> tuple[Block, int, int]:
        """Return the windows of this plane that share small_kernel's register with `window`.

        Also return the lane of the first of them, and how many lanes are busy.
        """
        height, width = extent(self.rows), extent(self.columns)
        row, column = window[0] - self.rows.start, window[1] - self.columns.start
        if width > LANES // 2:
            run = _within(self.columns, column // LANES, LANES)
            return (self.rows[row : row + 1], run), 0, extent(run)
        if height * width > LANES // 2:
            band = _within(self.rows, row // (LANES // width), LANES // width)
            return (band, self.columns), 0, extent(band) * width
        most = LANES // (height * width)
        planes = extent(piece(self.plane // most, most, self.planes))
        return (self.rows, self.columns), self.plane % most * height * width, planes * height * width

    def scatter_order(self, window: Place) -> tuple[int, ...]:
        """Return a key that is equal for the windows of one scatter, and rises from one scatter to the next."""
        row, column = window[0] - self.rows.start, window[1] - self.columns.start
        down = min(self.geometry.rows.spacing, extent(self.rows))
        across = min(self.geometry.columns.spacing, extent(self.columns))
        tall, wide = extent(self.rows) // down, extent(self.columns) // across
        row_key = (row,) if wide > LANES // 2 else _colour(row, down, tall, LANES // wide)
        return *row_key, *_colour(column, across, wide, LANES)


def _colour(place: int, spacing: int, groups: int, per_step: int) -> tuple[int, ...]:
    return place >= groups * spacing, place // (per_step * spacing), place % spacing


def _within(span: range, number: int, length: int) -> range:
    return span[number * length : (number + 1) * length]


@dataclass(frozen=True)
class WindowSplit:
    """How big_kernel would cut a window that exceeds a buffer of `capacity` cells."""

    rows: range
    columns: range
    capacity: int

    @property
    def rows_each(self) -> int:
        """0 if not even one row fits."""
        return self.capacity // extent(self.columns)

    @property
    def count(self) -> int:
        if self.rows_each:
            return ceil_div(extent(self.rows), self.rows_each)
        return extent(self.rows) * ceil_div(extent(self.columns), self.capacity)

    def piece(self, number: int) -> Block:
        """Return a band of whole rows or, if no row fits, a run within one row.

        >>> WindowSplit(range(5), range(4), 9).piece(2), WindowSplit(range(5), range(4), 3).piece(3)
        ((range(4, 5), range(0, 4)), (range(1, 2), range(3, 4)))
        """
        if self.rows_each:
            return _within(self.rows, number, self.rows_each), self.columns
        row, run = divmod(number, ceil_div(extent(self.columns), self.capacity))
        return _within(self.rows, row, 1), _within(self.columns, run, self.capacity)
