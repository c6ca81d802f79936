"""Max pooling and its two gradients on checked arrays. Offsets count from the start of a plane."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ascendviz.compiled import pooling as compiled
from ascendviz.compiled.flat import native
from ascendviz.compiled.threads import spans
from ascendviz.compiled.windows import LAST_NAN_WINS, LOWEST, PASS_NAN_ON, SKIP_NAN, Improper, Sweep, Track
from ascendviz.core.arithmetic import INT32_MAX, ceil_div, unravel
from ascendviz.core.case import Tensor
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.arrays import small_integers, with_standard_nans
from ascendviz.operators.pooling.geometry import Geometry

_CELLS_AT_A_TIME = 2**18  # a search copies every cell of every window, so it takes a large case in parts


def sample_images(tensor: Tensor, rng: np.random.Generator) -> np.ndarray:
    return small_integers(tensor, rng, -99, 99)


def sample_gradients(tensor: Tensor, rng: np.random.Generator) -> np.ndarray:
    """Never zero, so that a gradient that goes astray shows."""
    return small_integers(tensor, rng, 1, 9)


def visits(geometry: Geometry) -> int:
    return _sweep(geometry).visits


def forward(
    geometry: Geometry, x: np.ndarray, index_dtype: str = "int64", *, nan_prop: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    _check_index_dtype(geometry, index_dtype)
    sweep, rule, shape = _sweep(geometry), PASS_NAN_ON if nan_prop else SKIP_NAN, geometry.pooled_shape
    if sweep.windows == 0:
        return np.empty(shape, native(x.dtype)), np.empty(shape, index_dtype)
    y, argmax = compiled.forward(sweep, x, rule, index_dtype) or _forward(sweep, x, rule, index_dtype)
    return y.reshape(shape), argmax.reshape(shape)


def forward_in_plane(geometry: Geometry, x: np.ndarray, index_dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """PyTorch's forward pass: the last NaN wins, or else the first maximum."""
    _check_index_dtype(geometry, index_dtype)
    sweep = _sweep(geometry)
    offsets = _winners(sweep, x, LAST_NAN_WINS)
    y = x.reshape(sweep.planes, -1)[_plane_numbers(sweep), offsets].astype(native(x.dtype), copy=False)
    argmax = offsets // sweep.channels
    if (has_no_tap := offsets < 0).any():  # such a window still names its first tap that is not before the image
        rows, columns = (np.array([a.taps(i).start for i in range(a.count)]) for a in (geometry.rows, geometry.columns))
        y[has_no_tap] = -np.inf
        argmax = np.where(has_no_tap, (rows[:, None] * geometry.columns.size + columns)[..., None], argmax)
    return y.reshape(geometry.pooled_shape), argmax.astype(index_dtype, copy=False).reshape(geometry.pooled_shape)


def _check_index_dtype(geometry: Geometry, index_dtype: str) -> None:
    if index_dtype == "int32" and (size := prod(geometry.counted(geometry.shape))) - 1 > INT32_MAX:
        wanted = Text(f"int64, as an image has {size:,} elements", f" int64，因为一幅图像有 {size:,} 个元素")
        raise must_be("argmax", index_dtype, wanted, subject="argmax.dtype")


def backward_by_search(geometry: Geometry, x: np.ndarray, grad: np.ndarray) -> np.ndarray:
    if grad.size == 0:
        return np.zeros(geometry.shape, native(grad.dtype))
    sweep = _sweep(geometry)
    if (y := compiled.backward_by_search(sweep, x, grad)) is None:
        offsets = _winners(sweep, x, LAST_NAN_WINS)
        y = _sums(sweep, grad, offsets, offsets >= 0)
    return y.reshape(geometry.shape)


def backward_by_argmax(geometry: Geometry, argmax: np.ndarray, grad: np.ndarray) -> tuple[np.ndarray, Improper]:
    size, windows = (geometry.rows.size, geometry.columns.size), _windows(geometry)
    if result := compiled.scatter(grad, argmax, geometry.layout, size, *windows, in_plane=geometry.in_plane):
        return result
    y, improper = _scatter(_sweep(geometry), argmax, grad)
    return y.reshape(geometry.shape), improper


def dropped(improper: Improper, argmax: np.ndarray) -> Text:
    """Open the warning about improper indices."""
    position = unravel(improper.first, argmax.shape)
    first, count = f"argmax{list(position)} = {argmax[position]}", improper.dropped
    return Text(
        f"Dropped {count} improper {'index' if count == 1 else 'indices'} of {argmax.size}; the first is {first}.",
        f"{argmax.size} 个索引中有 {count} 个不合法，已丢弃；第一个是 {first}。",
    )


def _windows(geometry: Geometry) -> tuple[Sequence[int], Sequence[int], Sequence[int], Sequence[int]]:
    window, strides, pads, dilation = zip(
        *((axis.window, axis.stride, axis.pad, axis.dilation) for axis in (geometry.rows, geometry.columns)),
        strict=True,
    )
    return window, strides, pads, dilation


