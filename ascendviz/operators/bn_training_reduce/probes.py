"""Cases among which to look for a small one with a given tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.operator import Settings


def probes() -> Iterator[Settings]:
    for side, is_deterministic in product((4, 16, 32, 64, 128, 256), (False, True)):
        yield {"x": (4, 3, side, side), "deterministic": is_deterministic}
        yield {"x": (4, side, side, 8), "data_format": "NHWC", "deterministic": is_deterministic}
    for shape in ((1, 8, 1, 3), (0, 8, 2, 2), (2, 0, 2, 2)):
        yield {"x": shape}
