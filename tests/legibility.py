"""Finds text that overlaps other text, is crossed by an arrow or leaves the picture, in any step of a scene."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from ascendviz.render import svg
from ascendviz.render.layout import lay_out
from ascendviz.render.shapes import crossing_shapes
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Label, Line

_SLACK = 0.95  # text_width errs on the wide side
_INK_HEIGHT = 0.8  # of the font's size
_TALLEST = 24
_BEFORE = {"start": 0, "middle": 0.5, "end": 1}


class TextBox(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float
    label: Label


def label_boxes(scene, layout):
    boxes = []
    for label in svg.all_labels(scene):
        x, y = layout.place(label.point)
        wide, high = _SLACK * text_width(label.text.rstrip(), label.size, mono=label.mono), _INK_HEIGHT * label.size
        left = x - _BEFORE[label.anchor] * wide
        boxes.append(TextBox(y - high / 2, y + high / 2, left, left + wide, label))
    return sorted(boxes, key=lambda box: box.top)


def text_faults(scene, width):
    layout, always = lay_out(scene, width), range(len(scene.steps))
    boxes, faults, above = label_boxes(scene, layout), [], []
    for box in boxes:
        name = f"{box.label.text!r} in {box.label.point.panel}"
        if min(box.left, box.top) < 0 or box.right > layout.width or box.bottom > layout.height:
            faults.append(f"{name} is cut off")
        above = [other for other in above if other.bottom > box.top]
        for other in above:
            if (
                box.left < other.right
                and other.left < box.right
                and _together(box.label.steps, other.label.steps, always)
            ):
                faults.append(f"{name} lies on {other.label.text!r}")
        above.append(box)
    tops = [box.top for box in boxes]
    for steps, points in _arrows(scene, layout):
        for start, end in pairwise(points):
            high, low = sorted((start[1], end[1]))
            for box in boxes[bisect_left(tops, high - _TALLEST) : bisect_left(tops, low)]:
                if _crosses(start, end, box) and _together(steps, box.label.steps, always):
                    faults.append(f"an arrow crosses {box.label.text!r} in {box.label.point.panel}")
    return faults


def _arrows(scene, layout):
    for shape in crossing_shapes(scene, layout):
        if not shape.paint.closed:
            yield shape.timing and shape.timing.steps, shape.outlines[0]
    for mark in scene.marks:
        if isinstance(mark, Line) and mark.arrow and len({point.panel for point in mark.points}) == 1:
            yield mark.steps, list(map(layout.place, mark.points))


def _together(one, other, always):
    first, second = (always if steps is None else steps for steps in (one, other))
    return first.start < second.stop and second.start < first.stop and any(s in second and s in always for s in first)


def _crosses(start, end, box):
    """Clip the segment to the box, one axis after the other, and see whether any of it is left."""
    enters, leaves = 0, 1
    for here, there, low, high in zip(start, end, (box.left, box.top), (box.right, box.bottom), strict=True):
        if here == there:
            if not low < here < high:
                return False
            continue
        near, far = sorted((edge - here) / (there - here) for edge in (low, high))
        enters, leaves = max(enters, near), min(leaves, far)
    return enters < leaves
