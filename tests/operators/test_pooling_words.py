"""What the pooling operators say about a case is true of that case."""

import pytest

import ascendviz as av

STEM = {"x": (32, 112, 112, 64), "dtype": "float16", "ksize": 3, "strides": 2, "padding": "SAME"}
OP = "MaxPoolGradWithArgmax"


def test_the_halo_share_belongs_to_the_loads():
    (halo,) = [finding for finding in av.plan(OP, **STEM).findings if finding.kind == "halo"]
    assert "12,730,368 elements of grad, 98.2% more than the 6,422,528" in halo.message.en


def test_windows_that_do_not_exist_do_not_overlap():
    windows = av.plan("MaxPoolGrad", x=(2, 8, 7, 3), ksize=(12, 2), strides=(4, 2), data_format="NCHW").decisions[0]
    assert "(7 − 12 + 4) ÷ 4 = 0, fraction dropped" in windows.working.en
    assert windows.outcome.en == "No window fits a 7 × 3 plane, so grad is empty."
    lone = av.plan(OP, x=(1, 3, 3, 1), ksize=3, strides=1, padding="VALID").decisions[0]
    assert "overlap" not in lone.outcome.en
    assert "dropped" not in lone.working.en


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_only_a_narrower_dtype_is_narrowed(dtype):
    assert ("narrowed" in av.plan(OP, **STEM | {"dtype": dtype}).buffers[0].holds.en) == (dtype == "float16")


@pytest.mark.parametrize(("shape", "is_part"), [(STEM["x"], True), ((1, 5, 5, 1), False)])
def test_every_panel_and_the_last_step_say_if_they_show_a_part(shape, is_part):
    scene = av.show(OP, "data", **STEM | {"x": shape}).scene
    assert ["only" in panel.note for panel in scene.panels[:3]] == [is_part] * 3
    assert ("16 windows shown, of 6,422,528" in scene.steps[-1].caption) == is_part


def test_a_badge_stays_clear_of_its_cells_border():
    scene = av.show(OP, "data", element=(3, 50, 60, 7), **STEM).scene
    badges = [mark.point for mark in scene.marks if mark.role == "badge"]
    insides = [spot.area.grown(-6) for spot in scene.spots if spot.key]
    assert badges
    for _, x, y in badges:
        assert any(0 < x - area.x < area.width and 0 < y - area.y < area.height for area in insides)
