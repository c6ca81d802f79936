"""MatMulV3's animation, and what the generic views show of the Cube."""

import random
import re
from itertools import pairwise

import pytest

import ascendviz as av
from ascendviz.operators.mat_mul_v3.definition import OPERATOR
from ascendviz.operators.viewing import views_of
from ascendviz.scenes.model import MAX_PANEL_WIDTH, MAX_STEPS, Label, Rect
from ascendviz.scenes.pipeline_model import finish_times, job_ends
from tests import vectors

PRESETS = {preset.name: preset.settings for preset in OPERATOR.presets}
HUGE = [{"m": 2**31 - 1, "k": 2**31 - 1, "n": 2**31 - 1}, {"m": 1, "k": 2**31 - 1, "n": 1, "dtype": "float32"}]


def scene_of(name, view="data", **options):
    return av.show("MatMulV3", view=view, **PRESETS[name], **options).scene


def marks(scene, role, step=None):
    return [mark for mark in (scene.marks if step is None else scene.shown(step)) if mark.role == role]


def step_with(scene, words):
    return next(number for number, step in enumerate(scene.steps) if words in step.caption)


def cores_at(scene, point):
    return {
        int(mark.role.split()[1])
        for mark in scene.shown(scene.poster)
        if mark.role.startswith("core ")
        and mark.area.x <= point.x <= mark.area.x + mark.area.width
        and mark.area.y <= point.y <= mark.area.y + mark.area.height
    }


def test_the_animation_stays_in_its_panels_at_any_size():
    planned = [vector for vector in vectors.load("tiling", "mat_mul_v3") if "error" not in vector["expect"]]
    for case in [*planned[::9], *(av.case("MatMulV3", **settings) for settings in (*PRESETS.values(), *HUGE))]:
        scene = av.show(case, view="data", element=-1).scene
        panels = {panel.name: panel for panel in scene.panels}
        assert len(scene.steps) <= MAX_STEPS
        assert max(panel.width for panel in scene.panels) <= MAX_PANEL_WIDTH
        for area in (mark.area for mark in scene.marks if isinstance(mark, Rect)):
            assert -3 <= area.x <= area.x + area.width <= panels[area.panel].width + 3
            assert -3 <= area.y <= area.y + area.height <= panels[area.panel].height + 3


@pytest.mark.parametrize("name", ["split_tail", "window", "b_full_load_fixpipe", "qwen_qkv", "to_multi_mul"])
def test_an_element_lies_on_its_owners_colour(name):
    plan, rng = av.plan("MatMulV3", **PRESETS[name]), random.Random(0)
    for flat in (-1, *(rng.randrange(plan.outputs["y"].size) for _ in range(3))):
        scene = scene_of(name, element=flat)
        assert plan.owner(flat).core == scene.core
        assert scene.core in cores_at(scene, scene.spots[scene.pinned].area.at())


def test_the_k_loop_adds_each_stretch_once():
    scene = scene_of("split_tail")
    added = [re.search(r"L0C \+= A\[0:256, (\d+):(\d+)\]", step.formula) for step in scene.steps]
    assert [match.groups() for match in added if match] == list(pairwise(["0", "64", "128", "192", "256", "512"]))
    assert marks(scene, "summed", step_with(scene, "Fixpipe"))[0].text == "512 of 512 terms added"


def test_the_window_lights_the_strips_that_its_caption_counts():
    scene = scene_of("llama_output")
    step = step_with(scene, "Round 1 of 8: the window of 32 cube cores needs 4 strips of A and 8 of B.")
    assert (len(marks(scene, "A", step)), len(marks(scene, "B", step))) == (4, 8)
    assert scene.steps[scene.poster].formula.endswith("16.00")


def test_each_templates_idea_has_its_step():
    assert step_with(scene_of("split_tail"), "cut 2 × 2, into pieces of 128 × 128 for 4 cube cores")
    assert marks(scene_of("a_full_load"), "resident")
    assert step_with(scene_of("window_split_k"), "first of 2 runs")
    scene = scene_of("stream_k")
    merge = step_with(scene, "by 4 vector cores with up to 16 rows each")
    assert (len(marks(scene, "slot", merge)), len(marks(scene, "slice", merge))) == (2, 4)
    hybrid = scene_of("hybrid_stream_k")
    assert step_with(hybrid, "Round 1 of 2: K is cut in 2") < step_with(hybrid, "Round 2 of 2: the window")


