"""Sums and sums of squares. Call these through `choice.attempt`, as they raise an error if nothing can be compiled."""

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.flat import for_reading, is_plain, task_count
from ascendviz.compiled.threads import in_parallel, spans, thread_count
from ascendviz.core.arithmetic import ceil_div, round_up

DEPTH = 8  # numbers added in float32 before their sum joins a float64 total
_COPY_SIZE = 2**19  # of a non-contiguous matrix, at a time
_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)


def piece_totals(x: np.ndarray, run_size: int, piece_size: int) -> np.ndarray:
    """Cut x into runs and each run into pieces, and sum those on all cores. Returns float32 [2, all pieces]."""
    from ascendviz.compiled.sum_loops import sum_runs

    pieces, threads = ceil_div(run_size, piece_size), thread_count(x.nbytes)
    count = x.size // run_size * pieces
    totals = np.empty((2, count), np.float32)

    def add(task: range) -> None:
        start, stop = (n // pieces * run_size + n % pieces * piece_size for n in (task.start, task.stop))
        part, outputs = for_reading(x, range(start, stop)), totals[:, task.start : task.stop]
        sum_runs(part, _LANE_NUMBERS, np.empty(LANES), run_size, piece_size, start % run_size, *outputs)

    in_parallel(add, spans(count, ceil_div(count, task_count(threads, x))), threads)
    return totals


def column_totals(x: np.ndarray, span: range, row_size: int, columns: int) -> np.ndarray:
    """See a flat span of x as rows, and sum its first columns. Returns float64 [2, columns]."""
    from ascendviz.compiled.sum_loops import sum_columns

    totals = np.zeros((2, round_up(columns, LANES)))
    step = len(span) if is_plain(x) else round_up(_COPY_SIZE, DEPTH * row_size)
    for start in span[::step]:
        sum_columns(for_reading(x, range(start, min(start + step, span.stop))), _LANE_NUMBERS, row_size, *totals)
    return totals[:, :columns]
