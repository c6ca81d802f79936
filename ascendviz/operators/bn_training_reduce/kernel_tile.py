"""One tile of BNTrainingReduce: what its chunk adds to the sums of its slab."""

from collections.abc import Iterator

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box
from ascendviz.core.plan import Plan
from ascendviz.operators.bn_training_reduce.schedule import SlabSchedule
from ascendviz.operators.kernels.tile_reads import Slab, Take

READS = ("x",)


def compute(plan: Plan, box: Box, take: Take) -> dict[str, np.ndarray]:
    """Squares are float32, as on the device, but sums are float64: the device's order of additions is not modelled."""
    x = take("x", box).astype(np.float32)
    axes = tuple(axis for axis in range(x.ndim) if axis != _schedule(plan).x.channel_axis)
    return {"sum": x.sum(axes, np.float64), "square_sum": np.square(x).sum(axes, np.float64)}


def slabs(plan: Plan) -> Iterator[Slab]:
    schedule = _schedule(plan)
    for core, count in enumerate(plan.tile_counts):
        numbers = schedule.slabs_of(core) if count else range(0)
        for place, number in enumerate(numbers):
            each = count // extent(numbers)
            channels = schedule.channels_of(range(number, number + 1))
            yield Slab(number, channels, core, range(place * each, (place + 1) * each))


def _schedule(plan: Plan) -> SlabSchedule:
    assert isinstance(plan.schedule, SlabSchedule)
    return plan.schedule
