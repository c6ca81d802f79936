"""RmsNorm's own animation: one row's way from x to y, with numbers, and how often the core reads it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from ascendviz.core.arithmetic import extent, piece, ravel, unravel
from ascendviz.core.boxes import box_text, point
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.operators.rms_norm.rows import Cut
from ascendviz.operators.rms_norm.scene import words
from ascendviz.operators.rms_norm.scene.numbers import Row
from ascendviz.operators.rms_norm.scene.steps import Slots, Timeline, product_text, read_once, read_twice, rstd_text
from ascendviz.scenes.kinds import PlanView, Views
from ascendviz.scenes.lettering import first_that_fits, number_text, shape_text, text_width
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.sheet import Sheet, only, since

_ROWS, _SLOTS = 4, 7
_CELL, _WIDE_CELL, _HEIGHT, _PITCH = 36, 52, 22, 30
_LEFT, _BOX, _BAR = 90, 150, 490
# Each line of the working: its place, its name, and the stage whose step reveals it.
_LINES = {
    "x": (0, "x", "x"),
    "square": (1, "x²", "square"),
    "scaled": (3, "x · rstd", "scaled"),
    "gamma": (4, "· gamma", "y"),
    "y": (5, "= y", "y"),
}


def draw(plan: Plan, options: Options) -> Scene:
    cut, shape, sheet = plan.details(Cut), plan.outputs["y"].shape, Sheet()
    focus = plan.checked_element(0 if options.element is None else options.element)
    number, column = divmod(ravel(focus, shape), cut.layer.columns)
    rows = {other: Row(plan.case, cut.layer, other) for other in piece(number // _ROWS, _ROWS, cut.layer.rows)}
    row, slots = rows[number], _slots(cut.layer.columns, column)
    timeline = read_twice(sheet, row, cut, slots) if cut.chunk else read_once(sheet, row, column)
    last = sheet.step(words.ALL_ROWS, f"{rstd_text(row)}\n{product_text(row, column)}")
    spots = _draw_tensors(sheet, plan, rows.values(), row, slots, timeline)
    _draw_working(sheet, row, slots, timeline)
    _draw_loads(sheet, cut, number // cut.per_core, timeline)
    pinned = None if options.element is None else spots[number, column]
    return sheet.scene(f"RmsNorm · {plan.operator.formula}", words.SUBTITLE, poster=last, pinned=pinned, element=focus)


def _slots(columns: int, focus: int) -> Slots:
    """Draw both ends of a long row, and the column in focus."""
    if columns <= _SLOTS:
        return list(range(columns))
    ends = [0, 1, 2, columns - 3, columns - 2, columns - 1]
    shown = ends if focus in ends else [0, 1, focus, columns - 2, columns - 1]
    return [0, *(slot for before, column in pairwise(shown) for slot in [None] * (column > before + 1) + [column])]


def _cells(sheet: Sheet, first: Area, slots: Slots) -> Iterator[tuple[int, Area]]:
    """Draw a line of empty cells, and yield each column with its area."""
    for place, column in enumerate(slots):
        area = first._replace(x=first.x + place * first.width)
        if column is None:
            sheet.label(area.at(), "…", colour="muted")
        else:
            sheet.rect(area, "faint", "grid")
            yield column, area


def _fill(sheet: Sheet, area: Area, value: float, step: int, role: str, colour: str = "cell") -> None:
    """Write a value from some step on, and mark it in that step, unless that is the summary."""
    sheet.rect(area, colour, "grid", steps=since(step))
    if step in range(len(sheet.steps) - 1):
        sheet.rect(area, "accent_soft", "accent", weight=1.5, steps=only(step))
    text = first_that_fits((number_text(value), f"{value:.2g}", f"{value:.0e}", "…"), area.width - 2, 11)
    sheet.label(area.at(), text, size=11, steps=since(step), role=role)


def _draw_tensors(
    sheet: Sheet, plan: Plan, rows: Iterable[Row], chosen: Row, slots: Slots, timeline: Timeline
) -> dict[tuple[int, int], int]:
    """Draw some rows of x, rstd and y. Return the spot of each cell of y."""
    shape, last, spots = plan.outputs["y"].shape, len(sheet.steps) - 1, {}
    left, width, top = text_width(f"{chosen.number + _ROWS:,}", 11) + 8, _CELL * len(slots), 0
    for row in rows:
        line, rstd = Area("x", left, top, width, _HEIGHT), Area("rstd", 0, top, 2 * _CELL, _HEIGHT)
        light = sheet.light(f"row {row.number}", (line, rstd))
        sheet.label(line.at(0).moved(-6), f"{row.number:,}", size=11, colour="muted", anchor="end")
        for column, area in _cells(sheet, line._replace(width=_CELL), slots):
            _fill(sheet, area, row.x(column), -1, "x")
        sheet.rect(rstd, "faint", "grid")
        _fill(sheet, rstd, row.rstd, timeline.rstd if row is chosen else last, "rstd", "warm_soft")
        sheet.spot(rstd, rstd_text(row), [light])
        for column, area in _cells(sheet, Area("y", 0, top, _CELL, _HEIGHT), slots):
            _fill(
                sheet, area, row.y(column), timeline.step_of("y", column) if row is chosen else last, "y", "good_soft"
            )
            index = unravel(row.number * row.layer.columns + column, shape)
            text, twin = (
                f"{box_text('y', point(index))} = {product_text(row, column)}",
                area._replace(panel="x", x=area.x + left),
            )
            spots[row.number, column] = sheet.spot(area, text, [light], key=",".join(map(str, index)), twins=(twin,))
        top += _HEIGHT
    sheet.rect(sheet.lights[f"row {chosen.number}"][0], stroke="ink", weight=2, steps=since(0), role="row")
    sheet.panel("x", f"x {shape_text(shape)}", left + width, top, words.AS_ROWS.format(layer=chosen.layer))
    sheet.panel("rstd", "rstd", 2 * _CELL, top, words.ONE_PER_ROW)
    sheet.panel("y", f"y {shape_text(shape)}", width, top, "x · rstd · gamma")
    return spots


def _draw_working(sheet: Sheet, row: Row, slots: Slots, timeline: Timeline) -> None:
    def line(place: int) -> Area:
        return Area("working", _LEFT, 18 + place * _PITCH, _WIDE_CELL * len(slots), _HEIGHT + 2)

    sheet.label(Point("working", _LEFT - 10, 8), words.COLUMN, size=11, colour="muted", anchor="end")
    for stage, (place, name, revealed_by) in _LINES.items():
        sheet.label(line(place).at(0).moved(-10), name, anchor="end", bold=True)
        for column, area in _cells(sheet, line(place)._replace(width=_WIDE_CELL), slots):
            step, colour = timeline.step_of(revealed_by, column), "good_soft" if stage == "y" else "cell"
            _fill(sheet, area, getattr(row, stage)(column), step, f"working {stage}", colour)
            if not place:
                heading = first_that_fits([f"{column:,}", f"…{column % 1000:03}"], area.width - 4, 11)
                sheet.label(area.at(0.5, 0).moved(down=-10), heading, size=11, colour="muted")

    # The squares flow right into one number, which flows back into the row.
    total, mean, rstd = (line(place)._replace(x=_LEFT + line(0).width + 36, width=_BOX) for place in (1, 2, 3))
    waits = min(timeline.sums), timeline.rstd, timeline.rstd
    for area, text, wait in zip((total, mean, rstd), (words.SUM, words.MEAN, words.RSTD_IS), waits, strict=True):
        sheet.rect(area, "faint", "grid", radius=4)
        sheet.label(area.at(), text.format(value="?"), colour="muted", steps=range(wait))
    for step, value in timeline.sums.items():
        is_final = step == max(timeline.sums)
        text = (words.SUM if is_final else words.SUM_SO_FAR).format(value=number_text(value))
        _box(sheet, total, text, since(step) if is_final else only(step), "cell")
    _box(sheet, mean, words.MEAN.format(value=number_text(row.mean)), since(timeline.rstd), "cell")
    _box(sheet, rstd, words.RSTD_IS.format(value=number_text(row.rstd)), since(timeline.rstd), "warm_soft")
    for start, end in ((line(1).at(1).moved(4), total.at(0).moved(-3)), (rstd.at(0).moved(-4), line(3).at(1).moved(3))):
        sheet.line(start, end, stroke="muted", weight=1.5, arrow=True)
    title = words.WORKING.format(row=row.number)
    sheet.panel("working", title, rstd.at(1).x + 2, line(5).at(0, 1).y + 2, new_row=True)


def _box(sheet: Sheet, area: Area, text: Text, steps: range, colour: str) -> None:
    sheet.rect(area, colour, "grid", radius=4, steps=steps)
    sheet.rect(area, "accent_soft", "accent", weight=1.5, radius=4, steps=only(steps.start))
    sheet.label(area.at(), text, steps=steps, role="row value")


def _draw_loads(sheet: Sheet, cut: Cut, core: int, timeline: Timeline) -> None:
    """Draw the row as a bar for each pass, cut where the loads cut it."""
    names, top = words.PASSES if cut.chunk else (words.ONLY_PASS,), 2
    for name, loads in zip(names, timeline.passes, strict=True):
        sheet.label(Point("loads", _LEFT - 8, top + _HEIGHT / 2), name, size=11, anchor="end")
        weights = [min(1.2, max(0.3, extent(load.columns) / cut.width)) for load in loads]
        left = float(_LEFT)
        for load, weight in zip(loads, weights, strict=True):
            area = Area("loads", left, top, (_BAR) * weight / sum(weights), _HEIGHT)
            size = words.PIECE.format(count=extent(load.columns))
            text = size if load.copies == 1 else words.MANY_LOADS.format(count=load.copies)
            sheet.rect(area, "faint", "grid", dashed=load.copies > 1)
            sheet.rect(area, "cell", "muted", dashed=load.copies > 1, steps=since(load.steps.stop))
            sheet.rect(area, "accent_soft", "accent", weight=2, steps=load.steps, role="in UB")
            wordings = [str(text), f"{extent(load.columns):,}"]
            held = [str(words.IN_UB.format(piece=size))] * (load.copies == 1) + wordings
            for steps in (range(load.steps.start), load.steps, since(load.steps.stop)):
                label = first_that_fits(held if steps is load.steps else wordings, area.width - 4, 11)
                sheet.label(area.at(), label, size=11, steps=steps, role="load")
            left += area.width
        top += _PITCH
    title, note = (words.READ_TWICE, words.READ_TWICE_NOTE) if cut.chunk else (words.READ_ONCE, words.READ_ONCE_NOTE)
    note = note.format(chunk=min(cut.width, cut.layer.columns), columns=cut.layer.columns)
    sheet.panel("loads", title.format(core=core), _LEFT + _BAR + 2, top - 4, note, new_row=True)


VIEWS: Views = {"data": PlanView(words.LABEL, draw)}
