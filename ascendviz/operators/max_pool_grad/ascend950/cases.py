"""MaxPoolGrad cases worth looking at, and cases that reach every tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import LAYOUTS, arranged

_TOY = {"data_format": "NCHW", "cores": 4, "ub_bytes": 5120}
_ROOMIER_TOY = _TOY | {"ub_bytes": 8192}
_OVERLAPPING = {"ksize": 3, "strides": 2, "padding": "SAME"}

PRESETS = (
    Preset(
        "overlap_and_tie",
        Text("Overlapping windows and a tie", "窗口重叠与并列最大值"),
        {"x": (1, 1, 5, 5), **_OVERLAPPING, **_TOY},
        "data",
    ),
    Preset(
        "three_kernels",
        Text("The three kernels side by side", "三种 kernel 并排对比"),
        {"x": (1, 1, 6, 8), **_OVERLAPPING, **_TOY, "cores": 1},
        "kernels",
    ),
    Preset("whole_planes", Text("SmallKernel: whole planes", "SmallKernel：整个平面"), {"x": (1, 8, 4, 4), **_TOY}),
    Preset("clean_bands", Text("SmallKernel: clean bands", "SmallKernel：互不重叠的行带"), {"x": (1, 1, 8, 8), **_TOY}),
    Preset(
        "clean_blocks", Text("SmallKernel: clean blocks", "SmallKernel：互不重叠的方块"), {"x": (1, 1, 4, 8), **_TOY}
    ),
    Preset(
        "shared_halos",
        Text("SmallKernel: halos and padding", "SmallKernel：重叠区与填充"),
        {"x": (1, 1, 8, 8), **_OVERLAPPING, **_TOY},
    ),
    Preset(
        "idle_core",
        Text("SmallKernel: a tail and an idle core", "SmallKernel：尾块与空闲核"),
        {"x": (1, 1, 9, 9), "ksize": 3, "strides": 2, **_TOY},
    ),
    Preset(
        "window_per_core",
        Text("BigKernel: a window per core", "BigKernel：每核一个窗口"),
        {"x": (1, 1, 16, 32), "ksize": (8, 16), **_ROOMIER_TOY},
    ),
    Preset(
        "windows_twice",
        Text("BigKernel: each window computed twice", "BigKernel：每个窗口算两次"),
        {"x": (1, 1, 24, 24), "ksize": 12, "strides": 6, **_ROOMIER_TOY},
    ),
    Preset(
        "simt_large_window",
        Text("SIMT: a window too large for UB", "SIMT：窗口放不进 UB"),
        {"x": (1, 1, 60, 60), "ksize": 30, **_ROOMIER_TOY},
    ),
    Preset(
        "simt_global",
        Text("SIMT: global pooling", "SIMT：全局池化"),
        {"x": (1, 5, 16, 16), "ksize": 16, "strides": 1, **_TOY},
    ),
    Preset(
        "simt_nhwc",
        Text("SIMT: NHWC, cores interleaved", "SIMT：NHWC，各核交错"),
        {"x": (1, 16, 16, 8), **_TOY, "data_format": "NHWC"},
    ),
    Preset(
        "resnet_stem",
        Text("ResNet stem (SmallKernel)", "ResNet 首个池化层（SmallKernel）"),
        {"x": (32, 64, 112, 112), "dtype": "float16", "data_format": "NCHW", **_OVERLAPPING},
    ),
    Preset(
        "large_windows",
        Text("20 × 20 windows (BigKernel)", "20 × 20 的窗口（BigKernel）"),
        {"x": (1, 4, 80, 80), "dtype": "bfloat16", "data_format": "NCHW", "ksize": 20, "strides": 10},
    ),
    Preset(
        "resnet_stem_nhwc",
        Text("ResNet stem in NHWC (SIMT)", "NHWC 的 ResNet 首个池化层（SIMT）"),
        {"x": (32, 112, 112, 64), "dtype": "float16", **_OVERLAPPING},
    ),
)

_HUGE_SIDE = 46_341  # the keys for 64-bit indices need a plane of more than 2³¹ − 1 elements


def probes() -> Iterator[Settings]:
    for layout, (window, stride) in product(LAYOUTS, ((2, 2), (3, 2), (16, 16), (16, 8), (256, 256))):
        for channels, side in (*product((1, 64), (8, 16, 32, 64, 256)), (1, _HUGE_SIDE)):
            shape = arranged(layout, 1, side, side, channels)
            yield {"x": shape, "dtype": "float16", "ksize": window, "strides": stride, "data_format": layout}
