"""A kernel's phases and barriers, as lanes of cores."""

from collections import defaultdict
from itertools import groupby

from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.record import Phase
from ascendviz.core.text import Text, counted
from ascendviz.scenes.lettering import first_that_fits, text_width, wrap
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, only

_LANE, _LANE_GAP, _GAP = 20, 3, 14
_SIZE, _LINE = 11, 14
_MAX_SINGLE_LANES = 8
_DETAILS_WIDTH = 286


def draw_phases(sheet: Sheet, plan: Plan) -> None:
    """Add the lanes, a list of what each phase does, and a step for each."""
    lanes, phases = _lanes(plan), plan.phases
    left = max(text_width(str(_lane_name(lane, plan.core_noun)), _SIZE) for lane in lanes) + 8
    pitch = (sheet.width - left) / len(phases)
    names = [wrap(f"{number}. {phase.name}", pitch - _GAP - 4, _SIZE) for number, phase in enumerate(phases, 1)]
    if any(text_width(line, _SIZE) > pitch - 4 for lines in names for line in lines):
        names = [[str(number)] for number in range(1, len(phases) + 1)]  # the list of what each does names them
    top = _LINE * max(map(len, names)) + 6
    bottom = top + len(lanes) * (_LANE + _LANE_GAP)
    rows = [
        Area("phases", left, top + row * (_LANE + _LANE_GAP), pitch * len(phases) - _GAP, _LANE)
        for row in range(len(lanes))
    ]
    for lane, row in zip(lanes, rows, strict=True):
        sheet.label(row.at(0).moved(-6), _lane_name(lane, plan.core_noun), size=_SIZE, anchor="end", colour="muted")
        if lane[0] >= plan.block_dim:
            sheet.rect(row, "faint", "grid", dashed=True, role="not_launched")
            sheet.label(row.at(), Text("× not launched", "× 未启动"), size=_SIZE, colour="muted")
    details_height = 0.0
    for number, (phase, lines) in enumerate(zip(phases, names, strict=True)):
        column = Area("phases", left + number * pitch, 1, pitch - _GAP, bottom - _LANE_GAP)
        for line_number, line in enumerate(lines):
            sheet.label(column.at(0.5, 0).moved(down=(line_number + 0.6) * _LINE), line, size=_SIZE, role="phase")
        for lane, row in zip(lanes, rows, strict=True):
            if lane[0] < plan.block_dim:
                _draw_cell(sheet, row._replace(x=column.x, width=column.width), phase, lane)
        if phase.barrier_after:
            line_top = Point("phases", column.x + column.width + _GAP / 2, top - 4)
            sheet.line(line_top, line_top._replace(y=bottom + 2), stroke="warm", weight=3, role="barrier")
        is_named = lines != [str(number + 1)]
        words = f"{number + 1}. " + (phase.detail if is_named else phase.name + Text(": ", "：") + phase.detail)
        height = sheet.paragraph(Point("details", 3, details_height), words, _DETAILS_WIDTH - 6, size=_SIZE)
        detail = Area("details", 0, details_height, _DETAILS_WIDTH, height)
        details_height += height + 4
        step = sheet.step(*_describe(phase, plan.block_dim, plan.core_noun))
        light = sheet.light(f"phase{number}", (column, detail))
        for area in (column, detail):
            sheet.rect(area.grown(2), stroke="accent", weight=2, radius=4, steps=only(step), role="current")
            sheet.spot(area, sheet.steps[step].caption, [light])
    note = Text("widths are not times", "宽度不代表时间")
    if any(phase.barrier_after for phase in phases):
        note += Text(" · a thick line is a barrier, where all cores wait", " · 粗线为全核同步，所有核在此等待")
    sheet.panel(
        "phases", Text("Phases of the kernel", "kernel 的各个阶段"), sheet.width, bottom + 4, note, new_row=True
    )
    sheet.panel("details", Text("What each phase does", "各阶段做什么"), _DETAILS_WIDTH, details_height)


def _lanes(plan: Plan) -> list[list[int]]:
    """One lane for each of a few cores; else one for each set of cores that do the same."""

    def behaviour(core: int) -> tuple[int, ...]:
        if core >= plan.block_dim:
            return ()
        return (core * (plan.block_dim <= _MAX_SINGLE_LANES), *(core in phase.cores for phase in plan.phases))

    lanes = defaultdict(list)
    for core in range(plan.cores):
        lanes[behaviour(core)].append(core)
    return list(lanes.values())


def _lane_name(lane: list[int], noun: Text) -> Text:
    if len(lane) == 1:
        return noun + f" {lane[0]}"
    runs = [[core for _, core in run] for _, run in groupby(enumerate(lane), lambda pair: pair[1] - pair[0])]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    listed = ", ".join(names if len(names) <= 3 else [*names[:2], "…", names[-1]])
    return Text(f"{noun.en}s {listed}", f"{noun.zh} {listed}")


def _draw_cell(sheet: Sheet, area: Area, phase: Phase, lane: list[int]) -> None:
    if works := lane[0] in phase.cores:
        sheet.rect(area, owner_soft(lane[0]) if len(lane) == 1 else "accent_soft", "ink", weight=0.8, role="works")
        word = Text("working", "工作")
    else:
        sheet.rect(area, None, "grid", dashed=True, role="waits")
        word = Text("waiting", "等待") if phase.barrier_after else Text("idle", "空闲")
    fitting = first_that_fits([str(word)], area.width, _SIZE)
    sheet.label(area.at(), fitting, size=_SIZE, colour="ink" if works else "muted")


def _describe(phase: Phase, block_dim: int, noun: Text) -> tuple[Text, Text]:
    working = len(phase.cores)
    formula = Text(
        f"{working} of {counted(block_dim, f'launched {noun.en}')}",
        f"已启动的 {count_of_cores(block_dim, noun).zh}中有 {working} 个参与",
    )
    if phase.barrier_after:
        formula += Text(", then a barrier", "，随后全核同步")
    return phase.name + Text(": ", "：") + phase.detail, formula
