"""Cutting the gaps out of a picture of x, where a step is so wide that only one pick would show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from ascendviz.core.arithmetic import extent
from ascendviz.scenes.facets import Facet, Facets
from ascendviz.scenes.model import Area

Cuts = Mapping[int, Sequence[range]]  # by axis of x, the stretches that are kept, in ascending order

_SHORTEST_CUT_AXIS, _LONG_AXIS = 7, 11


def cuts_for_wide_steps(facets: Facets, ranges: Sequence[range], centre: Sequence[int]) -> Cuts:
    """Keep the pick at `centre` and the next few, each with its neighbours, in the room that one stretch took."""
    cuts = {}
    for axis in (facets.rows, facets.columns):
        if axis is None or not is_unfolded(facets, axis):
            continue
        room, span, size = extent(facets.window[axis]), ranges[axis], facets.axes.shape[axis]
        if room < _SHORTEST_CUT_AXIS or room == size or extent(span) < 2 or abs(span.step) < room - 2:
            continue
        length = 3 if room >= _LONG_AXIS else 2
        count = min(extent(span), (room + 1) // (length + 1), 4)
        first = min((centre[axis] - span.start) // span.step, extent(span) - count)
        starts = sorted(max(0, min(pick - length + 2, size - length)) for pick in span[first : first + count])
        cuts[axis] = [range(start, start + length) for start in starts]
    return cuts


def is_unfolded(facets: Facets, axis: int) -> bool:
    return axis in (facets.rows, facets.columns) and facets.facets[0].box[axis] == facets.window[axis]


def with_cuts(facets: Facets, cuts: Cuts) -> tuple[Facets, list[Area]]:
    """Put the stretches in place of each facet's own, a cell apart. Also return the gaps between them."""
    parts, gaps = [], []
    for facet in facets.facets:
        down, across = (_placed(facet, axis, cuts) for axis in (facets.rows, facets.columns))
        for (top, rows), (left, columns) in product(down, across):
            spans = {facets.rows: rows, facets.columns: columns}
            box = tuple(spans.get(axis, span) for axis, span in enumerate(facet.box))
            x, y = facet.area.x + left * facets.cell_width, facet.area.y + top * facets.cell_height
            area = Area(facet.area.panel, x, y, extent(columns) * facets.cell_width, extent(rows) * facets.cell_height)
            name = "" if top or left else facet.name
            parts.append(Facet(box, area, name, facet.row_ticks and not left, facet.column_ticks and not top))
            if left:
                # The mark stands within a row, since arrows run between rows.
                middle = y + extent(rows) // 2 * facets.cell_height
                gaps.append(Area(area.panel, x - facets.cell_width, middle, facets.cell_width, facets.cell_height))
            if top:
                gaps.append(area._replace(y=y - facets.cell_height, height=facets.cell_height))
    window = tuple(
        range(cuts[axis][0].start, cuts[axis][-1].stop) if axis in cuts else span
        for axis, span in enumerate(facets.window)
    )
    return replace(facets, window=window, facets=tuple(parts)), gaps


def _placed(facet: Facet, axis: int | None, cuts: Cuts) -> list[tuple[int, range]]:
    """Return each stretch of an axis with the number of cells before it."""
    if axis is None:
        return [(0, range(1))]
    return [(number * (extent(span) + 1), span) for number, span in enumerate(cuts.get(axis, [facet.box[axis]]))]
