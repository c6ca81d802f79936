"""BNTrainingReduce on arrays.

Elements and their squares are added in float32, eight at a time; those sums are totalled in float64, so the error
does not grow with the size. The order depends on the shape alone, never on the threads, the CPU or the compiler.
"""

from itertools import product
from math import lcm

import numpy as np

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.operators.bn_training_reduce import kernel_numpy
from ascendviz.operators.bn_training_reduce.kernel_numpy import DEPTH
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction, validate
from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.arrays import (
    Arrays,
    flat_part,
    for_reading,
    is_plain,
    small_integers,
    task_count,
    with_standard_nans,
)
from ascendviz.operators.kernels.threads import in_parallel, is_worth_compiling, spans, thread_count

_LONG_RUN = DEPTH * LANES  # a channel's contiguous runs are summed one by one from this length; shorter ones as columns
_PIECE_SIZE = 2**16  # of a long run
_BLOCK_SIZE = 2**22  # of a matrix, at most
_COPY_SIZE = 2**19  # of a non-contiguous matrix, at a time
_NARROW_ROW = 64
_WIDE_ROW = 2**13  # the float64 totals of this many columns stay in the cache
_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": small_integers(case.inputs["x"], rng)}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    reduction = validate(case)
    if inputs["x"].size == 0:
        return {name: np.zeros(reduction.channels, np.float32) for name in OUTPUTS}
    x, partial_sums = inputs["x"], _by_runs if reduction.after >= _LONG_RUN else _by_columns
    with np.errstate(all="ignore"):
        partials = partial_sums(reduction, x, is_worth_compiling((partial_sums, reduction.dtype), x.size))
        return {name: with_standard_nans(_total(part)) for name, part in zip(OUTPUTS, partials, strict=True)}


def _total(partials: np.ndarray) -> np.ndarray:
    """Sum float32 [blocks, channels, pieces] for each channel."""
    if partials.size == partials.shape[1]:
        return partials.reshape(-1)
    return partials.sum(axis=(0, 2), dtype=np.float64).astype(np.float32)


def _by_runs(reduction: Reduction, x: np.ndarray, is_compiled: bool) -> np.ndarray:
    run_size, pieces = reduction.after, spans(reduction.after, _PIECE_SIZE)
    partials = np.empty((2, reduction.before, reduction.channels, len(pieces)), np.float32)
    if not is_compiled:
        runs = x.reshape(-1, run_size)
        for number, piece in enumerate(pieces):
            totals = kernel_numpy.run_totals(runs[:, piece.start : piece.stop])
            partials[..., number] = totals.reshape(partials.shape[:-1])
        return partials
    from ascendviz.operators.bn_training_reduce.kernel_loops import sum_runs

    def add(task: range) -> None:
        start, stop = (n // len(pieces) * run_size + n % len(pieces) * _PIECE_SIZE for n in (task.start, task.stop))
        part, outputs = for_reading(x, range(start, stop)), partials.reshape(2, -1)[:, task.start : task.stop]
        sum_runs(part, _LANE_NUMBERS, np.empty(LANES), run_size, _PIECE_SIZE, start % run_size, *outputs)

    threads = thread_count(x.nbytes)
    in_parallel(add, spans(partials[0].size, ceil_div(partials[0].size, task_count(threads, x))), threads)
    return partials


def _by_columns(reduction: Reduction, x: np.ndarray, is_compiled: bool) -> np.ndarray:
    """See x as a matrix, with several short rows joined into one, and sum blocks of it down their columns."""
    channels, after = reduction.channels, reduction.after
    joined, slabs = _rows_to_join(channels * after), spans(channels, _WIDE_ROW // after)
    block_count = 1 << (ceil_div(reduction.before * len(slabs[0]) * after, _BLOCK_SIZE) - 1).bit_length()
    blocks = spans(reduction.before, round_up(ceil_div(reduction.before, block_count), joined * DEPTH))
    partials = np.empty((2, len(blocks), channels, 1), np.float32)
    column_totals = _compiled_column_totals if is_compiled else _numpy_column_totals

    def add(task: tuple[int, range]) -> None:
        (block, slab), source, first_column = task, x, task[1].start * after
        if not (is_compiled and is_plain(x)):  # only the slab is to be copied
            source, first_column = x[(np.s_[:],) * reduction.channel_axis + (np.s_[slab.start : slab.stop],)], 0
        row_size = source.size // reduction.before
        span = range(blocks[block].start * row_size + first_column, blocks[block].stop * row_size)
        with np.errstate(all="ignore"):
            totals = column_totals(source, span, joined * row_size, joined * len(slab) * after)
            by_channel = np.ascontiguousarray(totals).reshape(2, joined, len(slab), after)
            partials[:, block, slab.start : slab.stop, 0] = by_channel.sum(axis=(1, 3))

    in_parallel(add, list(product(range(len(blocks)), slabs)), thread_count(x.nbytes) if is_compiled else 1)
    return partials


def _rows_to_join(row_size: int) -> int:
    """Make a narrow row a whole number of vectors."""
    return lcm(row_size, LANES) // row_size if row_size < _NARROW_ROW else 1


def _compiled_column_totals(x: np.ndarray, span: range, row_size: int, columns: int) -> np.ndarray:
    from ascendviz.operators.bn_training_reduce.kernel_loops import sum_columns

    totals = np.zeros((2, round_up(columns, LANES)))
    step = len(span) if is_plain(x) else round_up(_COPY_SIZE, DEPTH * row_size)
    for start in span[::step]:
        sum_columns(for_reading(x, range(start, min(start + step, span.stop))), _LANE_NUMBERS, row_size, *totals)
    return totals[:, :columns]


def _numpy_column_totals(x: np.ndarray, span: range, row_size: int, columns: int) -> np.ndarray:
    return kernel_numpy.column_totals(kernel_numpy.as_rows(flat_part(x, span), row_size))[:, :columns]
