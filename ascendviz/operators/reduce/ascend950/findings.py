"""The waste and the upstream quirks that one case meets."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.arithmetic import round_up
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import Finding
from ascendviz.core.splits import leaf_count
from ascendviz.core.text import Text
from ascendviz.operators.reduce.ascend950 import quirks
from ascendviz.operators.reduce.ascend950.layout import Layout
from ascendviz.operators.reduce.ascend950.search import result_block, room_of
from ascendviz.operators.reduce.rules import Reduction
from ascendviz.operators.reduction.slabs import CACHE_BYTES, CACHE_LINE_BYTES
from ascendviz.operators.reduction.words import padding_findings

_COPIES = Text(
    "axes is empty, so nothing is reduced, where PyTorch would reduce everything. For that, pass "
    "noop_with_empty_axes=False.",
    "axes 为空，因此不做任何归约，而 PyTorch 会归约所有轴。如需后者，请传入 noop_with_empty_axes=False。",
)
_REDUCES_ALL = Text(
    "axes is empty, so every axis is reduced; ReduceSum would by default reduce none.",
    "axes 为空，因此归约所有轴；而 ReduceSum 默认不做归约。",
)
_UNDEFINED = Text(
    "resultBlock is 16,384 on an x86-64 host, and should be 512 on an Arm host. The kernel does not use it.",
    "resultBlock 在 x86-64 主机上为 16,384，在 Arm 主机上应为 512。kernel 不使用它。",
)
_ROUNDED = Text(
    "Rounding in binary64 makes the result buffer {found} B, where exact arithmetic gives {exact} B.",
    "binary64 的舍入使结果缓冲区为 {found} B，精确计算应为 {exact} B。",
)
_PACKED = Text(
    "Runs of {run} are loaded tightly (useNddma = 1), but the tile is sized as if each were padded to {padded}.",
    "长度为 {run} 的连续段被紧密搬入（useNddma = 1），但分块大小仍按每段填充到 {padded} 计算。",
)
_NARROW = Text(
    "Slabs of {first:#lane} would use {before} cores; widened to {lanes} lanes, they use {after}.",
    "每段 {first} 个 lane 本可用上 {before} 个核；加宽到 {lanes} 个 lane 后，只用 {after} 个。",
)
_UNSHARED = Text(
    "All {x.reduced} elements of an output fit one tile, so no cores share them, and only {after} of {cores} work.",
    "一个输出的 {x.reduced} 个元素放得进一个分块，因此不会多核分担，{cores} 个核中只有 {after} 个工作。",
)
_RESULT_OVERRUN = Text(
    "A slab's results take {need} B, but their buffer has {room} B, so on the device they run on into the cache.",
    "一个保留段的结果要占 {need} B，而缓冲区只有 {room} B，在设备上会越界写入缓存。",
)
_TREE_OVERRUN = Text(
    "The tree needs {levels} levels of {level} B, more than the cache of 16,384 B.",
    "归约树需要 {levels} 层、每层 {level} B，超出了 16,384 B 的缓存。",
)
_UNMERGED = Text(
    "The merge is dealt to all {cores} cores, but only {launched} run, so the device writes {written} of the "
    "{x.kept} outputs.",
    "合并工作分给了全部 {cores} 个核，但只有 {launched} 个启动，因此设备只写出 {x.kept} 个输出中的 {written} 个。",
)
_FILL_OVERRUN = Text(
    "A slab of y takes {need} B, but its buffer is sized for the dtype of x and has {room} B.",
    "y 的一个保留段要占 {need} B，而缓冲区按 x 的类型分配，只有 {room} B。",
)


def of_case(case: Case, x: Reduction) -> Iterator[Finding]:
    if "axes" in case.inputs and not case.inputs["axes"].value:
        if case.attrs.get("noop_with_empty_axes"):
            yield Finding.of(quirks.EMPTY_AXES, _COPIES)
        elif x.member.own["empty_axes"] == "all":
            yield Finding.of(quirks.EMPTY_AXES, _REDUCES_ALL)
    own = set(quirks.quirks_of(x.member))
    if quirks.COUNTS_AS_BOOL in own and case.inputs["x"].dtype == "bool":
        yield Finding.of(quirks.COUNTS_AS_BOOL, quirks.COUNTS_AS_BOOL.description)
    if quirks.LOG_OF_NOTHING in own and x.kept and not x.reduced:
        yield Finding.of(quirks.LOG_OF_NOTHING, quirks.LOG_OF_NOTHING.description)


def of_layout(case: Case, layout: Layout) -> Iterator[Finding]:
    x, search = layout.x, layout.search
    yield from of_case(case, x)
    if not x.reduced:
        yield Finding.of(quirks.UNDEFINED_RESULT, _UNDEFINED)
        if (need := layout.slab.factor * ELEMENT_BYTES[x.graph.out_dtype]) > search.buffers.tile:
            yield Finding.of(quirks.OUTGROWN_BUFFERS, _FILL_OVERRUN, need=need, room=search.buffers.tile)
        return
    if not layout.is_packed:
        elements = prod(layout.slabs.kept.lengths) * prod(layout.slabs.reduced.lengths)
        yield from padding_findings(elements, layout.slab.size * layout.chunk.size)
    elif search.last:
        yield Finding("padding", _PACKED.format(run=search.sizes[-1], padded=search.padded[-1]))
    yield from _few_cores(layout)
    if search.last:
        yield from _rounding(layout, room_of(case.platform.ub_bytes))
        yield from _overruns(layout)


def _few_cores(layout: Layout) -> Iterator[Finding]:
    x, first, search, after = layout.x, layout.first_slab, layout.search, layout.block_dim
    if layout.chunk.axis >= 0 or after >= search.well_filled:
        return
    if layout.slab.pieces < (before := min(first.pieces, search.cores)):
        yield Finding.of(
            quirks.FEW_CORES, _NARROW, first=first.size, lanes=layout.slab.size, before=before, after=after
        )
    elif 2 * after <= search.cores and search.finest.pieces > 1:
        yield Finding.of(quirks.FEW_CORES, _UNSHARED, x=x, after=after, cores=search.cores)


def _rounding(layout: Layout, room: int) -> Iterator[Finding]:
    graph, length, found = layout.x.graph, layout.search.cut(-1, 1).size, layout.search.buffers.result
    tiles = graph.in_buffers + graph.work_buffers * graph.widening
    exact = result_block(room * graph.widening // (tiles * length + graph.result_buffers * graph.widening))
    if exact != found:
        yield Finding.of(quirks.ROUNDED_RESULT, _ROUNDED, found=found, exact=exact)


def _overruns(layout: Layout) -> Iterator[Finding]:
    x, search, launched = layout.x, layout.search, layout.block_dim
    if (need := layout.slab.size * x.graph.widest) > search.buffers.result:
        yield Finding.of(quirks.OUTGROWN_BUFFERS, _RESULT_OVERRUN, need=need, room=search.buffers.result)
    levels, level = leaf_count(layout.slabs.run_length).bit_length(), round_up(need, CACHE_LINE_BYTES)
    if levels * level > CACHE_BYTES:
        yield Finding.of(quirks.OUTGROWN_BUFFERS, _TREE_OVERRUN, levels=levels, level=level)
    if layout.slabs.groups > 1 and (merged := launched * layout.pieces_per_core) < layout.merge_pieces:
        written = merged * CACHE_LINE_BYTES // x.graph.widest
        yield Finding.of(
            quirks.OUTGROWN_BUFFERS, _UNMERGED, cores=search.cores, launched=launched, written=written, x=x
        )
