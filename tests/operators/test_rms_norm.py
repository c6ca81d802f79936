import math
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.rms_norm.cases import PRESETS
from ascendviz.operators.rms_norm.rows import Cut
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

CASES = {preset.name: av.case("RmsNorm", **preset.settings) for preset in PRESETS}
TEMPLATES = ("regbase_full_load", "regbase_split_d", "merge_n", "normal", "single_row", "split_d")
A2, MIXED = {"chip": "910B1"}, {"dtype": "float16", "gamma_dtype": "float32"}
STEP = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-21}


def plain(x, gamma, epsilon=1e-6):
    rows, factors = x.astype(float).reshape(-1, gamma.size).tolist(), gamma.astype(float).ravel().tolist()
    rstd = [1 / math.sqrt(sum(value * value for value in row) / len(row) + epsilon) for row in rows]
    y = [[v * r * g for v, g in zip(row, factors, strict=True)] for row, r in zip(rows, rstd, strict=True)]
    return np.reshape(y, x.shape), np.array(rstd)


def test_tilings_are_canns():
    for vector in load("tiling", "rms_norm"):
        check_vector(vector)


@pytest.mark.parametrize(
    ("dtype", "gamma_dtype"), [*zip(STEP, STEP, strict=True), ("float16", "float32"), ("bfloat16", "float32")]
)
def test_values_match_plain_loops(dtype, gamma_dtype):
    rng = np.random.default_rng(0)
    x = rng.normal(0, 300, (3, 2, 5, 7)).astype(numpy_dtype(dtype))[:, ::-1]  # its squares would overflow float16
    for rank in (1, 2, 4):
        gamma = rng.normal(size=x.shape[-rank:]).astype(numpy_dtype(gamma_dtype))
        (y, rstd), (wanted_y, wanted_rstd) = av.ops.rms_norm(x, gamma, 25.0), plain(x, gamma, 25)
        assert (y.dtype, rstd.dtype, rstd.shape) == (x.dtype, np.float32, x.shape[:-rank] + (1,) * rank)
        np.testing.assert_allclose(y.astype(float), wanted_y, rtol=STEP[dtype], atol=1e-7)
        np.testing.assert_allclose(rstd.ravel(), wanted_rstd, rtol=STEP["float32"])


def test_special_values_stay_in_their_row():
    nan, inf = np.nan, np.inf
    x = np.float32([[nan, 1], [-inf, 1], [2e19, 1], [1.5e19, 1.5e19], [0, 0], [3, -3]])
    y, rstd = av.ops.rms_norm(x, [1, 2], epsilon=0)
    np.testing.assert_allclose(rstd.ravel(), [nan, 0, 0, 0, inf, 1 / 3], rtol=1e-6)
    np.testing.assert_allclose(y, [[nan, nan], [nan, 0], [0, 0], [0, 0], [nan, nan], [1, -2]], rtol=1e-6)
    assert av.ops.rms_norm(x[4], [1, 2], epsilon=0.25)[1] == 2
    assert av.ops.rms_norm(np.float16([1]), np.float32([1e5]))[0] == inf


def test_inference_passes_unknown_sizes():
    assert av.infer("RmsNorm", x=(-1, 4, -1), gamma=(4, 8))["rstd"].shape == (-1, 1, 1)
    assert (
        av.infer("RmsNorm", x=(3, 4), gamma=(-2,))["rstd"].shape == av.infer("RmsNorm", x=(-2,))["rstd"].shape == (-2,)
    )


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"x": (-1, 8)}, "x"),
        ({"x": (2, 8), "dtype": "float16", "gamma_dtype": "bfloat16"}, "gamma"),
        ({"x": (2, 20_000), "ub_bytes": 1023}, "x"),
        ({"x": (2, 20_000), "ub_bytes": 1279, **A2}, "x"),
        ({"x": (40, 4096), "ub_bytes": 16_384}, "x"),
        ({"x": (1, 858_993_280), **MIXED}, "x"),
        ({"x": (1, 2000), "ub_bytes": 30_000, **MIXED, **A2}, "x"),
        ({"x": (1, 3000), "ub_bytes": 4095, **MIXED, **A2}, "x"),
    ],
)
def test_refusals_beyond_the_vectors(settings, field):
    with pytest.raises(av.CaseError) as caught:
        av.plan("RmsNorm", **settings)
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("settings", "quirk", "ub_factor"),
    [
        ({"x": (65, 4096)}, "one_more_row", 2),
        ({"x": (1, 4096)}, "one_core_per_row", 1),
        ({"x": (64, 20_000), "dtype": "float16", "ub_bytes": 2**20}, "chunk_unchecked", 32_768),
        ({"x": (64, 20_000), "ub_bytes": 1024}, "chunk_unchecked", 1),
        ({"x": (64, 2**28), "dtype": "float16"}, "multi_n_num_wraps", 8192),
        ({"x": (48 * 2**25, 128), "dtype": "float16", **A2}, "offsets_of_32_bits", 84 * 128),
        ({"x": (96, 2001), "dtype": "float16", **A2}, "ub_size_ignored", 12_288),
        ({"x": (48, 9000), "ub_bytes": 2000, **A2}, "ub_size_ignored", 10_240),
        ({"x": (48, 24_097), **MIXED, **A2}, "mixed_chunks_uneven", 12_048),
    ],
)
def test_quirks_are_found(settings, quirk, ub_factor):
    plan = av.plan("RmsNorm", **settings)
    assert ([f.quirk for f in plan.findings if f.quirk], plan.tiling_data["ub_factor"]) == ([quirk], ub_factor)
    check_record(plan)


