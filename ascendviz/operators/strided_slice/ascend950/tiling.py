"""StridedSlice's tiling on Ascend 950: resolve the masks, fuse axes, choose a template, split."""

from functools import partial
from math import prod
from typing import Any

from ascendviz.core.access import Access, Follows
from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.case import Case, Tensor
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.deals import Deal, Turns
from ascendviz.core.deferred import made
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.grid import Grid
from ascendviz.core.platform import Platform
from ascendviz.core.record import Buffer, KeyField, Phase, Template
from ascendviz.core.text import Text, joined
from ascendviz.core.tiling import OPS_MATH, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.strided_slice.ascend950 import cases, findings, quirks, split_words, templates, words
from ascendviz.operators.strided_slice.ascend950.choice import Method, choose_method, choose_template
from ascendviz.operators.strided_slice.ascend950.fusion import Fused, axes_of, fuse, suffix_products
from ascendviz.operators.strided_slice.ascend950.splits import REARRANGING, UB_RESERVE, Splits, split
from ascendviz.operators.strided_slice.inputs import AI_CORE_DTYPES, MAX_RANK
from ascendviz.operators.strided_slice.rules import Selection, select

_THREADS_BY_RANK = (2048, 2048, 2048, 2048, 2048, 2048, 2048, 1024)
_BIG_THREADS_BY_RANK = (2048, 1024, 512, 512, 256, 256, 256, 256)
_FETCH_CODE = -10  # minus the axis, as a begin that the kernel must fetch
_NOT_IN_TWO_DIM = ("inputDims", "rowsOffsetSteps", "blkIndex", "ubIndex")


def tile(case: Case, trace: Trace) -> Choice:
    selection, x = select(case), case.inputs["x"]
    _check_x(x)
    is_launched, shape = case.api == "graph" or 0 not in x.shape, list(selection.shape)
    trace.note(words.SLICE, selection=selection, shape=shape)
    # CANN fuses the axes of an empty y too, and may refuse it for that, but those steps explain nothing.
    fused = _fused(Trace() if 0 in shape else trace, selection, x, is_launched)
    if trace.ask(words.IS_EMPTY, 0 in shape, shape=shape):
        choice = _empty(trace, selection, case.platform.cores, is_launched)
    elif isinstance(method := choose_method(trace, fused), Template):
        choice = _by_threads(trace, selection, method, fused, case.platform.cores)
    else:
        choice = _by_dma(trace, selection, method, fused, case.platform)
    template, own_findings = choice.template, choice.findings
    choice.outputs, choice.details = {"y": Tensor(selection.shape, x.dtype)}, selection
    choice.findings = lambda: (*made(own_findings), *findings.of_request(case, selection, fused))
    choice.key_fields = lambda: [KeyField("template", choice.key, template.name + Text(": ", "：") + template.when)]
    return choice


def _accesses(selection: Selection, deal: Deal, loads_gaps: bool = False) -> list[Access]:
    # An axis with gaps is never merged, so a gather's row is the last axis of x that has several picks.
    gap_axis = max(axis for axis, span in enumerate(selection.ranges) if span[1:]) if loads_gaps else None
    sources = Follows(lambda boxes: [selection.sources(box, gap_axis) for box in boxes], selection.targets)
    return [Access("x", sources), Access("y", deal.grid.names)]


def _fused(trace: Trace, selection: Selection, x: Tensor, is_launched: bool) -> Fused:
    axes, was_unfolded = axes_of(selection), False
    for name, after in fuse(axes, has_run_time_bounds=selection.has_run_time_bounds):
        if after != axes:
            trace.note(words.FUSIONS[name], before=axes, after=after)
        axes, was_unfolded = after, was_unfolded or len(after) > len(axes)
    if is_launched and len(axes) > MAX_RANK:
        message = Text(
            "This slice of x {shape} still has {rank} axes after fusion; the tiling takes at most {most}. "
            "Slice in two calls.",
            "x {shape} 的这个切片合轴后仍有 {rank} 个轴；切分最多支持 {most} 个。请分两次切片。",
        ).format(shape=list(x.shape), rank=len(axes), most=MAX_RANK)
        notes = [quirks.UNFOLDS_PAST_RANK.description] * (was_unfolded and len(axes) == MAX_RANK + 1)
        raise CaseError("x", joined(Text(" ", ""), [message, *notes]))
    trace.note(words.FUSED_AXES, fused=(fused := Fused.of(axes, ELEMENT_BYTES[x.dtype])))
    return fused


def _empty(trace: Trace, selection: Selection, cores: int, is_launched: bool) -> Choice:
    launched, deal = cores if is_launched else 0, Turns(Grid(element=(0, 1)), cores)
    trace.note(split_words.EMPTY_LAUNCH if is_launched else split_words.NO_LAUNCH, cores=launched)
    return Choice(
        template=templates.EMPTY,
        key=templates.EMPTY.keys[0],
        deal=deal,
        accesses=partial(_accesses, selection, deal),
        block_dim=launched,
        tiling_data={"isEmptyTensor": 1},
        workspace_bytes=None if is_launched else 0,
        phases=[Phase(*templates.RETURN_PHASE, range(cores))] * is_launched,
    )


