"""The compiled loops of pooling. All arrays are flat, and offsets count from the start of a plane.

A row of windows is handled in blocks: several whole windows, or some of one window's channels. The loops share one
file because numba's cache notices changes only in a kernel's own.
"""

from typing import Any, NamedTuple

import numpy as np

from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.compiling import inlined, kernel
from ascendviz.operators.kernels.lanes import (
    Vector,
    as_bits,
    filled,
    is_below,
    like,
    like_or_negative,
    picked,
    reduced_by,
    where,
)
from ascendviz.operators.kernels.memory import load, load_near_ends, prefetch, store
from ascendviz.operators.pooling.kernel_sweep import LAST_NAN_WINS, PASS_NAN_ON, Sweep, Track
from ascendviz.operators.pooling.kernel_tables import BLOCK, Scratch, Tables, Task

_CACHE_LINE = 64


class Cells(NamedTuple):
    """Where lane 0 looks: in rows `top` to `bottom` of a plane, at the places `first` to `stop`, `step` apart."""

    plane_start: int
    row_size: int
    top: int
    bottom: int
    first: int
    stop: int
    step: int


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
def _quick_scan(x: np.ndarray, lane: Vector, cells: Cells, floor: float, meets_padding: bool) -> tuple[Vector, Vector]:
    """Return the first greatest value above `floor` and its offset. Lanes that may hold a NaN get the offset -1."""
    best, winner, row_start = filled(floor), like(lane, -1), cells.top * cells.row_size
    check = like(best, 0)
    while True:
        place = cells.first
        while True:
            value = load(x, cells.plane_start + row_start + place)
            check = check + value
            if meets_padding:
                value = where(is_below(lane + place, cells.row_size), value, -np.inf)
            winner = where(value > best, row_start + place, winner)
            best, place = where(value > best, value, best), place + cells.step
            if place >= cells.stop:
                break
        row_start += cells.row_size
        if row_start >= cells.bottom * cells.row_size:
            return best, where(check != check, -1, where(best > floor, winner + lane, -1))


@inlined
def _careful_scan(x: np.ndarray, lane: Vector, cells: Cells, floor: float, rule: int) -> tuple[Vector, Vector]:
    best, winner = filled(floor), like(lane, -1)
    for row in range(cells.top, cells.bottom):
        place = cells.first
        while place < cells.stop:
            value = load_near_ends(x, cells.plane_start + row * cells.row_size + place)
            takes_over = value > best
            if rule == LAST_NAN_WINS:
                takes_over = takes_over | (value != value) | (winner < 0)
            elif rule == PASS_NAN_ON:
                takes_over = takes_over | (value != value) | (best != best)
            takes_over = takes_over & is_below(lane + place, cells.row_size)
            best = where(takes_over, value, best)
            winner = where(takes_over, lane + (row * cells.row_size + place), winner)
            place += cells.step
    return where(best != best, np.nan, best), winner


@inlined
def _search(
    sweep: Sweep, tables: Tables, x: np.ndarray, plane_start: int, top: int, bottom: int, column: int, channel: int,
    rule: int, floor: float,
) -> tuple[Vector, Vector]:  # fmt: skip
    """Return the best value and its offset, or `floor` and -1, for one vector of results from this window and channel.

    A window is tried at each of LANES consecutive places in x, so that loads are contiguous; those that the stride
    skips are then left out.
    """
    columns, channels, lane = sweep.columns, sweep.channels, load(tables.lane, 0)
    row_size, left = columns.size * channels, column * columns.stride - columns.padding
    spread = (min(tables.windows_per_vector, columns.windows - column) - 1) * columns.stride
    first, stop = max(left, -spread) * channels + channel, min(left + columns.width, columns.size) * channels + channel
    cells = Cells(plane_start, row_size, top, bottom, first, stop, channels)
    best, winner = filled(floor), like(lane, -1)
    if plane_start + top * row_size + first >= 0 and plane_start + bottom * row_size + LANES <= x.size:
        if spread > 0 and (left < 0 or left + spread + columns.width > columns.size):
            best, winner = _quick_scan(x, lane, cells, floor, True)
        else:
            best, winner = _quick_scan(x, lane, cells, floor, False)
    if as_bits(winner < 0) & ((1 << min(spread * channels + channels - channel, LANES)) - 1):
        best, winner = _careful_scan(x, lane, cells, floor, rule)
    if spread > 0:
        return picked(best, load(tables.pick, 0)), picked(winner, load(tables.pick, 0))
    return best, winner


