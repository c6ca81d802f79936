"""Marks as outlines, batched by paint, so that a thousand cells become a few paths or plotly traces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, cos, hypot, pi, sin
from typing import NamedTuple

from ascendviz.render.layout import Layout
from ascendviz.render.motion import Timing, moving, resting, timing_of
from ascendviz.scenes.model import Area, Label, Line, Rect, Scene

Outline = list[tuple[float, float]]
_Bounds = tuple[float, float, float, float]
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
    return Paint(
        None if rect.fill == "hatch" else rect.fill, rect.stroke, rect.weight if rect.stroke else 0, rect.dashed
    )


def _laid_out(line: Line, layout: Layout) -> list[tuple[float, float]]:
    points = [layout.place(line.points[0])]
    for start, end in pairwise(line.points):
        points += layout.detour(start, end) if line.routed and start.panel != end.panel else ()
        points.append(layout.place(end))
    return points


def _crosses(line: Line) -> bool:
    return any(point.panel != line.points[0].panel for point in line.points)


def _batched(marks: list[Rect | Line]) -> list[Shape]:
    """Merge marks of one paint, but never across a mark that is painted between them and overlaps them."""
    batches: dict[tuple[int, str, Timing | None, Paint], list[Outline]] = defaultdict(list)
    placed: dict[tuple[str, int, int], list[tuple[_Bounds, int, Paint, Timing | None]]] = defaultdict(list)
    for mark in marks:
        panel = mark.area.panel if isinstance(mark, Rect) else mark.points[0].panel
        timing = timing_of(mark)
        left, top, right, bottom = bounds = _bounds(mark)
        buckets = [
            placed[panel, column, row]
            for column in range(int(left // _BUCKET), int(right // _BUCKET) + 1)
            for row in range(int(top // _BUCKET), int(bottom // _BUCKET) + 1)
        ]
        parts = _rect_parts(mark) if isinstance(mark, Rect) else _line_parts(mark, [point[1:] for point in mark.points])
        for paint, outlines in parts:
            depth = 0
            for bucket in buckets:
                for other, its_depth, its_paint, its_timing in bucket:
                    if (
                        its_depth >= depth
                        and left < other[2]
                        and other[0] < right
                        and top < other[3]
                        and other[1] < bottom
                    ):
                        depth = its_depth + (its_paint != paint or its_timing != timing)
            batches[depth, panel, timing, paint] += outlines
            for bucket in buckets:
                bucket.append((bounds, depth, paint, timing))
    return [Shape(*key[1:], batches[key]) for key in sorted(batches, key=lambda key: key[0])]


def _bounds(mark: Rect | Line) -> _Bounds:
    if isinstance(mark, Line):
        across, down = [point.x for point in mark.points], [point.y for point in mark.points]
        reach = mark.weight / 2
        return min(across) - reach, min(down) - reach, max(across) + reach, max(down) + reach
    # Cells that merely touch may be painted in any order.
    _, x, y, width, height = mark.area.grown(mark.weight / 2 if mark.stroke and mark.weight > 1 else -0.05)
    return x, y, x + width, y + height


def _rect_parts(rect: Rect) -> Iterator[tuple[Paint, list[Outline]]]:
    paint = paint_of(rect)
    if rect.fill == "hatch":
        yield Paint(None, "hatch", 1, closed=False), _hatching(rect.area)
    if paint.fill or paint.stroke:
        yield paint, [_corners(rect)]


def _corners(rect: Rect) -> Outline:
    _, x, y, width, height = rect.area
    radius = min(rect.radius, width / 2, height / 2)
    if radius <= 0:
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    left, top, right, bottom = x + radius, y + radius, x + width - radius, y + height - radius
    segments = min(8, max(2, ceil(radius / 2)))
    return [
        (centre_x + radius * cos(angle), centre_y + radius * sin(angle))
        for quarter, (centre_x, centre_y) in enumerate([(right, bottom), (left, bottom), (left, top), (right, top)])
        for angle in ((quarter + segment / segments) * pi / 2 for segment in range(segments + 1))
    ]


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
