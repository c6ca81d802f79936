"""What is surprising in CANN's softmax, and what is worth knowing about one case."""

from collections.abc import Iterator
from typing import Literal

from ascendviz.core.arithmetic import INT32_MAX, largest
from ascendviz.core.case import Case
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.operators.softmax_v2.ascend950.cut import LANES, LONGEST_WHOLE_ROW, Cut, for_whole_rows, for_whole_strips
from ascendviz.operators.softmax_v2.rules import infer


def _quirk(name: str, english: str, chinese: str, evidence: Literal["measured", "read"] = "measured") -> Quirk:
    return Quirk(name, Text(english, chinese), evidence)


UB_BEFORE_CORES = _quirk(
    "ub_before_cores",
    "ar_small_r fills UB before it fills cores: 10,240 rows of 16 run on 64 cores, 10,241 on 17, and 319 on one.",
    "ar_small_r 先填满 UB 再考虑核数：每行 16 个元素时，10,240 行用 64 个核，10,241 行用 17 个，319 行只用 1 个。",
)
FITS_BUT_REREAD = _quirk(
    "fits_but_reread",
    "16-bit rows of 16,385 to 20,992, and columns of 124 to 128, would fit UB but are still read three times.",
    "16 位的行长为 16,385 到 20,992、或列长为 124 到 128 时，UB 本可以放下，却仍要读三遍。",
)
HALF_SAVES_NOTHING = _quirk(
    "half_saves_nothing",
    "A 16-bit strip runs out of UB sooner than a float32 one. For columns of 124 to 198, both move 8 bytes an element.",
    "16 位的条带比 float32 的更早用完 UB。列长为 124 到 198 时，两者每个元素都要搬运 8 字节。",
)
FEW_LINES = _quirk(
    "few_lines",
    "No template shares a row or column among cores, so one token's vocabulary runs on one core.",
    "没有模板把一行或一列分给多个核，所以一个 token 的词表只在一个核上运行。",
)
ONE_MORE_ROW = _quirk(
    "one_more_row",
    "Cores get equal runs, so one more row or strip can idle half the chip: 65 rows use 33 of 64 cores.",
    "每个核分到的份数相同，所以多一行或一个条带就可能让半个芯片空闲：65 行只用 64 个核中的 33 个。",
)
NARROW_STRIP = _quirk(
    "narrow_strip",
    "A strip never spans two places of the outer axes, so with Q = 2 it uses 2 of its 64 columns.",
    "条带不会跨越外层轴的两个位置，所以 Q = 2 时，64 列中只用到 2 列。",
)
TILE_COUNT_WRAPS = _quirk(
    "tile_count_wraps",
    "The kernel of ar_small_r counts tiles in 32 bits, which fails from 2³¹ tiles.",
    "ar_small_r 的 kernel 用 32 位计数分块，分块数达到 2³¹ 时会出错。",
    "read",
)
TWO_WIDENINGS = _quirk(
    "two_widenings",
    "half_to_float keeps float32 precision. aclnnSoftmax with a float32 out, which PyTorch's half_to_float becomes, "
    "rounds to float16 first and widens after.",
    "half_to_float 保留 float32 精度。而 out 为 float32 的 aclnnSoftmax（PyTorch 的 half_to_float 即如此实现）"
    "先舍入到 float16 再加宽。",
    "read",
)
QUIRKS = (
    *(UB_BEFORE_CORES, FITS_BUT_REREAD, HALF_SAVES_NOTHING, FEW_LINES, ONE_MORE_ROW, NARROW_STRIP),
    *(TILE_COUNT_WRAPS, TWO_WIDENINGS),
    _quirk(
        "small_ub_unchecked",
        "With a UB far below the real one, a chunk can be empty or a subtraction wrap. ascendviz refuses such a case.",
        "UB 远小于实际值时，分段可能为空，减法也可能回绕。ascendviz 拒绝这种用例。",
    ),
    _quirk(
        "documents_differ",
        "The IR says that half_to_float is ignored for other dtypes, but the tiling refuses it. op_list says that "
        "LogSoftmaxV2 has no Ascend C kernel, but it has. tileA1Tail holds A rather than 1, and no kernel reads it.",
        "IR 称其他类型会忽略 half_to_float，但切分会拒绝。op_list 称 LogSoftmaxV2 没有 Ascend C 实现，其实有。"
        "tileA1Tail 的值是 A 而不是 1，也没有 kernel 读取它。",
        "read",
    ),
    _quirk(
        "stale_test_names",
        "11 of the 50 rows of SoftmaxV2's device tests are named for another template than they get.",
        "SoftmaxV2 的 50 条上板用例中，有 11 条的名字与实际得到的模板不符。",
    ),
)

