"""MatMulV3's plans, against CANN's answers and against plain loops."""

import random
from collections import Counter
from math import ceil

import numpy as np
import pytest

import ascendviz as av
from ascendviz.analysis.coverage import OperatorCoverage
from ascendviz.core.boxes import corner, volume
from ascendviz.core.chips import CHIPS
from ascendviz.core.grid import Grid
from ascendviz.operators.mat_mul_v3.ascend950.chips import CUBE_CHIPS, TOY_CHIP
from ascendviz.operators.mat_mul_v3.ascend950.kernel import DRAIN, LOAD, CubeKernel
from ascendviz.operators.mat_mul_v3.ascend950.search import Search
from ascendviz.operators.mat_mul_v3.ascend950.window import SlidingWindow
from ascendviz.operators.mat_mul_v3.definition import OPERATOR
from ascendviz.operators.mat_mul_v3.rules import validate
from tests import vectors
from tests.plan_checks import check_cover, check_links, check_vector

PRESETS = {preset.name: preset.settings for preset in OPERATOR.presets}
TOYS = [name for name, settings in PRESETS.items() if settings.get("chip") == TOY_CHIP]


def plan(m, k, n, **more):
    return av.plan("MatMulV3", m=m, k=k, n=n, **more)


def random_plans(seed, count, most):
    rng = random.Random(seed)
    for _ in range(count):
        sizes = [int(2 ** rng.uniform(0, most)) for _ in "mkn"]
        flags = {name: rng.random() < 0.4 for name in ("transpose_x1", "transpose_x2", "bias")}
        dtype, mode = rng.choice([("float16", 1), ("bfloat16", 1), ("float32", 1), ("float32", 64), ("float32", 4)])
        yield plan(*sizes, dtype=dtype, opImplMode=mode, chip=rng.choice([*CUBE_CHIPS, *[TOY_CHIP] * 9]), **flags)


def all_tiles(planned):
    return [tile for core in range(planned.cores) for tile in planned.tiles(core)]


def test_vectors():
    for vector in vectors.load("tiling", "mat_mul_v3"):
        check_vector(vector)


def test_every_950_is_known():
    assert set(CUBE_CHIPS) == {name for name, chip in CHIPS.items() if chip.family.name == "950"}


@pytest.mark.parametrize("chip", [TOY_CHIP, "950DT_950x", "950PR_9579", "950PR_9589", "950PR_9599"])
def test_probes_reach_all_54_keys(chip):
    coverage = OperatorCoverage.of(OPERATOR, av.Platform(chip=chip))
    assert len({key for _, key in coverage.counts}) == 54
    # Full float32 with N > 64 has three blocks of 32, which is too many for stream-K on 4 cube cores.
    assert len(coverage.counts.keys() - coverage.examples) == 4 * (chip == TOY_CHIP)


def test_cutting_the_search_short_changes_nothing():
    for planned in random_plans(1, 150, 15):
        product, chip = validate(planned.case), CUBE_CHIPS[planned.case.platform.chip]
        search = Search(product, chip)
        holder, bar = search.leaders[0], search.break_even * 0.85
        for rival in search.candidates():
            blocks = ceil(product.m / rival.m) * ceil(product.n / rival.n)
            own, held = rival.cost / rival.balance, holder.cost / holder.balance
            if holder.balance >= 0.9 and rival.cost > holder.cost and rival.cost > bar > 0:
                continue
            if product.is_full_float32 and rival.cost < bar and min(rival[:2]) < 64 and blocks > chip.cores:
                continue
            if rival.cost <= bar and rival.balance > holder.balance:
                holder, bar = rival, rival.cost
            elif own < held or (abs(own - held) < 1e-9 and rival.balance > holder.balance):
                holder = rival
        assert (search.winner, search.bar) == (holder, bar)


