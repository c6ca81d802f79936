"""What the animation is about: one channel of one case, with numbers where they are few."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ascendviz.core.arithmetic import ravel
from ascendviz.operators.bn_training_reduce.ascend950.search import Fused
from ascendviz.operators.bn_training_reduce.rules import Reduction

MAX_SUMMED = 4096  # elements of a channel; longer sums are drawn without numbers
FUSE_STEP, SLAB_STEP, CHUNK_STEP = range(3)


@dataclass(frozen=True)
class Example:
    """An x with its values, if the case has any, and the chosen element."""

    x: Reduction
    values: tuple[float, ...] | None
    element: tuple[int, ...]

    @cached_property
    def fused(self) -> Fused:
        return Fused.of(self.x)

    @property
    def channel(self) -> int:
        return self.element[self.x.channel_axis]

    @property
    def position(self) -> int:
        return self.x.position_of(self.element)

    @property
    def has_sums(self) -> bool:
        return self.x.reduced <= MAX_SUMMED

    def value(self, channel: int, position: int) -> float:
        """Return the case's own value, or else a digit that depends only on the element's place."""
        row, column = divmod(position, self.fused.row_length)
        flat = ravel((row, channel, column), (self.fused.rows, self.fused.channels, self.fused.row_length))
        if self.values is not None:
            return float(self.values[flat])
        return pow(flat + 11, 5, 1_000_003) % 10

    def total(self, channel: int, stretches: Iterable[range] | None = None, power: int = 1) -> float:
        """Add up a channel, or some stretches of it; `power` 2 adds the squares."""
        spans = [range(self.x.reduced)] if stretches is None else stretches
        values = (self.value(channel, position) for span in spans for position in span)
        return sum(value * value if power == 2 else value for value in values)
