"""MaxPoolGradWithArgmax's four kernels, and the choice between them."""

from ascendviz.core.record import Decision, Template
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax.vector_tile import Footprint
from ascendviz.operators.pooling.reporting import NO_LANES
from ascendviz.operators.pooling.search import Extents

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
    NO_LANES,
)
TEMPLATES = (BIG_C, MERGE_WC, MERGE_HWC, SIMT)
_VECTOR_NAMES = (BIG_C.name, MERGE_WC.name, MERGE_HWC.name)


def choose_template(footprint: Footprint, budget: int) -> tuple[Template, list[Decision]]:
    decisions = [_layout(footprint.geometry.layout)]
    if decisions[-1].answer:
        decisions.append(_smallest_tile(footprint, budget))
    if not decisions[-1].answer:
        return SIMT, decisions
    decisions.append(_many_channels(footprint))
    if decisions[-1].answer:
        return BIG_C, decisions
    decisions.append(_long_rows(footprint))
    return MERGE_WC if decisions[-1].answer else MERGE_HWC, decisions


def _layout(layout: str) -> Decision:
    question, working = Text("Is the layout NHWC?", "数据排布是 NHWC 吗？"), f"data_format = {layout}"
    if layout == "NHWC":
        outcome = Text("Channels lie side by side, as vectors need.", "通道连续存放，适合向量计算。")
        return Decision("template", question, working, outcome, True, otherwise=(SIMT.name,))
    outcome = Text("Only simt handles NCHW.", "只有 simt 支持 NCHW。")
    return Decision("template", question, working, outcome, False, _VECTOR_NAMES)


def _smallest_tile(footprint: Footprint, budget: int) -> Decision:
    pixel = Extents(1, 1, 1, min(footprint.geometry.channels, footprint.lanes))
    cost, halo = footprint.cost(pixel), footprint.halo(pixel)
    bytes_needed = f"{cost:,} B {'≤' if cost <= budget else '>'} {budget:,} B"
    question = Text("Does one pixel fit UB with its halo?", "单个像素连同其重叠区放得进 UB 吗？")
    working = Text(
        f"channels = {pixel.channels}, windows over it = {halo:,}\n{bytes_needed}",
        f"通道数 = {pixel.channels}，覆盖它的窗口数 = {halo:,}\n{bytes_needed}",
    )
    if cost <= budget:
        outcome = Text("A vector template can run.", "可以使用向量模板。")
        return Decision("template", question, working, outcome, True, (SIMT.name,))
    outcome = Text("No tile can fit, so use simt.", "任何分块都放不下，改用 simt。")
    return Decision("template", question, working, outcome, False, _VECTOR_NAMES)


def _many_channels(footprint: Footprint) -> Decision:
    channels, lanes = footprint.geometry.channels, footprint.lanes
    answer = 2 * channels > lanes
    question = Text("Do the channels fill more than half a register?", "通道数超过半个寄存器吗？")
    sums = (
        f"L = 256 / {footprint.index_bytes} = {lanes}\n2·C = 2·{channels} = {2 * channels} {'>' if answer else '≤'} L"
    )
    working = Text(f"index lanes {sums}", f"索引 lane 数 {sums}")
    if answer:
        outcome = Text("Take one window at a time.", "每次处理一个窗口。")
        return Decision("template", question, working, outcome, True, (MERGE_WC.name, MERGE_HWC.name))
    outcome = Text(f"{lanes // channels} windows fit in a register.", f"一个寄存器放得下 {lanes // channels} 个窗口。")
    return Decision("template", question, working, outcome, False, (BIG_C.name,))


def _long_rows(footprint: Footprint) -> Decision:
    channels, windows, lanes = footprint.geometry.channels, footprint.geometry.columns.count, footprint.lanes
    answer = 2 * channels * windows > lanes
    question = Text("Does a row of windows fill more than half a register?", "一行窗口超过半个寄存器吗？")
    working = f"2·C·Wo = 2·{channels}·{windows} = {2 * channels * windows} {'>' if answer else '≤'} L = {lanes}"
    if answer:
        outcome = Text("Merge windows along one row.", "合并同一行的窗口。")
        return Decision("template", question, working, outcome, True, (MERGE_HWC.name,))
    outcome = Text("Merge several rows too.", "再把多行合并。")
    return Decision("template", question, working, outcome, False, (MERGE_WC.name,))
