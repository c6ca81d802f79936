"""A window of an N-d tensor, laid out as flat, labelled facets. `arrange.arrange` makes one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, clip, span_text
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Point, Slider
from ascendviz.scenes.sheet import Sheet

SMALLEST_CELL = 6  # px; below this, cells are not drawn one by one
_THINNEST_RUN = 3
TICK_SIZE, NAME_SIZE = 9, 10
TICK_ROW, NAME_ROW = 13, 14


@dataclass(frozen=True)
class Facet:
    box: Box
    area: Area
    name: str
    row_ticks: bool
    column_ticks: bool


@dataclass(frozen=True)
class Facets:
    """Two axes run down and across. Each other axis makes facets, lies behind each cell, or is `pinned`."""

    axes: Axes
    window: Box
    rows: int | None
    columns: int | None
    facets: tuple[Facet, ...]
    cell_width: float
    cell_height: float
    cuts: tuple[tuple[int, ...], ...]  # on each axis, where the boxes that it was arranged for begin and end
    pinned: tuple[int, ...]
    legibility: float  # at 1, those boxes have room for a label

    @cached_property
    def width(self) -> float:
        return max(facet.area.x + facet.area.width for facet in self.facets) + 2

    @cached_property
    def height(self) -> float:
        return max(facet.area.y + facet.area.height for facet in self.facets) + 2

    @property
    def shows_cells(self) -> bool:
        return min(self.cell_width, self.cell_height) >= SMALLEST_CELL

    @property
    def cell_count(self) -> int:
        return sum(extent(span_on(f.box, self.rows)) * extent(span_on(f.box, self.columns)) for f in self.facets)

    def areas(self, box: Box) -> list[Area]:
        """Return where a box lies. One with steps is drawn run by run if that can be seen, else as one block."""
        return [
            Area(facet.area.panel, facet.area.x + x, facet.area.y + y, width, height)
            for facet in self._near(box)
            if (part := clip(box, facet.box)) is not None
            for y, height in _runs(span_on(part, self.rows), span_on(facet.box, self.rows), self.cell_height)
            for x, width in _runs(span_on(part, self.columns), span_on(facet.box, self.columns), self.cell_width)
        ]

    def _near(self, box: Box) -> Sequence[Facet]:
        """Leave out, at little cost, most of the facets that a box cannot meet."""
        if len(self.facets) == 1:
            return self.facets
        start, stop = box[self._telling_axis].start, box[self._telling_axis].stop
        return [facet for facet, first, end in self._stretches if first < stop and start < end]

    @cached_property
    def _telling_axis(self) -> int:
        return max(range(len(self.window)), key=lambda axis: len({facet.box[axis] for facet in self.facets}))

    @cached_property
    def _stretches(self) -> list[tuple[Facet, int, int]]:
        return [(f, f.box[self._telling_axis].start, f.box[self._telling_axis].stop) for f in self.facets]

    def cells(self, within: Box | None = None) -> Iterator[tuple[Box, Area]]:
        """Yield each drawn cell, or those that meet a box, with the elements that it stands for."""
        for facet in self.facets:
            if (part := facet.box if within is None else clip(within, facet.box)) is None:
                continue
            top, left = span_on(facet.box, self.rows).start, span_on(facet.box, self.columns).start
            for row, column in product(span_on(part, self.rows), span_on(part, self.columns)):
                place = {self.rows: range(row, row + 1), self.columns: range(column, column + 1)}
                x = facet.area.x + (column - left) * self.cell_width
                y = facet.area.y + (row - top) * self.cell_height
                box = tuple(place.get(axis, span) for axis, span in enumerate(facet.box))
                yield box, Area(facet.area.panel, x, y, self.cell_width, self.cell_height)

    def sliders(self) -> tuple[Slider, ...]:
        """One for each axis of which only a part is shown."""
        return tuple(
            Slider(axis, name, size)
            for axis, (name, size) in enumerate(zip(self.axes.names, self.axes.shape, strict=True))
            if extent(self.window[axis]) < size
        )

    def describe(self) -> Text:
        """Say which axis goes where, such as "H ↓ W → · through all 40 of C · only N = 3"."""
        names, shape = self.axes.names, self.axes.shape
        arrows = [f"{names[axis]} {way}" for axis, way in ((self.rows, "↓"), (self.columns, "→")) if axis is not None]
        parts: list[Text | str] = ["  ".join(arrows)] if arrows else []
        behind = [
            names[axis]
            for axis, size in enumerate(shape)
            if axis not in (self.rows, self.columns) and size > 1 and extent(self.facets[0].box[axis]) == size
        ]
        if behind:
            parts.append(Text(f"same for all {', '.join(behind)}", f"沿 {'、'.join(behind)} 均相同"))
        for axis in (self.rows, self.columns):
            spans = [] if axis is None else sorted({facet.box[axis] for facet in self.facets}, key=lambda s: s.start)
            if axis is not None and len(spans) > 1 and spans[0].stop == spans[1].start:
                parts.append(Text(f"{names[axis]} wraps", f"{names[axis]} 分段接续"))
        if cut := ", ".join(f"{slider.name} = {span_text(self.window[slider.axis])}" for slider in self.sliders()):
            parts.append(Text(f"only {cut} is shown", f"仅显示 {cut}"))
        return joined(" · ", parts)

    def draw_frames(self, sheet: Sheet) -> None:
        """Name each facet and number its edges."""
        for facet in self.facets:
            area = facet.area
            if facet.name:
                above = NAME_ROW / 2 + TICK_ROW * facet.column_ticks
                sheet.label(area.at(0, 0).moved(down=-above), facet.name, size=NAME_SIZE, anchor="start")
            if facet.column_ticks and self.columns is not None:
                self._draw_ticks(sheet, facet, self.columns)
            if facet.row_ticks and self.rows is not None:
                self._draw_ticks(sheet, facet, self.rows)

    def draw_grid(self, sheet: Sheet, colour: str = "grid") -> None:
        for facet in self.facets if self.shows_cells else ():
            rows, columns = extent(span_on(facet.box, self.rows)), extent(span_on(facet.box, self.columns))
            for row in range(rows + 1):
                sheet.line(facet.area.at(0, row / rows), facet.area.at(1, row / rows), stroke=colour, weight=0.6)
            for column in range(columns + 1):
                share = column / columns
                sheet.line(facet.area.at(share, 0), facet.area.at(share, 1), stroke=colour, weight=0.6)

    def _draw_ticks(self, sheet: Sheet, facet: Facet, axis: int) -> None:
        span, area, across = facet.box[axis], facet.area, axis == self.columns
        pitch, length = (self.cell_width, area.width) if across else (self.cell_height, area.height)
        one_by_one = pitch >= (text_width(str(self.window[axis][-1]), TICK_SIZE) if across else TICK_SIZE) + 3
        marked = list(span) if one_by_one else [span.start, span[-1], *(p for p in self.cuts[axis] if p in span)]
        taken: list[tuple[float, float]] = []
        for position in marked:
            size = text_width(str(position), TICK_SIZE) if across else TICK_SIZE
            start = (position - span.start) * pitch + max(0, (pitch - size) / 2)
            start = max(0, min(start, length - size)) if size <= length else (length - size) / 2 * (not across)
            if one_by_one or all(start + size + 4 < low or high + 4 < start for low, high in taken):
                taken.append((start, start + size))
                middle = start + size / 2
                x, y = (area.x + middle, area.y - TICK_ROW / 2) if across else (area.x - 3, area.y + middle)
                anchor = "middle" if across else "end"
                sheet.label(Point(area.panel, x, y), str(position), size=TICK_SIZE, colour="muted", anchor=anchor)


def span_on(box: Box, axis: int | None) -> range:
    return range(1) if axis is None else box[axis]


def _runs(span: range, frame: range, pitch: float) -> list[tuple[float, float]]:
    if span.step > 1 and pitch >= _THINNEST_RUN:
        return [((position - frame.start) * pitch, pitch) for position in span]
    return [((span.start - frame.start) * pitch, (span[-1] + 1 - span.start) * pitch)]
