"""The compiled loops of sums.py. x is flat."""

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import inlined, kernel
from ascendviz.compiled.lanes import Vector, filled, like, where
from ascendviz.compiled.memory import load, load_near_ends, prefetch, store
from ascendviz.compiled.sums import DEPTH

_AHEAD = 1024  # elements between what is read and what is prefetched


@inlined
def _stack_sums(
    x: np.ndarray, lane: Vector, start: int, step: int, stop: int, ahead: int, ahead_step: int
) -> tuple[Vector, Vector]:
    """Add up DEPTH vectors that lie `step` apart, and their squares, in float32. x counts as zero from `stop` on."""
    sums = squares = filled(np.float32(0))
    if start + (DEPTH - 1) * step + LANES <= stop:
        for level in range(DEPTH):
            value = load(x, start + level * step)
            prefetch(x, ahead + level * ahead_step)
            sums, squares = sums + value, squares + value * value
    else:
        last = min(stop, start + DEPTH * step)
        while start < last:
            value = where(lane < min(stop - start, LANES), load_near_ends(x, start), 0)
            sums, squares = sums + value, squares + value * value
            start += step
    return sums, squares


@inlined
def _lane_total(lanes: Vector, spare: np.ndarray) -> float:
    store(spare, 0, lanes)
    half = LANES // 2
    while half:
        for index in range(half):
            spare[index] += spare[index + half]
        half //= 2
    return spare[0]


@kernel
def sum_runs(
    x: np.ndarray, lanes: np.ndarray, spare: np.ndarray, run_size: int, piece_size: int, start: int, sums: np.ndarray,
    squares: np.ndarray,
) -> None:  # fmt: skip
    """Sum each piece of x, which begins `start` elements into a run. Every run is cut into pieces."""
    lane, run_start = load(lanes, 0), -start
    for piece in range(sums.size):
        end = min(start + piece_size, run_size)
        total = square_total = filled(np.float64(0))
        while start < end:
            first_element = run_start + start
            stack, square_stack = _stack_sums(
                x, lane, first_element, LANES, run_start + end, first_element + _AHEAD, LANES
            )
            total, square_total = total + like(total, stack), square_total + like(total, square_stack)
            start += DEPTH * LANES
        sums[piece], squares[piece] = _lane_total(total, spare), _lane_total(square_total, spare)
        if end == run_size:
            run_start, start = run_start + run_size, 0


@kernel
def sum_columns(x: np.ndarray, lanes: np.ndarray, row_size: int, sums: np.ndarray, squares: np.ndarray) -> None:
    """Add x, seen as rows, to the float64 totals of its first columns."""
    lane, start, stop = load(lanes, 0), 0, x.size
    while start < stop:
        column = 0
        while column < sums.size:
            ahead, ahead_step = start + column + _AHEAD // 2, row_size
            if row_size <= 4 * _AHEAD:  # so many short streams would confuse memory; fetch the next rows in order
                ahead, ahead_step = start + max(_AHEAD, DEPTH * row_size) + DEPTH * column, LANES
            stack, square_stack = _stack_sums(x, lane, start + column, row_size, stop, ahead, ahead_step)
            store(sums, column, load(sums, column) + stack)
            store(squares, column, load(squares, column) + square_stack)
            column += LANES
        start += DEPTH * row_size
