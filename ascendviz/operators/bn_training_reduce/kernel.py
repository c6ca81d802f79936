"""BNTrainingReduce on arrays.

Elements and their squares are added in float32, eight at a time; those sums are totalled in float64, so the error
does not grow with the size. The order depends on the shape alone, never on the threads, the CPU or the compiler.
"""

from math import lcm

import numpy as np

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.case import Case
from ascendviz.operators.bn_training_reduce import kernel_numpy
from ascendviz.operators.bn_training_reduce.kernel_numpy import DEPTH
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, validate
from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.arrays import Arrays, for_reading, plain, small_integers, with_standard_nans
from ascendviz.operators.kernels.threads import in_parallel, is_worth_compiling, spans, thread_count

_LONG_RUN = DEPTH * LANES  # a channel's contiguous runs are summed one by one from this length; shorter ones as columns
_PIECE_SIZE = 2**16  # of a long run
_TASK_SIZE = 2**22
_NARROW_ROW = 64
_WIDE_ROW = 2**13  # the float64 totals of this many columns stay in the cache
_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": small_integers(case.inputs["x"], rng)}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    reduction = validate(case)
    if inputs["x"].size == 0:
        return {name: np.zeros(reduction.channels, np.float32) for name in OUTPUTS}
    x = plain(inputs["x"]).reshape(reduction.before, reduction.channels, reduction.after)
    partial_sums = _by_runs if reduction.after >= _LONG_RUN else _by_columns
    with np.errstate(all="ignore"):
        partials = partial_sums(x, is_worth_compiling((partial_sums, x.dtype), x.size))
        return {name: with_standard_nans(_total(part)) for name, part in zip(OUTPUTS, partials, strict=True)}


def _total(partials: np.ndarray) -> np.ndarray:
    """Sum float32 [blocks, channels, pieces] for each channel."""
    if partials.size == partials.shape[1]:
        return partials.reshape(-1)
    return partials.sum(axis=(0, 2), dtype=np.float64).astype(np.float32)


def _by_runs(x: np.ndarray, is_compiled: bool) -> np.ndarray:
    before, channels, run_size = x.shape
    pieces = spans(run_size, _PIECE_SIZE)
    partials = np.empty((2, before * channels, len(pieces)), np.float32)
    if is_compiled:
        from ascendviz.operators.bn_training_reduce.kernel_loops import sum_runs

        flat, outputs = for_reading(x), partials.reshape(2, -1)

        def add(span: range) -> None:
            sum_runs(flat, _LANE_NUMBERS, np.empty(LANES), run_size, _PIECE_SIZE, *outputs, span.start, span.stop)

        in_parallel(add, spans(outputs.shape[1], _TASK_SIZE // len(pieces[0])), thread_count(x.nbytes))
    else:
        for number, piece in enumerate(pieces):
            partials[..., number] = kernel_numpy.run_totals(x.reshape(-1, run_size)[:, piece.start : piece.stop])
    return partials.reshape(2, before, channels, -1)


def _by_columns(x: np.ndarray, is_compiled: bool) -> np.ndarray:
    """See x as a matrix, with several short rows joined into one, and sum blocks of it down their columns."""
    _, channels, after = x.shape
    joined = _rows_to_join(channels * after)
    row_size = joined * channels * after
    slabs = spans(channels, _WIDE_ROW // after)
    block_rows = round_up(ceil_div(_TASK_SIZE, joined * len(slabs[0]) * after), DEPTH)
    blocks = spans(x.size, block_rows * row_size)
    partials = np.empty((2, len(blocks), channels, 1), np.float32)
    column_totals = _compiled_column_totals if is_compiled else _numpy_column_totals

    def add(task: tuple[int, range]) -> None:
        block, slab = task
        columns = range(slab.start * after, slab.start * after + joined * len(slab) * after)
        with np.errstate(all="ignore"):
            totals = np.ascontiguousarray(column_totals(x, row_size, blocks[block], columns))
            partials[:, block, slab.start : slab.stop, 0] = totals.reshape(2, joined, -1, after).sum(axis=(1, 3))

    tasks = [(block, slab) for block in range(len(blocks)) for slab in slabs]
    in_parallel(add, tasks, thread_count(x.nbytes) if is_compiled else 1)
    return partials


def _rows_to_join(row_size: int) -> int:
    """Make a narrow row a whole number of vectors."""
    return lcm(row_size, LANES) // row_size if row_size < _NARROW_ROW else 1


def _compiled_column_totals(x: np.ndarray, row_size: int, block: range, columns: range) -> np.ndarray:
    from ascendviz.operators.bn_training_reduce.kernel_loops import sum_columns

    totals = np.zeros((2, round_up(len(columns), LANES)))
    sum_columns(for_reading(x), _LANE_NUMBERS, row_size, block.start + columns.start, block.stop, *totals)
    return totals[:, : len(columns)]


def _numpy_column_totals(x: np.ndarray, row_size: int, block: range, columns: range) -> np.ndarray:
    part = x.reshape(-1)[block.start : block.stop]
    rows = kernel_numpy.as_rows(part, row_size) if part.size % row_size else part.reshape(-1, row_size)
    return kernel_numpy.column_totals(rows[:, columns.start : columns.stop])
