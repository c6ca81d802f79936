"""The compiled loops of pooling. All arrays are flat, and offsets count from the start of a plane.

Each step handles one group: LANES channels of one window or, if channels are few, several neighbouring windows.
The loops share one file because numba's cache notices changes only in a kernel's own.
"""

from typing import Any, NamedTuple

import numpy as np

from ascendviz.operators.kernels import LANES
from ascendviz.operators.kernels.compiling import inlined, kernel
from ascendviz.operators.kernels.lanes import as_bits, filled, is_below, like, load, load_near_ends, store, where
from ascendviz.operators.pooling.kernel_sweep import LAST_NAN_WINS, PASS_NAN_ON, Sweep, Track

Vector = Any  # lanes, which exist only in compiled code


class Grouping(NamedTuple):
    """How windows fill the lanes. The arrays have an entry per lane, and their dtype is that of all offsets."""

    windows: int  # in one group
    lane: np.ndarray  # 0, 1, 2, ...
    channel: np.ndarray  # counted from the group's first
    column: np.ndarray  # where the lane's window starts, counted from the group's first
    pick: np.ndarray  # the lane in which each of the group's results is found, in output order
    # Dividing by the channels, where nothing remains, is a multiplication and a rotation.
    inverse: int
    rotate_right: int
    rotate_left: int


class Scratch(NamedTuple):
    """One thread's working memory."""

    ring: np.ndarray  # the float32 sums still open: a power of two, then one slot where dropped gradients end up
    slots: np.ndarray
    gradients: np.ndarray
    tail: np.ndarray  # in the dtype of y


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
def _search(
    sweep: Sweep, grouping: Grouping, x: np.ndarray, plane_start: int, top: int, bottom: int, left: int, channel: int,
    rule: int, floor: float,
) -> Vector:  # fmt: skip
    """Return the winner's offset, or -1, for a window at each of LANES consecutive places in a row of x.

    Windows are tried at every column, so that loads are contiguous; `pick` then skips those that the stride does.
    """
    columns, channels = sweep.columns, sweep.channels
    row_size = columns.size * channels
    lane = load(grouping.lane, 0)
    best, winner = filled(floor), like(lane, -1)
    first = max(left, (1 - grouping.windows) * columns.stride) * channels + channel
    stop = min(left + columns.width, columns.size) * channels + channel
    is_inside = first >= 0 and stop - channels + LANES <= row_size
    is_inside = is_inside or grouping.windows == 1
    row_start = top * row_size
    while row_start < bottom * row_size:
        place = first
        while place < stop:
            value = load_near_ends(x, plane_start + row_start + place)
            if not is_inside:
                exists = is_below(lane + place, row_size)
                value = where(exists, value, -np.inf)
            takes_over = value > best
            if rule == LAST_NAN_WINS:
                takes_over = takes_over | (value != value)
            elif rule == PASS_NAN_ON:
                takes_over = (takes_over | (value != value) | (best != best)) & (is_below(lane + place, row_size))
            best = where(takes_over, value, best)
            winner = where(takes_over, lane + (row_start + place), winner)
            place += channels
        row_start += row_size
    if rule == LAST_NAN_WINS:  # a window of -inf alone goes to its first cell
        corner, own_channel = lane + (left * channels + channel), load(grouping.channel, 0) + channel
        winner = where(winner < 0, where(corner < 0, own_channel, corner) + top * row_size, winner)
    return winner


@inlined
def _column_bounds(sweep: Sweep, grouping: Grouping, left: int) -> tuple[Vector, Vector]:
    start = load(grouping.column, 0) + left
    stop = start + sweep.columns.width
    return where(start < 0, 0, start), where(stop > sweep.columns.size, sweep.columns.size, stop)


@inlined
def _decode(
    sweep: Sweep, grouping: Grouping, given: Vector, first_code: int, top: int, bottom: int, left: int, channel: int
) -> Vector:
    """Return the offset that each index names, or -1 unless it is in its own window and its own channel."""
    own_channel = load(grouping.channel, 0) + channel
    code = like(own_channel, given)
    offset = where(like(given, code) == given, code - first_code, -1)
    # Any remainder makes this far larger than a pixel's number can be.
    scaled = (offset - own_channel) * grouping.inverse
    pixel = (scaled >> grouping.rotate_right) | (scaled << grouping.rotate_left)
    start, stop = _column_bounds(sweep, grouping, left)
    across = pixel - start - top * sweep.columns.size
    target = like(offset, -1)
    for _ in range(bottom - top):
        target = where(is_below(across, stop - start), offset, target)
        across = across - sweep.columns.size
    return target


@inlined
def _tally(improper: int, position: int, dropped: int, first: int) -> tuple[int, int]:
    for lane in range(LANES):
        if improper >> lane & 1:
            first = first if dropped else position + lane
            dropped += 1
    return dropped, first


