"""The panels of a pooling animation: a grid for each tensor, the working of each stage, and the key."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text
from ascendviz.operators.pooling.scene.cell_grid import CellGrid, ring
from ascendviz.operators.pooling.scene.crop import places
from ascendviz.operators.pooling.scene.values import CropValues
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point
from ascendviz.scenes.sheet import Sheet, only

_GRID_SIDE, _SMALLEST_CELL, _LARGEST_CELL = 290, 25, 40
_STACKED_SIDE, _TITLE_SIZE, _TITLE_ROW = 120, 13, 30
_OVERHANG = 8  # room for outlines on the last column
_CLEARANCE = 16  # between the longest entries of neighbouring cells
_LINE, _MARGIN, _SIZE = 19, 10, 12
_HEIGHT, _NARROWEST = 3 * _LINE + 14, 200
_SWATCH = 15
_BADGE_HEIGHT, _BADGE_INSET = 10, 2  # inside its cell, as the pointer's outline is drawn over the border


def lay_grids(
    sheet: Sheet, values: CropValues, texts: Mapping[str, list[str]], pooled: Sequence[str]
) -> dict[str, CellGrid]:
    """Draw an empty grid for each tensor, wide enough for its `texts`. The forward input comes first."""
    crop, source = values.crop, next(iter(texts))
    longest = max(extent(crop.rows.cells), extent(crop.columns.cells))
    side = max(_SMALLEST_CELL, min(_LARGEST_CELL, _GRID_SIDE // longest))
    # Both inputs of the gradient share a panel, so that x, they and y fit side by side.
    is_stacked = values.argmax is not None
    grids: dict[str, CellGrid] = {}
    for tensor, entries in texts.items():
        axes, panel, height, top = crop.geometry.axes(tensor, pooled=tensor in pooled), tensor, side, 0.0
        title = f"{tensor} {shape_text(axes.shape)}"
        if tensor in pooled and is_stacked:
            panel, height = "windows", min(side, max(_SMALLEST_CELL, _STACKED_SIDE // extent(crop.rows.windows)))
            if tensor == "grad":
                top = grids["argmax"].facets.height + _TITLE_ROW
                sheet.label(Point(panel, 0, top - 10), title, size=_TITLE_SIZE, bold=True, anchor="start")
        elif tensor in pooled:
            top = max(0, side * (extent(crop.rows.cells) - extent(crop.rows.windows)) / 2)
        widest = max((text_width(text, 14 if height >= 34 else 12) for text in entries), default=0)
        grid = grids[tensor] = CellGrid.of(
            sheet, panel, crop, axes, (max(side, round(widest) + _CLEARANCE), height), top=top
        )
        grid.draw()
        if (panel, tensor) != ("windows", "argmax"):
            _add_panel(sheet, [each for each in grids.values() if each.frame.panel == panel], values, source)
    return grids


def _add_panel(sheet: Sheet, grids: list[CellGrid], values: CropValues, source: str) -> None:
    facets, crop = grids[0].facets, values.crop
    if facets.axes.tensor == source:
        note = facets.describe()
        if any(map(crop.cuts, crop.windows)):
            note += Text(" · the window goes on beyond this part", " · 窗口超出所示部分")
        if not values.shows_x:
            note += Text(" · its values are never read", " · 其数值从不被读取")
    elif grids[0].is_pooled:
        note = Text("one for each window", "每个窗口一个")
        if facets.sliders():
            note += Text(" · only that part", " · 仅显示该部分")
    else:
        note = Text(f"the gradient of {source}", f"{source} 的梯度")
        if facets.sliders():
            note += Text(" · only the same part is shown", " · 仅显示相同的部分")
    width = max(grid.facets.width for grid in grids) + _OVERHANG
    title = f"{facets.axes.tensor} {shape_text(facets.axes.shape)}"
    sheet.panel(grids[0].frame.panel, title, width, grids[-1].facets.height, note)


def draw_working(
    sheet: Sheet, number: int, title: Text, shown: Sequence[tuple[Sequence[Text | str], range]], own_steps: list[int]
) -> None:
    """Draw one stage's lines for each window in their steps; its panel is outlined in `own_steps`."""
    panel = f"stage {number}"
    widest = max(text_width(str(line), _SIZE, mono=True) for lines, _ in shown for line in lines)
    width = min(MAX_PANEL_WIDTH, max(_NARROWEST, widest + 2 * _MARGIN))
    size = min(_SIZE, _SIZE * (width - 2 * _MARGIN) / widest)
    frame = Area(panel, 1, 1, width - 2, _HEIGHT - 2)
    sheet.panel(panel, f"{number + 1}  " + title, width, _HEIGHT, new_row=number == 0)
    sheet.rect(frame, "faint", "grid", radius=6)
    for step in own_steps:
        sheet.rect(frame, stroke="ink", weight=1.5, radius=6, steps=only(step))
    for lines, steps in shown:
        for row, line in enumerate(lines[:3]):
            point = Point(panel, _MARGIN, 7 + (row + 0.5) * _LINE)
            sheet.label(point, line, size=size, anchor="start", mono=True, steps=steps, role="working")


