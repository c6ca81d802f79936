"""The exercises of the lesson on broadcasting."""

from math import prod

from ascendviz.core.text import Text
from ascendviz.learn.exercises.kinds import Quiz
from ascendviz.learn.pictures.stretching import fused_axes, lined_up, strided_reads
from ascendviz.operators.planning import plan

_Shape = tuple[int, ...]


def _strides(shape: _Shape, out_shape: _Shape) -> tuple[_Shape, Text]:
    sizes = lined_up(shape, len(out_shape))
    strides = tuple(0 if size == 1 else prod(sizes[axis + 1 :]) for axis, size in enumerate(sizes))
    return strides, Text(
        f"Lined up at the last axis, x is {sizes}. An axis of 1 has stride 0; any other has the product of x's own "
        "later sizes.",
        f"从最后一个轴起对齐后，x 的形状是 {sizes}。长度为 1 的轴步长为 0；其他轴的步长是 x 自身后面各轴长度之积。",
    )


def _fuse(x1: _Shape, x2: _Shape) -> tuple[list[int], Text]:
    fields = plan("Mul", x1=x1, x2=x2, dtype="float32").tiling_data
    lengths = list(fields["outputDims"]) if "outputDims" in fields else [fields["dimLen"]]
    return lengths, Text(
        "Drop the axes on which y has length 1. Then merge neighbours only if x1 is stretched along both or neither, "
        "and x2 too.",
        "先去掉 y 上长度为 1 的轴。相邻两轴上，x1 都被拉伸或都不被拉伸，x2 也是如此，才能合并。",
    )


BROADCASTING = {
    "strides": Quiz(
        _strides,
        [
            ((3, 1), (2, 3, 4)),
            ((4,), (3, 4)),
            ((3, 1), (3, 4)),
            ((3, 4), (3, 4)),
            ((3,), (3, 3)),
            ((2, 1, 4), (2, 3, 4)),
            ((2, 3, 1), (2, 3, 5)),
            ((3, 5), (2, 3, 5)),
            ((2, 3, 4), (2, 3, 4)),
            ((1,), (2, 5)),
            ((), (2, 3)),
            ((2, 1, 3, 2), (2, 2, 3, 2)),
        ],
        Text("a whole number for each axis of out_shape", "与 out_shape 的各轴一一对应的整数"),
        lambda strides, shape, out_shape: strided_reads(shape, out_shape, strides=strides),
    ),
    "fuse": Quiz(
        _fuse,
        [
            ((32, 64, 56, 56), (1, 64, 1, 1)),
            ((8, 512, 768), (1, 1, 768)),
            ((4, 5, 6), (4, 5, 6)),
            ((4, 5, 6), (1, 1, 1)),
            ((14, 1), (1, 12)),
            ((1, 1, 6), (4, 5, 6)),
            ((8, 12, 512, 512), (8, 1, 1, 512)),
            ((1, 4096, 32, 128), (1, 4096, 1, 128)),
            ((4, 1, 5, 6), (1, 1, 1, 6)),
            ((4, 1, 5, 6), (4, 1, 5, 1)),
            ((4, 5, 1), (4, 1, 1)),
            ((2, 1, 4, 5), (1, 3, 4, 1)),
            ((3, 3, 3, 3), (3, 1, 3, 1)),
        ],
        Text("a list of whole numbers", "由整数组成的列表"),
        lambda lengths, x1, x2: fused_axes(lengths, _fuse(x1, x2)[0], x1, x2),
    ),
}
