"""Cases among which to look for a small one with a given tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.operator import Settings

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
