"""Which part of one plane a picture shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis, arranged

Place = tuple[int, int]  # a row and a column, of cells or of windows

MOST_CELLS = 12  # along an axis, with room for a number in each
_MOST_PADDING = 3
_WHOLE_WINDOWS, _CORNER_WINDOWS = 6, 4  # along an axis


def common(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


@dataclass(frozen=True)
class AxisCrop:
    """What is shown along one axis. `cells` includes padding, so it may start below 0."""

    cells: range
    windows: range

    @classmethod
    def around(
        cls, axis: WindowAxis, focus: int, among: range | None = None, most_cells: int = MOST_CELLS
    ) -> "AxisCrop":
        """Show the whole axis if it is short, else a few of the windows `among` near `focus`."""
        among = range(axis.count) if among is None else among
        bounds = range(-min(axis.pad, _MOST_PADDING), axis.size + _MOST_PADDING)
        everything = common(range(-axis.pad, max(axis.size, axis.reach(axis.count - 1).stop)), bounds)
        if not axis.count:
            everything = range(axis.size)
        if extent(everything) <= MOST_CELLS and extent(among) <= _WHOLE_WINDOWS:
            return cls(everything, among)
        count = min(extent(among), _CORNER_WINDOWS, max(1, (most_cells - axis.span) // axis.stride + 1))
        over = axis.windows(range(focus, focus + 1))
        first = max(among.start, min(over.start - max(0, count - extent(over)) // 2, among.stop - count))
        spanned = range(axis.reach(first).start, axis.reach(first + count - 1).stop) if count else everything
        cells = common(range(min(spanned.start, focus), max(spanned.stop, focus + 1)), bounds)
        start = max(cells.start, min(focus - most_cells // 2, cells.stop - most_cells))
        cells = common(cells, range(start, start + most_cells))
        return cls(cells, common(range(first, first + count), axis.windows(common(cells, range(axis.size)))))


@dataclass(frozen=True)
class Crop:
    """Some cells of one plane, and the windows that are played on them."""

    geometry: Geometry
    image: int
    channel: int
    rows: AxisCrop
    columns: AxisCrop

    @property
    def inside(self) -> tuple[range, range]:
        """The rows and columns shown, without padding."""
        rows, columns = self.geometry.rows, self.geometry.columns
        return common(self.rows.cells, range(rows.size)), common(self.columns.cells, range(columns.size))

    @property
    def windows(self) -> list[Place]:
        return list(product(self.rows.windows, self.columns.windows))

    @property
    def has_padding(self) -> bool:
        return self.inside != (self.rows.cells, self.columns.cells)

    def index(self, place: Place) -> tuple[int, ...]:
        return arranged(self.geometry.layout, self.image, *place, self.channel)

    def box(self, rows: range, columns: range) -> Box:
        image, channel = range(self.image, self.image + 1), range(self.channel, self.channel + 1)
        return arranged(self.geometry.layout, image, rows, columns, channel)

    def name(self, tensor: str, place: Place) -> str:
        return f"{tensor}{list(self.index(place))}"

    def reach(self, window: Place) -> tuple[range, range]:
        return self.geometry.rows.reach(window[0]), self.geometry.columns.reach(window[1])

    def covered(self, window: Place) -> tuple[range, range]:
        return self.geometry.rows.covered(window[0]), self.geometry.columns.covered(window[1])

    def taps(self, window: Place, *, only_shown: bool = False) -> tuple[range, range]:
        rows, columns = self.inside if only_shown else (None, None)
        return self.geometry.rows.taps(window[0], rows), self.geometry.columns.taps(window[1], columns)

    def over(self, cell: Place) -> tuple[range, range]:
        """Return the rows and columns of all windows that cover a cell, shown or not."""
        row, column = cell
        return self.geometry.rows.windows(range(row, row + 1)), self.geometry.columns.windows(range(column, column + 1))

    def shown_over(self, cell: Place) -> list[Place]:
        rows, columns = self.over(cell)
        return list(product(common(rows, self.rows.windows), common(columns, self.columns.windows)))

    def readers(self, cell: Place) -> list[Place]:
        """Return the played windows that have a tap on a cell."""
        return [window for window in self.shown_over(cell) if all(map(range.__contains__, self.taps(window), cell))]

    def is_settled(self, cell: Place) -> bool:
        """Whether every window that covers a cell is played."""
        rows, columns = self.over(cell)
        return len(self.shown_over(cell)) == extent(rows) * extent(columns)

    def cuts(self, window: Place) -> bool:
        """Whether some of a window's cells are not shown."""
        return tuple(map(common, self.covered(window), self.inside)) != self.covered(window)


def places(rows: range, columns: range) -> Iterator[Place]:
    """Walk row by row. Unlike `product`, this does not list its ranges, which can be very long."""
    return ((row, column) for row in rows for column in columns)
