"""The waste and the upstream quirks that one case meets."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.platform import Platform
from ascendviz.core.record import Finding, Template
from ascendviz.core.text import Text, counted
from ascendviz.operators.bn_training_reduce import quirks, templates
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.search import (
    CACHE_BYTES,
    MAX_WIDENED_SLAB,
    TileSize,
    merge_columns,
)
from ascendviz.operators.bn_training_reduce.tile_reasons import why_not

_SMALLEST_NORMAL_EXPONENT = -126


def no_tile_fits(x: Reduction, last_try: TileSize, platform: Platform) -> CaseError:
    ub_bytes, fused = platform.ub_bytes, last_try.x
    message = Text(
        f"No tile of x {list(x.shape)} fits a UB of {ub_bytes:,} B: ",
        f"x {list(x.shape)} 没有任何分块放得进 {ub_bytes:,} B 的 UB：",
    )
    padded = round_up(fused.row_length, fused.block)
    if ub_bytes <= CACHE_BYTES:
        message += Text(
            f"the kernel's cache alone takes {CACHE_BYTES:,} B. Try ub_bytes=17408 or more.",
            f"仅 kernel 的缓存就要占 {CACHE_BYTES:,} B。请把 ub_bytes 设为 17408 或更大。",
        )
    elif fused.is_tail_r and fused.block <= fused.row_length <= last_try.room < padded:
        below, above = padded - fused.block, last_try.room + 1
        message += Text(
            f"CANN judges that a row of {fused.row_length:,} elements fits the room for {last_try.room:,}, so it never "
            f"splits it, but padded to {padded:,} it does not fit. This is an upstream quirk (measured); "
            f"rows of {below:,} or {above:,} elements work.",
            f"CANN 判定一行 {fused.row_length:,} 个元素放得进容量 {last_try.room:,}，于是不再拆分，"
            f"但填充到 {padded:,} 个后就放不下了。这是上游的特殊行为（实测）；"
            f"行长为 {below:,} 或 {above:,} 时可以切分。",
        )
    else:
        message += Text("even with one channel to a slab, ", "即使每个通道段只有一个通道，") + why_not(
            last_try, ub_bytes
        )
        message += Text(". Try a multiple of 1,024 from 17,408 up.", "。请把 UB 设为不小于 17,408 的 1,024 的倍数。")
    return CaseError("x", message)


def general(
    case: Case, template: Template, schedule: ChunkSchedule, narrow: TileSize, size: TileSize
) -> Iterator[Finding]:
    x, platform = schedule.x, case.platform
    is_ordered = bool(template.keys[0] & templates.DETERMINISTIC_BIT)
    yield from _padding(size.slab * size.chunk, size.lanes * size.padded_chunk)
    yield from _idle_groups(schedule, is_ordered)
    if is_ordered:
        yield from _merge_overrun(size, schedule.groups)
    yield from _missed_small_r(x, platform.ub_bytes)
    yield from _widening(narrow, size, platform)
    yield from _cliff(size, platform.cores)
    once = x.channels * x.reduced * x.element_bytes
    yield Finding.of(
        quirks.SECOND_PASS,
        Text(
            f"x is read twice, once for each output: 2 × {once:,} = {2 * once:,} B. "
            "Tiles and their bytes count one pass.",
            f"x 被读两遍，每个输出一遍：2 × {once:,} = {2 * once:,} B。分块数及其字节数只按一遍统计。",
        ),
    )
    if template.keys[0] in templates.SCALING_KEYS:
        yield from _scaling(case, x)


def small_r(schedule: ChunkSchedule) -> Iterator[Finding]:
    x = schedule.x
    yield from _padding(min(x.channels, schedule.slab) * x.after, schedule.full_tile)
    if (slabs := schedule.slabs) < schedule.cores:
        yield Finding.of(
            quirks.SMALL_R_CORE_FIELDS,
            Text(
                f"The tiling data says aSmallCoreLoopCnt = 1 and aBigCoreCnt = 0, where other templates would say "
                f"0 and {slabs}. The work is divided in the same way.",
                f"tiling data 中 aSmallCoreLoopCnt = 1、aBigCoreCnt = 0，而其他模板会记为 0 和 {slabs}。实际分工相同。",
            ),
        )


def empty(case: Case) -> Iterator[Finding]:
    if case.api == "aclnn":
        yield Finding.of(
            quirks.ACLNN_SKIPS_EMPTY,
            Text(
                "aclnn fills the outputs of an empty x with zeros and never launches this kernel; "
                "this plan is what graph mode would do.",
                "x 为空时 aclnn 直接把输出填零，不会启动本 kernel；这里给出的是图模式的切分。",
            ),
        )


def _padding(elements: int, slots: int) -> Iterator[Finding]:
    if padding := slots - elements:
        yield Finding(
            "padding",
            Text(
                f"The largest tile has {counted(elements, 'element')} in {slots:,} places of UB: "
                f"{padding:,} ({padding / slots:.1%}) are padding.",
                f"最大的分块有 {elements:,} 个元素，在 UB 中占 {slots:,} 个位置："
                f"其中 {padding:,} 个（{padding / slots:.1%}）是填充。",
            ),
        )


def _idle_groups(schedule: ChunkSchedule, is_ordered: bool) -> Iterator[Finding]:
    groups, chunks, run = schedule.groups, schedule.chunks, schedule.run_length
    if not (idle := groups - ceil_div(chunks, run)):
        return
    message = Text(
        f"{chunks:,} chunks in runs of {run:,} leave {idle} of each slab's {groups} cores with nothing.",
        f"{chunks:,} 个归约段每 {run:,} 个分给一个核，每个通道段的 {groups} 个核中有 {idle} 个分不到。",
    )
    if is_ordered:
        message += Text(
            " The merge still adds their unwritten workspace rows, so the result is right only if that memory is zero.",
            "合并时仍会加上它们从未写过的 workspace 行，只有那块内存恰好为零，结果才正确。",
        )
    yield Finding.of(quirks.IDLE_GROUPS, message)


def _merge_overrun(size: TileSize, groups: int) -> Iterator[Finding]:
    if (needed := groups * BLOCK_BYTES) <= size.input_bytes:
        return
    if merge_columns(size, groups):
        message = Text(
            f"The merge loads {groups} padded rows, {needed:,} B, into an input buffer of {size.input_bytes:,} B "
            "and overruns it.",
            f"合并要把填充后的 {groups} 行（{needed:,} B）搬入只有 {size.input_bytes:,} B 的输入缓冲区，发生越界。",
        )
    else:
        message = Text(
            f"Not one column of {groups} partial sums fits the input buffer of {size.input_bytes:,} B, "
            "so the merge is skipped and the outputs stay unwritten.",
            f"{size.input_bytes:,} B 的输入缓冲区连一列 {groups} 个部分和都放不下，合并被跳过，输出不会被写入。",
        )
    yield Finding.of(quirks.MERGE_OVERRUN, message)


def _missed_small_r(x: Reduction, ub_bytes: int) -> Iterator[Finding]:
    if x.before > 1 or x.after > max(templates.SMALL_R_ROWS) or templates.small_r_bytes(x) > ub_bytes:
        return
    if x.after in templates.SMALL_R_ROWS:
        shape = [1, x.channels, 1, x.after]
        message = Text(
            f"The same memory described as NCHW {shape} would take small_r and be read only once.",
            f"同一块内存若描述为 NCHW {shape}，就会走 small_r，只读一遍。",
        )
    else:
        message = Text(
            f"Rows of {x.after} are short enough for small_r, but it takes only rows of 1, 3, 10 or 17.",
            f"行长 {x.after} 对 small_r 来说足够短，但它只接受 1、3、10 或 17。",
        )
    yield Finding.of(quirks.SMALL_R_WHITELIST, message)


def _widening(narrow: TileSize, size: TileSize, platform: Platform) -> Iterator[Finding]:
    x, before = size.x, min(narrow.slabs, platform.cores)
    if size.slabs < before:
        yield Finding.of(
            quirks.WIDENING_IDLES_CORES,
            Text(
                f"Slabs of {narrow.slab} would use {before} cores; widened to {size.slab:,} channels to fill UB, "
                f"they use {size.slabs}.",
                f"每段 {narrow.slab} 个通道本可用上 {before} 个核；为填满 UB 加宽到 {size.slab:,} 个通道后，"
                f"只用 {size.slabs} 个。",
            ),
        )
    all_fit = round_up(x.channels, x.block) <= min(size.lanes_that_fit(platform.ub_bytes), MAX_WIDENED_SLAB)
    if not x.is_tail_r and size.chunks == 1 and size.slabs > 1 and all_fit:
        rest = x.channels - size.slab
        yield Finding.of(
            quirks.WIDENING_ROUNDS_DOWN,
            Text(
                f"All {x.channels:,} channels would fit one slab, but its width is rounded down: "
                f"{size.slab:,} + {rest}.",
                f"{x.channels:,} 个通道本可放进一个通道段，但宽度向下取整，切成了 {size.slab:,} + {rest}。",
            ),
        )


def _cliff(size: TileSize, cores: int) -> Iterator[Finding]:
    if size.chunks > 1 and cores // 2 < size.slabs < cores:
        yield Finding.of(
            quirks.HALF_CHIP_CLIFF,
            Text(
                f"{size.slabs} slabs are too few to fill {cores} cores, but too many to be shared, "
                f"which stops at {cores // 2}.",
                f"{size.slabs} 个通道段填不满 {cores} 个核，却又超过了多核分担的上限 {cores // 2}。",
            ),
        )


def _scaling(case: Case, x: Reduction) -> Iterator[Finding]:
    bits = (x.reduced - 1).bit_length()
    exponent, values = bits + _SMALLEST_NORMAL_EXPONENT, case.inputs["x"].value
    has_tiny_values = values is None or any(0 < abs(value) < 2.0**exponent for value in values)
    if bits and x.dtype != "float16" and has_tiny_values:  # no float16 is that small
        yield Finding.of(
            quirks.UNEVEN_SCALING,
            Text(
                f"This template scales x by 2^-{bits} while summing, so values below 2^{exponent} can lose bits; "
                "keys 5, 6 and 13 do not scale.",
                f"该模板求和时先把 x 乘以 2^-{bits}，小于 2^{exponent} 的值可能丢失精度；key 5、6、13 不缩放。",
            ),
        )
