"""Pooling in NumPy, for cases too small to wait for the compiler. Offsets count from the start of a plane."""

import numpy as np

from ascendviz.operators.kernels.arrays import LOWEST, with_standard_nans
from ascendviz.operators.pooling.kernel_sweep import LAST_NAN_WINS, PASS_NAN_ON, Improper, Sweep, Track


def forward(sweep: Sweep, x: np.ndarray, rule: int, y: np.ndarray, argmax: np.ndarray) -> None:
    offsets, planes = _winners(sweep, x, rule), _plane_numbers(sweep)
    best = x.reshape(sweep.planes, -1)[planes, offsets]
    best[offsets < 0] = LOWEST[y.dtype.name]
    y[...] = best.reshape(y.shape)
    if rule == PASS_NAN_ON:
        with_standard_nans(y)
    argmax[...] = np.where(offsets < 0, -1, offsets + _first_codes(sweep)).reshape(y.shape)


def backward_by_search(sweep: Sweep, x: np.ndarray, grad: np.ndarray, y: np.ndarray) -> None:
    offsets = _winners(sweep, x, LAST_NAN_WINS)
    _scatter(sweep, grad, offsets, offsets >= 0, y)


def backward_by_argmax(sweep: Sweep, argmax: np.ndarray, grad: np.ndarray, y: np.ndarray) -> Improper:
    offsets = argmax.reshape(sweep.window_shape) - _first_codes(sweep)
    pixel, channel = np.divmod(offsets, sweep.channels)
    row, column = np.divmod(pixel, sweep.columns.size)
    (top, bottom), (left, right) = _bounds(sweep.rows), _bounds(sweep.columns)
    is_proper = channel == np.arange(sweep.channels)
    is_proper &= (top[:, None, None] <= row) & (row < bottom[:, None, None])
    is_proper &= (left[:, None] <= column) & (column < right[:, None])
    _scatter(sweep, grad, offsets, is_proper, y)
    return Improper(is_proper.size - int(np.count_nonzero(is_proper)), int(is_proper.argmin()))


def _plane_numbers(sweep: Sweep) -> np.ndarray:
    return np.arange(sweep.planes, dtype=np.int64).reshape(-1, 1, 1, 1)


def _first_codes(sweep: Sweep) -> np.ndarray:
    return _plane_numbers(sweep) % sweep.planes_per_image * sweep.plane_size


def _bounds(track: Track) -> tuple[np.ndarray, np.ndarray]:
    starts = np.arange(track.windows) * track.stride - track.padding
    return np.maximum(starts, 0), np.minimum(starts + track.width, track.size)


def _cells(sweep: Sweep) -> tuple[np.ndarray, np.ndarray]:
    """Return the pixels of each window, in row-major order, and which of them exist: both [rows, columns, 1, cells]."""
    (top, bottom), (left, right) = _bounds(sweep.rows), _bounds(sweep.columns)
    down, across = np.divmod(np.arange(sweep.rows.width * sweep.columns.width), sweep.columns.width)
    row, column = top[:, None, None, None] + down, left[:, None, None] + across
    exists = (row < bottom[:, None, None, None]) & (column < right[:, None, None])
    return np.where(exists, row * sweep.columns.size + column, 0), exists


def _winners(sweep: Sweep, x: np.ndarray, rule: int) -> np.ndarray:
    """Return the offset of each window's winner, or -1."""
    pixels, exists = _cells(sweep)
    offsets = pixels * sweep.channels + np.arange(sweep.channels)[:, None]
    with np.errstate(all="ignore"):
        values = x.reshape(sweep.planes, -1).astype(np.float32).take(offsets, axis=1)
    is_nan = np.isnan(values) & exists
    values[is_nan | ~exists] = -np.inf
    cell = values.argmax(axis=-1)
    floor = LOWEST[x.dtype.name]
    has_winner = (np.take_along_axis(values, cell[..., None], axis=-1)[..., 0] > floor) | (rule == LAST_NAN_WINS)
    if rule in (LAST_NAN_WINS, PASS_NAN_ON) and is_nan.any():
        has_nan = is_nan.any(axis=-1)
        heir = last_nan = is_nan.shape[-1] - 1 - is_nan[..., ::-1].argmax(axis=-1)
        if rule == PASS_NAN_ON:
            is_later = exists & (np.arange(is_nan.shape[-1]) > last_nan[..., None])
            is_best = is_later & (values == values.max(axis=-1, where=is_later, initial=-np.inf, keepdims=True))
            heir = np.where(is_later.any(axis=-1), is_best.argmax(axis=-1), last_nan)
        cell, has_winner = np.where(has_nan, heir, cell), has_winner | has_nan
    return np.where(has_winner, np.take_along_axis(offsets[None], cell[..., None], axis=-1)[..., 0], -1)


def _scatter(sweep: Sweep, grad: np.ndarray, offsets: np.ndarray, is_kept: np.ndarray, y: np.ndarray) -> None:
    sums = np.zeros(y.size, np.float32)
    targets = offsets + _plane_numbers(sweep) * sweep.plane_size
    with np.errstate(all="ignore"):
        np.add.at(sums, targets[is_kept], grad.reshape(offsets.shape)[is_kept].astype(np.float32))
        y[...] = with_standard_nans(sums).reshape(y.shape)
