"""The panels of the animation. Each is narrow, so that they stack on a phone."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import prod

from ascendviz.core.arithmetic import extent, piece, ravel, unravel
from ascendviz.core.boxes import box_text, point
from ascendviz.core.plan import Plan
from ascendviz.scenes.lettering import first_that_fits, number_text, shape_text, text_width
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.row import words
from ascendviz.scenes.row.timeline import Timing, add_steps
from ascendviz.scenes.row.working import RowPass, Rows, Working
from ascendviz.scenes.sheet import Sheet, only, since

_ROWS, _SLOTS, _SIZE = 4, 6, 11
_WIDTH, _LEFT, _DERIVED_WIDTH = 312, 72, 84
_HEIGHT, _PITCH, _GAP, _WIDEST_CELL = 22, 26, 14, 60

Slots = list[int | None]  # the columns that are drawn, with None for each gap


def draw_rows(plan: Plan, options: Options, rows: Rows) -> Scene:
    sheet, shape = Sheet(), plan.schedule.owned.shape
    focus = plan.checked_element(0 if options.element is None else options.element)
    count = prod(shape) // rows.length
    outer, column, inner = unravel(ravel(focus, shape), (count // rows.stride, rows.length, rows.stride))
    number, slots = outer * rows.stride + inner, _slots(rows.length, column)
    workings = {other: rows.working(other) for other in piece(number // _ROWS, _ROWS, count)}
    chosen = workings[number]
    timings = add_steps(sheet, rows, chosen, [column, *(slot for slot in slots if slot is not None)])
    last = sheet.step(rows.summary, f"{chosen.formula}\n{chosen.y.formula(column)}")
    spots = _draw_tensors(sheet, plan, rows, workings, number, slots, timings)
    for place, (each, timing) in enumerate(zip(chosen.passes, timings, strict=True)):
        _draw_pass(sheet, place, each, timing, slots, is_last=each is chosen.passes[-1])
    _draw_loads(sheet, rows, chosen, timings, plan.owner(focus).core)
    pinned = None if options.element is None else spots[number, column]
    title = f"{plan.operator.name} · {plan.operator.formula}"
    return sheet.scene(title, rows.subtitle, poster=last, pinned=pinned, element=focus)


def _slots(length: int, focus: int) -> Slots:
    """Draw both ends of a long row, and the column in focus."""
    if length <= _SLOTS:
        return list(range(length))
    ends = [0, 1, 2, length - 2, length - 1]
    shown = ends if focus in ends else [0, 1, focus, length - 1]
    return [0, *(slot for before, column in pairwise(shown) for slot in [None] * (column > before + 1) + [column])]


def _cells(sheet: Sheet, line: Area, slots: Slots) -> Iterator[tuple[int, Area]]:
    """Share a line among empty cells, and yield each column with its area."""
    gaps, left = slots.count(None), line.x
    for column in slots:
        width = _GAP if column is None else (line.width - gaps * _GAP) / (len(slots) - gaps)
        area, left = line._replace(x=left, width=width), left + width
        if column is None:
            sheet.label(area.at(), "…", size=_SIZE, colour="muted")
        else:
            sheet.rect(area, "faint", "grid")
            yield column, area


def _fill(
    sheet: Sheet, area: Area, value: float, step: int, role: str, colour: str = "cell", source: Area | None = None
) -> None:
    """Write a value from some step on. Unless that step is the summary, mark it then, as it comes from its `source`."""
    source = source if step > 0 else None
    sheet.rect(area, colour, "grid", steps=since(step), delay=bool(source))
    if step in range(len(sheet.steps) - 1):
        sheet.rect(area, "accent_soft", "accent", weight=1.5, steps=only(step), source=source)
    wordings = number_text(value), f"{value:.2g}", f"{value:.1e}", f"{value:.0e}", "…"
    text = first_that_fits((wording.replace("e-0", "e-") for wording in wordings), area.width - 2, _SIZE)
    sheet.label(area.at(), text, size=_SIZE, steps=since(step), delay=bool(source), role=role)


def _draw_tensors(
    sheet: Sheet,
    plan: Plan,
    rows: Rows,
    workings: Mapping[int, Working],
    chosen: int,
    slots: Slots,
    timings: list[Timing],
) -> dict[tuple[int, int], int]:
    """Draw some rows of the input and the outputs. Return the spot of each cell of y."""
    (x_name, *_), (y_name, *others) = (port.name for port in plan.operator.inputs), plan.outputs
    shape, last, spots = plan.outputs[y_name].shape, len(sheet.steps) - 1, {}
    left = min(_LEFT, text_width(f"{max(workings):,}", _SIZE) + 8)
    width = min(_WIDTH - max(left, _DERIVED_WIDTH * rows.has_derived_output * 0.7), _WIDEST_CELL * len(slots))
    for place, (number, working) in enumerate(workings.items()):
        line = Area("x", left, place * _HEIGHT, width, _HEIGHT)
        sheet.label(line.at(0).moved(-6), _index_text(number, left - 6), size=_SIZE, colour="muted", anchor="end")
        for column, area in _cells(sheet, line, slots):
            _fill(sheet, area, working.x.value(column), -1, "x")
        light = sheet.light(f"row {number}", [line])
        if rows.has_derived_output and (derived := working.passes[0].derived):
            area = Area("derived", 0, line.y, _DERIVED_WIDTH, _HEIGHT)
            sheet.rect(area, "faint", "grid")
            _fill(sheet, area, derived.value, timings[0].derived if number == chosen else last, others[0], "warm_soft")
            sheet.spot(area, derived.formula, [sheet.light(light, [line, area])])
        for column, area in _cells(sheet, line._replace(panel="y", x=0), slots):
            step = timings[-1].step_of(-1, column) if number == chosen else last
            _fill(sheet, area, working.y.value(column), step, "y", "good_soft")
            outer, inner = divmod(number, rows.stride)
            index = unravel((outer * rows.length + column) * rows.stride + inner, shape)
            text, twin = f"{box_text(y_name, point(index))} = {working.y.formula(column)}", area._replace(panel="x")
            key = ",".join(map(str, index))
            spots[number, column] = sheet.spot(area, text, [light], key=key, twins=(twin._replace(x=area.x + left),))
    sheet.rect(sheet.lights[f"row {chosen}"][0], stroke="ink", weight=2, steps=since(0), role="row")
    height, note = len(workings) * _HEIGHT, words.AS_ROWS if rows.stride == 1 else words.AS_COLUMNS
    count = prod(shape) // rows.length
    note = note.format(count=count, length=rows.length)
    if len(workings) < count:
        note += words.SOME.format(count=len(workings))
    if max(workings) < count - 1:
        for panel, middle in (("x", left + width / 2), ("y", width / 2)):
            sheet.label(Point(panel, middle, height + _GAP / 2 + 1), "⋮", size=_SIZE, colour="muted", role="more rows")
        height += _GAP + 2
    sheet.panel("x", f"{x_name} {shape_text(shape)}", left + width, height, note)
    if rows.has_derived_output:
        sheet.panel("derived", others[0], _DERIVED_WIDTH, height, words.ONE_PER_ROW)
    sheet.panel("y", f"{y_name} {shape_text(shape)}", width, height, workings[chosen].y.expression.partition(" = ")[0])
    return spots


def _index_text(index: int, width: float) -> str:
    return first_that_fits([f"{index:,}", f"…{index % 1000:03}"], width, _SIZE)


def _draw_pass(sheet: Sheet, place: int, each: RowPass, timing: Timing, slots: Slots, *, is_last: bool) -> None:
    """Draw a pass's lines of cells and, under them, the numbers that it leaves."""
    panel, width = f"pass {place}", min(_WIDTH - _LEFT, _WIDEST_CELL * max(3, len(slots)))
    area = Area(panel, _LEFT, 16 - _PITCH, width, _HEIGHT)
    for number, line in enumerate(each.lines):
        area = area._replace(y=area.y + _PITCH)
        sheet.label(area.at(0).moved(-6), line.name, size=_SIZE, anchor="end", bold=True)
        colour = "good_soft" if is_last and line is each.lines[-1] else "cell"
        for column, cell in _cells(sheet, area, slots):
            step, above = timing.step_of(number, column), cell._replace(y=cell.y - _PITCH)
            source = above if number and line.caption else None
            _fill(sheet, cell, line.value(column), step, f"working {line.name}", colour, source)
            if not number:
                sheet.label(
                    cell.at(0.5, 0).moved(down=-8), _index_text(column, cell.width - 6), size=_SIZE, colour="muted"
                )
    results = [(each.total.name, timing.totals)] if each.total else []
    for name, values in results + ([(each.derived.name, {timing.derived: each.derived.value})] if each.derived else []):
        sheet.line(
            area.at(0.5, 1).moved(down=1), area.at(0.5, 1).moved(down=13), stroke="muted", weight=1.5, arrow=True
        )
        above, area = area, area._replace(y=area.y + _HEIGHT + 14)
        sheet.label(area.at(0).moved(-6), name, size=_SIZE, anchor="end", bold=True)
        sheet.rect(area, "faint", "grid", radius=4)
        sheet.label(area.at(), "?", colour="muted", steps=range(min(values)))
        sheet.rect(area, "warm_soft", "grid", radius=4, steps=since(min(values)))
        for step, value in values.items():
            sheet.rect(area, None, "accent", weight=2, radius=4, steps=only(step), source=above)
            if step == max(values):
                sheet.label(area.at(), number_text(value), steps=since(step), bold=True, role="row value")
            else:
                sheet.label(
                    area.at(), words.SO_FAR.format(value=number_text(value)), steps=only(step), role="row value"
                )
    title = words.PASS.format(number=place + 1, name=each.name)
    sheet.panel(panel, title, _WIDTH, area.y + _HEIGHT + 2, new_row=not place)


