"""Which part of each tensor a block reads or writes."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

from ascendviz.core.boxes import Box, reshaped, whole
from ascendviz.core.grid import Grid
from ascendviz.core.text import Text

Combine = Literal["sum", "prod", "max", "min"]
Dimensions = tuple[str | int, ...]


class Visit(NamedTuple):
    """One tile's use of one tensor."""

    core: int
    place: int  # the tile's index on its core
    block: Box
    boxes: list[Box]  # on the tensor's own axes
    bytes: int  # that those boxes hold


class Follows(NamedTuple):
    """An input whose boxes follow from the owned tensor's, as a halo does. Both functions use the tensors' own axes."""

    needed: Callable[[list[Box]], list[Box]]  # from a tile's boxes of the owned tensor to this tensor's
    users: Callable[[tuple[int, ...]], list[Box]]  # from one of its elements to the owned tensor's boxes that need it


@dataclass(frozen=True)
class Access:
    """A tensor, and the map from a block to its box.

    `dimensions` reshapes the tensor. A name is an axis of the grid, of which a block takes its own range. A number is a
    length that every block takes whole. So ("row", 2, "column") gives a block the same rows and columns of both halves.
    """

    tensor: str
    dimensions: Dimensions | Follows
    _: KW_ONLY
    combine: Combine | None = None  # joins the partial results of blocks that write the same elements
    is_resident: bool = False  # a core loads it with its first tile, and keeps it
    once_along: str | None = None  # an axis of the grid; only the blocks at its start use the tensor, as with a bias
    traffic: Callable[[Visit], int] | None = None  # the bytes moved, where they are not just those of the boxes


@dataclass(frozen=True)
class Pass:
    """A sweep over the blocks before the one that stores. It leaves a result on the core for the later passes."""

    name: Text
    reads: tuple[str, ...]
    leaves: Access  # such as each row's maximum: no tensor of the operator, and with a rule to `combine` it


class Tied:
    """Some dimensions, tied to a grid's axes. The tensor seen in that shape is its view."""

    def __init__(self, dimensions: Dimensions, grid: Grid) -> None:
        if unknown := [name for name in dimensions if isinstance(name, str) and name not in grid.names]:
            raise ValueError(f"{unknown[0]!r} is not an axis of {grid}")
        self._sizes = grid.sizes
        self.axes = tuple(grid.names.index(name) if isinstance(name, str) else None for name in dimensions)
        pairs = list(zip(self.axes, dimensions, strict=True))
        self.shape = tuple(int(length) if axis is None else grid.sizes[axis] for axis, length in pairs)
        self.full_block = tuple(int(length) if axis is None else grid.lengths[axis] for axis, length in pairs)

    def box(self, block: Box) -> Box:
        """Return a block's box of the view."""
        return tuple(
            [range(size) if axis is None else block[axis] for axis, size in zip(self.axes, self.shape, strict=True)]
        )

    def region(self, box: Box) -> Box:
        """Return the part of the grid's space that touches a box of the view."""
        spans = list(whole(self._sizes))
        for axis, span in zip(self.axes, box, strict=True):
            if axis is not None:
                spans[axis] = span
        return tuple(spans)

    def regions(self, box: Box, shape: tuple[int, ...]) -> list[Box]:
        """As `region`, for a box on the tensor's own axes."""
        return list(dict.fromkeys(map(self.region, reshaped(box, shape, self.shape))))
