"""The animation of an operator that has none of its own: which elements each element of the output is made from."""

from itertools import product
from math import prod

from ascendviz.core.boxes import Box, box_text, corner, hull, point, volume, whole
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import OWNER_COLOURS, Area, Options, Point, Scene, owner, owner_soft
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import found_line, say_empty, sources_text
from ascendviz.scenes.windows import around, cell_window

_ROWS, _COLUMNS, _MOST_STEPS = 6, 8, 160
_MOST_CELLS = 600  # of an input that is drawn cell by cell
_WIDTH, _HEIGHT = 300, 230
_SUBTITLE = Text("Which elements each result is made from", "每个结果由哪些元素算出")
_MADE_FROM = Text("Core {core} makes {element} from {sources}.", "核 {core} 由 {sources} 算出 {element}。")
_CONSTANT = Text("{element} needs no input.", "{element} 不需要任何输入。")
_READ = Text("input: framed where this step reads it", "输入：方框为本步读取的部分")
_WRITTEN = Text("output: coloured by the core that writes it", "输出：按写出它的核着色")
_ALSO_WRITTEN = Text("output: written along with {output}", "输出：与 {output} 一同写出")

Element = tuple[int, ...]


def draw(plan: Plan, options: Options) -> Scene:
    schedule, sheet, title = plan.schedule, Sheet(), plan.case.op
    output = schedule.axes[next(iter(plan.outputs))]
    if not prod(output.shape):
        say_empty(sheet, output)
        sheet.step(Text("There is nothing to compute.", "没有需要计算的元素。"))
        return sheet.scene(title, _SUBTITLE)
    focus = _focus(plan, output, options)
    window = whole(output.shape) if prod(output.shape) <= _MOST_STEPS else cell_window(output, focus, _ROWS, _COLUMNS)
    elements = list(product(*window))
    cores = [next(schedule.places_in(schedule.regions(output.tensor, element)))[0] for element in elements]
    others = [name for name in schedule.accesses if name != output.tensor]
    links = {name: [schedule.linked(output.tensor, element, name) for element in elements] for name in others}
    drawn = {name: _arranged(schedule.axes[name], boxes) for name, boxes in links.items() if any(boxes)}
    drawn[output.tensor] = arrange(output.tensor, output, window, width=_WIDTH, height=_HEIGHT, largest_cell=32)
    for name in sorted(drawn, key=lambda name: (name in plan.outputs, name != output.tensor)):
        note = _WRITTEN if name == output.tensor else _ALSO_WRITTEN if name in plan.outputs else _READ
        _draw_tensor(sheet, drawn[name], note.format(output=output.tensor), cores if name == output.tensor else [])
    for name in filter(drawn.__contains__, links):
        _tint_once_used(sheet, drawn[name], links[name], cores)
    spots = [
        _draw_step(sheet, plan, output.tensor, element, core, drawn, {name: own[step] for name, own in links.items()})
        for step, (element, core) in enumerate(zip(elements, cores, strict=True))
    ]
    is_chosen, is_owned = options.element is not None, output == schedule.owned
    return sheet.scene(
        title,
        _SUBTITLE,
        poster=elements.index(focus) if is_chosen else len(elements) * 2 // 3,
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


def _draw_tensor(sheet: Sheet, facets: Facets, note: Text, cores: list[int]) -> None:
    """Draw an empty tensor, and under it a key to the colours of some cores."""
    for facet in facets.facets:
        sheet.rect(facet.area, "cell")
    facets.draw_grid(sheet)
    facets.draw_frames(sheet)
    name, shape, width = facets.axes.tensor, facets.axes.shape, max(facets.width, _WIDTH * bool(cores))
    left, top = 0.0, facets.height + 8
    for core in sorted(set(cores))[:OWNER_COLOURS]:
        words = str(Text(f"core {core}", f"核 {core}"))
        if left + (room := text_width(words, 11) + 24) > width:
            left, top = 0, top + 18
        sheet.rect(Area(name, left + 1, top, 12, 12), owner(core), "ink", weight=0.7)
        sheet.label(Point(name, left + 17, top + 6), words, size=11, anchor="start")
        left += room
    height = top + 14 if cores else facets.height
    sheet.panel(name, f"{name} {shape_text(shape)}", width, height, joined("\n", [note, facets.describe()]))


def _tint_once_used(sheet: Sheet, facets: Facets, linked: list[list[Box]], cores: list[int]) -> None:
    first_steps: dict[Box, int] = {}
    for step, boxes in enumerate(linked):
        for box in boxes:
            first_steps.setdefault(box, step)
    for box, step in first_steps.items():
        for area in facets.areas(box):
            sheet.rect(area, owner_soft(cores[step]), "seam", steps=since(step))


def _draw_step(
    sheet: Sheet,
    plan: Plan,
    output: str,
    element: Element,
    core: int,
    drawn: dict[str, Facets],
    linked: dict[str, list[Box]],
) -> int:
    """Add one element's step and marks, and return its spot."""
    schedule, name = plan.schedule, box_text(output, point(element))
    sources = sources_text({tensor: boxes for tensor, boxes in linked.items() if tensor in schedule.reads})
    caption = (_MADE_FROM if sources.en else _CONSTANT).format(core=core, element=name, sources=sources)
    step, found = sheet.step(caption, plan.operator.formula), found_line(plan, output, element)
    areas: list[Area] = []
    for tensor, boxes in linked.items():
        for area in (visible(area) for box in boxes for area in drawn[tensor].areas(box)):
            sheet.rect(area, owner(core), "ink", weight=2, steps=only(step), role=tensor)
            areas.append(area)
    (cell,) = drawn[output].areas(point(element))
    sheet.rect(cell, owner(core), "seam", steps=since(step))
    sheet.rect(cell, stroke="ink", weight=3, steps=only(step), role=output)
    light = sheet.light(name, areas)
    return sheet.spot(cell, found + " · " + sources, [light], key=",".join(map(str, element)))
