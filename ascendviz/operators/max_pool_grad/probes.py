"""Cases among which to look for a small one with a given tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.operator import Settings
from ascendviz.operators.pooling.geometry import LAYOUTS, arranged

_HUGE_SIDE = 46_341  # the keys for 64-bit indices need a plane of more than 2³¹ − 1 elements


def probes() -> Iterator[Settings]:
    for layout, (window, stride) in product(LAYOUTS, ((2, 2), (3, 2), (16, 16), (16, 8), (256, 256))):
        for channels, side in (*product((1, 64), (8, 16, 32, 64, 256)), (1, _HUGE_SIDE)):
            shape = arranged(layout, 1, side, side, channels)
            yield {"x": shape, "dtype": "float16", "ksize": window, "strides": stride, "data_format": layout}
