"""A tile, and the parts of tensors that it reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ascendviz.core.boxes import Box, box_text, volume


@dataclass(frozen=True)
class Region:
    """A non-empty box of one tensor, on that tensor's own axes. `array[region.index]` selects it."""

    tensor: str
    box: Box

    @property
    def index(self) -> tuple[slice, ...]:
        return tuple(slice(span.start, span.stop, span.step) for span in self.box)

    @property
    def size(self) -> int:
        return volume(self.box)

    def __str__(self) -> str:
        return box_text(self.tensor, self.box)


def regions(tensor: str, boxes: Sequence[Box]) -> tuple[Region, ...]:
    """Name some boxes, leaving out the empty ones."""
    return tuple(Region(tensor, box) for box in boxes if all(box))


@dataclass(frozen=True)
class Tile:
    """One piece of work. `index` is its place in its core's order.

    A tile that is no box on a tensor's axes has several regions of that tensor.
    """

    core: int
    index: int
    reads: tuple[Region, ...]
    writes: tuple[Region, ...]
    is_tail: bool  # smaller than a full tile
    bytes_in: int  # requested from GM
    bytes_out: int  # written to GM
    block: Box = field(default=(), compare=False, repr=False)  # its part of the schedule's iteration space

    _INTERNAL = ("block",)  # left out of the reference, so it may change

    def boxes(self, tensor: str) -> list[Box]:
        """Return the parts of `tensor` that this tile reads or writes."""
        return [region.box for region in (*self.reads, *self.writes) if region.tensor == tensor]


@dataclass(frozen=True)
class Axes:
    """How to draw a tensor: its shape, its axes' names, and the two that make the most natural picture."""

    tensor: str
    shape: tuple[int, ...]
    names: tuple[str, ...]
    plane: tuple[int, ...]  # (rows, columns); fewer below rank 2

    @classmethod
    def numbered(cls, tensor: str, shape: tuple[int, ...]) -> "Axes":
        """For axes with no meaning of their own: d0, d1, …, drawn on the last two that are longer than 1."""
        axes = range(len(shape))
        plane = sorted(sorted(axes, key=lambda axis: (shape[axis] > 1, axis))[-2:])
        return cls(tensor, shape, tuple(f"d{axis}" for axis in axes), tuple(plane))
