"""One kernel's column in the side-by-side view: a plane, 64 lanes or threads, and a few words."""

import re
from collections.abc import Sequence

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad.ascend950.footprint import LANES
from ascendviz.operators.pooling.scene.cell_grid import CellGrid
from ascendviz.operators.pooling.scene.crop import Place, places
from ascendviz.operators.pooling.scene.values import CropValues, number_text
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet, only

WIDTH = 290
_INSET, _HEADER = 9, 24
_GRID_HEIGHT, _LARGEST_CELL, _NUMBERED_CELL = 200, 30, 17
_LANES_PER_ROW, _LANE_WIDTH, _LANE_HEIGHT = 16, 17, 16


class Column:
    def __init__(self, sheet: Sheet, values: CropValues, name: str) -> None:
        self.sheet, self.values, self.name, self.words_height = sheet, values, name, 0.0
        crop = values.crop
        gutter = CellGrid.of(sheet, name, crop, crop.geometry.axes("x1"), (1, 1)).frame.x
        across = min(_LARGEST_CELL, (WIDTH - gutter - _INSET) / extent(crop.columns.cells))
        down = min(_LARGEST_CELL, _GRID_HEIGHT / extent(crop.rows.cells))
        # Cells stay square unless the plane would shrink to a sliver.
        cell = (min(across, down),) * 2 if max(across, down) < 6 * min(across, down) else (across, down)
        left = (WIDTH - gutter - _INSET - cell[0] * extent(crop.columns.cells)) / 2
        self.grid = CellGrid.of(sheet, name, crop, crop.geometry.axes("x1"), cell, top=_HEADER, left=left)
        self.lanes_top = self.grid.facets.height + 24
        self.words_top = self.lanes_top + LANES // _LANES_PER_ROW * _LANE_HEIGHT + 8
        self.grid.draw()
        for lane in range(LANES):
            sheet.rect(self.lane(lane), "paper", "grid", weight=0.6)

    @property
    def is_numbered(self) -> bool:
        return min(self.grid.facets.cell_width, self.grid.facets.cell_height) >= _NUMBERED_CELL

    def lane(self, lane: int) -> Area:
        row, place = divmod(lane, _LANES_PER_ROW)
        left, top = _INSET + place * _LANE_WIDTH, self.lanes_top + row * _LANE_HEIGHT
        return Area(self.name, left, top, _LANE_WIDTH, _LANE_HEIGHT)

    def write(self, cell: Place, number: float, steps: range, role: str = "") -> None:
        if self.is_numbered and (text := _fitted(number, self.grid.facets.cell_width)):
            self.grid.write(cell, text, steps, role=role)

    def show_input(self, steps: range) -> None:
        self.name_plane("x1", steps)
        for cell in places(*self.values.crop.inside) if self.is_numbered else ():
            self.write(cell, self.values.value(cell), steps)

    def name_plane(self, tensor: str, steps: range) -> None:
        title = first_that_fits([f"{tensor} {shape_text(self.values.x.shape)}", tensor], WIDTH / 2)
        self.sheet.label(Point(self.name, _INSET, 14), title, bold=True, anchor="start", steps=steps)

    def fill_lanes(self, step: int, busy: range, held: Sequence[tuple[int, float]], title: Text, colour: str) -> None:
        """Shade the busy lanes, and write the values that come from the part shown."""
        for lane in busy:
            self.sheet.rect(self.lane(lane), f"{colour}_soft", colour, weight=0.7, steps=only(step), role="lane")
        for lane, value in held if self.is_numbered else ():
            self.sheet.label(self.lane(lane).at(), _fitted(value, _LANE_WIDTH), size=11, steps=only(step), role="held")
        above = Point(self.name, _INSET, self.lanes_top - 9)
        self.sheet.label(above, title, size=11, colour="muted", anchor="start", steps=only(step))

    def rest(self, steps: range, words: Text) -> None:
        for step in steps:
            self.fill_lanes(
                step, range(0), [], Text("nothing to show in this step", "这一步没有要展示的内容"), "accent"
            )
            self.say(step, words)

    def say(self, step: int, words: Text) -> None:
        unbroken = re.sub(r"(?<=\d), (?=\d+\))", ",", str(words))  # so that no line ends inside "(1, 2)"
        corner = Point(self.name, _INSET, self.words_top)
        height = self.sheet.paragraph(corner, unbroken, WIDTH - 2 * _INSET, steps=only(step), role="says")
        self.words_height = max(self.words_height, height)

    def finish(self, title: str, note: Text, height: float, *, is_chosen: bool) -> None:
        frame = Area(self.name, 1, 1, WIDTH - 2, height - 2)
        self.sheet.panel(self.name, title, WIDTH, height, note)
        self.sheet.rect(frame, stroke="good" if is_chosen else "grid", weight=2 if is_chosen else 1, radius=6)
        if is_chosen:
            words = Text("this case runs here", "本用例使用它")
            width = text_width(str(words), 11) + 18
            tag = Area(self.name, WIDTH - width - 6, 6, width, 17)
            self.sheet.rect(tag, "good", radius=8)
            self.sheet.label(tag.at(), words, colour="paper", size=11, bold=True, role="chosen")


def _fitted(number: float, width: float) -> str:
    """Write a number if it fits, else a dot."""
    text = number_text(number, 3)
    return text if text_width(text, 11) <= width + 1 else "·"
