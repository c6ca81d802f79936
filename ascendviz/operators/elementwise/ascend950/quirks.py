"""What is surprising in CANN's elementwise framework, and which cases meet it."""

import math
from collections.abc import Iterator

from ascendviz.core.arithmetic import ceil_div, float32
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.operators.elementwise.ascend950.cut import Cut, cores_worth_starting
from ascendviz.operators.elementwise.graphs import Graph, graphs_of
from ascendviz.operators.elementwise.variants import Variant
from ascendviz.operators.frameworks.quirks import DOCUMENTS_LAG, EMPTY_REFUSED, UNUSED_WORKSPACE
from ascendviz.operators.frameworks.table import Member

ROUNDED_SHARE = Quirk(
    "rounded_share",
    Text(
        "Shares are rounded up to 512 elements after the cores are counted, so one more element can idle a third of "
        "the chip while coreNum still counts it.",
        "先定核数，再把份额向上对齐到 512 个元素，多一个元素就可能让三分之一的核空闲，而 coreNum 仍包含它们。",
    ),
    "measured",
)
MASK_COUNTS = Quirk(
    "mask_counts",
    Text(
        "A comparison's mask counts as a 1-byte type, so a small tensor starts fewer cores than its bytes would.",
        "比较产生的掩码按 1 字节的类型计，因此小张量启动的核比按其字节数应有的少。",
    ),
    "measured",
)
WIDENED_IN_UB = Quirk(
    "widened_in_ub",
    Text(
        "Widening in registers is free, but widening in UB makes every buffer as wide, and adds buffers.",
        "在寄存器中加宽类型没有开销；在 UB 中加宽则会让每个缓冲区都变宽，还要增加缓冲区。",
    ),
    "measured",
)
FIXED_SCRATCH = Quirk(
    "fixed_scratch",
    Text(
        "122,880 bytes of UB are kept back as scratch, whether or not a library routine needs them.",
        "无论库函数是否需要，都预留 122,880 字节的 UB 作临时空间。",
    ),
    "measured",
)
EMPTY_UNWRITTEN = Quirk(
    "empty_unwritten",
    Text(
        "For an empty tensor the host writes no tiling data, and the kernel stops only if it finds blockNum = 0 there.",
        "对空张量，Host 侧不写 tiling data，而 kernel 只有恰好读到 blockNum = 0 才会退出。",
    ),
    "read",
)
LAST_BIT = Quirk(
    "last_bit",
    Text(
        "The source does not fix whether ln(base) is taken in float32 or in double, so the last bit of the factor in "
        "scalarData depends on the build.",
        "源码没有规定 ln(base) 用 float32 还是 double 计算，因此 scalarData 中该系数的最后一位取决于编译方式。",
    ),
    "read",
)
# Those that an entry of the table names, as its figures do not show them.
NAMED = (
    Quirk(
        "one_element_input",
        Text(
            "CANN accepts an input of one element beside a larger one, but does not broadcast it: the kernel would "
            "read past its end. ascendviz refuses such a case.",
            "CANN 允许单元素的输入与更大的输入并存，却不做广播：kernel 会越界读取。ascendviz 拒绝这种用例。",
        ),
        "measured",
    ),
    Quirk(
        "unchecked",
        Text(
            "Its tiling leaves a check of a dtype or of the output to the graph. ascendviz makes that check.",
            "其切分把对类型或输出的某项校验留给了图。ascendviz 会做这项校验。",
        ),
        "measured",
    ),
    Quirk(
        "value_defaults",
        Text(
            "If value is missing, the tiling falls back on 1. ascendviz asks for it.",
            "缺少 value 时，切分按 1 处理。ascendviz 要求给出它。",
        ),
        "read",
    ),
    DOCUMENTS_LAG,
)
EMPTY_FINDING = Finding.of(EMPTY_UNWRITTEN, EMPTY_UNWRITTEN.description)

