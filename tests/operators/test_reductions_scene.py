"""The reduce framework's animation says what the plan and the values say."""

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.reduction.scene.labels import number
from ascendviz.operators.registry import lookup
from ascendviz.scenes.model import MAX_PANEL_WIDTH

TOY = {"cores": 4, "ub_bytes": 20_480}


def scene_of(case, **options):
    return av.show(case, view="data", **options).scene


def texts(scene, role):
    return [mark.text for mark in scene.marks if mark.role == role]


@pytest.mark.parametrize("member", members("reduce"), ids=lambda member: member.name)
def test_the_outputs_are_those_of_run(member):
    settings = {"axes": (0, 2)} if "axes" in member.inputs else {"data_format": "NCHW"} if member.attrs else {}
    for dtype in (member.dtypes_of("x")[0], member.dtypes_of("x")[-1]):
        case = av.case(member.name, x=(2, 3, 4), dtype=dtype, **settings)
        document = case.to_dict()
        document["inputs"]["x"]["value"] = av.sample_inputs(case)["x"].astype(float).ravel().tolist()
        wanted = av.run(document)["y"].ravel().tolist()
        assert texts(scene_of(document), "y") == list(map(number, wanted))


@pytest.mark.parametrize("axes", [(0,), (1,), (2,), (0, 2), (1, 2), (0, 1, 2), ()])
def test_the_marked_elements_make_the_followed_output(axes):
    scene = scene_of(av.case("ReduceSum", x=(2, 3, 4), axes=axes), element=(1, 2, 3))
    terms = list(map(int, texts(scene, "term")))
    assert len(terms) == np.prod([(2, 3, 4)[axis] for axis in axes])
    assert scene.steps[-1].formula.endswith(f"= {sum(terms)}")


def test_the_merge_joins_each_cores_result_and_then_takes_the_last_step():
    mean = scene_of(av.case("ReduceMean", x=(22, 40), axes=0, **TOY)).steps[-1].formula
    _, working, result = mean.split(" = ")
    parts = list(map(int, working.removeprefix("(").removesuffix(") / 22").split(" + ")))
    assert (len(parts), result) == (4, number(sum(parts) / 22))
    _, working, result = scene_of(av.case("ReduceMax", x=(2, 700), axes=1, **TOY)).steps[-1].formula.split(" = ")
    assert max(map(int, working.removeprefix("max(").removesuffix(")").split(", "))) == int(result)


def test_every_preset_is_drawn_in_both_languages():
    for name in ("ReduceSum", "ReduceMean"):
        for place, preset in enumerate(lookup(name).presets):
            lang = ("en", "zh")[(place + len(name)) % 2]
            scene = scene_of(av.case(name, **preset.settings), lang=lang)
            assert all(panel.width <= MAX_PANEL_WIDTH for panel in scene.panels)
            assert all(light in scene.lights for spot in scene.spots for light in spot.lights)
            assert scene.steps[0].caption.isascii() == (lang == "en")


def test_a_case_with_no_tiling_still_shows_its_result():
    scene = scene_of(av.case("ReduceSum", x=(2, 3), axes=1, ub_bytes=1024))
    assert "CANN has no tiling" in scene.steps[-1].caption
    assert texts(scene, "y")[0] == str(sum(map(int, texts(scene, "term"))))