def _by_threads(trace: Trace, selection: Selection, template: Template, fused: Fused, cores: int) -> Choice:
    is_big, (phase, detail) = template is templates.SIMT_BIG_SHAPE, templates.COPY_PHASE
    threads = (_BIG_THREADS_BY_RANK if is_big else _THREADS_BY_RANK)[fused.rank - 1]
    deal = Turns(Grid(element=(fused.elements, threads)), cores)
    trace.note(split_words.THREADS, rank=fused.rank, threads=threads)
    trace.note(split_words.TURNS, elements=fused.elements, threads=threads, deal=deal)
    products = {"outputShapeProd": fused.y_steps[:-1], "inputShapeProd": fused.x_steps[:-1]}
    return Choice(
        template=template,
        key=template.keys[0],
        deal=deal,
        accesses=partial(_accesses, selection, deal),
        block_dim=cores,
        tiling_data=lambda: {"isEmptyTensor": 0, "inputDims": fused.rank, **_begins_and_strides(fused), **products},
        buffers=lambda: [_buffer("simtParamBuf", 128, 1)] * is_big,
        phases=lambda: [Phase(phase, detail.format(threads=threads), range(deal.busy))],
        findings=partial(findings.of_threads, fused, threads, cores, is_big),
    )


def _by_dma(trace: Trace, selection: Selection, method: Method, fused: Fused, platform: Platform) -> Choice:
    # The splits come before the last questions about the template, but are easier to read after them.
    tile_trace, core_trace = Trace(), Trace()
    splits = split(tile_trace, core_trace, method, fused, platform)
    template = choose_template(trace, method, fused.rank, splits.tile.axis)
    trace.include(tile_trace)
    trace.include(core_trace)
    capacity, ub_bytes = splits.capacity, platform.ub_bytes
    if template is templates.FLIP and not any(length > 1 for _, length in splits.reversed_axes()):
        template = templates.FLIP_WITHOUT_SWAPS
    ub_reserve = 0  # vecQue is given all of UB, reserve included
    if method in REARRANGING:
        others = 2 * capacity.out_bytes + ASCEND_950.register_bytes if method == "gather" else 0
        ub_reserve = max(0, min(UB_RESERVE, ub_bytes - 2 * capacity.in_bytes - others))
    return Choice(
        template=template,
        key=template.keys[0],
        deal=(deal := splits.deal()),
        accesses=partial(_accesses, selection, deal, method == "gather"),
        tiling_data=partial(_tiling_data, template, splits, ub_bytes),
        buffers=partial(_buffers, splits, ub_bytes),
        ub_reserve=ub_reserve,
        findings=lambda: findings.of_splits(splits, _buffers(splits, ub_bytes), ub_bytes),
    )


def _begins_and_strides(fused: Fused) -> dict[str, tuple[int, ...]]:
    return {
        "begin": tuple(axis.begin if axis.fetched is None else _FETCH_CODE - axis.fetched for axis in fused.axes),
        "strides": tuple(axis.step for axis in fused.axes),
    }


def _tiling_data(template: Template, splits: Splits, ub_bytes: int) -> dict[str, Any]:
    method, fused, capacity, cores, cut = splits
    data = {
        "inputDims": fused.rank,
        "outputShape": fused.counts,
        **_begins_and_strides(fused),
        "inputSteps": fused.x_steps[:-1],
        "rowsOffsetSteps": suffix_products(fused.counts[:-1]),
        "realCoreNum": cores.used,
        "blkIndex": cores.axis,
        "blkFactor": cores.factor,
        "blkTailFactor": cores.tail,
        "ubIndex": cut.axis,
        "ubFactor": cut.factor,
        "ubTailFactor": cut.tail,
        "ubTailTailFactor": cut.tail_of_tail,
        "ubInLoopSteps": cut.factor * fused.axes[cut.axis].step * fused.x_steps[cut.axis + 1],
        "ubOutLoopSteps": cut.factor * fused.y_steps[cut.axis + 1],
        "ubSize": capacity.out_bytes or ub_bytes,
    }
    if method != "burst":
        data["ubSizeInput"] = capacity.in_bytes
    if method == "nddma":
        data["nddmaTotalNum"] = data["ubOutLoopSteps"]
    left_out = _NOT_IN_TWO_DIM if template is templates.MOVE_ALIGN_TWO_DIM else ()
    return {name: value for name, value in data.items() if name not in left_out}


def _buffer(name: str, size: int, copies: int, data_bytes: int | None = None) -> Buffer:
    name_zh, holds = templates.BUFFERS[name]
    return Buffer(name, size, copies, holds, data_bytes, name_zh=name_zh)


def _buffers(splits: Splits, ub_bytes: int) -> list[Buffer]:
    fused, capacity, stored = splits.fused, splits.capacity, splits.full_tile * splits.fused.element_bytes
    if splits.method == "flip":
        return [_buffer("inOutQue", capacity.in_bytes, 2, stored)]
    if splits.method != "gather":
        return [_buffer("vecQue", ub_bytes // 2, 2, min(stored, ub_bytes // 2))]
    rows = max(1, splits.full_tile // fused.last.picks)
    return [
        _buffer(
            "inQue", capacity.in_bytes, 2, ((splits.full_tile - rows) * fused.row_step + rows) * fused.element_bytes
        ),
        _buffer("outQue", capacity.out_bytes, 2, stored),
        _buffer("idxBuf", ASCEND_950.register_bytes, 1),
    ]


def _check_x(x: Tensor) -> None:
    if x.dtype not in AI_CORE_DTYPES:
        message = Text(
            "x is {dtype}, which runs on the AI CPU and has no tiling. int64 has the same size and does.",
            "x 的类型为 {dtype}，在 AI CPU 上运行，没有切分。int64 大小相同，且有切分。",
        )
        raise CaseError("x", message.format(dtype=x.dtype))
    if prod(x.shape) > INT64_MAX:
        rule = Text("a shape of fewer than 2⁶³ elements", "元素数少于 2⁶³ 的形状")
        raise must_be("x", list(x.shape), rule, subject="x.shape")


TILING = Tiling(
    tile=tile,
    templates=templates.TEMPLATES,
    families=("950",),
    source=OPS_MATH,
    quirks=quirks.QUIRKS,
    probes=cases.probes,
)