@inlined
def _next_vector(sweep: Sweep, tables: Tables, column: int, channel: int) -> tuple[int, int, int]:
    """Return how many results one search from this window and channel gives, and where the next search starts."""
    if channel + LANES < sweep.channels:
        return LANES, column, channel + LANES
    windows = min(tables.windows_per_vector, sweep.columns.windows - column)
    return windows * (sweep.channels - channel), column + windows, 0


@inlined
def _column_bounds(sweep: Sweep, tables: Tables, entry: int, column: int) -> tuple[Vector, Vector]:
    """Return the clipped columns of the windows of a vector of entries, in a block that starts at this window."""
    columns = sweep.columns
    start = load(tables.column, entry) + (column * columns.stride - columns.padding)
    stop = start + columns.width
    return where(start < 0, 0, start), where(stop > columns.size, columns.size, stop)


@inlined
def _is_proper(sweep: Sweep, tables: Tables, offset: Vector, entry: int, column: int, rows: int) -> Vector:
    """Test offsets, counted from their windows' top row and their block's first channel, for window and channel."""
    start, stop = _column_bounds(sweep, tables, entry, column)
    if sweep.channels > 1:
        # This divides by the channels. Any remainder makes the result far larger than a pixel's number can be.
        scaled = (offset - load(tables.channel, entry)) * tables.inverse
        offset = (scaled >> tables.rotate_right) | (scaled << tables.rotate_left)
    across = reduced_by(offset - start, sweep.columns.size if rows > 1 else 0)
    while rows > 2:
        across, rows = reduced_by(across, sweep.columns.size), rows - 1
    return is_below(across, stop - start)


@inlined
def _tally(improper: int, position: int, dropped: int, first: int) -> tuple[int, int]:
    while improper:
        if improper & 1:
            first = first if dropped else position
            dropped += 1
        improper, position = improper >> 1, position + 1
    return dropped, first


@inlined
def _scatter(
    scratch: Scratch, count: int, length: int, grad: np.ndarray, position: int, source: Any, ahead: int, pace: int
) -> bool:
    """Add a block of gradients to the sums at their targets, in order, and say whether a NaN may have come of it.

    Targets outside 0 to `length` are dropped. Memory has little to do meanwhile, so this also prefetches `source` from
    `ahead` on, `pace` elements for each vector.
    """
    wrap, entry, check = scratch.ring.size - 2, 0, filled(np.float32(0))
    while entry < count:
        prefetch(grad, position + entry + 2 * BLOCK)
        stop = ahead + pace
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
                    pace = LANES * min(rows.stride, rows.width) * min(columns.stride, columns.width)
                    ahead = plane_start + bottom * row_size + column * columns.stride * channels * rows.stride + BLOCK
                    count, floor = 0, np.float32(-np.inf)
                    while column < stop_column and count < BLOCK:
                        found = _search(
                            sweep, tables, x, plane_start, top, bottom, column, channel, LAST_NAN_WINS, floor
                        )
                        store(scratch.targets, count, found[1] + shift)
                        results, column, channel = _next_vector(sweep, tables, column, channel)
                        count += results
                    may_have_nan |= _scatter(scratch, count, length, grad, position, x, ahead, pace)
                if argmax is not None:
                    windows, origin = min(tables.windows_per_block, stop_column - column), top * row_size + channel
                    count, entry = windows * min(channels - channel, BLOCK), 0
                    while entry < count:
                        code = like_or_negative(load(tables.lane, 0), load_near_ends(argmax, position + entry))
                        is_proper = _is_proper(sweep, tables, code - (plane_code + origin), entry, column, bottom - top)
                        store(scratch.targets, entry, where(is_proper, code + (shift - plane_code), -1))
                        improper = ~as_bits(is_proper) & ((1 << min(count - entry, LANES)) - 1)
                        if improper:
                            corner = _column_bounds(sweep, tables, entry, column)[0] * channels
                            corner = corner + load(tables.channel, entry) + (shift + origin)
                            improper &= as_bits(is_below(corner, length))
                            dropped, first_dropped = _tally(improper, position + entry, dropped, first_dropped)
                        entry += LANES
                    may_have_nan |= _scatter(
                        scratch, count, length, grad, position, argmax, position + 2 * BLOCK, LANES
                    )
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
            best, winner = _search(sweep, tables, x, plane_start, top, bottom, column, channel, rule, lowest)
            code = where(winner < 0, -1, winner + plane_code)
            results, column, channel = _next_vector(sweep, tables, column, channel)
            if position + LANES <= end:  # the next results overwrite the lanes that hold none
                store(y, position, best)
                store(argmax, position, code)
            else:
                store(spare_y, 0, best)
                store(spare_argmax, 0, code)
                for lane in range(results):
                    y[position + lane], argmax[position + lane] = spare_y[lane], spare_argmax[lane]
            position += results
