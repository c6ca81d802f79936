"""The "why" view: a plan's decisions as a path that ends at its template, and its tiling key in pieces."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import inf

from ascendviz.core.explanation import CONTINUED, NO, STAGES, YES
from ascendviz.core.plan import Plan
from ascendviz.core.record import KeyField
from ascendviz.core.text import Text, joined
from ascendviz.core.trace import Decision
from ascendviz.scenes.lettering import text_width, wrap
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.sheet import LINE_HEIGHT, Sheet, only, reflowing
from ascendviz.scenes.why_chart import draw_chart

_COLUMN = 474  # two fit 1000 px
_TALL = 600
_BLOCK_GAP, _HEADING = 3, 27
_INSET = 7
_QUESTION_SIZE, _SIZE = 11.5, 11
_WORKING_SIZE, _NAME_SIZE = 10.5, 10  # on a wide sheet
_BRANCH, _KEY_GAP = 32, 14
_BOLD = 1.06

# Draws from a top left corner, and returns the height that it took.
Painter = Callable[[Sheet, Point], float]
Block = tuple[Text, Painter]  # under its heading
Numbered = Sequence[tuple[int, Decision]]


def draw(plan: Plan, options: Options) -> Scene:
    return reflowing(_draw, plan)


def _width(sheet: Sheet) -> float:
    return min(_COLUMN, sheet.width)


def _draw(sheet: Sheet, plan: Plan) -> Scene:
    for decision in plan.decisions:
        sheet.step(_sentence(decision), _formula(decision))
    if plan.chart:
        sheet.step(plan.chart.caption)
    terms = " + ".join(str(field.adds) for field in plan.key_fields)
    key = f"{terms} = {plan.tiling_key}" if len(plan.key_fields) > 1 else plan.tiling_key
    poster = sheet.step(plan.kernel.idea, f"tiling key = {key}" if plan.has_key else "")
    off_path = [title for stage, title in STAGES.items() if stage != "template"]
    left, right = _columns(_blocks(plan), [*off_path, plan.chart.title] if plan.chart else off_path)
    if sheet.is_narrow:
        left, right = left + right, []
    sheet.panel("left", left[0][0], _width(sheet), _draw_column(sheet, "left", left))
    if right:
        heading = right[0][0] + (CONTINUED if right[0][0] == left[-1][0] else "")
        sheet.panel("right", heading, _COLUMN, _draw_column(sheet, "right", right))
    title = plan.case.op + Text(f": why {plan.template}?", f"：为什么是 {plan.template}？")
    return sheet.scene(title, plan.describe_chip() + f" · blockDim {plan.block_dim}", poster=poster)


def _blocks(plan: Plan) -> list[Block]:
    blocks: list[Block] = []
    for stage, title in STAGES.items():
        decisions = [(step, decision) for step, decision in enumerate(plan.decisions) if decision.stage == stage]
        if stage != "template":
            blocks += [(title, partial(_draw_card, step, decision)) for step, decision in decisions]
            continue
        blocks.append((title, partial(_draw_path, plan, decisions)))
        if plan.key_fields:
            key = f"key {plan.tiling_key}"
            blocks.append((Text(f"What makes tiling {key}", f"tiling {key} 的组成"), partial(_draw_key, plan)))
    if plan.chart:
        blocks.append((plan.chart.title, partial(draw_chart, plan.chart, len(plan.decisions), _COLUMN)))
    return blocks


def _columns(blocks: list[Block], off_path: Collection[Text]) -> tuple[list[Block], list[Block]]:
    """Cut the blocks into two nearly equal columns: in reading order or, if that is too tall, with the path first."""
    heights = {block: block[1](Sheet(), Point("", 0, 0)) + _BLOCK_GAP for block in blocks}

    def height(columns: tuple[list[Block], list[Block]]) -> float:
        return max(sum(map(heights.__getitem__, column)) + _HEADING * len(dict(column)) for column in columns)

    def best_cut(order: list[Block]) -> tuple[list[Block], list[Block]]:
        return min(((order[:cut], order[cut:]) for cut in range(1, len(order) + 1)), key=height)

    if height(columns := best_cut(blocks)) <= _TALL:
        return columns
    path_first = sorted(blocks, key=lambda block: block[0] in off_path)
    return min(columns, best_cut(path_first), key=height)


def _draw_column(sheet: Sheet, panel: str, blocks: list[Block]) -> float:
    top, heading = 0.0, blocks[0][0]  # the first heading is the panel's own
    for title, paint in blocks:
        if title != heading:
            top, heading = top + _HEADING, title
            sheet.label(Point(panel, 0, top - 13), title, size=13, bold=True, anchor="start")
        top += paint(sheet, Point(panel, 0, top)) + _BLOCK_GAP
    return top


def _answer(decision: Decision) -> Text:
    if decision.answer is None:
        return decision.outcome
    return (Text("Yes. ", "是。") if decision.answer else Text("No. ", "否。")) + decision.outcome


def _sentence(decision: Decision) -> Text:
    sentence = decision.question + Text(" ", "") + _answer(decision)
    if decision.rules_out:
        sentence += Text(" Rules out ", "排除 ") + joined(Text(", ", "、"), decision.rules_out) + Text(".", "。")
    elif decision.otherwise:
        names = joined(Text(" or ", " 或 "), decision.otherwise)
        sentence += Text(" The other answer leads to ", "否则会选 ") + names + Text(".", "。")
    return sentence


def _formula(decision: Decision) -> str:
    return _packed(str(decision.working), inf)


def _packed(working: str, width: float, size: float = _WORKING_SIZE) -> str:
    """Put short formulas side by side; a line that carries on from the one above needs no separator."""
    lines: list[str] = []
    for line in working.splitlines():
        carries_on = line.startswith(("=", "≡", "→")) or (lines and lines[-1].endswith((":", "：")))
        both = lines[-1] + (" " if carries_on else ";  ") + line if lines else ""
        if both and text_width(both, size, mono=True) <= width:
            lines[-1] = both
        else:
            lines.append(line)
    return "\n".join(lines)


def _write_question(sheet: Sheet, corner: Point, decision: Decision, width: float) -> float:
    """Write a decision's question and its working; a short working shares the question's line."""
    size = _SIZE if sheet.is_narrow else _WORKING_SIZE
    question, working = str(decision.question), _packed(str(decision.working), width, size)
    height = sheet.paragraph(corner, question, width / _BOLD, size=_QUESTION_SIZE, bold=True, role="question")
    spare = width - text_width(question, _QUESTION_SIZE * _BOLD) - 10
    if "\n" not in working and text_width(working, size, mono=True) <= spare:
        end = corner.moved(width, height / 2)
        sheet.label(end, working, size=size, mono=True, anchor="end", colour="muted", role="working")
        return height
    below = corner.moved(down=height)
    return height + sheet.paragraph(below, working, width, size=size, mono=True, colour="muted", role="working")


def _link(sheet: Sheet, area: Area, step: int, decision: Decision) -> None:
    sheet.rect(area, stroke="accent", weight=2.5, radius=5, steps=only(step), role="current")
    sheet.spot(area, f"{_sentence(decision)}  {_formula(decision)}")


def _draw_card(step: int, decision: Decision, sheet: Sheet, corner: Point) -> float:
    start, width = corner.moved(_INSET, 3), _width(sheet) - 2 * _INSET
    height = _write_question(sheet, start, decision, width)
    height += sheet.paragraph(start.moved(down=height), "→ " + _answer(decision), width, size=_SIZE, role="outcome")
    card = Area(corner.panel, 0, corner.y, _width(sheet), height + 5)
    sheet.rect(card, "cell", radius=5)
    _link(sheet, card, step, decision)
    return card.height


def _draw_path(plan: Plan, decisions: Numbered, sheet: Sheet, corner: Point) -> float:
    names = [name for _, decision in decisions for name in (*decision.rules_out, *decision.otherwise)]
    names_width = max([60, *(text_width(name, _NAME_SIZE) for name in names)])
    width, top = sheet.width if sheet.is_narrow else _COLUMN - names_width - _BRANCH - 5, corner.y
    verdict = "bad" if plan.kernel.is_faulty else "good"
    for step, decision in decisions:
        colour = verdict if step == decisions[-1][0] else "good"
        start = Point(corner.panel, _INSET, top + 3)
        card = Area(corner.panel, 0, top, width, _write_question(sheet, start, decision, width - 2 * _INSET) + 6)
        sheet.rect(card, "cell", "grid", radius=5)
        _link(sheet, card, step, decision)
        below = card.at(0, 1)
        drop = 5 + sheet.paragraph(
            below.moved(26, 2), _answer(decision), width - 26, size=_SIZE, colour=colour, role="outcome"
        )
        if sheet.is_narrow:
            drop += _list_rejected(sheet, below.moved(26, drop - 3), decision, width - 26)
        else:
            _draw_rejected(sheet, card, decision, card.height + drop)
        sheet.line(below.moved(15), below.moved(15, drop), stroke=colour, weight=2, arrow=True, role="taken")
        top += card.height + drop
    end = Area(corner.panel, 0, top, width, 28)
    sheet.rect(end, f"{verdict}_soft", verdict, weight=2, radius=14)
    sheet.label(end.at(), plan.template, size=13, bold=True, role="template")
    sheet.spot(end, plan.template + Text(": ", "：") + plan.kernel.when)
    return top + end.height - corner.y


def _list_rejected(sheet: Sheet, corner: Point, decision: Decision, width: float) -> float:
    """Write the other branch under the answer, where there is no room beside it."""
    if not (names := joined(Text(", ", "、"), decision.rules_out or decision.otherwise)).en:
        return 0
    words = Text("Rules out ", "排除 ") if decision.rules_out else Text("Otherwise: ", "否则会选 ")
    return sheet.paragraph(corner, words + names, width, size=_SIZE, colour="muted")


def _draw_rejected(sheet: Sheet, card: Area, decision: Decision, height: float) -> None:
    if not (names := decision.rules_out or decision.otherwise):
        return
    start, pitch = card.at(1, 0).moved(down=14), 12
    sheet.line(start, start.moved(_BRANCH), stroke="muted", dashed=True, arrow=True)
    if decision.answer is not None:
        sheet.label(start.moved(_BRANCH / 2 - 2, -8), NO if decision.answer else YES, size=_NAME_SIZE, colour="muted")
    room = max(2, int((height - 6) // pitch))
    shown = names if len(names) <= room else names[: room - 1]
    style = {"size": _NAME_SIZE, "colour": "muted", "anchor": "start"}
    is_struck = bool(decision.rules_out)  # otherwise a later answer may still lead there
    role = "rejected" if is_struck else "otherwise"
    for row, name in enumerate(shown):
        sheet.label(start.moved(_BRANCH + 4, row * pitch), name, struck=is_struck, role=role, **style)
    if more := len(names) - len(shown):
        sheet.label(
            start.moved(_BRANCH + 4, len(shown) * pitch), Text(f"and {more} more", f"及另外 {more} 个"), **style
        )


def _draw_key(plan: Plan, sheet: Sheet, corner: Point) -> float:
    """Set the terms side by side as a sum; one under the other if they are too many for that, or only one."""
    fields = plan.key_fields
    width = (_width(sheet) + _KEY_GAP) / len(fields) - _KEY_GAP
    if (
        sheet.is_narrow
        or len(fields) == 1
        or any(text_width(str(f.label), _NAME_SIZE, mono=True) > width for f in fields)
    ):
        return _draw_key_rows(fields, sheet, corner)
    meanings = [wrap(str(field.meaning), width - 6, _NAME_SIZE) for field in fields]
    pitch = _NAME_SIZE * LINE_HEIGHT
    height = 39 + pitch * max(map(len, meanings))
    for number, (field, lines) in enumerate(zip(fields, meanings, strict=True)):
        box = Area(corner.panel, number * (width + _KEY_GAP), corner.y, width, height)
        _frame_term(sheet, box, field)
        top = box.at(0.5, 0)
        sheet.label(top.moved(down=12), str(field.adds), size=14, bold=True, role="key_term")
        sheet.label(top.moved(down=28), field.label, size=_NAME_SIZE, mono=True, role="key_field")
        for row, line in enumerate(lines):
            sheet.label(top.moved(down=42 + row * pitch), line, size=_NAME_SIZE, colour="muted")
        if number:
            sheet.label(box.at(0, 0).moved(-_KEY_GAP / 2, 12), "+", size=13)
    return height


def _draw_key_rows(fields: Sequence[KeyField], sheet: Sheet, corner: Point) -> float:
    terms_end = _INSET + 12 * (len(fields) > 1) + max(text_width(str(field.adds), 13 * _BOLD) for field in fields)
    names_end = terms_end + 10 + max(text_width(str(field.label), _SIZE, mono=True) for field in fields)
    is_beside = names_end < 0.55 * _width(sheet)
    top = corner.y
    for number, field in enumerate(fields):
        line = Point(corner.panel, 0, top + 11)
        if number:
            sheet.label(line.moved(_INSET + 3), "+", size=13)
        sheet.label(line.moved(terms_end), str(field.adds), size=13, bold=True, anchor="end", role="key_term")
        sheet.label(line.moved(terms_end + 10), field.label, size=_SIZE, mono=True, anchor="start", role="key_field")
        start = line.moved(names_end + 10, -7.5) if is_beside else line.moved(terms_end + 10, 7.5)
        written = sheet.paragraph(start, field.meaning, _width(sheet) - start.x - 4, size=_SIZE, colour="muted")
        box = Area(corner.panel, 0, top, _width(sheet), start.y + written + 3 - top)
        _frame_term(sheet, box, field)
        top += box.height + _BLOCK_GAP
    return top - _BLOCK_GAP - corner.y


def _frame_term(sheet: Sheet, box: Area, field: KeyField) -> None:
    sheet.rect(box, "accent_soft" if field.adds else "faint", "accent" if field.adds else "grid", radius=5)
    sheet.spot(box, field.label + f": +{field.adds}, " + field.meaning)
