"""The panels of the axes, of x and of y."""

from collections import defaultdict
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div, piece
from ascendviz.core.boxes import Box, box_text, corner, point
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes
from ascendviz.operators.reduce.fusion import axis_name, fuse, with_fillers
from ascendviz.operators.reduce.rules import Reduction
from ascendviz.operators.reduce.scene import words
from ascendviz.operators.reduce.scene.example import Example
from ascendviz.operators.reduction.scene.axes import Axis, draw_fusion
from ascendviz.operators.reduction.scene.labels import SIZE, fitting_size, number
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since

AXES_STEP, FUSE_STEP, SLAB_STEP, CHUNK_STEP = range(4)
_CELL, _X_HEIGHT, _MOST_FACETS = 24, 250, 8
_Y_WIDTH, _Y_ROWS = 400, 3


class Drawn(NamedTuple):
    """The part of x that is in the picture."""

    facets: Facets
    outputs: list[int]  # that its elements go into
    pinned: int  # the spot of the example's element


def draw_axes(sheet: Sheet, x: Reduction) -> float:
    sizes, places = fuse(x.shape, x.axes)
    fillers = len(with_fillers(sizes)) - len(sizes)
    own = [Axis(f"d{axis}", size, axis not in x.axes) for axis, size in enumerate(x.shape)]
    fused = [
        Axis(axis_name(fillers + axis), size, axis % 2 == 0, [own for own, to in enumerate(places) if to == axis])
        for axis, size in enumerate(sizes)
        if axis in places
    ]
    return draw_fusion(sheet, words.AXES_TITLE, own, fused, FUSE_STEP) if own else 0


