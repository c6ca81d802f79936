"""Which tensors and axes a reduction accepts, and the shape of its output."""

from functools import cache
from math import inf, nan, prod
from typing import NamedTuple

from ascendviz.core.access import Combine
from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import integers
from ascendviz.core.ports import Shape, check_known, check_outputs
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.checks import required_input
from ascendviz.operators.frameworks.table import Member

MAX_RANK = 8

_LOW_RANK = Text("a shape of at most 8 axes", "至多 8 维的形状")
_HAS_CHANNELS = Text("a shape of at least 2 axes, one of them the channels", "至少 2 维的形状，其中一维是通道")
_HAS_VALUE = Text('given with its "value", which the tiling reads', '带有 "value" 的张量，切分需要读取它')
_IN_RANGE = Text("made of axes from {low} to {high}, as x is {shape}", " {low} 到 {high} 之间的轴，因为 x 为 {shape}")
_DISTINCT = Text(
    "a list that names each axis once; with a repeated axis CANN may reduce a wrong one",
    "不含重复轴的列表；轴重复时，CANN 可能归约到错误的轴",
)
_NOT_EMPTY = Text(
    "at least one axis, as CANN's tiling of {op} crashes without any", "至少一个轴，否则 CANN 中 {op} 的切分会崩溃"
)


class Graph(NamedTuple):
    """What the compiler counted in an operator's graph for one dtype."""

    out_dtype: str
    element_bytes: int  # of x
    in_buffers: int
    work_buffers: int
    result_buffers: int
    widest: int  # bytes of the type that the reduction runs in
    narrowest: int
    passes_before: int
    passes_after: int

    @property
    def widening(self) -> int:
        return self.widest // self.element_bytes


class Reduction(NamedTuple):
    """A valid case."""

    member: Member
    graph: Graph
    shape: Shape  # of x
    axes: tuple[int, ...]  # those that are reduced, ascending
    kept: int  # A, the number of outputs
    reduced: int  # R, the elements that go into each

    @property
    def combine(self) -> Combine:
        return self.member.own["combine"]

    @property
    def empty_value(self) -> float:
        """Every output, if there is nothing to reduce."""
        value, dtype = self.member.own["empty_value"], self.graph.out_dtype
        if not isinstance(value, str):
            return value
        if dtype in FLOATS:
            return {"nan": nan, "lowest": -inf, "highest": inf}[value]
        count = 256 ** ELEMENT_BYTES[dtype]
        lowest = 0 if dtype.startswith("u") else -count // 2
        return lowest if value == "lowest" else lowest + count - 1


@cache
def graphs_of(member: Member) -> dict[str, Graph]:
    return {row.dtypes[0]: Graph(row.out_dtype, ELEMENT_BYTES[row.dtypes[0]], **row.figures) for row in member.graphs}


def infer(member: Member, case: Case) -> dict[str, Tensor]:
    """Unknown sizes stay unknown, if their axes are kept."""
    x, graph = case.inputs["x"], _graph(member, case)
    if x.shape == (UNKNOWN_RANK,):
        _reduced_axes(member, case, MAX_RANK)
        shape = {"all": (), "data_format": (UNKNOWN_DIM,)}.get(member.own["axes_from"], x.shape)
        return {"y": Tensor(shape, graph.out_dtype)}
    if min(x.shape, default=0) < UNKNOWN_DIM:
        check_known("x", x)
    axes, keeps = _reduced_axes(member, case, len(x.shape)), case.attrs.get("keep_dims", False)
    shape = tuple(1 if axis in axes else size for axis, size in enumerate(x.shape) if keeps or axis not in axes)
    return {"y": Tensor(shape, graph.out_dtype)}


def validate(member: Member, case: Case) -> Reduction:
    x, graph = required_input(case, "x"), _graph(member, case)
    check_known("x", x)
    axes = _reduced_axes(member, case, len(x.shape))
    if case.outputs:
        check_outputs(case, infer(member, case))
    kept = prod([size for axis, size in enumerate(x.shape) if axis not in axes])
    return Reduction(member, graph, x.shape, axes, kept, prod([x.shape[axis] for axis in axes]))


def _graph(member: Member, case: Case) -> Graph:
    x, graphs = case.inputs["x"], graphs_of(member)
    one_of("x", x.dtype, graphs, subject="x.dtype")
    if len(x.shape) > MAX_RANK:
        raise must_be("x", list(x.shape), _LOW_RANK, subject="x.shape")
    return graphs[x.dtype]


def _reduced_axes(member: Member, case: Case, rank: int) -> tuple[int, ...]:
    source, every = member.own["axes_from"], tuple(range(rank))
    if source == "all":
        return every
    if source == "data_format":
        layout = one_of("data_format", case.attrs["data_format"], member.choices["data_format"])
        if rank < 2:
            raise must_be("x", list(case.inputs["x"].shape), _HAS_CHANNELS, subject="x.shape")
        return (0, *every[2:]) if layout == "NCHW" else every[:-1]
    if named := _named_axes(member, case, rank or 1):  # a scalar has rank 1 for this purpose
        return tuple(axis for axis in every if axis in named)
    if member.own["empty_axes"] == "rejected":
        raise must_be("axes", [], _NOT_EMPTY.format(op=member.name))
    return () if case.attrs.get("noop_with_empty_axes") else every


def _named_axes(member: Member, case: Case, rank: int) -> set[int]:
    tensor = required_input(case, "axes")
    one_of("axes", tensor.dtype, member.list_inputs["axes"], subject="axes.dtype")
    if tensor.value is None:
        raise must_be("axes", {"shape": list(tensor.shape)}, _HAS_VALUE)
    given = integers("axes", tensor.value)
    if not all(-rank <= axis < rank for axis in given):
        rule = _IN_RANGE.format(low=-rank, high=rank - 1, shape=list(case.inputs["x"].shape))
        raise must_be("axes", list(given), rule)
    if len(named := {axis % rank for axis in given}) < len(given):
        raise must_be("axes", list(given), _DISTINCT)
    return named
