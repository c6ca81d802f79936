"""MaxPoolGradWithArgmaxV3 cases worth looking at, and cases that reach every tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text

_STEM = {"ksize": 3, "strides": 2, "pads": 1}
_CEIL = {"ksize": 3, "strides": 2, "ceil_mode": True}
_NHWC = {"data_format": "NHWC"}


def _toy(*shape: int, **settings: object) -> Settings:
    return {"x": shape, "cores": 4, "ub_bytes": 8192, **settings}


def _layer(*shape: int, **settings: object) -> Settings:
    return {"x": shape, "dtype": "float16", **settings}


PRESETS = (
    Preset("padding", Text("Padding, overlap and a tie", "填充、重叠与并列最大值"), _toy(1, 1, 5, 5, **_STEM), "data"),
    Preset(
        "dilation",
        Text("Dilation: taps with gaps", "膨胀：采样点之间有间隔"),
        _toy(1, 1, 7, 7, **_STEM, dilation=2),
        "data",
    ),
    Preset(
        "ceil_mode",
        Text("ceil_mode: the last windows overhang", "ceil_mode：最后的窗口越出边缘"),
        _toy(1, 1, 6, 6, **_CEIL),
        "data",
    ),
    Preset(
        "plain_copy", Text("ksize_one: a plain copy", "ksize_one：直接复制"), _toy(1, 5, 32, 32, ksize=1, ub_bytes=4096)
    ),
    Preset("small_planes", Text("SIMT: small planes", "SIMT：小平面"), _toy(1, 5, 30, 30, **_CEIL)),
    Preset("whole_planes", Text("NCHW: whole planes", "NCHW：整个平面"), _toy(1, 8, 32, 32, ub_bytes=65536)),
    Preset("clean_bands", Text("NCHW: clean bands", "NCHW：互不重叠的行带"), _toy(1, 1, 32, 32)),
    Preset("shared_halos", Text("NCHW: bands that share halos", "NCHW：共用重叠区的行带"), _toy(1, 1, 32, 32, **_STEM)),
    Preset(
        "one_per_plane",
        Text("Scalar: one gradient for each plane", "Scalar：每个平面一个梯度"),
        _toy(1, 6, 16, 16, ksize=16),
    ),
    Preset("merge_hwc", Text("NHWC: rows of windows in one step", "NHWC：一步处理多行窗口"), _toy(1, 8, 8, 2, **_NHWC)),
    Preset(
        "merge_wc",
        Text("NHWC: windows of a row in one step", "NHWC：一步处理一行中的多个窗口"),
        _toy(1, 5, 9, 8, **_STEM, **_NHWC),
    ),
    Preset(
        "big_c", Text("NHWC: a window at a time", "NHWC：每次一个窗口"), _toy(1, 5, 5, 40, ksize=3, strides=2, **_NHWC)
    ),
    Preset("resnet_stem", Text("ResNet stem (NCHW)", "ResNet 首个池化层（NCHW）"), _layer(32, 64, 112, 112, **_STEM)),
    Preset("vgg_pool_1", Text("VGG pool 1 (NCHW)", "VGG 第 1 个池化层（NCHW）"), _layer(32, 64, 224, 224)),
    Preset("vgg_pool_4", Text("VGG pool 4 (SIMT)", "VGG 第 4 个池化层（SIMT）"), _layer(32, 512, 28, 28)),
    Preset(
        "googlenet",
        Text("GoogLeNet pool 2, with ceil_mode", "GoogLeNet 第 2 个池化层（ceil_mode）"),
        _layer(32, 192, 56, 56, **_CEIL),
    ),
    Preset(
        "yolo_sppf",
        Text("YOLO's SPPF at 640 px", "YOLO 的 SPPF（640 像素）"),
        _layer(16, 256, 20, 20, ksize=5, strides=1, pads=2),
    ),
    Preset("global_pooling", Text("Global pooling (Scalar)", "全局池化（Scalar）"), _layer(32, 256, 56, 56, ksize=56)),
    Preset(
        "no_kernel", Text("A key that has no kernel", "没有对应 kernel 的 key"), _layer(8, 28, 28, 1, **_STEM, **_NHWC)
    ),
)


def probes() -> Iterator[Settings]:
    yield _layer(1, 1, 8, 8, ksize=1)
    yield _layer(1, 1, 16, 16, ksize=16)
    yield _layer(1, 1, 8, 8)
    yield _layer(2**13, 2**13, 8, 8)
    for window in ({"ksize": 2}, _STEM):
        for images, side in product((1, 64), (4, 8, 16, 32, 64)):
            yield _layer(images, 1, side, side, **window)
            yield from (_layer(images, side, side, channels, **window, **_NHWC) for channels in (2, 16, 64))
        wide = {"index_dtype": "int64", **window}  # the keys for 64-bit indices need a plane of 2³¹ pixels
        yield _layer(1, 1, 2**16, 2**15, **wide)
        for columns, channels in ((4, 2), (4096, 2), (4096, 64)):
            yield _layer(1, 2**31 // columns, columns, channels, **wide, **_NHWC)
