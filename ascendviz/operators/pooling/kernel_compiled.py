"""Pooling on all cores: the same three functions as kernel_numpy.py has, with the same bits."""

from typing import Any

import ml_dtypes
import numpy as np

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.arrays import for_reading, for_writing
from ascendviz.operators.kernels.threads import in_parallel, spans, thread_count
from ascendviz.operators.pooling import kernel_loops
from ascendviz.operators.pooling.kernel_sweep import Improper, Sweep
from ascendviz.operators.pooling.kernel_tables import INT32_SPAN, Scratch, Tables

_TASKS_PER_THREAD = 4
_RING_SHARE = 8  # all threads' open sums may take an eighth of the bytes of y
_SMALL_RING = 2**16


def forward(sweep: Sweep, x: np.ndarray, rule: int, y: np.ndarray, argmax: np.ndarray) -> None:
    tables, threads = Tables.of(sweep), thread_count(sweep.visits)
    flat_x, outputs = for_reading(x), [for_writing(y), for_writing(argmax)]
    lowest = np.float32(ml_dtypes.finfo(y.dtype).min)

    def pool(rows: range) -> None:
        spares = [np.empty(LANES, output.dtype) for output in outputs]
        kernel_loops.forward(sweep, tables, flat_x, rule, lowest, *outputs, *spares, rows.start, rows.stop)

    rows = sweep.planes * sweep.rows.windows
    in_parallel(pool, spans(rows, ceil_div(rows, threads * _TASKS_PER_THREAD)), threads)


def backward_by_search(sweep: Sweep, x: np.ndarray, grad: np.ndarray, y: np.ndarray) -> None:
    _backward(sweep, for_reading(x), None, grad, y)


def backward_by_argmax(sweep: Sweep, argmax: np.ndarray, grad: np.ndarray, y: np.ndarray) -> Improper:
    return _backward(sweep, None, for_reading(argmax), grad, y)


def _backward(sweep: Sweep, x: Any, argmax: Any, grad: np.ndarray, y: np.ndarray) -> Improper:
    tables, threads = Tables.of(sweep), thread_count(y.nbytes)
    length, ring_size = _task_and_ring_size(sweep, y.nbytes, threads)
    flat_grad, flat_y = for_reading(grad), for_writing(y)

    def scatter(span: range) -> Improper:
        scratch = Scratch.of(tables, ring_size, flat_y)
        found = kernel_loops.backward(sweep, tables, scratch, x, argmax, flat_grad, flat_y, span.start, span.stop)
        return Improper(*found)

    faults = [found for found in in_parallel(scatter, spans(y.size, length), threads) if found.dropped]
    return Improper(sum(found.dropped for found in faults), min((found.first for found in faults), default=0))


def _task_and_ring_size(sweep: Sweep, nbytes: int, threads: int) -> tuple[int, int]:
    """Choose how many elements of y a task writes, and how many sums it keeps open at a time."""
    row_size = sweep.columns.size * sweep.channels
    length = ceil_div(sweep.size, threads * _TASKS_PER_THREAD)
    if length > row_size:
        length = round_up(length, sweep.plane_size if length > sweep.plane_size else row_size)
    length = min(length, INT32_SPAN)
    open_sums = min(min(sweep.rows.width, sweep.rows.size) * row_size, length) + LANES
    affordable = max(_SMALL_RING, nbytes // (_RING_SHARE * threads * np.dtype(np.float32).itemsize))
    ring_size = 1 << min((open_sums - 1).bit_length(), affordable.bit_length() - 1)
    return (length if open_sums <= ring_size else min(length, ring_size)), ring_size