def test_the_window_holds_each_point_once():
    rng = random.Random(2)
    for _ in range(150):
        grid = Grid(m=(rng.randint(5, 130), 5), n=(rng.randint(4, 30), 4), k=(6, 6))
        cores = min(rng.choice([4, 7, 12, 32]), grid.count)
        room = cores // (grid.count % cores or cores)
        down = rng.randint(1, room)
        shared = {"part": ceil(6 / room)} if rng.random() < 0.4 else {"pieces": (down, room // down)}
        window, visits = SlidingWindow(grid, cores, **shared), np.zeros(grid.sizes, int)
        for core in range(cores + 1):
            blocks = [window.block(core, index) for index in range(window.count(core))]
            assert window.load(core) == sum(map(volume, blocks))
            for index, block in enumerate(blocks):
                visits[tuple(slice(span.start, span.stop) for span in block)] += 1
                assert window.place(corner(block)) == window.place([span[-1] for span in block]) == (core, index)
        assert (visits == 1).all()


def test_bytes_and_jobs_add_up_over_the_tiles():
    for planned in [*random_plans(3, 120, 12), *(av.plan("MatMulV3", **PRESETS[name]) for name in TOYS[:-1])]:
        if sum(planned.tile_counts) > 200:
            continue
        tiles = all_tiles(planned)
        traffic = next(finding for finding in planned.findings if finding.kind == "traffic")
        assert f"read {sum(tile.bytes_in for tile in tiles):,} B" in traffic.message.en
        for tile in (tiles[0], tiles[-1]) if planned.kernel.unit == "cube" else ():
            jobs, moved = list(planned.details(CubeKernel).jobs(tile)), Counter()
            for job in jobs:
                moved[job.stage] += job.size
            assert (moved[LOAD], moved[DRAIN]) == (tile.bytes_in, tile.bytes_out)
            assert sum(job.points for job in jobs) == volume(tile.block)


@pytest.mark.parametrize(
    ("name", "ratio"),
    [
        ("window", "4.50"),
        ("split_tail", "3.33"),
        ("window_fixpipe", "2.78"),
        ("a_full_load", "1.02"),
        ("b_full_load_fixpipe", "1.14"),
        ("stream_k", "1.11"),
        ("hybrid_stream_k", "2.40"),
        ("llama_output", "16.00"),
        ("llama_gate_up", "1.03"),
        ("qwen_qkv", "4.40"),
        ("resnet_1x1", "1.08"),
    ],
)
def test_reads_against_the_minimum(name, ratio):
    assert f"{ratio} times the minimum" in av.plan("MatMulV3", **PRESETS[name]).explain()


def test_cube_buffers_fit_at_any_size():
    for planned in random_plans(4, 400, 30.9):
        used, product = Counter(), validate(planned.case)
        assert sum(map(planned.schedule.deal.load, range(planned.cores))) == product.m * product.k * product.n
        for buffer in planned.buffers if planned.kernel.unit == "cube" else ():
            used[buffer.memory] += buffer.copies * buffer.bytes  # so with two copies, each stage fits its half
            assert 0 < buffer.data_bytes <= buffer.bytes
        assert all(size <= planned.case.platform.memories[memory] for memory, size in used.items())


@pytest.mark.parametrize("name", TOYS)
def test_simulation_gives_numpys_product(name):
    flags = {"transpose_x1": name != "to_multi_mul", "bias": name not in ("to_multi_mul", "k_zero")}
    for settings in (PRESETS[name], {**PRESETS[name], **flags})[name == "window" :]:
        planned = av.plan("MatMulV3", **settings)
        inputs = av.sample_inputs(planned)
        a, b = (inputs[x].astype(float).T if settings.get(f"transpose_{x}") else inputs[x] for x in ("x1", "x2"))
        wanted = (a.astype(float) @ b.astype(float) + inputs.get("bias", 0)).astype(inputs["x1"].dtype)
        np.testing.assert_array_equal(av.simulate(planned, inputs)["y"], wanted)
        np.testing.assert_array_equal(av.run(planned, inputs)["y"], wanted)
        check_links(planned)
    if "stream_k" not in name:
        check_cover(planned)


def test_stream_k_rounds_once_after_its_merge():
    x1, x2 = np.full((1, 4096), 100, np.float16), np.ones((4096, 1), np.float16)
    x2[2048:] = -1
    planned = plan(1, 4096, 1, chip=TOY_CHIP)
    assert planned.template == "stream_k"
    assert av.simulate(planned, {"x1": x1, "x2": x2})["y"] == 0
    assert av.ops.mat_mul_v3(x1, abs(x2)) == np.inf


def test_only_the_first_share_of_k_reads_the_bias():
    planned = plan(64, 4096, 512, chip=TOY_CHIP, bias=True)
    assert [bool(tile.boxes("bias")) for tile in all_tiles(planned)] == [True, False, True, False]
    assert {tile.bytes_out for tile in all_tiles(planned)} == {4 * 64 * 256}
    kernel = planned.details(CubeKernel)
    assert kernel.merge_slices(planned.tiles(0)[0].block) == [range(at, at + 16) for at in (0, 16, 32, 48)]


def test_a_bias_of_two_rows_uses_the_first():
    inputs = av.sample_inputs(planned := plan(40, 8, 24, bias=(2, 24), chip=TOY_CHIP))
    wanted = inputs["x1"] @ inputs["x2"] + inputs["bias"][0]
    np.testing.assert_array_equal(av.simulate(planned, inputs)["y"], wanted)
    np.testing.assert_array_equal(av.ops.mat_mul_v3(**inputs), wanted)


@pytest.mark.parametrize(
    ("quirk", "sizes", "more", "words"),
    [
        ("memory_speed", (32, 4096, 6144), {"transpose_x2": True}, "32 × 208, not 32 × 192"),
        ("hybrid_cliff", (511, 4096, 6144), {}, "M = 511"),
        ("unaligned_depth", (64, 3841, 64), {}, "121"),
        ("full_load_rereads", (100000, 256, 768), {}, "A is read 3 times"),
        ("tail_pieces", (8211, 2, 1088), {"transpose_x2": True}, "cuts 19 × 1"),
        ("tail_pieces", (312015, 27, 769), {"chip": "950DT_9578"}, "empty piece"),
        ("chunk_exceeds_k", (10, 10, 10), {}, "kL1 is 64"),
        ("zeros_past_end", (3, 0, 3), {}, "core 9"),
        ("amount_wraps", (65536, 0, 65536), {}, "says 0"),
        ("ub_overrun", (6, 143, 1), {"dtype": "float32", "transpose_x2": True, "bias": True, "opImplMode": 4}, "32 B"),
        ("bias_rows", (8, 8, 8), {"bias": (2, 8)}, "first row"),
    ],
)
def test_quirks(quirk, sizes, more, words):
    assert any(f.quirk == quirk and words in f.message.en for f in plan(*sizes, **more).findings)
    assert not any(finding.quirk for finding in plan(4096, 4096, 4096).findings)


@pytest.mark.parametrize(
    ("keywords", "field"), [({"chip": "910B3"}, "platform"), ({"cores": 8}, "cores"), ({"ub_bytes": 4096}, "ub_bytes")]
)
def test_other_chips_are_refused(keywords, field):
    with pytest.raises(av.CaseError, match=TOY_CHIP) as caught:
        plan(8, 8, 8, **keywords)
    assert caught.value.field == field


def test_sizes_and_shapes_say_the_same():
    case = plan(32, 64, 48, transpose_x2=True, bias=True).case
    assert case == av.plan("MatMulV3", x1=(32, 64), x2=(48, 64), transpose_x2=True, bias=(48,)).case
    assert [x.shape for x in av.plan(case, n=80).case.inputs.values()] == [(32, 64), (80, 64), (80,)]
    assert av.plan(case, x2=(80, 64)).case == av.plan(case, n=80).case
    assert av.plan(case, transpose_x1=True).case.inputs["x1"].shape == (64, 32)
    assert av.infer("MatMulV3", x1=(-1, 64), x2=(-1, 8))["y"].shape == (-1, 8)
    for keywords, field in (({"m": 1, "k": 2}, "n"), ({"x1": (1, 2)}, "x2"), ({"x1": (1, 2), "m": 1}, "x1")):
        with pytest.raises(av.CaseError) as caught:
            av.plan("MatMulV3", **keywords)
        assert caught.value.field == field


def test_a_sweep_over_tokens_finds_the_cliff():
    from ascendviz.analysis.sweep import survey

    by_size = survey("MatMulV3", {"m": range(511, 514), "k": 4096, "n": 6144})
    by_shape = survey("MatMulV3", {"x1": (range(511, 514), 4096), "x2": (4096, 6144)})
    by_case = survey(plan(1, 4096, 6144), {"m": range(511, 514)})
    for swept in (by_size, by_shape, by_case):
        assert [point.template for point in swept.points.values()] == ["window", "hybrid_stream_k", "window"]
    assert len(survey("MatMulV3", {"x1": (8, 8), "x2": (8, 8), "dtype": ["float16", "float32"]}).points) == 2


def test_counts_name_the_kind_of_core():
    assert "4 of 32 cube cores work" in plan(64, 3840, 64).explain()
    assert "32 个 Cube 核中有 4 个" in plan(64, 3840, 64).explain("zh")
    assert "9 of 64 vector cores work" in plan(3, 0, 3).explain()


def test_a_wrong_sum_blames_every_share_of_its_block():
    planned = plan(8, 4096, 512, chip=TOY_CHIP)
    y = av.run(planned)["y"]
    y[3, 300] += 1000
    result = av.compare(planned, {"y": y})
    assert result.cores == [2, 3]
    assert "y[0:8, 256:512], whose sums are shared by cube cores 2–3" in str(result)
    assert "2 of 4 tiles, on cube cores 2–3" in str(result)


def test_float32_is_as_accurate_whole_as_by_tile():
    planned, rng = plan(32, 4096, 32, dtype="float32", chip=TOY_CHIP), np.random.default_rng(0)
    inputs = {name: rng.standard_normal(x.shape, np.float32) for name, x in planned.case.inputs.items()}
    exact = inputs["x1"].astype(np.longdouble) @ inputs["x2"].astype(np.longdouble)
    for y in (av.run(planned, inputs)["y"], av.simulate(planned, inputs)["y"]):
        np.testing.assert_allclose(y, exact, rtol=1e-7)


def test_a_product_with_a_bias_gets_advice_on_its_idle_cores():
    assert "advice" in [
        finding.kind for finding in plan(1, 1000, 96, bias=True, chip=TOY_CHIP, dtype="float32").findings
    ]


@pytest.mark.parametrize("unknown", [{"x1": (-2,)}, {"x2": (-2,)}, {"bias": (-1, 4)}])
def test_only_inference_takes_unknown_shapes(unknown):
    shapes = {"x1": (4, 4), "x2": (4, 4), **unknown}
    assert len(av.infer("MatMulV3", **shapes)["y"].shape) == 2
    with pytest.raises(av.CaseError) as caught:
        av.plan("MatMulV3", **shapes)
    assert [caught.value.field] == list(unknown)


def test_what_is_shared_says_how_it_is_counted():
    assert "counts for each in part" in plan(8, 4096, 1000).explain()
    assert "counts for each in part" not in plan(8, 64, 1000).explain()
    assert "54 different keys" in str(av.coverage([plan(8, 8, 8)]))


def test_the_function_answers_tensorflows_keyword():
    with pytest.raises(av.CaseError, match="Here it is transpose_x2"):
        av.ops.mat_mul_v3([[1.0]], [[1.0]], transpose_b=True)
