"""The reduction's loops in NumPy, addition for addition, for cases too small to wait for the compiler."""

import numpy as np

from ascendviz.core.arithmetic import round_up
from ascendviz.operators.kernels import LANES

DEPTH = 8  # numbers added in float32 before their sum joins a float64 total


def column_totals(matrices: np.ndarray) -> np.ndarray:
    """Sum [..., rows, columns] down its columns. Returns float64 [2, ..., columns]: sums, then sums of squares."""
    *outer, rows, columns = matrices.shape
    terms = np.zeros((2, *outer, round_up(rows, min(rows, DEPTH)), columns), np.float32)
    terms[0, ..., :rows, :] = matrices
    np.square(terms[0], out=terms[1])
    stacks = np.zeros_like(terms[..., ::DEPTH, :])
    for level in range(min(rows, DEPTH)):
        stacks += terms[..., level::DEPTH, :]
    return np.cumsum(stacks, axis=-2, dtype=np.float64)[..., -1, :]


def as_rows(runs: np.ndarray, row_size: int) -> np.ndarray:
    """Cut the last axis into rows, and fill the last row with zeros."""
    *outer, size = runs.shape
    padded = np.zeros((*outer, round_up(size, row_size)), np.float32)
    padded[..., :size] = runs
    return padded.reshape(*outer, -1, row_size)


def run_totals(runs: np.ndarray) -> np.ndarray:
    """Sum [runs, size] along each run. Returns float64 [2, runs]."""
    totals = column_totals(as_rows(runs, LANES))
    while (half := totals.shape[-1] // 2) > 0:
        totals = totals[..., :half] + totals[..., half:]
    return totals[..., 0]
