"""What the reduction's animation is about: one channel of one case, with numbers where they are few."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ascendviz.core.arithmetic import ravel
from ascendviz.core.boxes import Box
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.search import Fused

MAX_SUMMED = 4096  # elements of a channel; longer sums are drawn without numbers
FUSE_STEP, SLAB_STEP, CHUNK_STEP = range(3)


@dataclass(frozen=True)
class Story:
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

    def tile_box(self, schedule: ChunkSchedule, slab: int, chunk: int) -> Box:
        """Return a tile on the fused axes."""
        positions = schedule.positions_of(range(chunk, chunk + 1))
        (top, left), (bottom, right) = (divmod(positions[end], self.fused.row_length) for end in (0, -1))
        return range(top, bottom + 1), schedule.channels_of(range(slab, slab + 1)), range(left, right + 1)


def number(value: float) -> str:
    """Write a value in few characters.

    >>> number(7), number(12.0), number(0.123456), number(-2.5e10)
    ('7', '12', '0.1235', '-2.5e+10')
    """
    return str(int(value)) if abs(value) < 10**7 and value == int(value) else f"{value:.4g}"


def elided(count: int, focus: int, room: int) -> list[int | None]:
    """Choose at most `room` places, with None for each gap. The first, the focus and the last are always there.

    >>> elided(100, 1, 6), elided(100, 50, 6)
    ([0, 1, 2, 3, None, 99], [0, None, 50, 51, None, 99])
    """
    if count <= room:
        return list(range(count))
    if focus < room - 2:
        return [*range(room - 2), None, count - 1]
    if focus >= count - (room - 2):
        return [0, None, *range(count - (room - 2), count)]
    return [0, None, *range(focus, focus + room - 4), None, count - 1]