def badge(sheet: Sheet, cell: Area, count: int, steps: range | None = None, role: str = "badge") -> None:
    """Say in a cell's corner how many gradients it holds."""
    text = f"×{count}"
    width = text_width(text, 9) + 5
    pill = Area(cell.panel, cell.x + cell.width - _BADGE_INSET - width, cell.y + _BADGE_INSET, width, _BADGE_HEIGHT)
    sheet.rect(pill, "ink", radius=_BADGE_HEIGHT / 2, steps=steps, delay=1, linger=1)
    sheet.label(pill.at(), text, colour="paper", size=9, bold=True, steps=steps, role=role, delay=1, linger=1)


def room_for_badge(cell_height: float) -> float:
    """Return how far a cell's number must move down to clear its badge."""
    return max(0, _BADGE_INSET + _BADGE_HEIGHT + 6 - cell_height / 2)


def draw_key(sheet: Sheet, values: CropValues) -> None:
    crop, is_gradient = values.crop, values.grad is not None
    used: dict[Text, Callable[[Area], None]] = {
        Text("winner", "最大值位置"): lambda area: ring(sheet, area, None, "key")
    }
    if any(result.ties for result in values.results):
        used[Text("ties, but comes later", "并列但靠后")] = lambda area: ring(sheet, area, None, "key", is_tie=True)
    if crop.geometry.is_dilated:
        used[Text("a tap: the gaps are not read", "采样点：间隔不被读取")] = partial(
            sheet.rect, fill="accent_soft", stroke="grid"
        )
    if crop.has_padding:
        beyond = Text("padding: never wins", "填充：不参与比较")
        if crop.geometry.ceil_mode:
            beyond = Text("past the edge: never wins", "边缘之外：不参与比较")
        used[beyond] = partial(sheet.rect, stroke="muted", weight=0.7, dashed=True)
    if is_gradient and any(len(won) > 1 for won in values.arrivals.values()):
        used[Text("gradients added up", "累加的梯度个数")] = lambda at: badge(
            sheet, at._replace(x=at.x + 2), 2, role="key"
        )
    if is_gradient and not all(map(crop.is_settled, places(*crop.inside))):
        used[Text("other windows may add more", "其他窗口还可能累加")] = partial(
            sheet.rect, fill="hatch", stroke="grid"
        )
    for row, (meaning, draw) in enumerate(used.items()):
        swatch = Area("key", 3, 1 + row * _LINE, _SWATCH, _SWATCH)
        draw(swatch)
        sheet.label(swatch.at(1).moved(9), meaning, size=11, colour="muted", anchor="start")
    width = _SWATCH + 14 + max(text_width(str(meaning), 11) for meaning in used)
    sheet.panel("key", Text("Key", "图例"), width, len(used) * _LINE)
