"""Marks as outlines, batched by paint, so that a thousand cells become a few paths or plotly traces."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil, cos, hypot, pi, sin
from operator import itemgetter
from typing import NamedTuple

from ascendviz.render.layout import Layout
from ascendviz.render.motion import Timing, moving, resting, timing_of
from ascendviz.scenes.model import Area, Label, Line, Rect, Scene

Outline = list[tuple[float, float]]
_Bounds = tuple[float, float, float, float]
_Bucket = dict[tuple[int, int], list[_Bounds]]  # what is painted in one square of a panel, by depth and look
_HATCH_PITCH = 6
_BUCKET = 48


class Paint(NamedTuple):
    fill: str | None
    stroke: str | None
    weight: float = 0
    dashed: bool = False
    closed: bool = True


class Shape(NamedTuple):
    panel: str | None  # None: in the coordinates of one layout
    timing: Timing | None  # None: always there
    paint: Paint
    outlines: list[Outline]


def panel_shapes(scene: Scene, time: float | None = None) -> list[Shape]:
    """Return the shapes that lie within one panel, in painting order; with `time`, only those that show then."""
    marks = resting(scene, time)
    shapes = [mark for mark in marks if isinstance(mark, Rect) or (isinstance(mark, Line) and not _crosses(mark))]
    return [
        *_batched([mark for mark in shapes if mark.steps is None]),
        *_batched([mark for mark in shapes if mark.steps is not None]),
    ]


def crossing_shapes(scene: Scene, layout: Layout, time: float | None = None) -> list[Shape]:
    """Return the lines that run from one panel to another."""
    return [
        Shape(None, timing_of(mark), paint, outlines)
        for mark in resting(scene, time)
        if isinstance(mark, Line) and _crosses(mark)
        for paint, outlines in _line_parts(mark, _laid_out(mark, layout))
    ]


def moving_shapes(scene: Scene, layout: Layout, time: float, *, on_top: bool) -> list[Shape]:
    """Return the rectangles that are on their way, as the player paints them: all of one look together."""
    return [
        Shape(None, None, paint_of(rects[0]), [_corners(rect) for rect in placed if isinstance(rect, Rect)])
        for rects in moving_rects(scene, on_top=on_top)
        if (placed := moving(rects, layout, time))
    ]


def moving_labels(scene: Scene, layout: Layout, time: float) -> list[Label]:
    labels = (mark for mark in scene.marks if isinstance(mark, Label))
    return [label for label in moving(labels, layout, time) if isinstance(label, Label)]


def moving_rects(scene: Scene, *, on_top: bool) -> list[list[Rect]]:
    """Return the rectangles that ever move, by their look, in the order that each look is first used."""
    looks = defaultdict(list)
    for mark in scene.marks:
        if isinstance(mark, Rect) and (mark.track or mark.source) and mark.on_top == on_top:
            looks[paint_of(mark), mark.radius].append(mark)
    return list(looks.values())


def paint_of(rect: Rect) -> Paint:
    return _paint(rect.fill, rect.stroke, rect.weight, rect.dashed)


@lru_cache(maxsize=1024)
def _paint(fill: str | None, stroke: str | None, weight: float, dashed: bool) -> Paint:
    return Paint(None if fill == "hatch" else fill, stroke, weight if stroke else 0, dashed)


def _laid_out(line: Line, layout: Layout) -> list[tuple[float, float]]:
    points = [layout.place(line.points[0])]
    for start, end in pairwise(line.points):
        points += layout.detour(start, end) if line.routed and start.panel != end.panel else ()
        points.append(layout.place(end))
    return points


def _crosses(line: Line) -> bool:
    return len({point.panel for point in line.points}) > 1


def _batched(marks: list[Rect | Line]) -> list[Shape]:
    """Merge marks of one paint, but never across a mark that is painted between them and overlaps them."""
    looks: dict[tuple[str, Timing | None, Paint], int] = {}
    batches: dict[tuple[int, int], list[Outline]] = defaultdict(list)  # by depth and look
    placed: dict[tuple[str, int, int], _Bucket] = defaultdict(dict)

    @cache
    def buckets_in(panel: str, left: float, top: float, right: float, bottom: float) -> list[_Bucket]:
        rows = range(int(top), int(bottom) + 1)
        return [placed[panel, column, row] for column in range(int(left), int(right) + 1) for row in rows]

    for mark in marks:
        if isinstance(mark, Rect):
            panel, bounds, parts = mark.area.panel, _rect_bounds(mark), _rect_parts(mark)
        else:
            panel, bounds = mark.points[0].panel, _line_bounds(mark)
            parts = _line_parts(mark, [point[1:] for point in mark.points])
        timing, (left, top, right, bottom) = timing_of(mark), bounds
        buckets = buckets_in(panel, left // _BUCKET, top // _BUCKET, right // _BUCKET, bottom // _BUCKET)
        for paint, outlines in parts:
            look = looks.setdefault((panel, timing, paint), len(looks))
            batch = _depth(bounds, look, buckets), look
            batches[batch] += outlines
            for bucket in buckets:
                bucket.setdefault(batch, []).append(bounds)
    by_number = list(looks)
    return [Shape(*by_number[batch[1]], batches[batch]) for batch in sorted(batches, key=itemgetter(0))]


def _depth(bounds: _Bounds, look: int, buckets: list[_Bucket]) -> int:
    """Return the lowest depth that is above the overlapping marks of other looks, and not below those of this one."""
    (left, top, right, bottom), depth = bounds, 0
    for bucket in buckets:
        for (its_depth, its_look), others in reversed(bucket.items()):
            if its_depth > depth or (its_depth == depth and its_look != look):
                for its_left, its_top, its_right, its_bottom in others:
                    if left < its_right and its_left < right and top < its_bottom and its_top < bottom:
                        depth = its_depth + (its_look != look)
                        break
    return depth


def _line_bounds(line: Line) -> _Bounds:
    _, across, down = zip(*line.points, strict=True)
    reach = line.weight / 2
    return min(across) - reach, min(down) - reach, max(across) + reach, max(down) + reach


def _rect_bounds(rect: Rect) -> _Bounds:
    # Cells that merely touch may be painted in any order.
    _, x, y, width, height = rect.area.grown(rect.weight / 2 if rect.stroke and rect.weight > 1 else -0.05)
    return x, y, x + width, y + height


def _rect_parts(rect: Rect) -> Iterator[tuple[Paint, list[Outline]]]:
    paint = paint_of(rect)
    if rect.fill == "hatch":
        yield Paint(None, "hatch", 1, closed=False), _hatching(rect.area)
    if paint.fill or paint.stroke:
        yield paint, [_corners(rect)]


def _corners(rect: Rect) -> Outline:
    _, x, y, width, height = rect.area
    radius = rect.radius and min(rect.radius, width / 2, height / 2)
    if radius <= 0:
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    left, top, right, bottom = x + radius, y + radius, x + width - radius, y + height - radius
    centres = (right, bottom), (left, bottom), (left, top), (right, top)
    return [
        (centre_x + radius * across, centre_y + radius * down)
        for (centre_x, centre_y), arc in zip(centres, _arcs(min(8, max(2, ceil(radius / 2)))), strict=True)
        for across, down in arc
    ]


@cache
def _arcs(segments: int) -> list[Outline]:
    """Return the quarters of the unit circle."""
    angles = [[(quarter + segment / segments) * pi / 2 for segment in range(segments + 1)] for quarter in range(4)]
    return [[(cos(angle), sin(angle)) for angle in arc] for arc in angles]


def _hatching(area: Area) -> list[Outline]:
    """Diagonals x + y = constant, so that the hatching of neighbouring areas joins up."""
    _, left, top, width, height = area
    right, bottom = left + width, top + height
    diagonals = range(ceil((left + top) / _HATCH_PITCH), ceil((right + bottom) / _HATCH_PITCH))
    return [
        [(x, total - x) for x in (max(left, total - bottom), min(right, total - top))]
        for total in (diagonal * _HATCH_PITCH for diagonal in diagonals)
    ]


def _line_parts(line: Line, points: list[tuple[float, float]]) -> Iterator[tuple[Paint, list[Outline]]]:
    (from_x, from_y), (tip_x, tip_y) = points[-2:]
    if line.arrow and (length := hypot(tip_x - from_x, tip_y - from_y)):
        head = min(length, 5 + 2 * line.weight)
        along_x, along_y = (tip_x - from_x) * head / length, (tip_y - from_y) * head / length
        base_x, base_y = points[-1] = (tip_x - along_x, tip_y - along_y)
        wings = [(base_x - side * along_y, base_y + side * along_x) for side in (0.45, -0.45)]
        yield Paint(line.stroke, None), [[(tip_x, tip_y), *wings]]
    yield Paint(None, line.stroke, line.weight, line.dashed, closed=False), [points]
