"""A tile's way through a core: in, through the curve, and out."""

from collections.abc import Iterable
from functools import partial

from ascendviz.core.arithmetic import extent, ravel, unravel
from ascendviz.core.boxes import box_text, point
from ascendviz.core.case import Case
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes, Tile
from ascendviz.operators.elementwise.ascend950.cut import Cut
from ascendviz.operators.elementwise.graphs import loaded_inputs
from ascendviz.operators.elementwise.rules import validate
from ascendviz.operators.elementwise.scene import plot, words
from ascendviz.operators.elementwise.scene.memory import Slot, draw_costs, draw_ub
from ascendviz.operators.elementwise.scene.samples import FOLLOWED, Element, Function
from ascendviz.operators.frameworks.buffers import room
from ascendviz.operators.frameworks.maths import number_text
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.planning import plan_if_any
from ascendviz.scenes.kinds import CaseView, Views, with_notice
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import INSTANT, Area, Key, Options, Point, Scene
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import say_empty, tile_name

_TABLE_WIDTH, _INDEX_WIDTH, _HEAD, _ROW, _SIZE = 290, 62, 34, 26, 11
_COMMA = Text(", ", "、")


def views_of(member: Member) -> Views:
    return {"data": CaseView(words.TAB, partial(draw, member))}


def draw(member: Member, case: Case, options: Options) -> Scene:
    (size, _, graph), shape, sheet = validate(member, case), case.inputs[member.inputs[0]].shape, Sheet()
    title, subtitle = words.TITLE.format(op=member.name), member.summary
    if not size:
        say_empty(sheet, Axes.numbered(member.output, shape))
        sheet.step(words.EMPTY)
        return sheet.scene(title, subtitle)
    focus = index_in(member.output, shape, 0 if options.element is None else options.element)
    plan, flat = plan_if_any(case), ravel(focus, shape)
    tile = plan.owner(focus) if plan else None
    within = tile.block[0] if tile else range(size)
    start = max(within.start, min(flat, within.stop - FOLLOWED))
    function = Function(member, case, graph)
    elements = [function.element(place) for place in range(start, min(start + FOLLOWED, within.stop))]

    animation = _Animation(sheet, function, elements, tile)
    slots = draw_ub(sheet, plan, member) if plan else []
    if tile:
        animation.load(tile, slots)
    spots = [animation.follow(row, slots) for row in range(len(elements))]
    if plan and tile:
        animation.store(plan, tile, slots)
    is_chosen = options.element is not None
    poster = len(sheet.steps) - 1
    scene = sheet.scene(
        title, subtitle, poster=poster, pinned=spots[flat - start] if is_chosen else None, element=focus
    )
    return with_notice(scene, plan) if plan else scene


