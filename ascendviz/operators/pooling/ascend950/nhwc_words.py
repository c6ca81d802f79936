"""The search for a tile of the NHWC templates, and its buffers, in words."""

from typing import Any

from ascendviz.core.record import Template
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
        "the most multiples of L that fit, from 1 to {most}: {count}·{lanes} = {tile.extents[3]}",
        "取放得下的 L 的最大倍数（1 到 {most} 倍）：{count}·{lanes} = {tile.extents[3]}",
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
INDICES = Text("the indices of those windows", "这些窗口的索引")
LANE_PATTERNS = Text("lane patterns for merging windows", "合并窗口所用的 lane 排布")
EACH_PIXEL = Text("each pixel", "每个像素的通道")
SHARED_WINDOW = Text(
    "A window on a tile's edge is loaded by each tile that it touches, from both grad and argmax.",
    "位于分块边界的窗口，其 grad 和 argmax 会被它涉及的每个分块各读一次。",
)
