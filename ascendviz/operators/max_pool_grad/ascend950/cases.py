"""MaxPoolGrad cases worth looking at, and cases that reach every tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import LAYOUTS, arranged

_OVERLAPPING = {"ksize": 3, "strides": 2, "padding": "SAME"}


def _toy(*shape: int, **settings: object) -> Settings:
    return {"x": shape, "data_format": "NCHW", "cores": 4, "ub_bytes": 5120, **settings}


PRESETS = (
    Preset(
        "overlap_and_tie",
        Text("Overlapping windows and a tie", "窗口重叠与并列最大值"),
        _toy(1, 1, 5, 5, **_OVERLAPPING),
        "data",
    ),
    Preset(
        "three_kernels",
        Text("The three kernels side by side", "三种 kernel 并排对比"),
        _toy(1, 1, 6, 8, **_OVERLAPPING, cores=1),
        "kernels",
    ),
    Preset("whole_planes", Text("SmallKernel: whole planes", "SmallKernel：整个平面"), _toy(1, 8, 4, 4)),
    Preset("clean_bands", Text("SmallKernel: clean bands", "SmallKernel：互不重叠的行带"), _toy(1, 1, 8, 8)),
    Preset("clean_blocks", Text("SmallKernel: clean blocks", "SmallKernel：互不重叠的方块"), _toy(1, 1, 4, 8)),
    Preset(
        "shared_halos",
        Text("SmallKernel: halos and padding", "SmallKernel：重叠区与填充"),
        _toy(1, 1, 8, 8, **_OVERLAPPING),
    ),
    Preset(
        "idle_core",
        Text("SmallKernel: a tail and an idle core", "SmallKernel：尾块与空闲核"),
        _toy(1, 1, 9, 9, ksize=3, strides=2),
    ),
    Preset(
        "window_per_core",
        Text("BigKernel: a window per core", "BigKernel：每核一个窗口"),
        _toy(1, 1, 16, 32, ksize=(8, 16), ub_bytes=8192),
    ),
    Preset(
        "windows_twice",
        Text("BigKernel: each window computed twice", "BigKernel：每个窗口算两次"),
        _toy(1, 1, 24, 24, ksize=12, strides=6, ub_bytes=8192),
    ),
    Preset(
        "simt_large_window",
        Text("SIMT: a window too large for UB", "SIMT：窗口放不进 UB"),
        _toy(1, 1, 60, 60, ksize=30, ub_bytes=8192),
    ),
    Preset("simt_global", Text("SIMT: global pooling", "SIMT：全局池化"), _toy(1, 5, 16, 16, ksize=16, strides=1)),
    Preset(
        "simt_nhwc",
        Text("SIMT: NHWC, cores interleaved", "SIMT：NHWC，各核交错"),
        _toy(1, 16, 16, 8, data_format="NHWC"),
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
