"""The chip view, against plain loops over a plan's tiles."""

import random
from itertools import pairwise

import pytest

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import as_case
from ascendviz.scenes.chip.programme import Programme
from ascendviz.scenes.chip.timeline import TICKS, Timeline
from ascendviz.scenes.model import MAX_STEPS, Label, Rect
from ascendviz.scenes.pipeline_model import core_totals, costs_of


def preset(op, name):
    return as_case(op, **next(preset.settings for preset in lookup(op).presets if preset.name == name))


def counter(scene, name, step=-1):
    (text,) = (m.text for m in scene.shown(step % len(scene.steps)) if isinstance(m, Label) and m.role == name)
    return text


def marks(scene, role):
    return [mark for mark in scene.marks if mark.role == role and isinstance(mark, Rect)]


def captions(scene):
    return list(dict.fromkeys(step.caption for step in scene.steps))


SMALL = [
    ("Add", "tail_core"),
    ("MaxPoolGradWithArgmax", "overlap_and_tie"),
    ("MaxPoolGrad", "simt_large_window"),
    ("StridedSlice", "move_align"),
    ("StridedSlice", "move_align_ub2ub"),
    ("StridedSlice", "empty"),
    ("BNTrainingReduce", "ordered_merge"),
    ("BNTrainingReduce", "empty_r"),
    ("MatMulV3", "hybrid_stream_k"),
    ("MatMulV3", "b_full_load_fixpipe"),
    ("RmsNorm", "split_d"),
    ("SoftmaxV2", "ar_recompute"),
    ("BiasAddGrad", "shared_columns"),
    ("Relu", "curve"),
]


@pytest.mark.parametrize("op, name", SMALL)
def test_counters_rise_to_the_sums_over_the_tiles(op, name):
    plan = av.plan(case := preset(op, name))
    for core in (None, plan.cores - 1):
        scene = av.show(case, "chip", core=core).scene
        tiles = [tile for number in range(plan.cores) if core in (None, number) for tile in plan.tiles(number)]
        assert counter(scene, "tiles done") == f"{len(tiles):,} / {len(tiles):,}"
        for name, total in (("loaded", sum(t.bytes_in for t in tiles)), ("stored", sum(t.bytes_out for t in tiles))):
            seen = [int(counter(scene, f"bytes {name}", step).replace(",", "")) for step in range(len(scene.steps))]
            assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, total)


