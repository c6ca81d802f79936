"""The search for the facets that show a window of a tensor best."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, combinations, pairwise, product
from math import prod

from ascendviz.core.arithmetic import ceil_div, extent, round_up
from ascendviz.core.boxes import Box, clip, span_text, volume
from ascendviz.core.tiles import Axes
from ascendviz.scenes.facets import NAME_ROW, NAME_SIZE, SMALLEST_CELL, TICK_ROW, TICK_SIZE, Facet, Facets, span_on
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import Area

MAX_FACETS = 64
_GAP = 8
LABEL_ROOM = 22, 13  # for a core's number


def arrange(
    panel: str,
    axes: Axes,
    window: Box,
    boxes: Sequence[Box] | None = None,
    *,
    width: float,
    height: float,
    largest_cell: float = 28,
    smallest_cell: float = SMALLEST_CELL,
    focus: Sequence[int] | None = None,
    box_room: tuple[float, float] = LABEL_ROOM,
) -> Facets:
    """Lay out a non-empty window so that `boxes` can be told apart; without them, so that each element can.

    A long axis is folded over several facets. If there would be too many facets, outer axes are pinned at `focus`.
    """
    pinned: list[int] = []
    while True:
        inside = None if boxes is None else [part for box in boxes if (part := clip(box, window)) is not None]
        room = _Room(panel, axes, window, inside, tuple(pinned), width, height, largest_cell, smallest_cell, box_room)
        if (found := room.best()) is not None:
            return found
        axis = next(axis for axis in range(len(window)) if axis not in axes.plane and len(room.cuts[axis]) > 2)
        place = focus[axis] if focus is not None and focus[axis] in window[axis] else window[axis].start
        window = (*window[:axis], range(place, place + 1), *window[axis + 1 :])
        pinned.append(axis)


@dataclass
class _Room:
    """The search for the plane, folding and wrapping that show a window best."""

    panel: str
    axes: Axes
    window: Box
    boxes: Sequence[Box] | None
    pinned: tuple[int, ...]
    width: float
    height: float
    largest_cell: float
    smallest_cell: float
    box_room: tuple[float, float]

    def __post_init__(self) -> None:
        self.cuts = tuple(map(self._cuts, range(len(self.window))))
        self.typical = [self._typical(axis) for axis in range(len(self.window))]
        self.pieces = cache(self._pieces)

    def _pieces(self, axis: int, folds: int) -> list[range]:
        """Fold an axis into nearly equal pieces, where the boxes end if they end often enough."""
        span, cuts, typical = self.window[axis], self.cuts[axis], self.typical[axis]
        length = ceil_div(extent(span), folds)
        if typical <= length or (self.boxes and len(cuts) > 2):
            length = round_up(length, typical)
        ends = [span.start]
        while (end := ends[-1] + length) < span.stop:
            cut = cuts[bisect_right(cuts, end) - 1] if self.boxes else end
            ends.append(cut if 2 * (cut - ends[-1]) >= length else end)
        return [range(*pair) for pair in pairwise([*ends, span.stop])]

    def _cuts(self, axis: int) -> tuple[int, ...]:
        span = self.window[axis]
        if self.boxes is None:
            return (*span[: MAX_FACETS + 1], span.stop)
        edges = {edge for box in self.boxes for edge in (box[axis].start, box[axis][-1] + 1)}
        return tuple(sorted({span.start, span.stop, *edges}))

    def _typical(self, axis: int) -> int:
        """The length on this axis of the box that holds the median element; slivers do not count for much."""
        if not self.boxes:
            return 1
        lengths = sorted((box[axis][-1] + 1 - box[axis].start, volume(box)) for box in self.boxes)
        totals = list(accumulate(size for _, size in lengths))
        return lengths[bisect_left(totals, ceil_div(totals[-1], 2))][0]

    def _splinters(self, facets: Facets) -> float:
        """In how many facets a box lies, on average."""
        others = [axis for axis in range(len(self.window)) if axis not in (facets.rows, facets.columns)]
        counts = [
            prod(bisect_right(self.cuts[a], box[a][-1]) - bisect_left(self.cuts[a], box[a].start) for a in others)
            for box in self.boxes or ()
        ]
        return round(sum(counts) / len(counts), 1) if counts else 1

    def best(self) -> Facets | None:
        natural = self._on(self.axes.plane)
        is_flat = any(extent(self.window[axis]) > 1 for axis in self.axes.plane)
        if natural and natural.legibility >= 1 >= self._splinters(natural) and (is_flat or len(natural.facets) == 1):
            return natural
        # Try the axes that are cut most; the natural plane wins ties.
        telling = sorted(range(len(self.window)), key=lambda a: (len(self.cuts[a]), extent(self.window[a])))[-4:]
        others = (self._on(plane) for plane in combinations(sorted(telling), 2) if plane != self.axes.plane)
        found = [facets for facets in (natural, *others) if facets is not None]
        return max(found, key=lambda f: (min(f.legibility, 1), -self._splinters(f), -len(f.facets)), default=None)

    def _on(self, plane: Sequence[int]) -> Facets | None:
        rows, columns = (None, None, *plane)[-2:]
        bands = [
            [span] if axis in plane else [range(*ends) for ends in pairwise(self.cuts[axis])]
            for axis, span in enumerate(self.window)
        ]
        if prod(map(len, bands)) > MAX_FACETS:
            return None
        boxes = [
            box
            for box in product(*bands)
            if not self.boxes or any(clip(other, box) is not None for other in self.boxes)
        ]
        named = [axis for axis in range(len(bands)) if len(bands[axis]) > 1]
        foldings = [(None, 1), *product((a for a in (columns, rows) if a is not None), (2, 3, 4, 6, 8, 12, 16))]
        tries = [
            _Grid(self, rows, columns, boxes, named, axis, folds)
            for axis, folds in sorted(foldings, key=lambda folding: folding[1])
            if folds * len(boxes) <= (MAX_FACETS if folds == 1 else 16)
        ]
        for enough in (1.6 * self.smallest_cell, self.smallest_cell):
            for grid in tries:
                if (fit := grid.square()).cell_width >= enough and grid.legibility(fit) >= (1 if self.boxes else 0):
                    return grid.place(fit, max(1, grid.legibility(fit)))
        if self.boxes is None:
            grid = max(tries, key=lambda grid: grid.square().cell_width)
            return grid.place(grid.square(), grid.square().cell_width / self.smallest_cell)
        stretched = [(grid, grid.stretched()) for grid in tries]
        grid, fit = max(stretched, key=lambda pair: min(1, pair[0].legibility(pair[1])))
        return grid.place(fit, grid.legibility(fit))


@dataclass(frozen=True)
class _Fit:
    per_row: int
    cell_width: float
    cell_height: float


class _Grid:
    """One choice of plane and folding, before it is sized."""

    def __init__(
        self,
        room: _Room,
        rows: int | None,
        columns: int | None,
        boxes: list[Box],
        named: list[int],
        folded: int | None,
        folds: int,
    ) -> None:
        self.room, self.rows, self.columns, self.named = room, rows, columns, named
        self.boxes = [part for box in boxes for part in self._folded(box, folded, folds)]
        self.row_count = max(extent(span_on(box, rows)) for box in self.boxes)
        self.column_count = max(extent(span_on(box, columns)) for box in self.boxes)
        self.ticks_everywhere = folded is not None
        last_row = span_on(room.window, rows)[-1]
        self.gutter = 0 if rows is None else text_width(str(last_row), TICK_SIZE) + 5
        self.name_width = max(text_width(self._names(box)[-1], NAME_SIZE) for box in self.boxes)
        self.header = NAME_ROW * bool(named)

    def _folded(self, box: Box, axis: int | None, folds: int) -> list[Box]:
        if axis is None:
            return [box]
        return [(*box[:axis], part, *box[axis + 1 :]) for part in self.room.pieces(axis, folds)]

    def _names(self, box: Box) -> list[str]:
        names = self.room.axes.names
        return [
            ", ".join(f"{names[axis]} = {span_text(box[axis])}" for axis in self.named),
            " ".join(f"{names[axis]}={span_text(box[axis])}" for axis in self.named),
        ]

    def _spaces(self) -> Iterator[_Fit]:
        """Yield the largest cell that each number of facets per row allows."""
        room, count = self.room, len(self.boxes)
        for per_row in sorted({ceil_div(count, lines) for lines in range(1, count + 1)}):
            lines = ceil_div(count, per_row)
            gutters, tick_rows = (per_row, lines) if self.ticks_everywhere else (1, 1)
            wide = (room.width - 2 - gutters * self.gutter - (per_row - 1) * _GAP) / per_row
            high = (room.height - tick_rows * TICK_ROW - lines * self.header - (lines - 1) * _GAP) / lines
            if per_row == 1 or wide >= self.name_width:
                yield _Fit(per_row, max(wide, 4) / self.column_count, max(high, 4) / self.row_count)

    def square(self) -> _Fit:
        sides = ((min(fit.cell_width, fit.cell_height, self.room.largest_cell), fit.per_row) for fit in self._spaces())
        side, per_row = max(sides)
        # A lone column or two may as well be wide enough for a full label.
        is_narrow = self.room.boxes and len(self.boxes) == 1 and self.column_count <= 2 < self.row_count
        return _Fit(per_row, min(2.4 * side, self.room.width / 3) if is_narrow else side, side)

    def stretched(self) -> _Fit:
        largest = self.room.largest_cell
        fits = [
            _Fit(fit.per_row, min(fit.cell_width, 2 * largest), min(fit.cell_height, largest)) for fit in self._spaces()
        ]

        def merit(fit: _Fit) -> tuple[float, float]:
            sides = fit.cell_width * self.column_count, fit.cell_height * self.row_count
            return min(1, self.legibility(fit)), min(sides)

        return max(fits, key=merit)

    def legibility(self, fit: _Fit) -> float:
        across = 1 if self.columns is None else min(self.room.typical[self.columns], self.column_count)
        down = 1 if self.rows is None else min(self.room.typical[self.rows], self.row_count)
        wide, high = self.room.box_room
        return min(across * fit.cell_width / wide, down * fit.cell_height / high)

    def place(self, fit: _Fit, legibility: float) -> Facets:
        room, everywhere = self.room, self.ticks_everywhere
        slot = max(self.column_count * fit.cell_width, self.name_width)
        across = slot + _GAP + self.gutter * everywhere
        down = self.row_count * fit.cell_height + _GAP + self.header + TICK_ROW * everywhere
        facets = []
        for number, box in enumerate(self.boxes):
            line, place = divmod(number, fit.per_row)
            area = Area(
                room.panel,
                self.gutter + place * across,
                self.header + TICK_ROW + line * down,
                extent(span_on(box, self.columns)) * fit.cell_width,
                extent(span_on(box, self.rows)) * fit.cell_height,
            )
            name = first_that_fits(self._names(box), slot + 0.01, NAME_SIZE)
            facets.append(Facet(box, area, name, everywhere or place == 0, everywhere or line == 0))
        plane = self.rows, self.columns
        sizes = fit.cell_width, fit.cell_height
        return Facets(room.axes, room.window, *plane, tuple(facets), *sizes, room.cuts, room.pinned, legibility)
