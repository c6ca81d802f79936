"""Rules that deal a grid's blocks to cores. None lists blocks: there can be 10**14."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Protocol, runtime_checkable

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box, volume
from ascendviz.core.grid import Grid
from ascendviz.core.splits import ASCENDING, Order, Split

MOST_LISTED_BLOCKS = 640  # a scattered share is listed block by block only if the whole grid has no more


class Deal(Protocol):
    """Each point of the grid's space lies in exactly one block, and each block is one core's tile."""

    @property
    def grid(self) -> Grid: ...

    @property
    def busy(self) -> int:
        """The number of cores that have a block."""

    def count(self, core: int) -> int:
        """Return the core's number of blocks, which is 0 for any idle core, launched or not."""

    def block(self, core: int, index: int) -> Box:
        """Return the block at this place in the core's order."""

    def place(self, point: Sequence[int]) -> tuple[int, int]:
        """Return (core, index) of the block that holds a point."""

    def share(self, core: int) -> list[Box] | None:
        """Return all of the core's blocks as a few boxes; or None, for every core, if they are too scattered."""

    def load(self, core: int) -> int:
        """Return how many points the core's blocks hold."""


@runtime_checkable
class InTurn(Protocol):
    """What a deal adds, if its cores take turns, so that a picture can show it whole at any size."""

    @property
    def cores(self) -> int: ...

    def blocks_of_rounds(self, indices: range) -> list[Box]:
        """Return as a few boxes the blocks at these places in the order of every core."""

    def lattices(self) -> Iterable[Box]:
        """Cut the space into boxes in which each block along an axis lies a fixed number of cores further on."""


class Runs:
    """Each core takes a run of consecutive blocks. A number of `cores` stands for equal runs."""

    def __init__(self, grid: Grid, cores: int | Split, order: Order = ASCENDING) -> None:
        self.grid, self.order = grid, order
        self.split = cores if isinstance(cores, Split) else Split.equal(grid.count, cores)

    @property
    def busy(self) -> int:
        return self.split.busy

    def count(self, core: int) -> int:
        return extent(self.split.run(core))

    def block(self, core: int, index: int) -> Box:
        run = self.split.run(core)
        return self.grid.block(run.start + self.order.block_at(index, extent(run)))

    def place(self, point: Sequence[int]) -> tuple[int, int]:
        number = self.grid.number(point)
        run = self.split.run(core := self.split.core_of(number))
        return core, self.order.place_of(number - run.start, extent(run))

    def share(self, core: int) -> list[Box]:
        return self.grid.cover(self.split.run(core))

    def load(self, core: int) -> int:
        return sum(map(volume, self.share(core)))


class Shares:
    """Each core takes a stretch of the first axis, and cuts it into blocks from the stretch's own start.

    A number of `cores` stands for equal stretches.
    """

    def __init__(self, grid: Grid, cores: int | Split, order: Order = ASCENDING) -> None:
        self.grid, self.order = grid, order
        self.split = cores if isinstance(cores, Split) else Split.equal(grid.sizes[0], cores)
        self._across = prod(grid.counts[1:])

    @property
    def busy(self) -> int:
        return self._across and self.split.busy

    def count(self, core: int) -> int:
        return ceil_div(extent(self.split.run(core)), self.grid.lengths[0]) * self._across

    def block(self, core: int, index: int) -> Box:
        stretch = self.split.run(core)
        first, *others = self.grid.block(self.order.block_at(index, self.count(core)))
        return stretch[first.start : first.stop], *others

    def place(self, point: Sequence[int]) -> tuple[int, int]:
        core = self.split.core_of(point[0])
        number = self.grid.number((point[0] - self.split.run(core).start, *point[1:]))
        return core, self.order.place_of(number, self.count(core))

    def share(self, core: int) -> list[Box]:
        return [(self.split.run(core), *map(range, self.grid.sizes[1:]))] if self.count(core) else []

    def load(self, core: int) -> int:
        return sum(map(volume, self.share(core)))


class Turns:
    """The blocks go to the cores in turn, like cards."""

    def __init__(self, grid: Grid, cores: int) -> None:
        self.grid, self.cores = grid, cores

    @property
    def busy(self) -> int:
        return min(self.cores, self.grid.count)

    def count(self, core: int) -> int:
        return extent(range(core, self.grid.count, self.cores)) if core < self.cores else 0

    def block(self, core: int, index: int) -> Box:
        return self.grid.block(index * self.cores + core)

    def place(self, point: Sequence[int]) -> tuple[int, int]:
        index, core = divmod(self.grid.number(point), self.cores)
        return core, index

    def share(self, core: int) -> list[Box] | None:
        if len(self.grid.sizes) == 1 or self.grid.count > MOST_LISTED_BLOCKS:
            return None
        return [self.block(core, index) for index in range(self.count(core))]

    def blocks_of_rounds(self, indices: range) -> list[Box]:
        return self.grid.cover(range(self.grid.count)[indices.start * self.cores : indices.stop * self.cores])

    def lattices(self) -> list[Box]:
        return self.grid.cover(range(self.grid.count))

    def load(self, core: int) -> int:
        return self._loads[core] if core < self.busy else 0

    @cached_property
    def _loads(self) -> list[int]:
        """Add up the blocks' volumes by their number modulo the cores, taking in one axis at a time."""
        cores, grid = self.cores, self.grid
        loads = [1] + [0] * (cores - 1)
        for size, length, count in zip(grid.sizes, grid.lengths, grid.counts, strict=True):
            rounds, rest = divmod(count, cores)
            changes = [rounds * length * sum(loads)] + [0] * (2 * cores)  # between neighbours, twice round the cores
            changes[cores] = -changes[0]
            for number, load in enumerate(loads):
                start, lacking = number * count % cores, load * (count * length - size)
                last = (start + count - 1) % cores
                changes[start] += load * length
                changes[start + rest] -= load * length
                changes[last] -= lacking
                changes[last + 1] += lacking
            sums = list(accumulate(changes))
            loads = [sums[core] + sums[core + cores] for core in range(cores)]
        return loads
