"""Global memory: each tensor as a slab, in which tiles have places that fill once read or written."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, prod, sqrt
from typing import Any

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.programme import Programme, during
from ascendviz.scenes.chip.timeline import tiles_per_result
from ascendviz.scenes.lettering import shape_text, text_width, wrap
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet, since

PARTIAL = "partial results"  # the slab in which cores leave what a later phase merges
_MOST_DRAWN_TILES = 128  # with more, a slab is a raster of cells
_SIZE, _LINE, _GAP = 11, 14, 10
_THINNEST, _NARROW_HEIGHT, _NARROW_COLUMNS = 14, 34, 3
_CELL, _MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 5, 32, 16, 448
_GOLDEN = 0.618
_SMALLEST_MATRIX = 8  # blocks along each side


class Slab:
    """A tensor, cut as the grid cuts it: as a matrix if it has two axes, and else in the order of the blocks."""

    def __init__(self, plan: Plan, name: str, area: Area, cut: Sequence[int]) -> None:
        schedule = plan.schedule
        self.name, self.area, self.schedule, self.grid = name, area, schedule, schedule.grid
        view = schedule.views.get(name) or schedule.views.get(schedule.owned.tensor)
        tied = view.axes if view else range(len(self.grid.sizes))
        axes = [axis for axis in tied if axis is not None and self.grid.sizes[axis] > 1]
        self.cut = sorted(axis for axis in axes if axis in cut)
        self.is_shared = len(self.cut) < len(cut)  # several tiles have one place in it
        self.is_raster = sum(plan.tile_counts) > _MOST_DRAWN_TILES and bool(self.cut)
        is_matrix = len(axes) == 2 and (
            not self.is_raster or self.is_shared or min(self.grid.counts[axis] for axis in axes) >= _SMALLEST_MATRIX
        )
        self.down, self.across = (axes[:1], axes[1:]) if is_matrix else (self.cut[:-1], self.cut[-1:])
        if not self.down and area.height > area.width / 2:
            self.down, self.across = self.across, []
        self.is_wrapped = self.is_raster and not is_matrix
        self.sizes = list(self.grid.sizes)
        if self.is_wrapped:  # a tail counts as a whole block, or each row would start a little off the one above
            blocks = zip(self.grid.counts, map(min, self.grid.lengths, self.grid.sizes), strict=True)
            self.sizes = [count * length for count, length in blocks]
        self.rows, self.columns, self.cells = self._raster(plan) if self.is_raster else (1, 1, 1)
        self._places: dict[tuple[int, int], Area] = {}  # by a tile's core and index

    def _raster(self, plan: Plan) -> tuple[int, int, int]:
        """Return the rows, the columns, and the cells that the tensor is shared among."""
        rows, columns = (max(1, int(length // _CELL)) for length in (self.area.height, self.area.width))
        cores = plan.busy_cores
        blocks = prod(self.grid.counts[axis] for axis in self.cut) if self.is_shared else sum(plan.tile_counts)
        if not self.is_wrapped:
            down, across = (prod(self.grid.counts[axis] for axis in axes) for axes in (self.down, self.across))
            rows, columns = min(rows, down, _MOST_ROWS), min(columns, across, _MOST_COLUMNS)
        elif cores <= min(blocks, rows * columns):
            # Rows hold whole cores, so that equal runs advance side by side.
            abreast, tall = ceil_div(cores, rows), max(1, min(rows, _MOST_ROWS, blocks // _MOST_COLUMNS) // cores)
            each = max(1, min(_MOST_COLUMNS, columns // abreast, _MOST_CELLS // cores, blocks // cores))
            return ceil_div(cores, abreast) * tall, each * abreast, cores * tall * each
        else:
            rows = min(rows, blocks, _MOST_ROWS)
            columns = min(columns, blocks // rows)
        return rows, columns, rows * columns

    def place(self, block: Box) -> Area:
        if self.is_wrapped:
            start, length = self._interval(block, self.cut)
            return self._cells(*divmod(min(self.cells - 1, int((start + length / 2) * self.cells)), self.columns))
        (top, height), (left, width) = self._interval(block, self.down), self._interval(block, self.across)
        corner = self.area.at(left, top)
        return Area(*corner, max(2, width * self.area.width), max(2, height * self.area.height))

    def _cells(self, row: int, column: int, count: int = 1) -> Area:
        corner = self.area.at(column / self.columns, row / self.rows)
        return Area(*corner, count * self.area.width / self.columns, self.area.height / self.rows)

    def _interval(self, block: Box, axes: Sequence[int]) -> tuple[float, float]:
        """Each axis divides what the one before has left, so areas are in proportion to elements."""
        start, length = 0.0, 1.0
        for axis in axes:
            start += length * block[axis].start / self.sizes[axis]
            length *= extent(block[axis]) / self.sizes[axis]
        return start, length

    def _point(self, row: int, column: int) -> list[int]:
        """Return the point in the middle of a cell; on the axes that the tensor lacks, the last."""
        point = [size - 1 for size in self.grid.sizes]
        shares = [(self.down, (row + 0.5) / self.rows), (self.across, (column + 0.5) / self.columns)]
        if self.is_wrapped:
            cell = min(self.cells - 1, row * self.columns + column)
            # Where a cell is all that a core has, the middles would all be reached at once.
            within = (cell * _GOLDEN + 0.5) % 1 if self.cells < 2 * self.schedule.deal.busy else 0.5
            shares = [(self.cut, (cell + within) / self.cells)]
        for axes, share in shares:
            for axis in axes:
                size, length = self.sizes[axis], self.grid.lengths[axis]
                point[axis] = max(0, min(self.grid.sizes[axis] - 1, int(share * size)))
                start = point[axis] - point[axis] % length
                share = (share * size - start) / min(length, size - start)
        return point

    def visits(
        self, programme: Programme, stage: int, *, whole_only: bool = False
    ) -> Iterator[tuple[Area, float, float]]:
        """Yield its parts, each with the steps at which the first and the last tile there end a stage.

        With `whole_only`, tiles that compute a mere part of each sum are left out.
        """
        runs, deal = programme.timeline.runs, self.schedule.deal

        def counts(core: int, place: int) -> bool:
            return core in runs and not (whole_only and self.schedule.depth(deal.block(core, place)))

        if self.is_raster:

            def step(row: int, column: int) -> float | None:
                core, place = deal.place(self._point(row, column))
                if not counts(core, place):
                    return None
                if self.is_shared:
                    place = self._last_visit(core, place)
                return ceil(4 * programme.step_at(runs[core].time_of(place, stage))) / 4

            for row in range(self.rows):
                column = 0
                for when, group in groupby([step(row, column) for column in range(self.columns)]):
                    count = len(list(group))
                    if when is not None:
                        yield self._cells(row, column, count), when, when
                    column += count
            return
        times = defaultdict(list)
        for core, run in runs.items():
            for trip in run.trips if self.cut else run.trips[-1:]:
                if (trip.bytes_out or not self.is_shared) and counts(core, trip.place):
                    times[self._place_of(core, trip.place)].append(trip.spans[stage][1])
        for area, own in times.items():
            yield area, programme.step_at(min(own)), programme.step_at(max(own))

    def _last_visit(self, core: int, place: int) -> int:
        """Return the last of the tiles in a row, from this one, that have the same place in the tensor."""
        deal = self.schedule.deal
        later, block = range(place, deal.count(core))[: tiles_per_result(self.schedule)], deal.block(core, place)

        def is_elsewhere(other: int) -> bool:
            spans = deal.block(core, other)
            return any(spans[axis] != block[axis] for axis in self.cut)

        return later[bisect_left(later, True, key=is_elsewhere) - 1] if is_elsewhere(later[-1]) else later[-1]

    def draw_cuts(self, sheet: Sheet, plan: Plan, colour: str) -> None:
        style: dict[str, Any] = {"stroke": colour, "weight": 0.6 if self.is_raster else 1, "steps": since(0)}
        if self.is_raster:
            for row in range(1, self.rows):
                sheet.line(self.area.at(0, row / self.rows), self.area.at(1, row / self.rows), **style)
            for column in range(1, self.columns):
                sheet.line(self.area.at(column / self.columns, 0), self.area.at(column / self.columns, 1), **style)
        elif self.cut:
            for area in dict.fromkeys(area for core in range(plan.cores) for area in self.share(plan, core)):
                sheet.rect(area, **style)

    def share(self, plan: Plan, core: int) -> list[Area]:
        """Return the places of a core's tiles, where tiles are drawn one by one."""
        count = 0 if self.is_raster or not self.cut else plan.tile_counts[core]
        return [self._place_of(core, index) for index in range(count)]

    def _place_of(self, core: int, index: int) -> Area:
        if (core, index) not in self._places:
            self._places[core, index] = self.place(self.schedule.deal.block(core, index))
        return self._places[core, index]