@inlined
def _flush(ring: np.ndarray, y: np.ndarray, start: int, flushed: int, complete: int) -> int:
    """Round finished sums into y, LANES at a time, and clear their slots. Return how many are written by now."""
    wrap = ring.size - 2
    while flushed + LANES <= complete:
        sums = load(ring, flushed & wrap)
        store(y, start + flushed, where(sums != sums, np.nan, sums))
        store(ring, flushed & wrap, like(sums, 0))
        flushed += LANES
    return flushed


@kernel
def backward(
    sweep: Sweep, grouping: Grouping, scratch: Scratch, x: Any, argmax: Any, grad: np.ndarray, y: np.ndarray,
    start: int, stop: int,
) -> tuple[int, int]:  # fmt: skip
    """Write y[start:stop], with the winners found in `x` or read from `argmax`; the other is None.

    Windows go in row-major order, whatever the range. Returns how many indices are improper among the windows whose
    first cell is in the range, and the position of the first.
    """
    rows, columns, channels = sweep.rows, sweep.columns, sweep.channels
    ring, slots, gradients, pick = scratch.ring, scratch.slots, scratch.gradients, grouping.pick
    row_size = columns.size * channels
    plane_size = rows.size * row_size
    length, wrap = stop - start, ring.size - 2
    flushed, dropped, first_dropped = 0, 0, 0
    for plane in range(start // plane_size, (stop - 1) // plane_size + 1):
        plane_start = plane * plane_size
        shift = plane_start - start  # from an offset in the plane to one in the range
        first_code = plane % sweep.planes_per_image * plane_size
        first, last = max(-shift, 0), min(length - shift, plane_size) - 1
        first_row, stop_row = _touching(rows, first // row_size, last // row_size)
        first_column, stop_column = 0, columns.windows
        if first // row_size == last // row_size:
            first_column, stop_column = _touching(columns, first % row_size // channels, last % row_size // channels)
        for row in range(first_row, stop_row):
            top, bottom = _clipped(rows, row)
            flushed = _flush(ring, y, start, flushed, shift + top * row_size)
            column, channel = first_column, 0
            while column < stop_column:
                left = column * columns.stride - columns.padding
                position = ((plane * rows.windows + row) * columns.windows + column) * channels + channel
                count = min(grouping.windows, stop_column - column) * min(channels - channel, LANES)
                if x is not None:  # numba drops a branch only when its own argument is None
                    floor = np.float32(-np.inf)
                    target = _search(sweep, grouping, x, plane_start, top, bottom, left, channel, LAST_NAN_WINS, floor)
                    place = target + shift
                if argmax is not None:
                    given = load_near_ends(argmax, position)
                    target = _decode(sweep, grouping, given, first_code, top, bottom, left, channel)
                    place = where(target < 0, -1, target + shift)
                    improper = as_bits(target < 0) & ((1 << count) - 1)
                    if improper:
                        corner = _column_bounds(sweep, grouping, left)[0] * channels + load(grouping.channel, 0)
                        is_ours = is_below(corner + (shift + top * row_size + channel), length)
                        dropped, first_dropped = _tally(improper & as_bits(is_ours), position, dropped, first_dropped)
                store(slots, 0, where(is_below(place, length), place & wrap, wrap + 1))
                store(gradients, 0, load_near_ends(grad, position))
                for result in range(count):
                    ring[np.uintp(slots[np.uintp(pick[result])])] += gradients[result]
                channel += LANES
                if channel >= channels:
                    column, channel = column + grouping.windows, 0
    flushed = _flush(ring, y, start, flushed, length)
    _flush(ring, scratch.tail, -flushed, flushed, flushed + LANES)
    for index in range(length - flushed):
        y[start + flushed + index] = scratch.tail[index]
    return dropped, first_dropped


@kernel
def forward(
    sweep: Sweep, grouping: Grouping, winners: np.ndarray, x: np.ndarray, rule: int, floor: float,
    lowest: Any, y: np.ndarray, argmax: np.ndarray, start: int, stop: int,
) -> None:  # fmt: skip
    """Write rows `start` to `stop` of y and argmax, counted through all planes.

    `floor` and `lowest` are the lowest finite value of x's dtype: as a float32, and as an element of y.
    """
    rows, columns, channels = sweep.rows, sweep.columns, sweep.channels
    plane_size = rows.size * columns.size * channels
    position = start * columns.windows * channels
    for number in range(start, stop):
        plane = number // rows.windows
        top, bottom = _clipped(rows, number - plane * rows.windows)
        plane_start, first_code = plane * plane_size, plane % sweep.planes_per_image * plane_size
        column, channel = 0, 0
        while column < columns.windows:
            left = column * columns.stride - columns.padding
            count = min(grouping.windows, columns.windows - column) * min(channels - channel, LANES)
            store(winners, 0, _search(sweep, grouping, x, plane_start, top, bottom, left, channel, rule, floor))
            for result in range(count):
                offset, output = winners[np.uintp(grouping.pick[result])], np.uintp(position + result)
                if offset >= 0:
                    y[output], argmax[output] = x[np.uintp(plane_start + offset)], first_code + offset
                else:
                    y[output], argmax[output] = lowest, -1
            position += count
            channel += LANES
            if channel >= channels:
                column, channel = column + grouping.windows, 0