_UB_BEFORE_CORES = Text(
    "A tile takes up to {cut.height} rows whatever the number of cores, so {cut.layer.a} rows keep {cut.busy} of "
    "{cores} cores busy. deterministic_level=3 bans this template and deals out single rows.",
    "一个分块至多取 {cut.height} 行，不考虑核数，所以 {cut.layer.a} 行只用到 {cores} 个核中的 {cut.busy} 个。"
    "deterministic_level=3 会禁用该模板，改为按行分核。",
)
_FEW_ROWS = Text(
    "A row is never shared, however long it is. With {cut.units:#row} of {cut.layer.r}, only {cut.busy} of {cores} "
    "cores can work; up to {cores} rows would give no core more to do.",
    "一行无论多长都不会分给多个核。此用例只有 {cut.units} 行（每行 {cut.layer.r} 个元素），"
    "{cores} 个核中只有 {cut.busy} 个能工作；即使增加到 {cores} 行，每个核的工作量也不会变多。",
)
_FEW_STRIPS = Text(
    "A column is never shared, however long it is. With {cut.units:#strip} of columns, only {cut.busy} of {cores} "
    "cores can work.",
    "一列无论多长都不会分给多个核。此用例只有 {cut.units} 个条带，{cores} 个核中只有 {cut.busy} 个能工作。",
)
_ONE_MORE_ROW = Text(
    "Dealt in runs of {cut.per_core}, {cut.units} rows or strips need only {cut.busy} of {cores} cores.",
    "{cut.units} 行（或条带）按每核 {cut.per_core} 份分配，只需 {cores} 个核中的 {cut.busy} 个。",
)
_READ_THRICE = Text(
    "The input is read three times, {thrice} B instead of {once} B: for the maximum, the sum and the result. "
    "This axis has {length} elements, and the longest that is read once has {longest}.",
    "输入要读三遍，共 {thrice} B 而非 {once} B，分别用于求最大值、和与结果。"
    "该轴有 {length} 个元素，而只读一遍的上限是 {longest} 个。",
)
_FITS_BUT_REREAD = Text(
    "All {length} values of the axis would fit UB at once, but this template keeps none between its passes.",
    "该轴的 {length} 个值本可以一次放进 UB，但该模板不会在各遍之间保留它们。",
)
_HALF_SAVES_NOTHING = Text(
    "Half precision saves no traffic here: it moves {moved} B an element, and float32, which is read once, moves 8.",
    "半精度在这里省不下搬运量：每个元素要搬运 {moved} B，而 float32 只读一遍，每个元素搬运 8 B。",
)
_NARROW_STRIP = Text(
    "A strip has room for {cut.strip} columns and uses {cut.layer.q}, in runs of {run} B.",
    "条带可容纳 {cut.strip} 列，却只用到 {cut.layer.q} 列，每段连续数据仅 {run} B。",
)
_PADDING = Text(
    "In UB, each row is padded from {cut.layer.r} to {cut.padded} elements. The padding is never loaded or summed.",
    "在 UB 中，每行由 {cut.layer.r} 个元素填充到 {cut.padded} 个。填充部分既不搬入，也不参与求和。",
)
_IDLE_LANES = Text(
    "A register works on one row at a time, so only {length} of its 64 lanes are busy.",
    "寄存器一次只处理一行，所以 64 个通道中只有 {length} 个在工作。",
)
_CAST = Text(
    "A Cast kernel turns {before} into {after} {is_log:before|after} this one. The plan is of this kernel alone, which "
    "reads and writes {own}.",
    "另有一个 Cast kernel 在本 kernel {is_log:之前|之后}把 {before} 转为 {after}。"
    "这里只是本 kernel 的切分，它读写的是 {own}。",
)


def findings(template: str, cut: Cut, case: Case) -> Iterator[Finding]:
    layer, cores = cut.layer, case.platform.cores
    if template == "ar_small_r" and cut.busy < min(cores, layer.a):
        yield Finding.of(UB_BEFORE_CORES, _UB_BEFORE_CORES, cut=cut, cores=cores)
    elif cut.units < cores:
        yield Finding.of(FEW_LINES, _FEW_STRIPS if cut.strip else _FEW_ROWS, cut=cut, cores=cores)
    elif cut.busy < cores:
        yield Finding.of(ONE_MORE_ROW, _ONE_MORE_ROW, cut=cut, cores=cores)
    if cut.chunk:
        yield from _rereads(cut, case.platform.ub_bytes)
    if 2 * layer.q <= cut.strip:
        yield Finding.of(NARROW_STRIP, _NARROW_STRIP, cut=cut, run=layer.q * layer.x_bytes)
    if cut.padded > layer.r:
        yield Finding("padding", _PADDING.format(cut=cut))
    if template == "ar_full_load" and layer.r < LANES:
        yield Finding("note", _IDLE_LANES.format(length=layer.r))
    if template == "ar_small_r" and cut.units > INT32_MAX:
        yield Finding.of(TILE_COUNT_WRAPS, TILE_COUNT_WRAPS.description)
    (x,), (y,) = case.inputs.values(), infer(case).values()
    if case.api == "aclnn" and x.dtype != y.dtype:
        yield Finding("note", _CAST.format(before=x.dtype, after=y.dtype, is_log=layer.is_log, own=layer.x_dtype))
    if (x.dtype, y.dtype, layer.is_log) == ("float16", "float32", False):
        yield Finding.of(TWO_WIDENINGS, TWO_WIDENINGS.description)


def _rereads(cut: Cut, ub_bytes: int) -> Iterator[Finding]:
    layer, once = cut.layer, cut.layer.size * cut.layer.x_bytes
    room, most = (for_whole_strips, layer.r) if cut.strip else (for_whole_rows, LONGEST_WHOLE_ROW)
    longest = largest(1, most, lambda length: room(layer._replace(r=length), ub_bytes).fit > 0) or 0
    yield Finding("traffic", _READ_THRICE.format(thrice=3 * once, once=once, length=layer.r, longest=longest))
    if cut.chunks == 1 or room(layer, ub_bytes).fit:
        yield Finding.of(FITS_BUT_REREAD, _FITS_BUT_REREAD, length=layer.r)
    if cut.strip and for_whole_strips(layer._replace(x_bytes=4), ub_bytes).fit:
        yield Finding.of(HALF_SAVES_NOTHING, _HALF_SAVES_NOTHING, moved=3 * layer.x_bytes + layer.y_bytes)
