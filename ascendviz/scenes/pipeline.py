"""The "pipeline" view: one core's loads, arithmetic and stores, with one buffer and with two."""

from dataclasses import asdict
from math import floor, log10

from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted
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
    traffic,
)
from ascendviz.scenes.pipeline_phases import draw_phases
from ascendviz.scenes.sheet import Sheet, only, since

MAX_DRAWN_TILES, FIRST_TILES = 24, 12  # a longer run shows only its start
_LEFT, _RIGHT = 98, MAX_PANEL_WIDTH - 14
_HEADING, _LANE, _LANE_GAP, _CHART_GAP = 22, 24, 4, 10
_CHART = _HEADING + 3 * (_LANE + _LANE_GAP) + _CHART_GAP
_SIDE_WIDTH, _SIZE = 286, 11
_LANES = (
    Text("load · MTE2", "搬入 · MTE2"),
    Text("compute · Vector", "计算 · Vector"),
    Text("store · MTE3", "搬出 · MTE3"),
)
_FILLS = ("shade2", "good_soft")  # by turns; not the cores' colours, as all of this is one core
_SCHEMES = {1: Text("One buffer", "单缓冲"), 2: Text("Two buffers", "双缓冲")}
_UNITS = Text("model units", "模型单位")
_COST_MEANINGS = {
    "load_rate": Text("bytes loaded per unit", "每单位搬入的字节数"),
    "store_rate": Text("bytes stored per unit", "每单位搬出的字节数"),
    "copy_cost": Text("extra units per copy", "每次搬运的固定开销"),
    "passes": Text("per 256 B; 0 for a pure copy", "每 256 B 的计算量；纯搬运取 0"),
    "gm_rate": Text("bytes per unit, all cores", "所有核合计的每单位字节数"),
}


def draw(plan: Plan, options: Options) -> Scene:
    defaults = {"gm_rate": default_gm_rate(plan.case.platform.cores)} | (
        {"passes": 0} if plan.kernel.only_copies else {}
    )
    sheet, costs = Sheet(), Costs.of({**defaults, **options.model})
    core = plan.loads.index(max(plan.loads)) if options.core is None else plan.checked_core(options.core)
    subtitle = f"{plan.template} · " + plan.case.platform.describe()
    if (reason := plan.kernel.no_pipeline) is not None:
        if plan.phases:
            draw_phases(sheet, plan)
        else:
            _draw_message(sheet, Text("How this template works", "该模板如何工作"), plan.kernel.idea)
        poster = sheet.step(
            Text("No load, compute and store lanes here. ", "此模板没有搬入、计算、搬出流水线。") + reason
        )
        return sheet.scene(plan.case.op + Text(": what the cores do", "：各核做什么"), subtitle, poster=poster)
    if plan.tile_counts[core]:
        _draw_timeline(sheet, plan, core, costs)
        summary = _draw_totals(sheet, plan, core, costs)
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
    return sheet.scene(title, subtitle, poster=poster, cores=plan.case.platform.cores, core=core, costs=editable)


def amount(value: float) -> str:
    """Write a time in few digits.

    >>> amount(13), amount(0.125), amount(1234.56), amount(3.2e14)
    ('13', '0.125', '1,235', '3.2e+14')
    """
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


def _draw_message(sheet: Sheet, title: Text, words: Text) -> None:
    sheet.panel("message", title, 520, sheet.paragraph(Point("message", 0, 0), words, 520))


def _draw_timeline(sheet: Sheet, plan: Plan, core: int, costs: Costs) -> None:
    count = plan.tile_counts[core]
    tiles = list(plan.tiles(core)[: count if count <= MAX_DRAWN_TILES else FIRST_TILES])
    times = [costs.of_tile(tile) for tile in tiles]
    ends = {buffers: finish_times(times, buffers) for buffers in _SCHEMES}
    span = ends[1][-1].store or 1
    scale = (_RIGHT - _LEFT) / span
    _draw_axis(sheet, span, scale)
    copies = min(2, max((buffer.copies for buffer in plan.buffers), default=0))
    for buffers in _SCHEMES:
        _draw_lanes(sheet, buffers, ends[buffers][-1].store, scale, is_actual=buffers == copies)
    if count == 1:
        same = Text(
            "the same: there is no next tile to fill the other buffer", "与上图相同：没有下一个分块来用第二个缓冲区"
        )
        sheet.label(_lane(2, 0).at(1, 0).moved(-50, -11), same, size=_SIZE, colour="warm", anchor="end", role="no_gain")
    for tile, cost in zip(tiles, times, strict=True):
        _draw_tile(sheet, tile, cost, {buffers: ends[buffers][tile.index] for buffers in _SCHEMES}, scale)
    title = Text(f"Core {core}: {counted(count, 'tile')}", f"核 {core}：{count:,} 个分块")
    note = Text("a number is a tile; a gap is a wait", "数字为分块序号，空白为等待")
    if count > len(tiles):
        note += Text(f" · only the first {len(tiles)} tiles are drawn", f" · 仅画出前 {len(tiles)} 个分块")
    if plan.phases:
        note += Text(" · one pass, without the other phases below", " · 只计一遍，不含下方的其他阶段")
    sheet.panel("timeline", title, MAX_PANEL_WIDTH, 2 * _CHART + 28, note)


