"""Slices worth looking at, and slices that reach every key."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text


def _masks(name: str, title: Text, x: tuple[int, ...], **settings: Any) -> Preset:
    return Preset(name, title, {"x": x, "dtype": "float32", **settings}, view="data")


def _toy(name: str, title: Text, x: tuple[int, ...], index: str, dtype: str = "float32", room: int = 1024) -> Preset:
    """A case on 4 cores whose UB has `room` bytes beyond the 8,192 that the tiling reserves."""
    return Preset(name, title, {"x": x, "dtype": dtype, "index": index, "cores": 4, "ub_bytes": 8192 + room})


def _real(name: str, title: Text, x: tuple[int, ...], index: str, dtype: str = "float16") -> Preset:
    return Preset(name, title, {"x": x, "dtype": dtype, "index": index})


PRESETS = (
    _masks(
        "masks",
        Text("Masks, a negative begin and a step", "掩码、负的起点与步长"),
        (6, 8),
        begin=(1, -3),
        end=(4, 2),
        strides=(2, -2),
        end_mask=2,
    ),
    _masks(
        "begin_mask",
        Text("begin_mask: start from the edge", "begin_mask：从头开始"),
        (4, 6),
        begin=(2, 2),
        end=(3, 5),
        begin_mask=1,
    ),
    _masks(
        "end_mask",
        Text("end_mask: run to the edge", "end_mask：直到末尾"),
        (4, 8),
        begin=(1, -3),
        end=(-1, -1),
        end_mask=2,
    ),
    _masks(
        "ellipsis_mask",
        Text("ellipsis_mask: skip to the last axis", "ellipsis_mask：跳到最后一个轴"),
        (2, 3, 5),
        index="[..., 1:3]",
    ),
    _masks(
        "new_axis_mask",
        Text("new_axis_mask: insert an axis", "new_axis_mask：插入一个轴"),
        (3, 5),
        index="[1:3, None, 0:4]",
    ),
    _masks(
        "shrink_axis_mask",
        Text("shrink_axis_mask: drop an axis", "shrink_axis_mask：去掉一个轴"),
        (4, 6),
        index="[-2, 1:5]",
    ),
    _masks(
        "graph_example",
        Text("CANN's example: stray and overruled bits", "CANN 样例：多余的位与被覆盖的位"),
        (1, 1, 1, 1),
        dtype="int32",
        begin=(0, 0, 0),
        end=(1, 1, 1),
        strides=(1, 1, 1),
        begin_mask=13,
        end_mask=11,
        ellipsis_mask=1,
        new_axis_mask=9,
        shrink_axis_mask=0,
    ),
    _toy("move_align_last_dim", Text("Bursts: pieces of long rows", "连续搬运：长行分段"), (4, 320), "[:, 10:310]"),
    _toy("move_align_two_dim", Text("Bursts: a crop of a matrix", "连续搬运：裁剪矩阵"), (24, 48), "[1:23, 4:44]"),
    _toy("move_align", Text("Bursts: a crop of each plane", "连续搬运：逐平面裁剪"), (4, 12, 24), "[:, 1:11, 2:22]"),
    _toy("nddma", Text("NDDMA: short rows", "NDDMA：短行"), (80, 16), "[2:78, 2:14]"),
    _toy("nddma_last_dim", Text("NDDMA: every 20th element", "NDDMA：每 20 个取一个"), (7801,), "[::20]", "int64"),
    _toy(
        "move_align_gather",
        Text("Gather: load the gaps too", "Gather：连同间隔一起搬入"),
        (20, 81),
        "[:, ::2]",
        room=4096,
    ),
    _toy("gather_reversed", Text("Gather: mirror each row", "Gather：每行左右翻转"), (12, 72), "[:, ::-1]", room=2048),
    _toy("move_align_ub2ub", Text("Flip: swap rows in UB", "翻转：在 UB 内交换行"), (22, 40), "[::-1, :]", room=2048),
    _toy("simt", Text("SIMT: one channel of eight", "SIMT：八个通道取一个"), (96, 96, 8), "[..., 3]", "float16"),
    _toy("simt_small", Text("SIMT: a tiny reversed slice", "SIMT：很小的反向切片"), (6, 8), "[::-1, 1::2]"),
    _toy(
        "simt_big_shape",
        Text("SIMT: past 32-bit indices", "SIMT：超出 32 位下标"),
        (65536, 65537),
        "[::-1024, ::1024]",
        "int8",
    ),
    _toy("empty", Text("An empty result", "结果为空"), (4, 6), "[2:2]"),
    _real("even_width", Text("128 columns, step 2: NDDMA", "128 列、步长 2：NDDMA"), (4096, 128), "[:, ::2]"),
    _real("odd_width", Text("129 columns, step 2: gather", "129 列、步长 2：gather"), (4096, 129), "[:, ::2]"),
    _real("sparse", Text("128 columns, step 8: SIMT", "128 列、步长 8：SIMT"), (4096, 128), "[:, ::8]"),
    _real(
        "subsample_nhwc", Text("Subsampling NHWC: bursts", "NHWC 下采样：连续搬运"), (8, 56, 56, 64), "[:, ::2, ::2, :]"
    ),
    _real("subsample_nchw", Text("Subsampling NCHW: NDDMA", "NCHW 下采样：NDDMA"), (8, 64, 56, 56), "[:, :, ::2, ::2]"),
    _real(
        "descriptor_limit",
        Text("A plane too large for one DMA descriptor", "平面超出一个 DMA 描述符的范围"),
        (128, 200, 130),
        "[:, :150, :128]",
        "float32",
    ),
    _real("half_idle", Text("33 rows leave 31 cores idle", "33 行使 31 个核空闲"), (33, 5000), "[:, :4096]", "float32"),
)


def probes() -> Iterator[Settings]:
    indices = ("[:, 1:-1]", "[..., 1:-1]", "[:, 1:-1, 1:-1]", "[::-1]", "[..., ::2]", "[0, 1:]")
    for shape, index in product(((40,), (4, 6), (16, 40), (16, 161), (4, 6, 24), (128, 6, 24)), indices):
        yield {"x": shape, "index": index}
