"""The exercises with one right answer. Where an operator's plan knows that answer, it is asked."""

from itertools import count, product
from typing import Any

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.core.text import Text, counted
from ascendviz.learn.exercises.kinds import Quiz
from ascendviz.learn.pictures.blocks import STRIP, joined_rows, overrun
from ascendviz.learn.pictures.keys import Term, key_bits
from ascendviz.learn.pictures.memory import ub_budget
from ascendviz.learn.pictures.windows import tile_windows
from ascendviz.operators.planning import plan
from ascendviz.operators.short_form import as_case, settings_of
from ascendviz.render.view import View, show

_DTYPES = {1: "int8", 2: "float16", 4: "float32"}
_WHOLE = Text("a whole number", "整数")
_MODES = ("small_kernel", "big_kernel", "simt")


def _spoiled(count: int, element_bytes: int) -> tuple[int, Text]:
    size = count * element_bytes
    copied = round_up(size, BLOCK_BYTES)
    extra = (copied - size) // element_bytes
    return extra, Text(
        f"{size} B are copied as {copied} B; the {copied - size} B too many hold {counted(extra, 'element')}.",
        f"{size} B 按 {copied} B 搬运，多出的 {copied - size} B 相当于 {extra} 个元素。",
    )


def _draw_spoiled(_: int, count: int, element_bytes: int) -> View | None:
    return overrun(count, dtype=_DTYPES[element_bytes]) if count <= STRIP and element_bytes in (2, 4) else None


def _rows_per_copy(columns: int, element_bytes: int) -> tuple[int, Text]:
    row = columns * element_bytes
    rows = next(rows for rows in count(1) if rows * row % BLOCK_BYTES == 0)
    sums = f"{rows} × {row} B = {rows * row // BLOCK_BYTES} × 32 B"
    return rows, Text(f"{sums}, and no fewer rows make whole blocks.", f"{sums}，更少的行都凑不成整块。")


def _longest_tile(ub_bytes: int, element_bytes: int, tensors: int, copies: int) -> tuple[int, Text]:
    buffers = tensors * copies
    blocks = ub_bytes // buffers // BLOCK_BYTES
    length = blocks * BLOCK_BYTES // element_bytes
    return length, Text(
        f"{tensors} × {copies} buffers share {ub_bytes:,} B, so each gets {counted(blocks, 'whole block')} of 32 B: "
        f"{counted(length, 'element')}.",
        f"{tensors} × {copies} 个缓冲区平分 {ub_bytes:,} B，"
        f"每个得到 {blocks:,} 个完整的 32 B 数据块，即 {length:,} 个元素。",
    )


def _draw_budget(length: int, ub_bytes: int, element_bytes: int, tensors: int, _: int) -> View | None:
    is_drawable = 0 < length <= 100 * ub_bytes
    return ub_budget(length, dtype=_DTYPES[element_bytes], tensors=tensors, ub_bytes=ub_bytes) if is_drawable else None


def _windows_for(start: int, stop: int, kernel: int, stride: int, windows: int) -> tuple[range, Text]:
    needed = [window for window in range(windows) if window * stride < stop and start < window * stride + kernel]
    if not needed:
        tile = f"y[{start}:{stop}]"
        return range(0), Text(f"{tile} lies between two windows.", f"{tile} 位于两个窗口之间。")
    first, last = needed[0], needed[-1]
    spans = [f"y[{window * stride}:{window * stride + kernel}]" for window in (first, last)]
    return range(first, last + 1), Text(
        f"Of windows 0 to {windows - 1}, the first to meet y[{start}:{stop}] is {first} ({spans[0]}), and the last is "
        f"{last} ({spans[1]}).",
        f"在窗口 0 到 {windows - 1} 中，与 y[{start}:{stop}] 相交的第一个是 {first}（{spans[0]}），"
        f"最后一个是 {last}（{spans[1]}）。",
    )


