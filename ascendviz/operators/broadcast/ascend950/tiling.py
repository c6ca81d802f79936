"""Axes are fused, someone is chosen to stretch the small inputs, and the output is cut into tiles that fill UB."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from ascendviz.core.arithmetic import float32
from ascendviz.core.boxes import volume
from ascendviz.core.case import Case
from ascendviz.core.deals import Runs
from ascendviz.core.record import COMPUTE, LOAD, STORE, KeyField, Pipeline, Template
from ascendviz.core.splits import Split
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.broadcast.ascend950 import cases, quirks, words
from ascendviz.operators.broadcast.ascend950.capacity import Capacity
from ascendviz.operators.broadcast.ascend950.kernel import NDDMA_AXES, Kernel
from ascendviz.operators.broadcast.ascend950.stretching import stretches_in_ub
from ascendviz.operators.broadcast.graphs import graphs_of, loaded_inputs, scalar_inputs
from ascendviz.operators.broadcast.rules import validate
from ascendviz.operators.frameworks.building import tiling_of
from ascendviz.operators.frameworks.table import Member

# Each template's part of the key. ub_broadcast has a code for 1, 2, 3, 4, and 5 or more axes in a tile.
_CODES = {"one_dim": (7,), "one_dim_advance": (8,), "ub_broadcast": (2, 3, 4, 5, 6), "nddma": (0,), "nddma_loop": (1,)}


def tiling_for(member: Member) -> Tiling:
    names = [member.own["template"], "ub_broadcast", "nddma", "nddma_loop"]
    templates = [_template(member, n) for n in names if not (n == "ub_broadcast" and member.own.get("nddma_only"))]
    probes = partial(cases.probes, member)
    return tiling_of(member, partial(tile, member), templates=templates, quirks=quirks.of(member), probes=probes)


def tile(member: Member, case: Case, trace: Trace) -> Choice:
    graph, shape, fused = validate(member, case)
    capacity, cores, in_ub = Capacity(case, member.inputs[0], graph, trace), case.platform.cores, False
    trace.note(words.FUSED, member=member, shape=shape, fused=fused)
    if trace.ask(words.HAS_ONE_AXIS, len(fused.dims) == 1, rank=len(fused.dims), template=member.own["template"]):
        name, cut = member.own["template"], capacity.one_axis(member.own["template"], fused.dims[0])
        trace.note(words.FLAT_TILES, cut=cut)
    else:
        in_ub = stretches_in_ub(member, case, fused, trace)
        cut = capacity.several_axes(fused.dims, in_ub=in_ub)
        trace.note(words.SPLIT, cut=cut)
        trace.note(words.PIECES, cut=cut)
        if in_ub:
            name = "ub_broadcast"
        else:
            name = "nddma" if trace.ask(words.ONE_COMMAND, cut.depth <= NDDMA_AXES, cut=cut) else "nddma_loop"
    trace.note(words.PAIRED_RUNS if name == "one_dim_advance" else words.RUNS, cut=cut, cores=cores)

    kernel, code = Kernel(member, case, graph, fused, cut, in_ub), _CODES[name][: cut.depth][-1]
    return Choice(
        template=_with_stages(_template(member, name), graph.widest),
        key=graph.key_base + code,
        deal=Runs(cut.grid(), Split(cut.tiles, cut.per_core)),
        accesses=kernel.accesses,
        tiling_data=partial(_tiling_data, name, kernel),
        buffers=kernel.buffers,
        workspace_bytes=graph.workspace_bytes,
        key_fields=partial(_key_fields, name, code, kernel),
        ub_reserve=graph.extra_bytes + graph.spare_buffers * kernel.slot_bytes,
        findings=partial(quirks.findings, kernel),
        details=kernel,
    )


@cache
def _template(member: Member, name: str) -> Template:
    keys = {graph.key_base + code for graph in graphs_of(member) for code in _CODES[name]}
    return Template(name, tuple(sorted(keys)), *words.TEMPLATES[name])


@cache
def _with_stages(template: Template, widest: int) -> Template:
    """The arithmetic sweeps a tile in the widest type, however little was loaded."""
    compute = replace(COMPUTE, size=lambda tile: volume(tile.block) * widest)
    return replace(template, pipeline=Pipeline((LOAD, compute, STORE)))


def _key_fields(name: str, code: int, kernel: Kernel) -> list[KeyField]:
    meaning = (words.KEY_BY_DEPTH if kernel.in_ub else words.KEY).format(template=name, depth=kernel.cut.depth)
    fields = [KeyField("schedule", code, meaning)]
    if any(graph.key_base for graph in graphs_of(kernel.member)):
        fields.append(KeyField("graph", kernel.graph.key_base, words.KEY_BASE.format(kernel=kernel)))
    return fields


def _tiling_data(name: str, kernel: Kernel) -> dict[str, Any]:
    member, case, fused, cut = kernel.member, kernel.case, kernel.fused, kernel.cut
    flags = sum(1 << place for place, name in enumerate(member.inputs) if case.inputs[name].size == 1)
    scalars = tuple(float32(case.attrs[name]) for name in member.own.get("scalar_attrs", ()))
    if name == "one_dim_advance":
        return {"dimLen": cut.size, "tileNum": cut.length, "blockNum": cut.busy, "scalarFlag": flags}
    pieces = {"ubFormer": cut.length, "ubTail": cut.last_piece}
    runs = {"blockFormer": cut.per_core, "blockTail": cut.last_run}
    if name == "one_dim":
        return {"scalarFlag": flags, **pieces, "blockNum": cut.busy, **runs, "scalarData": scalars}
    has_scalars = bool(scalar_inputs(member))
    return {
        "shapeLen": len(cut.dims),
        "ubSplitAxis": cut.axis,
        **pieces,
        "ubOuter": cut.pieces,
        **runs,
        "dimProductBeforeUbInner": cut.tiles,
        "elemNum": cut.capacity,
        "blockNum": cut.busy,
        "outputDims": cut.dims,
        "outputStrides": fused.strides_of(member.output),
        **({"inputDims": ((1, 1),)} if has_scalars else {}),
        "inputBrcDims": tuple(map(fused.dims_of, loaded_inputs(member))),
        **({"inputStrides": ((0,) * len(cut.dims),)} if has_scalars else {}),
        "inputBrcStrides": tuple(map(fused.strides_of, loaded_inputs(member))),
        "scalarData": scalars,
    }
