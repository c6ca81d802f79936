"""MaxPoolGradWithArgmaxV3's seven kernels, and the steps of its tiling, in words."""

from dataclasses import replace
from typing import Any

from ascendviz.core.record import COPY_PIPELINE, LOAD, STORE, KeyField, Pipeline, Stage, Template
from ascendviz.core.text import Text, as_text
from ascendviz.core.trace import Question
from ascendviz.operators.pooling.ascend950 import nhwc_words as nhwc
from ascendviz.operators.pooling.ascend950 import words as pooling

COPY = Template(
    "ksize_one",
    (800,),
    Text("The window and the stride are both 1 × 1, in either layout.", "窗口和步长都是 1 × 1，与排布无关。"),
    Text("Every pixel is its own window, so y is a copy of grad.", "每个像素自成一个窗口，因此 y 就是 grad 的副本。"),
    COPY_PIPELINE,
)
SIMT = Template(
    "simt",
    (900, 901),
    Text(
        "NCHW, with fewer than 256 taps in a window and fewer than 256 windows on a plane.",
        "NCHW，窗口的采样点少于 256 个，且每个平面的窗口少于 256 个。",
    ),
    Text(
        "So small a plane would fill few lanes. One thread for each element of y looks through the windows over it.",
        "平面太小，填不满 lane。y 的每个元素由一个线程负责，查看覆盖它的各个窗口。",
    ),
    pooling.NO_PIPELINE,
)
NCHW = Template(
    "nchw",
    (100, 101, 110, 111),
    Text(
        "Larger NCHW planes, if some windows are disjoint and the smallest tile fits UB.",
        "更大的 NCHW 平面，存在互不重叠的窗口，且最小分块放得进 UB。",
    ),
    Text(
        "Windows far enough apart cannot share a pixel, so a register of them is scattered in one step.",
        "相距足够远的窗口不会共用像素，因此一步就能分发一个寄存器的梯度。",
    ),
)
SCALAR = Template(
    "nchw_scalar",
    (301,),
    Text("Any other NCHW case; usually global pooling.", "其余的 NCHW 用例，通常是全局池化。"),
    Text(
        "Lanes would collide or not fit, so the Scalar unit adds one gradient at a time.",
        "各 lane 会冲突或放不下，因此由 Scalar 单元逐个累加梯度。",
    ),
    Pipeline((LOAD, Stage(Text("compute · Scalar", "计算 · Scalar"), "compute"), STORE)),
)
MERGE_HWC = replace(nhwc.MERGE_HWC, keys=(501, 502, 511, 512))
TEMPLATES = (COPY, SIMT, NCHW, SCALAR, nhwc.BIG_C, nhwc.MERGE_WC, MERGE_HWC)

IS_IDENTITY = Question(
    "template",
    Text("Is every pixel its own window?", "每个像素都自成一个窗口吗？"),
    Text("window {g.window_text}, stride {g.stride_text}", "窗口 {g.window_text}，步长 {g.stride_text}"),
    yes=Text("Copy grad, and never read argmax.", "直接复制 grad，不读取 argmax。"),
    no=Text("The indices say where each gradient goes.", "每个梯度的去向由索引决定。"),
    picks=(COPY.name,),
)
IS_NCHW = Question(
    "template",
    Text("Is the layout NCHW?", "数据排布是 NCHW 吗？"),
    "data_format = {layout}",
    yes=Text("Work plane by plane. PyTorch always comes this way.", "逐平面处理。PyTorch 总是走这条路。"),
    no=Text("Channels lie side by side, so lanes run along them.", "通道连续存放，lane 沿通道展开。"),
    picks=(SIMT.name, NCHW.name, SCALAR.name),
)
SMALL_PLANES = Question(
    "template",
    Text("Are the windows both small and few?", "窗口既小又少吗？"),
    lambda f: "\n".join(
        f"{name} = {count:,} {'<' if count < f.limit else '≥'} {f.limit}"
        for name, count in (("kh·kw", f.g.window_cells), ("Ho·Wo", f.windows))
    ),
    yes=Text("Give each element of y a thread.", "y 的每个元素用一个线程。"),
    no=Text("Work on tiles in UB.", "在 UB 中逐块处理。"),
    picks=(SIMT.name,),
)
DISJOINT = replace(pooling.DISJOINT, needs=(NCHW.name,))
SMALLEST_FITS = replace(
    pooling.SMALLEST_FITS,
    no=Text("Only nchw_scalar can load a halo in parts.", "只有 nchw_scalar 能分批搬入重叠区。"),
    picks=(NCHW.name,),
)


