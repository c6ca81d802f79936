"""How consecutive items are shared among cores, and the order in which a core takes its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

from ascendviz.core.arithmetic import ceil_div, round_up


@dataclass(frozen=True, slots=True)
class Split:
    """`total` items in runs of `length`, one run to a core; the last run gets what is left.

    The first `longer` cores take `extra` items more. With `group`, the runs start afresh every so many items, and each
    group has `cores_per_group` cores, of which the last may get nothing.
    """

    total: int
    length: int
    longer: int = 0
    extra: int = 0
    group: int | None = None
    cores_per_group: int = 0

    @classmethod
    def equal(cls, total: int, cores: int) -> Self:
        """Runs of ⌈total / cores⌉, which may leave cores idle.

        >>> split = Split.equal(65, 64)
        >>> split.busy, split.run(32)
        (33, range(64, 65))
        """
        return cls(total, ceil_div(total, cores))

    @classmethod
    def balanced(cls, total: int, cores: int, unit: int = 1) -> Self:
        """Runs of whole units that differ by at most one unit, the longer ones first.

        >>> [Split.balanced(10, 4).run(core) for core in (1, 2)]
        [range(3, 6), range(6, 8)]
        """
        each, left = divmod(ceil_div(total, unit), cores)
        return cls(total, each * unit, left, unit)

    @property
    def busy(self) -> int:
        """The number of cores that get an item."""
        group = self.group or self.total
        return self.total and self.total // group * (self.core_of(group - 1) + 1)

    def run(self, core: int) -> range:
        first, stop = 0, self.total
        if self.group:
            number, core = divmod(core, self.cores_per_group)
            first, stop = min(number * self.group, stop), min((number + 1) * self.group, stop)
        is_longer = core < self.longer
        start = first + core * self.length + (core if is_longer else self.longer) * self.extra
        end = start + self.length + self.extra * is_longer
        return range(start, end) if end <= stop else range(min(start, stop), stop)

    def core_of(self, item: int) -> int:
        number, item = divmod(item, self.group) if self.group else (0, item)
        past_longer = item - self.longer * (self.length + self.extra)
        core = item // (self.length + self.extra) if past_longer < 0 else self.longer + past_longer // self.length
        return number * self.cores_per_group + core


class Order(NamedTuple):
    """The order in which a core visits `count` blocks, numbered from 0, and its inverse."""

    block_at: Callable[[int, int], int]  # (place, count) → the block that is visited there
    place_of: Callable[[int, int], int]  # (block, count) → its place
    runs_at: Callable[[range, int], list[range]] | None = None  # `block_at` for many places, as a few runs of blocks

    def every(self, period: int) -> "Order":
        """Return the order that applies this one to each stretch of `period` blocks in turn."""

        def by_stretch(rule: Callable[[int, int], int]) -> Callable[[int, int], int]:
            def apply(number: int, count: int) -> int:
                start = number - number % period
                return start + rule(number - start, min(period, count - start))

            return apply

        def runs_at(places: range, count: int) -> list[range]:
            first = min(round_up(places.start, period), places.stop)
            last = max(places.stop - places.stop % period, first)
            runs = [range(first, last)]
            for end in (range(places.start, first), range(last, places.stop)):
                start = end.start - end.start % period
                within = range(end.start - start, end.stop - start), min(period, count - start)
                runs += [range(start + run.start, start + run.stop) for run in inner(*within)] if inner and end else []
            return runs

        inner = self.runs_at
        return Order(by_stretch(self.block_at), by_stretch(self.place_of), runs_at if inner else None)


def leaf_count(count: int) -> int:
    """Return the largest power of two below `count`, at which CANN folds a list for summing; 1 for a single item."""
    return 1 << max(0, (count - 1).bit_length() - 1)


def _folded_block(place: int, count: int) -> int:
    leaves = leaf_count(count)
    pairs = count - leaves
    return place // 2 + leaves * (place % 2) if place < 2 * pairs else place - pairs


def _folded_place(block: int, count: int) -> int:
    leaves = leaf_count(count)
    pairs = count - leaves
    if block >= leaves:
        return 2 * (block - leaves) + 1
    return 2 * block if block < pairs else block + pairs


def _folded_runs(places: range, count: int) -> list[range]:
    leaves = leaf_count(count)
    pairs = count - leaves
    start, stop = min(places.start, 2 * pairs), min(places.stop, 2 * pairs)
    alone = range(max(places.start, 2 * pairs) - pairs, places.stop - pairs)
    return [range(ceil_div(start, 2), ceil_div(stop, 2)), range(leaves + start // 2, leaves + stop // 2), alone]


ASCENDING = Order(lambda place, count: place, lambda block, count: block, lambda places, count: [places])
# Each block past the fold follows the one that it is added to, so six are visited as 0, 4, 1, 5, 2, 3.
FOLDED = Order(_folded_block, _folded_place, _folded_runs)
