"""The scatter for 2 × 2 windows with stride 2, the commonest pooling.

No two such windows share a cell, so nothing is added up: a window's four cells, one gradient and three zeros, are
written straight from the registers.
"""

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import inlined, kernel
from ascendviz.compiled.lanes import Vector, as_bits, is_below, like_or_negative, paired, reduced_by, where
from ascendviz.compiled.memory import as_stored, load, store_bits
from ascendviz.compiled.windows import Sweep


@inlined
def _store_column(y: np.ndarray, cell: int, row_size: int, is_upper: Vector, bits: Vector) -> None:
    store_bits(y, cell, where(is_upper, bits, 0))
    store_bits(y, cell + row_size, where(is_upper, 0, bits))


@inlined
def _store_windows(
    sweep: Sweep, argmax: np.ndarray, grad: np.ndarray, position: int, codes: Vector, y: np.ndarray, cell: int,
    channels: int,
) -> int:  # fmt: skip
    """Write a vector of windows whose first cells have these codes. Return a bit for each proper index."""
    step, row_size = sweep.index_step, sweep.columns.size * channels
    offset = like_or_negative(codes, load(argmax, position)) - codes
    across = reduced_by(offset, sweep.columns.size * step)
    is_upper = across == offset
    gradient = load(grad, position) + 0  # as in any sum, −0 becomes +0
    gradient = as_stored(y, where(gradient != gradient, np.nan, gradient))
    if channels == 1:
        _store_column(y, cell, row_size, is_upper, paired(gradient, across))
        return as_bits(is_below(across, 2))
    _store_column(y, cell, row_size, is_upper, where(across == 0, gradient, 0))
    _store_column(y, cell + channels, row_size, is_upper, where(across == 0, 0, gradient))
    return as_bits((across == 0) | (across == step))


@kernel
def scatter(
    sweep: Sweep, lanes: np.ndarray, start: int, stop: int, argmax: np.ndarray, grad: np.ndarray, y: np.ndarray
) -> bool:
    """Write y for some rows of windows, counted through all planes, and say whether all their indices are proper.

    A row, or with several channels a window, must fill a vector. Its last vector overlaps the one before.
    """
    rows, columns, channels, step = sweep.rows, sweep.columns, sweep.channels, sweep.index_step
    row_size, channel_step = columns.size * channels, step // channels
    lane_codes = load(lanes, 0) * (2 if channels == 1 else channel_step)
    plane, row = divmod(start, rows.windows)
    position, proper, plane_code = 0, 2**LANES - 1, plane % sweep.planes_per_image * rows.size * row_size
    for _ in range(start, stop):
        cell, codes = (
            (plane * rows.size + 2 * row) * row_size,
            lane_codes + (plane_code + 2 * row * columns.size * step),
        )
        if channels == 1:
            for first in range(0, columns.windows, LANES):
                column = min(first, columns.windows - LANES)
                proper &= _store_windows(
                    sweep, argmax, grad, position + column, codes + 2 * column, y, cell + 2 * column, 1
                )
        else:
            for column in range(columns.windows):
                for first in range(0, channels, LANES):
                    channel = min(first, channels - LANES)
                    proper &= _store_windows(
                        sweep, argmax, grad, position + column * channels + channel,
                        codes + (2 * column * step + channel * channel_step), y, cell + 2 * column * channels + channel,
                        channels,
                    )  # fmt: skip
        for uncovered in range(cell + 2 * columns.windows * channels, cell + row_size):
            y[uncovered] = y[uncovered + row_size] = 0
        position, row = position + columns.windows * channels, row + 1
        if row == rows.windows:
            plane, row = plane + 1, 0
            plane_code = plane % sweep.planes_per_image * rows.size * row_size
            for uncovered in range(cell + 2 * row_size, plane * rows.size * row_size):
                y[uncovered] = 0
    return proper == 2**LANES - 1