def _tiles_of_windows(kernel: int, stride: int, windows: int) -> list[tuple[int, ...]]:
    size = (windows - 1) * stride + kernel
    tiles = [(start, min(size, start + length)) for length in (3, 1, 4) for start in range(size)]
    return [(*tile, kernel, stride, windows) for tile in dict.fromkeys(tiles)]


def _pooling(data_format: str, kernel: tuple[int, int], windows: int) -> Case:
    plane = kernel[0], kernel[1] * windows
    shape = (1, 1, *plane) if data_format == "NCHW" else (1, *plane, 1)
    return as_case("MaxPoolGrad", x=shape, ksize=kernel, strides=kernel, data_format=data_format)


def _pick_template(data_format: str, kernel: tuple[int, int], windows: int) -> tuple[str, Text]:
    template, size = plan(_pooling(data_format, kernel, windows)).template, kernel[0] * kernel[1]
    if data_format == "NHWC":
        return template, Text("The SIMD kernels take only NCHW.", "SIMD 的 kernel 只支持 NCHW。")
    if windows == 1:
        return template, Text("With a single window, SIMD is ruled out.", "只有一个窗口时，不会选用 SIMD。")
    return template, Text(
        f"The window has {kernel[0]} × {kernel[1]} = {size} elements, and small means fewer than 128.",
        f"窗口有 {kernel[0]} × {kernel[1]} = {size} 个元素，少于 128 才算小窗口。",
    )


def _terms(template: str, data_format: str, checks_range: bool) -> list[Term]:
    return [
        Term(Text("template", "模板"), template, 4, _MODES.index(template)),
        Term(Text("format", "格式"), data_format, 4, 16 * (data_format == "NHWC")),
        Term(Text("index type", "索引类型"), "int32", 1, 256),
        Term(Text("range check", "范围检查"), str(checks_range), 1, 512 * checks_range),
    ]


def _tiling_key(template: str, data_format: str, checks_range: bool) -> tuple[int, Text]:
    terms = [term.adds for term in _terms(template, data_format, checks_range)]
    sums = f"{' + '.join(map(str, terms))} = {(key := sum(terms))}"
    return key, Text(
        f"Template, format, int32 indices and range check: {sums}.", f"模板、格式、int32 索引、范围检查：{sums}。"
    )


def _slicing(index: tuple[Any, ...]) -> Case:
    return as_case("StridedSlice", x=(3, 3, 4, 4), index=index)


def _masks(index: tuple[Any, ...]) -> tuple[tuple[int, int], Text]:
    settings = settings_of(_slicing(index))
    masks = settings["begin_mask"], settings["shrink_axis_mask"]
    open_starts, numbers = ([entry for entry in range(len(index)) if mask >> entry & 1] for mask in masks)
    return masks, Text(
        f"In x{settings['index']}, the entries with no start are {open_starts} and the integers are {numbers}, "
        "counting ... and None as one entry each. Entry j adds 2**j.",
        f"在 x{settings['index']} 中，... 和 None 各算一项，"
        f"没有起点的项是 {open_starts}，整数项是 {numbers}。第 j 项贡献 2**j。",
    )


