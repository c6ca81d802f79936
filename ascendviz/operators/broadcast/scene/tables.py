"""The shapes in two tables: lined up at their last axes, and fused."""

from typing import Any

from ascendviz.core.ports import Shape
from ascendviz.operators.broadcast.ascend950.kernel import Kernel
from ascendviz.operators.broadcast.fusion import lined_up
from ascendviz.operators.broadcast.scene import words
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet, since

_ROW, _SIZE, _GAP = 22, 11, 3
_FILLS = ("shade1", "warm_soft")  # by turns, so that the axes of one fused axis share a colour


def draw_tables(sheet: Sheet, kernel: Kernel, shape: Shape, *, fusing: int, splitting: int) -> None:
    """`shape` is the output's, and the keywords are the steps in which the second table and its last row appear."""
    member, fused, shape = kernel.member, kernel.fused, shape or (1,)
    names = [*member.inputs, member.output]
    margin = 8 + max(text_width(name, _SIZE) for name in (*names, str(words.TILE))) * 1.1
    shown = len(shape)
    while (before := _columns("lined", shape[-shown:], margin))[-1].x + before[-1].width > sheet.width - 2:
        shown -= 1
    places = dict(zip(range(len(shape))[-shown:], before, strict=True))
    after = _columns("fused", fused.dims, margin)
    for row, name in enumerate(names):
        own = kernel.case.inputs[name].shape if name in member.inputs else shape
        for panel in ("lined", "fused"):
            _name(sheet, Point(panel, margin, (row + 0.5) * _ROW), name)
        for axis, column in places.items():
            size, area = lined_up(own, len(shape))[axis], _cell(column, row)
            if shape[axis] == 1:
                sheet.rect(area, "faint")
                sheet.label(area.at(), "1" * (axis >= len(shape) - len(own)), size=_SIZE, colour="muted")
            else:
                group = next(number for number, axes in enumerate(fused.sources) if axis in axes)
                _size(sheet, area, size, shape[axis], group)
        for axis, (column, size) in enumerate(zip(after, fused.dims_of(name), strict=True)):
            sources = [_cell(places[source], row) for source in fused.sources[axis] if source in places]
            source = sources[0]._replace(width=sources[-1].x + sources[-1].width - sources[0].x) if sources else None
            sheet.rect(_cell(column, row), "faint", steps=range(fusing))
            _size(sheet, _cell(column, row), size, fused.dims[axis], axis, source=source, steps=since(fusing))
    cut, row = kernel.cut, len(names)
    _name(sheet, Point("fused", margin, (row + 0.5) * _ROW), str(words.TILE), steps=since(splitting))
    for column, size in zip(after, (*[1] * cut.axis, *cut.tile_shape), strict=True):
        sheet.label(_cell(column, row).at(), f"{size:,}", size=_SIZE, bold=True, steps=since(splitting), role="tile")
    outline = after[cut.axis]._replace(height=(row + 1) * _ROW - _GAP).grown(1)
    sheet.rect(outline, stroke="accent", weight=2, radius=3, steps=since(splitting), role="split axis")
    note = words.LAST_AXES_NOTE.format(count=shown) if shown < len(shape) else words.LINED_UP_NOTE
    sheet.panel("lined", words.LINED_UP, before[-1].x + before[-1].width + 2, row * _ROW + 2, note)
    sheet.panel("fused", words.FUSED, after[-1].x + after[-1].width + 4, (row + 1) * _ROW + 2, words.FUSED_NOTE)


def _columns(panel: str, sizes: Shape, left: float) -> list[Area]:
    columns = []
    for size in sizes:
        columns.append(Area(panel, left, 2, max(28, text_width(f"{size:,}", _SIZE) + 12), _ROW - _GAP))
        left += columns[-1].width + _GAP
    return columns


def _cell(column: Area, row: int) -> Area:
    return column._replace(y=column.y + row * _ROW)


def _name(sheet: Sheet, right: Point, name: str, steps: range | None = None) -> None:
    sheet.label(right.moved(-6), name, size=_SIZE, anchor="end", bold=True, steps=steps)


def _size(sheet: Sheet, area: Area, size: int, full: int, group: int, source: Area | None = None, **when: Any) -> None:
    if size < full:
        sheet.rect(area, "paper", "muted", dashed=True, radius=3, source=source, on_top=True, role="stretched", **when)
    else:
        sheet.rect(area, _FILLS[group % 2], "grid", radius=3, source=source, on_top=True, **when)
    sheet.label(area.at(), f"{size:,}", size=_SIZE, source=source and source.at(), **when)
