"""What the compiled pooling loops are handed besides their tensors."""

from typing import NamedTuple

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.windows import Sweep

BLOCK = 256  # gradients whose targets are found before any is added
INT32_SPAN = 2**29  # offsets in an image and in a task of up to this size add up within 32 bits


def lane_numbers(sweep: Sweep) -> np.ndarray:
    """Return 0, 1, 2, ... in the narrowest dtype that holds this case's offsets."""
    largest = max(sweep.plane_size * sweep.planes_per_image, sweep.columns.width)
    return np.arange(LANES, dtype=np.int32 if largest <= INT32_SPAN else np.int64)


class Tables(NamedTuple):
    """How windows fill the lanes. The arrays' dtype is that of all offsets."""

    # A search tries a window at every place in a stretch of x.
    windows_per_vector: int
    lane: np.ndarray  # 0, 1, 2, ...
    pick: np.ndarray  # the lane of each result
    # Decoding goes through a block of argmax entry by entry.
    windows_per_block: int
    channel: np.ndarray  # counted from the block's first
    column: np.ndarray  # where the entry's window starts, counted from the block's first
    # Where nothing remains, dividing by the channels is a multiplication and a rotation.
    inverse: int
    rotate_right: int
    rotate_left: int

    @classmethod
    def of(cls, sweep: Sweep) -> "Tables":
        channels, stride = sweep.channels, sweep.columns.stride
        lane = lane_numbers(sweep)
        dtype = lane.dtype
        window, channel = np.divmod(np.arange(BLOCK, dtype=np.int64), channels)
        twos = (channels & -channels).bit_length() - 1
        return cls(
            windows_per_vector=max(0, LANES - channels) // (channels * stride) + 1,
            lane=lane,
            pick=np.minimum(window * stride * channels + channel, LANES - 1)[:LANES].astype(dtype),
            windows_per_block=max(1, BLOCK // channels),
            channel=channel.astype(dtype),
            column=(window * stride).astype(dtype),
            inverse=(pow(channels >> twos, -1, 2**64) + 2**63) % 2**64 - 2**63,
            rotate_right=twos,
            rotate_left=-twos % (8 * dtype.itemsize),
        )


class Task(NamedTuple):
    """A range to write, and where the parts of the inputs that come with it start in their whole tensors."""

    start: int
    stop: int
    x_origin: int
    grad_origin: int  # and of argmax


class Scratch(NamedTuple):
    """One task's working memory for a backward pass."""

    ring: np.ndarray  # the float32 sums still open: a power of two, then one slot where dropped gradients end up
    targets: np.ndarray  # of a block of gradients, counted from the start of the task's range
    gradients: np.ndarray  # the block, as float32
    tail: np.ndarray  # the last, partial vector of y

    @classmethod
    def of(cls, tables: Tables, ring_size: int, y: np.ndarray) -> "Scratch":
        ring, targets = np.zeros(ring_size + 1, np.float32), np.zeros(BLOCK + 2 * LANES, tables.lane.dtype)
        return cls(ring, targets, np.empty(targets.size, np.float32), np.empty(LANES, y.dtype))
