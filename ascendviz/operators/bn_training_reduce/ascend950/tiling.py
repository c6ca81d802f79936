"""The plan that CANN's host code makes for BNTrainingReduce on Ascend 950."""

from collections.abc import Iterator
from math import prod
from typing import Any

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import BLOCK_BYTES, INT64_MAX, ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.errors import must_be
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, Template
from ascendviz.core.splits import Split
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.bn_training_reduce.ascend950 import cases, findings, quirks, templates, words
from ascendviz.operators.bn_training_reduce.ascend950.search import SUM_BYTES, Fused, TileSize, merge_piece, search
from ascendviz.operators.bn_training_reduce.ascend950.templates import buffer
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction, validate
from ascendviz.operators.reduction.slabs import CACHE_BYTES, Slabs, cores_per_slab
from ascendviz.operators.reduction.words import CHANNEL_SLAB, GROUPS

_AXIS_SLOTS = 9
_FIELDS = """axisNum axisShape axisStride aLoopCntTotal aSplitChunkCnt aBigCoreLoopCnt aSmallCoreLoopCnt aBigCoreCnt
usedCoreNum aSplitAxisIdx rSplitAxisIdx aUbFactor aUbFactorAlign rUbFactor rUbFactorAlign innerAProd innerAProdAlign
innerRProd innerRProdAlign rLoopCntTotal preReduceUbSize postReduceUbSize tmpBufUbSize cacheBufUbSize rGroupCnt"""
_BLANK = dict.fromkeys(_FIELDS.split(), 0) | dict.fromkeys(("axisShape", "axisStride"), (0,) * _AXIS_SLOTS)


def tile(case: Case, trace: Trace) -> Choice:
    x, ub_bytes = validate(case), case.platform.ub_bytes
    if max(x.shape) > INT64_MAX:
        raise must_be("x", list(x.shape), Text("made of sizes below 2^63", "小于 2^63 的尺寸"), subject="x.shape")
    trace.note(words.SIZES, x=x)
    if trace.ask(words.HAS_NO_CHANNELS, x.channels == 0, x=x):
        trace.note(words.NO_WORK)
        choice = _choice(x, templates.EMPTY_A, Slabs.whole(Grid(channel=(0, 1)), Grid(), Split.balanced(0, 1)))
        choice.block_dim, choice.tiling_data = 1, _BLANK
        choice.phases, choice.findings = templates.EMPTY_A_PHASES, lambda: findings.empty(case)
        return choice
    is_image = (x.format, len(x.shape), x.shape[0]) == ("NCHW", 4, 1)
    if trace.ask(words.HAS_SHORT_ROWS, is_image and x.after in templates.SMALL_R_ROWS, x=x, is_image=is_image):
        need = templates.small_r_bytes(x)
        if trace.ask(words.SMALL_R_FITS, need <= ub_bytes, x=x, need=need, ub=ub_bytes):
            return _small_r(case, x, trace)
    if trace.ask(words.HAS_NO_TERMS, x.reduced == 0, x=x):
        return _empty_r(case, x, trace)
    return _general(case, x, trace)


