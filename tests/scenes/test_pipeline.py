"""The pipeline model against a clock that ticks, and its picture against the model."""

import random
import re

import pytest

import ascendviz as av
from ascendviz.core.record import VECTOR_PIPELINE, Pipeline
from ascendviz.scenes import pipeline
from ascendviz.scenes.model import Label, Options
from ascendviz.scenes.pipeline_model import Costs, core_totals, equal_tiles_total, finish_times, traffic
from tests.representatives import representative_vectors

OP = "BNTrainingReduce"
TOY = {"x": (6, 7, 4, 4), "cores": 4, "ub_bytes": 17_408}  # 6 tiles a core, of 128 B; core 3's have 64 B


def marks(scene, role, step=None):
    return [mark for mark in scene.shown(scene.poster if step is None else step) if mark.role == role]


def texts(scene, role):
    return [mark.text for mark in marks(scene, role)]


def ticking_clock(tiles, buffers):
    """Advance three queues one unit at a time, each working only if it has its data and a free buffer."""
    done, spent, now = [0, 0, 0], [0, 0, 0], 0
    while done[2] < len(tiles):
        loaded, computed, stored = done
        can_work = (
            loaded < len(tiles) and loaded - computed < buffers,
            computed < loaded and computed - stored < buffers,
            stored < computed,
        )
        now += 1
        for stage in filter(can_work.__getitem__, range(3)):
            spent[stage] += 1
            if spent[stage] == tiles[done[stage]][stage]:
                done[stage], spent[stage] = done[stage] + 1, 0
    return now


def test_four_equal_tiles_take_13_and_10():
    assert [finish_times([(2, 1, 1)] * 4, buffers)[-1][-1] for buffers in (1, 2)] == [13, 10]


@pytest.mark.parametrize("buffers", [1, 2])
def test_the_recurrence_matches_a_ticking_clock_and_the_closed_form(buffers):
    rng = random.Random(buffers)
    for _ in range(200):
        tiles = [tuple(rng.randint(1, 6) for _ in range(3)) for _ in range(rng.randint(1, 9))]
        assert finish_times(tiles, buffers)[-1][-1] == ticking_clock(tiles, buffers)
        assert equal_tiles_total(tiles[0], len(tiles), buffers) == ticking_clock(tiles[:1] * len(tiles), buffers)


def test_a_copy_in_place_overlaps_only_with_two_buffers():
    for buffers, total in ((1, 5 * 5), (2, 5 + 4 * 3)):
        assert finish_times([(3, 2)] * 5, buffers, is_in_place=True)[-1][-1] == total
        assert equal_tiles_total((3, 2), 5, buffers, is_in_place=True) == total


def test_both_charts_share_one_scale_and_follow_the_costs():
    model = {"load_rate": 64, "passes": 1, "store_rate": 8, "gm_rate": 100}
    scene = pipeline.draw(av.plan(OP, **TOY), Options(model=model))
    loads = [mark.area for mark in marks(scene, "load")]
    unit = loads[0].width / 2
    starts = [round((area.x - loads[0].x) / unit) for area in loads]
    assert (starts[::2], starts[1::2]) == ([0, 3, 6, 9, 12, 15], [0, 2, 4, 6, 8, 10])
    assert len(marks(scene, "store")) == 2  # only the last tile stores
    assert texts(scene, "total") == ["19", "14", f"{(6 * 7 * 16 * 4 + 7 * 4) / 100:g}"]
    assert texts(scene, "axis") == ["model units"]
    assert "gm_rate = 100" in texts(scene, "cost")
    assert scene.steps[2].caption == "Tile 2 is done after 9 model units with one buffer, and after 7 with two."
    assert len(marks(scene, "load", step=2)) == 6


