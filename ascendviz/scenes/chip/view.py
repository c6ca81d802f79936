"""The three panels of the chip view, their counters, and the legend."""

from collections.abc import Sequence
from itertools import groupby
from math import prod

from ascendviz.core.arithmetic import extent
from ascendviz.core.plan import Plan
from ascendviz.core.platform import CORE_KINDS, count_of_cores
from ascendviz.core.text import Text, joined, sentence_start
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.floor import COLOURS, SIZE, draw_floor, drawn_cores
from ascendviz.scenes.chip.memory import PARTIAL, Slab, draw_input, draw_output, draw_slabs
from ascendviz.scenes.chip.opened import draw_opened
from ascendviz.scenes.chip.programme import SECONDS_A_STEP, Programme
from ascendviz.scenes.chip.story import Story
from ascendviz.scenes.chip.timeline import TICKS, Tally, Timeline
from ascendviz.scenes.chip.traffic import Traffic
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.pipeline_chart import amount
from ascendviz.scenes.pipeline_model import costs_of
from ascendviz.scenes.sheet import Sheet, reflowing

_SIDE, _MIDDLE, _HEIGHT, _NARROW_HEIGHT = 116, 508, 330, 250
_COUNTERS, _NARROW_COUNTERS, _BIG = 40, 20, 16  # the room above the pictures, and the size of a number


def draw(plan: Plan, options: Options) -> Scene:
    core = None if options.core is None else plan.checked_core(options.core)
    # Only a barrier makes one core's times depend on the others'.
    is_alone = core is not None and not any(phase.barrier_after for phase in plan.phases)
    cores = [core] if core is not None and is_alone else range(plan.cores)
    timeline = Timeline(plan, costs_of(plan, options.model), cores, core)
    has_results = any(prod(tensor.shape) for tensor in plan.outputs.values())
    phases = [phase for phase in plan.phases if has_results and (not is_alone or core in phase.cores)]
    return reflowing(_draw, plan, Programme(timeline, phases), core)


def _draw(sheet: Sheet, plan: Plan, programme: Programme, core: int | None) -> Scene:
    timeline, schedule, story = programme.timeline, plan.schedule, Story(plan, programme, core)
    for step in range(programme.last + 1):
        sheet.step(story.caption(step))
    side, middle = (sheet.width, sheet.width) if sheet.is_narrow else (_SIDE, _MIDDLE)
    room = Area("chip", 0, _COUNTERS, middle, _NARROW_HEIGHT if sheet.is_narrow else _HEIGHT)
    if core is None:
        cores, die = draw_floor(sheet, plan, programme, room)
    else:
        cores, die = draw_opened(sheet, plan, programme, core, room)
    bottom = die.y + die.height

    is_merged = programme.has_merge
    cut, top = _cut_axes(plan), _NARROW_COUNTERS if sheet.is_narrow else _COUNTERS
    slabs: dict[str, dict[str, Slab]] = {}
    heights = {}
    for panel, names, nothing in (
        ("inputs", schedule.reads, words.NO_INPUT),
        ("outputs", (PARTIAL,) * is_merged + schedule.writes, words.NO_OUTPUT),
    ):
        slabs[panel], heights[panel] = draw_slabs(sheet, plan, names, Area(panel, 0, top, side, bottom - top), cut)
        if not names:
            heights[panel] += sheet.paragraph(Point(panel, 0, top), nothing, side, size=SIZE, colour="muted")
    for slab in slabs["inputs"].values():
        draw_input(sheet, plan, programme, slab)
    for name, slab in slabs["outputs"].items():
        if name == PARTIAL:
            sheet.rect(slab.area, "faint", "grid", dashed=True)
        else:
            draw_output(sheet, plan, programme, slab, via_partial=is_merged)
    tensors = [slab for own in slabs.values() for name, slab in own.items() if name != PARTIAL]
    for number in drawn_cores(plan) * (core is None):
        sheet.light(f"core{number}", dict.fromkeys(area for slab in tensors for area in slab.share(plan, number)))
    Traffic(sheet, plan, programme, cores, die, slabs["inputs"], slabs["outputs"]).draw()
    _draw_counters(sheet, programme, core, side, middle)
    if core is None:
        bottom += _draw_legend(sheet, plan, programme, Area("chip", 0, bottom + 6, middle, 0)) + 6

    kind = CORE_KINDS[plan.kernel.unit]
    heading = count_of_cores(plan.cores, kind) if core is None else sentence_start(kind) + f" {core}"
    if core is None and (drawn := len(drawn_cores(plan))) < plan.cores:
        heading += words.SOME_CORES.format(count=drawn - 1)
    sheet.panel("inputs", words.GM, side, heights["inputs"])
    sheet.panel("chip", heading, middle, bottom, new_row=sheet.is_narrow)
    sheet.panel("outputs", words.GM, side, heights["outputs"], new_row=sheet.is_narrow)
    title = words.TITLE if core is None else words.TITLE_OF_CORE.format(noun=plan.core_noun, core=str(core))
    notes = [words.MODEL if timeline.is_modelled else words.NO_MODEL] * bool(timeline.runs)
    notes += [words.SAMPLED] * (not timeline.is_time_exact)
    subtitle = joined(" · ", [plan.template, plan.describe_chip(), *notes])
    return sheet.scene(
        plan.case.op + title, subtitle, poster=story.poster(), cores=plan.cores, core=core, flow=SECONDS_A_STEP
    )


