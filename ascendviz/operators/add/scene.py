"""Add's own animation: two numbers in, one out, cell by cell."""

from collections.abc import Sequence
from random import Random

from ascendviz.core.arithmetic import ravel
from ascendviz.core.boxes import Box, box_text, corner, point, whole
from ascendviz.core.case import Case, Tensor
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes
from ascendviz.operators.add.rules import INPUTS, validate
from ascendviz.operators.planning import plan_if_any
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.kinds import CaseView, Views
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, Options, Scene
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import say_empty, tile_name

_TENSORS = (*INPUTS, "y")
_ROWS, _COLUMNS = 8, 8
_TITLE = "Add · y = x1 + x2"
_SUBTITLE = Text("A teaching operator: no element depends on another", "教学算子：各元素互不依赖")


def draw(case: Case, options: Options) -> Scene:
    y, sheet = validate(case), Sheet()
    if not y.size:
        say_empty(sheet, Axes.numbered("y", y.shape), "y")
        sheet.step(Text("There is nothing to add.", "没有可相加的元素。"))
        return sheet.scene(_TITLE, _SUBTITLE)
    axes = Axes.numbered("y", y.shape)
    focus = index_in("y", y.shape, 0 if options.element is None else options.element)
    window, plan = _window(axes, focus), plan_if_any(case)
    facets = {
        name: arrange(name, axes, window, width=300, height=330, largest_cell=32, smallest_cell=18) for name in _TENSORS
    }
    cells = {name: {corner(box): area for box, area in facets[name].cells()} for name in _TENSORS}
    spots = {
        element: _draw_element(sheet, case, y, plan, element, {name: cells[name][element] for name in _TENSORS})
        for element in sorted(cells["y"])
    }
    for name, laid_out in facets.items():
        laid_out.draw_frames(sheet)
        note = laid_out.describe() if window != whole(y.shape) else ""
        sheet.panel(name, f"{name} {shape_text(y.shape)}", laid_out.width, laid_out.height, note)
    is_chosen = options.element is not None
    return sheet.scene(
        _TITLE,
        _SUBTITLE,
        poster=list(spots).index(focus) if is_chosen else len(spots) - 1,
        pinned=spots[focus] if is_chosen else None,
        element=focus,
        sliders=facets["y"].sliders(),
    )


def _window(axes: Axes, focus: Sequence[int]) -> Box:
    long = [axis for axis in axes.plane if axes.shape[axis] > 1]
    window = list(point(focus))
    for axis, length in zip(long, (_ROWS, _COLUMNS) if len(long) == 2 else (4 * _COLUMNS,), strict=False):
        start = focus[axis] // length * length
        window[axis] = range(start, min(start + length, axes.shape[axis]))
    return tuple(window)


def _draw_element(
    sheet: Sheet, case: Case, y: Tensor, plan: Plan | None, element: tuple[int, ...], areas: dict[str, Area]
) -> int:
    """Add one element's step and cells, and return the spot of its sum."""
    first, second = (_value(name, case.inputs[name], ravel(element, y.shape)) for name in INPUTS)
    values = dict(zip(_TENSORS, (first, second, _wrapped(first + second, y.dtype)), strict=True))
    names = {name: box_text(name, point(element)) for name in _TENSORS}
    formula = f"{names['y']} = {names['x1']} + {names['x2']} = {first:g} + {second:g} = {values['y']:g}"
    caption = Text(
        f"{names['y']} needs only the two elements at its own place", f"{names['y']} 只需要同一位置上的两个元素"
    )
    line: Text | str = formula
    if plan:
        owner = tile_name(plan.owner(element))
        caption += Text(f"; {owner.en} adds them", f"，由{owner.zh} 相加")
        line = formula + " · " + owner
    step = sheet.step(caption + Text(".", "。"), formula)
    light = sheet.light(f"element {element}", areas.values())
    for name, area in areas.items():
        sheet.rect(area, "cell", "grid")
        sheet.rect(area, "accent_soft", "accent", weight=2, steps=only(step), role=name)
        text = first_that_fits((f"{values[name]:g}", f"{values[name]:.2g}", "…"), area.width - 2)
        sheet.label(area.at(), text, steps=since(step) if name == "y" else None, delay=1, role=f"{name} value")
        if name != "y":
            sheet.fly(step, area, areas["y"], text)
        spot = sheet.spot(area, line, [light], key=",".join(map(str, element)) if name == "y" else "")
    return spot


def _value(name: str, tensor: Tensor, flat: int) -> float:
    return Random(f"{name} {flat}").randint(0, 9) if tensor.value is None else tensor.value[flat]


def _wrapped(total: float, dtype: str) -> float:
    if not dtype.startswith("int"):
        return total
    half = 2 ** (int(dtype.removeprefix("int")) - 1)
    return (total + half) % (2 * half) - half


VIEWS: Views = {"data": CaseView(Text("The sum", "逐元素相加"), draw)}