def test_buffers():
    def allocated(case, **changes):
        return sum(buffer.bytes * buffer.copies for buffer in av.plan(case, **changes).buffers)

    assert allocated(CASES["llama3_8b_prefill"]) == 238_560
    assert allocated(CASES["llama3_8b_prefill_a2"]) == 172_544
    assert allocated(CASES["llama3_8b_prefill_a2"], dtype="float32") == 164_352
    assert allocated(CASES["regbase_split_d"]) == 28 * 256 + 512 + 4096 + 256
    assert allocated(CASES["merge_n"]) == 16 * 48 + 32 + 512
    assert allocated(CASES["single_row"]) == 14 * 2048 + 512
    assert allocated(CASES["split_d"]) == 16 * 784 + 2560


@pytest.mark.parametrize("template", TEMPLATES)
def test_tiles_follow_the_kernels_loops(template):
    plan = av.plan(CASES[template], x=(131, CASES[template].inputs["gamma"].size), cores=2)
    cut, columns = plan.details(Cut), plan.case.inputs["gamma"].size
    chunks = [range(start, min(start + cut.width, columns)) for start in range(0, columns, cut.width)]
    chunks = [chunks[-1], *chunks[:-1]] if template == "split_d" else chunks
    size, gamma_size, is_split = cut.layer.x_bytes, cut.layer.gamma_bytes, "split" in template
    group = cut.height if template in ("regbase_full_load", "merge_n") else 64
    assert plan.template == template
    for core, own in enumerate((range(66), range(66, 131))):
        wanted = []
        for rows in (own[start : start + group] for start in range(0, len(own), group)):
            for chunk in chunks:
                for start in range(0, len(rows), cut.height):
                    moved = len(part := rows[start : start + cut.height]) * len(chunk) * size
                    loads_gamma = start == 0 if is_split else not wanted
                    wanted.append(
                        [(part, chunk), moved * (1 + is_split) + loads_gamma * len(chunk) * gamma_size, moved]
                    )
            wanted[-1][2] += 4 * len(rows)
        assert [[*tile.boxes("y"), tile.bytes_in, tile.bytes_out] for tile in plan.tiles(core)] == wanted
    check_cover(plan)
    check_links(plan)


@pytest.mark.parametrize("template", TEMPLATES)
def test_simulation_gives_the_values(template):
    case, rng = CASES[template], np.random.default_rng(1)
    inputs = {name: rng.normal(size=tensor.shape).astype(tensor.dtype) for name, tensor in case.inputs.items()}
    inputs["x"][1, -1], inputs["x"][2, 0] = np.nan, np.inf
    simulated = av.simulate(case, inputs)
    for name, wanted in av.run(case, inputs).items():
        np.testing.assert_array_equal(simulated[name], wanted)
    assert av.compare(case, simulated, inputs).passed
    simulated["y"][-1, 5] += 1
    assert list(av.compare(case, simulated, inputs).tiles) == [av.plan(case).owner((-1, 5))]
    assert av.plan(case).schedule.linked("y", (1, 5), "x") == [(range(1, 2), range(inputs["gamma"].size))]


def test_first_pass_of_the_950_ends_with_a_power_of_two_of_sums():
    rng = random.Random(0)
    for columns in (600, 640, 641, 1024, *(rng.randrange(600, 1900) for _ in range(30))):
        plan = av.plan(CASES["regbase_split_d"], x=(1, columns))
        cut, leaves, rest = plan.details(Cut), plan.tiling_data["ub_loop"], columns % 256
        pair = [] if not rest else [128 + rest, 128] if rest <= 128 else [256, rest]
        lengths = [256] * 2 * (columns // 256 - leaves) + pair
        lengths += [256] * (leaves - len(lengths) // 2)
        assert [len(cut.first_load(number)) for number in range(cut.chunks)] == lengths


def shown(scene, role, step):
    return [mark.text for mark in scene.shown(step) if mark.role == role]


def test_animation_shows_the_cases_own_numbers():
    x, gamma = {"shape": [2, 2], "value": [1, 7, 0, 0]}, {"value": [2, 3]}
    inputs = {"x": {**x, "dtype": "float32"}, "gamma": {**gamma, "dtype": "float32"}}
    scene = av.show({"op": "RmsNorm", "inputs": inputs, "attrs": {"epsilon": 0}}, view="data").scene
    assert (shown(scene, "working x²", 0), shown(scene, "working x²", 1)) == ([], ["1", "49"])
    assert shown(scene, "row value", scene.poster) == ["50", "0.2"]
    assert scene.steps[3].formula == "rstd = 1 / √(50 / 2 + 0) = 0.2"
    assert shown(scene, "rstd", scene.poster) == ["0.2", "∞"]
    assert shown(scene, "y", scene.poster) == ["0.4", "4.2", "NaN", "NaN"]


def test_animation_reads_a_long_row_twice():
    scene = av.show(CASES["split_d"], view="data").scene
    loads = [step.caption.split()[1:7:3] for step in scene.steps if step.caption.startswith("Pass")]
    assert loads == [["1", "0"], ["1", "784"], ["1", "1,568"], ["2", "1,568"], ["2", "0"], ["2", "784"]]
    huge = av.show("RmsNorm", x=(10**6, 10**12), element=(77, 10**11), view="data").scene
    assert len(huge.steps) == 10 and huge.spots[huge.pinned].key == f"77,{10**11}"


@pytest.mark.parametrize(("rows", "marks"), [(4, 0), (7, 2)])
def test_rows_that_are_left_out_are_marked(rows, marks):
    scene = av.show("RmsNorm", "data", x=(rows, 8)).scene
    assert sum(mark.role == "more rows" for mark in scene.marks) == marks