def _general(case: Case, x: Reduction, trace: Trace) -> Choice:
    cores, fused = case.platform.cores, Fused.of(x)
    if (total := x.channels * x.reduced * x.element_bytes) > INT64_MAX:
        rule = Text(f"below 2^63 bytes, not {total:,}", f"小于 2^63 字节的张量，而不是 {total:,} 字节")
        raise must_be("x", list(x.shape), rule)
    sizes = list(fused.sizes)
    is_tail_r = trace.ask(words.IS_TAIL_R, fused.is_tail_r, x=fused, pattern="ARAR"[: len(sizes)], sizes=sizes)
    narrow, size = search(fused, is_tail_r, case, trace)

    kept = Grid(channel=(x.channels, size.slab))
    reduced = Grid(row=(fused.rows, size.chunk_rows), column=(fused.row_length, size.chunk_columns))
    count, chunks, half, workspace = kept.count, reduced.count, cores // 2, ASCEND_950.workspace_bytes
    if trace.ask(words.SHARES_SLABS, count <= half and chunks > 1, slabs=count, chunks=chunks, cores=cores, half=half):
        groups, sharing, is_asked = cores_per_slab(count, chunks, cores), "group", case.attrs["deterministic"]
        partial_sums = SUM_BYTES * groups * x.channels
        facts = {"deterministic": is_asked, "groups": groups, "channels": x.channels, "size": partial_sums}
        if trace.ask(words.IS_ORDERED, is_asked, **facts):
            sharing, workspace = "deterministic_group", workspace + partial_sums
        slabs, used = Slabs.shared(kept, reduced, groups), count * groups
        trace.note(GROUPS, slabs=slabs, cores=cores, groups=groups, block_dim=used, noun=CHANNEL_SLAB)
        group_fields = {"usedCoreNum": used, "rGroupCnt": groups}
    else:
        sharing, slabs, used, group_fields = "normal", _dealt(kept, reduced, cores, trace), min(count, cores), {}

    choice = _choice(x, templates.GENERAL[sharing, "r" if is_tail_r else "a"], slabs)
    choice.block_dim, choice.workspace_bytes = used, workspace
    choice.tiling_data = lambda: _fields(count, cores) | _axis_fields(fused.sizes) | _size_fields(size) | group_fields
    choice.buffers = lambda: _general_buffers(size)
    choice.phases = lambda: templates.general_phases(sharing, slabs, used, merge_piece(size, slabs.groups))
    choice.findings = lambda: findings.general(case, x, choice.key, slabs, narrow, size)
    return choice


def _small_r(case: Case, x: Reduction, trace: Trace) -> Choice:
    slab, sums, cores = templates.SMALL_R_SLAB, templates.SMALL_R_SUM_BYTES, case.platform.cores
    trace.note(words.SMALL_R_SLAB, channels=x.channels, slab=slab)
    slabs = _dealt(Grid(channel=(x.channels, slab)), Grid(row=(1, 1), column=(x.after, x.after)), cores, trace)
    used, filled, row_bytes = min(slabs.count, cores), min(slab, x.channels), x.after * x.element_bytes
    fields = _fields(slabs.count, used) | _axis_fields((x.channels, x.after))
    fields |= dict.fromkeys(("innerAProd", "innerAProdAlign", "innerRProd", "innerRProdAlign"), 1)
    fields |= {"rSplitAxisIdx": 1, "rLoopCntTotal": 1, "rUbFactor": x.after, "rUbFactorAlign": x.after}
    fields |= {"aUbFactor": slab, "aUbFactorAlign": slab}
    choice = _choice(x, templates.SMALL_R, slabs)
    choice.tiling_data = fields | {"preReduceUbSize": slab * row_bytes, "postReduceUbSize": sums, "tmpBufUbSize": sums}
    choice.buffers = lambda: (
        buffer("input", slab * row_bytes, filled * row_bytes),
        buffer("sum", sums, filled * SUM_BYTES),
        buffer("square sum", sums, filled * SUM_BYTES),
    )
    choice.phases = lambda: templates.small_r_phases(x.after, used)
    choice.findings = lambda: findings.small_r(x, slabs.count, cores)
    return choice


