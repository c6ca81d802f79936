"""The one output that an animation follows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ascendviz.core.schedule import Schedule
from ascendviz.core.text import Text
from ascendviz.operators.reduction.slabs import Slabs


@dataclass(frozen=True)
class Focus:
    schedule: Schedule
    slabs: Slabs
    slab: int  # that makes the output
    chunk: int  # that holds the chosen one of its elements
    name: Text  # such as "channel 3"
    output: str  # such as "sum[3]"
    # The result of some stretches of its elements; None if they are too many to work out.
    result_of: Callable[[Iterable[range]], float] | None
    has_long_values: bool
