"""The cases that every broadcast operator gets. The table holds each operator's real layers."""

from collections.abc import Iterator
from typing import Any

from ascendviz.core.chips import ASCEND_950
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.ports import Shape
from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.broadcast.ascend950.capacity import FILL_STEP
from ascendviz.operators.broadcast.ascend950.stretching import LONG_ROW_BYTES
from ascendviz.operators.broadcast.graphs import NARROW_DTYPES, Graph, graphs_of, operands, passive_inputs
from ascendviz.operators.frameworks.building import settings_for, usual_row
from ascendviz.operators.frameworks.table import Member, Row

_CORES = 4
_ROW = Text("A row, stretched by the copy engine", "一行数据，由搬运引擎广播")
_IN_UB = Text("A row, stretched in UB and kept there", "一行数据，在 UB 中广播并留用")
_COLUMN = Text("A column: each tile reads its own part", "一列数据：各分块只读自己的部分")
_FUSING = Text("Six axes fuse into three", "六个轴合成三个")
_LOOP = Text("Nothing fuses: too many axes for one command", "无法合轴：轴太多，一条指令不够")
_SCALAR = Text("A single number: one axis is left", "单个数：只剩一个轴")
_SAME = Text("Equal shapes, on the whole chip", "形状相同（整颗芯片）")


def _settings(member: Member, row: Row, shape: Shape, small: Shape, stretched: str) -> dict[str, Any]:
    full = dict.fromkeys((name for name in member.inputs if name not in passive_inputs(member)), shape)
    settings = settings_for(member, row, shape)
    return settings | (full if stretched == member.inputs[0] else {}) | {stretched: small}


def _shortest(graph: Graph) -> int:
    return max(ASCEND_950.register_bytes // graph.narrowest, FILL_STEP * graph.fill_cores)


def presets(member: Member) -> Iterator[Preset]:
    """The toys have four cores, and a UB in which a tile is as short as it can be."""
    small = operands(member)[-1]

    def toy(row: Row, shape: Shape, small_shape: Shape, length: int, *, in_ub: bool = False) -> Settings:
        graph = graphs_of(member)[member.graphs.index(row)]
        ub_bytes = graph.extra_bytes + graph.slots(in_ub=in_ub) * graph.widest * length
        return _settings(member, row, shape, small_shape, small) | {"cores": _CORES, "ub_bytes": ub_bytes}

    wide, narrow = usual_row(member, ("float32", "int32")), usual_row(member, ("float16", "int16"))
    length = _shortest(graphs_of(member)[member.graphs.index(wide)])
    yield Preset("row", _ROW, toy(wide, (length // 24 * 8, 24), (24,), length), "data")
    if narrow.dtypes[member.inputs.index(small)] in NARROW_DTYPES and not member.own.get("nddma_only"):
        longer = _shortest(graphs_of(member)[member.graphs.index(narrow)])
        yield Preset("row_in_ub", _IN_UB, toy(narrow, (longer // 16 * 12, 16), (16,), longer, in_ub=True), "data")
    elif not member.own.get("nddma_only"):
        settings = _settings(member, wide, (64, LONG_ROW_BYTES), (LONG_ROW_BYTES,), small)
        yield Preset("row_in_ub", _IN_UB, settings | {"cores": _CORES}, "data")
    rows = length // 20 * 4
    yield Preset("column", _COLUMN, toy(wide, (rows, 20), (rows, 1), length), "data")
    yield Preset("fusing", _FUSING, toy(wide, (2, 3, 1, 4, 5, 2), (4, 5, 1), length), "data")
    yield Preset("many_axes", _LOOP, toy(wide, (3, 2, 2, 2, 2, 2), (3, 1, 2, 1, 2, 1), length), "data")
    yield Preset("scalar", _SCALAR, toy(wide, (length * 16 - 24,), (), length * 2), "data")
    yield Preset("same_shapes", _SAME, settings_for(member, narrow, (8, 512, 1024)))


def probes(member: Member) -> Iterator[Settings]:
    """For each graph: one axis, and two to six along which an input is stretched by turns, with rows of each kind."""
    for row in member.graphs:
        yield settings_for(member, row, (1000,))
        for name in operands(member):
            long_row = LONG_ROW_BYTES // ELEMENT_BYTES[row.dtypes[member.inputs.index(name)]]
            yield _settings(member, row, (2, 2**15), (2**15,), name)
            for rank, last in ((rank, last) for rank in range(2, 7) for last in (3, 32, long_row)):
                small = (*(1 + (rank - axis) % 2 for axis in range(rank - 1)), last)
                yield _settings(member, row, (*[2] * (rank - 1), last), small, name)
