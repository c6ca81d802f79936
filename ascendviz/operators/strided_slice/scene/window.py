"""Which cells of x and y the data view shows, and the number that each carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product
from math import prod

from ascendviz.core.arithmetic import extent, ravel
from ascendviz.core.boxes import Box, corner, whole
from ascendviz.core.case import Tensor
from ascendviz.core.tiles import Axes
from ascendviz.operators.strided_slice.rules import Selection
from ascendviz.operators.strided_slice.scene.cuts import Cuts, cuts_for_wide_steps, is_unfolded, with_cuts
from ascendviz.operators.strided_slice.scene.words import rounded
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area

Index = tuple[int, ...]

NUMBER_SIZE = 11
_WIDTH, _HEIGHT = 450, 285
_NARROW_Y = 240  # leaves x the rest of the row
_LEAST_CELL, _LARGEST_CELL = 24, 34
_MOST_ROWS, _MOST_COLUMNS, _MOST_IN_A_LINE, _MOST_FACETS = 9, 15, 100, 12
_MOST_IN_A_SMALL_Y = 24  # which is shown whole, wherever it comes from
_DISTANT_PICKS = 4  # shown on an axis whose step is wider than the window


@dataclass(frozen=True)
class Window:
    """An empty tensor has no facets and no cells."""

    x: Facets | None
    y: Facets | None
    x_cells: dict[Index, Area]
    y_cells: dict[Index, Area]  # in y's order
    sources: dict[Index, Index]  # of each shown cell of y; one may lie outside the window of x
    numbers: dict[Index, str]  # by index of x
    gaps: Sequence[Area] = ()  # where indices of x are cut out


def window_of(selection: Selection, x: Tensor, focus: Index | None) -> Window:
    """Show all of x if its numbers can be read, else the part around the source of y's element `focus`."""
    if not x.size:
        return Window(None, None, {}, {}, {}, {})
    axes = Axes.numbered("x", x.shape)
    centre = [span.start if span else 0 for span in selection.ranges] if focus is None else selection.source(focus)
    lengths = _largest_window(axes)
    while True:
        box = tuple(map(_around, centre, lengths, x.shape, selection.ranges))
        window = _window(selection, x, box, {})
        if prod(lengths) == 1 or _is_readable(window):
            break
        outer = [axis for axis, length in enumerate(lengths) if length > 1 and axis not in axes.plane]
        axis = outer[0] if outer else max(axes.plane, key=lambda axis: lengths[axis])
        lengths[axis] = lengths[axis] * 3 // 4
    if window.x is None or focus is None or not (cuts := cuts_for_wide_steps(window.x, selection.ranges, centre)):
        return window
    # The last indices are the widest to write, so the room is measured with them.
    box = tuple(
        range(cuts[axis][-1].stop - extent(span), cuts[axis][-1].stop) if axis in cuts else span
        for axis, span in enumerate(box)
    )
    cut = _window(selection, x, box, cuts)
    return cut if cut.gaps and _is_readable(cut) else window


def _is_readable(window: Window) -> bool:
    return all(part.legibility >= 1 and _is_upright(part) for part in (window.x, window.y) if part is not None)


def _largest_window(axes: Axes) -> list[int]:
    long = [axis for axis in axes.plane if axes.shape[axis] > 1]
    most = dict(zip(long, (_MOST_ROWS, _MOST_COLUMNS) if len(long) == 2 else (_MOST_IN_A_LINE,), strict=False))
    lengths, facets = [], 1
    for axis, size in reversed(list(enumerate(axes.shape))):
        lengths.append(min(size, most.get(axis, _MOST_FACETS // facets)))
        facets *= 1 if axis in most else lengths[-1]
    return lengths[::-1]


def _is_upright(facets: Facets) -> bool:
    """A picture that was transposed to fit would no longer match its neighbour."""
    return all(extent(facets.window[axis]) == 1 or axis in (facets.rows, facets.columns) for axis in facets.axes.plane)


def _around(centre: int, length: int, size: int, span: range) -> range:
    """Return `length` indices that lead on from `centre`, with a margin behind it to show where the picks begin."""
    behind = min(2, (length - 1) // 4)
    start = centre - behind if span.step > 0 else centre + behind + 1 - length
    start = max(0, min(start, size - length))
    return range(start, start + length)


def _window(selection: Selection, x: Tensor, box: Box, cuts: Cuts) -> Window:
    shown = [list(chain(*cuts.get(axis, [span]))) for axis, span in enumerate(box)]
    y_box = None if 0 in selection.shape else _y_box(selection, shown)
    if y_box is not None and prod(selection.shape) <= _MOST_IN_A_SMALL_Y:
        y_box = whole(selection.shape)
    sources = {} if y_box is None else {index: selection.source(index) for index in product(*y_box)}
    indices = dict.fromkeys([*product(*shown), *sources.values()])
    numbers = {
        index: rounded(number if x.value is None else x.value[ravel(index, x.shape)], 5)
        for number, index in enumerate(indices)
    }
    side = max(_LEAST_CELL, *(text_width(number, NUMBER_SIZE) + 9 for number in numbers.values()))

    def laid_out(axes: Axes, window: Box, largest: float, width: float = _WIDTH) -> Facets:
        largest = max(side, largest)
        return arrange(axes.tensor, axes, window, width=width, height=_HEIGHT, smallest_cell=side, largest_cell=largest)

    y_axes = Axes.numbered("y", selection.shape)
    is_y_narrow = y_box is None or laid_out(y_axes, y_box, _LARGEST_CELL).width <= _NARROW_Y
    x_facets = laid_out(Axes.numbered("x", x.shape), box, _LARGEST_CELL, MAX_PANEL_WIDTH if is_y_narrow else _WIDTH)
    y_facets = None if y_box is None else laid_out(y_axes, y_box, x_facets.cell_width)
    gaps: list[Area] = []
    if cuts and all(is_unfolded(x_facets, axis) for axis in cuts):
        x_facets, gaps = with_cuts(x_facets, cuts)
    return Window(x_facets, y_facets, _cells(x_facets), _cells(y_facets), sources, numbers, gaps)


def _y_box(selection: Selection, shown: Sequence[Sequence[int]]) -> Box:
    """Return the part of y that comes from these indices on each axis of x."""
    spans = []
    for pairing in (pairing for pairing in selection.pairings if pairing.makes_axis):
        if (axis := pairing.axis) is None:
            spans.append(range(1))
            continue
        span = selection.ranges[axis]
        places = sorted((index - span.start) // span.step for index in shown[axis] if index in span)
        last = places[-1]
        if len(places) == 1 and len(shown[axis]) > _DISTANT_PICKS:
            last = min(last + _DISTANT_PICKS, extent(span)) - 1
        spans.append(range(places[0], last + 1))
    return tuple(spans)


def _cells(facets: Facets | None) -> dict[Index, Area]:
    return {} if facets is None else dict(sorted((corner(box), area) for box, area in facets.cells()))
