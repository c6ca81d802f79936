"""MaxPoolGradWithArgmax's four kernels, and the steps of its tiling, in words."""

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text, as_text
from ascendviz.core.trace import Question
from ascendviz.operators.pooling.ascend950 import words as pooling
from ascendviz.operators.pooling.ascend950.nhwc_words import BIG_C, MERGE_HWC, MERGE_WC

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
TILING_DATA = Text("a copy of the tiling data", "tiling data 的副本")


def simt_key_fields(layout: str, size: int, is_wide: bool) -> tuple[KeyField, ...]:
    return (
        KeyField("template", 800, as_text(SIMT.name)),
        KeyField("layout", 2 if layout == "NHWC" else 1, as_text(layout)),
        KeyField("index width", 2 * is_wide, pooling.WIDTH.format(wide=is_wide, name="N·H·W·C", count=size)),
    )
