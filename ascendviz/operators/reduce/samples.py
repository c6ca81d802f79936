"""Sample values whose result is exact in any order, and still depends on which elements were read."""

from typing import NamedTuple

from ascendviz.operators.reduce.rules import Reduction


class Sampling(NamedTuple):
    """Whole numbers from `low` to `high`, and about two `rare` ones in each output's elements."""

    low: int
    high: int
    rare: tuple[int, ...] = ()
    is_decisive: bool = False  # one rare value settles the output, so only some outputs get one


def sampling_of(x: Reduction, dtype: str) -> Sampling:
    if x.graph.out_dtype == "bool":
        return Sampling(0, 0, (1,), True) if x.combine == "max" else Sampling(1, 9, (0,), True)
    if x.combine == "prod":
        return Sampling(1, 1, (2, 3) if dtype == "uint8" else (-1, 2, -2))
    if x.combine == "max":
        return Sampling(-9, 9, tuple(range(10, 100)))
    if x.combine == "min":
        return Sampling(50, 99, tuple(range(50)))
    low, high = x.member.domain.get("x", (-9, 9))
    return Sampling(int(low), int(high))