def _lane(buffers: int, stage: int) -> Area:
    top = (buffers - 1) * _CHART + _HEADING + stage * (_LANE + _LANE_GAP)
    return Area("timeline", _LEFT, top, _RIGHT - _LEFT, _LANE)


def _draw_axis(sheet: Sheet, span: float, scale: float) -> None:
    power = 10 ** floor(log10(span / 6))
    spacing = next(power * digit for digit in (1, 2, 5, 10) if 7 * power * digit > span)
    origin = Point("timeline", _LEFT, 2 * _CHART - _CHART_GAP + 2)
    sheet.line(origin, origin._replace(x=_RIGHT), stroke="muted")
    for tick in range(int(span / spacing) + 1):
        point = origin.moved(tick * spacing * scale)
        sheet.line(point, point.moved(down=4), stroke="muted")
        sheet.label(point.moved(down=12), amount(tick * spacing), size=10, colour="muted")
    sheet.label(Point("timeline", (_LEFT + _RIGHT) / 2, origin.y + 28), _UNITS, size=_SIZE, colour="muted", role="axis")


def _draw_lanes(sheet: Sheet, buffers: int, end: float, scale: float, *, is_actual: bool) -> None:
    heading = _SCHEMES[buffers] + (Text(" (as this kernel allocates)", "（本 kernel 的分配方式）") if is_actual else "")
    top = _lane(buffers, 0).at(0, 0)
    sheet.label(top.moved(-_LEFT, -11), heading, bold=True, anchor="start", role="scheme")
    for stage, name in enumerate(_LANES):
        lane = _lane(buffers, stage)
        sheet.rect(lane, "cell")
        sheet.label(lane.at(0).moved(-6), name, size=_SIZE, colour="muted", anchor="end")
    finish = top.moved(end * scale, -11)
    sheet.line(finish.moved(down=-5), finish._replace(y=lane.y + _LANE), dashed=True)
    sheet.label(finish.moved(-4), amount(end), size=_SIZE, anchor="end", role="end")


def _draw_tile(sheet: Sheet, tile: Tile, cost: Times, ends: dict[int, Times], scale: float) -> None:
    index, one, two = tile.index, amount(ends[1].store), amount(ends[2].store)
    load, compute, store = map(amount, cost)
    step = sheet.step(
        Text(
            f"Tile {index} is done after {one} model units with one buffer, and after {two} with two.",
            f"分块 {index} 在单缓冲下经过 {one} 个模型单位完成，双缓冲下经过 {two} 个。",
        ),
        Text(
            f"loading {tile.bytes_in:,} B takes {load};  computing {compute};  "
            f"storing {tile.bytes_out:,} B takes {store}",
            f"搬入 {tile.bytes_in:,} B 用时 {load}；计算用时 {compute}；搬出 {tile.bytes_out:,} B 用时 {store}",
        ),
    )
    bars = []
    for buffers, end in ends.items():
        for stage in filter(cost.__getitem__, range(len(_LANES))):
            start = end[stage] - cost[stage]
            bar = _lane(buffers, stage)._replace(x=_LEFT + start * scale, width=max(1, cost[stage] * scale))
            sheet.rect(bar, _FILLS[index % 2], "ink", weight=0.8, steps=since(step), role=Times._fields[stage])
            sheet.rect(bar.grown(1), stroke="accent", weight=2.5, steps=only(step), role="current")
            number = first_that_fits([str(index)], bar.width - 1, _SIZE)
            sheet.label(bar.at(), number, size=_SIZE, steps=since(step))
            words = (
                Text(f"tile {index}, ", f"分块 {index}，")
                + _LANES[stage]
                + f": {amount(start)} → {amount(end[stage])} "
            )
            sheet.spot(bar, words + _UNITS, [f"tile{index}"], key=str(index))
            bars.append(bar)
    sheet.light(f"tile{index}", bars)


def _draw_totals(sheet: Sheet, plan: Plan, core: int, costs: Costs) -> tuple[Text, Text | str]:
    """Set the core's totals beside the floor that shared bandwidth puts under the kernel; return the verdict."""
    totals, (moved, is_floor_exact) = core_totals(plan, core, costs), traffic(plan)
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
    if costs.gm_rate == GM_RATE_PER_CORE * plan.case.platform.cores:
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
    return _verdict(totals, plan.tile_counts[core], lowest, is_floor_exact, costs), formula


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


def _verdict(totals: Totals, count: int, lowest: float, is_floor_exact: bool, costs: Costs) -> Text:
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
    if count > 1 and not costs.passes and totals.one_buffer == totals.two_buffers:
        verdict += Text(
            " The model keeps input and output buffers apart, so with nothing to compute, one of each is enough.",
            "模型中输入、输出缓冲区是分开的，没有计算时各有一个就已足够。",
        )
    if lowest > totals.two_buffers:
        least = "≈ " * (not is_floor_exact) + amount(lowest)
        verdict += Text(
            f" With these costs, shared bandwidth holds the kernel to at least {least}.",
            f"在这组开销下，共享带宽使整个算子至少需要 {least} 个模型单位。",
        )
    return verdict