def draw_slabs(
    sheet: Sheet, plan: Plan, names: Sequence[str], room: Area, cut: Sequence[int]
) -> tuple[dict[str, Slab], float]:
    """Name some tensors and give each a slab: down a column or, on a phone, side by side. Return their bottom too."""
    tensors, panel = plan.schedule.tensors, room.panel
    columns = min(len(names), _NARROW_COLUMNS) if sheet.is_narrow else 1
    width = (room.width + _GAP) / max(1, columns) - _GAP
    lines = {name: _name_lines(plan, name, width) for name in names}
    weights = {name: sqrt(prod(tensors[name].shape)) if name in tensors else 0 for name in names}
    if PARTIAL in weights:
        weights[PARTIAL] = max(weights.values()) or 1
    spare = max(0, room.height + _GAP - sum(len(own) * _LINE + 3 + _THINNEST + _GAP for own in lines.values()))
    slabs, top = {}, room.y
    for first in range(0, len(names), max(1, columns)):
        row = names[first : first + columns]
        heading = _LINE * max(len(lines[name]) for name in row) + 3
        share = weights[row[0]] / (sum(weights.values()) or 1)
        height = _NARROW_HEIGHT if sheet.is_narrow else _THINNEST + spare * share
        for column, name in enumerate(row):
            left = room.x + column * (width + _GAP)
            for number, (line, is_name) in enumerate(lines[name]):
                point, colour = Point(panel, left, top + (number + 0.5) * _LINE), "ink" if is_name else "muted"
                sheet.label(point, line, size=_SIZE, anchor="start", bold=is_name, colour=colour, role="tensor")
            slabs[name] = Slab(plan, name, Area(panel, left, top + heading, width, height), cut)
            sheet.spot(slabs[name].area, _described(plan, name))
        top += heading + height + _GAP
    return slabs, top - _GAP * bool(names)


