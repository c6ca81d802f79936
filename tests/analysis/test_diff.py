from itertools import pairwise

import pytest

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.scenes.model import Rect

LAYER = av.case("BNTrainingReduce", x=(32, 65, 56, 56))
NORM = av.case("RmsNorm", x=(4096, 4096), dtype="bfloat16")


def areas(scene, panel, role):
    rects = (mark for mark in scene.marks if isinstance(mark, Rect) and mark.role.startswith(role))
    return [mark.area._replace(panel="") for mark in rects if mark.area.panel == panel]


def test_a_diff_marks_what_differs_and_nothing_else():
    def differences(view):
        return {mark.role.removeprefix("differs: ") for mark in view.scene.marks if mark.role.startswith("differs")}

    found = differences(av.diff(LAYER, x=(32, 64, 56, 56)))
    assert {"x", "blockDim", "busy cores", "aUbFactor"} <= found and not {"template", "tiling key", "dtype"} & found
    assert not differences(av.diff(LAYER, LAYER))
    assert {"op", "template"} <= differences(av.diff(LAYER, "StridedSlice"))


def test_it_leads_with_the_first_step_that_has_another_result():
    opening = av.diff(LAYER, x=(32, 64, 56, 56)).scene.steps[0]
    left, right = opening.formula.splitlines()
    assert "slab" in opening.caption and "⌈65 / 64⌉) = 2" in left and "⌈64 / 64⌉) = 1" in right


def test_between_templates_it_leads_with_the_step_that_chose():
    opening = av.diff(NORM, x=(65, 16_385)).scene.steps[0]
    assert "regbase_split_d" in opening.caption
    assert "4,096 ≤ 16,384" in opening.formula and "16,400 > 16,384" in opening.formula


def test_two_families_are_drawn_on_one_scale():
    scene = av.diff(NORM, chip="910B3").scene
    assert "different tiling code" in scene.steps[0].caption
    (tile, *_), (row, *_) = (areas(scene, f"{side} map", "core") for side in "AB")
    assert (tile.width, tile.height) == pytest.approx((row.width, 7 * row.height))
    bars, other_bars = (areas(scene, f"{side} cores", "load") for side in "AB")
    assert (len(bars), len(other_bars), bars[0].height / other_bars[0].height) == (64, 40, pytest.approx(64 / 103))


def test_equal_tilings_are_drawn_alike():
    scene = av.diff(av.case("RmsNorm", x=(72, 4096), cores=72), x=(73, 4096), cores=73).scene
    left, right = (areas(scene, f"{side} map", "core") for side in "AB")
    assert len(left) == 72 and left == right[:72]
    assert "Every step" in av.diff(NORM, epsilon=0.5).scene.steps[0].caption


@pytest.mark.parametrize("op", ["Add", "BNTrainingReduce", "MaxPoolGrad", "RmsNorm", "StridedSlice", "SwiGlu"])
def test_any_two_presets_can_be_compared(op):
    for one, other in pairwise(av.case(op, **preset.settings) for preset in lookup(op).presets[::2]):
        scene = av.diff(one, other, lang="zh").scene
        bars = [len(areas(scene, panel.name, "load")) for panel in scene.panels if panel.name.endswith(" cores")]
        assert bars == [av.plan(one).busy_cores, av.plan(other).busy_cores]


def test_a_diff_names_its_whole_case_and_a_toy_chip():
    scene = av.diff(av.case("RmsNorm", x=(8, 64), dtype="bfloat16"), cores=4).scene
    assert scene.title.endswith("toy chip: 4 cores, UB 253,952 B")
    assert "A: x=(8, 64), dtype=bfloat16" in scene.subtitle
