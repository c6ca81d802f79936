"""The cases that every reduction gets, as far as its axes allow. The table holds each operator's real layers."""

from collections.abc import Iterator

from ascendviz.core.ports import Shape
from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.building import settings_for, usual_row
from ascendviz.operators.frameworks.table import Member

_TOY = {"cores": 4, "ub_bytes": 20_480}
_EMPTY_TOY = {"cores": 4}  # the kernels for an empty x need more than a toy's UB
_TOYS: tuple[tuple[str, Text, Shape, tuple[int, ...]], ...] = (
    (
        "channels",
        Text("One channel a core, one image a chunk", "每核一个通道，每个归约段一张图"),
        (6, 4, 10, 10),
        (0, 2, 3),
    ),
    ("rows", Text("One row a core, in chunks", "每核一行，分段归约"), (4, 1100), (1,)),
    ("short_slab", Text("A short last slab and a short last chunk", "最后的保留段和归约段较短"), (7, 300), (1,)),
    ("widened", Text("Short rows: the slab is widened", "行很短：保留段被加宽"), (96, 6), (1,)),
    ("middle_axis", Text("A middle axis: rows are joined", "归约中间轴：各行对位合并"), (4, 22, 32), (1,)),
    ("packed", Text("Tiny matrices, loaded tightly", "很小的矩阵，紧密搬入"), (32, 3, 3), (1,)),
    ("shared_rows", Text("Two rows, each shared by two cores", "两行，每行由两个核分担"), (2, 700), (1,)),
    ("shared_columns", Text("Columns: all cores share one slab", "按列归约：所有核分担一个保留段"), (22, 40), (0,)),
    ("everything", Text("Everything into one value, on all cores", "全部归约成一个值，各核分担"), (30, 40), (0, 1)),
    ("uneven_runs", Text("A long row: the last core has less", "很长的一行：最后一个核分得较少"), (2000,), (0,)),
    ("just_too_long", Text("One element too many for one tile", "比一个分块多出一个元素"), (129,), (0,)),
    ("one_tile", Text("Everything fits one tile, on one core", "全部放进一个分块，只用一个核"), (5, 8), (0, 1)),
    ("many_columns", Text("Columns: each core has its own", "按列归约：每个核独占若干列"), (6, 512), (0,)),
    (
        "shared_channels",
        Text("Two channels, each shared by two cores", "两个通道，各由两个核分担"),
        (6, 2, 100),
        (0, 2),
    ),
    ("five_axes", Text("Five axes, kept and reduced by turns", "五个轴，保留与归约交替"), (4, 3, 2, 5, 16), (1, 3)),
    ("nothing_to_fold", Text("A reduced axis of length 1", "归约轴长度为 1"), (1, 900), (0,)),
    ("one_element", Text("A single element", "只有一个元素"), (1,), (0,)),
    ("nothing_to_read", Text("A reduced axis of length 0", "归约轴长度为 0"), (0, 1000), (0,)),
    ("no_elements", Text("No elements at all", "没有任何元素"), (0,), (0,)),
    ("nothing_to_write", Text("A kept axis of length 0", "保留轴长度为 0"), (5, 0), (0,)),
)
# These only stand in for others, where an operator cannot be given any axes.
_STAND_INS = (
    "uneven_runs",
    "just_too_long",
    "one_tile",
    "many_columns",
    "shared_channels",
    "one_element",
    "no_elements",
)


def _settings(member: Member, shape: Shape, axes: tuple[int, ...]) -> dict[str, object] | None:
    """Return the short form that reduces these axes, if the operator can."""
    settings = settings_for(member, usual_row(member, ("float32",)), shape)
    kept = [axis for axis in range(len(shape)) if axis not in axes]
    match member.own["axes_from"]:
        case "input":
            return settings | {"axes": axes}
        case "data_format" if len(shape) > 1 and kept in ([1], [len(shape) - 1]):
            return settings | {"data_format": "NHWC" if kept == [len(shape) - 1] else "NCHW"}
        case "all" if not kept:
            return settings
    return None


def presets(member: Member) -> Iterator[Preset]:
    for name, title, shape, axes in _TOYS:
        if name == "packed" and usual_row(member).out_dtype == "bool":  # padded for one-byte results, it does not fit
            continue
        if (settings := _settings(member, shape, axes)) and not ("axes" in settings and name in _STAND_INS):
            yield Preset(name, title, settings | (_EMPTY_TOY if 0 in shape else _TOY), "data")


def probes(member: Member) -> Iterator[Settings]:
    from ascendviz.operators.reduce.ascend950.probes import FUSED_SHAPES, SHAPES_FOR_EVERY_DTYPE  # seldom needed

    for sizes in (*FUSED_SHAPES, *SHAPES_FOR_EVERY_DTYPE):
        # A first axis of 1 can be left out or put in, whichever suits the operator.
        shape, first = (sizes[1:], 0) if sizes[0] == 1 else (sizes, 1)
        settings = _settings(member, shape, tuple(range(first, len(shape), 2)))
        if settings := settings or _settings(member, (1, *sizes), tuple(range(0, len(sizes) + 1, 2))):
            dtypes = member.dtypes_of("x") if sizes in SHAPES_FOR_EVERY_DTYPE else [settings["dtype"]]
            yield from (settings | {"dtype": dtype} for dtype in dtypes)
