"""The "pipeline" view: one core's loads, arithmetic and stores, with one buffer and with two."""

from dataclasses import asdict
from math import floor, log10
from typing import NamedTuple

from ascendviz.core.plan import Plan
from ascendviz.core.record import Pipeline, Stage
from ascendviz.core.text import Text, counted, joined
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Cost, Options, Point, Scene
from ascendviz.scenes.pipeline_model import (
    GM_RATE_PER_CORE,
    SAMPLE,
    Costs,
    Times,
    Totals,
    core_totals,
    default_gm_rate,
    finish_times,
    stage_bytes,
    traffic,
)
from ascendviz.scenes.pipeline_phases import draw_phases
from ascendviz.scenes.sheet import Sheet, only, since

MAX_DRAWN_TILES, FIRST_TILES = 24, 12  # a longer run shows only its start
_LEFT, _RIGHT = 98, MAX_PANEL_WIDTH - 14
_HEADING, _LANE, _LANE_GAP, _CHART_GAP = 22, 24, 4, 10
_SIDE_WIDTH, _SIZE = 286, 11
_FILLS = ("shade2", "good_soft")  # by turns; not the cores' colours, as all of this is one core
_SCHEMES = {1: Text("One buffer", "单缓冲"), 2: Text("Two buffers", "双缓冲")}
_UNITS = Text("model units", "模型单位")
_STAGE_WORDS = {
    "load": Text("loading {size} B takes {time}", "搬入 {size} B 用时 {time}"),
    "compute": Text("computing {time}", "计算用时 {time}"),
    "store": Text("storing {size} B takes {time}", "搬出 {size} B 用时 {time}"),
}
_COST_MEANINGS = {
    "load_rate": Text("bytes loaded per unit", "每单位搬入的字节数"),
    "store_rate": Text("bytes stored per unit", "每单位搬出的字节数"),
    "copy_cost": Text("extra units per copy", "每次搬运的固定开销"),
    "passes": Text("units to compute 256 B", "计算 256 B 所需的单位数"),
    "gm_rate": Text("bytes per unit, all cores", "所有核合计的每单位字节数"),
}


def draw(plan: Plan, options: Options) -> Scene:
    sheet, costs = Sheet(), Costs.of({"gm_rate": default_gm_rate(plan.cores), **options.model})
    core = plan.loads.index(max(plan.loads)) if options.core is None else plan.checked_core(options.core)
    subtitle = f"{plan.template} · " + plan.describe_chip()
    if isinstance(pipeline := plan.kernel.pipeline, Text):
        if plan.phases:
            draw_phases(sheet, plan)
        else:
            _draw_message(sheet, Text("How this template works", "该模板如何工作"), plan.kernel.idea)
        poster = sheet.step(
            Text("No load, compute and store lanes here. ", "此模板没有搬入、计算、搬出流水线。") + pipeline
        )
        return sheet.scene(plan.case.op + Text(": what the cores do", "：各核做什么"), subtitle, poster=poster)
    if plan.tile_counts[core]:
        _draw_timeline(sheet, plan, pipeline, core, costs)
        summary = _draw_totals(sheet, plan, pipeline, core, costs)
    else:
        summary = Text(f"Core {core} has no tiles, so its lanes stay empty.", f"核 {core} 没有分块，流水线是空的。"), ""
        busy = plan.busy_cores
        hint = Text(
            f"Cores with tiles: {busy} of {len(plan.loads)}.", f"{len(plan.loads)} 个核中有 {busy} 个分到了分块。"
        )
        _draw_message(sheet, Text(f"Core {core} is idle", f"核 {core} 空闲"), hint)
    if plan.phases:
        draw_phases(sheet, plan)
    poster = sheet.step(*summary)
    title = plan.case.op + Text(f": the pipeline of core {core}", f"：核 {core} 的流水线")
    subtitle += Text(" · a model, not a measurement", " · 这是模型，不是实测")
    editable = tuple(Cost(name, value) for name, value in vars(costs).items())
    return sheet.scene(title, subtitle, poster=poster, cores=plan.cores, core=core, costs=editable)


def amount(value: float) -> str:
    """Write a time in few digits.

    >>> amount(13), amount(0.125), amount(1234.56), amount(3.2e14)
    ('13', '0.125', '1,235', '3.2e+14')
    """
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


def _draw_message(sheet: Sheet, title: Text, words: Text) -> None:
    sheet.panel("message", title, 520, sheet.paragraph(Point("message", 0, 0), words, 520))


