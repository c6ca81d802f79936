"""The pipeline of a kernel whose stages overlap inside each tile, as in the Cube's loop over K."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ascendviz.core.plan import Plan
from ascendviz.core.record import InnerLoop, Job, Pipeline
from ascendviz.core.text import Text, joined, sentence_start
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.pipeline_chart import FILLS, LEFT, SIZE, UNITS, Chart, amount, draw_axis, draw_lanes
from ascendviz.scenes.pipeline_model import Costs, Totals, job_ends, loop_copies
from ascendviz.scenes.pipeline_totals import draw_totals
from ascendviz.scenes.sheet import Sheet, only, since

_MOST_TIMED = 6000  # jobs; past this, totals are scaled up
_USUALLY_DRAWN, _MOST_DRAWN = 80, 170  # more than usual, if that reaches the first store

_SINGLE = Text("One copy of each buffer", "各缓冲区只有一份")
_ACTUAL = Text("As allocated", "实际的分配")
_TITLE = Text("{Core} {core}: {count:#tile}", "{Core} {core}：{count} 个分块")
_NOTE = Text(
    "a number is a load, and the work that it feeds; a gap is a wait", "数字为搬入的序号及其后续工作，空白为等待"
)
_PART = Text(" · only the first {loads:#load} drawn", " · 仅画出前 {loads} 次搬入")
_LOAD = Text(
    "Load {number}, in tile {tile}, feeds {steps:#instruction}. They are done after {one} model units with one copy of "
    "each buffer, and after {two} as allocated.",
    "第 {number} 次搬入（分块 {tile}）供 {steps} 条指令使用。各缓冲区只有一份时，它们在 {one} 个模型单位后完成；"
    "按实际的分配为 {two} 个。",
)
_VERDICT = Text(
    "This {core} takes {two} model units, against {one} with one copy of each buffer. Its busiest lane is "
    "“{lane}”, which works {share:.0%} of the time.",
    "该 {core}需要 {two} 个模型单位；各缓冲区只有一份时需要 {one} 个。最忙的是“{lane}”，{share:.0%} 的时间在工作。",
)


class _Timed(NamedTuple):
    tile: int
    job: Job
    cost: float
    ends: tuple[float, ...]  # with one copy of each buffer, and as allocated


def draw_loop(sheet: Sheet, plan: Plan, pipeline: Pipeline, core: int, costs: Costs) -> tuple[Text, Text]:
    """Draw the lanes and the totals, and return the verdict and its formula."""
    assert pipeline.loop
    copies = loop_copies(plan, pipeline.loop)
    timed = _timed(plan, pipeline, pipeline.loop, core, costs, list(copies.values()))
    drawn = timed[: _drawn_count(timed, len(pipeline.stages) - 1)]
    ends = _last_ends(drawn)
    chart = Chart.on(sheet, pipeline.stages, ends[0] or 1)
    draw_axis(sheet, chart)
    allocated = joined(", ", (f"{name} ×{count}" for name, count in copies.items()))
    draw_lanes(sheet, chart, 1, ends[0], _SINGLE)
    draw_lanes(sheet, chart, 2, ends[1], _ACTUAL + Text(": ", "：") + allocated)
    loads = [place for place, item in enumerate(drawn) if item.job.stage == 0]
    for number, (start, stop) in enumerate(pairwise([*loads, len(drawn)])):
        _draw_load(sheet, chart, number, drawn[start:stop])
    title = _TITLE.format(Core=sentence_start(plan.core_noun), core=core, count=plan.tile_counts[core])
    note = _NOTE + (_PART.format(loads=len(loads)) if len(drawn) < len(timed) else "")
    sheet.panel("timeline", title, sheet.width, 2 * chart.height + 28, note)

    scale = plan.schedule.deal.load(core) / sum(item.job.points for item in timed)
    (one, two), is_exact = _last_ends(timed), len(timed) < _MOST_TIMED
    totals = Totals(one * scale, two * scale, is_exact)
    held_back, formula = draw_totals(sheet, plan, pipeline, costs, totals, (_SINGLE, _ACTUAL))
    busy = [sum(item.cost for item in timed if item.job.stage == stage) for stage in range(len(pipeline.stages))]
    single, actual = ("≈ " * (not is_exact) + amount(total) for total in totals[:2])
    lane = pipeline.stages[busy.index(max(busy))].name
    verdict = _VERDICT.format(core=plan.core_noun, one=single, two=actual, lane=lane, share=max(busy) / two)
    return verdict + held_back, formula


def _timed(plan: Plan, pipeline: Pipeline, loop: InnerLoop, core: int, costs: Costs, copies: list[int]) -> list[_Timed]:
    jobs = list(islice(((tile.index, job) for tile in plan.tiles(core) for job in loop.jobs(plan, tile)), _MOST_TIMED))
    width = plan.case.platform.family.register_bytes
    times = [(job.stage, costs.time(pipeline.stages[job.stage], job.size, width)) for _, job in jobs]
    ends = zip(job_ends(times, [1] * len(copies)), job_ends(times, copies), strict=True)
    return [_Timed(tile, job, cost, end) for (tile, job), (_, cost), end in zip(jobs, times, ends, strict=True)]


def _last_ends(timed: Sequence[_Timed]) -> list[float]:
    return [max(item.ends[scheme] for item in timed) for scheme in (0, 1)]


def _drawn_count(timed: Sequence[_Timed], store: int) -> int:
    """Stop before a load and, where there is room, only after a store and the work that follows it."""
    first_store = next((place for place, item in enumerate(timed[:_MOST_DRAWN]) if item.job.stage == store), 0)
    least = max(_USUALLY_DRAWN, first_store + 2)
    return next((place for place in range(least, len(timed)) if timed[place].job.stage == 0), len(timed))


def _draw_load(sheet: Sheet, chart: Chart, number: int, timed: Sequence[_Timed]) -> None:
    """Add a step for one load and the jobs up to the next."""
    counts = Counter(item.job.stage for item in timed)
    one, two = map(amount, _last_ends([item for item in timed if item.job.points]))
    sums = (
        chart.stages[stage].name + f": {amount(sum(item.cost for item in timed if item.job.stage == stage))}"
        for stage in counts
    )
    caption = _LOAD.format(number=number, tile=timed[0].tile, steps=counts[1], one=one, two=two)
    step, bars = sheet.step(caption, joined(";  ", sums)), []
    for scheme in (0, 1):
        for _, job, cost, ends in filter(lambda item: item.cost, timed):
            stage, start, lane = chart.stages[job.stage], ends[scheme] - cost, chart.lane(scheme + 1, job.stage)
            bar = lane._replace(x=LEFT + start * chart.scale, width=max(1, cost * chart.scale))
            sheet.rect(bar, FILLS[number % 2], "ink", weight=0.5, steps=since(step), role=stage.kind)
            sheet.rect(bar, stroke="accent", weight=2, steps=only(step), role="current")
            if text := first_that_fits([str(number)], bar.width - 1, SIZE):
                sheet.label(bar.at(), text, size=SIZE, steps=since(step))
            size = "" if stage.kind == "multiply" else f", {job.size:,} B"
            sheet.spot(
                bar, stage.name + f"{size}: {amount(start)} → {amount(ends[scheme])} " + UNITS, [f"load{number}"]
            )
            bars.append(bar)
    sheet.light(f"load{number}", bars)