def _draw_loads(sheet: Sheet, rows: Rows, working: Working, timings: list[Timing], core: int) -> None:
    """Draw the row as a bar for each pass, cut where the loads cut it."""
    top, is_cut, last = 2.0, bool(rows.readings), len(sheet.steps) - 1
    longest = max(extent(load.columns) for timing in timings for load in timing.loads if load.copies == 1)
    for place, (each, timing) in enumerate(zip(working.passes, timings, strict=True)):
        sheet.label(Point("loads", _LEFT - 6, top + _HEIGHT / 2), each.name, size=_SIZE, anchor="end")
        weights = [min(1.6, max(0.6, extent(load.columns) / longest)) for load in timing.loads]
        left = float(_LEFT)
        for load, weight in zip(timing.loads, weights, strict=True):
            area, size = (
                Area("loads", left, top, (_WIDTH - _LEFT - 2) * weight / sum(weights), _HEIGHT),
                extent(load.columns),
            )
            is_loaded = is_cut or not place
            sheet.rect(area, "faint", "grid", dashed=not is_loaded)
            sheet.rect(area, "cell" if is_loaded else None, "muted", dashed=not is_loaded, steps=since(load.steps.stop))
            sheet.glide("in UB", area, "accent_soft", "accent", weight=2, steps=load.steps, role="in UB")
            if load.copies > 1:
                wordings = [words.CHUNKS.format(count=load.copies), f"×{load.copies:,}", "…"]
            else:
                wordings = [words.ELEMENTS.format(count=size), f"{size:,}"] if is_loaded else [words.STILL_IN_UB]
            label = first_that_fits(map(str, wordings), area.width - 2, _SIZE)
            sheet.label(area.at(), label, size=_SIZE, role="load")
            left += area.width
        top += _PITCH
    swatch = Area("loads", _LEFT, top + 2, 10, 10)
    for name, fill, stroke in ((words.IN_UB, "accent_soft", "accent"), (words.GONE, "cell", "muted"))[: 1 + is_cut]:
        sheet.rect(swatch, fill, stroke, steps=range(last))
        sheet.label(swatch.at(1).moved(4), name, size=_SIZE, colour="muted", anchor="start", steps=range(last))
        swatch = swatch._replace(x=swatch.x + 100)
    title = words.READS[len(rows.readings) or 1].format(core=core)
    sheet.panel("loads", title, _WIDTH, top + 14, rows.why)
