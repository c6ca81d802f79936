"""The panel in which a tensor's axes fuse into kept and reduced ones."""

from collections.abc import Sequence
from typing import NamedTuple

from ascendviz.core.text import Text
from ascendviz.operators.reduction.scene.labels import SIZE, fitting_size
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet, only

_NARROWEST, _PITCH = 196, 40
_KEY = Text("A is kept; R is reduced.", "A 轴保留；R 轴归约。")


class Axis(NamedTuple):
    name: str
    size: int
    is_kept: bool
    sources: Sequence[int] = ()  # of a fused axis: the tensor's own axes that go into it


def draw_fusion(sheet: Sheet, title: Text, own: Sequence[Axis], fused: Sequence[Axis], step: int) -> float:
    """Show a tensor's own axes above, and what they fuse into below. Return the panel's width."""
    width = max(_NARROWEST, _PITCH * len(own))
    pitch = width / max(1, len(own))

    def box(axis: Axis, first: int, last: int, top: float) -> Area:
        area = Area("axes", 1 + first * pitch, top, (last + 1 - first) * pitch - 4, 34)
        sheet.rect(area, *(("accent_soft", "accent") if axis.is_kept else ("cell", "grid")), radius=4)
        sheet.label(area.at().moved(down=-7), axis.name, bold=True)
        size = str(axis.size)
        sheet.label(area.at().moved(down=8), size, size=fitting_size(size, area.width), role="axis_size")
        return area

    above = [box(axis, place, place, 1) for place, axis in enumerate(own)]
    for axis in fused:
        area = box(axis, axis.sources[0], axis.sources[-1], 62)
        for place in axis.sources:
            start = above[place].at(0.5, 1)
            sheet.line(start, Point("axes", (start.x + area.at().x) / 2, area.y), stroke="muted", arrow=True)
        kind = "A" if axis.is_kept else "R"
        if not axis.name.startswith(kind):
            sheet.label(area.at(0.5, 1).moved(down=11), kind, bold=True, role="axis_kind")
    for place in set(range(len(own))) - {place for axis in fused for place in axis.sources}:
        sheet.label(above[place].at(0.5, 1).moved(down=12), "×", colour="muted", role="dropped")
    bottom = 98 if all(axis.name[0] in "AR" for axis in fused) else 116
    sheet.label(Point("axes", 1, bottom + 13), _KEY, size=SIZE, colour="muted", anchor="start")
    sheet.rect(Area("axes", 0, 0, width - 2, bottom).grown(2), stroke="accent", weight=2, radius=5, steps=only(step))
    sheet.panel("axes", title, width, bottom + 22)
    return width
