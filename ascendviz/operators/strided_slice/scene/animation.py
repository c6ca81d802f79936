"""The data view: from masks to entries, to a range on each axis, to the cells that are copied."""

from dataclasses import dataclass
from itertools import groupby
from math import prod

from ascendviz.core.case import Case
from ascendviz.core.parsing import index_in
from ascendviz.core.text import Text, joined
from ascendviz.operators.planning import plan_if_any
from ascendviz.operators.strided_slice.request import MASKS
from ascendviz.operators.strided_slice.rules import Selection, validate
from ascendviz.operators.strided_slice.scene import words
from ascendviz.operators.strided_slice.scene.tables import draw_axes, draw_entries
from ascendviz.operators.strided_slice.scene.window import NUMBER_SIZE, Index, Window, window_of
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.kinds import CaseView, Views
from ascendviz.scenes.lettering import shape_text
from ascendviz.scenes.model import Area, Options, Scene
from ascendviz.scenes.sheet import Sheet, only, since

Lines = dict[Index, Text | str]

_MOST_COPY_STEPS = 12
_EMPTY_WIDTH, _EMPTY_HEIGHT = 200, 40


@dataclass(frozen=True)
class _Timing:
    """The step in which each thing happens."""

    axes: dict[int, int]  # by axis of x
    resolved: int  # from here on, the picks are known
    copies: dict[Index, int]  # by index of y; the other cells arrive in the poster
    poster: int


def draw(case: Case, options: Options) -> Scene:
    selection, sheet = validate(case), Sheet()
    focus = _focus(selection, options)
    window = window_of(selection, case.inputs["x"], focus)
    _explain_entries(sheet, selection)
    axis_steps = _explain_axes(sheet, selection)
    resolved = len(sheet.steps) - 1
    copies = _copy_steps(sheet, selection, window, focus)
    poster = sheet.step(*words.last_words(selection, prod(selection.shape), prod(selection.sizes)))
    timing = _Timing(axis_steps, resolved, copies, poster)
    lines = _copy_lines(case, window)
    _draw_x(sheet, selection, window, timing, lines)
    spots = _draw_y(sheet, selection, window, timing, lines)
    _draw_copies(sheet, window, timing)
    x = case.inputs["x"]
    numbers = Text("the numbers only label the cells", "数字仅用于标记格子")
    subtitle = f"StridedSlice · {x.dtype} · " + (
        numbers if x.value is None else Text("with the values of x", "显示 x 的值")
    )
    return sheet.scene(
        f"y = x{selection.text}",
        subtitle,
        poster=poster,
        element=focus,
        pinned=None if focus is None or options.element is None else spots[focus],
        sliders=() if window.y is None else window.y.sliders(),
    )


def _focus(selection: Selection, options: Options) -> Index | None:
    if options.element is not None:
        return index_in("y", selection.shape, options.element)
    return None if 0 in selection.shape else (0,) * len(selection.shape)


def _explain_entries(sheet: Sheet, selection: Selection) -> None:
    request = selection.request
    sheet.step(*words.first_words(request))
    steps = [sheet.step(*words.entry_words(entry)) for entry in selection.entries]
    has_strays = any(map(request.stray_bits, MASKS))
    draw_entries(sheet, selection, steps, sheet.step(*words.stray_words(request)) if has_strays else None)


def _explain_axes(sheet: Sheet, selection: Selection) -> dict[int, int]:
    steps, lines, y_axis = [], [], 0
    for _, members in groupby(selection.pairings, key=lambda pairing: pairing.entry):
        group = list(members)
        caption, formula = words.axis_words(selection, group, y_axis)
        steps += [sheet.step(caption, formula)] * len(group)
        lines += [joined(" ", [caption, formula])] * len(group)
        y_axis += sum(pairing.makes_axis for pairing in group)
    draw_axes(sheet, selection, steps, lines)
    return {axis: step for (_, axis), step in zip(selection.pairings, steps, strict=True) if axis is not None}


def _copy_steps(sheet: Sheet, selection: Selection, window: Window, focus: Index | None) -> dict[Index, int]:
    """Copy the first few cells one by one, starting early enough to reach the one in focus."""
    targets = [target for target, source in window.sources.items() if source in window.x_cells]
    first = max(0, targets.index(focus) + 1 - _MOST_COPY_STEPS) if focus is not None else 0
    copies = {}
    for target in targets[first : first + _MOST_COPY_STEPS]:
        source = window.sources[target]
        copies[target] = sheet.step(*words.copy_words(selection, source, target, window.numbers[source]))
    return copies


def _draw_copies(sheet: Sheet, window: Window, timing: _Timing) -> None:
    for target, step in timing.copies.items():
        ends = window.x_cells[window.sources[target]], window.y_cells[target]
        for area, role in zip(ends, ("source", "target"), strict=True):
            sheet.rect(area, "warm_soft", "warm", weight=3, steps=only(step), role=role)
        way = sheet.along_rows(ends[0].at(1, 0), ends[1].at(0, 0))
        sheet.line(*way, ends[1].at(0.2, 0.2), stroke="warm", weight=1.5, arrow=True, routed=True, steps=only(step))


