"""The elementwise animation says what the function and the plan say."""

import math

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.frameworks.building import settings_for
from ascendviz.operators.frameworks.table import members
from ascendviz.scenes.model import Label, Line


def scene(case, **keywords):
    return av.show(case, view="data", **keywords).scene


def marks(drawn, role):
    return [mark for mark in drawn.marks if mark.role == role]


def texts(drawn, role):
    return [mark.text for mark in marks(drawn, role)]


def points(mark):
    if isinstance(mark, Line):
        return mark.points
    return [mark.point] if isinstance(mark, Label) else [mark.area.at(0, 0), mark.area.at(1, 1)]


def test_every_graph_is_drawn_within_its_panels():
    for member in members("elementwise"):
        for number, row in enumerate(member.graphs):
            drawn = scene(member.name, **settings_for(member, row, (7, 9000)), lang=("en", "zh")[number % 2])
            panels = {panel.name: panel for panel in drawn.panels}
            assert marks(drawn, "curve") and len(marks(drawn, "buffer")) == row.figures["buffers"]
            for point in (point for mark in drawn.marks for point in points(mark)):
                assert 0 <= point.x <= panels[point.panel].width and 0 <= point.y <= panels[point.panel].height


@pytest.mark.parametrize("op", ["Gelu", "Log", "Sqrt", "SigmoidGrad", "Softsign"])
def test_the_dots_lie_on_an_unbroken_curve(op):
    drawn = scene(op)
    (curve,) = marks(drawn, "curve")
    across, down = zip(*((point.x, point.y) for point in curve.points), strict=True)
    for dot in marks(drawn, "element"):
        assert dot.area.at().y == pytest.approx(np.interp(dot.area.at().x, across, down), abs=0.5)


def test_a_staircase_has_no_risers():
    pieces = marks(scene("Floor"), "curve")
    assert len(pieces) == 8
    assert all(len({point.y for point in piece.points}) == 1 for piece in pieces)


def test_the_cases_own_values_go_through():
    x = {"dtype": "float16", "value": [4, -0.0, -1, math.inf, math.nan, 1e9]}
    drawn = scene({"op": "Rsqrt", "inputs": {"x": x}})
    assert texts(drawn, "x value") == ["4", "−0", "−1", "∞", "NaN", "∞"]
    assert texts(drawn, "y value") == ["0.5", "−∞", "NaN", "0", "NaN", "0"]


def test_the_poster_says_why_the_tile_is_that_long():
    drawn = scene("Gelu", x=(7000,), dtype="float16", cores=4, ub_bytes=16384)
    assert "4 B in each of 6 buffers, so a full tile has 640 elements" in drawn.steps[drawn.poster].caption
    assert any("to float32" in step.caption for step in drawn.steps)
    float32, float16 = (bar.area.width for bar in marks(drawn, "length"))
    assert float16 / float32 == pytest.approx(640 / 1024)


def test_an_element_is_found_in_its_own_tile():
    drawn = scene("Relu", x=(50, 100), cores=4, ub_bytes=8192, element=(20, 47))
    assert drawn.spots[drawn.pinned].key == "20,47"
    assert drawn.spots[drawn.pinned].text.endswith("core 1, tile 0")
    assert drawn.steps[0].formula == "x.flat[1536:2048]"


def test_the_function_is_shown_without_a_tiling():
    assert [panel.name for panel in scene("Sin", x=(3,), ub_bytes=64).panels] == ["curve", "values"]
    assert marks(scene("Softsign", x=(0,)), "empty")


@pytest.mark.parametrize("number", [0, 1e-45, -3e38, math.inf, math.nan])
def test_any_attribute_can_be_drawn(number):
    for op, name in (("Exp", "scale"), ("Log", "shift"), ("Muls", "value"), ("HardtanhGrad", "max_val")):
        drawn = scene(av.plan(op, x=(9,), **{name: number}))
        assert all(math.isfinite(point.x + point.y) for mark in drawn.marks for point in points(mark))


@pytest.mark.parametrize("view", ["tiles", "why", "ub", "pipeline"])
def test_the_other_views_take_a_copy_a_constant_and_an_empty_tensor(view):
    for op, keywords in (("Round", {"dtype": "int32"}), ("Round", {"decimals": 39}), ("Softsign", {"x": (0,)})):
        assert av.show(op, view=view, **{"x": (99,), "cores": 2} | keywords).scene.steps
