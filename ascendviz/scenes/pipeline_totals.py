"""A core's total times beside the floor of shared bandwidth, and the costs that they rest on."""

from collections.abc import Iterable

from ascendviz.core.plan import Plan
from ascendviz.core.record import Pipeline
from ascendviz.core.text import Text
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.pipeline_chart import SIZE, amount
from ascendviz.scenes.pipeline_model import GM_RATE_PER_CORE, SAMPLE, Costs, Totals, traffic
from ascendviz.scenes.sheet import Sheet

_SIDE_WIDTH = 300
_HELD_BACK = Text(
    " With these costs, shared bandwidth holds the kernel to at least {least}.",
    "在这组开销下，共享带宽使整个算子至少需要 {least} 个模型单位。",
)
_COST_MEANINGS = {
    "load_rate": Text("bytes loaded per unit", "每单位搬入的字节数"),
    "store_rate": Text("bytes stored per unit", "每单位搬出的字节数"),
    "copy_cost": Text("extra units per copy", "每次搬运的固定开销"),
    "passes": Text("units to compute 256 B", "计算 256 B 所需的单位数"),
    "move_rate": Text("bytes to L0 per unit", "每单位搬到 L0 的字节数"),
    "cube_cost": Text("units per 16 × 16 × 16", "每次 16 × 16 × 16 的单位数"),
    "gm_rate": Text("bytes per unit, all cores", "所有核合计的每单位字节数"),
}


def draw_totals(
    sheet: Sheet, plan: Plan, pipeline: Pipeline, costs: Costs, totals: Totals, schemes: Iterable[Text]
) -> tuple[Text | str, Text]:
    """Set the core's totals beside the floor that shared bandwidth puts under the kernel.

    Return a sentence for when the floor matters, and the floor's formula.
    """
    (moved, is_floor_exact), (one, two) = traffic(plan), schemes
    lowest = moved / costs.gm_rate
    rows = (
        (one, totals.one_buffer, totals.is_exact, "grid"),
        (two, totals.two_buffers, totals.is_exact, "accent"),
        (Text("Shared-bandwidth floor", "共享带宽下限"), lowest, is_floor_exact, "warm"),
    )
    longest, top = max(totals.one_buffer, lowest) or 1, 0.0
    for name, value, is_exact, colour in rows:
        sheet.label(Point("totals", 0, top + 7), name, size=SIZE, anchor="start")
        figure = "≈ " * (not is_exact) + amount(value)
        sheet.label(Point("totals", _SIDE_WIDTH, top + 7), figure, size=SIZE, bold=True, anchor="end", role="total")
        sheet.rect(Area("totals", 0, top + 15, max(1, _SIDE_WIDTH * value / longest), 9), colour)
        top += 30
    note = Text(
        "All cores share GM, so the kernel cannot end before the floor.",
        "所有核共用 GM 带宽，算子不可能早于该下限结束。",
    )
    if costs.gm_rate == GM_RATE_PER_CORE * plan.cores:
        note += Text(
            f" gm_rate starts at {GM_RATE_PER_CORE} for each core; lower it to make GM the bottleneck.",
            f"gm_rate 默认每核 {GM_RATE_PER_CORE}；调低后 GM 会成为瓶颈。",
        )
    if not is_floor_exact:
        note += Text(f" ≈: estimated from a sample of {SAMPLE} tiles", f"≈：由 {SAMPLE} 个抽样分块估算")
        note += (
            Text(".", "。")
            if totals.is_exact or pipeline.loop
            else Text(", by the closed form for equal tiles.", "，采用等长分块的闭式解。")
        )
    if pipeline.loop and not totals.is_exact:
        note += Text(" The totals are scaled up from the loop's start.", "总时长由循环的开头部分按比例推算。")
    top += sheet.paragraph(Point("totals", 0, top), note, _SIDE_WIDTH, size=SIZE, colour="muted") + 6
    top += _draw_costs(sheet, top, costs.used_by(pipeline))
    if pipeline.loop and pipeline.loop.basis:
        top += sheet.paragraph(Point("totals", 0, top + 4), pipeline.loop.basis, _SIDE_WIDTH, size=SIZE, colour="muted")
    sheet.panel("totals", Text("All its tiles, in model units", "全部分块的总时长（模型单位）"), _SIDE_WIDTH, top)
    division = f"{moved:,} B / {amount(costs.gm_rate)} = {amount(lowest)}"
    sign = "=" if is_floor_exact else "≈"
    formula = Text(
        f"floor = all cores' bytes / gm_rate {sign} {division}", f"下限 = 所有核的字节数 / gm_rate {sign} {division}"
    )
    least = "≈ " * (not is_floor_exact) + amount(lowest)
    return _HELD_BACK.format(least=least) if lowest > totals.two_buffers else "", formula


def _draw_costs(sheet: Sheet, top: float, costs: dict[str, float]) -> float:
    heading = Text("Assumed costs; change them with model={...}", "假设的开销，可用 model={...} 修改")
    sheet.label(Point("totals", 0, top + 8), heading, size=SIZE, bold=True, anchor="start")
    settings = {name: f"{name} = {amount(value)}" for name, value in costs.items()}
    column = max(text_width(setting, SIZE, mono=True) for setting in settings.values()) + 10
    for row, (name, setting) in enumerate(settings.items(), 1):
        point = Point("totals", 0, top + 9 + 15 * row)
        sheet.label(point, setting, size=SIZE, mono=True, anchor="start", role="cost")
        sheet.label(point.moved(column), _COST_MEANINGS[name], size=SIZE, colour="muted", anchor="start")
    return 17 + 15 * len(settings)
