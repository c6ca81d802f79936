"""The chip's floor plan: its cores, and the buffers and units in each."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.plan import Plan
from ascendviz.core.record import Stage
from ascendviz.core.text import Text, as_text
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.programme import Programme
from ascendviz.scenes.chip.timeline import Timeline
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.sheet import Sheet

SIZE = 11
COLOURS = {"load": "accent", "move": "accent", "compute": "warm", "multiply": "warm", "store": "good"}
_MOST_CORES = 96
_COLUMNS = ((4, 1), (8, 2), (32, 4), (40, 5), (48, 6), (_MOST_CORES, 8))  # for up to so many cores
_EDGE, _HEADER, _TALLEST, _SHORTEST_ARROW, _MOST_COPIES = 10, 18, 84, 18, 4


class Station(NamedTuple):
    """The unit that does a stage, or the copies of the buffer that a stage fills."""

    stage: int
    name: Text
    copies: int = 0  # 0: a unit


class Core(NamedTuple):
    number: int
    area: Area
    units: dict[int, Area]  # by stage
    buffers: dict[int, list[Area]]  # by the stage that fills them
    bar: Area  # of its progress
    lane: Area | None  # the bus that passes above its row, if it has neighbours

    @property
    def radius(self) -> float:
        """Of the corners of its stations and tiles. Small ones are square, which is much quicker to paint."""
        return 4 * (self.area.width > 100 and self.area.height > 40)


def is_unit(stage: Stage) -> bool:
    return stage.kind in ("compute", "multiply")


def queue_of(stage: Stage) -> Text:
    """A stage's name is what it does, then its queue."""
    return Text(stage.name.en.split(" · ")[-1], stage.name.zh.split(" · ")[-1])


def stations_of(timeline: Timeline) -> Iterator[Station]:
    pipeline = timeline.pipeline
    if not timeline.is_modelled:
        yield Station(1, as_text(timeline.plan.kernel.unit.capitalize()))
        return
    for number, stage in enumerate(pipeline.stages):
        if is_unit(stage):
            yield Station(number, queue_of(stage))
        if number < len(timeline.copies) and not (number and pipeline.is_in_place):
            name = as_text("UB") if pipeline.is_in_place else words.UB_OUT if is_unit(stage) else words.UB_IN
            if pipeline.loop:
                name = as_text(pipeline.loop.memories[number].replace("L0A", "L0A, L0B"))
            yield Station(number, name, min(_MOST_COPIES, timeline.copies[number]))


def drawn_cores(plan: Plan) -> list[int]:
    return [*range(min(plan.cores, _MOST_CORES) - 1), plan.cores - 1]


def furnished(number: int, area: Area, inside: Area, stations: Sequence[Station], lane: Area | None = None) -> Core:
    """Set a core's stations side by side, over its bar."""
    thickness = min(5, max(2, inside.height / 12))
    bar = inside._replace(y=inside.y + inside.height - thickness, height=thickness)
    height, gap = inside.height - 2 * thickness, min(44, max(1.5, inside.width / 11 - 2))
    width = min(120, (inside.width + gap) / len(stations) - gap)
    left = inside.at().x - (len(stations) * (width + gap) - gap) / 2
    units, buffers = {}, {}
    for place, station in enumerate(stations):
        box = Area(area.panel, left + place * (width + gap), inside.y, width, height)
        if station.copies:
            copies, apart = station.copies if height > 40 else min(2, station.copies), min(5, height / 10)
            pitch = (height + apart) / copies
            buffers[station.stage] = [box._replace(y=box.y + n * pitch, height=pitch - apart) for n in range(copies)]
        else:
            units[station.stage] = box
    return Core(number, area, units, buffers, bar, lane)