@pytest.mark.parametrize("seed", range(6))
def test_every_step_counts_what_the_guides_recurrence_has_finished(seed):
    rng = random.Random(seed)
    case = av.case("Relu", x=(rng.randrange(2000, 90_000),), cores=rng.randrange(1, 7), ub_bytes=8192)
    plan, model = av.plan(case), {"load_rate": rng.choice([16, 64]), "passes": rng.choice([1, 32])}
    events = []
    for core in range(plan.cores):
        loaded, computed, stored = [0], [0, 0], [0, 0]
        for tile in plan.tiles(core):
            work = -(-max(tile.bytes_in, tile.bytes_out) // 256) * model["passes"]
            loaded.append(max(loaded[-1], computed[-2]) + tile.bytes_in / model["load_rate"])
            computed.append(max(loaded[-1], computed[-1], stored[-2]) + work)
            stored.append(max(computed[-1], stored[-1]) + tile.bytes_out / 64)
            events.append((loaded[-1], stored[-1], tile))
    scene = av.show(case, "chip", model=model).scene
    programme = Programme(Timeline(plan, costs_of(plan, model), range(plan.cores)), plan.phases)
    for step in range(len(scene.steps)):
        time = programme.time_at(step) / TICKS
        done = [tile for _, end, tile in events if end <= time]
        assert counter(scene, "tiles done", step) == f"{len(done):,} / {len(events):,}"
        assert counter(scene, "bytes loaded", step) == f"{sum(t.bytes_in for end, _, t in events if end <= time):,}"
        assert counter(scene, "bytes stored", step) == f"{sum(tile.bytes_out for tile in done):,}"
    assert time == max(end for _, end, _ in events)


@pytest.mark.parametrize(
    "op, name", [("StridedSlice", "move_align"), ("RmsNorm", "normal"), ("MatMulV3", "split_tail")]
)
def test_a_core_takes_as_long_as_the_pipeline_view_says(op, name):
    plan = av.plan(case := preset(op, name))
    ours = counter(av.show(case, "chip", core=0).scene, "model time")
    totals = [m.text for m in av.show(case, "pipeline", core=0).scene.marks if m.role == "total"]
    assert ours == totals[min(2, plan.most_copies) - 1]


def test_a_long_run_is_estimated_closely_and_says_so():
    plan = av.plan(case := av.case("Relu", x=(3_000_123,), cores=2, ub_bytes=8192))
    timeline, scene = Timeline(plan, costs := costs_of(plan, {}), range(2)), av.show(case, "chip").scene
    tiles = [tile for core in range(2) for tile in plan.tiles(core)]
    assert not timeline.is_exact and counter(scene, "bytes loaded").startswith("≈") and "≈" in scene.subtitle
    assert timeline.tally(timeline.end) == pytest.approx((len(tiles), *[sum(t.bytes_in for t in tiles)] * 2), rel=0.01)
    assert timeline.end / TICKS == pytest.approx(core_totals(plan, plan.kernel.pipeline, 0, costs)[1], rel=0.03)


def test_the_rare_stores_of_a_long_reduction_are_not_missed_or_shown_early():
    plan = av.plan("BNTrainingReduce", x=(8, 24, 128, 128), cores=2, ub_bytes=20_480)
    timeline = Timeline(plan, costs_of(plan, {}), range(2))
    assert not timeline.is_exact
    assert timeline.tally(timeline.end).bytes_out == sum(t.bytes_out for core in range(2) for t in plan.tiles(core))
    scene = av.show("BNTrainingReduce", "chip", x=(2**20 + 9, 64, 512, 256)).scene
    assert min(mark.steps.start for mark in marks(scene, "written")) == len(scene.steps) - 1


def test_an_opened_core_is_counted_exactly_where_the_whole_chip_is_not():
    plan = av.plan(case := preset("MatMulV3", "llama_head"))
    loaded = counter(av.show(case, "chip", core=5).scene, "bytes loaded")
    assert loaded == f"{sum(tile.bytes_in for tile in plan.tiles(5)):,}"


@pytest.mark.parametrize(
    "case",
    [
        av.case("BNTrainingReduce", x=(2**37, 64, 512, 256)),
        av.case("Relu", x=(10**9,), cores=65_536),
        preset("MatMulV3", "llama_head"),
    ],
    ids=["many tiles", "many cores", "cube"],
)
def test_huge_plans_play_as_steady_progress_and_save_light(case, tmp_path):
    view, total = av.show(case, "chip"), sum(av.plan(case).tile_counts)
    steps = range(len(view.scene.steps))
    done = [int(counter(view.scene, "tiles done", step).split(" / ")[0].replace(",", "")) for step in steps]
    assert done == sorted(done) and done[-1] == total and len(done) < MAX_STEPS
    if total > 100 * av.plan(case).cores:
        assert max(after - before for before, after in pairwise(done)) < total / 10
    assert view.save(tmp_path / "chip.html").stat().st_size < 500_000


def test_idle_cores_are_dark_and_a_click_opens_any_core():
    plan = av.plan(case := preset("BNTrainingReduce", "idle_groups"))
    scene = av.show(case, "chip").scene
    dark = {mark.area for mark in marks(scene, "idle")}
    cores = {spot.opens["core"]: spot.area in dark for spot in scene.spots if spot.opens}
    assert cores == {core: not plan.tiles(core) for core in range(64)} and len(dark) == 7


def test_a_barrier_holds_everyone_and_then_partial_results_merge():
    scene = av.show(preset("BiasAddGrad", "shared_columns"), "chip").scene
    held = next(step for step, shown in enumerate(scene.steps) if shown.caption.startswith("A barrier"))
    assert len({mark.area for mark in scene.shown(held) if mark.role == "waits"}) == 4
    assert max(mark.track[-1].time for mark in marks(scene, "tile")) < held
    assert min(mark.track[0].time for mark in marks(scene, "merge")) > held
    assert [any(mark.role == "written" for mark in scene.shown(step)) for step in (held, len(scene.steps) - 1)] == [
        0,
        1,
    ]


def test_results_that_cores_share_are_said_to_be_joined():
    for name, is_shared in (("tree_and_merge", True), ("normal_tail_r", False)):
        said = captions(av.show(preset("BNTrainingReduce", name), "chip").scene)
        assert any("same place" in caption for caption in said) == is_shared


def test_a_tail_is_drawn_short_and_only_two_buffers_are_said_to_overlap():
    case = preset("Add", "tail_block")
    scene, (first, *_, tail) = av.show(case, "chip", core=0).scene, av.plan(case).tiles(0)
    results = [mark.track[1].place.width for mark in marks(scene, "tile") if mark.fill == "good"]
    assert results[-1] / results[0] == pytest.approx(tail.bytes_out / first.bytes_out)
    assert any("Double buffering" in caption for caption in captions(scene))
    single = captions(av.show(preset("RmsNorm", "normal"), "chip").scene)
    assert any("single buffer" in caption for caption in single) and not any("Double" in caption for caption in single)


def test_an_opened_cube_core_names_its_queues_and_has_its_memories_to_scale():
    scene = av.show(case := preset("MatMulV3", "split_tail"), "chip", core=1).scene
    assert [m.text for m in scene.marks if isinstance(m, Label) and m.role == "queue"] == [
        "MTE2",
        "MTE1",
        "Cube",
        "Fixpipe",
    ]
    sizes = [case.platform.memories[name] for name in ("L1", "L0A", "L0B", "L0C")]
    widths = [mark.area.width for mark in marks(scene, "memory")]
    assert [width / widths[0] for width in widths] == pytest.approx([size / sizes[0] for size in sizes])
    assert av.show(case, "chip").scene.panels[1].title == "4 cube cores"


def test_equal_runs_are_read_side_by_side_though_the_last_slab_is_short():
    scene = av.show("BNTrainingReduce", "chip", x=(32, 65, 56, 56)).scene
    read = [mark.area for mark in marks(scene, "read") if mark in scene.shown(scene.poster)]
    assert len({round(area.y) for area in read}) == 33 and len({round(area.x) for area in read}) <= 4


def test_no_tile_in_flight_is_as_large_as_the_strip_that_it_comes_from():
    scene = av.show("MatMulV3", "chip", m=1000, k=4096, n=4096).scene
    places = [key.place for mark in marks(scene, "chunk") for key in mark.track if key.place.panel == "inputs"]
    assert places and all(max(place.width, place.height) <= 14 for place in places)
