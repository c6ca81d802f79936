"""One core, opened: its queues, its buffers and units, and its memories to scale."""

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.plan import Plan
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.floor import (
    COLOURS,
    SIZE,
    Core,
    draw_stations,
    drawn_cores,
    furnished,
    name_stations,
    stations_of,
)
from ascendviz.scenes.chip.programme import Programme
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import INSTANT, Area, Key, Point
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.ub_bars import fills
from ascendviz.scenes.ub_layout import Usage, percent, total_bytes

_EDGE, _BUTTON, _QUEUE, _STATIONS, _BAR = 12, 20, 32, 74, 16


def draw_opened(sheet: Sheet, plan: Plan, programme: Programme, number: int, room: Area) -> tuple[list[Core], Area]:
    """Draw the core under a row of all the others, and return it and its area."""
    top = room.y + _draw_choices(sheet, plan, number, room) + 8
    below = len(sheet.marks)
    inner = Area(room.panel, room.x + _EDGE, top + 10, room.width - 2 * _EDGE, 0)
    level = _draw_queues(sheet, programme, number, inner) if programme.timeline.is_modelled else inner.y
    stations = list(stations_of(programme.timeline))
    inside = inner._replace(y=level + 26, height=_STATIONS)
    bottom = _draw_memories(sheet, plan, inner._replace(y=inside.y + inside.height + 10))
    area = room._replace(y=top, height=bottom + _EDGE - top)
    core = furnished(number, area, inside, stations)
    draw_stations(sheet, core)
    name_stations(sheet, core, stations, level + 16)
    sheet.rect(area, "paper", "ink", weight=1.5, radius=12, role="core")
    sheet.marks.insert(below, sheet.marks.pop())  # its size is known last, but it lies under the rest
    return [core], area


def _draw_choices(sheet: Sheet, plan: Plan, chosen: int, room: Area) -> float:
    back = Area(room.panel, room.x, room.y, text_width(str(words.ALL_CORES), SIZE) + 14, _BUTTON)
    sheet.rect(back, "accent_soft", radius=5)
    sheet.label(back.at(), words.ALL_CORES, size=SIZE, colour="accent")
    sheet.spot(back, words.ALL_CORES, opens={"core": None})
    numbers, left = drawn_cores(plan), back.x + back.width + 8
    columns = ceil_div(len(numbers), 1 + (len(numbers) > 16))
    pitch, height = min(26, (room.x + room.width - left) / columns), _BUTTON / ceil_div(len(numbers), columns)
    for place, number in enumerate(numbers):
        row, column = divmod(place, columns)
        area = Area(room.panel, left + column * pitch, room.y + row * height, pitch, height)
        fill = "accent" if number == chosen else "shade1" if plan.tile_counts[number] else "seam"
        sheet.rect(area.grown(-1), fill, radius=2)
        if height == _BUTTON and (text := first_that_fits([str(number)], pitch - 2, SIZE)):
            sheet.label(area.at(), text, size=SIZE, colour="paper" if number == chosen else "ink")
        sheet.spot(area, words.about_core(plan, number), opens={"core": number})
    return _BUTTON


def _draw_queues(sheet: Sheet, programme: Programme, number: int, room: Area) -> float:
    """Draw the Scalar unit and the queues that it feeds, each lit while it works. Return their bottom."""
    scalar, stages = room._replace(height=18), programme.timeline.pipeline.stages
    sheet.rect(scalar, "cell", radius=4)
    sheet.label(scalar.at(), words.SCALAR, size=SIZE, colour="muted")
    pitch, run = (room.width + 6) / len(stages), programme.timeline.runs.get(number)
    for place, stage in enumerate(stages):
        area, colour = Area(room.panel, room.x + place * pitch, room.y + 26, pitch - 6, _QUEUE), COLOURS[stage.kind]
        sheet.line(area.at(0.5, 0).moved(down=-8), area.at(0.5, 0), stroke="grid", weight=1.5)
        sheet.rect(area, None, "grid", radius=6)
        *does, queue = str(stage.name).split(" · ")
        sheet.label(area.at(0.5, 0.3 if does else 0.5), queue, size=SIZE, bold=True, role="queue")
        sheet.label(area.at(0.5, 0.72), " ".join(does), size=SIZE, colour="muted")
        spans = [tuple(map(programme.step_at, trip.spans[place])) for trip in programme.seen(run)] if run else []
        if run and programme.skip and any(start < stop for start, stop in spans):
            spans.append((programme.skip[0], min(programme.skip[1], programme.step_at(run.end))))
        for start, stop in spans:
            if start + INSTANT < stop:
                track = Key(start + INSTANT, area), Key(stop, area)
                sheet.rect(area, f"{colour}_soft", colour, weight=1.5, radius=6, track=track, role="queue")
    return room.y + 26 + _QUEUE


def _draw_memories(sheet: Sheet, plan: Plan, room: Area) -> float:
    """Draw each memory that has buffers, all to one scale. Return their bottom."""
    names = list(dict.fromkeys(buffer.memory for buffer in plan.buffers)) or ["UB"]
    usages, colours = {name: Usage.of(plan, name) for name in names}, fills(plan.buffers)
    scale = room.width / max(max(usage.capacity, usage.used) for usage in usages.values())
    sheet.label(Point(room.panel, room.x, room.y + 8), words.TO_SCALE, size=SIZE, colour="muted", anchor="start")
    left, top, height = room.x, room.y + 18, _BAR * (1 + (len(names) == 1))
    for name, usage in usages.items():
        share = percent(usage.used, usage.capacity)
        title = str(words.MEMORY.format(name=name, size=usage.capacity, share=share))
        if len(names) > 1:
            title = f"{name} {usage.capacity // 1024:,} KiB"
        width = max(usage.capacity * scale, text_width(title, SIZE * 1.08))
        if left > room.x and left + width > room.x + room.width + 1:
            left, top = room.x, top + height + 20
        bar = Area(room.panel, left, top + 15, usage.capacity * scale, height)
        sheet.label(bar.at(0, 0).moved(down=-8), title, size=SIZE, bold=True, anchor="start")
        sheet.rect(bar, "faint", "muted", weight=0.8, role="memory")
        sheet.spot(bar, words.MEMORY.format(name=name, size=usage.capacity, share=share))
        for place, start in usage.fullest.offsets(usage.used).items():
            buffer = plan.buffers[place]
            whole = bar._replace(x=bar.x + start * scale, width=total_bytes(buffer) * scale)
            for copy in range(buffer.copies):
                area = whole._replace(x=whole.x + copy * buffer.bytes * scale, width=buffer.bytes * scale)
                sheet.rect(area, colours[place], "muted", weight=0.6, role="allocation")
                wordings = [str(buffer.title), buffer.operand or str(buffer.title)]
                sheet.label(area.at(), first_that_fits(wordings, area.width - 3, SIZE), size=SIZE)
            sheet.spot(whole, buffer.title + f": {buffer.copies} × {buffer.bytes:,} B · " + buffer.holds)
        left += width + 10
    return top + 15 + height
