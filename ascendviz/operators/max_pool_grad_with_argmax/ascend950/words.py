"""MaxPoolGradWithArgmax's four kernels, and the steps of its tiling, in words."""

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

LAUNCH = pooling.turns(
    Text("blockDim = all {cores} cores, whatever the size", "blockDim = 全部 {cores} 个核，与数据大小无关")
)

TILING_DATA = Text("a copy of the tiling data", "tiling data 的副本")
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
