"""Runs: the stretches of a tile that are contiguous in GM, and so are stored by one copy each."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, volume
from ascendviz.scenes.lens import flat_hull


def as_one_run(boxes: Sequence[Box], shape: Sequence[int]) -> range | None:
    """Return the flat positions of some boxes, if they leave no gap."""
    hulls = [flat_hull(box, shape) for box in boxes]
    run = range(min(hull.start for hull in hulls), max(hull.stop for hull in hulls))
    return run if extent(run) == sum(map(volume, boxes)) else None


def place_in_run(
    index: Sequence[np.ndarray], box: Box, boxes: Sequence[Box], shape: Sequence[int]
) -> tuple[np.ndarray, int]:
    """Return how far into their runs some elements of `box`, one of a tile's `boxes`, lie; and the runs' length."""
    run, first = as_one_run(boxes, shape), 0
    if run is None:
        first = max((axis for axis, size in enumerate(shape) if extent(box[axis]) < size), default=0)
        run = flat_hull(box[first:], shape[first:])
    flat = sum(index[axis] * prod(shape[axis + 1 :]) for axis in range(first, len(shape)))
    return np.asarray(flat - run.start), extent(run)
