"""One plane of a tensor as a grid of cells, and the marks that pooling pictures put on it."""

from dataclasses import dataclass

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import subtract
from ascendviz.core.tiles import Axes
from ascendviz.operators.pooling.scene.crop import Crop, Place, places
from ascendviz.scenes.facets import TICK_ROW, TICK_SIZE, Facet, Facets
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet

_SMALLEST_PADDING_CELL = 16  # px; below this, padding is one strip
_SMALLEST_RING = 9
SLID = 0.6  # of a step, by when a window is in its new place


@dataclass(frozen=True)
class CellGrid:
    sheet: Sheet
    crop: Crop
    facets: Facets
    rows: range  # padding included
    columns: range
    is_pooled: bool  # its cells are windows

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        panel: str,
        crop: Crop,
        axes: Axes,
        cell: tuple[float, float],
        top: float = 0,
        left: float = 0,
    ) -> "CellGrid":
        """Lay out the part's cells or, on a pooled tensor's axes, its windows. `cell` is a width and a height."""
        is_pooled = "Ho" in axes.names
        rows, columns = (side.windows if is_pooled else side.cells for side in (crop.rows, crop.columns))
        gutter = max(text_width(str(row), TICK_SIZE) for row in (rows.start, rows.stop - 1)) + 6
        area = Area(panel, left + gutter, top + TICK_ROW + 2, extent(columns) * cell[0], extent(rows) * cell[1])
        facets = Facets(
            axes=axes,
            window=crop.box(rows, columns) if is_pooled else crop.box(*crop.inside),
            rows=axes.plane[0],
            columns=axes.plane[1],
            facets=(Facet(crop.box(rows, columns), area, "", True, True),),
            cell_width=cell[0],
            cell_height=cell[1],
            cuts=((),) * len(axes.shape),
            pinned=(),
            legibility=1,
        )
        return cls(sheet, crop, facets, rows, columns, is_pooled)

    @property
    def frame(self) -> Area:
        return self.facets.facets[0].area

    @property
    def text_size(self) -> float:
        return 14 if self.facets.cell_height >= 34 else 12 if self.facets.cell_height >= 24 else 11

    def areas(self, rows: range, columns: range) -> list[Area]:
        """Return where some cells lie: one area, or none if they are not shown."""
        return self.facets.areas(self.crop.box(rows, columns))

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

    def write(
        self,
        place: Place,
        text: str,
        steps: range | None = None,
        *,
        role: str = "",
        colour: str = "ink",
        down: float = 0,
        waits: bool = False,
    ) -> None:
        """Write in a cell. A sum is bold once something has arrived, and a bad entry is struck out.

        What `waits` comes and goes only once a step's flight has landed.
        """
        size, bold, struck = self.text_size, role == "sum" and colour == "ink", colour == "bad"
        for area in self.cell(place):
            at = area.at().moved(down=down)
            look = {"size": size, "colour": colour, "bold": bold, "struck": struck}
            self.sheet.label(at, text, steps=steps, role=role, delay=waits, linger=waits, **look)

    def fill(
        self, place: Place | None, colour: str, steps: range, *, border: float = 0, role: str = "", delay: float = 0
    ) -> None:
        """Tint a cell, with a border of that weight in the full colour."""
        for area in self.cell(place):
            fill, stroke = f"{colour}_soft", colour if border else None
            self.sheet.rect(
                visible(area.grown(-0.5)), fill, stroke, weight=border or 1, steps=steps, role=role, delay=delay
            )

    def outline(
        self, window: Place, stroke: str = "accent", *, weight: float = 2.5, role: str = "window", steps: range
    ) -> None:
        """Outline a window; with dashes if it goes on beyond the picture."""
        is_cut = self.crop.cuts(window)
        for area in self.areas(*self.crop.reach(window)):
            look = {"radius": 3, "weight": weight, "dashed": is_cut, "role": role}
            # Windows that are scattered together do not follow on from each other.
            name = f"{area.panel} {role}" + f" {window}" * (role == "scattered")
            self.sheet.glide(name, area, None, stroke, steps=steps, arrival=SLID, **look)

    def ring(self, place: Place | None, steps: range, role: str = "winner", fill: str | None = None) -> None:
        for area in self.cell(place):
            ring(self.sheet, area, steps, role, fill=fill, is_tie=role == "tie")


def ring(
    sheet: Sheet, area: Area, steps: range | None, role: str, *, fill: str | None = None, is_tie: bool = False
) -> None:
    side = min(area.width, area.height)
    margin = max(-2.5 if side >= 28 else 0, (_SMALLEST_RING - side) / 2)
    weight, radius = 1.3 if is_tie else 2.2, side / 2 + margin
    sheet.rect(
        area.grown(margin),
        fill,
        "warm",
        weight=weight,
        radius=radius,
        dashed=is_tie,
        steps=steps,
        role=role,
        delay=SLID,
    )