def _buffer_sizes(facts: Any) -> Text:
    footprint, tile = facts.f, facts.tile
    sizes, (down, across) = footprint.sizes(tile), footprint.halo(tile)
    windows = f"{tile.images}·{down}·{footprint.padded(across)}"
    return pooling.PLANE_HALO.format(down=down, across=across) + (
        f"output = 4·{tile.images}·{tile.rows}·{footprint.padded(tile.columns)} = {sizes['output']:,} B\n"
        f"grad = {footprint.value_bytes}·{windows} = {sizes['grad']:,} B\n"
        f"argmax = {footprint.index_bytes}·{windows} = {sizes['argmax']:,} B"
    )


COST = replace(nhwc.COST, working=_buffer_sizes)
SCALAR_TILE = Question(
    "tile",
    Text("How much of a core's planes fits a quarter of UB?", "四分之一的 UB 能放下每核平面中的多少？"),
    Text(
        "R = ⌊{room.ub_bytes} / 4⌋ = {room.output_bytes} B, or {room.sums} sums\n"
        "a core's planes = ⌈{planes} / {cores}⌉ = {share}, of {g.plane_size} elements each",
        "R = ⌊{room.ub_bytes} / 4⌋ = {room.output_bytes} B，即 {room.sums} 个累加值\n"
        "每核平面数 = ⌈{planes} / {cores}⌉ = {share}，每个平面 {g.plane_size} 个元素",
    ),
    Text(
        "The tile is {tile.images} × {tile.rows} × {tile.columns}: planes × rows × columns.",
        "分块取 {tile.images} × {tile.rows} × {tile.columns}（平面 × 行 × 列）。",
    ),
)
SCALAR_LOADS = Question(
    "tile",
    Text("How are a tile's windows loaded?", "分块的窗口如何搬入？"),
    Text(
        "windows = {block.images} × {block.rows} × {block.columns}\na load holds {room.windows}",
        "窗口数 = {block.images} × {block.rows} × {block.columns}\n一次至多搬入 {room.windows} 个",
    ),
    Text(
        "In {loads:#chunk} of {chunk.images} × {chunk.rows} × {chunk.columns}.",
        "分 {loads} 批，每批 {chunk.images} × {chunk.rows} × {chunk.columns}。",
    ),
)
COPY_TILE = Question(
    "tile",
    Text("How many elements fit each of two buffers?", "两个缓冲区各能放多少个元素？"),
    "⌊{budget} / (2·{width})⌋ = {length}",
    Text("A tile is at most {length:#element}.", "一个分块至多 {length} 个元素。"),
)
COPY_RUNS = Question(
    "cores",
    Text("How long is each core's run?", "每个核负责多长的一段？"),
    Text(
        "⌈{elements} / {cores}⌉, in whole lines of {line} and at least {least}: {run}\n"
        "blockDim = ⌈{elements} / {run}⌉ = {busy}",
        "⌈{elements} / {cores}⌉，按 {line} 对齐且不小于 {least}：{run}\nblockDim = ⌈{elements} / {run}⌉ = {busy}",
    ),
    Text(
        "The copy takes {busy:#core}, and the last has {last:#element}.",
        "复制用到 {busy} 个核，最后一个核有 {last} 个元素。",
    ),
)
COPIED = Text("a piece of grad, stored to y from the same buffer", "grad 的一段，从同一缓冲区写到 y")
LEAST_UB = Text("at least {least} for the buffers of {template}", "不小于 {least} 的数，才放得下 {template} 的缓冲区")
INT32_INDICES = Text("32 bits: argmax is int32", "32 位：argmax 是 int32")


def simt_key_fields(elements: int, is_wide: bool) -> tuple[KeyField, ...]:
    return (
        KeyField("template", SIMT.keys[0], as_text(SIMT.name)),
        KeyField("index width", int(is_wide), pooling.WIDTH.format(wide=is_wide, name="N·C·H·W", count=elements)),
    )
