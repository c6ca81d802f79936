"""StridedSlice's data view, read by its content."""

import random
import re
from math import prod

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.short_form import as_case
from ascendviz.operators.strided_slice.definition import OPERATOR
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Label
from tests.vectors import load

PRESETS = {preset.name: preset.settings for preset in OPERATOR.presets}


def scene_of(settings, **options):
    return av.show(as_case("StridedSlice", **settings), view="data", **options).scene


def marks(scene, step, role):
    return [mark for mark in scene.shown(step) if mark.role == role]


def number_in(scene, step, area):
    (label,) = [m for m in marks(scene, step, area.panel) if np.allclose(m.point[1:], area.at()[1:])]
    return int(label.text)


def struck(scene, step):
    return {mark.role for mark in scene.shown(step) if isinstance(mark, Label) and mark.struck}


@pytest.mark.parametrize(
    ("shape", "index"),
    [((6, 8), np.s_[1:4:2, -3::-2]), ((2, 3, 5), np.s_[..., None, -2]), ((30,), np.s_[::-7]), ((3, 4), np.s_[1, 2])],
)
def test_cells_and_captions_agree_with_numpy(shape, index):
    scene, x = scene_of({"x": shape, "index": index}), np.arange(prod(shape)).reshape(shape)
    y = np.asarray(x[index])
    assert [int(label.text) for label in marks(scene, scene.poster, "y")] == y.ravel().tolist()
    outlined = [number_in(scene, scene.poster, rect.area) for rect in marks(scene, scene.poster, "picked")]
    assert sorted(outlined) == sorted(y.ravel())
    copies = [step for step in range(len(scene.steps)) if marks(scene, step, "source")]
    assert len(copies) == y.size
    for done, step in enumerate(copies, start=1):
        named = re.findall(r"\[(.*?)\]", scene.steps[step].caption)
        source, target = (tuple(map(int, re.findall(r"\d+", text))) for text in named)
        shown = [number_in(scene, step, marks(scene, step, role)[0].area) for role in ("source", "target")]
        assert shown == [x[source], y[target]] == [y[target]] * 2
        assert len(marks(scene, step, "y")) == done


def test_the_picks_narrow_axis_by_axis():
    scene = scene_of(PRESETS["masks"])
    steps = [number for number, step in enumerate(scene.steps) if step.caption.startswith("On axis")]
    assert [len(marks(scene, step, "candidate")) for step in steps] == [2 * 8, 2 * 3]
    assert "begin = -3 + 8 = 5" in scene.steps[steps[1]].formula


def test_the_graph_example_strikes_out_what_is_ignored():
    scene = scene_of(PRESETS["graph_example"])
    assert scene.title == "y = x[..., 0:, :1]"
    assert not struck(scene, 0)
    bits = {f"{mask}_mask[{row}]" for mask in ("begin", "end", "new_axis") for row in (0, "stray")}
    assert struck(scene, scene.poster) == {"begin[0]", "end[0]", "strides[0]", "end[1]", "begin[2]"} | bits
    assert [label.text for label in marks(scene, scene.poster, "entry")] == ["...", "0:", ":1"]
    assert any("insert no axis" in step.caption for step in scene.steps)


def test_cells_light_each_other():
    scene = scene_of(PRESETS["masks"])
    by_area = {spot.area: spot for spot in scene.spots}
    keyed = [spot for spot in scene.spots if spot.key]
    assert len(keyed) == 6
    for spot in keyed:
        (source,) = scene.lights[spot.lights[0]]
        assert number_in(scene, scene.poster, source) == number_in(scene, scene.poster, spot.area)
        assert scene.lights[by_area[source].lights[0]] == (spot.area,)


def test_a_large_case_shows_the_part_around_an_element():
    scene = scene_of(PRESETS["subsample_nhwc"], element=(3, 5, 7, 40))
    spot, tile = scene.spots[scene.pinned], av.plan("StridedSlice", **PRESETS["subsample_nhwc"]).owner((3, 5, 7, 40))
    assert spot.key == "3,5,7,40"
    assert "x[3, 10, 14, 40]" in spot.text
    assert spot.text.endswith(f"core {tile.core}, tile {tile.index}")
    assert [slider.axis for slider in scene.sliders] == [0, 1, 2, 3]
    assert all("only" in panel.note for panel in scene.panels if panel.name in ("x", "y"))
    with pytest.raises(av.CaseError, match="element"):
        scene_of(PRESETS["subsample_nhwc"], element=(9, 0, 0, 0))


