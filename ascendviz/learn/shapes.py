"""The awkward shapes that a tiling is tried on."""

from itertools import product
from math import prod
from random import Random

from ascendviz.core.platform import Platform
from ascendviz.learn.answer import Shape
from ascendviz.learn.rules import Rules

_PRIMES = (97, 251, 1009, 1999, 10_007, 100_003)
_SIDES = (1, 2, 3, 5, 7, 9, 15, 16, 17, 31, 33, 64, 65, 127, 129)
_CUBE_SIDES = (256, 257, 1000, 4096)
_MOST_ELEMENTS = 2**22  # of shapes drawn from _SIDES


def awkward_shapes(rank: int, chip: Platform, rules: Rules) -> list[Shape]:
    """Return shapes at and beside each edge that a tiling has: the block, the core count and UB. Smallest first."""
    block, room = rules.block, max(1, rules.room(chip))
    cores = rules.cores(chip)
    edges = (block, cores, cores * block, 2 * cores * block, room, 2 * room)
    long = {edge + off for edge in edges for off in (-block, -1, 0, 1, block)}
    long |= {cores * room, cores * room + 1, (cores + 1) * room + 7}
    rng = Random(0)
    if rank == 1:
        powers = {2**bits + off for bits in range(7, 17) for off in (0, 1)}
        scattered = {rng.randint(1, 2**bits) for bits in range(7, 19)}
        shapes: set[Shape] = {(size,) for size in (*range(1, 66), *long, *powers, *scattered, *_PRIMES)}
    else:
        shapes = {*product((1, 2, 3), repeat=rank)} if rank <= 3 else {(1,) * rank}
        for axis, size in product(range(rank), (*_SIDES, cores + 1, room, room + 1)):
            shapes.add(tuple(size if other == axis else 1 for other in range(rank)))
        drawn = (tuple(rng.choices(_SIDES, k=rank)) for _ in range(60))
        shapes |= {shape for shape in drawn if prod(shape) <= _MOST_ELEMENTS}
        shapes |= {(size, *(1,) * (rank - 2), block + 1) for size in (cores + 1, room // block + 1)}
        if rules.unit == "cube":  # its tiles are so large that the other shapes make only a few
            shapes |= {(*(1,) * (rank - 2), *plane) for plane in product(_CUBE_SIDES, repeat=2)}
    return sorted((shape for shape in shapes if min(shape) > 0), key=lambda shape: (prod(shape), shape))
