"""Cases worth looking at, and cases that reach every key. A toy UB must still hold the 16,384-byte cache."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text


def _toy(x: tuple[int, ...], ub_bytes: int, **settings: Any) -> dict[str, Any]:
    return {"x": x, "cores": 4, "ub_bytes": ub_bytes, **settings}


_RESNET_NHWC = {"x": (32, 56, 56, 256), "dtype": "float16", "data_format": "NHWC"}

PRESETS = (
    Preset(
        "tree_and_merge", Text("Two cores sum each channel", "两个核合算一个通道"), _toy((6, 2, 2, 4), 16_640), "data"
    ),
    Preset(
        "ordered_merge",
        Text("Partial sums merged in a fixed order", "按固定顺序合并部分和"),
        _toy((6, 2, 2, 8), 16_768, deterministic=True),
        "data",
    ),
    Preset("normal_tail_r", Text("Each core owns whole channels", "每个核独占若干通道"), _toy((6, 7, 4, 4), 17_408)),
    Preset("split_rows", Text("Each image cut into 56 + 44", "每张图切成 56 + 44"), _toy((2, 4, 10, 10), 17_408)),
    Preset(
        "normal_tail_a",
        Text("NHWC: slabs of 64 channels", "NHWC：每个通道段 64 个通道"),
        _toy((1, 4, 4, 200), 20_480, data_format="NHWC"),
    ),
    Preset("group_tail_r", Text("Two slabs, two cores each", "两个通道段，各用两个核"), _toy((6, 2, 5, 8), 17_408)),
    Preset(
        "deterministic_group_tail_r",
        Text("Two slabs, two cores each, deterministic", "两个通道段，各用两个核，确定性"),
        _toy((6, 2, 5, 8), 17_408, deterministic=True),
    ),
    Preset(
        "group_tail_a",
        Text("NHWC: four cores share one slab", "NHWC：四个核分担一个通道段"),
        _toy((3, 6, 6, 8), 18_432, data_format="NHWC"),
    ),
    Preset(
        "deterministic_group_tail_a",
        Text("NHWC: four cores share one slab, deterministic", "NHWC：四个核分担一个通道段，确定性"),
        _toy((3, 6, 6, 8), 18_432, data_format="NHWC", deterministic=True),
    ),
    Preset("small_r", Text("Three elements a channel", "每个通道只有三个元素"), _toy((1, 300, 1, 3), 18_432)),
    Preset("empty_r", Text("An empty batch: write zeros", "空 batch：只写零"), _toy((0, 5000, 2, 2), 18_432), "data"),
    Preset("empty_a", Text("No channels: nothing to do", "没有通道：无事可做"), _toy((2, 0, 2, 2), 18_432), "data"),
    Preset("resnet", Text("ResNet-50, NCHW", "ResNet-50，NCHW"), {"x": (32, 256, 56, 56), "dtype": "float16"}),
    Preset(
        "resnet_nhwc", Text("ResNet-50, NHWC: 32 cores a slab", "ResNet-50，NHWC：每个通道段 32 个核"), _RESNET_NHWC
    ),
    Preset(
        "resnet_nhwc_deterministic",
        Text("ResNet-50, NHWC, deterministic", "ResNet-50，NHWC，确定性"),
        _RESNET_NHWC | {"deterministic": True},
    ),
    Preset(
        "many_channels",
        Text("8,192 channels fill the chip and UB", "8,192 个通道占满芯片和 UB"),
        {"x": (32, 7, 7, 8192), "dtype": "float16", "data_format": "NHWC"},
    ),
    Preset("few_channels", Text("8 channels on 48 cores", "8 个通道用 48 个核"), {"x": (32, 8, 64, 64)}),
    Preset("one_more_channel", Text("65 channels use only 33 cores", "65 个通道只用 33 个核"), {"x": (32, 65, 56, 56)}),
    Preset(
        "widened", Text("NCDHW: a widened slab on one core", "NCDHW：加宽的通道段只用一个核"), {"x": (2, 3, 4, 5, 6)}
    ),
    Preset(
        "idle_groups",
        Text("RGB images: idle cores spoil the merge", "RGB 图像：空闲核破坏合并结果"),
        {"x": (32, 3, 224, 224), "deterministic": True},
    ),
)


def probes() -> Iterator[Settings]:
    for side, is_deterministic in product((4, 16, 32, 64, 128, 256), (False, True)):
        yield {"x": (4, 3, side, side), "deterministic": is_deterministic}
        yield {"x": (4, side, side, 8), "data_format": "NHWC", "deterministic": is_deterministic}
    for shape in ((1, 8, 1, 3), (0, 8, 2, 2), (2, 0, 2, 2)):
        yield {"x": shape}
