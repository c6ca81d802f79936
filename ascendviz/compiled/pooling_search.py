"""Finding windows' winners in compiled code. x is flat, and offsets count from the start of a plane."""

from typing import NamedTuple

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import inlined
from ascendviz.compiled.lanes import (
    Vector,
    as_bits,
    filled,
    is_below,
    like,
    picked,
    where,
)
from ascendviz.compiled.memory import load, load_near_ends
from ascendviz.compiled.pooling_tables import Tables
from ascendviz.compiled.windows import LAST_NAN_WINS, PASS_NAN_ON, Sweep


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
def search(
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
def next_vector(sweep: Sweep, tables: Tables, column: int, channel: int) -> tuple[int, int, int]:
    """Return how many results one search from this window and channel gives, and where the next search starts."""
    if channel + LANES < sweep.channels:
        return LANES, column, channel + LANES
    windows = min(tables.windows_per_vector, sweep.columns.windows - column)
    return windows * (sweep.channels - channel), column + windows, 0
