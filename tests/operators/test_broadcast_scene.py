"""The broadcast animation shows the plan's own boxes, and NumPy's values."""

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.registry import lookup
from ascendviz.scenes.controls import control_groups, controls_of
from ascendviz.scenes.model import MAX_PANEL_WIDTH, NARROW_PANEL_WIDTH, Label, Rect
from tests.operators.test_broadcast_tiling import small_plans


def scene_of(op, preset, **keywords):
    settings = next(each.settings for each in lookup(op).presets if each.name == preset)
    return av.show(op, **settings, view="data", **keywords).scene


def texts(scene, role, step=None):
    marks = scene.shown(scene.poster if step is None else step)
    return [mark.text for mark in marks if isinstance(mark, Label) and mark.role == role]


def check_layout(scene, width=MAX_PANEL_WIDTH):
    panels = {panel.name: panel for panel in scene.panels}
    assert max(panel.width for panel in scene.panels) <= width
    for area in (mark.area for mark in scene.marks if isinstance(mark, Rect)):
        assert 0 <= area.x <= area.x + area.width <= panels[area.panel].width + 0.01, (scene.title, area)
        assert 0 <= area.y <= area.y + area.height <= panels[area.panel].height + 0.01, (scene.title, area)


def test_every_operator_draws_in_both_languages():
    for number, plan in enumerate(small_plans(3, 1)):
        last = plan.outputs[plan.operator.outputs[0].name].size - 1
        scene = av.show(plan, view="data", element=last * (number % 3) // 2, lang=("en", "zh")[number % 2]).scene
        check_layout(scene)
        check_layout(narrow := scene.narrow(), NARROW_PANEL_WIDTH)
        assert narrow.steps == scene.steps
        assert scene.spots[scene.pinned].key == ",".join(map(str, scene.element))


@pytest.mark.parametrize(
    "shapes", [((), ()), ((1,) * 30, ()), ((2,) * 40, (2,)), ((2**31 - 1, 1), (2**31,)), ((200, 2) * 4, (200, 1) * 4)]
)
def test_extreme_shapes_fit(shapes):
    check_layout(av.show("Mul", x1=shapes[0], x2=shapes[1], view="data").scene)


def test_the_tables_own_presets_draw():
    for member in members("broadcast"):
        for preset in member.presets:
            check_layout(scene_of(member.name, preset["name"]))


def test_an_explorer_shows_the_shape_of_each_operand_at_once():
    common, _, _ = control_groups(controls_of(lookup("Addcmul")), 6)
    assert [control.name for control in common] == ["input_data", "x1", "x2", "dtype", "chip"]


def test_the_cells_hold_the_cases_values():
    x1, x2 = np.arange(24).reshape(2, 3, 4), 100 * np.arange(3).reshape(3, 1)
    inputs = {n: {"shape": x.shape, "dtype": "int32", "value": x.ravel()} for n, x in (("x1", x1), ("x2", x2))}
    scene = av.show({"op": "Sub", "inputs": inputs}, view="data", element=(1, 0, 0)).scene
    for name, wanted in (("x1", x1), ("x2", x2 + 0 * x1), ("y", x1 - x2)):
        assert [int(text.replace("−", "-")) for text in texts(scene, name)] == wanted[1].ravel().tolist()


def test_the_rope_layouts_read_their_table_once_and_32_times():
    once, often = scene_of("Mul", "rope"), scene_of("Mul", "rope_heads_first")
    assert (texts(once, "times"), texts(often, "times")) == (["once", "once"], ["once", "32 times"])
    assert (texts(once, "tile"), texts(often, "tile")) == (["1", "32", "128"], ["1", "5,760"])
    assert "from GM again" in often.steps[-2].caption
    assert not any("again" in step.caption for step in once.steps)


@pytest.mark.parametrize(
    ("op", "preset", "phrases"),
    [
        ("math/add", "row", ["in 1 command", "two sets of buffers", "from GM again"]),
        ("math/add", "row_in_ub", ["vector unit repeats x2", "finds x2 still in UB", "read 4 times"]),
        ("math/add", "many_axes", ["in 2 commands"]),
        ("math/add", "scalar", ["the one element of x2"]),
        ("Sub", "long_rows", ["tile 2 finds x2 still in UB"]),
    ],
)
def test_captions_tell_who_stretches_and_what_stays(op, preset, phrases):
    captions = " ".join(step.caption for step in scene_of(op, preset).steps)
    assert [phrase for phrase in phrases if phrase not in captions] == []