def _empty_r(case: Case, x: Reduction, trace: Trace) -> Choice:
    cores, ub_bytes = case.platform.cores, case.platform.ub_bytes
    # A core gets at least 4 KiB of zeros, and a tile at most 64 KiB.
    limits = (max(1024, ceil_div(x.channels, cores)), 16_384, ub_bytes // SUM_BYTES, x.channels)
    if not (slab := min(limits)):
        rule = Text("at least 4, to hold one float32 zero", "不小于 4 的数，才放得下一个 float32 零")
        raise must_be("ub_bytes", ub_bytes, rule)
    trace.note(words.ZEROS_SLAB, limits=limits, channels=x.channels, slab=slab)
    slabs, size = (
        _dealt(Grid(channel=(x.channels, slab)), Grid(), cores, trace),
        round_up(SUM_BYTES * slab, BLOCK_BYTES),
    )
    shape = (x.channels,) + (0,) * (_AXIS_SLOTS - 1)
    choice = _choice(x, templates.EMPTY_R, slabs)
    choice.tiling_data = _fields(slabs.count, cores) | {"axisShape": shape, "aUbFactor": slab, "postReduceUbSize": size}
    choice.buffers = [buffer("zeros", size, SUM_BYTES * slab)]
    choice.phases = lambda: templates.empty_r_phases(min(slabs.count, cores))
    choice.findings = lambda: findings.empty(case)
    return choice


def _dealt(kept: Grid, reduced: Grid, cores: int, trace: Trace) -> Slabs:
    trace.note(words.DEALT, slabs=kept.count, cores=cores, used=min(kept.count, cores))
    return Slabs.whole(kept, reduced, Split.balanced(kept.count, cores))


def _choice(x: Reduction, template: Template, slabs: Slabs) -> Choice:
    """Return the part of a choice that all templates make in the same way."""
    return Choice(
        template=template,
        key=template.keys[0],
        deal=slabs.deal,
        accesses=lambda: _accesses(x, template, slabs),
        workspace_bytes=ASCEND_950.workspace_bytes,
        owned="x",
        axes=lambda: _axes(x, slabs),
        key_fields=lambda: templates.key_fields(template),
        details=slabs,
    )


def _accesses(x: Reduction, template: Template, slabs: Slabs) -> Iterator[Access]:
    """Bytes count one pass over the tiles, in which only small_r stores both outputs."""
    if x.channels and x.reduced:
        yield Access("x", ("row", "channel", "column"))
    yield Access("sum", ("channel",), combine="sum", traffic=slabs.stored_bytes)
    yield Access(
        "square_sum", ("channel",), combine="sum", traffic=None if template == templates.SMALL_R else lambda _: 0
    )


def _axes(x: Reduction, slabs: Slabs) -> Iterator[Axes]:
    """Tiles cut the channels and the outermost reduced axis first, so those show them best, unless images are cut."""
    rank, channel = len(x.shape), x.channel_axis
    reduced = [axis for axis in range(rank) if axis != channel]
    outermost = next((axis for axis in reduced if x.shape[axis] > 1), reduced[0])
    cuts_images = rank - channel > 2 and prod(slabs.reduced.counts[1:]) > 1
    yield Axes("x", x.shape, x.axis_names, (rank - 2, rank - 1) if cuts_images else tuple(sorted((outermost, channel))))
    yield from (Axes(name, (x.channels,), ("C",), (0,)) for name in OUTPUTS)


def _fields(slabs: int, cores: int) -> dict[str, Any]:
    return _BLANK | {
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


def _size_fields(size: TileSize) -> dict[str, int]:
    x, by_rows = size.x, size.cut == "rows"
    # A single slab narrower than the try's width is recorded on the leading axis of size 1.
    on_dummy_axis = not x.is_tail_r and x.channels < size.width
    return {
        "aSplitAxisIdx": 0 if on_dummy_axis or len(x.sizes) == 2 else 2,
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


def _general_buffers(size: TileSize) -> Iterator[Buffer]:
    elements = size.slab * size.chunk
    yield buffer("input queue", size.input_bytes, elements * size.x.element_bytes, copies=2)
    yield buffer("work slots", size.work_bytes, elements * SUM_BYTES, copies=2)
    yield buffer("cache tree", CACHE_BYTES)
    yield buffer("output queue", size.output_bytes, size.slab * SUM_BYTES)


TILING = Tiling(
    tile=tile,
    templates=templates.TEMPLATES,
    families=("950",),
    source=f"{OPS_NN}, with pull request 9089",
    quirks=quirks.QUIRKS,
    probes=cases.probes,
)
