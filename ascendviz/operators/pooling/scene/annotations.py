"""The cards under a pooling animation: the working of each stage, and the key to the marks."""

from collections.abc import Callable, Sequence

from ascendviz.core.text import Text
from ascendviz.operators.pooling.scene.cell_grid import ring
from ascendviz.operators.pooling.scene.crop import places
from ascendviz.operators.pooling.scene.values import Story
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point
from ascendviz.scenes.sheet import Sheet, only

_LINE, _MARGIN, _SIZE = 19, 10, 12
_HEIGHT, _NARROWEST = 3 * _LINE + 14, 200
_SWATCH = 15
_BADGE_HEIGHT, _BADGE_INSET = 10, 2  # inside its cell, as the pointer's outline is drawn over the border


def draw_card(
    sheet: Sheet, number: int, title: Text, shown: Sequence[tuple[Sequence[Text | str], range]], own_steps: list[int]
) -> None:
    """Draw one stage's lines for each window in their steps; the card is outlined in `own_steps`."""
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
    sheet.rect(pill, "ink", radius=_BADGE_HEIGHT / 2, steps=steps)
    sheet.label(pill.at(), text, colour="paper", size=9, bold=True, steps=steps, role=role)


def room_for_badge(cell_height: float) -> float:
    """Return how far a cell's number must move down to clear its badge."""
    return max(0, _BADGE_INSET + _BADGE_HEIGHT + 6 - cell_height / 2)


def unsettled(sheet: Sheet, cell: Area, role: str = "unsettled") -> None:
    """Mark a cell that windows outside the picture also cover."""
    sheet.rect(cell.grown(-0.5), "hatch", role=role)
    sheet.rect(cell.grown(-0.5), "veil")


def draw_key(sheet: Sheet, story: Story) -> None:
    part, is_gradient = story.part, story.grad is not None
    entries: list[tuple[bool, Text, Callable[[Area], None]]] = [
        (True, Text("winner", "最大值位置"), lambda area: ring(sheet, area, weight=2, role="key")),
        (
            any(visit.ties for visit in story.visits),
            Text("ties, but comes later", "并列但靠后"),
            lambda area: ring(sheet, area, weight=1.3, dashed=True, role="key"),
        ),
        (
            part.has_padding,
            Text("padding: never wins", "填充：不参与比较"),
            lambda area: sheet.rect(area, stroke="muted", weight=0.7, dashed=True),
        ),
        (
            is_gradient and any(len(won) > 1 for won in story.arrivals.values()),
            Text("gradients added up", "累加的梯度个数"),
            lambda area: badge(sheet, area._replace(x=area.x + 2), 2, role="key"),
        ),
        (
            is_gradient and not all(map(part.is_settled, places(*part.inside))),
            Text("other windows may add more", "其他窗口还可能累加"),
            lambda area: sheet.rect(area, "hatch", "grid"),
        ),
    ]
    used = [entry[1:] for entry in entries if entry[0]]
    for row, (meaning, draw) in enumerate(used):
        swatch = Area("key", 3, 1 + row * _LINE, _SWATCH, _SWATCH)
        draw(swatch)
        sheet.label(swatch.at(1).moved(9), meaning, size=11, colour="muted", anchor="start")
    width = _SWATCH + 14 + max(text_width(str(meaning), 11) for meaning, _ in used)
    sheet.panel("key", Text("Key", "图例"), width, len(used) * _LINE)