def _draw_timeline(sheet: Sheet, plan: Plan, pipeline: Pipeline, core: int, costs: Costs) -> None:
    count, register_bytes = plan.tile_counts[core], plan.case.platform.family.register_bytes
    tiles = list(plan.tiles(core)[: count if count <= MAX_DRAWN_TILES else FIRST_TILES])
    times = [costs.of_tile(tile, pipeline, register_bytes) for tile in tiles]
    ends = {buffers: finish_times(times, buffers, is_in_place=pipeline.is_in_place) for buffers in _SCHEMES}
    chart = _Chart(pipeline.stages, ends[1][-1][-1] or 1)
    _draw_axis(sheet, chart)
    copies = min(2, plan.most_copies)
    for buffers in _SCHEMES:
        _draw_lanes(sheet, chart, buffers, ends[buffers][-1][-1], is_actual=buffers == copies)
    if count == 1:
        same = Text(
            "the same: there is no next tile to fill the other buffer", "与上图相同：没有下一个分块来用第二个缓冲区"
        )
        place = chart.lane(2, 0).at(1, 0).moved(-50, -11)
        sheet.label(place, same, size=_SIZE, colour="warm", anchor="end", role="no_gain")
    for tile, cost in zip(tiles, times, strict=True):
        _draw_tile(sheet, chart, tile, cost, {buffers: ends[buffers][tile.index] for buffers in _SCHEMES})
    title = Text(f"Core {core}: {counted(count, 'tile')}", f"核 {core}：{count:,} 个分块")
    note = Text("a number is a tile; a gap is a wait", "数字为分块序号，空白为等待")
    if count > len(tiles):
        note += Text(f" · only the first {len(tiles)} tiles are drawn", f" · 仅画出前 {len(tiles)} 个分块")
    if plan.schedule.passes:
        note += Text(" · a tile's loads in all passes count as one", " · 一个分块在各遍中的搬入合计为一次")
    elif plan.phases:
        note += Text(" · one pass, without the other phases below", " · 只计一遍，不含下方的其他阶段")
    sheet.panel("timeline", title, MAX_PANEL_WIDTH, 2 * chart.height + 28, note)


class _Chart(NamedTuple):
    """A lane for each stage, once with one buffer and once with two."""

    stages: tuple[Stage, ...]
    span: float  # model units

    @property
    def scale(self) -> float:
        return (_RIGHT - _LEFT) / self.span

    @property
    def height(self) -> float:
        """Of one scheme."""
        return _HEADING + len(self.stages) * (_LANE + _LANE_GAP) + _CHART_GAP

    def lane(self, buffers: int, stage: int) -> Area:
        top = (buffers - 1) * self.height + _HEADING + stage * (_LANE + _LANE_GAP)
        return Area("timeline", _LEFT, top, _RIGHT - _LEFT, _LANE)


def _draw_axis(sheet: Sheet, chart: _Chart) -> None:
    span, scale = chart.span, chart.scale
    power = 10 ** floor(log10(span / 6))
    spacing = next(power * digit for digit in (1, 2, 5, 10) if 7 * power * digit > span)
    origin = Point("timeline", _LEFT, 2 * chart.height - _CHART_GAP + 2)
    sheet.line(origin, origin._replace(x=_RIGHT), stroke="muted")
    for tick in range(int(span / spacing) + 1):
        point = origin.moved(tick * spacing * scale)
        sheet.line(point, point.moved(down=4), stroke="muted")
        sheet.label(point.moved(down=12), amount(tick * spacing), size=10, colour="muted")
    sheet.label(Point("timeline", (_LEFT + _RIGHT) / 2, origin.y + 28), _UNITS, size=_SIZE, colour="muted", role="axis")


def _draw_lanes(sheet: Sheet, chart: _Chart, buffers: int, end: float, *, is_actual: bool) -> None:
    heading = _SCHEMES[buffers] + (Text(" (as this kernel allocates)", "（本 kernel 的分配方式）") if is_actual else "")
    top = chart.lane(buffers, 0).at(0, 0)
    sheet.label(top.moved(-_LEFT, -11), heading, bold=True, anchor="start", role="scheme")
    for number, stage in enumerate(chart.stages):
        lane = chart.lane(buffers, number)
        sheet.rect(lane, "cell")
        sheet.label(lane.at(0).moved(-6), stage.name, size=_SIZE, colour="muted", anchor="end")
    finish = top.moved(end * chart.scale, -11)
    sheet.line(finish.moved(down=-5), finish._replace(y=lane.y + _LANE), dashed=True)
    sheet.label(finish.moved(-4), amount(end), size=_SIZE, anchor="end", role="end")


