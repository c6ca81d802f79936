"""StridedSlice's tiling on Ascend 950: resolve the masks, fuse axes, choose a template, split."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX, REGISTER_BYTES, SYSTEM_WORKSPACE_BYTES, ceil_div
from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.plan import Gist, Plan
from ascendviz.core.record import Buffer, Decision, Finding, KeyField, Phase
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice import findings, reasons, templates
from ascendviz.operators.strided_slice.choice import Path, ask_about_depth, ask_if_empty, choose_family
from ascendviz.operators.strided_slice.fusion import Axis, Fused, Stage, axes_of, fuse, suffix_products
from ascendviz.operators.strided_slice.inputs import AI_CORE_DTYPES, MAX_RANK
from ascendviz.operators.strided_slice.quirks import UNFOLDS_PAST_RANK
from ascendviz.operators.strided_slice.rules import Selection, select
from ascendviz.operators.strided_slice.schedule import Blocks, Threads
from ascendviz.operators.strided_slice.splits import UB_RESERVE, Split, is_staged, split_of

_THREADS_BY_RANK = (2048, 2048, 2048, 2048, 2048, 2048, 2048, 1024)
_BIG_THREADS_BY_RANK = (2048, 1024, 512, 512, 256, 256, 256, 256)
_FETCH_CODE = -10  # minus the axis, as a begin that the kernel must fetch
_NOT_IN_TWO_DIM = ("inputDims", "rowsOffsetSteps", "blkIndex", "ubIndex")
_SIMT_PARAMETERS = Buffer(
    "simtParamBuf", 128, 1, Text("constants for fast division", "快速除法用的常数"), name_zh="SIMT 参数"
)


@dataclass(frozen=True)
class _Draft:
    """What is settled before the template."""

    case: Case
    selection: Selection
    fused: Fused
    path: Path
    shape_reasons: tuple[Decision, ...]
    remarks: tuple[Finding, ...]

    def plan(self, decisions: Iterable[Decision], remarks: Iterable[Finding] = (), **fields: Any) -> Plan:
        template = self.path.chosen
        return Plan(
            case=self.case,
            outputs={"y": Tensor(self.selection.shape, self.case.inputs["x"].dtype)},
            kernel=template,
            key_fields=(KeyField("template", template.keys[0], f"{template.name}" + Text(": ", "：") + template.when),),
            workspace_bytes=SYSTEM_WORKSPACE_BYTES if fields["block_dim"] else 0,
            decisions=(*self.shape_reasons, *self.path.decisions, *decisions),
            remarks=(*remarks, *self.remarks),
            **fields,
        )


def tile(case: Case) -> Plan:
    selection, axes, stages, fused = _fused(case)
    shape_reasons = tuple(reasons.shape_reasons(selection, axes, stages))
    remarks = tuple(findings.request_findings(case, selection, axes, fused))
    path, split = _route(selection, fused, case)
    draft = _Draft(case, selection, fused, path, shape_reasons, remarks)
    if path.chosen is templates.EMPTY:
        return _empty_plan(draft, case.platform.cores if _is_launched(case) else 0)
    return _simt_plan(draft) if split is None else _dma_plan(draft, split)


def gist(case: Case) -> Gist:
    selection, _, _, fused = _fused(case)
    path, split = _route(selection, fused, case)
    busy = split.used_cores if split else min(case.platform.cores, ceil_div(prod(selection.shape), _threads(fused)))
    return Gist(path.chosen.name, path.chosen.keys[0], busy)


def _is_launched(case: Case) -> bool:
    return case.api == "graph" or case.inputs["x"].size > 0


def _fused(case: Case) -> tuple[Selection, tuple[Axis, ...], list[Stage], Fused]:
    """Return the request, its axes, the stages of their fusion, and the result."""
    selection, x = select(case), case.inputs["x"]
    _check_x(x)
    axes = axes_of(selection)
    stages = fuse(axes, has_run_time_bounds=selection.has_run_time_bounds)
    fused = Fused(stages[-1][1], ELEMENT_BYTES[x.dtype])
    if _is_launched(case) and fused.rank > MAX_RANK:
        raise _too_many_axes(x, fused, was_unfolded=len(stages[0][1]) > len(axes))
    return selection, axes, stages, fused


def _route(selection: Selection, fused: Fused, case: Case) -> tuple[Path, Split | None]:
    """Choose the template. Only those that move data by DMA have a split."""
    path = Path()
    if ask_if_empty(path, selection.shape) or (family := choose_family(path, fused)) == "simt":
        return path, None
    split = split_of(family, fused, case.platform)
    ask_about_depth(path, family, fused.rank, split.depth)
    return path, split


def _threads(fused: Fused) -> int:
    return (_BIG_THREADS_BY_RANK if fused.is_big else _THREADS_BY_RANK)[min(fused.rank, MAX_RANK) - 1]


def _empty_plan(draft: _Draft, block_dim: int) -> Plan:
    phase = Phase(
        Text("Return", "返回"), Text("Each core sees that y is empty.", "各核发现 y 为空。"), range(block_dim)
    )
    return draft.plan(
        [reasons.empty_reason(block_dim)],
        block_dim=block_dim,
        tiling_data={"isEmptyTensor": 1},
        schedule=Threads(draft.selection, draft.fused.element_bytes, draft.case.platform.cores, _THREADS_BY_RANK[0]),
        phases=(phase,) if block_dim else (),
    )


def _simt_plan(draft: _Draft) -> Plan:
    fused, cores = draft.fused, draft.case.platform.cores
    threads = _threads(fused)
    schedule = Threads(draft.selection, fused.element_bytes, cores, threads)
    detail = Text(
        f"Each of {threads:,} threads turns a flat index of y into a position in x, and copies that element.",
        f"{threads:,} 个线程各自把 y 的一维下标换算成 x 中的位置，并拷贝该元素。",
    )
    return draft.plan(
        reasons.thread_reasons(fused, threads, cores),
        findings.thread_findings(fused, threads, cores),
        block_dim=cores,
        tiling_data={
            "isEmptyTensor": 0,
            "inputDims": fused.rank,
            **_begins_and_strides(fused.axes),
            "outputShapeProd": fused.y_steps[:-1],
            "inputShapeProd": fused.x_steps[:-1],
        },
        schedule=schedule,
        buffers=(_SIMT_PARAMETERS,) if fused.is_big else (),
        phases=(Phase(Text("Copy", "拷贝"), detail, range(min(cores, ceil_div(fused.elements, threads)))),),
    )


def _dma_plan(draft: _Draft, split: Split) -> Plan:
    platform = draft.case.platform
    schedule, buffers = _blocks(draft.selection, split), _buffers(split, platform.ub_bytes)
    data = _tiling_data(split, platform.ub_bytes)
    if draft.path.chosen is templates.MOVE_ALIGN_TWO_DIM:
        data = {name: value for name, value in data.items() if name not in _NOT_IN_TWO_DIM}
    unallocated = platform.ub_bytes - sum(buffer.bytes * buffer.copies for buffer in buffers)
    return draft.plan(
        reasons.split_reasons(split, platform),
        findings.split_findings(split, schedule.total_tiles, buffers, platform.ub_bytes),
        block_dim=split.used_cores,
        tiling_data=data,
        schedule=schedule,
        buffers=buffers,
        # vecQue is given all of UB, reserve included.
        ub_reserve=max(0, min(UB_RESERVE, unallocated)) if is_staged(split.family) else 0,
    )


def _blocks(selection: Selection, split: Split) -> Blocks:
    steps, cores, tile_axis = split.fused.y_steps, split.cores, split.tile.axis
    block = cores.factor * steps[cores.axis + 1]
    line = block if tile_axis == cores.axis else steps[tile_axis]
    # An axis with gaps is never merged, so a gather's row is the last axis of x that has several picks.
    gap_axis = max(a for a, count in enumerate(selection.counts) if count > 1) if split.family == "gather" else None
    return Blocks(selection, split.fused.element_bytes, steps[cores.axis], block, line, split.full_tile, gap_axis)


def _begins_and_strides(axes: tuple[Axis, ...]) -> dict[str, tuple[int, ...]]:
    return {
        "begin": tuple(axis.begin if axis.fetched is None else _FETCH_CODE - axis.fetched for axis in axes),
        "strides": tuple(axis.step for axis in axes),
    }


def _tiling_data(split: Split, ub_bytes: int) -> dict[str, Any]:
    fused, cut = split.fused, split.tile
    data = {
        "inputDims": fused.rank,
        "outputShape": fused.counts,
        **_begins_and_strides(fused.axes),
        "inputSteps": fused.x_steps[:-1],
        "rowsOffsetSteps": suffix_products(fused.counts[:-1]),
        "realCoreNum": split.used_cores,
        "blkIndex": split.cores.axis,
        "blkFactor": split.cores.factor,
        "blkTailFactor": split.core_tail,
        "ubIndex": cut.axis,
        "ubFactor": cut.factor,
        "ubTailFactor": cut.tail,
        "ubTailTailFactor": cut.tail_of_tail,
        "ubInLoopSteps": cut.factor * fused.axes[cut.axis].step * fused.x_steps[cut.axis + 1],
        "ubOutLoopSteps": cut.factor * fused.y_steps[cut.axis + 1],
        "ubSize": split.room.out_bytes or ub_bytes,
    }
    if split.family != "burst":
        data["ubSizeInput"] = split.room.in_bytes
    if split.family == "nddma":
        data["nddmaTotalNum"] = data["ubOutLoopSteps"]
    return data


def _buffers(split: Split, ub_bytes: int) -> tuple[Buffer, ...]:
    fused, room = split.fused, split.room
    stored = split.full_tile * fused.element_bytes
    if split.family == "flip":
        return (
            Buffer(
                "inOutQue",
                room.in_bytes,
                2,
                Text("rows of x, swapped in place", "x 的行，原地交换"),
                stored,
                name_zh="输入输出队列",
            ),
        )
    if split.family == "gather":
        rows = split.full_tile // fused.last.picks if split.depth > 1 else 1
        loaded = ((split.full_tile - rows) * abs(fused.last.step) + rows) * fused.element_bytes
        return (
            Buffer(
                "inQue",
                room.in_bytes,
                2,
                Text("rows of x, gaps included", "x 的行，含间隔"),
                loaded,
                name_zh="输入队列",
            ),
            Buffer(
                "outQue",
                room.out_bytes,
                2,
                Text("the gathered tile of y", "gather 得到的 y 分块"),
                stored,
                name_zh="输出队列",
            ),
            Buffer("idxBuf", REGISTER_BYTES, 1, Text("gather indices", "gather 下标"), name_zh="下标表"),
        )
    holds = Text("a tile, loaded and then stored", "一个分块，搬入后直接搬出")
    return (Buffer("vecQue", ub_bytes // 2, 2, holds, min(stored, ub_bytes // 2), name_zh="搬运队列"),)


def _check_x(x: Tensor) -> None:
    if x.dtype not in AI_CORE_DTYPES:
        message = Text(
            f"x is {x.dtype}, which runs on the AI CPU and has no tiling. int64 has the same size and does.",
            f"x 的类型为 {x.dtype}，在 AI CPU 上运行，没有切分。int64 大小相同，且有切分。",
        )
        raise CaseError("x", message)
    if prod(x.shape) > INT64_MAX:
        rule = Text("a shape of fewer than 2⁶³ elements", "元素数少于 2⁶³ 的形状")
        raise must_be("x", list(x.shape), rule, subject="x.shape")


def _too_many_axes(x: Tensor, fused: Fused, *, was_unfolded: bool) -> CaseError:
    message = Text(
        f"This slice of x {list(x.shape)} still has {fused.rank} axes after fusion; the tiling takes at most "
        f"{MAX_RANK}. Slice in two calls.",
        f"x {list(x.shape)} 的这个切片合轴后仍有 {fused.rank} 个轴；切分最多支持 {MAX_RANK} 个。请分两次切片。",
    )
    if was_unfolded and fused.rank == MAX_RANK + 1:
        message += Text(" ", "") + UNFOLDS_PAST_RANK.description
    return CaseError("x", message)
