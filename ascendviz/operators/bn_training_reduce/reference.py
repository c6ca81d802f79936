"""BNTrainingReduce on arrays.

Elements and their squares are added in float32, eight at a time; those sums are totalled in float64, so the error
does not grow with the size. The order depends on the shape alone, never on the threads, the CPU or the compiler.
"""

from itertools import product
from math import lcm

import numpy as np

from ascendviz.compiled import LANES, sums
from ascendviz.compiled.choice import attempt
from ascendviz.compiled.flat import flat_part, is_plain
from ascendviz.compiled.sums import DEPTH
from ascendviz.compiled.threads import in_parallel, spans, thread_count
from ascendviz.core.arithmetic import ceil_div, extent, round_up
from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.arrays import with_standard_nans
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction, validate

_LONG_RUN = DEPTH * LANES  # a channel's contiguous runs are summed one by one from this length; shorter ones as columns
_PIECE_SIZE = 2**16  # of a long run
_BLOCK_SIZE = 2**22  # of a matrix, at most
_NARROW_ROW = 64
_WIDE_ROW = 2**13  # the float64 totals of this many columns stay in the cache


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    reduction = validate(case)
    if inputs["x"].size == 0:
        return {name: np.zeros(reduction.channels, np.float32) for name in OUTPUTS}
    x, partial_sums = inputs["x"], _by_runs if reduction.after >= _LONG_RUN else _by_columns
    with np.errstate(all="ignore"):
        partials = attempt((partial_sums, reduction.dtype), x.size, lambda: partial_sums(reduction, x, True))
        if partials is None:
            partials = partial_sums(reduction, x, False)
        return {name: with_standard_nans(_total(part)) for name, part in zip(OUTPUTS, partials, strict=True)}


def compute(loaded: Loaded) -> Arrays:
    """Squares are float32, as on the device, but sums are float64: the device's order of additions is not modelled."""
    if "x" not in loaded:
        return dict.fromkeys(OUTPUTS, np.zeros(extent(loaded.block[0])))
    x = loaded["x"].astype(np.float32)
    return {"sum": x.sum((0, 2), np.float64), "square_sum": np.square(x).sum((0, 2), np.float64)}


def _total(partials: np.ndarray) -> np.ndarray:
    """Sum float32 [blocks, channels, pieces] for each channel."""
    if partials.size == partials.shape[1]:
        return partials.reshape(-1)
    return partials.sum(axis=(0, 2), dtype=np.float64).astype(np.float32)


def _by_runs(reduction: Reduction, x: np.ndarray, is_compiled: bool) -> np.ndarray:
    """Sum each piece of each contiguous run: first down LANES columns, and then across them by halves."""
    shape = 2, reduction.before, reduction.channels, -1
    if is_compiled:
        return sums.piece_totals(x, reduction.after, _PIECE_SIZE).reshape(shape)
    runs, pieces = x.reshape(-1, reduction.after), spans(reduction.after, _PIECE_SIZE)
    partials = np.empty((2, len(runs), len(pieces)), np.float32)
    for some, (number, piece) in product(spans(len(runs), ceil_div(_BLOCK_SIZE, len(pieces[0]))), enumerate(pieces)):
        totals = _down_columns(runs[some.start : some.stop, piece.start : piece.stop], LANES)
        while half := totals.shape[-1] // 2:
            totals = totals[..., :half] + totals[..., half:]
        partials[:, some.start : some.stop, number] = totals[..., 0]
    return partials.reshape(shape)


def _by_columns(reduction: Reduction, x: np.ndarray, is_compiled: bool) -> np.ndarray:
    """See x as a matrix, with several short rows joined into one, and sum blocks of it down their columns."""
    channels, after = reduction.channels, reduction.after
    joined, slabs = _rows_to_join(channels * after), spans(channels, _WIDE_ROW // after)
    block_count = 1 << (ceil_div(reduction.before * len(slabs[0]) * after, _BLOCK_SIZE) - 1).bit_length()
    blocks = spans(reduction.before, round_up(ceil_div(reduction.before, block_count), joined * DEPTH))
    partials = np.empty((2, len(blocks), channels, 1), np.float32)
    column_totals = sums.column_totals if is_compiled else _column_totals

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


def _column_totals(x: np.ndarray, span: range, row_size: int, columns: int) -> np.ndarray:
    return _down_columns(flat_part(x, span), row_size)[:, :columns]


def _down_columns(runs: np.ndarray, row_size: int) -> np.ndarray:
    """Cut the last axis into rows, and sum down the columns. Returns float64 [2, ..., row_size]: sums, then squares."""
    *outer, size = runs.shape
    depth = min(ceil_div(size, row_size), DEPTH)
    terms = np.zeros((2, *outer, round_up(size, depth * row_size)), np.float32)
    terms[0, ..., :size] = runs
    np.square(terms[0], out=terms[1])
    terms = terms.reshape(2, *outer, -1, depth, row_size)
    stacks = np.zeros_like(terms[..., 0, :])
    for level in range(depth):
        stacks += terms[..., level, :]
    return np.cumsum(stacks, axis=-2, dtype=np.float64)[..., -1, :]


REFERENCE = Reference(run, compute)
