"""Panels flowed into rows of a given width."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ascendviz.scenes.lettering import text_width, wrap
from ascendviz.scenes.model import Label, Panel, Point, Scene

MARGIN = 12
WIDE = 1100
PHONE = 480  # less room than this gets a scene's narrow drawing
_GAP_ACROSS, _GAP_DOWN = 28, 20
_TITLE_SIZE, _TITLE_LINE = 13, 19
_NOTE_SIZE, _NOTE_LINE = 11, 15
_NARROWEST_HEADING = 210
_BOLD = 1.08
_WORTH_TUCKING = 50


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    origins: dict[str, tuple[float, float]]  # of each panel's body, and of its heading

    def place(self, point: Point) -> tuple[float, float]:
        left, top = self.origins[point.panel]
        return left + point.x, top + point.y

    def detour(self, start: Point, end: Point) -> list[tuple[float, float]]:
        """Return the corners of a way through the gaps, from a panel's right edge to the left edge of the next."""
        (from_x, from_y), (to_x, to_y) = self.place(start), self.place(end)
        if to_x > from_x:
            return [(to_x - _GAP_ACROSS / 2, from_y), (to_x - _GAP_ACROSS / 2, to_y)]
        right, left = from_x + MARGIN / 2, to_x - MARGIN / 2
        above = self.origins[_heading_of(end.panel)][1] - _GAP_DOWN / 2
        return [(right, from_y), (right, above), (left, above), (left, to_y)]


@lru_cache(maxsize=256)  # a scene is laid out for several widths
def heading(panel: Panel) -> tuple[Label, ...]:
    """Return a panel's title and note, which stand above its body."""
    room = _width(panel)
    lines = [(line, True) for line in wrap(panel.title, room, _TITLE_SIZE * _BOLD)]
    lines += [(line, False) for line in wrap(panel.note, room, _NOTE_SIZE)]
    labels, top = [], 0.0
    for text, is_title in lines:
        height, size, colour = (_TITLE_LINE, _TITLE_SIZE, "ink") if is_title else (_NOTE_LINE, _NOTE_SIZE, "muted")
        labels.append(Label(Point(_heading_of(panel.name), 0, top + height / 2), text, colour, size, "start", is_title))
        top += height
    return tuple(labels)


def lay_out(scene: Scene, width: float = WIDE) -> Layout:
    origins: dict[str, tuple[float, float]] = {}

    def put(panel: Panel, left: float, top: float, heading_height: float) -> None:
        origins[_heading_of(panel.name)] = (round(left), round(top))
        origins[panel.name] = (round(left), round(top + heading_height))

    def bottom(panels: Iterable[Panel]) -> float:
        return max(origins[panel.name][1] + panel.height for panel in panels)

    placed: list[Panel] = []
    for row in _rows(scene.panels, width - 2 * MARGIN):
        left, top = float(MARGIN), bottom(placed) + _GAP_DOWN if placed else MARGIN
        if placed and len(row) == 1 and row[0].tucks:
            corner = origins[placed[-1].name][0], bottom(placed[-1:]) + _GAP_DOWN
            if corner[0] + _width(row[0]) <= width - MARGIN and corner[1] < top - _WORTH_TUCKING:
                left, top = corner
        tallest = max(map(_heading_height, row))
        for panel in row:
            # Bodies line up, unless that would leave a title far from its body.
            own = _heading_height(panel)
            put(panel, left, top, tallest if tallest - own <= 2 * _NOTE_LINE else own)
            left += _width(panel) + _GAP_ACROSS
        placed += row
    right = max(origins[panel.name][0] + _width(panel) for panel in placed)
    return Layout(round(right + MARGIN), round(bottom(placed) + MARGIN), origins)


def _rows(panels: Iterable[Panel], width: float) -> list[list[Panel]]:
    rows: list[list[Panel]] = []
    for panel in panels:
        if not rows or panel.new_row or sum(_width(p) + _GAP_ACROSS for p in rows[-1]) + _width(panel) > width:
            rows.append([])
        rows[-1].append(panel)
    return rows


@lru_cache(maxsize=256)
def _width(panel: Panel) -> float:
    wanted = max(
        text_width(panel.title, _TITLE_SIZE * _BOLD), *(text_width(line, _NOTE_SIZE) for line in panel.note.split("\n"))
    )
    return max(panel.width, min(wanted + 1, _NARROWEST_HEADING))


def _heading_height(panel: Panel) -> float:
    return max((label.point.y + _NOTE_LINE - 2 for label in heading(panel)), default=0)


def _heading_of(panel: str) -> str:
    return f"heading of {panel}"
