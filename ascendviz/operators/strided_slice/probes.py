"""Cases among which to look for a small one with a given tiling key."""

from collections.abc import Iterator
from itertools import product

from ascendviz.core.operator import Settings


def probes() -> Iterator[Settings]:
    indices = ("[:, 1:-1]", "[..., 1:-1]", "[:, 1:-1, 1:-1]", "[::-1]", "[..., ::2]", "[0, 1:]")
    for shape, index in product(((40,), (4, 6), (16, 40), (16, 161), (4, 6, 24), (128, 6, 24)), indices):
        yield {"x": shape, "index": index}