def test_a_narrow_y_leaves_its_room_to_x():
    scene = scene_of({"x": (6, 8, 10), "index": "[::-1, None, 2:7:2, 3]"})
    assert {spot.key for spot in scene.spots if spot.key} == {
        f"{row},0,{place}" for row in range(6) for place in range(3)
    }
    assert sum(mark.role == "picked" for mark in scene.marks) == 2 * 3  # two whole planes of x


def test_large_bounds_are_exact_or_visibly_shortened():
    def bounds(index):
        scene = scene_of({"x": (9,), "index": index})
        return [marks(scene, 0, f"{name}[0]")[0].text for name in ("begin", "end", "strides")]

    assert bounds("[1:2147483647]") == ["1", "2147483647", "1"]
    assert bounds(f"[-123456789012:{2**63 - 1}:987654321098]") == ["-123…012", "2⁶³−1", "9876…098"]


def test_wide_steps_show_several_picks_with_cuts_between():
    scene = scene_of({"x": (40, 300), "index": "[1:, ::20]"})
    picked = {spot.text.split(" = ")[1] for spot in scene.spots if spot.key}
    assert {"x[1, 0]", "x[1, 20]", "x[1, 40]", "x[1, 60]"} <= picked
    assert len(marks(scene, scene.poster, "cut")) == 3
    assert len(marks(scene, scene.poster, "picked")) == len(picked)


def test_cut_pictures_keep_their_cells_apart_and_their_focus():
    rng = random.Random(1)
    for _ in range(80):
        shape = tuple(rng.choice([1, 3, 20, 45, 300, 5000]) for _ in range(rng.randint(1, 3)))
        index = tuple(slice(None, None, rng.choice([1, 7, -8, 15, -17, 40, 130])) for _ in shape)
        spans = [range(size)[entry] for size, entry in zip(shape, index, strict=True)]
        element = tuple(rng.randrange(len(span)) for span in spans)
        scene = scene_of({"x": shape, "index": index}, element=element)
        pinned = scene.spots[scene.pinned]
        assert f"= x{[span[place] for span, place in zip(spans, element, strict=True)]}" in pinned.text
        (source,) = scene.lights[pinned.lights[0]]
        assert number_in(scene, scene.poster, source) == number_in(scene, scene.poster, pinned.area)
        cells = [spot.area for spot in scene.spots if spot.area.panel == "x"]
        assert len(set(cells)) == len(cells)


def test_given_values_are_shown_even_without_a_tiling():
    document = as_case("StridedSlice", x=(4,), dtype="float64", index="[::-1]").to_dict()
    document["inputs"]["x"]["value"] = [0.5, -7, float("inf"), float("nan")]
    scene = av.show(document, view="data").scene
    assert [label.text for label in marks(scene, scene.poster, "y")] == ["nan", "inf", "-7", "0.5"]


def test_empty_tensors_and_scalars_say_so():
    assert len(marks(scene_of(PRESETS["empty"]), 0, "empty")) == 1
    assert len(marks(scene_of({"x": (0, 3)}), 0, "empty")) == 2
    assert all("a scalar" in panel.note for panel in scene_of({"x": ()}).panels[2:])


def test_vectors_draw_within_the_limits():
    rng = random.Random(0)
    vectors = [vector for vector in load("tiling", "strided_slice") if "outputs" in vector["expect"]]
    for vector in vectors[:30] + rng.sample(vectors, 30):
        size = prod(vector["expect"]["outputs"]["y"]["shape"])
        element = rng.randrange(size) if size else None
        scene = av.show(vector, view="data", element=element, lang=rng.choice(["en", "zh"])).scene
        assert max(panel.width for panel in scene.panels) <= MAX_PANEL_WIDTH
        assert all(name in scene.lights for spot in scene.spots for name in spot.lights)
        assert (scene.pinned is None) == (size == 0)
