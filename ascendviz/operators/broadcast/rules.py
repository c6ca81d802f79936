"""Which tensors a broadcast operator accepts, and the shape of its output. The rules apply in order."""

from math import prod
from typing import NamedTuple

from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.ports import Shape, check_known, check_outputs
from ascendviz.core.text import Text, joined
from ascendviz.operators.broadcast.fusion import Fused, fuse, lined_up
from ascendviz.operators.broadcast.graphs import Graph, graphs_of, passive_inputs, scalar_inputs
from ascendviz.operators.frameworks.checks import bad_shape, check_attributes, empty_input, required_input
from ascendviz.operators.frameworks.table import Member

MAX_AXES = 8
_MAX_ELEMENTS = 2**62 - 1

_GOES_WITH = Text("{dtypes}, to go with {earlier}", " {dtypes}，才能与 {earlier} 搭配")
_BROADCASTS = Text(
    "a shape that broadcasts with {shape}: lined up at the last axis, sizes must be equal or 1, unlike {own} and "
    "{other}",
    "能与 {shape} 广播的形状：从最后一维对齐后，尺寸须相等或为 1，而 {own} 与 {other} 不满足",
)
_PASSIVE = Text(
    "a shape that stretches to {shape}, as {op} does not let {name} enlarge the output",
    "能广播到 {shape} 的形状，因为 {op} 不允许 {name} 扩大输出",
)
_ONE_ELEMENT = Text("a shape of one element, such as []", "只含一个元素的形状，例如 []")
_FEW_AXES = Text(
    "a shape that fuses with the other inputs into at most 8 axes, not the {count} of {dims}",
    "与其他输入合轴后至多 8 维的形状，而现在是 {count} 维的 {dims}",
)
_SMALL_ENOUGH = Text(
    "a shape that gives the output fewer than 2⁶² elements, past which CANN's own arithmetic can overflow",
    "使输出少于 2⁶² 个元素的形状，否则 CANN 自身的运算可能溢出",
)


class Valid(NamedTuple):
    graph: Graph
    shape: Shape  # of the output
    fused: Fused


def infer(member: Member, case: Case) -> dict[str, Tensor]:
    """An unknown size beside a known one above 1 can only equal it, or be 1."""
    for name in member.inputs:
        tensor = case.inputs[name]
        if tensor.shape != (UNKNOWN_RANK,) and min(tensor.shape, default=0) < UNKNOWN_DIM:
            check_known(name, tensor)
    dtype = _out_dtype(member, case, _graphs(member, case))
    return {member.output: Tensor(_shape(member, case), dtype)}


def validate(member: Member, case: Case) -> Valid:
    for name in member.inputs:
        check_known(name, required_input(case, name))
    graphs, shape = _graphs(member, case), _shape(member, case)
    dtype = _out_dtype(member, case, graphs)
    check_outputs(case, {member.output: Tensor(shape, dtype)})
    check_attributes(member, case)
    for name in member.inputs:
        if 0 in case.inputs[name].shape:
            raise empty_input(case, name)
    fused = fuse({name: case.inputs[name].shape for name in member.inputs}, shape)
    if len(fused.dims) > MAX_AXES:
        raise bad_shape(case, member.inputs[0], _FEW_AXES.format(count=len(fused.dims), dims=list(fused.dims)))
    if prod(fused.dims) > _MAX_ELEMENTS:
        raise bad_shape(case, member.inputs[0], _SMALL_ENOUGH)
    selected = (g for g in graphs if member.variants.get(g.variant, {}).items() <= case.attrs.items())
    return Valid(next(graph for graph in selected if graph.out_dtype == dtype), shape, fused)


def usual_out_dtype(member: Member, case: Case) -> str | None:
    """Return the output's dtype for a case that declares none, if its inputs have a graph."""
    dtypes = tuple(case.inputs[name].dtype for name in member.inputs)
    return next((graph.out_dtype for graph in graphs_of(member) if graph.dtypes == dtypes), None)


def _graphs(member: Member, case: Case) -> list[Graph]:
    """Return the graphs of every variant that take the inputs' dtypes."""
    graphs = list(graphs_of(member))
    for place, name in enumerate(member.inputs):
        dtype = case.inputs[name].dtype
        if not (kept := [graph for graph in graphs if graph.dtypes[place] == dtype]):
            allowed = list(dict.fromkeys(graph.dtypes[place] for graph in graphs))
            if len(allowed) == len(member.dtypes_of(name)):
                one_of(name, dtype, allowed, subject=f"{name}.dtype")
            earlier = joined(Text(", ", "、"), (f"{case.inputs[n].dtype} {n}" for n in member.inputs[:place]))
            rule = _GOES_WITH.format(dtypes=joined(Text(" or ", " 或 "), allowed), earlier=earlier)
            raise must_be(name, dtype, rule, subject=f"{name}.dtype")
        graphs = kept
    return graphs


def _out_dtype(member: Member, case: Case, graphs: list[Graph]) -> str:
    """Where the inputs have graphs with several outputs, a case may declare which it wants."""
    dtypes, declared = [graph.out_dtype for graph in graphs], case.outputs.get(member.output)
    return declared.dtype if declared and declared.dtype in dtypes else dtypes[0]


def _shape(member: Member, case: Case) -> Shape:
    shape, has_rank = Shape(), True
    for name in member.inputs:
        tensor = case.inputs[name]
        if name not in passive_inputs(member):
            has_rank &= tensor.shape != (UNKNOWN_RANK,)
            shape = shape if tensor.shape == (UNKNOWN_RANK,) else _broadcast(case, name, shape)
        elif name in scalar_inputs(member) and tensor.is_known and tensor.size != 1:
            raise bad_shape(case, name, _ONE_ELEMENT)
        elif has_rank and tensor.shape != (UNKNOWN_RANK,) and not _stretches_to(tensor.shape, shape or (1,)):
            raise bad_shape(case, name, _PASSIVE.format(shape=list(shape), op=case.op, name=name))
    return shape if has_rank else (UNKNOWN_RANK,)


def _broadcast(case: Case, name: str, earlier: Shape) -> Shape:
    shape = case.inputs[name].shape
    rank, sizes = max(len(shape), len(earlier)), []
    for own, other in zip(lined_up(shape, rank), lined_up(earlier, rank), strict=True):
        if own in (other, 1) or (own == UNKNOWN_DIM and other != 1):
            sizes.append(other)
        elif other in (1, UNKNOWN_DIM):
            sizes.append(own)
        else:
            raise bad_shape(case, name, _BROADCASTS.format(shape=list(earlier), own=own, other=other))
    return tuple(sizes)


def _stretches_to(shape: Shape, output: Shape) -> bool:
    pairs = zip(lined_up(shape, len(output)), output, strict=True)
    return len(shape) <= len(output) and all(own in (1, size) or UNKNOWN_DIM in (own, size) for own, size in pairs)
