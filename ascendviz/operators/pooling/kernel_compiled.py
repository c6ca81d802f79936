"""Pooling on all cores: the same three functions as kernel_numpy.py has, with the same bits."""

from typing import Any

import ml_dtypes
import numpy as np

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.arrays import for_reading, for_writing
from ascendviz.operators.kernels.threads import in_parallel, spans, thread_count
from ascendviz.operators.pooling import kernel_loops
from ascendviz.operators.pooling.kernel_loops import Grouping, Scratch
from ascendviz.operators.pooling.kernel_sweep import Improper, Sweep

_TASKS_PER_THREAD = 4
_INT32_SPAN = 2**29  # offsets in an image and in a task up to this size add up within 32 bits
_RING_SHARE = 8  # all threads' open sums may take an eighth of the bytes of y
_SMALL_RING = 2**16


def forward(sweep: Sweep, x: np.ndarray, rule: int, y: np.ndarray, argmax: np.ndarray) -> None:
    grouping, threads = _grouping(sweep, is_search=True), thread_count(sweep.visits)
    lowest = np.array([ml_dtypes.finfo(y.dtype).min], y.dtype)
    arguments = (for_reading(x), rule, np.float32(lowest[0]), for_reading(lowest)[0], *map(for_writing, (y, argmax)))

    def pool(rows: range) -> None:
        kernel_loops.forward(sweep, grouping, np.empty_like(grouping.lane), *arguments, rows.start, rows.stop)

    rows = sweep.planes * sweep.rows.windows
    in_parallel(pool, spans(rows, ceil_div(rows, threads * _TASKS_PER_THREAD)), threads)


def backward_by_search(sweep: Sweep, x: np.ndarray, grad: np.ndarray, y: np.ndarray) -> None:
    _backward(sweep, for_reading(x), None, grad, y)


def backward_by_argmax(sweep: Sweep, argmax: np.ndarray, grad: np.ndarray, y: np.ndarray) -> Improper:
    return _backward(sweep, None, for_reading(argmax), grad, y)


def _backward(sweep: Sweep, x: Any, argmax: Any, grad: np.ndarray, y: np.ndarray) -> Improper:
    grouping, threads = _grouping(sweep, is_search=argmax is None), thread_count(y.nbytes)
    length, ring_size = _task_and_ring_size(sweep, y.nbytes, threads)
    flat_grad, flat_y = for_reading(grad), for_writing(y)

    def scatter(span: range) -> Improper:
        ring, gradients = np.zeros(ring_size + 1, np.float32), np.empty(LANES, np.float32)
        scratch = Scratch(ring, np.empty_like(grouping.lane), gradients, np.empty(LANES, flat_y.dtype))
        found = kernel_loops.backward(sweep, grouping, scratch, x, argmax, flat_grad, flat_y, span.start, span.stop)
        return Improper(*found)

    faults = [found for found in in_parallel(scatter, spans(y.size, length), threads) if found.dropped]
    return Improper(sum(found.dropped for found in faults), min((found.first for found in faults), default=0))


def _task_and_ring_size(sweep: Sweep, nbytes: int, threads: int) -> tuple[int, int]:
    """Choose how many elements of y a task writes, and how many sums it keeps open at a time."""
    row_size = sweep.columns.size * sweep.channels
    length = ceil_div(sweep.size, threads * _TASKS_PER_THREAD)
    if length > row_size:
        length = round_up(length, sweep.plane_size if length > sweep.plane_size else row_size)
    length = min(length, _INT32_SPAN)
    open_sums = min(min(sweep.rows.width, sweep.rows.size) * row_size, length) + LANES
    affordable = max(_SMALL_RING, nbytes // (_RING_SHARE * threads * np.dtype(np.float32).itemsize))
    ring_size = 1 << min((open_sums - 1).bit_length(), affordable.bit_length() - 1)
    return (length if open_sums <= ring_size else min(length, ring_size)), ring_size


def _grouping(sweep: Sweep, *, is_search: bool) -> Grouping:
    """A search has a lane for each place in a row of x; decoding has one for each entry of argmax."""
    channels, stride = sweep.channels, sweep.columns.stride
    dtype = np.dtype(np.int32 if sweep.plane_size * sweep.planes_per_image <= _INT32_SPAN else np.int64)
    spacing = channels * stride if is_search else channels
    windows = max(0, LANES - channels) // spacing + 1
    lane = np.arange(LANES, dtype=np.int64)
    window, channel = np.divmod(lane, channels)
    tables = (table.astype(dtype) for table in (lane, channel, window * stride, window * spacing + channel))
    bits, twos = 8 * dtype.itemsize, (channels & -channels).bit_length() - 1
    inverse = (pow(channels >> twos, -1, 2**64) + 2**63) % 2**64 - 2**63
    return Grouping(windows, *tables, inverse, twos, -twos % bits)
