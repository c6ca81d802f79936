"""Which blocks are done when, as a few boxes however many tiles there are."""

from collections.abc import Sequence
from itertools import pairwise

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, hull, merged
from ascendviz.core.deals import Deal, InTurn, Runs, Shares

_MOST_LISTED = 20_000  # blocks of a grid whose deal has no closed form for a stretch


def stretches(count: int, most: int) -> list[range]:
    """Cut 0…count-1 into at most so many runs of nearly one length.

    >>> stretches(10, 3), stretches(2, 3)
    ([range(0, 3), range(3, 6), range(6, 10)], [range(0, 1), range(1, 2)])
    """
    parts = max(1, min(count, most))
    return [range(*ends) for ends in pairwise(count * part // parts for part in range(parts + 1))]


def blocks_of_core(deal: Deal, core: int, indices: range) -> list[Box] | None:
    """Return the blocks at some places in a core's order, or None if they would have to be listed and are too many."""
    count = deal.count(core)
    indices = range(count)[indices.start : indices.stop]
    if isinstance(deal, Runs | Shares) and deal.order.runs_at and indices:
        runs, own = [run for run in deal.order.runs_at(indices, count) if run], deal.split.run(core)
        if isinstance(deal, Runs):
            return merged([box for run in runs for box in deal.grid.cover(own[run.start : run.stop])])
        boxes = (box for run in runs for box in deal.grid.cover(run))
        return merged([(own[first.start : first.stop], *others) for first, *others in boxes])
    if deal.grid.count > _MOST_LISTED and extent(indices) > 1:
        return None
    return merged([deal.block(core, index) for index in indices])


def blocks_of_rounds(deal: Deal, cores: Sequence[int], indices: range) -> list[Box] | None:
    """As `blocks_of_core`, for all the busy cores together."""
    if isinstance(deal, InTurn):
        return merged(deal.blocks_of_rounds(indices))
    found = [blocks_of_core(deal, core, indices) for core in cores]
    return None if None in found else merged([block for own in found for block in own or ()])


def share_of_cores(deal: Deal, cores: Sequence[int]) -> list[Box]:
    """Return all the blocks of some neighbouring cores, whose shares are not scattered."""
    if isinstance(deal, Runs):
        return deal.grid.cover(range(deal.split.run(cores[0]).start, deal.split.run(cores[-1]).stop))
    if isinstance(deal, Shares):
        return [hull(deal.share(cores[0]) + deal.share(cores[-1]))]
    return merged([block for core in cores for block in deal.share(core) or ()])