def _copy_lines(case: Case, window: Window) -> Lines:
    """Return the copyable line of each shown cell of y."""
    lines: Lines = {
        target: f"{words.index_text('y', target)} = {words.index_text('x', source)} = {window.numbers[source]}"
        for target, source in window.sources.items()
    }
    if plan := plan_if_any(case):  # float64, for one, has values but no tiling
        for target in lines:
            core, place = plan.schedule.locate(target)
            lines[target] += Text(f" · core {core}, tile {place}", f" · 核 {core}，分块 {place}")
    return lines


def _draw_x(sheet: Sheet, selection: Selection, window: Window, timing: _Timing, lines: Lines) -> None:
    legend = Text("outlined: picked", "粗框：被取出的元素")
    if window.gaps:
        legend += Text(" · dots: unpicked indices, cut out", " · 省略号：略去未被取出的下标")
    if any(source not in window.x_cells for source in window.sources.values()):
        legend += Text(" · the next picks lie beyond this part", " · 后续取出的元素在所示范围之外")
    _panel(sheet, "x", selection.sizes, window.x, legend)
    for gap in window.gaps:
        sheet.label(gap.at(), "⋯", size=14, colour="muted", role="cut")
    targets = {source: target for target, source in window.sources.items()}
    narrowing = min(timing.axes.values(), default=timing.resolved)
    for index, area in window.x_cells.items():
        number, missed = window.numbers[index], [a for a, span in enumerate(selection.ranges) if index[a] not in span]
        sheet.rect(area, "cell", "grid")
        if not missed:
            sheet.rect(area, "accent_soft", "grid", steps=since(narrowing), role="candidate")
            sheet.rect(area.grown(-1), stroke="accent", weight=2, steps=since(timing.resolved), role="picked")
            sheet.label(area.at(), number, size=NUMBER_SIZE, role="x")
            sheet.spot(
                area, lines[targets[index]], [sheet.light(f"y{targets[index]}", [window.y_cells[targets[index]]])]
            )
            continue
        dropped = timing.axes[missed[0]]
        if dropped > narrowing:
            sheet.rect(area, "accent_soft", "grid", steps=range(narrowing, dropped), role="candidate")
        sheet.label(area.at(), number, size=NUMBER_SIZE, steps=range(dropped), role="x")
        sheet.label(area.at(), number, size=NUMBER_SIZE, colour="muted", steps=since(dropped), role="x")
        reason = Text(
            f"not picked: axis d{missed[0]} skips index {index[missed[0]]}",
            f"未被取出：轴 d{missed[0]} 不取下标 {index[missed[0]]}",
        )
        sheet.spot(area, f"{words.index_text('x', index)} = {number} · " + reason)


def _draw_y(sheet: Sheet, selection: Selection, window: Window, timing: _Timing, lines: Lines) -> dict[Index, int]:
    is_partly_unseen = any(source not in window.x_cells for source in window.sources.values())
    legend = (
        Text("dashed: from outside the part of x shown", "虚线：来源在所示的 x 范围之外") if is_partly_unseen else None
    )
    _panel(sheet, "y", selection.shape, window.y, legend)
    spots = {}
    for index, area in window.y_cells.items():
        source, arrived = window.sources[index], since(timing.copies.get(index, timing.poster))
        seen = window.x_cells.get(source)
        sheet.rect(area, "cell", "grid")
        look = {"weight": 1.2, "dashed": seen is None, "source": seen and seen.grown(-1), "on_top": True}
        sheet.rect(area.grown(-1), "accent_soft", "accent", steps=arrived, role="copied", **look)
        number = window.numbers[source]
        sheet.label(area.at(), number, size=NUMBER_SIZE, steps=arrived, source=seen and seen.at(), role="y")
        lights = [] if seen is None else [sheet.light(f"x{source}", [seen])]
        spots[index] = sheet.spot(area, lines[index], lights, key=",".join(map(str, index)))
    return spots


def _panel(sheet: Sheet, name: str, shape: tuple[int, ...], facets: Facets | None, legend: Text | None) -> None:
    title, is_first = f"{name} {shape_text(shape)}", name == "x"
    if facets is None:
        area = Area(name, 1, 4, _EMPTY_WIDTH, _EMPTY_HEIGHT)
        sheet.rect(area, stroke="muted", dashed=True, radius=4)
        sheet.label(area.at(), Text("empty: no elements", "空张量：没有元素"), colour="muted", role="empty")
        sheet.panel(name, title, _EMPTY_WIDTH + 2, _EMPTY_HEIGHT + 6, new_row=is_first)
        return
    facets.draw_frames(sheet)
    note = joined(" · ", [facets.describe() if shape else Text("a scalar", "标量"), *([legend] if legend else [])])
    sheet.panel(name, title, facets.width, facets.height, note, new_row=is_first)


VIEWS: Views = {"data": CaseView(Text("Masks and picks", "掩码与取数"), draw)}
