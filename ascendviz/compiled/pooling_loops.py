"""The compiled loops of pooling. All arrays are flat, and offsets count from the start of a plane.

A row of windows is handled in blocks: several whole windows, or some of one window's channels.
"""

from typing import Any

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import inlined, kernel
from ascendviz.compiled.lanes import (
    Vector,
    as_bits,
    filled,
    is_below,
    like,
    like_or_negative,
    reduced_by,
    where,
)
from ascendviz.compiled.memory import load, load_near_ends, prefetch, store
from ascendviz.compiled.pooling_search import next_vector, search
from ascendviz.compiled.pooling_tables import BLOCK, Scratch, Tables, Task
from ascendviz.compiled.windows import LAST_NAN_WINS, Sweep, Track

_CACHE_LINE = 64


@inlined
def _clipped(track: Track, number: int) -> tuple[int, int]:
    start = number * track.stride - track.padding
    return max(start, 0), min(start + track.width, track.size)


@inlined
def _touching(track: Track, first: int, last: int) -> tuple[int, int]:
    """Return the range of the windows that touch cells `first` to `last`."""
    start = (first + track.padding - track.width) // track.stride + 1
    return max(start, 0), min((last + track.padding) // track.stride + 1, track.windows)


@inlined
def _column_bounds(sweep: Sweep, tables: Tables, entry: int, column: int) -> tuple[Vector, Vector]:
    """Return the clipped columns of the windows of a vector of entries, in a block that starts at this window."""
    columns = sweep.columns
    start = load(tables.column, entry) + (column * columns.stride - columns.padding)
    stop = start + columns.width
    return where(start < 0, 0, start), where(stop > columns.size, columns.size, stop)


@inlined
def _is_proper(sweep: Sweep, tables: Tables, offset: Vector, entry: int, column: int, row: int) -> Vector:
    """Test indices, counted from their windows' top row and their block's first channel, for window and channel."""
    rows, columns = sweep.rows, sweep.columns
    (top, bottom), (start, stop) = _clipped(rows, row), _column_bounds(sweep, tables, entry, column)
    if sweep.index_step > 1:
        # This divides by the channels. Any remainder makes the result far larger than a pixel's number can be.
        scaled = (offset - load(tables.channel, entry)) * tables.inverse
        offset = (scaled >> tables.rotate_right) | (scaled << tables.rotate_left)
    height = bottom - top
    across = reduced_by(offset - start, columns.size if height > 1 else 0)
    while height > 2:
        across, height = reduced_by(across, columns.size), height - 1
    is_proper = is_below(across, stop - start)
    if rows.dilation > 1:
        tap_row = min((row * rows.stride - rows.padding + rows.first_tap - top) % rows.dilation, rows.size)
        down = (offset - start - across) % (min(rows.dilation, rows.size) * columns.size)
        is_proper = is_proper & (down == tap_row * columns.size)
    if columns.dilation > 1:
        in_span = across + start - load(tables.column, entry) - (column * columns.stride - columns.padding)
        is_proper = is_proper & (in_span % columns.dilation == columns.first_tap)
    return is_proper


@inlined
def _tally(improper: int, position: int, dropped: int, first: int) -> tuple[int, int]:
    while improper:
        if improper & 1:
            first = first if dropped else position
            dropped += 1
        improper, position = improper >> 1, position + 1
    return dropped, first


@inlined
def _decode_block(
    sweep: Sweep, tables: Tables, scratch: Scratch, argmax: np.ndarray, position: int, count: int, first_code: int,
    first_target: int, length: int, column: int, row: int, dropped: int, first_dropped: int,
) -> tuple[int, int]:  # fmt: skip
    """Turn a block of indices into targets, or -1, and update the tally of improper ones.

    `first_code` and `first_target` both stand for the block's first channel, at the start of its windows' top row.
    """
    entry = 0
    while entry < count:
        offset = like_or_negative(load(tables.lane, 0), load_near_ends(argmax, position + entry)) - first_code
        is_proper = _is_proper(sweep, tables, offset, entry, column, row)
        if sweep.index_step != sweep.channels:
            offset = offset * sweep.channels + load(tables.channel, entry)
        store(scratch.targets, entry, where(is_proper, offset + first_target, -1))
        improper = ~as_bits(is_proper) & ((1 << min(count - entry, LANES)) - 1)
        if improper:
            corner = _column_bounds(sweep, tables, entry, column)[0] * sweep.channels + load(tables.channel, entry)
            improper &= as_bits(is_below(corner + first_target, length))
            dropped, first_dropped = _tally(improper, position + entry, dropped, first_dropped)
        entry += LANES
    return dropped, first_dropped


@inlined
def _search_block(
    sweep: Sweep, tables: Tables, scratch: Scratch, x: np.ndarray, plane_start: int, shift: int, top: int, bottom: int,
    column: int, stop_column: int, channel: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Find a block of targets. Returns how many, and the window and channel at which the next block starts."""
    count, floor = 0, np.float32(-np.inf)
    while column < stop_column and count < BLOCK:
        winner = search(sweep, tables, x, plane_start, top, bottom, column, channel, LAST_NAN_WINS, floor)[1]
        store(scratch.targets, count, winner + shift)
        results, column, channel = next_vector(sweep, tables, column, channel)
        count += results
    return count, column, channel


@inlined
def _scatter(
    scratch: Scratch, count: int, length: int, grad: np.ndarray, position: int, source: Any, ahead: int, pace: int
) -> bool:
    """Add a block of gradients to the sums at their targets, in order, and say whether a NaN may have come of it.

    Targets outside 0 to `length` are dropped. Memory has little to do meanwhile, so this also prefetches `source` from
    `ahead` on, `pace` elements for each gradient.
    """
    wrap, entry, check = scratch.ring.size - 2, 0, filled(np.float32(0))
    while entry < count:
        prefetch(grad, position + entry + 2 * BLOCK)
        stop = ahead + pace * LANES
        while ahead < stop:
            prefetch(source, ahead)
            ahead += _CACHE_LINE // source.itemsize
        target, gradient = load(scratch.targets, entry), load_near_ends(grad, position + entry)
        store(scratch.targets, entry, where(is_below(target, length), target & wrap, wrap + 1))
        store(scratch.gradients, entry, gradient)
        ahead, entry, check = stop, entry + LANES, check + gradient
    for entry in range(count):
        scratch.ring[np.uint32(scratch.targets[entry])] += scratch.gradients[entry]
    return as_bits(check * 0 != 0) != 0


@inlined
def _flush(ring: np.ndarray, y: np.ndarray, start: int, flushed: int, complete: int, may_have_nan: bool) -> int:
    """Round finished sums into y, LANES at a time, and clear their slots. Return how many are written by now."""
    wrap = ring.size - 2
    if may_have_nan:
        for offset in range(flushed, complete - LANES + 1, LANES):
            sums = load(ring, offset & wrap)
            store(ring, offset & wrap, where(sums != sums, np.nan, sums))
    while flushed + LANES <= complete:
        sums = load(ring, flushed & wrap)
        store(y, start + flushed, sums)
        store(ring, flushed & wrap, like(sums, 0))
        flushed += LANES
    return flushed


@kernel
def backward(
    sweep: Sweep, tables: Tables, task: Task, scratch: Scratch, x: Any, argmax: Any, grad: np.ndarray, y: np.ndarray
) -> tuple[int, int]:
    """Write the task's range of y, with the winners found in `x` or read from `argmax`; the other is None.

    Windows go in row-major order, whatever the range. Returns how many indices are improper among the windows whose
    first cell is in the range, and the position of the first.
    """
    rows, columns, channels = sweep.rows, sweep.columns, sweep.channels
    start, stop, row_size, length = task.start, task.stop, columns.size * channels, task.stop - task.start
    plane_size = rows.size * row_size
    cells_per_window = min(rows.stride, rows.width) * min(columns.stride, columns.width)  # that no other has read
    flushed, dropped, first_dropped, may_have_nan = 0, 0, 0, False
    for plane in range(start // plane_size, (stop - 1) // plane_size + 1):
        plane_start, plane_code = plane * plane_size - task.x_origin, plane % sweep.planes_per_image * plane_size
        shift = plane * plane_size - start  # from an offset in the plane to one in the range
        first, last = max(-shift, 0), min(length - shift, plane_size) - 1
        first_row, stop_row = _touching(rows, first // row_size, last // row_size)
        first_column, stop_column = 0, columns.windows
        if first // row_size == last // row_size:
            first_column, stop_column = _touching(columns, first % row_size // channels, last % row_size // channels)
        for row in range(first_row, stop_row):
            top, bottom = _clipped(rows, row)
            flushed = _flush(scratch.ring, y, start, flushed, shift + top * row_size, may_have_nan)
            column, channel = first_column, 0
            while column < stop_column:
                position = ((plane * rows.windows + row) * columns.windows + column) * channels + channel
                position -= task.grad_origin
                if x is not None:  # numba drops a branch only when its own argument is None
                    ahead = plane_start + bottom * row_size + column * columns.stride * channels * rows.stride + BLOCK
                    count, column, channel = _search_block(
                        sweep, tables, scratch, x, plane_start, shift, top, bottom, column, stop_column, channel
                    )
                    may_have_nan |= _scatter(scratch, count, length, grad, position, x, ahead, cells_per_window)
                if argmax is not None:
                    windows = min(tables.windows_per_block, stop_column - column)
                    count, origin = windows * min(channels - channel, BLOCK), top * row_size + channel
                    first_code = plane_code + origin if sweep.index_step == channels else top * columns.size
                    dropped, first_dropped = _decode_block(
                        sweep, tables, scratch, argmax, position, count, first_code, shift + origin, length,
                        column, row, dropped, first_dropped,
                    )  # fmt: skip
                    may_have_nan |= _scatter(scratch, count, length, grad, position, argmax, position + 2 * BLOCK, 1)
                    column, channel = (column, channel + BLOCK) if channel + BLOCK < channels else (column + windows, 0)
    flushed = _flush(scratch.ring, y, start, flushed, length, may_have_nan)
    _flush(scratch.ring, scratch.tail, -flushed, flushed, flushed + LANES, may_have_nan)
    for index in range(length - flushed):
        y[start + flushed + index] = scratch.tail[index]
    return dropped, first_dropped


@kernel
def forward(
    sweep: Sweep, tables: Tables, task: Task, x: np.ndarray, rule: int, lowest: float, y: np.ndarray,
    argmax: np.ndarray, spare_y: np.ndarray, spare_argmax: np.ndarray,
) -> None:  # fmt: skip
    """Write the task's rows of y and argmax, which are counted through all planes."""
    rows, columns, channels = sweep.rows, sweep.columns, sweep.channels
    plane_size = rows.size * columns.size * channels
    position, end = task.start * columns.windows * channels, task.stop * columns.windows * channels
    for number in range(task.start, task.stop):
        plane = number // rows.windows
        top, bottom = _clipped(rows, number - plane * rows.windows)
        plane_start, plane_code = plane * plane_size - task.x_origin, plane % sweep.planes_per_image * plane_size
        column, channel = 0, 0
        while column < columns.windows:
            best, winner = search(sweep, tables, x, plane_start, top, bottom, column, channel, rule, lowest)
            code = where(winner < 0, -1, winner + plane_code)
            results, column, channel = next_vector(sweep, tables, column, channel)
            if position + LANES <= end:  # the next results overwrite the lanes that hold none
                store(y, position, best)
                store(argmax, position, code)
            else:
                store(spare_y, 0, best)
                store(spare_argmax, 0, code)
                for lane in range(results):
                    y[position + lane], argmax[position + lane] = spare_y[lane], spare_argmax[lane]
            position += results
