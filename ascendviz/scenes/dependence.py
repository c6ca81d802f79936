"""The animation of an operator that has none of its own: which elements each element of the output is made from."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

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
from ascendviz.scenes.tile_words import core_name, found_line, say_empty, sources_text
from ascendviz.scenes.windows import around, cell_window

_ROWS, _COLUMNS, _MOST_STEPS = 6, 8, 160
_MOST_CELLS = 600  # of an input that is drawn cell by cell
_WIDTH, _HEIGHT = 300, 230
_SUBTITLE = Text("Which elements each result is made from", "每个结果由哪些元素算出")
_MADE_FROM = Text("Core {core} makes {element} from {sources}.", "核 {core} 由 {sources} 算出 {element}。")
_SHARED = Text(
    "Core {core} and {others:#other} each make a part of {element} from {sources}.",
    "核 {core} 与另外 {others} 个核各由 {sources} 算出 {element} 的一部分。",
)
_CONSTANT = Text("{element} needs no input.", "{element} 不需要任何输入。")
_READ = Text("input: framed where this step reads it", "输入：方框为本步读取的部分")
_WRITTEN = Text("output: coloured by the core that writes it", "输出：按写出它的核着色")
_ALSO_WRITTEN = Text("output: written along with {output}", "输出：与 {output} 一同写出")


class _Panel(NamedTuple):
    tensor: str
    facets: Facets
    linked: list[list[Box]]  # for each step


def draw(plan: Plan, options: Options) -> Scene:
    schedule, sheet, title = plan.schedule, Sheet(), plan.case.op
    output = schedule.axes[next(iter(plan.outputs))]
    if not prod(output.shape):
        say_empty(sheet, output)
        sheet.step(Text("There is nothing to compute.", "没有需要计算的元素。"))
        return sheet.scene(title, _SUBTITLE)
    focus = _focus(plan, output, options)
    window = whole(output.shape)
    if volume(window) > _MOST_STEPS or not _laid_out(output, window).shows_cells:
        window = cell_window(output, focus, _ROWS, _COLUMNS)
    elements = list(product(*window))
    cores = [next(schedule.places_in(schedule.regions(output.tensor, element)))[0] for element in elements]
    others = [name for name in schedule.accesses if name != output.tensor]
    links = {name: [schedule.linked(output.tensor, element, name) for element in elements] for name in others}
    panels = [panel for name in others if any(links[name]) for panel in _panels(schedule.axes[name], links[name])]
    result = _laid_out(output, window)
    for panel in (panel for panel in panels if panel.tensor in schedule.reads):
        _draw_tensor(sheet, panel.facets, _READ, [])
    _draw_tensor(sheet, result, _WRITTEN, cores)
    for panel in (panel for panel in panels if panel.tensor in schedule.writes):
        _draw_tensor(sheet, panel.facets, _ALSO_WRITTEN.format(output=output.tensor), [])
    for panel in panels:
        _tint_once_used(sheet, panel, cores)
    spots = []
    for step, (element, core) in enumerate(zip(elements, cores, strict=True)):
        sources = sources_text({name: links[name][step] for name in schedule.reads})
        name = box_text(output.tensor, point(element))
        makers, _ = schedule.cores_in(schedule.regions(output.tensor, element), plan.launched_cores)
        wording = _CONSTANT if not sources.en else _SHARED if len(makers) > 1 else _MADE_FROM
        caption = wording.format(core=core, others=len(makers) - 1, element=name, sources=sources)
        sheet.step(caption, plan.operator.formula)
        light = sheet.light(name, [area for panel in panels for area in _mark_sources(sheet, panel, step, core)])
        (cell,) = result.areas(point(element))
        sheet.rect(cell, owner(core), "seam", steps=since(step), delay=1)
        for area in [area for panel in panels if panel.tensor in schedule.reads for area in _areas(panel, step)][:4]:
            sheet.fly(step, area, cell)
        sheet.glide("cell", cell, stroke="ink", weight=3, steps=only(step), role=output.tensor)
        line = found_line(plan, output.tensor, element) + " · " + sources
        spots.append(sheet.spot(cell, line, [light], key=",".join(map(str, element))))
    is_chosen, is_owned = options.element is not None, output == schedule.owned
    return sheet.scene(
        title,
        _SUBTITLE,
        poster=elements.index(focus) if is_chosen else len(elements) * 2 // 3,
        pinned=spots[elements.index(focus)] if is_chosen else None,
        element=focus if is_owned else None,
        sliders=result.sliders() if is_owned else (),
    )


def _laid_out(output: Axes, window: Box) -> Facets:
    return arrange(output.tensor, output, window, width=_WIDTH, height=_HEIGHT, largest_cell=32)


def _focus(plan: Plan, output: Axes, options: Options) -> tuple[int, ...]:
    if options.element is not None:
        tensor, index = plan.named_element(options.element)
        if tensor == output.tensor:
            return index
        for box in plan.schedule.linked(tensor, index, output.tensor):
            return corner(box)
    return corner(whole(output.shape))


def _panels(axes: Axes, linked: list[list[Box]]) -> Iterator[_Panel]:
    """Pieces that lie far apart, such as two halves of a long row, each get a panel of their own."""
    counts, window = {len(boxes) for boxes in linked}, around(axes, hull(box for boxes in linked for box in boxes))
    if counts in ({2}, {3}) and volume(window) > _MOST_CELLS:
        pieces = [[[boxes[number]] for boxes in linked] for number in range(len(linked[0]))]
    else:
        pieces = [linked]
    for number, piece in enumerate(pieces):
        boxes = list(dict.fromkeys(box for own in piece for box in own))
        window, name = around(axes, hull(boxes)), axes.tensor + "'" * number
        apart = None if volume(window) <= _MOST_CELLS else boxes
        yield _Panel(
            axes.tensor, arrange(name, axes, window, apart, width=_WIDTH, height=_HEIGHT, largest_cell=32), piece
        )


def _draw_tensor(sheet: Sheet, facets: Facets, note: Text, cores: list[int]) -> None:
    """Draw an empty tensor, and under it a key to the colours of some cores."""
    for facet in facets.facets:
        sheet.rect(facet.area, "cell")
    facets.draw_grid(sheet)
    facets.draw_frames(sheet)
    name, axes, width = facets.facets[0].area.panel, facets.axes, max(facets.width, _WIDTH * bool(cores))
    left, top = 0.0, facets.height + 8
    for core in sorted(set(cores))[:OWNER_COLOURS]:
        words = str(core_name(core))
        if left + (room := text_width(words, 11) + 24) > width:
            left, top = 0, top + 18
        sheet.rect(Area(name, left + 1, top, 12, 12), owner(core), "ink", weight=0.7)
        sheet.label(Point(name, left + 17, top + 6), words, size=11, anchor="start")
        left += room
    height = top + 14 if cores else facets.height
    sheet.panel(name, f"{axes.tensor} {shape_text(axes.shape)}", width, height, joined("\n", [note, facets.describe()]))


def _tint_once_used(sheet: Sheet, panel: _Panel, cores: list[int]) -> None:
    first_steps: dict[Box, int] = {}
    for step, boxes in enumerate(panel.linked):
        for box in boxes:
            first_steps.setdefault(box, step)
    for box, step in first_steps.items():
        for area in panel.facets.areas(box):
            sheet.rect(area, owner_soft(cores[step]), "seam", steps=since(step))


def _areas(panel: _Panel, step: int) -> list[Area]:
    return [visible(area) for box in panel.linked[step] for area in panel.facets.areas(box)]


def _mark_sources(sheet: Sheet, panel: _Panel, step: int, core: int) -> list[Area]:
    areas = _areas(panel, step)
    for area in areas:
        sheet.rect(area, owner(core), "ink", weight=2, steps=only(step), role=panel.tensor)
    return areas