def _unfolds(columns: int, start: int, step: int) -> tuple[bool, Text]:
    picked = [row * columns + column for row in range(2) for column in range(start, columns, step)]
    jump = picked[len(picked) // 2] - picked[len(picked) // 2 - 1]
    return jump == step, Text(
        f"Within a row the picks are {step} apart. From a row's last to the next row's first is {jump}.",
        f"行内相邻两个被选元素相距 {step}；从一行的最后一个到下一行的第一个相距 {jump}。",
    )


def _reduction(channels: int, cores: int) -> Case:
    return as_case("BNTrainingReduce", x=(32, channels, 56, 56), cores=cores)


def _deal_channels(channels: int, cores: int) -> tuple[tuple[int, int, bool], Text]:
    fields = plan(_reduction(channels, cores)).tiling_data
    width, slabs, is_grouped = fields["aUbFactor"], fields["aLoopCntTotal"], fields["rGroupCnt"] > 1
    sums = (
        f"width = ⌈{channels} / {cores}⌉ = {ceil_div(channels, cores)}; slabs = ⌈{channels} / {width}⌉ = {slabs}; "
        f"{slabs} {'≤' if is_grouped else '>'} ⌊{cores} / 2⌋ = {cores // 2}"
    )
    ending = Text(", so groups.", "，所以分组。") if is_grouped else Text(", so no groups.", "，所以不分组。")
    return (width, slabs, is_grouped), sums + ending


_S = slice(None)
_COPIES = [
    *((length, size) for size in (2, 4, 1) for length in range(1, 41)),
    *product((3, 48, 64, 65, 100, 1000, 4096, 100_003), (2, 4, 1, 8)),
]
QUIZZES = {
    "spoiled": Quiz(_spoiled, [(11, 2), *_COPIES], _WHOLE, _draw_spoiled),
    "rows_per_copy": Quiz(_rows_per_copy, [(9, 2), *_COPIES], _WHOLE, joined_rows),
    "longest_tile": Quiz(
        _longest_tile, list(product((196_608, 253_952, 1000), (4, 2, 1), (1, 3, 2), (2, 1))), _WHOLE, _draw_budget
    ),
    "windows_for": Quiz(
        _windows_for,
        [
            (4, 7, 3, 2, 5),
            *(
                call
                for geometry in ((3, 2, 5), (2, 2, 4), (3, 1, 6), (5, 2, 4), (4, 3, 4), (7, 2, 5), (2, 3, 4))
                for call in _tiles_of_windows(*geometry)
            ),
        ],
        Text("a range of window numbers", "由窗口编号组成的 range"),
        tile_windows,
    ),
    "pick_template": Quiz(
        _pick_template,
        list(
            product(("NCHW", "NHWC"), ((3, 3), (12, 12), (8, 16), (11, 11), (1, 127), (2, 64), (16, 4)), (4, 1, 2, 3))
        ),
        Text('"small_kernel", "big_kernel" or "simt"', ' "small_kernel"、"big_kernel" 或 "simt"'),
        lambda _, *call: show(_pooling(*call), "why"),
    ),
    "tiling_key": Quiz(
        _tiling_key,
        list(product((*_MODES[1:], _MODES[0]), ("NCHW", "NHWC"), (True, False))),
        _WHOLE,
        lambda key, *call: key_bits(key, _terms(*call)),
    ),
    "masks": Quiz(
        _masks,
        [
            (index,)
            for index in (
                (..., slice(None, 2), 1),
                (_S, 1),
                (2, slice(1, 3)),
                (slice(0, 2), _S, 0),
                (None, _S, 2),
                (0, ..., slice(None, None, 2)),
                (slice(None, 2), None, ..., -1),
                (1, 0, _S, _S),
                (..., None, slice(1, None), slice(None, None, -1)),
            )
        ],
        Text("two whole numbers, (begin_mask, shrink_axis_mask)", "两个整数 (begin_mask, shrink_axis_mask)"),
        lambda _, index: show(_slicing(index), "data"),
    ),
    "unfolds": Quiz(
        _unfolds,
        [*product((12, 13, 15, 16), range(5), (2, 3, 4)), (128, 0, 2), (129, 0, 2)],
        Text("True or False", " True 或 False"),
        lambda _, columns, start, step: (
            show("StridedSlice", "data", x=(3, columns), index=f"[:, {start}::{step}]") if columns <= 16 else None
        ),
    ),
    "deal_channels": Quiz(
        _deal_channels,
        [(65, 64), *((c, k) for k in (64, 56, 7) for c in (64, 8, 32, 33, 28, 29, 3, 4, 100, 128, 129, 256))],
        Text(
            "(width, slabs, grouped): two whole numbers and True or False",
            " (width, slabs, grouped)：两个整数和一个布尔值",
        ),
        lambda _, *call: show(_reduction(*call), "tiles"),
    ),
}
