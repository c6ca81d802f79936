"""The waste and the upstream quirks that one case meets."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import BLOCK_BYTES, round_up
from ascendviz.core.case import Case
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.ascend950 import quirks, templates
from ascendviz.operators.bn_training_reduce.ascend950.search import MAX_WIDENED_SLAB, TileSize, merge_columns
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.operators.reduction.words import padding_findings

_SCALING_KEYS = (0, 1, 4, 9)  # these scale x down before summing it
_SMALLEST_NORMAL_EXPONENT = -126


def general(case: Case, x: Reduction, key: int, slabs: Slabs, narrow: TileSize, size: TileSize) -> Iterator[Finding]:
    cores, is_ordered = case.platform.cores, bool(key & templates.DETERMINISTIC_BIT)
    yield from padding_findings(size.slab * size.chunk, size.lanes * size.padded_chunk)
    yield from _idle_groups(slabs, is_ordered)
    if is_ordered:
        yield from _merge_overrun(size, slabs.groups)
    yield from _missed_small_r(x, size.ub_bytes)
    yield from _widening(narrow, size, cores)
    if size.chunks > 1 and cores // 2 < size.slabs < cores:
        message = Text(
            "{slabs} slabs are too few to fill {cores} cores, but too many to be shared, which stops at {half}.",
            "{slabs} 个通道段填不满 {cores} 个核，却又超过了多核分担的上限 {half}。",
        )
        yield Finding.of(quirks.HALF_CHIP_CLIFF, message, slabs=size.slabs, cores=cores, half=cores // 2)
    once = x.channels * x.reduced * x.element_bytes
    message = Text(
        "x is read twice, once for each output: 2 × {once} = {twice} B. Tiles and their bytes count one pass.",
        "x 被读两遍，每个输出一遍：2 × {once} = {twice} B。分块数及其字节数只按一遍统计。",
    )
    yield Finding.of(quirks.SECOND_PASS, message, once=once, twice=2 * once)
    if key in _SCALING_KEYS:
        yield from _scaling(case, x)


def small_r(x: Reduction, slabs: int, cores: int) -> Iterator[Finding]:
    yield from padding_findings(min(x.channels, templates.SMALL_R_SLAB) * x.after, templates.SMALL_R_SLAB * x.after)
    if slabs < cores:
        message = Text(
            "The tiling data says aSmallCoreLoopCnt = 1 and aBigCoreCnt = 0, where other templates would say "
            "0 and {slabs}. The work is divided in the same way.",
            "tiling data 中 aSmallCoreLoopCnt = 1、aBigCoreCnt = 0，而其他模板会记为 0 和 {slabs}。实际分工相同。",
        )
        yield Finding.of(quirks.SMALL_R_CORE_FIELDS, message, slabs=slabs)


def empty(case: Case) -> Iterator[Finding]:
    if case.api == "aclnn":
        message = Text(
            "aclnn fills the outputs of an empty x with zeros and never launches this kernel; "
            "this plan is what graph mode would do.",
            "x 为空时 aclnn 直接把输出填零，不会启动本 kernel；这里给出的是图模式的切分。",
        )
        yield Finding.of(quirks.ACLNN_SKIPS_EMPTY, message)


def _idle_groups(slabs: Slabs, is_ordered: bool) -> Iterator[Finding]:
    message = Text(
        "{slabs.chunks} chunks in runs of {slabs.run_length} leave {idle} of each slab's {slabs.groups} cores "
        "with nothing.",
        "{slabs.chunks} 个归约段每 {slabs.run_length} 个分给一个核，"
        "每个通道段的 {slabs.groups} 个核中有 {idle} 个分不到。",
    )
    harm = Text(
        " The merge still adds their unwritten workspace rows, so the result is right only if that memory is zero.",
        "合并时仍会加上它们从未写过的 workspace 行，只有那块内存恰好为零，结果才正确。",
    )
    if idle := slabs.idle_groups:
        yield Finding.of(quirks.IDLE_GROUPS, message + harm if is_ordered else message, slabs=slabs, idle=idle)


def _merge_overrun(size: TileSize, groups: int) -> Iterator[Finding]:
    overrun = Text(
        "The merge loads {groups} padded rows, {needed} B, into an input buffer of {room} B and overruns it.",
        "合并要把填充后的 {groups} 行（{needed} B）搬入只有 {room} B 的输入缓冲区，发生越界。",
    )
    skipped = Text(
        "Not one column of {groups} partial sums fits the input buffer of {room} B, "
        "so the merge is skipped and the outputs stay unwritten.",
        "{room} B 的输入缓冲区连一列 {groups} 个部分和都放不下，合并被跳过，输出不会被写入。",
    )
    if (needed := groups * BLOCK_BYTES) > size.input_bytes:
        message = overrun if merge_columns(size, groups) else skipped
        yield Finding.of(quirks.MERGE_OVERRUN, message, groups=groups, needed=needed, room=size.input_bytes)


def _missed_small_r(x: Reduction, ub_bytes: int) -> Iterator[Finding]:
    other_shape = Text(
        "The same memory described as NCHW {shape} would take small_r and be read only once.",
        "同一块内存若描述为 NCHW {shape}，就会走 small_r，只读一遍。",
    )
    unlisted = Text(
        "Rows of {row} are short enough for small_r, but it takes only rows of 1, 3, 10 or 17.",
        "行长 {row} 对 small_r 来说足够短，但它只接受 1、3、10 或 17。",
    )
    if x.before == 1 and x.after <= max(templates.SMALL_R_ROWS) and templates.small_r_bytes(x) <= ub_bytes:
        message = other_shape if x.after in templates.SMALL_R_ROWS else unlisted
        yield Finding.of(quirks.SMALL_R_WHITELIST, message, shape=[1, x.channels, 1, x.after], row=x.after)


def _widening(narrow: TileSize, size: TileSize, cores: int) -> Iterator[Finding]:
    if size.slabs < (before := min(narrow.slabs, cores)):
        message = Text(
            "Slabs of {narrow} would use {before} cores; widened to {size.slab} channels to fill UB, "
            "they use {size.slabs}.",
            "每段 {narrow} 个通道本可用上 {before} 个核；为填满 UB 加宽到 {size.slab} 个通道后，只用 {size.slabs} 个。",
        )
        yield Finding.of(quirks.WIDENING_IDLES_CORES, message, narrow=narrow.slab, before=before, size=size)
    x = size.x
    all_fit = round_up(x.channels, x.block) <= min(size.lanes_that_fit, MAX_WIDENED_SLAB)
    if not x.is_tail_r and size.chunks == 1 and size.slabs > 1 and all_fit:
        message = Text(
            "All {x.channels} channels would fit one slab, but its width is rounded down: {slab} + {rest}.",
            "{x.channels} 个通道本可放进一个通道段，但宽度向下取整，切成了 {slab} + {rest}。",
        )
        yield Finding.of(quirks.WIDENING_ROUNDS_DOWN, message, x=x, slab=size.slab, rest=x.channels - size.slab)


def _scaling(case: Case, x: Reduction) -> Iterator[Finding]:
    bits = (x.reduced - 1).bit_length()
    exponent, values = bits + _SMALLEST_NORMAL_EXPONENT, case.inputs["x"].value
    has_tiny_values = values is None or any(0 < abs(value) < 2.0**exponent for value in values)
    if bits and x.dtype != "float16" and has_tiny_values:  # no float16 is that small
        message = Text(
            "This template scales x by 2^-{bits} while summing, so values below 2^{exponent} can lose bits; "
            "keys 5, 6 and 13 do not scale.",
            "该模板求和时先把 x 乘以 2^-{bits}，小于 2^{exponent} 的值可能丢失精度；key 5、6、13 不缩放。",
        )
        yield Finding.of(quirks.UNEVEN_SCALING, message, bits=bits, exponent=exponent)
