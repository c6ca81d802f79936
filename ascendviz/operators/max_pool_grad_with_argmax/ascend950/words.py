"""MaxPoolGradWithArgmax's four kernels, and the steps of its tiling, in words."""

from typing import Any

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text, as_text
from ascendviz.core.trace import Question
from ascendviz.operators.pooling.ascend950 import words as pooling

BIG_C = Template(
    "nhwc_big_c",
    (700, 701, 710, 711),
    Text("NHWC, and the channels fill more than half a register.", "NHWC，且通道数超过半个寄存器。"),
    Text(
        "Take one window at a time, a register of channels in each step.",
        "每次处理一个窗口，每步处理一个寄存器的通道。",
    ),
)
MERGE_WC = Template(
    "nhwc_merge_wc",
    (600, 601, 610, 611),
    Text(
        "NHWC with few channels, and a row of windows fills more than half a register.",
        "NHWC，通道较少，且一行窗口超过半个寄存器。",
    ),
    Text(
        "Channels alone would leave most lanes idle, so several windows of one row share a register.",
        "只按通道并行会让多数 lane 空闲，因此把同一行的多个窗口放进一个寄存器。",
    ),
)
MERGE_HWC = Template(
    "nhwc_merge_hwc",
    (500, 501, 510, 511),
    Text("NHWC, and two rows of windows fit in a register.", "NHWC，且一个寄存器放得下两行窗口。"),
    Text("Several whole rows of windows share a register.", "把多行窗口一起放进一个寄存器。"),
)
SIMT = Template(
    "simt",
    (801, 802, 803, 804),
    Text(
        "All of NCHW, and NHWC windows so large that one pixel's halo overflows UB.",
        "所有 NCHW 用例，以及窗口大到单个像素的重叠区都放不进 UB 的 NHWC 用例。",
    ),
    Text(
        "One thread for each element of y looks through the windows that cover it, straight in GM.",
        "y 的每个元素由一个线程负责，直接在 GM 上查看覆盖它的各个窗口。",
    ),
    pooling.NO_PIPELINE,
)
TEMPLATES = (BIG_C, MERGE_WC, MERGE_HWC, SIMT)

IS_NHWC = Question(
    "template",
    Text("Is the layout NHWC?", "数据排布是 NHWC 吗？"),
    "data_format = {layout}",
    yes=Text("Channels lie side by side, as vectors need.", "通道连续存放，适合向量计算。"),
    no=Text("Only simt handles NCHW.", "只有 simt 支持 NCHW。"),
    needs=(BIG_C.name, MERGE_WC.name, MERGE_HWC.name),
)
PIXEL_FITS = Question(
    "template",
    Text("Does one pixel fit UB with its halo?", "单个像素连同其重叠区放得进 UB 吗？"),
    Text(
        "channels = {pixel.channels}, windows over it = {halo}\n{cost} B {answer:≤|>} {budget} B",
        "通道数 = {pixel.channels}，覆盖它的窗口数 = {halo}\n{cost} B {answer:≤|>} {budget} B",
    ),
    yes=Text("A vector template can run.", "可以使用向量模板。"),
    no=pooling.NO_TILE_FITS,
    picks=IS_NHWC.needs,
)
_LANES = "L = {f.register_bytes} / {f.index_bytes} = {f.lanes}\n2·C = 2·{channels} = {twice} {answer:>|≤} L"
MANY_CHANNELS = Question(
    "template",
    Text("Do the channels fill more than half a register?", "通道数超过半个寄存器吗？"),
    Text(f"index lanes {_LANES}", f"索引 lane 数 {_LANES}"),
    yes=Text("Take one window at a time.", "每次处理一个窗口。"),
    no=Text("{fit} windows fit in a register.", "一个寄存器放得下 {fit} 个窗口。"),
    picks=(BIG_C.name,),
)
LONG_ROWS = Question(
    "template",
    Text("Does a row of windows fill more than half a register?", "一行窗口超过半个寄存器吗？"),
    "2·C·Wo = 2·{channels}·{windows} = {row} {answer:>|≤} L = {lanes}",
    yes=Text("Merge windows along one row.", "合并同一行的窗口。"),
    no=Text("Merge several rows too.", "再把多行合并。"),
    picks=(MERGE_WC.name,),
)