def _draw_tile(sheet: Sheet, chart: _Chart, tile: Tile, cost: Times, ends: dict[int, Times]) -> None:
    index, one, two, scale = tile.index, amount(ends[1][-1]), amount(ends[2][-1]), chart.scale
    stages = (
        _STAGE_WORDS[stage.kind].format(size=stage_bytes(stage, tile), time=amount(time))
        for stage, time in zip(chart.stages, cost, strict=True)
    )
    step = sheet.step(
        Text(
            f"Tile {index} is done after {one} model units with one buffer, and after {two} with two.",
            f"分块 {index} 在单缓冲下经过 {one} 个模型单位完成，双缓冲下经过 {two} 个。",
        ),
        joined(Text(";  ", "；"), stages),
    )
    bars = []
    for buffers, end in ends.items():
        for stage in filter(cost.__getitem__, range(len(cost))):
            start = end[stage] - cost[stage]
            bar = chart.lane(buffers, stage)._replace(x=_LEFT + start * scale, width=max(1, cost[stage] * scale))
            sheet.rect(bar, _FILLS[index % 2], "ink", weight=0.8, steps=since(step), role=chart.stages[stage].kind)
            sheet.rect(bar.grown(1), stroke="accent", weight=2.5, steps=only(step), role="current")
            number = first_that_fits([str(index)], bar.width - 1, _SIZE)
            sheet.label(bar.at(), number, size=_SIZE, steps=since(step))
            words = (
                Text(f"tile {index}, ", f"分块 {index}，")
                + chart.stages[stage].name
                + f": {amount(start)} → {amount(end[stage])} "
            )
            sheet.spot(bar, words + _UNITS, [f"tile{index}"], key=str(index))
            bars.append(bar)
    sheet.light(f"tile{index}", bars)


def _draw_totals(sheet: Sheet, plan: Plan, pipeline: Pipeline, core: int, costs: Costs) -> tuple[Text, Text | str]:
    """Set the core's totals beside the floor that shared bandwidth puts under the kernel; return the verdict."""
    totals, (moved, is_floor_exact) = core_totals(plan, pipeline, core, costs), traffic(plan)
    lowest = moved / costs.gm_rate
    rows = (
        (_SCHEMES[1], totals.one_buffer, totals.is_exact, "grid"),
        (_SCHEMES[2], totals.two_buffers, totals.is_exact, "accent"),
        (Text("Shared-bandwidth floor", "共享带宽下限"), lowest, is_floor_exact, "warm"),
    )
    longest, top = max(totals.one_buffer, lowest) or 1, 0.0
    for name, value, is_exact, colour in rows:
        sheet.label(Point("totals", 0, top + 7), name, size=_SIZE, anchor="start")
        figure = "≈ " * (not is_exact) + amount(value)
        sheet.label(Point("totals", _SIDE_WIDTH, top + 7), figure, size=_SIZE, bold=True, anchor="end", role="total")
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
            if totals.is_exact
            else Text(", by the closed form for equal tiles.", "，采用等长分块的闭式解。")
        )
    top += sheet.paragraph(Point("totals", 0, top), note, _SIDE_WIDTH, size=_SIZE, colour="muted") + 6
    top += _draw_costs(sheet, top, costs)
    sheet.panel("totals", Text("All its tiles, in model units", "全部分块的总时长（模型单位）"), _SIDE_WIDTH, top)
    division = f"{moved:,} B / {amount(costs.gm_rate)} = {amount(lowest)}"
    sign = "=" if is_floor_exact else "≈"
    formula = Text(
        f"floor = all cores' bytes / gm_rate {sign} {division}", f"下限 = 所有核的字节数 / gm_rate {sign} {division}"
    )
    return _verdict(totals, plan.tile_counts[core], lowest, is_floor_exact, pipeline), formula


def _draw_costs(sheet: Sheet, top: float, costs: Costs) -> float:
    heading = Text("Assumed costs; change them with model={...}", "假设的开销，可用 model={...} 修改")
    sheet.label(Point("totals", 0, top + 8), heading, size=_SIZE, bold=True, anchor="start")
    settings = {name: f"{name} = {amount(value)}" for name, value in asdict(costs).items()}
    column = max(text_width(setting, 10.5, mono=True) for setting in settings.values()) + 10
    for row, (name, setting) in enumerate(settings.items(), 1):
        point = Point("totals", 0, top + 9 + 15 * row)
        sheet.label(point, setting, size=10.5, mono=True, anchor="start", role="cost")
        sheet.label(point.moved(column), _COST_MEANINGS[name], size=10.5, colour="muted", anchor="start")
    return 17 + 15 * len(settings)


def _verdict(totals: Totals, count: int, lowest: float, is_floor_exact: bool, pipeline: Pipeline) -> Text:
    one, two = ("≈ " * (not totals.is_exact) + amount(total) for total in totals[:2])
    if count == 1:
        verdict = Text(
            f"A single tile has nothing to overlap with: {one} model units either way.",
            f"只有一个分块，没有可重叠的对象：两种方式都是 {one} 个模型单位。",
        )
    else:
        verdict = Text(
            f"This core takes {one} model units with one buffer, and {two} with two.",
            f"该核在单缓冲下需要 {one} 个模型单位，双缓冲下需要 {two} 个。",
        )
    if count > 1 and pipeline.is_in_place:
        verdict += Text(
            " A tile is stored from the buffer that it was loaded into, so with one buffer nothing overlaps.",
            "分块从搬入它的那个缓冲区搬出，因此单缓冲时无法重叠。",
        )
    if lowest > totals.two_buffers:
        least = "≈ " * (not is_floor_exact) + amount(lowest)
        verdict += Text(
            f" With these costs, shared bandwidth holds the kernel to at least {least}.",
            f"在这组开销下，共享带宽使整个算子至少需要 {least} 个模型单位。",
        )
    return verdict
