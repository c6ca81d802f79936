"""The panels of a pooling animation: the image, what there is one of for each window, and the image's gradient."""

from collections.abc import Mapping, Sequence

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text
from ascendviz.operators.pooling.scene.cell_grid import Board
from ascendviz.operators.pooling.scene.values import Story
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import Point
from ascendviz.scenes.sheet import Sheet

_BOARD_SIDE, _SMALLEST_CELL, _LARGEST_CELL = 290, 25, 40
_STACKED_SIDE, _TITLE_SIZE, _TITLE_ROW = 120, 13, 30
_OVERHANG = 8  # room for outlines on the last column


def lay_boards(sheet: Sheet, story: Story, texts: Mapping[str, list[str]], pooled: Sequence[str]) -> dict[str, Board]:
    """Draw an empty board for each tensor, wide enough for its `texts`. The forward input comes first."""
    part, source = story.part, next(iter(texts))
    longest = max(extent(part.rows.cells), extent(part.columns.cells))
    side = max(_SMALLEST_CELL, min(_LARGEST_CELL, _BOARD_SIDE // longest))
    # Both inputs of the gradient share a panel, so that x, they and y fit side by side.
    is_stacked = story.argmax is not None
    boards: dict[str, Board] = {}
    for tensor, entries in texts.items():
        axes, panel, height, top = part.geometry.axes(tensor, pooled=tensor in pooled), tensor, side, 0.0
        title = f"{tensor} {shape_text(axes.shape)}"
        if tensor in pooled and is_stacked:
            panel, height = "windows", min(side, max(_SMALLEST_CELL, _STACKED_SIDE // extent(part.rows.windows)))
            if tensor == "grad":
                top = boards["argmax"].facets.height + _TITLE_ROW
                sheet.label(Point(panel, 0, top - 10), title, size=_TITLE_SIZE, bold=True, anchor="start")
        elif tensor in pooled:
            top = max(0, side * (extent(part.rows.cells) - extent(part.rows.windows)) / 2)
        widest = max((text_width(text, 14 if height >= 34 else 12) for text in entries), default=0)
        board = boards[tensor] = Board.of(sheet, panel, part, axes, (max(side, round(widest) + 8), height), top=top)
        board.draw()
        if (panel, tensor) != ("windows", "argmax"):
            _add_panel(sheet, [each for each in boards.values() if each.frame.panel == panel], story, source)
    return boards


def _add_panel(sheet: Sheet, boards: list[Board], story: Story, source: str) -> None:
    facets, part = boards[0].facets, story.part
    if facets.axes.tensor == source:
        note = facets.describe()
        if any(map(part.cuts, part.windows)):
            note += Text(" · the window goes on beyond this part", " · 窗口超出所示部分")
        if not story.shows_x:
            note += Text(" · its values are never read", " · 其数值从不被读取")
    elif boards[0].is_pooled:
        note = Text("one for each window", "每个窗口一个")
        if facets.sliders():
            note += Text(" · only that part", " · 仅显示该部分")
    else:
        note = Text(f"the gradient of {source}", f"{source} 的梯度")
        if facets.sliders():
            note += Text(" · only the same part is shown", " · 仅显示相同的部分")
    width = max(board.facets.width for board in boards) + _OVERHANG
    title = f"{facets.axes.tensor} {shape_text(facets.axes.shape)}"
    sheet.panel(boards[0].frame.panel, title, width, boards[-1].facets.height, note)
