"""The UB view draws a plan's buffers to scale."""

from dataclasses import replace

import pytest

import ascendviz as av
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text, speaking
from ascendviz.scenes import ub
from ascendviz.scenes.model import Label, Options, Rect
from tests import vectors

HOLDS, EARLY, LATE = Text("data", "数据"), Text("early", "先"), Text("late", "后")


def scene_of(*buffers, reserve=0):
    """Draw some buffers in a UB of 20,000 bytes."""
    plan = av.plan("BNTrainingReduce", x=(2, 2), ub_bytes=20_000)
    return ub.draw(replace(plan, _choice=replace(plan._choice, buffers=buffers, ub_reserve=reserve)), Options())


def areas(scene, role, step=None, panel="ub"):
    shown = scene.shown(scene.poster if step is None else step)
    return [mark.area for mark in shown if mark.role == role and mark.area.panel == panel]


def spans(scene, role, step=None):
    """Return the first and last byte of each mark, measured against the drawn UB."""
    bar = areas(scene, "ub")[0]
    return [
        tuple(round((x - bar.x) / bar.width * 20_000) for x in (area.x, area.x + area.width))
        for area in areas(scene, role, step)
    ]


def test_copies_padding_free_space_and_reserve_are_to_scale():
    scene = scene_of(Buffer("in", 4000, 2, HOLDS, 3000), Buffer("out", 5000, 1, HOLDS), reserve=1000)
    assert spans(scene, "buffer") == [(0, 4000), (4000, 8000), (8000, 13_000)]
    assert spans(scene, "unfilled") == [(3000, 4000), (7000, 8000)]
    assert spans(scene, "free") == [(13_000, 19_000)]
    assert spans(scene, "reserve") == [(19_000, 20_000)]
    assert "13,000 B, 65% of UB; 6,000 B stay free" in scene.steps[scene.poster].caption
    assert "magnified" not in [panel.name for panel in scene.panels]


def test_each_step_allocates_the_buffer_that_it_names():
    scene = scene_of(Buffer("in", 4000, 2, HOLDS), Buffer("out", 5000, 1, HOLDS))
    assert [step.caption for step in scene.steps[:2]] == ["in: data", "out: data"]
    assert [spans(scene, "current", step) for step in (0, 1)] == [[(0, 8000)], [(8000, 13_000)]]
    assert spans(scene, "buffer", 0) == [(0, 4000), (4000, 8000)]


def test_stages_share_memory_and_common_buffers_stay_in_place():
    scene = scene_of(
        Buffer("first", 1000, 1, HOLDS),
        Buffer("small", 3000, 1, HOLDS, stage=EARLY),
        Buffer("large", 9000, 1, HOLDS, stage=LATE),
        Buffer("last", 2000, 1, HOLDS),
    )
    early, late = [(0, 1000), (1000, 4000), (10_000, 12_000)], [(0, 1000), (1000, 10_000), (10_000, 12_000)]
    assert spans(scene, "buffer") == early + late
    assert "12,000 B" in scene.steps[scene.poster].caption


def words(scene, step):
    return [mark.text for mark in scene.shown(step) if isinstance(mark, Label)]


def test_free_space_follows_the_steps_and_a_stages_gap_is_named():
    scene = scene_of(
        Buffer("small", 3000, 1, HOLDS, stage=EARLY),
        Buffer("large", 9000, 1, HOLDS, stage=LATE),
        Buffer("last", 2000, 1, HOLDS),
    )
    starts = [[start for start, _ in spans(scene, "free", step)] for step in range(4)]
    assert starts == [[3000, 0], [3000, 9000], [11_000, 11_000], [11_000, 11_000]]
    assert {"17,000 B", "20,000 B"} <= set(words(scene, 0))
    assert [any("another 6,000 B" in text for text in words(scene, step)) for step in (1, 2)] == [False, True]


def test_the_chinese_picture_names_buffers_in_chinese_and_borrows_no_cores_colour():
    plan = av.plan("BNTrainingReduce", x=(32, 8, 64, 64))
    with speaking("zh"):
        scene = ub.draw(plan, Options())
    assert {"工作区", "剩余"} <= set(words(scene, scene.poster))
    assert not [text for text in words(scene, scene.poster) if "work slots" in text or "空闲" in text]
    assert plan.to_dict()["buffers"][1]["name"] == "work slots"
    assert not any("owner" in str(mark.fill) for mark in scene.marks if isinstance(mark, Rect))


def test_overflow_is_drawn_past_the_end():
    scene = scene_of(Buffer("in", 12_000, 2, HOLDS), reserve=500)
    assert spans(scene, "buffer")[-1] == (12_000, 24_000)
    assert spans(scene, "overflow")[0] == pytest.approx((20_000, 24_000), abs=100)
    assert not areas(scene, "free") + areas(scene, "reserve")
    assert "4,000 B lie past its end" in scene.steps[scene.poster].caption


def test_running_into_the_reserve_is_no_overflow():
    scene = scene_of(Buffer("in", 19_500, 1, HOLDS), reserve=1000)
    assert spans(scene, "reserve") == [(19_500, 20_000)]
    assert "500 B into the reserve" in scene.steps[scene.poster].caption


def test_tiny_buffers_are_magnified_in_proportion():
    scene = scene_of(Buffer("in", 32, 2, HOLDS), Buffer("cache", 16_384, 1, HOLDS), Buffer("out", 64, 1, HOLDS))
    widths = [area.width for area in areas(scene, "buffer", panel="magnified")]
    assert widths == pytest.approx([widths[0], widths[0], 2 * widths[0]])
    assert widths[0] > 100


def test_a_plan_without_buffers_says_so():
    scene = scene_of()
    assert "allocates no buffer" in scene.steps[0].caption
    assert spans(scene, "free") == [(0, 20_000)]


def test_every_operator_stays_inside_its_panels():
    for vector in vectors.load("tiling")[::7]:
        if "error" not in vector["expect"]:
            plan = av.plan(vector)
            scene = ub.draw(plan, Options())
            assert len(scene.steps) == len(plan.buffers) + 1
            for panel in scene.panels:
                assert all(a.x + a.width <= panel.width for a in areas(scene, "buffer", panel=panel.name))
