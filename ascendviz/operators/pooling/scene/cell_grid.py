"""One plane of a tensor as a grid of cells, and the marks that pooling pictures put on it."""

from dataclasses import dataclass
from typing import Any

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import subtract
from ascendviz.core.tiles import Axes
from ascendviz.operators.pooling.scene.crop import Part, Place, places
from ascendviz.scenes.facets import TICK_ROW, TICK_SIZE, Facet, Facets
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet

_SMALLEST_PADDING_CELL = 16  # px; below this, padding is one strip
_SMALLEST_RING = 9


@dataclass(frozen=True)
class Board:
    sheet: Sheet
    part: Part
    facets: Facets
    rows: range  # padding included
    columns: range
    is_pooled: bool  # its cells are windows

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        panel: str,
        part: Part,
        axes: Axes,
        cell: tuple[float, float],
        *,
        top: float = 0,
        left: float = 0,
    ) -> "Board":
        """Lay out the part's cells or, on a pooled tensor's axes, its windows. `cell` is a width and a height."""
        is_pooled = "Ho" in axes.names
        rows, columns = (side.windows if is_pooled else side.cells for side in (part.rows, part.columns))
        gutter = max(text_width(str(row), TICK_SIZE) for row in (rows.start, rows.stop - 1)) + 6
        area = Area(panel, left + gutter, top + TICK_ROW + 2, extent(columns) * cell[0], extent(rows) * cell[1])
        facets = Facets(
            axes=axes,
            window=part.box(rows, columns) if is_pooled else part.box(*part.inside),
            rows=axes.plane[0],
            columns=axes.plane[1],
            facets=(Facet(part.box(rows, columns), area, "", True, True),),
            cell_width=cell[0],
            cell_height=cell[1],
            cuts=((),) * len(axes.shape),
            pinned=(),
            legibility=1,
        )
        return cls(sheet, part, facets, rows, columns, is_pooled)

    @property
    def frame(self) -> Area:
        return self.facets.facets[0].area

    @property
    def text_size(self) -> float:
        return 14 if self.facets.cell_height >= 34 else 12 if self.facets.cell_height >= 24 else 11

    def areas(self, rows: range, columns: range) -> list[Area]:
        """Return where some cells lie: one area, or none if they are not shown."""
        return self.facets.areas(self.part.box(rows, columns))

    def cell(self, place: Place | None) -> list[Area]:
        return [] if place is None else self.areas(range(place[0], place[0] + 1), range(place[1], place[1] + 1))

    def draw(self) -> None:
        """Draw the empty cells, with padding dashed."""
        plane = self.facets.axes.plane
        inside = tuple(self.facets.window[axis] for axis in plane)
        one_by_one = min(self.facets.cell_width, self.facets.cell_height) >= _SMALLEST_PADDING_CELL
        for margin in subtract((self.rows, self.columns), inside):
            areas = (
                [area for place in places(*margin) for area in self.cell(place)] if one_by_one else self.areas(*margin)
            )
            for area in areas:
                self.sheet.rect(area.grown(-3 * one_by_one), stroke="muted", weight=0.5, dashed=True, role="padding")
        (image,) = self.areas(*inside)
        self.sheet.rect(image, "cell")
        for way, span in enumerate(inside if self.facets.shows_cells else ()):
            for share in (step / extent(span) for step in range(1, extent(span))):
                ends = (image.at(share, 0), image.at(share, 1)) if way else (image.at(0, share), image.at(1, share))
                self.sheet.line(*ends, stroke="grid", weight=0.8)
        self.sheet.rect(image, stroke="muted")
        self.facets.draw_frames(self.sheet)

    def write(self, place: Place | None, text: str, *, down: float = 0, **style: Any) -> None:
        for area in self.cell(place):
            self.sheet.label(area.at().moved(down=down), text, size=self.text_size, **style)

    def fill(self, place: Place | None, fill: str | None, stroke: str | None = None, **style: Any) -> None:
        for area in self.cell(place):
            self.sheet.rect(visible(area.grown(-0.5)), fill, stroke, **style)

    def outline(
        self, window: Place, stroke: str = "accent", *, weight: float = 2.5, role: str = "window", steps: range
    ) -> None:
        """Outline a window; with dashes if it goes on beyond the picture."""
        is_cut = self.part.cuts(window)
        for area in self.areas(*self.part.reach(window)):
            self.sheet.rect(area, stroke=stroke, radius=3, weight=weight, dashed=is_cut, role=role, steps=steps)

    def ring(self, place: Place | None, **style: Any) -> None:
        for area in self.cell(place):
            ring(self.sheet, area, **style)


def ring(sheet: Sheet, area: Area, *, weight: float = 2.2, role: str = "winner", **style: Any) -> None:
    side = min(area.width, area.height)
    margin = max(-2.5 if side >= 28 else 0, (_SMALLEST_RING - side) / 2)
    sheet.rect(area.grown(margin), stroke="warm", weight=weight, radius=side / 2 + margin, role=role, **style)
