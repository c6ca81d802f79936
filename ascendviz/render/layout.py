"""Panels flowed into rows of a given width."""

from dataclasses import dataclass

from ascendviz.scenes.lettering import text_width, wrap
from ascendviz.scenes.model import Label, Panel, Point, Scene

MARGIN = 12
WIDE = 1100
_GAP_ACROSS, _GAP_DOWN = 28, 20
_TITLE_SIZE, _TITLE_LINE = 13, 19
_NOTE_SIZE, _NOTE_LINE = 11, 15
_NARROWEST_HEADING = 210
_BOLD = 1.08


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    origins: dict[str, tuple[float, float]]  # of each panel's body

    def place(self, point: Point) -> tuple[float, float]:
        left, top = self.origins[point.panel]
        return left + point.x, top + point.y


def heading(panel: Panel) -> list[Label]:
    """Return a panel's title and note, which stand above its body."""
    room = _width(panel)
    lines = [(line, True) for line in wrap(panel.title, room, _TITLE_SIZE * _BOLD)]
    lines += [(line, False) for line in wrap(panel.note, room, _NOTE_SIZE)]
    labels, bottom = [], -4.0
    for text, is_title in reversed(lines):
        height, size, colour = (_TITLE_LINE, _TITLE_SIZE, "ink") if is_title else (_NOTE_LINE, _NOTE_SIZE, "muted")
        labels.append(Label(Point(panel.name, 0, bottom - height / 2), text, colour, size, "start", is_title))
        bottom -= height
    return labels


def lay_out(scene: Scene, width: float = WIDE) -> Layout:
    rows: list[list[Panel]] = []
    for panel in scene.panels:
        if (
            not rows
            or panel.new_row
            or sum(_width(p) + _GAP_ACROSS for p in rows[-1]) + _width(panel) > width - 2 * MARGIN
        ):
            rows.append([])
        rows[-1].append(panel)
    origins: dict[str, tuple[float, float]] = {}
    top, right = float(MARGIN), 0.0
    for row in rows:
        left = float(MARGIN)
        for panel in row:
            origins[panel.name] = (round(left), round(top + _heading_height(panel)))
            left += _width(panel) + _GAP_ACROSS
        right = max(right, left - _GAP_ACROSS)
        top += max(_heading_height(panel) + panel.height for panel in row) + _GAP_DOWN
    return Layout(round(right + MARGIN), round(top - _GAP_DOWN + MARGIN), origins)


def _width(panel: Panel) -> float:
    wanted = max(text_width(panel.title, _TITLE_SIZE * _BOLD), text_width(panel.note, _NOTE_SIZE))
    return max(panel.width, min(wanted + 1, _NARROWEST_HEADING))


def _heading_height(panel: Panel) -> float:
    return max((_TITLE_LINE / 2 - label.point.y for label in heading(panel)), default=0)