TILE_AXES = Text("images × rows × columns × channels", "图像 × 行 × 列 × 通道")
WHOLE_IMAGES = pooling.tile_family(Text("Can a tile hold whole images?", "分块能否取整张图像？"), pooling.EQUAL_SHARE)
CLEAN_CUTS = pooling.clean_cuts(
    Text(
        "needs window ≤ stride and no leading padding\n"
        "window {g.window_text}, stride {g.stride_text}, padding {g.rows.pad} and {g.columns.pad}",
        "要求窗口 ≤ 步长，且起始端没有填充\n"
        "窗口 {g.window_text}，步长 {g.stride_text}，填充 {g.rows.pad} 和 {g.columns.pad}",
    )
)
CHANNEL_SLICES = pooling.tile_family(
    Text("Can a tile be a slice of one window's channels?", "分块能否取单个窗口的一段通道？"),
    Text("channels are cut in units of L / 2 = {unit}", "通道以 L / 2 = {unit} 为单位切分"),
)
DOWN_TO_A_PIXEL = pooling.free_cut(Text("The cut is down to one pixel.", "已经切到单个像素。"))
NONE_GOOD = pooling.free_cut(Text("None is, so take the last. ", "都不合适，只能取最后一个。") + pooling.TAKE)


def _channel_cut(rule: Text) -> Question:
    question = Text("How many of that pixel's channels does a tile take?", "一个分块取该像素的多少个通道？")
    reason = as_text("C = {channels} > L = {lanes}")
    return Question("tile", question, lambda facts: pooling.lines(facts, reason, rule, facts.larger), pooling.TAKE)


ONE_REGISTER = _channel_cut(
    Text("the pixel fits, and CANN then always takes L channels", "该像素放得下，此时 CANN 总是取 L 个通道")
)
MOST_REGISTERS = _channel_cut(
    Text(
        "the most multiples of L that fit, up to {most}: {count}·{lanes} = {tile.extents[3]}",
        "取放得下的 L 的最大倍数（至多 {most} 倍）：{count}·{lanes} = {tile.extents[3]}",
    )
)


def _buffer_sizes(facts: Any) -> Text:
    footprint, tile = facts.f, facts.tile
    sizes, channels, (down, across) = footprint.sizes(tile), footprint.padded(tile.channels), footprint.halo(tile)
    windows = f"{tile.images}·{down}·{across}·{channels} + {footprint.register_bytes}"
    return Text(
        f"halo: at most {down}·{across} windows; channels in whole 32 B blocks: {channels}\n",
        f"重叠区：至多 {down}·{across} 个窗口；通道按 32 B 对齐：{channels}\n",
    ) + (
        f"output = 4·{tile.images}·{tile.rows}·{tile.columns}·{channels} = {sizes['output']:,} B\n"
        f"grad = {footprint.value_bytes}·{windows} = {sizes['grad']:,} B\n"
        f"argmax = {footprint.index_bytes}·{windows} = {sizes['argmax']:,} B"
    )


_TOTAL = Text("Two of each: {cost} of {budget} B.", "各两份：共 {cost} B，可用 {budget} B。")
COST = Question(
    "tile",
    pooling.UB_NEED,
    _buffer_sizes,
    lambda facts: _TOTAL.format(cost=facts.f.cost(facts.tile), budget=facts.budget),
)
LAUNCH = pooling.turns(
    Text("blockDim = all {cores} cores, whatever the size", "blockDim = 全部 {cores} 个核，与数据大小无关")
)

INDICES = Text("the indices of those windows", "这些窗口的索引")
LANE_PATTERNS = Text("lane patterns for merging windows", "合并窗口所用的 lane 排布")
TILING_DATA = Text("a copy of the tiling data", "tiling data 的副本")
EACH_PIXEL = Text("each pixel", "每个像素的通道")
SHARED_WINDOW = Text(
    "A window on a tile's edge is loaded by each tile that it touches, from both grad and argmax.",
    "位于分块边界的窗口，其 grad 和 argmax 会被它涉及的每个分块各读一次。",
)
GATHERING = Text(
    "Each thread reads the indices of the windows over its element, adds the gradients whose index names it, "
    "and writes the sum. Cores never wait for each other.",
    "每个线程读取覆盖其元素的各窗口的索引，累加索引指向该元素的梯度，再写出结果。各核互不等待。",
)
_WIDTH = Text(
    "{wide:64|32} bits: {name} = {count} {wide:>|≤} 2³¹ − 1", "{wide:64|32} 位：{name} = {count} {wide:>|≤} 2³¹ − 1"
)


def vector_key_fields(template: Template, image_size: int, is_wide: bool, is_checked: bool) -> tuple[KeyField, ...]:
    return (
        KeyField("template", template.keys[0], as_text(template.name)),
        KeyField("index width", 10 * is_wide, _WIDTH.format(wide=is_wide, name="H·W·C", count=image_size)),
        KeyField("range check", int(is_checked), pooling.RANGE_CHECK[is_checked]),
    )


def simt_key_fields(layout: str, size: int, is_wide: bool) -> tuple[KeyField, ...]:
    return (
        KeyField("template", 800, as_text(SIMT.name)),
        KeyField("layout", 2 if layout == "NHWC" else 1, as_text(layout)),
        KeyField("index width", 2 * is_wide, _WIDTH.format(wide=is_wide, name="N·H·W·C", count=size)),
    )
