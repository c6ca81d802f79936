"""Which part of a tensor to draw, and which tiles lie in it."""

from collections.abc import Sequence
from itertools import islice

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, contains, corner, point, subtract
from ascendviz.core.schedule import Schedule
from ascendviz.core.tiles import Axes, Tile

_WINDOW_TILES = 40
_CELL_ROWS, _CELL_COLUMNS = 14, 26


def tiles_in(schedule: Schedule, window: Box, most: int) -> list[Tile] | None:
    """Return the tiles that meet a window, or None if there are more than `most`."""
    if schedule.is_combined:
        regions = schedule.views[schedule.owned.tensor].regions(window, schedule.owned.shape)
        places = list(islice(schedule.places_in(regions), most + 1))
        return [schedule.tile(*place) for place in places] if len(places) <= most else None
    found: list[Tile] = []
    uncovered = [window]
    while uncovered:
        if len(found) == most:
            return None
        found.append(schedule.tile(*schedule.locate(corner(uncovered[0]))))
        for box in found[-1].boxes(schedule.owned.tensor):
            uncovered = [part for rest in uncovered for part in subtract(rest, box)]
    return found


def tile_window(schedule: Schedule, focus: Sequence[int]) -> tuple[Box, list[Tile]]:
    """Grow a window from the tile at `focus`, innermost axis first, until it holds a few dozen tiles."""
    tiles = [schedule.tile(*schedule.locate(tuple(focus)))]
    window = next(box for box in tiles[0].boxes(schedule.owned.tensor) if contains(box, focus))
    for axis, size in reversed(list(enumerate(schedule.owned.shape))):
        while (length := extent(window[axis])) < size:
            # A tile that is no box may start from a sliver, so grow fast while that finds few others.
            length = min(size, length * (8 if len(tiles) <= 2 else 2))
            start = min(window[axis].start, size - length)
            wider = (*window[:axis], range(start, start + length), *window[axis + 1 :])
            if (more := tiles_in(schedule, wider, _WINDOW_TILES)) is None:
                return window, tiles
            window, tiles = wider, more
    return window, tiles


def cell_window(axes: Axes, focus: Sequence[int], rows: int = _CELL_ROWS, columns: int = _CELL_COLUMNS) -> Box:
    """Return a patch of one plane around `focus`, small enough to draw cell by cell."""
    plane = axes.plane if any(axes.shape[axis] > 1 for axis in axes.plane) else Axes.numbered("", axes.shape).plane
    long = [axis for axis in plane if axes.shape[axis] > 1]
    lengths = (rows, columns) if len(long) == 2 else (6 * columns,)
    window = list(point(focus))
    for axis, length in zip(long, lengths, strict=False):
        size = axes.shape[axis]
        start = max(0, min(focus[axis] - length // 2, size - length))
        window[axis] = range(start, min(size, start + length))
    return tuple(window)


def around(axes: Axes, needed: Box) -> Box:
    """Return a window that holds a box, and all of any axis that is not much longer."""
    return tuple(
        range(size) if size <= max(16 * (axis in axes.plane), 4 * extent(span) // 3 + 1) else span
        for axis, (span, size) in enumerate(zip(needed, axes.shape, strict=True))
    )


def sampled(count: int, most: int) -> list[int]:
    """Pick up to `most` of 0…count-1, evenly, with the first and the last.

    >>> sampled(100, 4), sampled(3, 8)
    ([0, 33, 66, 99], [0, 1, 2])
    """
    return list(range(count)) if count <= most else [(count - 1) * place // (most - 1) for place in range(most)]