def _sweep(geometry: Geometry) -> Sweep:
    return Sweep.of(geometry.layout, geometry.shape, geometry.pooled_shape, *_windows(geometry), geometry.in_plane)


def _forward(sweep: Sweep, x: np.ndarray, rule: int, index_dtype: str) -> tuple[np.ndarray, np.ndarray]:
    offsets = _winners(sweep, x, rule)
    y = x.reshape(sweep.planes, -1)[_plane_numbers(sweep), offsets].astype(native(x.dtype), copy=False)
    y[offsets < 0] = LOWEST[y.dtype.name]
    argmax = np.where(offsets < 0, -1, offsets + _first_codes(sweep)).astype(index_dtype, copy=False)
    return with_standard_nans(y) if rule == PASS_NAN_ON else y, argmax


def _scatter(sweep: Sweep, argmax: np.ndarray, grad: np.ndarray) -> tuple[np.ndarray, Improper]:
    _, i, j, own_channel = np.indices(sweep.window_shape, sparse=True)
    pixel, channel = np.divmod(argmax.reshape(sweep.window_shape) - _first_codes(sweep), sweep.index_step)
    row, column = np.divmod(pixel, sweep.columns.size)
    is_proper = _is_tap(sweep.rows, i, row) & _is_tap(sweep.columns, j, column)
    if sweep.index_step > 1:
        is_proper &= channel == own_channel
    improper = Improper(is_proper.size - int(np.count_nonzero(is_proper)), int(is_proper.argmin()))
    return _sums(sweep, grad, pixel * sweep.channels + own_channel, is_proper), improper


def _is_tap(track: Track, windows: np.ndarray, cells: np.ndarray) -> np.ndarray:
    start, stop = _bounds(track, windows)
    is_tap = (start <= cells) & (cells < stop)
    if track.dilation > 1:
        is_tap &= (cells - start) % track.dilation == 0
    return is_tap


def _plane_numbers(sweep: Sweep) -> np.ndarray:
    return np.arange(sweep.planes, dtype=np.int64).reshape(-1, 1, 1, 1)


def _first_codes(sweep: Sweep) -> np.ndarray:
    return _plane_numbers(sweep) % sweep.planes_per_image * sweep.plane_size


def _bounds(track: Track, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each window's first tap in the image, and the end of its span there."""
    starts = windows * track.stride - track.padding
    first = starts + track.first_tap
    return np.maximum(first, first % track.dilation), np.minimum(starts + track.width, track.size)


def _most_taps(track: Track) -> int:
    return ceil_div(track.width, track.dilation)


def _winners(sweep: Sweep, x: np.ndarray, rule: int) -> np.ndarray:
    """Return the offset of each window's winner, or a negative number."""
    planes, count = x.reshape(sweep.planes, -1), sweep.rows.windows * sweep.columns.windows
    winners = np.empty((sweep.planes, count, sweep.channels), np.int64)
    at_a_time = max(1, _CELLS_AT_A_TIME // (_most_taps(sweep.rows) * _most_taps(sweep.columns) * sweep.channels))
    for windows in spans(count, at_a_time):
        offsets, exists = _cells(sweep, windows)
        for some in spans(sweep.planes, at_a_time // len(windows)):
            values = planes[some.start : some.stop, offsets]
            winners[some.start : some.stop, windows.start : windows.stop] = _best_of(values, offsets, exists, rule)
    return winners.reshape(sweep.window_shape)


def _cells(sweep: Sweep, windows: range) -> tuple[np.ndarray, np.ndarray]:
    """Return the offsets of some windows' cells as [windows, channels, cells], and which of those cells exist."""
    i, j = np.divmod(np.arange(windows.start, windows.stop)[:, None, None], sweep.columns.windows)
    (top, bottom), (left, right) = _bounds(sweep.rows, i), _bounds(sweep.columns, j)
    down, across = np.divmod(np.arange(_most_taps(sweep.rows) * _most_taps(sweep.columns)), _most_taps(sweep.columns))
    row, column = top + down * sweep.rows.dilation, left + across * sweep.columns.dilation
    exists = (row < bottom) & (column < right)
    pixels = np.where(exists, row * sweep.columns.size + column, -1)
    return pixels * sweep.channels + np.arange(sweep.channels)[:, None], exists


def _best_of(cells: np.ndarray, offsets: np.ndarray, exists: np.ndarray, rule: int) -> np.ndarray:
    """Return the offset of the cell that wins along the last axis, or -1."""
    with np.errstate(all="ignore"):
        values = cells.astype(np.float32, order="C")
    is_nan = np.isnan(values) & exists
    values[is_nan | ~exists] = -np.inf
    cell = values.argmax(axis=-1)
    floor = LOWEST[cells.dtype.name]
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


def _sums(sweep: Sweep, grad: np.ndarray, offsets: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    sums = np.zeros(sweep.size, np.float32)
    targets = offsets + _plane_numbers(sweep) * sweep.plane_size
    with np.errstate(all="ignore"):
        np.add.at(sums, targets[is_kept], grad.reshape(offsets.shape)[is_kept].astype(np.float32))
        return with_standard_nans(sums).astype(native(grad.dtype), copy=False)
