"""The animation of an operator that has none of its own: which elements each element of the output is made from."""

from itertools import product
from math import prod

from ascendviz.core.boxes import Box, box_text, corner, hull, point, volume, whole
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, Options, Scene, on_owner, owner
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import found_line, say_empty, sources_text, users_text
from ascendviz.scenes.windows import around, cell_window

_ROWS, _COLUMNS = 6, 8
_MOST_CELLS = 600  # of an input that is drawn cell by cell
_WIDTH, _HEIGHT = 300, 230
_SUBTITLE = Text("Which elements each result is made from", "每个结果由哪些元素算出")
_MADE_FROM = Text("{element} is made from {sources}.", "{element} 由 {sources} 算出。")
_CONSTANT = Text("{element} needs no input.", "{element} 不需要任何输入。")
_READ = Text("input: what this step reads is marked", "输入：标出本步读取的部分")
_WRITTEN = Text("output: a number is the core that writes it", "输出：数字为写出它的核")
_ALSO_WRITTEN = Text("output: written along with {output}", "输出：与 {output} 一同写出")

Element = tuple[int, ...]


def draw(plan: Plan, options: Options) -> Scene:
    schedule, sheet, formula = plan.schedule, Sheet(), plan.operator.formula
    output = schedule.axes[next(iter(plan.outputs))]
    title = f"{plan.case.op} · {formula}" if formula else plan.case.op
    if not prod(output.shape):
        say_empty(sheet, output)
        sheet.step(Text("There is nothing to compute.", "没有需要计算的元素。"))
        return sheet.scene(title, _SUBTITLE)
    focus = _focus(plan, output, options)
    window = cell_window(output, focus, _ROWS, _COLUMNS)
    elements = list(product(*window))
    others = [name for name in schedule.accesses if name != output.tensor]
    links = {name: [schedule.linked(output.tensor, element, name) for element in elements] for name in others}
    drawn = {name: _arranged(schedule.axes[name], boxes) for name, boxes in links.items() if any(boxes)}
    drawn[output.tensor] = arrange(output.tensor, output, window, width=_WIDTH, height=_HEIGHT, largest_cell=32)
    for name in sorted(drawn, key=lambda name: (name in plan.outputs, name != output.tensor)):
        note = _WRITTEN if name == output.tensor else _ALSO_WRITTEN if name in plan.outputs else _READ
        _draw_tensor(sheet, drawn[name], note.format(output=output.tensor))
    spots = [
        _draw_step(sheet, plan, output.tensor, element, drawn, {name: boxes[step] for name, boxes in links.items()})
        for step, element in enumerate(elements)
    ]
    is_chosen, is_owned = options.element is not None, output == schedule.owned
    return sheet.scene(
        title,
        _SUBTITLE,
        poster=elements.index(focus) if is_chosen else len(elements) - 1,
        pinned=spots[elements.index(focus)] if is_chosen else None,
        element=focus if is_owned else None,
        sliders=drawn[output.tensor].sliders() if is_owned else (),
    )


def _focus(plan: Plan, output: Axes, options: Options) -> Element:
    if options.element is not None:
        tensor, index = plan.named_element(options.element)
        if tensor == output.tensor:
            return index
        for box in plan.schedule.linked(tensor, index, output.tensor):
            return corner(box)
    return corner(whole(output.shape))


def _arranged(axes: Axes, linked: list[list[Box]]) -> Facets:
    boxes = list(dict.fromkeys(box for own in linked for box in own))
    window = around(axes, hull(boxes))
    apart = None if volume(window) <= _MOST_CELLS else boxes
    return arrange(axes.tensor, axes, window, apart, width=_WIDTH, height=_HEIGHT, largest_cell=32)


def _draw_tensor(sheet: Sheet, facets: Facets, note: Text) -> None:
    for facet in facets.facets:
        sheet.rect(facet.area, "cell")
    facets.draw_grid(sheet)
    facets.draw_frames(sheet)
    name, shape = facets.axes.tensor, facets.axes.shape
    sheet.panel(
        name, f"{name} {shape_text(shape)}", facets.width, facets.height, joined("\n", [note, facets.describe()])
    )


def _draw_step(
    sheet: Sheet, plan: Plan, output: str, element: Element, drawn: dict[str, Facets], linked: dict[str, list[Box]]
) -> int:
    """Add one element's step and marks, and return its spot."""
    schedule, name = plan.schedule, box_text(output, point(element))
    sources = sources_text({tensor: boxes for tensor, boxes in linked.items() if tensor in schedule.reads})
    caption = (_MADE_FROM if sources.en else _CONSTANT).format(element=name, sources=sources)
    step = sheet.step(caption, found_line(plan, output, element))
    areas: list[Area] = []
    for tensor, boxes in linked.items():
        colour = "accent" if tensor in schedule.reads else "warm"
        for area in (visible(area) for box in boxes for area in drawn[tensor].areas(box)):
            sheet.rect(area, f"{colour}_soft", colour, weight=2, steps=only(step), role=tensor)
            areas.append(area)
    (cell,) = drawn[output].areas(point(element))
    core, _ = next(schedule.places_in(schedule.regions(output, element)))
    sheet.rect(cell, owner(core), "seam", steps=since(step))
    sheet.rect(cell, stroke="ink", weight=3, steps=only(step), role=output)
    number = first_that_fits([str(core)], cell.width - 2, 11)
    sheet.label(cell.at(), number, size=11, colour=on_owner(core), steps=since(step))
    light = sheet.light(name, areas)
    return sheet.spot(
        cell, caption + " · " + users_text(plan, output, element), [light], key=",".join(map(str, element))
    )