@pytest.mark.parametrize("name", ["qwen_qkv", "llama_gate_up", "b_full_load_fixpipe"])
def test_memories_share_one_scale_and_no_buffers_overlap(name):
    plan, scene = av.plan("MatMulV3", **PRESETS[name]), scene_of(name, "ub")
    widths = [marks(scene, memory)[0].area.width for memory in ("L1", "L0A", "L0B", "L0C")]
    assert [8 * width / widths[0] for width in widths] == pytest.approx([8, 1, 1, 4])
    copies = sorted((mark.area for mark in marks(scene, "buffer")), key=lambda area: (area.y, area.x))
    assert len(copies) == sum(buffer.copies for buffer in plan.buffers)
    assert all(one.y < other.y or one.x + one.width <= other.x + 1e-6 for one, other in pairwise(copies))
    assert views_of(OPERATOR)["ub"].label.en == "Buffers"


def test_jobs_with_one_reader_each_are_the_usual_pipeline():
    rng = random.Random(0)
    for buffers in (1, 2) * 20:
        tiles = [tuple(rng.randint(1, 6) for _ in range(3)) for _ in range(rng.randint(1, 9))]
        jobs = [job for tile in tiles for job in enumerate(tile)]
        assert job_ends(jobs, (buffers, buffers)) == [end for ends in finish_times(tiles, buffers) for end in ends]


def test_a_load_waits_for_its_buffers_last_reader_and_sums_for_their_drain():
    tile = [(0, 4), (1, 1), (2, 2), (1, 1), (2, 2), (3, 9)]
    assert job_ends(tile * 2, (1, 1, 1)) == [4, 5, 7, 8, 10, 19, 12, 13, 21, 22, 24, 33]
    assert job_ends(tile * 2, (2, 2, 2)) == [4, 5, 7, 6, 9, 18, 8, 9, 11, 10, 13, 27]


def test_the_pipeline_tells_prefill_from_decode():
    for name, lane in (("llama_output", "Cube"), ("llama_qkv_decode", "MTE2")):
        scene = scene_of(name, "pipeline")
        assert f"{lane}”, which works 9" in scene.steps[scene.poster].caption
        assert all(marks(scene, kind) for kind in ("load", "move", "multiply", "store"))
    for settings in HUGE:
        assert "≈" in av.show("MatMulV3", view="pipeline", **settings).scene.steps[-1].caption


def test_the_chart_rings_the_block_that_the_plan_uses():
    scene = scene_of("qwen_down", "why")
    assert [mark.text for mark in marks(scene, "leader")] == ["first: 256 × 256", "272 × 224 wins"]
    (spot,) = {spot.area.at() for spot in scene.spots if spot.key == "272 × 224"}
    assert marks(scene, "winner")[0].area.at()[1:] == pytest.approx(spot[1:])
    assert "(balance 0.875)" in scene.steps[-2].caption


def test_the_tiles_view_has_shares_of_k_and_an_overview_at_any_size():
    labels = [mark for mark in scene_of("stream_k", "tiles").marks if isinstance(mark, Label)]
    assert len({mark.point for mark in labels if mark.point.panel == "map" and "· tile 0" in mark.text}) == 4
    for settings in (PRESETS["llama_head"], HUGE[0]):
        assert av.show("MatMulV3", view="tiles", **settings).scene.zoom == "overview"


@pytest.mark.parametrize("name", ["llama_qkv_prefill", "to_mul", "k_zero"])
@pytest.mark.parametrize("view", ["data", "tiles", "why", "ub", "pipeline"])
def test_no_count_says_just_cores(name, view):
    for lang, pattern in (("en", r"\d (launched )?cores"), ("zh", r"\d ?个核")):
        scene = scene_of(name, view, lang=lang)
        texts = [scene.subtitle, *(step.caption + step.formula for step in scene.steps)]
        texts += [mark.text for mark in scene.marks if isinstance(mark, Label)]
        assert not re.search(pattern, " ".join(texts))
