"""Which core owns which elements, as a table that a picture with no Python behind it can look an element up in."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, corner
from ascendviz.core.deals import InTurn
from ascendviz.core.plan import Plan
from ascendviz.core.schedule import Schedule

_MOST_CORES, _MOST_BOXES = 1024, 4096


class Share(NamedTuple):
    core: int  # of the box's first block
    box: Box
    steps: tuple[int, ...] = ()  # for each axis, how many cores further on the next block lies; none if it is all one's


class Shares(NamedTuple):
    tensor: str
    shape: tuple[int, ...]
    seen_as: tuple[int, ...]  # the shape that the boxes cut up: the same elements in the same order
    boxes: list[Share]
    block: tuple[int, ...] = ()  # where there are steps: a block's shape, and the cores that take turns
    cores: int = 1


def shares_of(plan: Plan) -> list[Shares]:
    """The first is the tensor that an index without a name means."""
    schedule, cores = plan.schedule, [core for core, load in enumerate(plan.loads) if load]
    deal = schedule.deal
    names = dict.fromkeys([schedule.owned.tensor, *(name for name in schedule.accesses if name in schedule.views)])
    if deal.share(0) is None and isinstance(deal, InTurn):
        lattices = [_lattice(schedule, deal.cores, box) for box in islice(deal.lattices(), _MOST_BOXES + 1)]
        tables = (_in_turn(schedule, name, deal.cores, lattices) for name in names)
        return [table for table in tables if table] if len(lattices) <= _MOST_BOXES else []
    if deal.share(0) is not None and len(cores) <= _MOST_CORES:
        blocks = [(core, block) for core in cores for block in deal.share(core) or ()]
    elif sum(plan.tile_counts) <= _MOST_BOXES:
        blocks = [(core, deal.block(core, index)) for core in cores for index in range(deal.count(core))]
    else:
        return []
    return [_listed(schedule, name, blocks) for name in names]


def _listed(schedule: Schedule, name: str, blocks: Iterable[tuple[int, Box]]) -> Shares:
    boxes = dict.fromkeys(Share(core, box) for core, block in blocks for box in schedule.boxes(name, block))
    return Shares(name, schedule.axes[name].shape, schedule.axes[name].shape, list(boxes))


def _lattice(schedule: Schedule, cores: int, box: Box) -> Share:
    start, place = corner(box), schedule.deal.place
    core, steps = place(start)[0], []
    for axis, length in enumerate(schedule.grid.lengths):
        after = (*start[:axis], start[axis] + length, *start[axis + 1 :])
        steps.append((place(after)[0] - core) % cores if extent(box[axis]) > length else 0)
    return Share(core, box, tuple(steps))


def _in_turn(schedule: Schedule, name: str, cores: int, lattices: list[Share]) -> Shares | None:
    """A tensor has no table if whole rows of blocks use one element of it."""
    view = schedule.views[name]
    if any(count > 1 and axis not in view.axes for axis, count in enumerate(schedule.grid.counts)):
        return None
    boxes = [
        Share(core, view.box(box), tuple(0 if axis is None else steps[axis] for axis in view.axes))
        for core, box, steps in lattices
    ]
    return Shares(name, schedule.axes[name].shape, view.shape, boxes, view.full_block, cores)
