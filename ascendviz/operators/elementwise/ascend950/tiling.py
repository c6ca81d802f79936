"""The tensor is one row of elements. The cut into shares ignores UB, and the cut into tiles ignores the size."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import INT64_MAX, ceil_div, extent, float32, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Shares
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.grid import Grid
from ascendviz.core.record import COMPUTE, COPY_PIPELINE, LOAD, STORE, Buffer, KeyField, Pipeline, Template
from ascendviz.core.splits import Split
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.elementwise.ascend950 import cases, quirks, words
from ascendviz.operators.elementwise.ascend950.cut import BYTES_PER_CORE, SHARE_ALIGN, Cut, cores_worth_starting
from ascendviz.operators.elementwise.graphs import Graph, graphs_of, loaded_inputs
from ascendviz.operators.elementwise.rules import validate
from ascendviz.operators.elementwise.variants import Variant
from ascendviz.operators.frameworks.buffers import HOLDS_INPUT, HOLDS_OUTPUT, slots
from ascendviz.operators.frameworks.building import tiling_of
from ascendviz.operators.frameworks.checks import bad_shape, no_tile_fits
from ascendviz.operators.frameworks.table import Member

_LOOPS = ("ubLoopOfFormerBlock", "ubLoopOfTailBlock", "ubTailOfFormerBlock", "ubTailOfTailBlock")
_FIELDS = {
    "full": ("dim0", "coreNum", "ubFormer", "blockFormer", "blockNum", *_LOOPS, "elemNum", "scheMode"),
    "compact": ("dim0", "coreNum", "ubFormer"),
    "compact_scalars": ("dim0", "coreNum", "ubFormer", "scalarData"),
    "handwritten": ("dim0", "blockFormer", "ubFormer", *_LOOPS, "elemNum"),
}


def tiling_for(member: Member) -> Tiling:
    templates = [_template(member), *([words.EMPTY] if member.own.get("accepts_empty") else [])]
    probes = partial(cases.probes, member)
    return tiling_of(member, partial(tile, member), templates=templates, quirks=quirks.of(member), probes=probes)


def tile(member: Member, case: Case, trace: Trace) -> Choice:
    size, variant, graph = validate(member, case)
    first, cores, ub_bytes = member.inputs[0], case.platform.cores, case.platform.ub_bytes
    trace.note(words.FLATTENED, shape=case.inputs[first].shape, size=size)
    if member.own.get("accepts_empty") and trace.ask(words.IS_EMPTY, size == 0, size=size):
        return _empty(member, graph)
    trace.note(words.FIXED_TEMPLATE, op=member.name, template=member.own["template"])
    if variant.reason:
        trace.note(words.VARIANT, attrs=case.attrs, inputs=case.inputs, variant=variant)

    if not (length := graph.tile_length(ub_bytes)):
        raise no_tile_fits(first, ub_bytes, graph.align, graph.cost, graph.extra_bytes)
    if 8 * (size * graph.narrowest + BYTES_PER_CORE) - 1 > INT64_MAX:  # CANN counts in bits, and rounds up
        most = (INT64_MAX + 1) // 8 // graph.narrowest - BYTES_PER_CORE // graph.narrowest
        raise bad_shape(case, first, words.TOO_LARGE.format(most=most))
    trace.note(words.WIDENED_COST if graph.is_widened else words.COST, graph=graph)
    if graph.extra_bytes:
        trace.note(words.SIMT_RESERVE if member.own.get("simt") else words.RESERVE, graph=graph, ub_bytes=ub_bytes)
    trace.note(words.LENGTH, graph=graph, ub_bytes=ub_bytes, fitting=graph.fitting(ub_bytes), length=length)

    wanted = cores_worth_starting(size, graph.narrowest, cores)
    cut = Cut(graph, size, wanted, round_up(ceil_div(size, wanted), SHARE_ALIGN), length)
    is_uneven = size > cut.share and size % cut.share
    for step in (words.WANTED, words.SHARE, words.BUSY, words.LOOPS if is_uneven else words.EQUAL_LOOPS):
        trace.note(step, cut=cut, cores=cores)
    return Choice(
        template=_kernel(member, graph),
        key=graph.tiling_key,
        deal=Shares(Grid(element=(size, length)), Split(size, cut.share)),
        accesses=lambda: _accesses(member, graph),
        tiling_data=lambda: _tiling_data(member, case, cut, variant),
        buffers=lambda: _buffers(member, cut),
        workspace_bytes=graph.workspace_bytes,
        key_fields=lambda: [KeyField("graph", graph.tiling_key, words.KEY.format(op=member.name, graph=graph))],
        ub_reserve=graph.extra_bytes,
        findings=lambda: quirks.findings(member, case, cut, variant),
        details=cut,
    )


def _empty(member: Member, graph: Graph) -> Choice:
    return Choice(
        template=words.EMPTY,
        key=0,
        deal=Shares(Grid(element=(0, 1)), Split(0, 1)),
        accesses=_accesses(member, graph),
        block_dim=1,
        workspace_bytes=0,
        findings=[quirks.EMPTY_FINDING],
    )


@cache
def _template(member: Member) -> Template:
    name, keys = member.own["template"], {graph.tiling_key for graph in graphs_of(member).values()}
    when = words.UNLESS_EMPTY if member.own.get("accepts_empty") else words.ALWAYS
    return Template(name, tuple(sorted(keys)), when, words.IDEAS[name])


@cache
def _kernel(member: Member, graph: Graph) -> Template:
    """The template, with the stages that this graph has. Its arithmetic sweeps a tile in the widest type."""
    compute = replace(COMPUTE, size=lambda tile: extent(tile.block[0]) * graph.widest)
    pipeline = Pipeline((LOAD, compute, STORE) if graph.loads else (compute, STORE))
    return replace(_template(member), pipeline=pipeline if graph.stores else COPY_PIPELINE)


def _accesses(member: Member, graph: Graph) -> list[Access]:
    return [Access(name, ("element",)) for name in (*loaded_inputs(member, graph), member.output)]


def _tiling_data(member: Member, case: Case, cut: Cut, variant: Variant) -> dict[str, Any]:
    known = {
        "dim0": cut.size,
        "coreNum": cut.wanted,
        "ubFormer": cut.length,
        "blockFormer": cut.share,
        "blockNum": cut.busy,
        **dict(zip(_LOOPS, (cut.former.tiles, cut.tail.tiles, cut.former.last, cut.tail.last), strict=True)),
        "elemNum": cut.length,
        "scheMode": 1,
        "scalarData": variant.scalars,
    }
    own = {field: float32(case.attrs[name]) for field, name in member.own.get("own_fields", {}).items()}
    return {field: known[field] for field in _FIELDS[member.own["template"]]} | own


def _buffers(member: Member, cut: Cut) -> Iterable[Buffer]:
    graph, longest = cut.graph, min(cut.length, cut.share, cut.size)
    slot = cut.length * graph.widest
    copied = dict.fromkeys(loaded_inputs(member, graph), (graph.dtype, HOLDS_INPUT))
    if graph.stores:
        copied[member.output] = graph.out_dtype, HOLDS_OUTPUT
    both = [
        Buffer(name, slot, 2, holds.format(name=name, dtype=dtype), longest * ELEMENT_BYTES[dtype])
        for name, (dtype, holds) in copied.items()
    ]
    return both if member.own["template"] == "handwritten" else slots(both, graph.temps)