def _cut_axes(plan: Plan) -> list[int]:
    """Return the grid's axes along which tiles differ. A deal may cut more finely than the grid does."""
    grid, deal, counts = plan.schedule.grid, plan.schedule.deal, plan.tile_counts
    busy = [core for core in drawn_cores(plan) if counts[core]]
    blocks = [deal.block(core, place) for core in busy for place in {0, max(0, counts[core] - 2), counts[core] - 1}]
    return [axis for axis, size in enumerate(grid.sizes) if any(extent(block[axis]) < size for block in blocks)]


def _draw_counters(sheet: Sheet, programme: Programme, core: int | None, side: float, middle: float) -> None:
    timeline = programme.timeline
    counted = timeline if core is None else timeline.runs.get(core)
    times = [programme.time_at(step) if step else -1 for step in range(programme.last + 1)]
    tallies = [counted.tally(time) if counted else Tally() for time in times]
    total = counted.tally(timeline.end) if counted else Tally()

    def size(count: int) -> str:
        return f"{count:,}" if timeline.is_exact or not count else f"≈ {amount(count)}"

    for panel, name, texts, colour in (
        ("inputs", words.LOADED, [size(tally.bytes_in) for tally in tallies], "accent"),
        ("outputs", words.STORED, [size(tally.bytes_out) for tally in tallies], "good"),
    ):
        _draw_counter(sheet, Area(panel, 0, 0, side, 0), name, texts, colour, is_inline=sheet.is_narrow)
    has_clock = timeline.is_modelled and bool(timeline.runs)
    done = [f"{tally.tiles:,} / {total.tiles:,}" for tally in tallies]
    if text_width(done[-1], SIZE * 1.08) > middle * 0.68:
        done = [f"{tally.tiles:,}" for tally in tallies]
    _draw_counter(sheet, Area("chip", 0, 0, middle * 0.68, 0), words.TILES_DONE, done, "ink")
    if has_clock:
        clock = ["≈ " * (time > 0 and not timeline.is_time_exact) + amount(max(0, time) / TICKS) for time in times]
        _draw_counter(sheet, Area("chip", middle, 0, middle * 0.3, 0), words.MODEL_TIME, clock, "muted", anchor="end")


def _draw_counter(
    sheet: Sheet,
    room: Area,
    name: Text,
    texts: Sequence[str],
    colour: str,
    *,
    anchor: str = "start",
    is_inline: bool = False,
) -> None:
    """Write a number for each step under its name or, to save height, after it."""
    point = room.at(0, 0).moved(down=7)
    sheet.label(point, name, size=SIZE, colour="muted", anchor=anchor)
    point = point.moved(text_width(str(name), SIZE) + 6) if is_inline else point.moved(down=17)
    size = max(SIZE, min(13 if is_inline else _BIG, int(room.width / max(text_width(text, 1.08) for text in texts))))
    first = 0
    for text, same in groupby(texts):
        steps = range(first, first := first + len(list(same)))
        style = {"size": size, "bold": True, "colour": colour, "anchor": anchor, "role": name.en}
        sheet.label(point, text, steps=steps, delay=1, linger=1, **style)


def _draw_legend(sheet: Sheet, plan: Plan, programme: Programme, room: Area) -> float:
    """Name the colours, and return the height that this takes."""
    timeline, stages = programme.timeline, programme.timeline.pipeline.stages
    names = [stage.name for stage in stages] if timeline.is_modelled else [words.READ, words.WORK, words.WRITE]
    entries = [(COLOURS[stage.kind], name) for stage, name in zip(stages, names, strict=True)] * bool(timeline.runs)
    entries += [("seam", words.IDLE)] * any(map(programme.is_idle, drawn_cores(plan)))
    entries += [("bad", words.WAITS)] * any(act.phase is None for act in programme.acts)
    left, top = 0.0, room.y
    for colour, name in entries:
        width = text_width(str(name), SIZE) + 14
        if left + width > room.width:
            left, top = 0, top + 16
        fill, stroke = (None, colour) if name is words.WAITS else (colour, None)
        sheet.rect(Area(room.panel, left, top + 3, 10, 10), fill, stroke, weight=1.5, radius=2)
        sheet.label(Point(room.panel, left + 14, top + 8), name, size=SIZE, colour="muted", anchor="start")
        left += width + 10
    return top + 16 - room.y