def test_the_core_is_the_busiest_unless_chosen():
    plan = av.plan(OP, **TOY)
    assert (pipeline.draw(plan, Options()).core, pipeline.draw(plan, Options(core=3)).core) == (0, 3)
    assert "loading 64 B" in pipeline.draw(plan, Options(core=3)).steps[0].formula
    assert "no tiles" in pipeline.draw(av.plan(OP, x=(2, 3, 4)), Options(core=9)).steps[-1].caption
    with pytest.raises(av.CaseError, match="from 0 to 3"):
        pipeline.draw(plan, Options(core=4))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({"load_rates": 1}, "Did you mean 'load_rate'"),
        ({"gm_rate": 0}, "from 0.001"),
        ({"passes": -1}, "from 0 to"),
        ({"passes": float("nan")}, "nan"),
        ({"copy_cost": "slow"}, "a number"),
    ],
)
def test_bad_costs_are_refused(model, words):
    with pytest.raises(av.CaseError, match=words) as caught:
        av.show(OP, view="pipeline", model=model)
    assert caught.value.field == "model"


def test_very_many_tiles_give_totals_that_are_marked_as_estimates():
    plan = av.plan(OP, x=(20_000, 2, 4, 8), cores=1, ub_bytes=17_664)
    times = [Costs().of_tile(tile, VECTOR_PIPELINE, 256) for tile in plan.tiles(0)]
    exact = [finish_times(times, buffers)[-1][-1] for buffers in (1, 2)]
    assert core_totals(plan, VECTOR_PIPELINE, 0, Costs())[:2] == pytest.approx(exact, rel=0.01)
    assert traffic(plan) == (pytest.approx(20_000 * 2 * 32 * 4, rel=0.01), False)
    scene = pipeline.draw(av.plan(OP, x=(2**40, 64, 56, 56)), Options())
    assert all(text.startswith("≈") for text in texts(scene, "total"))
    assert "only the first 12 tiles" in scene.panels[0].note


def test_barriers_are_shown_beside_the_lanes():
    scene = pipeline.draw(av.plan(OP, x=(6, 2, 5, 8), cores=4, ub_bytes=17_408), Options())
    assert (len(marks(scene, "barrier")), len(marks(scene, "works")), len(marks(scene, "waits"))) == (3, 9, 3)
    assert marks(scene, "load")


@pytest.mark.parametrize("cores", [8, 64])
def test_the_default_floor_does_not_hide_double_buffering(cores):
    plan = av.plan("MaxPoolGradWithArgmax", x=(32, 112, 112, 64), ksize=3, strides=2, padding="SAME", cores=cores)
    scene = pipeline.draw(plan, Options())
    one, two, floor = (float(text.strip("≈ ").replace(",", "")) for text in texts(scene, "total"))
    assert floor < two < one
    assert f"gm_rate = {128 * cores:,}" in texts(scene, "cost")
    assert not marks(scene, "no_gain")
    assert not any("owner" in mark.fill for mark in marks(scene, "load"))


def test_a_single_tile_says_why_both_charts_are_alike():
    assert marks(pipeline.draw(av.plan(OP, x=(2, 3, 4)), Options()), "no_gain", step=0)


def test_cores_without_chunks_wait_in_the_phase_lanes():
    plan = av.plan(OP, x=(32, 3, 224, 224))
    assert set(plan.phases[1].cores) == {core for core, count in enumerate(plan.tile_counts) if count}
    scene = pipeline.draw(plan, Options())
    (name,) = [m for m in scene.marks if isinstance(m, Label) and m.text == "cores 19–20, 40–41, 61–62"]
    assert sum(mark.area.at().y == name.point.y for mark in marks(scene, "waits")) == len(plan.phases)


def test_a_template_without_a_pipeline_says_why_and_shows_its_phases():
    plan = av.plan(OP, x=(1, 200, 1, 3))
    scene = pipeline.draw(plan, Options())
    assert plan.kernel.pipeline.en in scene.steps[scene.poster].caption
    assert [step.caption.split(":")[0] for step in scene.steps[:-1]] == [phase.name.en for phase in plan.phases]
    assert (len(marks(scene, "load")), len(marks(scene, "not_launched"))) == (0, 1)


def test_no_operator_is_given_a_device_time_and_two_buffers_never_lose():
    for plan in map(av.plan, representative_vectors()):
        scene = pipeline.draw(plan, Options())
        words = [mark.text for mark in scene.marks if isinstance(mark, Label)] + [s.caption for s in scene.steps]
        assert not re.search(r"µs|second|cycle", " ".join(words))
        if isinstance(plan.kernel.pipeline, Pipeline):
            one, two = (mark.point.x for mark in marks(scene, "end"))
            assert two <= one
