"""SwiGlu's own animation: a value of the first half opens or shuts the gate for its partner in the second."""

from itertools import product
from math import exp, inf
from random import Random

from ascendviz.core.arithmetic import float32, piece, ravel, unravel
from ascendviz.core.boxes import box_text, point
from ascendviz.core.case import Case, Tensor
from ascendviz.core.parsing import index_in
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes
from ascendviz.operators.swi_glu.rules import infer, validate
from ascendviz.scenes.kinds import CaseView, Views
from ascendviz.scenes.lettering import first_that_fits, number_text, shape_text
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import say_empty

_ROWS, _COLUMNS, _WIDTH, _HEIGHT = 4, 4, 40, 26
_CURVE, _REACH = Area("swish", 0, 0, 4 * _WIDTH, 4 * _HEIGHT), 4  # it spans a from −4 to 4
_TITLE = "SwiGlu · y = swish(a) · b"
_SUBTITLE = Text("x is cut in two along dim: first a, then b", "x 沿 dim 一分为二：前一半是 a，后一半是 b")
_PANELS = {
    "a": Text("a: the first half of x", "a：x 的前一半"),
    "b": Text("b: the second half of x", "b：x 的后一半"),
    "y": Text("y {shape}", "y {shape}"),
}
_PART = Text("a part of {rows} × {columns}", "{rows} × {columns} 的一部分")
_SHUT = Text("{a} is negative, so the gate is nearly shut for {b}.", "{a} 为负，门几乎关闭，{b} 很难通过。")
_OPEN = Text("{a} goes through Swish, and then scales {b}.", "{a} 先经过 Swish，再与 {b} 相乘。")
_EMPTY = Text("There is nothing to compute.", "没有需要计算的元素。")


def draw(case: Case, options: Options) -> Scene:
    (rows, columns), y, sheet = validate(case), infer(case)["y"], Sheet()
    if not y.size:
        say_empty(sheet, Axes.numbered("y", y.shape), "y")
        sheet.step(_EMPTY)
        return sheet.scene(_TITLE, _SUBTITLE)
    focus = index_in("y", y.shape, 0 if options.element is None else options.element)
    row, column = divmod(ravel(focus, y.shape), columns)
    window = piece(row // _ROWS, _ROWS, rows), piece(column // _COLUMNS, _COLUMNS, columns)
    _draw_curve(sheet)
    spots = {place: _draw_element(sheet, case.inputs["x"], y, columns, place) for place in product(*window)}
    height, width = map(len, window)
    part = _PART.format(rows=rows, columns=columns) if height * width < y.size else f"{rows} × {columns}"
    for name, title in _PANELS.items():
        sheet.panel(name, title.format(shape=shape_text(y.shape)), width * _WIDTH, height * _HEIGHT, part)
        if name == "a":
            sheet.panel("swish", "swish(a)", _CURVE.width, _CURVE.height, "a / (1 + exp(−a))")
    is_chosen = options.element is not None
    poster = list(spots).index((row, column)) if is_chosen else len(spots) - 1
    return sheet.scene(
        _TITLE, _SUBTITLE, poster=poster, pinned=spots[row, column] if is_chosen else None, element=focus
    )


def _swish(a: float) -> float:
    return a / (1 + (inf if a < -100 else float32(exp(-a))))


def _on_curve(a: float, height: float) -> Point:
    return _CURVE.at((a + _REACH) / (2 * _REACH), (_REACH - height) / (_REACH + 1))


def _draw_curve(sheet: Sheet) -> None:
    sheet.line(_on_curve(-_REACH, 0), _on_curve(_REACH, 0), stroke="grid")
    sheet.line(_on_curve(0, -1), _on_curve(0, _REACH), stroke="grid")
    sheet.line(*(_on_curve(n / 4, _swish(n / 4)) for n in range(-4 * _REACH, 4 * _REACH + 1)), weight=2)
    for a, anchor in ((-_REACH, "start"), (0, "start"), (_REACH, "end")):
        sheet.label(_on_curve(a, -0.65), f" {a}", size=11, colour="muted", anchor=anchor)


def _draw_element(sheet: Sheet, x: Tensor, y: Tensor, columns: int, place: tuple[int, int]) -> int:
    """Add one result's step and cells, and return its spot."""
    row, column = place
    flats = [(2 * row + half) * columns + column for half in (0, 1)]
    a, b = (float32(x.value[flat]) if x.value else Random(flat).choice((-3, -2, -1, 1, 2, 3, 4)) for flat in flats)
    values, index = {"a": a, "b": b, "y": float32(_swish(a) * b)}, unravel(row * columns + column, y.shape)
    first, second = (box_text("x", point(unravel(flat, x.shape))) for flat in flats)
    factor = f"({number_text(b)})" if b < 0 else number_text(b)
    numbers = number_text(a), factor, number_text(_swish(a)), factor, number_text(values["y"])
    formula = box_text("y", point(index)) + " = swish({}) · {} = {} · {} = {}".format(*numbers)
    step = sheet.step((_SHUT if a < 0 else _OPEN).format(a=first, b=second), formula)
    areas = [Area(name, column % _COLUMNS * _WIDTH, row % _ROWS * _HEIGHT, _WIDTH, _HEIGHT) for name in values]
    for area, (name, value), colour in zip(areas, values.items(), ("warm", "accent", "good"), strict=True):
        sheet.rect(area, "cell", "grid")
        sheet.rect(area, f"{colour}_soft", colour, weight=2, steps=only(step))
        text = first_that_fits((number_text(value), f"{value:.1g}", "…"), _WIDTH - 2, 11)
        sheet.label(area.at(), text, size=11, steps=since(step) if name == "y" else None, delay=1, role=name)
    sheet.fly(step, areas[1], areas[2], number_text(b), delay=0.5)
    if abs(a) <= _REACH:
        dot = _on_curve(a, _swish(a))
        sheet.line(_on_curve(a, 0), dot, stroke="warm", dashed=True, steps=only(step), delay=0.5)
        gate = Area(*dot, 0, 0).grown(4)
        sheet.rect(
            gate, "warm", radius=4, steps=only(step), source=Area(*areas[0].at(), 0, 0), arrival=0.5, role="gate"
        )
        sheet.fly(step, gate, areas[2], colour="warm", delay=0.5)
    return sheet.spot(areas[-1], formula, key=",".join(map(str, index)), twins=tuple(areas[:2]))


VIEWS: Views = {"data": CaseView(Text("The gate", "门控"), draw)}