def draw_stations(sheet: Sheet, core: Core) -> None:
    for area in core.units.values():
        sheet.rect(area, "warm_soft", radius=core.radius, role="unit")
    for area in (area for copies in core.buffers.values() for area in copies):
        sheet.rect(area, "cell", "grid", weight=0.7, radius=core.radius, role="buffer")
    boxes = sorted([*core.units.values(), *(copies[0] for copies in core.buffers.values())])
    level = (boxes[0].y + max(area.at(0, 1).y for area in chain(boxes, *core.buffers.values()))) / 2
    for one, other in pairwise(boxes):
        if other.x - one.at(1).x > _SHORTEST_ARROW:
            ends = one.at(1).moved(4)._replace(y=level), other.at(0).moved(-4)._replace(y=level)
            sheet.line(*ends, stroke="grid", weight=1.5, arrow=True)


def name_stations(sheet: Sheet, core: Core, stations: Sequence[Station], level: float) -> None:
    """Write the stations' names at one height."""
    boxes = [core.buffers[s.stage][0] if s.copies else core.units[s.stage] for s in stations]
    for station, box in zip(stations, boxes, strict=True):
        sheet.label(box.at()._replace(y=level), station.name, size=SIZE, bold=True, role="station")


def draw_floor(sheet: Sheet, plan: Plan, programme: Programme, room: Area) -> tuple[list[Core], Area]:
    """Draw the die and its cores, and return them and the die's area."""
    numbers, stations = drawn_cores(plan), list(stations_of(programme.timeline))
    columns = next(columns for most, columns in _COLUMNS if len(numbers) <= most)
    rows, header = (
        ceil_div(len(numbers), columns),
        _HEADER * (columns == 1 or room.width / columns > 60 * len(stations)),
    )
    pitch = min(
        _TALLEST - 20 * sheet.is_narrow, max(28 if columns > 1 else 64, (room.height - 2 * _EDGE - header) / rows)
    )
    die = room._replace(height=rows * pitch + 2 * _EDGE + header - 4)
    sheet.rect(die, "cell", "grid", weight=1.5, radius=12, role="die")
    apart, above = (3 if sheet.is_narrow else 5), 8
    width = (die.width - 2 * _EDGE + apart) / columns - apart
    cores = []
    for place, number in enumerate(numbers):
        row, column = divmod(place, columns)
        top = die.y + _EDGE + header + row * pitch - 4
        lane = Area(die.panel, die.x, top + 1, die.width, above - 2) if columns > 1 else None
        if lane and not column:
            sheet.line(lane.at(0).moved(-5), lane.at(1).moved(5), stroke="grid", weight=1.5, role="bus")
        area = Area(die.panel, die.x + _EDGE + column * (width + apart), top + above, width, pitch - above)
        inside = area.grown(-min(8, area.height / 8))
        if columns == 1:
            # Tiles fly in from the side, so the name stands under them, before the bar.
            name, point = f"{plan.core_noun} {number}", inside.at(0, 1).moved(down=-3)
            core = furnished(number, area, inside._replace(height=inside.height - 6), stations)
            indent = text_width(name, SIZE) + 8
            core = core._replace(bar=Area(*point.moved(indent, -2), inside.width - indent, 4))
        else:
            name, point = str(number) * (width > 48 and number < 100), inside.at(0).moved(-1)
            indent = (text_width("00", SIZE) + 2) * (width > 48)
            inside = inside._replace(x=inside.x + indent, width=inside.width - indent)
            core = furnished(number, area, inside, stations, lane)
        cores.append(core)
        if not programme.is_idle(number):
            sheet.rect(area, "paper", "grid", radius=4, role="core")
            draw_stations(sheet, core)
        else:
            sheet.rect(area, "seam", radius=4, role="idle")
            sheet.cross(Area(*inside.at().moved(-3, -3), 6, 6), stroke="muted")
        sheet.label(point, name, size=SIZE, colour="muted", anchor="start")
        sheet.spot(area, words.about_core(plan, number), [f"core{number}"], opens={"core": number})
    if header and not programme.is_idle(0):
        for core in cores[:columns]:
            name_stations(sheet, core, stations, die.y + _EDGE + 6)
    return cores, die