_ROUNDED = Text(
    "Rounding the share from {equal} up to {cut.share} elements leaves {cut.busy} cores with work; coreNum still "
    "says {cut.wanted}.",
    "份额从 {equal} 向上对齐到 {cut.share} 个元素后，只有 {cut.busy} 个核有任务；coreNum 仍是 {cut.wanted}。",
)
_MASKED = Text(
    "A comparison's mask counts as a 1-byte type, so coreNum is {cut.wanted}; {cut.graph.dtype} alone would give "
    "{without}.",
    "比较产生的掩码按 1 字节的类型计，因此 coreNum 为 {cut.wanted}；若只按 {cut.graph.dtype} 计，应为 {without}。",
)
_WIDENED = Text(
    "{graph.dtype} is widened in UB, so an element costs {graph.cost} B and a tile has {length}. A graph that worked "
    "in registers alone would cost {lean.cost} B, and allow {longer}.",
    "{graph.dtype} 在 UB 中加宽，每个元素占 {graph.cost} B，分块为 {length} 个元素。若全部在寄存器中完成，"
    "每个元素只占 {lean.cost} B，分块可达 {longer} 个。",
)
_SCRATCH = Text(
    "{graph.extra_bytes} B of UB are kept back whether or not they are needed, which shortens a tile from {longer} "
    "elements to {length}.",
    "无论是否用到，都预留 {graph.extra_bytes} B 的 UB，分块因此从 {longer} 个元素缩短到 {length} 个。",
)
_OTHER_BUILD = Text(
    "The last of scalarData is {here:.8g} here; a build that takes ln(base) in double gets {there:.8g}.",
    "scalarData 的最后一项在这里是 {here:.8g}；若编译后以 double 计算 ln(base)，则为 {there:.8g}。",
)


def of(member: Member) -> list[Quirk]:
    graphs = graphs_of(member).values()
    applies = {
        ROUNDED_SHARE: True,
        MASK_COUNTS: any(map(_has_mask, graphs)),
        WIDENED_IN_UB: any(graph.is_widened for graph in graphs),
        FIXED_SCRATCH: any(graph.extra_bytes for graph in graphs),
        EMPTY_UNWRITTEN if member.own.get("accepts_empty") else EMPTY_REFUSED: True,
        LAST_BIT: "base" in member.attrs,
        UNUSED_WORKSPACE: any(graph.workspace_bytes for graph in graphs),
    }
    named = [quirk for quirk in NAMED if quirk.name in member.own.get("quirks", ())]
    return [quirk for quirk, does in applies.items() if does] + named


def _has_mask(graph: Graph) -> bool:
    return graph.narrowest == 1 < ELEMENT_BYTES[graph.out_dtype]


def findings(member: Member, case: Case, cut: Cut, variant: Variant) -> Iterator[Finding]:
    graph, ub_bytes, element_bytes = cut.graph, case.platform.ub_bytes, ELEMENT_BYTES[cut.graph.dtype]
    if cut.busy < cut.wanted:
        yield Finding.of(ROUNDED_SHARE, _ROUNDED, cut=cut, equal=ceil_div(cut.size, cut.wanted))
    if (
        _has_mask(graph)
        and (without := cores_worth_starting(cut.size, element_bytes, case.platform.cores)) > cut.wanted
    ):
        yield Finding.of(MASK_COUNTS, _MASKED, cut=cut, without=without)
    if min(cut.size, cut.share) > cut.length:  # else a longer tile would change nothing
        if graph.is_widened:
            lean = graph._replace(buffers=graph.buffers - graph.temps, widest=element_bytes)
            longer = lean.tile_length(ub_bytes)
            yield Finding.of(WIDENED_IN_UB, _WIDENED, graph=graph, lean=lean, length=cut.length, longer=longer)
        if graph.extra_bytes:
            longer = graph.tile_length(ub_bytes + graph.extra_bytes)
            yield Finding.of(FIXED_SCRATCH, _SCRATCH, graph=graph, length=cut.length, longer=longer)
    if member.name == "Log" and (base := float32(case.attrs["base"])) > 0:
        here, there = variant.scalars[-1], float32(1 / math.log(base))
        if here != there:
            yield Finding.of(LAST_BIT, _OTHER_BUILD, here=here, there=there)