class _Animation:
    def __init__(self, sheet: Sheet, function: Function, elements: list[Element], tile: Tile | None) -> None:
        self.sheet, self.function, self.elements, self.tile = sheet, function, elements, tile
        self.member, self.graph = function.member, function.graph
        self.shape = function.case.inputs[function.argument].shape
        self.columns = [*function.read, self.member.output]
        self.plot = plot.Plot(function.curve(elements), elements)
        self.plot.draw(sheet, function.argument, self.member.output, is_continuous=function.is_continuous)
        notes: list[Text | str] = [f"{name} = {value}" for name, value in function.case.attrs.items()]
        notes += [words.HELD.format(names=joined(_COMMA, function.held))] if function.held else []
        sheet.panel(plot.PANEL, self.member.formula, plot.WIDTH, plot.HEIGHT, joined(" · ", notes))
        self._draw_table()

    def _cell(self, row: int, column: int) -> Area:
        width = (_TABLE_WIDTH - _INDEX_WIDTH - 2) / len(self.columns)
        return Area("values", _INDEX_WIDTH + column * width, _HEAD + row * _ROW, width, _ROW)

    def _draw_table(self) -> None:
        sheet, tensor = self.sheet, self.function.case.inputs[self.function.argument]
        sheet.label(Point("values", _INDEX_WIDTH - 6, 24), words.POSITION, size=_SIZE, colour="muted", anchor="end")
        for column, name in enumerate(self.columns):
            top, dtype = self._cell(0, column).at(0.5, 0), self.graph.dtype
            sheet.label(top.moved(down=-25), name, bold=True)
            dtype = self.graph.out_dtype if name == self.member.output else dtype
            sheet.label(top.moved(down=-10), dtype, size=_SIZE, colour="muted")
        for row, element in enumerate(self.elements):
            index = first_that_fits((f"{element.flat:,}", f"…{element.flat % 10**5:05}"), _INDEX_WIDTH - 6, _SIZE)
            sheet.label(self._cell(row, 0).at(0).moved(-6), index, size=_SIZE, colour="muted", anchor="end")
            for column, name in enumerate(self.function.read):
                self._write(self._cell(row, column), element.inputs[name], name, None)
        title = words.IN_TILE.format(tile=self.tile) if self.tile else words.UNTILED
        note = words.OWN_VALUES if tensor.value else words.SAMPLE_VALUES
        height = _HEAD + len(self.elements) * _ROW + 2
        sheet.panel("values", title, _TABLE_WIDTH, height, note.format(shape=shape_text(self.shape)))

    def _write(self, cell: Area, value: float, name: str, steps: range | None) -> None:
        self.sheet.rect(cell, "cell", "grid")
        text = first_that_fits((number_text(value), number_text(float(value), 2), "…"), cell.width - 4)
        self.sheet.label(cell.at(), text, steps=steps, delay=1, role=f"{name} value")

    def _outline(self, areas: Iterable[Area], step: int) -> None:
        for number, area in enumerate(areas):
            name = f"{area.panel} {number * (area.panel == 'ub')}"
            self.sheet.glide(name, area, stroke="accent", weight=3, steps=only(step), arrival=0.4, role="current")

    def _in_use(self, slots: list[Slot], *kinds: str) -> list[Area]:
        turn = self.tile.index % 2 if self.tile else None
        return [slot.area for slot in slots if slot.kind in kinds and slot.turn in (None, turn)]

    def _columns_area(self, columns: range) -> Area:
        first = self._cell(0, columns.start)
        return first._replace(width=first.width * len(columns), height=_ROW * len(self.elements))

    def load(self, tile: Tile, slots: list[Slot]) -> None:
        names, span = loaded_inputs(self.member, self.graph), tile.block[0]
        if not names:
            self.sheet.step(words.NO_LOAD.format(tile=tile))
            return
        caption = words.LOAD.format(tile=tile, count=extent(span), names=joined(_COMMA, names))
        step = self.sheet.step(caption, ", ".join(f"{name}.flat[{span.start}:{span.stop}]" for name in names))
        self._outline([*self._in_use(slots, "in"), self._columns_area(range(len(names)))], step)
        if self.graph.is_widened:
            caption = (words.WIDEN_TO_FLOAT32 if self.graph.works_in_float32 else words.WIDEN).format(graph=self.graph)
            self._outline(self._in_use(slots, "temp"), self.sheet.step(caption))

    def follow(self, row: int, slots: list[Slot]) -> int:
        """Take one element through the curve, and return its spot."""
        sheet, element, output = self.sheet, self.elements[row], self.member.output
        index = unravel(element.flat, self.shape)
        arguments = ", ".join(number_text(element.inputs[name]) for name in self.function.read)
        formula = f"{box_text(output, point(index))} = {self.member.name}({arguments}) = {number_text(element.result)}"
        step = sheet.step(self._caption(element), formula)
        cells = [self._cell(row, column) for column in range(len(self.columns))]
        whole_row, dot = (
            cells[0]._replace(width=cells[0].width * len(cells)),
            self.plot.dot(element.x, element.height, 5),
        )
        self._write(cells[-1], element.result, output, since(step))
        sheet.line(*self.plot.path(element), stroke="accent", weight=1.5, arrow=True, steps=only(step))
        sheet.rect(dot, "accent", "paper", radius=5, steps=since(step), delay=0.5, role="element")
        stops = cells[0].at(), *self.plot.path(element), cells[-1].at()
        track = tuple(Key(step - 1 + max(INSTANT, n / 4), Area(*stop, 0, 0).grown(5)) for n, stop in enumerate(stops))
        sheet.rect(dot, "accent", "paper", radius=5, track=track, on_top=True, role="flight")
        self._outline([whole_row, *(self._in_use(slots, "temp") or self._in_use(slots, "in", "out"))], step)
        line = formula + " · " + tile_name(self.tile) if self.tile else formula
        return sheet.spot(whole_row, line, key=",".join(map(str, index)), twins=(dot.grown(2),))

    def _caption(self, element: Element) -> Text:
        argument = self.function.argument
        others = [f"{name} = {number_text(element.inputs[name])}" for name in self.function.read if name != argument]
        return (words.THROUGH_WITH_OTHERS if others else words.THROUGH).format(
            argument=argument,
            x=number_text(element.x),
            height=number_text(element.height),
            others=joined(_COMMA, others),
            result=number_text(element.result),
        )

    def store(self, plan: Plan, tile: Tile, slots: list[Slot]) -> None:
        sheet, graph, output, span = self.sheet, self.graph, self.member.output, tile.block[0]
        caption = (words.STORE if graph.stores else words.STORE_COPY).format(graph=graph, output=output)
        step = sheet.step(caption, f"{output}.flat[{span.start}:{span.stop}]")
        results = self._columns_area(range(len(self.columns))[-1:])
        self._outline([*self._in_use(slots, "out" if graph.stores else "in"), results], step)
        self._outline([slot.area for slot in slots if slot.turn == 1 - tile.index % 2], sheet.step(words.OTHER_SET))
        cut, ub_bytes = plan.details(Cut), plan.case.platform.ub_bytes
        facts = {"room": room(ub_bytes, graph.extra_bytes), "fitting": graph.fitting(ub_bytes)}
        step = sheet.step(words.SUMMARY.format(cut=cut), words.SUMMARY_WORKING.format(cut=cut, **facts))
        own = draw_costs(sheet, self.member, graph, ub_bytes)
        sheet.rect(own, stroke="accent", weight=1.5, radius=4, steps=only(step), role="current")
