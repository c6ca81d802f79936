"""The seven kernels in words: when each is used, its keys, its buffers and its phases."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import COPY_PIPELINE, Buffer, KeyField, Phase, Template
from ascendviz.core.text import Text, joined
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.reduce.ascend950.layout import Layout
from ascendviz.operators.reduce.fusion import pattern_of
from ascendviz.operators.reduce.rules import Reduction
from ascendviz.operators.reduction.slabs import CACHE_BYTES, CACHE_LINE_BYTES
from ascendviz.operators.reduction.words import TAIL_IDEAS

EMPTY_KEY = 1
_EMPTY_A_BYTES = 65_536
_SPACE = Text(" ", "")


def _terms(axes: int, kept_loops: int, reduced_loops: int, is_shared: bool) -> tuple[int, int, int, int]:
    """The terms of a key, from the number of fused axes and of the loops over them."""
    pattern = 100 if axes == 1 else 10 * (axes - 1) + (axes % 2 == 0)
    outer = 10 * kept_loops + (kept_loops + reduced_loops) * is_shared
    return 1, 4 * pattern, 1024 * outer, 0 if is_shared else 262_144 * reduced_loops


def _loops(layout: Layout) -> tuple[int, int, int, bool]:
    return len(layout.search.sizes), layout.slab.axis // 2 + 1, (layout.chunk.axis + 1) // 2, layout.slabs.groups > 1


def key_of(layout: Layout) -> int:
    return sum(_terms(*_loops(layout))) if layout.x.reduced else EMPTY_KEY


ALL_A = Template(
    "all_a",
    (sum(_terms(1, 1, 0, False)),),
    Text("Each output is made from one element.", "每个输出只来自一个元素。"),
    Text(
        "There is nothing to fold: each element goes through the other steps alone, or is just copied.",
        "无需归约：每个元素单独经过其余步骤，或直接拷贝。",
    ),
)
COPY = replace(ALL_A, pipeline=COPY_PIPELINE)
EMPTY_R = Template(
    "empty_r",
    (EMPTY_KEY,),
    Text("There are outputs, but a reduced axis has length 0.", "有输出，但某个归约轴长度为 0。"),
    Text("Nothing is read, and y is filled with one value.", "不读数据，直接用同一个值填满 y。"),
    pipeline=Text("Nothing is loaded or reduced; the cores only store.", "没有搬入和归约，各核只做写出。"),
)
EMPTY_A = Template(
    "empty_a",
    (EMPTY_KEY,),
    Text("A kept axis has length 0.", "某个保留轴长度为 0。"),
    Text("y is empty, so there is nothing to write.", "y 为空，无需写出。"),
    pipeline=Text("Nothing is loaded, computed or stored.", "没有搬入、计算或搬出。"),
)
_TAILS = {
    "r": Text("A reduced axis is innermost in memory.", "归约轴在内存最内层。"),
    "a": Text("A kept axis is innermost in memory.", "保留轴在内存最内层。"),
}
_SHARINGS = {
    "normal": (
        Text(
            "The slabs fill over half the cores, or have one chunk each.", "保留段数超过核数的一半，或只有一个归约段。"
        ),
        Text("Each core owns whole slabs, so no core waits for another.", "每个核独占若干保留段，核之间无需等待。"),
    ),
    "group": (
        Text(
            "The slabs fill at most half the cores and have two or more chunks.",
            "保留段数不超过核数的一半且归约段不少于两个。",
        ),
        Text(
            "Several cores share a slab, and their partial results are merged through the workspace.",
            "多个核分担一个保留段，部分结果经 workspace 合并。",
        ),
    ),
}
# For each source of axes: the numbers of fused axes that can come of it.
_AXIS_COUNTS = {"input": (2, 3, 4, 8, 9), "data_format": (2, 3, 4), "all": (2,)}


@cache
def templates_of(member: Member) -> dict[str, Template]:
    source, found = member.own["axes_from"], []
    for (sharing, (when, idea)), tail in product(_SHARINGS.items(), _TAILS):
        is_shared = sharing == "group"
        keys = tuple(
            sum(_terms(axes, kept_loops, reduced_loops, is_shared))
            for axes in _AXIS_COUNTS[source]
            if "ra"[axes % 2] == tail
            for kept_loops in range(1, (axes + 1) // 2 + 1)
            for reduced_loops in range(is_shared, axes // 2 + 1)
            # With tail R, a kept axis is taken whole only if that leaves so few slabs that the cores share them.
            # The exception is a single core, with six axes of which the first has length 1.
            if is_shared or tail == "a" or reduced_loops <= kept_loops or (axes, kept_loops, reduced_loops) == (8, 1, 2)
        )
        if keys:
            texts = joined(_SPACE, (when, _TAILS[tail])), joined(_SPACE, (idea, TAIL_IDEAS[tail]))
            found.append(Template(f"{sharing}_tail_{tail}", keys, *texts))
    return {template.name: template for template in (*found, ALL_A, EMPTY_R, *[EMPTY_A] * (source != "all"))}


def is_copy(x: Reduction) -> bool:
    return x.reduced == 1 and not x.graph.passes_before + x.graph.passes_after


EMPTY_KEY_FIELDS = (KeyField("contiguous", EMPTY_KEY, Text("x is contiguous", "x 连续存放")),)
_PATTERN = Text("the axes are {pattern}", "轴的排列为 {pattern}")
_KEPT_LOOPS = Text("loops over kept axes: {kept}", "保留轴上的循环：{kept} 层")
_SHARED_LOOPS = Text(
    "loops shared among the cores: {kept} over kept axes, {reduced} over reduced",
    "分给各核的循环：保留轴 {kept} 层，归约轴 {reduced} 层",
)
_REDUCED_LOOPS = Text("loops over reduced axes: {reduced}", "归约轴上的循环：{reduced} 层")
_NO_LOOPS = Text("not used when cores share a slab", "多核分担保留段时不使用")


def key_fields(layout: Layout) -> Iterator[KeyField]:
    yield from EMPTY_KEY_FIELDS
    if layout.x.reduced:
        _, kept, reduced, is_shared = loops = _loops(layout)
        meanings = (_PATTERN, _SHARED_LOOPS, _NO_LOOPS) if is_shared else (_PATTERN, _KEPT_LOOPS, _REDUCED_LOOPS)
        facts = {"pattern": pattern_of(layout.search.sizes), "kept": kept, "reduced": reduced}
        for name, adds, meaning in zip(("pattern", "outer", "inner"), _terms(*loops)[1:], meanings, strict=True):
            yield KeyField(name, adds, meaning.format(**facts))


_BUFFERS = {
    "input": ("输入", "One tile of x, as loaded.", "刚搬入的一个 x 分块。"),
    "work": ("工作区", "A tile in the widest type, before the reduction.", "归约之前的一个分块，按最宽的类型存放。"),
    "result": ("结果", "One value for each kept element of the slab.", "保留段内每个保留元素的一个值。"),
    "cache tree": ("归约树缓存", "The partial results at each level of the tree.", "归约树各层的部分结果。"),
    "scratch": ("临时区", "One block, set aside by the empty kernels.", "空张量 kernel 预留的一个块。"),
    "output": ("输出", "One slab of y, filled with the same value.", "y 的一个保留段，填满同一个值。"),
}


def _buffer(name: str, size: int, copies: int, data_bytes: int | None = None) -> Buffer:
    name_zh, *holds = _BUFFERS[name]
    return Buffer(name, size, copies, Text(*holds), data_bytes and min(data_bytes, size), name_zh=name_zh)


def empty_a_buffers() -> Iterator[Buffer]:
    yield _buffer("scratch", BLOCK_BYTES, 1)
    yield _buffer("output", _EMPTY_A_BYTES, 2, 0)


def buffers(layout: Layout) -> Iterator[Buffer]:
    x, graph, (tile, result) = layout.x, layout.x.graph, layout.search.buffers
    lanes = prod(layout.slabs.kept.lengths)
    elements = lanes * prod(layout.slabs.reduced.lengths)
    if not x.reduced:
        yield _buffer("scratch", BLOCK_BYTES, 1)
        yield _buffer("output", tile, 2, lanes * ELEMENT_BYTES[graph.out_dtype])
        return
    yield _buffer("input", tile, 2 if is_copy(x) else graph.in_buffers, elements * graph.element_bytes)
    if not is_copy(x):
        if graph.work_buffers:
            yield _buffer("work", graph.widening * tile, graph.work_buffers, elements * graph.widest)
        yield _buffer("result", result, graph.result_buffers, lanes * graph.widest)
        yield _buffer("cache tree", CACHE_BYTES, 1)


_RETURN = Text("Return", "返回"), Text("Every core is launched, and returns at once.", "所有核都启动，随即返回。")
_FILL = (
    Text("Fill y", "填充 y"),
    Text("Each core writes {value} over its slabs of y.", "各核把自己的保留段写为 {value}。"),
)
_REDUCE = (
    Text("Reduce the runs", "各自归约"),
    Text(
        "Each core reduces up to {slabs.run_length:#chunk} of its slab, and writes the result to its group's row of "
        "the workspace.",
        "每个核归约其保留段的至多 {slabs.run_length} 个归约段，再把结果写入 workspace 中本组的那一行。",
    ),
)
_MERGE = (
    Text("Merge", "合并"),
    Text(
        "The {slabs.groups} rows are joined in a fixed order, up to {width} outputs at a time, and y is written.",
        "按固定顺序合并这 {slabs.groups} 行，每次至多 {width} 个输出，然后写出 y。",
    ),
)


def empty_a_phases(cores: int) -> Iterator[Phase]:
    yield Phase(*_RETURN, range(cores))


def phases(layout: Layout) -> Iterator[Phase]:
    x, slabs, launched = layout.x, layout.slabs, range(layout.block_dim)
    if not x.reduced:
        yield Phase(_FILL[0], _FILL[1].format(value=x.empty_value), launched)
    elif slabs.groups > 1:
        yield Phase(_REDUCE[0], _REDUCE[1].format(slabs=slabs), launched, barrier_after=True)
        merging = launched[: ceil_div(layout.merge_pieces, layout.pieces_per_core)]
        yield Phase(
            _MERGE[0], _MERGE[1].format(slabs=slabs, width=CACHE_LINE_BYTES // x.graph.widest), merging, kind="merge"
        )
