"""The plan that CANN's host code makes for a reduction on Ascend 950."""

from math import prod
from typing import Any

from ascendviz.core.arithmetic import BLOCK_BYTES, INT64_MAX, SYSTEM_WORKSPACE_BYTES, ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be
from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer, Template
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce import findings, phases, reasons, templates, tile_reasons
from ascendviz.operators.bn_training_reduce.rules import Reduction, infer, validate
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule, SlabSchedule
from ascendviz.operators.bn_training_reduce.search import (
    CACHE_BYTES,
    SUM_BYTES,
    Fused,
    TileSize,
    cores_per_slab,
    search,
)

_AXIS_SLOTS = 9
_FIELDS = """axisNum axisShape axisStride aLoopCntTotal aSplitChunkCnt aBigCoreLoopCnt aSmallCoreLoopCnt aBigCoreCnt
usedCoreNum aSplitAxisIdx rSplitAxisIdx aUbFactor aUbFactorAlign rUbFactor rUbFactorAlign innerAProd innerAProdAlign
innerRProd innerRProdAlign rLoopCntTotal preReduceUbSize postReduceUbSize tmpBufUbSize cacheBufUbSize rGroupCnt"""
_BLANK = dict.fromkeys(_FIELDS.split(), 0) | dict.fromkeys(("axisShape", "axisStride"), (0,) * _AXIS_SLOTS)


def tile(case: Case) -> Plan:
    x = validate(case)
    if max(x.shape) > INT64_MAX:
        raise must_be("x", list(x.shape), Text("made of sizes below 2^63", "小于 2^63 的尺寸"), subject="x.shape")
    if templates.is_small_r(x, case.platform.ub_bytes):
        return _small_r(case, x)
    if not x.channels:
        return _empty_a(case, x)
    return _general(case, x) if x.reduced else _empty_r(case, x)


def _plan(case: Case, template: Template, fields: dict[str, Any], *, partial_sums: int = 0, **record: Any) -> Plan:
    return Plan(
        case=case,
        outputs=infer(case),
        kernel=template,
        key_fields=templates.key_fields(template),
        block_dim=fields.get("usedCoreNum", 1),
        workspace_bytes=SYSTEM_WORKSPACE_BYTES + SUM_BYTES * partial_sums,
        tiling_data=_BLANK | fields,
        **record,
    )


def _deal_fields(slabs: int, cores: int) -> dict[str, int]:
    return {
        "aLoopCntTotal": slabs,
        "aSplitChunkCnt": slabs,
        "aBigCoreLoopCnt": ceil_div(slabs, cores),
        "aSmallCoreLoopCnt": slabs // cores,
        "aBigCoreCnt": slabs % cores,
        "usedCoreNum": min(slabs, cores),
    }


def _axis_fields(sizes: tuple[int, ...]) -> dict[str, Any]:
    spare = _AXIS_SLOTS - len(sizes)
    strides = tuple(prod(sizes[axis + 1 :]) for axis in range(len(sizes)))
    return {"axisNum": len(sizes), "axisShape": sizes + (1,) * spare, "axisStride": strides + (0,) * spare}


def _general(case: Case, x: Reduction) -> Plan:
    platform, fused = case.platform, Fused.of(x)
    if (total := x.channels * x.reduced * x.element_bytes) > INT64_MAX:
        rule = Text(f"below 2^63 bytes, not {total:,}", f"小于 2^63 字节的张量，而不是 {total:,} 字节")
        raise must_be("x", list(x.shape), rule)
    found = search(fused, platform)
    if (size := found.size) is None or (narrow := found.narrow) is None:
        raise findings.no_tile_fits(x, found.failed[-1], platform)
    groups = cores_per_slab(size, platform.cores)
    is_ordered = groups > 1 and case.attrs["deterministic"]
    family = "deterministic_group" if is_ordered else "group" if groups > 1 else "normal"
    template = templates.GENERAL[family, "r" if fused.is_tail_r else "a"]
    schedule = ChunkSchedule(
        x, platform.cores, size.slab, fused.row_length, size.chunk_rows, size.chunk_columns, groups
    )
    fields = _axis_fields(fused.sizes) | _deal_fields(size.slabs, platform.cores) | _size_fields(size)
    if groups > 1:
        fields |= {"usedCoreNum": size.slabs * groups, "rGroupCnt": groups}
    return _plan(
        case,
        template,
        fields,
        partial_sums=groups * x.channels if is_ordered else 0,
        schedule=schedule,
        decisions=(
            *reasons.general_path(case, x, size, groups),
            *tile_reasons.general_tile(found.failed, narrow, size, platform),
            *tile_reasons.general_cores(size, schedule, is_ordered),
        ),
        buffers=_general_buffers(size),
        phases=phases.general(size, schedule, fields["usedCoreNum"], is_ordered),
        remarks=tuple(findings.general(case, template, schedule, narrow, size)),
    )


