"""Two plans side by side: the step at which they part, their tiles and cores, and a table of what differs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ascendviz.analysis.diff_pictures import core_sheets, tile_sheets
from ascendviz.analysis.diff_steps import StepPair, paired_steps, parting
from ascendviz.core.arithmetic import extent
from ascendviz.core.explanation import tile_summary
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.text import Text, joined
from ascendviz.operators.short_form import settings_of
from ascendviz.scenes.controls import control_text
from ascendviz.scenes.facets import TICK_SIZE
from ascendviz.scenes.kinds import with_notice
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import LEGIBLE_SIZE, Area, Point, Scene
from ascendviz.scenes.sheet import Sheet, only, reflowing
from ascendviz.scenes.ub_layout import Usage

_SIDE_WIDTH, _NAME_WIDTH = 410, 160
_MOST_FIELDS, _MOST_STEPS = 12, 7
_ABSENT = "–"

_TITLE = Text("{ops}: A beside B", "{ops}：A 与 B 对比")
_PARTING = Text("They part at this step: {question}", "二者在这一步分开：{question}")
_TEMPLATES = Text("A gets {left}, and B gets {right}.", "A 使用 {left}，B 使用 {right}。")
_OTHER_CODE = Text(
    "They run different tiling code. A gets {left}, and B gets {right}.",
    "二者的切分代码不同。A 使用 {left}，B 使用 {right}。",
)
_SAME_CASE = Text("The cases are the same.", "两个用例相同。")
_SAME_STEPS = Text("Every step of the tiling comes out the same.", "切分的每一步结果都相同。")
_TILES = Text("{summary} The first is {shape}.", "{summary}第一个分块为 {shape}。")
_STEPS = Text("The steps that differ", "结果不同的步骤")
_RESULTS, _FIELDS = Text("Cases and results", "用例与结果"), Text("Tiling data that differs", "不同的 tiling data")
_NOT_ASKED = Text("– marks a step that this side does not take", "– 表示该侧没有这一步")
_MORE = Text("{count} more are not shown", "另有 {count} 项未列出")


class _Row(NamedTuple):
    name: Text | str
    left: str
    right: str
    outcomes: tuple[str, ...] = ()  # of a step, for each side
    is_lead: bool = False

    @property
    def differs(self) -> bool:
        return bool(self.outcomes) or self.left != self.right


def draw(left: Plan, right: Plan) -> Scene:
    return reflowing(_draw, left, right)


def _draw(sheet: Sheet, left: Plan, right: Plan) -> Scene:
    plans, width = (left, right), min(_SIDE_WIDTH, sheet.width)
    # A grid's small figures are drawn for less room, and then magnified until a phone shows them legibly.
    zoom = LEGIBLE_SIZE / TICK_SIZE if sheet.is_narrow else 1
    for parts, scale in ((tile_sheets(plans, width / zoom), zoom), (core_sheets(plans, width), 1)):
        for side, plan, part in zip("AB", plans, parts, strict=True):
            first_panel = part.panels[0]
            part.panels[0] = replace(first_panel, width=max(width / scale, first_panel.width), new_row=side == "A")
            if scale > 1:
                part.drop_labels_under(TICK_SIZE)
            sheet.absorb(part, side if plan.stand_in is None else f"{side} ({plan.stand_in})", scale)
    shares_code = not {*left.tiling.templates}.isdisjoint(right.tiling.templates)
    pairs = [pair for pair in paired_steps(left, right) if pair.differs] if left.case.op == right.case.op else []
    lead = parting(left, right, pairs) if shares_code else None
    settings = [row for row in _paired(_settings(left), _settings(right)) if row.differs]
    sheet.step(*_opening(left, right, lead, shares_code=shares_code, is_same_case=not settings))

    first = max(0, pairs.index(lead) + 1 - _MOST_STEPS) if lead else 0
    steps = [_Row(pair.question, *pair.formulas(), pair.outcomes(), pair is lead) for pair in pairs]
    _draw_table(sheet, _STEPS, steps[first : first + _MOST_STEPS], sheet.width, len(steps) - _MOST_STEPS)
    _draw_table(sheet, _RESULTS, [*settings, *_paired(_results(left), _results(right))], width)
    # Other code may give a field of the same name another meaning.
    fields = [row for row in _paired(left.tiling_data, right.tiling_data) if row.differs and _ABSENT not in row]
    _draw_table(sheet, _FIELDS, fields[:_MOST_FIELDS] if shares_code else [], width, len(fields) - _MOST_FIELDS)

    title = _TITLE.format(ops=joined(" / ", dict.fromkeys(plan.case.op for plan in plans)))
    chips = [plan.describe_chip() for plan in plans]
    subtitle = chips[0] if chips[0] == chips[1] else "A: " + chips[0] + " · B: " + chips[1]
    return with_notice(sheet.scene(title, subtitle), left if left.stand_in else right)


def _opening(
    left: Plan, right: Plan, lead: StepPair | None, *, shares_code: bool, is_same_case: bool
) -> tuple[Text, str]:
    """Return the first caption, and a line for each side."""
    templates = (_TEMPLATES if shares_code else _OTHER_CODE).format(left=left.template, right=right.template)
    is_same_template = shares_code and left.template == right.template
    if lead is None:
        caption = templates if not is_same_template else _SAME_CASE if is_same_case else _SAME_STEPS
        lines = [str(_tiles_line(plan)) for plan in (left, right)]
    else:
        caption = _PARTING.format(question=lead.question)
        caption = caption if is_same_template else joined(Text(" ", ""), (templates, caption))
        lines = [f"{formula} → {outcome}" for formula, outcome in zip(lead.formulas(), lead.outcomes(), strict=True)]
    return caption, f"A: {lines[0]}\nB: {lines[1]}"


def _tile_shape(plan: Plan) -> str:
    """Return the lengths of the first tile, on the axes that the tiling cuts."""
    schedule = plan.schedule
    core = next((core for core, count in enumerate(plan.tile_counts) if count), None)
    if core is None or (view := schedule.views.get(schedule.owned.tensor)) is None:
        return _ABSENT
    return " × ".join(f"{extent(span):,}" for span in view.box(schedule.deal.block(core, 0))) or "1"


def _tiles_line(plan: Plan) -> Text:
    shape = _tile_shape(plan)
    return tile_summary(plan) if shape == _ABSENT else _TILES.format(summary=tile_summary(plan), shape=shape)


def _settings(plan: Plan) -> dict[str, Any]:
    platform = plan.case.platform
    return {"op": plan.case.op, **settings_of(plan.case), "cores": platform.cores, "ub_bytes": platform.ub_bytes}


def _results(plan: Plan) -> dict[Any, Any]:
    return {
        Text("template", "模板"): plan.template,
        **({"tiling key": plan.tiling_key} if plan.has_key else {}),
        "blockDim": plan.block_dim,
        Text("busy cores", "工作核数"): count_of_cores(plan.busy_cores, plan.core_noun)
        if plan.tiling.uses_cube
        else plan.busy_cores,
        Text("first tile", "第一个分块"): _tile_shape(plan),
        Text("tiles", "分块数"): f"{sum(plan.tile_counts):,}",
        Text("most elements on a core", "单核最多元素数"): f"{max(plan.loads):,}",
        **{
            Text(f"{memory} allocated", f"已分配的 {memory}"): f"{Usage.of(plan, memory).used:,} B"
            for memory in dict.fromkeys(buffer.memory for buffer in plan.buffers) or ("UB",)
        },
        Text("copies of a buffer", "缓冲区份数"): plan.most_copies,
    }


def _paired(left: Mapping[Any, Any], right: Mapping[Any, Any]) -> Iterator[_Row]:
    for name in {**left, **right}:
        yield _Row(name, control_text(left.get(name, _ABSENT)), control_text(right.get(name, _ABSENT)))


def _draw_table(sheet: Sheet, title: Text, rows: list[_Row], width: float, left_out: int = 0) -> None:
    if not rows:
        return
    words = [word for row in rows for word in f"{row.left} {row.right}".split()]
    longest = max((text_width(word, 11, mono=True) for word in words), default=0)
    width = min(sheet.width, max(width, _NAME_WIDTH + 2 * (longest + 8)))
    # On a narrow sheet, a row's name stands above its two sides.
    name_width, first = (width, 18) if sheet.is_narrow else (_NAME_WIDTH, _NAME_WIDTH)
    panel, side_width, top = title.en, (width - first) / 2, 18.0
    columns = first, first + side_width
    for x, side in zip(columns, "AB", strict=True):
        sheet.label(Point(panel, x, 8), side, anchor="start", bold=True)
    for row in rows:
        colour = "ink" if row.differs else "muted"
        heights = [sheet.paragraph(Point(panel, 18, top + 2), row.name, name_width - 24, size=11, colour=colour)]
        down = heights[0] * sheet.is_narrow
        for x, value, outcome in zip(columns, (row.left, row.right), row.outcomes or ("", ""), strict=True):
            start = Point(panel, x, top + 2 + down)
            height = sheet.paragraph(start, value or _ABSENT, side_width - 4, size=11, colour=colour, mono=True)
            height += sheet.paragraph(start.moved(down=height), outcome, side_width - 8, size=11, colour="muted")
            heights.append(down + height)
        area = Area(panel, 0, top, width, 4 + max(heights))
        if row.differs:
            sheet.rect(area, "warm_soft" if row.is_lead else None, role=f"differs: {row.name}")
            sheet.label(Point(panel, 9, top + 10), "≠", colour="warm", bold=True)
        if row.outcomes and not row.is_lead:
            step = sheet.step(row.name, f"A: {row.left or _ABSENT}\nB: {row.right or _ABSENT}")
            sheet.rect(area, stroke="warm", weight=2, steps=only(step))
        sheet.line(area.at(0, 0), area.at(1, 0), stroke="grid", weight=0.6)
        top += area.height
    note = (
        _MORE.format(count=left_out)
        if left_out > 0
        else _NOT_ASKED
        if any(not (row.left and row.right) for row in rows if row.outcomes)
        else ""
    )
    sheet.panel(panel, title, width, top, note, new_row=title is not _FIELDS)