def _window(axes: Axes, element: Sequence[int], across: int) -> Box:
    """Return a box around the element that shows a little of as many axes as it can."""
    lengths, others = [1] * len(axes.shape), [axis for axis in range(len(axes.shape)) if axis not in axes.plane]
    for axis in others[::-1] * _MOST_FACETS:
        if lengths[axis] < axes.shape[axis] and prod(lengths) // lengths[axis] * (lengths[axis] + 1) <= _MOST_FACETS:
            lengths[axis] += 1
    facets = prod(lengths)
    lines = 1 if facets <= across // 4 else 2
    room = (7 if lines == 1 else 3, max(2, across // ceil_div(facets, lines)))
    for axis, length in zip(axes.plane[::-1], room[::-1], strict=False):
        lengths[axis] = length
    return tuple(piece(place // n, n, size) for place, n, size in zip(element, lengths, axes.shape, strict=True))


def draw_x(sheet: Sheet, example: Example, slabs: Slabs | None, beside: float) -> Drawn:
    """Draw the values on x's own axes, in the room that a panel `beside` leaves."""
    x, values = example.x, example.tensor.value
    cell = max([_CELL, *(text_width(number(value), SIZE) + 5 for value in (values or ())[:500])])
    axes, width = Axes.numbered("x", x.shape), MAX_PANEL_WIDTH - (beside + 20 if beside < 250 else 0)
    window = _window(axes, example.element, max(2, int((width - 50) // cell)))
    facets = arrange("x", axes, window, width=width, height=_X_HEIGHT, largest_cell=cell, smallest_cell=cell / 2)
    facets.draw_frames(sheet)
    lights, outputs, pinned = defaultdict(list), set(), 0
    for box, area in facets.cells():
        output, position = example.place_of(element := corner(box))
        value, is_followed = number(example.value(output, position)), output == example.output
        outputs.add(output)
        sheet.rect(area, "accent_soft" if is_followed else "cell", "grid", weight=0.6)
        role = "term" if is_followed else "value"
        sheet.label(area.at(), value, size=fitting_size(value, area.width), bold=is_followed, role=role)
        lights[f"terms{output}"].append(area)
        text: Text | str = f"{box_text('x', point(element))} = {value} → {example.name_of(output)}"
        names = [f"y{output}", f"terms{output}"]
        if slabs is not None:
            slab, chunk = slabs.slab_of(output), slabs.chunk_of(position)
            core, index = slabs.place_of(slab, chunk)
            sheet.rect(area, owner_soft(core), "grid", weight=0.6, steps=since(CHUNK_STEP))
            lights[f"tile{slab},{chunk}"].append(area)
            text += words.ON_CORE.format(core=core, index=index)
        spot = sheet.spot(area, text, names, key=",".join(map(str, element)), opens={"element": element})
        pinned = spot if element == example.element else pinned
    for name, areas in lights.items():
        sheet.light(name, areas)
    for output in outputs:
        sheet.light(f"y{output}", ())  # until `draw_y` finds room for it
    note = facets.describe() + (words.SAMPLES if values is None else "")
    sheet.panel("x", f"x {shape_text(x.shape)}", max(facets.width, 300), facets.height, str(note).removeprefix(" · "))
    return Drawn(facets, sorted(outputs), pinned)


def outline_terms(sheet: Sheet, example: Example, facets: Facets) -> None:
    """Outline the elements of the example's output, in every step."""
    places = zip(example.element, example.x.shape, strict=True)
    box = tuple(range(n) if axis in example.x.axes else range(i, i + 1) for axis, (i, n) in enumerate(places))
    for area in facets.areas(box):
        sheet.rect(area, stroke="accent", weight=2.5, steps=only(AXES_STEP))
        sheet.rect(area, stroke="good", weight=2, steps=since(FUSE_STEP), role="terms")


def _first_row(example: Example, outputs: list[int]) -> int:
    """Count the outputs that differ from the first only along y's last axis."""
    length = example.y.shape[-1] if example.y.shape else 1
    return sum(output // length == outputs[0] // length for output in outputs)


def draw_y(sheet: Sheet, example: Example, outputs: list[int], written: int, last: int) -> None:
    """Draw the outputs of the elements that are shown; the example's own appears first."""
    width = max(52, text_width(example.name_of(outputs[-1]), 10) + 8)
    per_row = max(1, int(_Y_WIDTH // width))
    if 1 < (run := _first_row(example, outputs)) < per_row and len(outputs) <= run * _Y_ROWS:
        per_row = run
    most = per_row * _Y_ROWS
    first = outputs.index(example.output) // most * most
    shown = outputs[first : first + most]
    for place, output in enumerate(shown):
        row, column = divmod(place, per_row)
        area, name = Area("y", 2 + column * width, 15 + row * 41, width - 4, 21), example.name_of(output)
        text = number(example.result(output)) if example.has_results else "…"
        is_followed = output == example.output
        sheet.label(area.at(0.5, 0).moved(down=-8), name, size=10, colour="muted")
        sheet.rect(area, *(("good_soft", "good") if is_followed else ("cell", "grid")), weight=1 + is_followed)
        steps = since(written if is_followed else last)
        sheet.label(area.at(), text, size=fitting_size(text, area.width), steps=steps, role="y")
        sheet.light(f"y{output}", [area])
        sheet.spot(area, f"{name} = {text}", [f"terms{output}"])
    notes = [words.SOME_OUTPUTS.format(shown=len(shown), count=example.x.kept)] * (len(shown) < example.x.kept)
    note = joined(" · ", notes + [words.NO_RESULTS] * (not example.has_results))
    size = max(width * min(per_row, len(shown)) + 2, 200), 41 * ceil_div(len(shown), per_row)
    sheet.panel("y", f"y {shape_text(example.y.shape)}", *size, note)


def draw_blank(sheet: Sheet, name: str, shape: Sequence[int], text: Text) -> None:
    """Draw a tensor that has no elements, or none that differ."""
    area = Area(name, 1, 1, 190, 60)
    sheet.rect(area, "faint", "grid", dashed=not prod(shape))
    sheet.label(area.at(), text, colour="muted", role="empty")
    sheet.panel(name, f"{name} {shape_text(shape)}", 192, 62)
