"""The "pipeline" view: one core's loads, arithmetic and stores, with one buffer and with two."""

from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.record import Pipeline
from ascendviz.core.text import Text, counted, joined, sentence_start
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import Cost, Options, Point, Scene
from ascendviz.scenes.pipeline_chart import FILLS, LEFT, SCHEMES, SIZE, UNITS, Chart, amount, draw_axis, draw_lanes
from ascendviz.scenes.pipeline_loop import draw_loop
from ascendviz.scenes.pipeline_model import (
    Costs,
    Times,
    Totals,
    core_totals,
    costs_of,
    finish_times,
    stage_bytes,
)
from ascendviz.scenes.pipeline_phases import draw_phases
from ascendviz.scenes.pipeline_totals import draw_totals
from ascendviz.scenes.sheet import Sheet, only, reflowing, since

MAX_DRAWN_TILES, FIRST_TILES = 24, 12  # a longer run shows only its start
_STAGE_WORDS = {
    "load": Text("loading {size} B takes {time}", "搬入 {size} B 用时 {time}"),
    "compute": Text("computing {time}", "计算用时 {time}"),
    "store": Text("storing {size} B takes {time}", "搬出 {size} B 用时 {time}"),
}


def draw(plan: Plan, options: Options) -> Scene:
    return reflowing(_draw, plan, options)


def _draw(sheet: Sheet, plan: Plan, options: Options) -> Scene:
    pipeline = plan.kernel.pipeline
    costs = costs_of(plan, options.model)
    core = plan.loads.index(max(plan.loads)) if options.core is None else plan.checked_core(options.core)
    subtitle = f"{plan.template} · " + plan.describe_chip()
    if isinstance(pipeline, Text):
        if plan.phases:
            draw_phases(sheet, plan)
        else:
            _draw_message(sheet, Text("How this template works", "该模板如何工作"), plan.kernel.idea)
        poster = sheet.step(
            Text("No load, compute and store lanes here. ", "此模板没有搬入、计算、搬出流水线。") + pipeline
        )
        return sheet.scene(plan.case.op + Text(": what the cores do", "：各核做什么"), subtitle, poster=poster)
    summary: tuple[Text, Text | str]
    if plan.tile_counts[core] and pipeline.loop:
        summary = draw_loop(sheet, plan, pipeline, core, costs)
    elif plan.tile_counts[core]:
        _draw_timeline(sheet, plan, pipeline, core, costs)
        totals = core_totals(plan, pipeline, core, costs)
        held_back, formula = draw_totals(sheet, plan, pipeline, costs, totals, SCHEMES.values())
        summary = _verdict(totals, plan.tile_counts[core], pipeline) + held_back, formula
    else:
        summary = Text(f"Core {core} has no tiles, so its lanes stay empty.", f"核 {core} 没有分块，流水线是空的。"), ""
        hint = Text("{Core}s with tiles: {busy} of {total}.", "{cores}中有 {busy} 个分到了分块。").format(
            Core=sentence_start(plan.core_noun),
            busy=plan.busy_cores,
            total=plan.cores,
            cores=count_of_cores(plan.cores, plan.core_noun),
        )
        _draw_message(sheet, Text(f"Core {core} is idle", f"核 {core} 空闲"), hint)
    if plan.phases:
        draw_phases(sheet, plan)
    poster = sheet.step(*summary)
    title = plan.case.op + Text(": the pipeline of {noun} {core}", "：{noun} {core} 的流水线").format(
        noun=plan.core_noun, core=core
    )
    subtitle += Text(" · a model, not a measurement", " · 这是模型，不是实测")
    editable = tuple(Cost(name, value) for name, value in costs.used_by(pipeline).items())
    return sheet.scene(title, subtitle, poster=poster, cores=plan.cores, core=core, costs=editable)


def _draw_message(sheet: Sheet, title: Text, words: Text) -> None:
    width = min(520, sheet.width)
    sheet.panel("message", title, width, sheet.paragraph(Point("message", 0, 0), words, width))


def _draw_timeline(sheet: Sheet, plan: Plan, pipeline: Pipeline, core: int, costs: Costs) -> None:
    count, register_bytes = plan.tile_counts[core], plan.case.platform.family.register_bytes
    tiles = list(plan.tiles(core)[: count if count <= MAX_DRAWN_TILES else FIRST_TILES])
    times = [costs.of_tile(tile, pipeline, register_bytes) for tile in tiles]
    ends = {buffers: finish_times(times, buffers, is_in_place=pipeline.is_in_place) for buffers in SCHEMES}
    chart = Chart.on(sheet, pipeline.stages, ends[1][-1][-1] or 1)
    draw_axis(sheet, chart)
    copies = min(2, plan.most_copies)
    for buffers in SCHEMES:
        actual = Text(" (as this kernel allocates)", "（本 kernel 的分配方式）") if buffers == copies else ""
        draw_lanes(sheet, chart, buffers, ends[buffers][-1][-1], SCHEMES[buffers] + actual)
    if count == 1:
        same = Text(
            "the same: there is no next tile to fill the other buffer", "与上图相同：没有下一个分块来用第二个缓冲区"
        )
        place = chart.lane(2, 0).at(1, 0).moved(-50, -11)
        sheet.label(
            place,
            Text("the same", "与上图相同") if sheet.is_narrow else same,
            size=SIZE,
            colour="warm",
            anchor="end",
            role="no_gain",
        )
    for tile, cost in zip(tiles, times, strict=True):
        _draw_tile(sheet, chart, tile, cost, {buffers: ends[buffers][tile.index] for buffers in SCHEMES})
    title = Text(f"Core {core}: {counted(count, 'tile')}", f"核 {core}：{count:,} 个分块")
    note = Text("a number is a tile; a gap is a wait", "数字为分块序号，空白为等待")
    if count > len(tiles):
        note += Text(f" · only the first {len(tiles)} tiles are drawn", f" · 仅画出前 {len(tiles)} 个分块")
    if plan.schedule.passes:
        note += Text(" · a tile's loads in all passes count as one", " · 一个分块在各遍中的搬入合计为一次")
    elif plan.phases:
        note += Text(" · one pass, without the other phases below", " · 只计一遍，不含下方的其他阶段")
    sheet.panel("timeline", title, sheet.width, 2 * chart.height + 28, note)


def _draw_tile(sheet: Sheet, chart: Chart, tile: Tile, cost: Times, ends: dict[int, Times]) -> None:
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
            bar = chart.lane(buffers, stage)._replace(x=LEFT + start * scale, width=max(1, cost[stage] * scale))
            sheet.rect(bar, FILLS[index % 2], "ink", weight=0.8, steps=since(step), role=chart.stages[stage].kind)
            sheet.rect(bar.grown(1), stroke="accent", weight=2.5, steps=only(step), role="current")
            number = first_that_fits([str(index)], bar.width - 1, SIZE)
            sheet.label(bar.at(), number, size=SIZE, steps=since(step))
            words = (
                Text(f"tile {index}, ", f"分块 {index}，")
                + chart.stages[stage].name
                + f": {amount(start)} → {amount(end[stage])} "
            )
            sheet.spot(bar, words + UNITS, [f"tile{index}"], key=str(index))
            bars.append(bar)
    sheet.light(f"tile{index}", bars)


def _verdict(totals: Totals, count: int, pipeline: Pipeline) -> Text:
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
    return verdict
