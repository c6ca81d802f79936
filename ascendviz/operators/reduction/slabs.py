"""A reduction's tiles: one slab of the kept elements by one chunk of the reduced ones."""

from dataclasses import dataclass
from math import prod
from typing import Self

from ascendviz.core.access import Visit
from ascendviz.core.arithmetic import ceil_div, extent, piece, ravel, unravel
from ascendviz.core.boxes import corner
from ascendviz.core.deals import Runs
from ascendviz.core.grid import Grid
from ascendviz.core.schedule import Place
from ascendviz.core.splits import FOLDED, Split

CACHE_BYTES = 16_384  # of UB, for the levels of the tree
CACHE_LINE_BYTES = 256


@dataclass(frozen=True)
class Slabs:
    """Which core reduces which chunks of which slab. A core visits its chunks of a slab in the folded order.

    A block of `kept` is a slab and a block of `reduced` a chunk. Each must be a run of its grid's row-major positions.

    >>> slabs = Slabs.shared(Grid(channel=(2, 1)), Grid(row=(11, 1)), groups=2)
    >>> slabs.run_of(3), slabs.place_of(slab=1, chunk=10)
    (range(6, 11), (3, 1))
    """

    kept: Grid
    reduced: Grid
    split: Split  # of the tiles, numbered slab by slab
    groups: int = 1  # the cores that share each slab

    @classmethod
    def whole(cls, kept: Grid, reduced: Grid, slabs: Split) -> Self:
        """Give each core the whole slabs that a split of them names."""
        each = reduced.count
        return cls(kept, reduced, Split(slabs.total * each, slabs.length * each, slabs.longer, slabs.extra * each))

    @classmethod
    def shared(cls, kept: Grid, reduced: Grid, groups: int) -> Self:
        """Cut each slab's chunks into equal runs for its own cores, of which the last may get none."""
        each = reduced.count
        split = Split(kept.count * each, ceil_div(each, groups), group=each, cores_per_group=groups)
        return cls(kept, reduced, split, groups)

    @property
    def deal(self) -> Runs:
        axes = {
            name: (size, length)
            for grid in (self.kept, self.reduced)
            for name, size, length in zip(grid.names, grid.sizes, grid.lengths, strict=True)
        }
        return Runs(Grid(**axes), self.split, FOLDED.every(self.chunks))

    @property
    def count(self) -> int:
        return self.kept.count

    @property
    def chunks(self) -> int:
        return self.reduced.count

    @property
    def run_length(self) -> int:
        return ceil_div(self.chunks, self.groups)

    @property
    def idle_groups(self) -> int:
        return self.groups - ceil_div(self.chunks, self.run_length)

    def run_of(self, core: int) -> range:
        """Return the chunks that a core reduces in each of its slabs."""
        return piece(core % self.groups, self.run_length, self.chunks)

    def place_of(self, slab: int, chunk: int) -> Place:
        return self.deal.place(corner(self.kept.block(slab) + self.reduced.block(chunk)))

    def slab_of(self, output: int) -> int:
        return self.kept.number(unravel(output, self.kept.sizes))

    def chunk_of(self, position: int) -> int:
        """Return the chunk that holds this one of an output's elements, numbered in memory order."""
        return self.reduced.number(unravel(position, self.reduced.sizes))

    def outputs_of(self, slab: int) -> range:
        return _positions(self.kept, range(slab, slab + 1))

    def positions_of(self, chunks: range) -> range:
        return _positions(self.reduced, chunks)

    def stored_bytes(self, visit: Visit) -> int:
        """The traffic of an output: a core stores a slab's results once, after its last chunk of that slab."""
        return 0 if (visit.place + 1) % extent(self.run_of(visit.core)) else visit.bytes


def _positions(grid: Grid, blocks: range) -> range:
    def start(block: int) -> int:
        return ravel(corner(grid.block(block)), grid.sizes) if block < grid.count else prod(grid.sizes)

    return range(start(blocks.start), start(blocks.stop))


def cores_needed(tiles: int, cores: int) -> int:
    """Return the fewest cores that leave the busiest with no more tiles than it must have anyway."""
    return ceil_div(tiles, ceil_div(tiles, cores))


def cores_per_slab(slabs: int, chunks: int, cores: int) -> int:
    """Return how many cores share each slab, when the slabs are fewer than the cores."""
    return min(ceil_div(cores_needed(slabs * chunks, cores), slabs), cores // slabs)
