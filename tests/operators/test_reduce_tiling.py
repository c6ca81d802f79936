"""BNTrainingReduce's tiling against CANN's own answers, and its tiles against plain loops."""

import pickle
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.boxes import point
from ascendviz.core.grid import Grid
from ascendviz.operators.bn_training_reduce.definition import OPERATOR
from ascendviz.operators.reduction.slabs import Slabs
from tests import vectors
from tests.plan_checks import check_cover, check_links, check_record, check_vector

OP = "BNTrainingReduce"


def small_plans(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        layout = rng.choice(["NC", "NCH", "NCHW", "NCHW", "NHWC", "NHWC", "NCDHW"])
        sizes = {"C": [0, 1, 1, 2, 2, 3, 7, 20, 70], "N": [0, 1, 1, 1, 2, 3, 6, 9]}
        shape = [rng.choice(sizes.get(axis, [1, 1, 2, 3, 5])) for axis in layout]
        try:
            yield av.plan(
                OP,
                x=shape,
                data_format="NCHW" if len(layout) < 4 else layout,
                dtype=rng.choice(["float16", "float32"]),
                deterministic=rng.random() < 0.5,
                cores=rng.choice([1, 3, 4, 8, 16]),
                ub_bytes=16384 + rng.choice([300, 520, 1024, 4096]),
            )
        except av.CaseError as error:
            assert "No tile" in str(error)


@pytest.mark.parametrize("vector", vectors.load("tiling", "bn_training_reduce"), ids=lambda vector: vector["name"])
def test_vector(vector):
    check_vector(vector)


def test_tiles_cover_x_once_in_every_template():
    seen = set()
    for plan in small_plans(1, 300):
        check_cover(plan)
        check_links(plan, samples=1)
        check_record(plan)
        assert pickle.loads(pickle.dumps(plan)) == plan
        seen.add(plan.template)
    assert seen == {template.name for template in OPERATOR.templates}


def test_tiles_read_what_their_channels_need_and_store_it_once():
    for plan in small_plans(2, 150):
        x = plan.case.inputs["x"]
        axis = x.format.index("C")
        values = np.random.default_rng(0).integers(-9, 10, x.shape)
        others = tuple(other for other in range(values.ndim) if other != axis)
        total, loaded, stored = np.zeros(x.shape[axis], int), 0, 0
        for core in range(plan.block_dim):
            tiles = list(plan.tiles(core))
            for tile, following in zip(tiles, [*tiles[1:], None], strict=False):
                assert [region.tensor for region in tile.writes] == ["sum", "square_sum"]
                for region in tile.reads:
                    assert region.box[axis] == tile.writes[0].box[0]
                    total[tile.writes[0].index] += values[region.index].sum(others)
                assert bool(tile.bytes_out) == (following is None or following.writes != tile.writes)
                loaded, stored = loaded + tile.bytes_in, stored + tile.bytes_out
        assert (total == values.sum(others)).all()
        assert loaded == values.size * (2 if x.dtype == "float16" else 4)
        if "group" not in plan.template:
            assert stored == total.size * (8 if plan.template == "small_r" else 4)
        if values.size:
            last = tuple(size - 1 for size in x.shape)
            assert plan.schedule.linked("x", last, "sum") == [point([total.size - 1])]


def test_a_core_visits_the_chunks_of_each_slab_in_the_folded_order():
    plan = av.plan(OP, x=(6, 200, 1, 1), cores=2, ub_bytes=17_680)
    assert [(tile.reads[0].box[1].start, tile.reads[0].box[0].start) for tile in plan.tiles(0)] == [
        (channel, image) for channel in (0, 64) for image in (0, 4, 1, 5, 2, 3)
    ]


def test_slabs_and_chunks_may_span_several_axes():
    slabs = Slabs.shared(Grid(a=(2, 1), c=(5, 2), e=(3, 3)), Grid(b=(3, 1), d=(7, 4)), groups=4)
    for output, position in np.ndindex(30, 21):
        slab, chunk = slabs.slab_of(output), slabs.chunk_of(position)
        assert output in slabs.outputs_of(slab)
        assert position in slabs.positions_of(range(chunk, chunk + 1))
        core, _ = slabs.place_of(slab, chunk)
        assert core // 4 == slab
        assert chunk in slabs.run_of(core)
    assert (slabs.positions_of(range(6)), slabs.idle_groups) == (range(21), 1)


def test_only_the_try_that_fits_is_explained_in_full():
    plan = av.plan(OP, x=(3, 6, 6, 80), data_format="NHWC", cores=4, ub_bytes=16_900)
    narrowed, slab, _, fits = (step for step in plan.decisions if step.stage == "tile")
    assert "t = 32" in narrowed.question.en
    assert "t = 256 B / 4 B / 4 = 16" in slab.working.en
    assert fits.answer


def test_any_size_on_any_chip_gives_a_plan_or_a_case_error():
    rng, planned = random.Random(3), 0
    for _ in range(1500):
        shape = [rng.choice([-1, 0, 1, 1, 1, 3, 17, 64, 5000, 2**31, 2**62, 2**70]) for _ in range(4)]
        chip = {"cores": rng.choice([1, 2, 64]), "ub_bytes": rng.choice([1, 5, 800, 16385, 16600, 253952, 2**40])}
        try:
            plan = av.plan(OP, x=shape, data_format=rng.choice(["NCHW", "NHWC"]), deterministic=True, **chip)
        except av.CaseError as error:
            assert error.field in ("x", "ub_bytes")
            continue
        planned += 1
        check_record(plan)
        if size := plan.case.inputs["x"].size:
            assert sum(plan.loads) == size
            tile = plan.owner([size - 1 for size in shape])
            assert plan.tiles(tile.core)[tile.index] == tile
    assert planned > 300


def test_every_template_has_a_preset():
    plans = {preset.name: av.plan(OP, **preset.settings) for preset in OPERATOR.presets}
    names = {template.name for template in OPERATOR.templates}
    assert {plan.template for plan in plans.values()} == names
    assert all(plans[name].template == name for name in names)


@pytest.mark.parametrize(
    ("settings", "barriers", "cores"),
    [
        ({"x": (32, 256, 56, 56)}, 0, [64, 64]),
        ({"x": (32, 8, 64, 64)}, 3, [1, 48, 48]),
        ({"x": (32, 8, 64, 64), "deterministic": True}, 4, [48, 1, 48, 1]),
        ({"x": (32, 56, 56, 256), "data_format": "NHWC", "dtype": "half", "deterministic": True}, 4, [64, 2, 64, 2]),
    ],
)
def test_phases(settings, barriers, cores):
    phases = av.plan(OP, **settings).phases
    assert sum(phase.barrier_after for phase in phases) == barriers
    assert [len(phase.cores) for phase in phases] == cores
