"""One tile of StridedSlice: it loads lowest address first, and then reverses the axes that run backwards."""

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box
from ascendviz.core.plan import Plan
from ascendviz.operators.arrays import Arrays
from ascendviz.operators.kernels.tile_reads import Take, part
from ascendviz.operators.strided_slice import rules
from ascendviz.operators.strided_slice.reference import with_lists
from ascendviz.operators.strided_slice.schedule import Blocks, Threads

READS = ("x",)


def prepare(plan: Plan, inputs: Arrays) -> Arrays:
    """The plan puts an index that arrives at run time at 0, so start that axis of x there."""
    ranges, fetched = rules.validate(with_lists(plan.case, inputs)).ranges, _selection(plan).fetched
    box = tuple(
        range(ranges[axis].start if axis in fetched else 0, size) for axis, size in enumerate(inputs["x"].shape)
    )
    return {"x": part(inputs["x"], box)}


def compute(plan: Plan, box: Box, take: Take) -> dict[str, np.ndarray]:
    selection, spans, picked = _selection(plan), iter(box), []
    for pairing in selection.pairings:
        places = next(spans) if pairing.makes_axis else range(1)
        if pairing.axis is not None:
            picked.append(selection.ranges[pairing.axis][places.start : places.stop])
    backwards = tuple(axis for axis, span in enumerate(picked) if span.step < 0)
    loaded = take("x", tuple(_ascending(span) for span in picked))
    return {"y": np.flip(loaded, backwards).reshape(tuple(map(extent, box)))}


def _ascending(span: range) -> range:
    low, high = sorted((span[0], span[-1]))
    return range(low, high + 1, abs(span.step) if low < high else 1)


def _selection(plan: Plan) -> rules.Selection:
    assert isinstance(plan.schedule, Blocks | Threads)
    return plan.schedule.selection
