"""Which tensors an elementwise operator accepts, and the shape of its output."""

from typing import NamedTuple

from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.ports import check_known, check_outputs
from ascendviz.core.text import Text
from ascendviz.operators.elementwise.graphs import Graph, graphs_of, out_dtypes
from ascendviz.operators.elementwise.variants import Variant, variant_of
from ascendviz.operators.frameworks.checks import bad_shape, check_attributes, empty_input, required_input
from ascendviz.operators.frameworks.table import Member

_SAME_DTYPE = Text("{dtype}, like {first}", " {dtype}，与 {first} 相同")
_SAME_SHAPE = Text("{shape}, like {first}: {op} does not broadcast", " {shape}，与 {first} 相同：{op} 不做广播")


class Valid(NamedTuple):
    size: int
    variant: Variant
    graph: Graph


def infer(member: Member, case: Case) -> dict[str, Tensor]:
    """The output has the first input's shape, unknown sizes included."""
    name, first = member.inputs[0], _first_input(member, case)
    if first.shape != (UNKNOWN_RANK,) and min(first.shape, default=0) < UNKNOWN_DIM:
        check_known(name, first)
    _check_others(member, case, first, allows_unknown=True)
    return {member.output: Tensor(first.shape, out_dtypes(member)[first.dtype], first.format)}


def validate(member: Member, case: Case) -> Valid:
    name, first = member.inputs[0], _first_input(member, case)
    check_known(name, first)
    _check_others(member, case, first, allows_unknown=False)
    if case.outputs:
        check_outputs(case, infer(member, case))
    check_attributes(member, case)
    variant, size = variant_of(member, case), first.size
    if not size and not member.own.get("accepts_empty"):
        raise empty_input(case, name)
    return Valid(size, variant, graphs_of(member)[variant.name, first.dtype])


def _first_input(member: Member, case: Case) -> Tensor:
    first = required_input(case, name := member.inputs[0])
    one_of(name, first.dtype, out_dtypes(member), subject=f"{name}.dtype")
    if len(first.shape) > (most := member.own.get("max_rank", len(first.shape))):
        rule = Text("a shape of at most {most} axes", "至多 {most} 维的形状").format(most=most)
        raise bad_shape(case, name, rule)
    return first


def _check_others(member: Member, case: Case, first: Tensor, *, allows_unknown: bool) -> None:
    for name in member.tensor_inputs[1:]:
        other = case.inputs.get(name, first) if name in member.optional_inputs else required_input(case, name)
        if other.dtype != first.dtype:
            rule = _SAME_DTYPE.format(dtype=first.dtype, first=member.inputs[0])
            raise must_be(name, other.dtype, rule, subject=f"{name}.dtype")
        if other.shape != first.shape and not (allows_unknown and _may_be_equal(first.shape, other.shape)):
            rule = _SAME_SHAPE.format(shape=list(first.shape), first=member.inputs[0], op=member.name)
            raise bad_shape(case, name, rule)


def _may_be_equal(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    if (UNKNOWN_RANK,) in (one, other):
        return True
    return len(one) == len(other) and all(len({*pair} - {UNKNOWN_DIM}) < 2 for pair in zip(one, other, strict=True))
