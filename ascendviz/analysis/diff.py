"""Two plans side by side, with their differences marked."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ascendviz.core.explanation import NO, YES, tile_summary
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.operators.short_form import settings_of
from ascendviz.scenes.controls import control_text
from ascendviz.scenes.kinds import with_notice
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point, Scene
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tiles import thumbnail

_SIZE = 410, 210
_PANEL = "differences"
_NAME_WIDTH, _SIDE_WIDTH = 190, (MAX_PANEL_WIDTH - 190) / 2
_MOST_FIELDS = 12
_ABSENT = "–"


class _Row(NamedTuple):
    name: Text | str
    left: Text | str
    right: Text | str

    @property
    def differs(self) -> bool:
        return self.left != self.right


def draw(left: Plan, right: Plan) -> Scene:
    sheet = Sheet()
    for side, plan in (("A", left), ("B", right)):
        sheet.absorb(thumbnail(plan, _SIZE), side if plan.stand_in is None else f"{side} ({plan.stand_in})")
    settings = [row for row in _paired(_settings(left), _settings(right)) if row.differs]
    fields = [row for row in _paired(left.tiling_data, right.tiling_data) if row.differs and _ABSENT not in row[1:]]
    rows = [*settings, *_paired(_outcome(left), _outcome(right)), *_turning_points(left, right), *fields[:_MOST_FIELDS]]
    changed = joined(Text("; ", "；"), (f"{row.name} {row.left} → {row.right}" for row in settings[:4]))
    summary = "A: " + tile_summary(left) + " B: " + tile_summary(right)
    if left.tiling_key != right.tiling_key:
        one, other = (f"{plan.template} (key {plan.tiling_key})" for plan in (left, right))
        summary = Text(f"A gets {one}, and B {other}.", f"A 使用 {one}，B 使用 {other}。")
    sheet.step(summary, changed if settings else Text("The cases are the same.", "两个用例相同。"))
    height = _draw_table(sheet, rows)
    note = Text("≠ marks a difference", "≠ 表示不同")
    if (more := len(fields) - _MOST_FIELDS) > 0:
        note += Text(f"; {more} more fields of the tiling data differ", f"；tiling data 中另有 {more} 个字段不同")
    sheet.panel(_PANEL, Text("Differences", "差异"), MAX_PANEL_WIDTH, height, note, new_row=True)
    names = joined(" / ", dict.fromkeys(plan.case.op for plan in (left, right)))
    chips = joined(
        " · ", (f"{side}: " + plan.case.platform.describe() for side, plan in zip("AB", (left, right), strict=True))
    )
    return with_notice(
        sheet.scene(names + Text(": A beside B", "：A 与 B 对比"), chips), left if left.stand_in else right
    )


def _settings(plan: Plan) -> dict[str, Any]:
    platform = plan.case.platform
    return {"op": plan.case.op, **settings_of(plan.case), "cores": platform.cores, "ub_bytes": platform.ub_bytes}


def _outcome(plan: Plan) -> dict[Any, Any]:
    return {
        Text("template", "模板"): plan.template,
        "tiling key": plan.tiling_key,
        "blockDim": plan.block_dim,
        Text("busy cores", "工作核数"): plan.busy_cores,
        Text("tiles", "分块数"): sum(plan.tile_counts),
        Text("elements on the busiest core", "最忙的核的元素数"): max(plan.loads),
    }


def _paired(left: Mapping[Any, Any], right: Mapping[Any, Any]) -> Iterator[_Row]:
    for name in {**left, **right}:
        yield _Row(name, *(control_text(side.get(name, _ABSENT)) for side in (left, right)))


def _turning_points(left: Plan, right: Plan) -> Iterator[_Row]:
    """The questions that both tilings ask, and answer differently."""
    asked = {decision.question: decision for decision in right.decisions}
    for one in left.decisions:
        if (other := asked.get(one.question)) and one.answer != other.answer:
            yield _Row(one.question, *((YES if d.answer else NO) + Text(": ", "：") + d.working for d in (one, other)))


def _draw_table(sheet: Sheet, rows: list[_Row]) -> float:
    columns = (18, _NAME_WIDTH, _NAME_WIDTH + _SIDE_WIDTH)
    for x, side in zip(columns[1:], "AB", strict=True):
        sheet.label(Point(_PANEL, x, 8), side, anchor="start", bold=True)
    top = 18.0
    for row in rows:
        colour = "ink" if row.differs else "muted"
        widths = (_NAME_WIDTH - 26, _SIDE_WIDTH - 10, _SIDE_WIDTH - 10)
        height = 4 + max(
            sheet.paragraph(Point(_PANEL, x, top + 2), text, width, size=11, colour=colour, mono=x > columns[0])
            for x, text, width in zip(columns, row, widths, strict=True)
        )
        area = Area(_PANEL, 0, top, MAX_PANEL_WIDTH, height)
        if row.differs:
            sheet.rect(area, "warm_soft", role=f"differs: {row.name}")
            sheet.label(Point(_PANEL, 9, top + 10), "≠", colour="warm", bold=True)
            step = sheet.step(row.name, "A: " + joined("\nB: ", (str(side).replace("\n", "; ") for side in row[1:])))
            sheet.rect(area, stroke="warm", weight=2, steps=only(step))
        sheet.line(area.at(0, 0), area.at(1, 0), stroke="grid", weight=0.6)
        top += height
    return top
