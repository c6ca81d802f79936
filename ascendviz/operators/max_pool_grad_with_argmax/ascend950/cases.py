"""MaxPoolGradWithArgmax cases worth looking at, and cases that reach every tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text

_OVERLAPPING = {"ksize": 3, "strides": 2, "padding": "SAME"}


def _toy(*shape: int, **settings: object) -> Settings:
    return {"x": shape, "cores": 4, "ub_bytes": 8192, **settings}


PRESETS = (
    Preset(
        "overlap_and_tie",
        Text("Overlapping windows and a tie", "窗口重叠与并列最大值"),
        _toy(1, 5, 5, 2, **_OVERLAPPING),
        "data",
    ),
    Preset("clean_bands", Text("Merge HWC: clean bands", "Merge HWC：互不重叠的行带"), _toy(1, 8, 8, 2)),
    Preset(
        "shared_halos",
        Text("Merge HWC: bands that share halos", "Merge HWC：共用重叠区的行带"),
        _toy(1, 7, 7, 2, **_OVERLAPPING),
    ),
    Preset("whole_images", Text("Merge HWC: an image per core", "Merge HWC：每核一张图像"), _toy(4, 4, 4, 1)),
    Preset(
        "row_of_windows",
        Text("Merge WC: a row of windows in one step", "Merge WC：一步处理一行窗口"),
        _toy(1, 8, 10, 8),
    ),
    Preset(
        "idle_core",
        Text("Merge WC: overlap and an idle core", "Merge WC：窗口重叠，一个核空闲"),
        _toy(1, 5, 9, 8, **_OVERLAPPING),
    ),
    Preset("window_per_core", Text("Big C: a window per core", "Big C：每核一个窗口"), _toy(1, 4, 4, 40)),
    Preset("channel_slices", Text("Big C: channel slices", "Big C：按通道切分"), _toy(1, 2, 4, 64)),
    Preset(
        "halos_both_ways",
        Text("Big C: halos in both directions", "Big C：两个方向都有重叠区"),
        _toy(1, 5, 5, 40, ksize=3, strides=2),
    ),
    Preset(
        "simt_planes", Text("SIMT: a plane per tile", "SIMT：每个分块一个平面"), _toy(1, 5, 32, 32, data_format="NCHW")
    ),
    Preset(
        "simt_large_halo",
        Text("SIMT: a halo too large for UB", "SIMT：重叠区放不进 UB"),
        _toy(1, 12, 12, 32, ksize=7, strides=1, padding="SAME"),
    ),
    Preset(
        "resnet_stem",
        Text("ResNet stem (Big C)", "ResNet 首个池化层（Big C）"),
        {"x": (32, 112, 112, 64), "dtype": "float16", **_OVERLAPPING},
    ),
    Preset(
        "rgb_images", Text("RGB images (Merge WC)", "RGB 图像（Merge WC）"), {"x": (8, 224, 224, 3), "dtype": "float16"}
    ),
    Preset("mnist", Text("MNIST digits (Merge HWC)", "MNIST 手写数字（Merge HWC）"), {"x": (256, 28, 28, 1)}),
    Preset(
        "resnet_stem_nchw",
        Text("ResNet stem in NCHW (SIMT)", "NCHW 的 ResNet 首个池化层（SIMT）"),
        {"x": (32, 64, 112, 112), "dtype": "float16", "data_format": "NCHW", **_OVERLAPPING},
    ),
)

_WINDOWS: tuple[Settings, ...] = (
    {"ksize": 2},
    {"ksize": 3, "strides": 2, "padding": "SAME"},
    {"ksize": 64, "strides": 1, "padding": "SAME"},
)


def probes() -> Iterator[Settings]:
    for window, channels in product(_WINDOWS, (2, 8, 16, 64)):
        for images, side in product((1, 64), (4, 8, 16, 32, 64, 128)):
            yield {"x": (images, side, side, channels), "dtype": "float16", **window}
        for columns in (4, 4096):  # the keys for 64-bit indices need an image of 2³¹ elements
            shape = (1, 2**31 // columns // channels, columns, channels)
            yield {"x": shape, "dtype": "float16", "index_dtype": "int64", **window}
    for side in (8, 2**15):
        yield {"x": (1, 2, side, side), "dtype": "float16", "data_format": "NCHW", "index_dtype": "int64"}
