"""Which core owns which elements, as a table that a picture with no Python behind it can look an element up in."""

from math import prod
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import Box
from ascendviz.core.plan import Plan
from ascendviz.core.schedule import Schedule

_MOST_CORES = 512


class Shares(NamedTuple):
    tensor: str
    shape: tuple[int, ...]
    seen_as: tuple[int, ...]  # the shape that the boxes cut up: the same elements in the same order, perhaps padded
    boxes: list[tuple[int, Box]]  # each with its core


def shares_of(plan: Plan) -> list[Shares]:
    """The first is the tensor that an index without a name means."""
    schedule, cores = plan.schedule, [core for core, load in enumerate(plan.loads) if load]
    tensor, shape = schedule.owned.tensor, schedule.owned.shape
    if len(cores) > _MOST_CORES:
        return []
    if not (row := schedule.round_length):
        names = dict.fromkeys([tensor, *(name for name in schedule.accesses if name in schedule.views)])
        return [] if schedule.deal.share(0) is None else [_of_tensor(schedule, name, cores) for name in names]
    # With a row for each round, every core's share is a column.
    run = schedule.full_tile
    rounds = ceil_div(prod(shape), row)
    columns = [(core, (range(rounds), range(core * run, (core + 1) * run))) for core in cores]
    return [Shares(tensor, shape, (rounds, row), list(columns))]


def _of_tensor(schedule: Schedule, name: str, cores: list[int]) -> Shares:
    blocks = ((core, block) for core in cores for block in schedule.deal.share(core) or ())
    boxes = dict.fromkeys((core, box) for core, block in blocks for box in schedule.boxes(name, block))
    return Shares(name, schedule.axes[name].shape, schedule.axes[name].shape, list(boxes))
