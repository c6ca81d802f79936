"""Broadcasting: the offsets that strides lead to, and the axes that fuse."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from ascendviz.core.arithmetic import ravel
from ascendviz.core.errors import must_be
from ascendviz.core.parsing import integers
from ascendviz.core.text import Text, counted
from ascendviz.render.view import View
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, owner_soft
from ascendviz.scenes.sheet import Sheet

MOST_ROWS, MOST_COLUMNS, MOST_ELEMENTS = 12, 12, 24
_CELL, _AXIS, _ROW, _GUTTER = 27, 84, 34, 62


def lined_up(shape: Sequence[int], rank: int) -> tuple[int, ...]:
    """Line a shape up at its last axis.

    >>> lined_up((5, 1), 3)
    (1, 5, 1)
    """
    return (*[1] * (rank - len(shape)), *shape)


def strided_reads(shape: Any, out_shape: Any, *, strides: Any) -> View:
    """Show which element of x each element of the output reads with these strides, and mark those that are wrong."""
    shape, out_shape, strides = integers("shape", shape), integers("out_shape", out_shape), integers("strides", strides)
    _check(shape, out_shape, strides)
    sheet, sizes, size = Sheet(), lined_up(shape, len(out_shape)), prod(shape)
    gutter = 16 + 18 * len(out_shape)
    readers: dict[int, list[Area]] = {offset: [] for offset in range(size)}
    wrong, indices = [], list(product(*map(range, out_shape)))
    for place, index in enumerate(indices):
        row, column = divmod(place, out_shape[-1])
        area = Area("y", gutter + column * _CELL, 2 + row * _CELL, _CELL, _CELL)
        offset = _offset(index, strides)
        right = ravel([min(position, length - 1) for position, length in zip(index, sizes, strict=True)], sizes)
        sheet.rect(area, owner_soft(offset) if offset in readers else "paper", "grid")
        sheet.label(area.at(), first_that_fits([str(offset), "…"], _CELL), role="offset")
        if not column:
            name = ", ".join([*map(str, index[:-1]), ":"])
            sheet.label(area.at(0).moved(-5), f"[{name}]", size=10, colour="muted", anchor="end")
        if offset != right:
            wrong.append((index, right, area))
        readers.get(offset, []).append(area)
        sheet.spot(area, f"y{list(index)}: {_working(index, strides)}", [f"x {offset}"] * (offset in readers))
    for *_, area in wrong:
        sheet.rect(area.grown(-2), stroke="bad", weight=2, radius=_CELL / 2, role="fault")
    for offset, areas in readers.items():
        area = Area("x", 2 + offset * _CELL, 2, _CELL, _CELL)
        sheet.rect(area, owner_soft(offset), "ink", weight=0.8)
        sheet.label(area.at(), str(offset))
        sheet.label(area.at(0.5, 1).moved(down=10), f"×{len(areas)}", size=10, colour="muted")
        sheet.light(f"x {offset}", [area])
        times = Text(f"offset {offset} is read {counted(len(areas), 'time')}", f"偏移 {offset} 被读取 {len(areas)} 次")
        sheet.spot(area, times, [sheet.light(f"readers {offset}", areas)])
    in_memory = Text("as it lies in memory; ×: times read", "在内存中的样子；× 为读取次数")
    sheet.panel("x", f"x {shape_text(shape)}", max(230, size * _CELL + 4), _CELL + 22, in_memory)
    reads = Text("the offset in x that each element reads", "每个元素读取 x 的哪个偏移")
    width, height = max(250, gutter + out_shape[-1] * _CELL + 2), prod(out_shape[:-1]) * _CELL + 4
    sheet.panel("y", f"y {shape_text(out_shape)}", width, height, reads)
    if wrong:
        index, right, _ = wrong[0]
        caption = Text(
            f"The ringed elements read the wrong place: y{list(index)} should read offset {right}.",
            f"圈出的元素读错了位置：y{list(index)} 应读取偏移 {right}。",
        )
    else:
        index = indices[-1]
        caption = Text(
            f"All {len(indices)} elements of y read the right place, and x still has only {size}.",
            f"y 的 {len(indices)} 个元素都读到了正确的位置，而 x 仍然只有 {size} 个元素。",
        )
    sheet.step(caption, Text("offset of ", "偏移：") + f"y{list(index)} = {_working(index, strides)}")
    return View(sheet.scene(Text(f"Reading x with strides {strides}", f"按步长 {strides} 读取 x")))


def _offset(index: Sequence[int], strides: Sequence[int]) -> int:
    return sum(position * stride for position, stride in zip(index, strides, strict=True))


def _working(index: Sequence[int], strides: Sequence[int]) -> str:
    terms = " + ".join(f"{position} × {stride}" for position, stride in zip(index, strides, strict=True))
    return f"{terms} = {_offset(index, strides)}"


def _check(shape: tuple[int, ...], out_shape: tuple[int, ...], strides: tuple[int, ...]) -> None:
    rank = len(out_shape)
    if not (0 < rank <= 4 and min(out_shape) > 0 and prod(out_shape[:-1]) <= MOST_ROWS >= out_shape[-1]):
        rule = Text(
            f"1 to 4 positive sizes, with at most {MOST_ROWS} rows of {MOST_COLUMNS}",
            f" 1 到 4 个正的尺寸，且至多 {MOST_ROWS} 行、{MOST_COLUMNS} 列",
        )
        raise must_be("out_shape", out_shape, rule)
    pairs = zip(lined_up(shape, rank), out_shape, strict=False)
    if len(shape) > rank or prod(shape) > MOST_ELEMENTS or any(size not in (1, full) for size, full in pairs):
        rule = Text(
            f"a shape of at most {MOST_ELEMENTS} elements that broadcasts to {out_shape}",
            f"可以广播到 {out_shape} 且至多 {MOST_ELEMENTS} 个元素的形状",
        )
        raise must_be("shape", shape, rule)
    if len(strides) != rank:
        rule = Text(f"one number for each axis of {out_shape}", f"与 {out_shape} 的各轴一一对应的整数")
        raise must_be("strides", strides, rule)


def fused_axes(given: Sequence[int], right: Sequence[int], x1: Sequence[int], x2: Sequence[int]) -> View:
    """Lay a learner's fused lengths, and the right ones, under the axes that they cover."""
    sheet, rank = Sheet(), max(len(x1), len(x2))
    shapes = {"x1": lined_up(x1, rank), "x2": lined_up(x2, rank)}
    out = tuple(map(max, *shapes.values()))

    def cells(row: float, axes: range) -> Area:
        return Area("axes", _GUTTER + axes.start * _AXIS, 16 + row * _ROW, len(axes) * _AXIS - 4, _ROW - 4)

    def name(row: float, words: Text | str) -> None:
        sheet.label(cells(row, range(1)).at(0).moved(-8), words, anchor="end")

    for row, (tensor, shape) in enumerate({**shapes, "y": out}.items()):
        name(row, tensor)
        for axis, (size, full) in enumerate(zip(shape, out, strict=True)):
            area, is_stretched = cells(row, range(axis, axis + 1)), size != full
            fill = "warm_soft" if is_stretched else "faint" if full == 1 else "cell"
            sheet.rect(area, fill, "warm" if is_stretched else "grid", dashed=is_stretched)
            words = Text("1: stretched", "1：被拉伸") if is_stretched else f"{size:,}"
            sheet.label(area.at(), words, size=11.5, colour="muted" if full == 1 else "ink")
            if not row:
                sheet.label(area.at(0.5, 0).moved(down=-8), Text(f"axis {axis}", f"轴 {axis}"), size=10, colour="muted")
    wanted, is_right = _covered(right, out), list(given) == list(right)
    rows = [(Text("yours", "你的答案"), _covered(given, out)), *[(Text("CANN's", "CANN"), wanted)] * (not is_right)]
    for row, (title, groups) in enumerate(rows):
        name(row + 3.3, title)
        for axes, words in groups:
            colour = "good" if (axes, words) in wanted else "bad"
            area = cells(row + 3.3, axes)
            sheet.rect(area, f"{colour}_soft", colour, radius=6, role="fault" if colour == "bad" else "axis")
            wordings = [words] if colour == "good" else [f"✗ {words}", "✗"]
            sheet.label(area.at(), first_that_fits(wordings, area.width), bold=True)
    title = Text("The axes, lined up at the last", "各轴从最后一个轴起对齐")
    sheet.panel("axes", title, _GUTTER + rank * _AXIS, 16 + (3.3 + len(rows)) * _ROW)
    sheet.step(
        Text(
            "Neighbouring axes fuse where the same inputs are stretched along both.",
            "相邻的轴上被拉伸的输入相同时，它们就合并成一个轴。",
        ),
        f"{shape_text(out)} → {list(right)}",
    )
    return View(sheet.scene(Text("Fusing the axes of ", "合轴：") + f"{shape_text(x1)} × {shape_text(x2)}"))


def _covered(lengths: Sequence[int], out: Sequence[int]) -> list[tuple[range, str]]:
    """Find the axes whose product is each length. From the first length that has none, the rest share one box."""
    groups: list[tuple[range, str]] = []
    start = 0
    for number, length in enumerate(lengths):
        while length != 1 and start < len(out) - 1 and out[start] == 1:
            start += 1
        stop = next((stop for stop in range(start + 1, len(out) + 1) if prod(out[start:stop]) == length), None)
        if stop is None:
            if start == len(out):
                axes, words = groups[-1]
                return [*groups[:-1], (axes, ", ".join([words, *map(str, lengths[number:])]))]
            return [*groups, (range(start, len(out)), ", ".join(map(str, lengths[number:])))]
        groups.append((range(start, stop), str(length)))
        start = stop
    return groups