def _name_lines(plan: Plan, name: str, width: float) -> list[tuple[str, bool]]:
    if name == PARTIAL:
        return [(line, True) for line in wrap(str(words.PARTIAL), width, _SIZE * 1.08)]
    shape = shape_text(plan.schedule.tensors[name].shape)
    if text_width(f"{name} {shape}", _SIZE * 1.08) <= width:
        return [(f"{name} {shape}", True)]
    return [(name, True), *((line, False) for line in wrap(shape, width, _SIZE))]


def _described(plan: Plan, name: str) -> Text:
    if name == PARTIAL:
        return words.PARTIAL_HOLDS
    tensor = plan.schedule.tensors[name]
    return joined(" · ", [f"{name} {shape_text(tensor.shape)}", tensor.dtype, words.IN_GM])


def draw_input(sheet: Sheet, plan: Plan, programme: Programme, slab: Slab) -> None:
    if not prod(plan.schedule.tensors[slab.name].shape):
        sheet.rect(slab.area, "faint", "grid", dashed=True)
        return
    if not programme.lead:
        sheet.rect(slab.area, "cell")
        return
    is_part = len(programme.timeline.runs) < plan.busy_cores and not slab.is_shared
    sheet.rect(slab.area, "cell" if is_part else "shade2" if slab.is_shared else "shade1")
    if not slab.is_shared:  # what other tiles will read again is never done with
        for area, first, _ in slab.visits(programme, 0):
            if is_part:
                sheet.rect(area, "shade1")
            sheet.rect(area, "shade3", **during(first), role="read")
    slab.draw_cuts(sheet, plan, "paper")


def draw_output(sheet: Sheet, plan: Plan, programme: Programme, slab: Slab, *, via_partial: bool) -> None:
    is_empty = not prod(plan.schedule.tensors[slab.name].shape)
    sheet.rect(slab.area, "faint", "grid", dashed=is_empty)
    if is_empty:
        return
    act = programme.finishing_act(slab.name)
    if programme.lead and programme.tiles_write(slab.name) and not (via_partial and plan.schedule.is_reduction):
        for area, first, last in slab.visits(programme, -1, whole_only=via_partial):
            if first < last:
                sheet.rect(area, "good_soft", **during(first), role="partial")
            sheet.rect(area, "good", **during(last), role="written")
    if act:
        sheet.rect(slab.area, "good", **during(act.stop), role="written")
    slab.draw_cuts(sheet, plan, "grid")
