"""What moves in the operators' animations sets off from, and lands on, the right cells."""

import pytest

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.render.motion import moving_steps
from ascendviz.scenes.model import Label, Rect
from tests.representatives import representatives


def scene_of(op, view="data", preset=0):
    return av.show(op, view, **lookup(op).presets[preset].settings).scene


@pytest.mark.parametrize("op", [operator.name for operator in representatives()])
def test_every_animation_moves(op):
    scene = scene_of(op)
    assert moving_steps(scene) & set(range(1, len(scene.steps)))


def test_the_window_slides_and_each_gradient_flies_to_its_winner():
    scene = scene_of("MaxPoolGradWithArgmax")
    windows = [mark for mark in scene.marks if mark.role == "window"]
    assert [mark.source for mark in windows] == [None, *(mark.area for mark in windows[:-1])]
    flights = [mark for mark in scene.marks if isinstance(mark, Rect) and mark.role == "flight"]
    assert len(flights) == len(windows)
    for start, end in (flight.track for flight in flights):
        ends = {mark.role: mark.area.at() for mark in scene.shown(int(end.time)) if mark.role in ("source", "target")}
        assert (start.place.at(), end.place.at()) == (ends["source"], ends["target"])


def test_each_element_of_a_slice_comes_from_the_cell_with_its_number():
    labels = [mark for mark in scene_of("StridedSlice").marks if isinstance(mark, Label)]
    in_x = {mark.text: mark.point for mark in labels if mark.role == "x"}
    copies = [mark for mark in labels if mark.role == "y"]
    assert len(copies) == 6 and all(mark.source == in_x[mark.text] for mark in copies)


def test_a_tile_fills_in_its_own_step():
    scene = scene_of("Add", "tiles")
    for filling in (fillings := [mark for mark in scene.marks if mark.role == "filling"]):
        (frame,) = (mark for mark in scene.shown(int(filling.track[-1].time)) if mark.role == "tile")
        assert frame.area == filling.area
    assert len(fillings) == len(scene.steps) - 2