def _size_fields(size: TileSize) -> dict[str, int]:
    x, by_rows = size.x, size.cut == "rows"
    # A single slab narrower than the try's width is recorded on the leading axis of size 1.
    on_dummy_axis = not x.is_tail_r and x.channels < size.width
    return {
        "aSplitAxisIdx": 0 if on_dummy_axis or x.pattern == "AR" else 2,
        "rSplitAxisIdx": len(x.sizes) - 1 if size.cut == "within_rows" else 1,
        "aUbFactor": 1 if on_dummy_axis else size.slab,
        "aUbFactorAlign": 1 if on_dummy_axis else size.lanes,
        "innerAProd": x.channels if on_dummy_axis else 1,
        "innerAProdAlign": size.lanes if on_dummy_axis else 1,
        "rUbFactor": size.factor,
        "rUbFactorAlign": size.factor if by_rows else size.padded_columns,
        "innerRProd": size.chunk_columns if by_rows else 1,
        "innerRProdAlign": size.padded_columns if by_rows else 1,
        "rLoopCntTotal": size.chunks,
        "preReduceUbSize": size.input_bytes,
        "postReduceUbSize": size.output_bytes,
        "tmpBufUbSize": size.work_bytes,
        "cacheBufUbSize": CACHE_BYTES,
    }


def _general_buffers(size: TileSize) -> tuple[Buffer, ...]:
    elements = size.slab * size.chunk
    loaded = Text("One tile of x, as loaded.", "刚搬入的一个 x 分块。")
    widened = Text("Two tiles that are about to be added, as float32.", "即将相加的两个分块（float32）。")
    tree = Text("The summation tree's partial sums; always 16 KiB.", "求和树各层的部分和，固定为 16 KiB。")
    result = Text("One sum for each channel of the slab.", "通道段内每个通道的和。")
    return (
        Buffer("input queue", size.input_bytes, 2, loaded, elements * size.x.element_bytes, name_zh="输入队列"),
        Buffer("work slots", size.work_bytes, 2, widened, elements * SUM_BYTES, name_zh="工作区"),
        Buffer("cache tree", CACHE_BYTES, 1, tree, name_zh="求和树缓存"),
        Buffer("output queue", size.output_bytes, 1, result, size.slab * SUM_BYTES, name_zh="输出队列"),
    )


def _small_r(case: Case, x: Reduction) -> Plan:
    slab, cores, sums = templates.SMALL_R_SLAB, case.platform.cores, templates.SMALL_R_SUM_BYTES
    schedule = ChunkSchedule(x, cores, slab, x.after, 1, x.after, outputs_per_pass=2)
    used, filled, row_bytes = min(schedule.slabs, cores), min(slab, x.channels), x.after * x.element_bytes
    fields = _axis_fields((x.channels, x.after)) | _deal_fields(schedule.slabs, used)
    fields |= dict.fromkeys(("innerAProd", "innerAProdAlign", "innerRProd", "innerRProdAlign"), 1)
    fields |= {"rSplitAxisIdx": 1, "rLoopCntTotal": 1, "rUbFactor": x.after, "rUbFactorAlign": x.after}
    fields |= {"aUbFactor": slab, "aUbFactorAlign": slab}
    fields |= {"preReduceUbSize": slab * row_bytes, "postReduceUbSize": sums, "tmpBufUbSize": sums}
    return _plan(
        case,
        templates.SMALL_R,
        fields,
        schedule=schedule,
        decisions=(*reasons.early_path(case, x), tile_reasons.small_r_tile(x), tile_reasons.dealt(schedule)),
        buffers=(
            Buffer(
                "input",
                slab * row_bytes,
                1,
                Text("One slab of x, transposed.", "x 的一个通道段，已转置。"),
                filled * row_bytes,
                name_zh="输入",
            ),
            Buffer("sum", sums, 1, Text("The slab's sums.", "该通道段的和。"), filled * SUM_BYTES, name_zh="和"),
            Buffer(
                "square sum",
                sums,
                1,
                Text("The slab's sums of squares.", "该通道段的平方和。"),
                filled * SUM_BYTES,
                name_zh="平方和",
            ),
        ),
        phases=phases.small_r(x.after, used),
        remarks=tuple(findings.small_r(schedule)),
    )


def _empty_r(case: Case, x: Reduction) -> Plan:
    cores, ub_bytes = case.platform.cores, case.platform.ub_bytes
    # A core gets at least 4 KiB of zeros, and a tile at most 64 KiB.
    limits = (max(1024, ceil_div(x.channels, cores)), 16_384, ub_bytes // SUM_BYTES, x.channels)
    if not (slab := min(limits)):
        rule = Text("at least 4, to hold one float32 zero", "不小于 4 的数，才放得下一个 float32 零")
        raise must_be("ub_bytes", ub_bytes, rule)
    schedule = SlabSchedule(x, cores, slab)
    zeros = Buffer(
        "zeros",
        round_up(SUM_BYTES * slab, BLOCK_BYTES),
        1,
        Text("One slab of zeros.", "一个通道段的零。"),
        SUM_BYTES * slab,
        name_zh="零值",
    )
    fields: dict[str, Any] = _deal_fields(schedule.slabs, cores)
    fields |= {
        "axisShape": (x.channels,) + (0,) * (_AXIS_SLOTS - 1),
        "aUbFactor": slab,
        "postReduceUbSize": zeros.bytes,
    }
    return _plan(
        case,
        templates.EMPTY_R,
        fields,
        schedule=schedule,
        decisions=(*reasons.early_path(case, x), tile_reasons.zeros_tile(limits), tile_reasons.dealt(schedule)),
        buffers=(zeros,),
        phases=phases.empty_r(fields["usedCoreNum"]),
        remarks=tuple(findings.empty(case)),
    )


def _empty_a(case: Case, x: Reduction) -> Plan:
    return _plan(
        case,
        templates.EMPTY_A,
        {},
        schedule=SlabSchedule(x, case.platform.cores, 1),
        decisions=(*reasons.early_path(case, x), tile_reasons.NO_WORK),
        phases=phases.EMPTY_A,
        remarks=tuple(findings.empty(case)),
    )
