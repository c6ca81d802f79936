import math
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.softmax_v2.ascend950.cases import PRESETS
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

SETTINGS = {preset.name: preset.settings for preset in PRESETS}
TEMPLATES = ("ar_small_r", "ar_full_load", "ar_recompute", "ara_full_load", "ara_recompute")
STEP = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-19}
HALF = {"dtype": "float16"}


def plain_log_softmax(line):
    return [value - math.log(sum(map(math.exp, line))) for value in line]


def test_tilings_are_canns():
    for vector in load("tiling", "softmax_v2"):
        check_vector(vector)


@pytest.mark.parametrize("dtype", STEP)
def test_values_match_plain_loops(dtype):
    x = np.random.default_rng(0).normal(0, 2, (3, 1, 5, 7)).astype(numpy_dtype(dtype))[::-1].swapaxes(2, 3)
    before = x.copy()
    for axis in (0, 1, 2, -1):
        wanted = np.apply_along_axis(plain_log_softmax, axis, x.astype(float))
        for y, right in ((av.ops.softmax_v2(x, dim=axis), np.exp(wanted)), (av.ops.log_softmax_v2(x, axis), wanted)):
            assert y.dtype == x.dtype and y.flags.c_contiguous
            np.testing.assert_allclose(y.astype(float), right, rtol=STEP[dtype], atol=2e-7)
    np.testing.assert_array_equal(x, before)


def test_special_values_stay_in_their_row():
    nan, inf = np.nan, np.inf
    x = np.float32([[nan, 1], [inf, 1], [-inf, -inf], [-inf, 1], [-3e38, 3e38], [1000, 800]])
    np.testing.assert_array_equal(av.ops.softmax_v2(x), [[nan, nan]] * 3 + [[0, 1], [0, 1], [1, 0]])
    np.testing.assert_array_equal(av.ops.log_softmax_v2(x), [[nan, nan]] * 3 + [[-inf, 0], [-inf, 0], [0, -200]])
    assert av.ops.log_softmax_v2(np.float16([-65504, 16])).tolist() == [-inf, 0]
    assert av.ops.softmax_v2(np.float32(5)).shape == () and av.ops.softmax_v2(np.float32(5)) == 1
    assert av.ops.softmax_v2(np.float16([0, 0, 0]), half_to_float=True)[0] == np.float32(1) / np.float32(3)


def test_other_frameworks_names_for_the_axis():
    assert av.case("SoftmaxV2", x=(2, 3), dim=0) == av.case("SoftmaxV2", x=(2, 3), axes=[0])
    assert av.case("LogSoftmaxV2", x=(2, 3), axis=0) == av.case("LogSoftmaxV2", logits=(2, 3), axes=[0])
    with pytest.raises(av.CaseError, match="axes or dim, not both"):
        av.ops.softmax_v2([1.0], axes=0, dim=0)


def test_inference_only_copies_the_shape():
    y = av.infer("SoftmaxV2", x=(-1, 4), dtype="bfloat16", half_to_float=True, axes=7)["y"]
    assert (y.shape, y.dtype) == ((-1, 4), "bfloat16")


@pytest.mark.parametrize(
    ("op", "settings", "field"),
    [
        ("SoftmaxV2", {"x": (-1, 8)}, "x"),
        ("SoftmaxV2", {"x": (2, 8), "deterministic_level": 4}, "deterministic_level"),
        ("SoftmaxV2", {"x": (4, 5000), "ub_bytes": 2560}, "x"),
        ("SoftmaxV2", {"x": (2, 8), **HALF, "half_to_float": True, "api": "aclnn"}, "half_to_float"),
        ("LogSoftmaxV2", {"x": (4, 20), "ub_bytes": 1023}, "logits"),
        ("LogSoftmaxV2", {"x": (2, 8), **HALF, "half_to_float": True}, "half_to_float"),
    ],
)
def test_refusals_beyond_the_vectors(op, settings, field):
    with pytest.raises(av.CaseError) as caught:
        av.plan(op, **settings)
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("settings", "quirks", "cores"),
    [
        ({"x": (10_240, 16)}, [], 64),
        ({"x": (10_241, 16)}, ["ub_before_cores"], 17),
        ({"x": (128, 10), "deterministic_level": 3}, [], 64),
        ({"x": (64, 20_992), **HALF}, ["fits_but_reread"], 64),
        ({"x": (64, 20_993), **HALF}, [], 64),
        ({"x": (64, 128, 128), "dim": 1, **HALF}, ["fits_but_reread", "half_saves_nothing"], 64),
        ({"x": (64, 199, 128), "dim": 1, **HALF}, [], 64),
        ({"x": (1, 100_000, 8), "dim": 1}, ["few_lines"], 1),
        ({"x": (65, 152_064)}, ["one_more_row"], 33),
        ({"x": (4096, 100, 2), "dim": 1}, ["narrow_strip"], 64),
        ({"x": (4096, 1000, 1), "dim": 1, "deterministic_level": 3}, ["narrow_strip"], 64),
        ({"x": (2**43, 8)}, ["tile_count_wraps"], 64),
        ({"x": (64, 64), **HALF, "half_to_float": True}, ["two_widenings"], 64),
    ],
)
def test_quirks_are_found(settings, quirks, cores):
    plan = av.plan("SoftmaxV2", **settings)
    assert ([f.quirk for f in plan.findings if f.quirk], plan.block_dim) == (quirks, cores)
    check_record(plan)


def test_one_tokens_vocabulary_is_made_plain():
    said = " ".join(finding.message.en for finding in av.plan("SoftmaxV2", **SETTINGS["one_token"]).findings)
    assert all(part in said for part in ("only 1 of 64 cores", "three times, 1,824,768 B", "once has 12,616"))


@pytest.mark.parametrize(
    ("template", "sizes"),
    [
        ("ar_small_r", [(2, 2048), (2, 2048), (1, 4096), (1, 256)]),
        ("ar_full_load", [(2, 192), (2, 192), (1, 192)]),
        ("ar_recompute", [(3, 128), (2, 128), (1, 128), (1, 32), (1, 32), (1, 2048)]),
        ("ara_full_load", [(2, 768), (2, 768), (1, 1024), (1, 256)]),
        ("ara_recompute", [(2, 4096), (2, 4096), (1, 32), (1, 32), (1, 64), (1, 32), (1, 256)]),
    ],
)
def test_tiles_buffers_and_bytes(template, sizes):
    plan = av.plan("SoftmaxV2", **SETTINGS[template])
    assert (plan.template, [(buffer.copies, buffer.bytes) for buffer in plan.buffers]) == (template, sizes)
    tiles, size = [tile for core in range(plan.cores) for tile in plan.tiles(core)], 4 * plan.outputs["y"].size
    assert sum(tile.bytes_in for tile in tiles) == size * (3 if "recompute" in template else 1)
    assert sum(tile.bytes_out for tile in tiles) == size
    check_cover(plan)
    check_links(plan)


def test_buffers_never_pass_ub():
    rng = random.Random(0)
    for _ in range(300):
        shape = [rng.choice((1, rng.randint(1, 20), int(2 ** rng.uniform(0, 16)))) for _ in range(3)]
        ub_bytes, is_widened = rng.randint(27_000, 260_000), rng.random() < 0.3
        dtype = "float16" if is_widened else rng.choice(list(STEP))
        plan = av.plan("SoftmaxV2", x=shape, dim=1, dtype=dtype, half_to_float=is_widened, ub_bytes=ub_bytes)
        assert sum(buffer.bytes * buffer.copies for buffer in plan.buffers) + plan.ub_reserve <= ub_bytes
        assert all((buffer.data_bytes or 0) <= buffer.bytes for buffer in plan.buffers)


@pytest.mark.parametrize("op", ["SoftmaxV2", "LogSoftmaxV2"])
@pytest.mark.parametrize("template", TEMPLATES)
def test_simulation_gives_the_values(op, template):
    plan = av.plan(op, **SETTINGS[template])
    ((x_name, tensor),), (y_name,) = plan.case.inputs.items(), plan.outputs
    x = np.random.default_rng(1).normal(100, 3, tensor.shape).astype(np.float32)
    x.flat[:40], x.flat[x.size // 2] = -np.inf, np.nan
    simulated = av.simulate(plan, {x_name: x})
    np.testing.assert_array_equal(simulated[y_name], av.run(plan, {x_name: x})[y_name])
    assert av.compare(plan, simulated, {x_name: x}).passed
    simulated[y_name].flat[-1] += 1
    assert list(av.compare(plan, simulated, {x_name: x}).tiles) == [plan.owner(x.size - 1)]
    (line,) = plan.schedule.linked(y_name, (0,) * x.ndim, x_name)
    assert list(map(len, line)) == [1, x.shape[1], 1][: x.ndim]


@pytest.mark.parametrize("shape", [(), (1,), (3, 1, 5), (2, 3, 1)])
def test_axes_of_one_element(shape):
    plan = av.plan("SoftmaxV2", x=shape, dim=len(shape) // 2, deterministic_level=3)
    check_cover(plan)
    np.testing.assert_array_equal(av.simulate(plan)["y"], av.run(plan)["y"])


@pytest.mark.parametrize(
    ("function", "template", "moved"), [("Softmax", "ar_full_load", 4), ("LogSoftmax", "ar_recompute", 16)]
)
def test_aclnn_casts_after_softmax_and_before_its_logarithm(function, template, moved, tmp_path):
    table = tmp_path / "cases.csv"
    table.write_text(
        "testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes\n"
        f"""cast,aclnn{function},"((13000,1),(13000,1))","('float16','float32')","{{'dim':0}}"\n"""
    )
    (case,) = av.load_cases(table)
    plan, (x,), (y,) = av.plan(case), av.sample_inputs(case).values(), av.simulate(case).values()
    assert (plan.template, y.dtype) == (template, np.float32)
    assert sum(tile.bytes_in + tile.bytes_out for tile in plan.tiles(0)) == moved * x.size
    wanted = av.ops.softmax_v2(x, 0) if function == "Softmax" else av.ops.log_softmax_v2(x.astype(np.float32), 0)
    np.testing.assert_array_equal(y, wanted)
    assert any("Cast" in finding.message.en for finding in plan.findings)


def shown(scene, role, step):
    return [mark.text for mark in scene.shown(step) if mark.role == role]


def test_animation_shows_the_cases_own_columns():
    x = {"shape": [2, 2], "dtype": "float32", "value": [5, -math.inf, 5 + math.log(3), -math.inf]}
    scene = av.show({"op": "SoftmaxV2", "inputs": {"x": x}, "attrs": {"axes": [0]}}, view="data").scene
    assert (shown(scene, "row value", 0), shown(scene, "row value", scene.poster)) == ([], ["6.1", "1.33"])
    assert shown(scene, "y", scene.poster) == ["0.25", "0.75", "NaN", "NaN"]
    assert [spot.key for spot in scene.spots] == ["0,0", "1,0", "0,1", "1,1"]
    scene = av.show({"op": "LogSoftmaxV2", "inputs": {"logits": x}, "attrs": {"axes": [0]}}, view="data").scene
    assert shown(scene, "y", scene.poster) == ["-1.39", "-0.288", "NaN", "NaN"]


def test_animation_reads_a_long_row_three_times():
    x = np.linspace(-3, 2, 170, dtype=np.float32)
    inputs, chip = {"x": {"dtype": "float32", "value": x.tolist()}}, {"ub_bytes": 2880}
    scene = av.show({"op": "SoftmaxV2", "inputs": inputs, "platform": chip}, view="data").scene
    chunks = [int(step.caption.split()[4]) // 32 for step in scene.steps[:-1]]
    assert chunks == [*range(6), 0, 4, 1, 5, 2, 3, *range(6)]
    assert shown(scene, "row value", 0) == [f"so far, {x[31]:.3g}"]
    assert shown(scene, "row value", 7) == ["2", f"so far, {np.exp(x[np.r_[:32, 128:160]] - 2).sum():.3g}"]
    assert shown(scene, "row value", scene.poster) == ["2", f"{np.exp(x - 2).sum():.3g}"]
    huge = av.show("SoftmaxV2", x=(10**6, 10**12, 3), dim=1, element=(77, 10**11, 2), view="data").scene
    assert len(huge.steps) == 13 and huge.spots[huge.pinned].key == f"77,{10**11},2"
    assert max(panel.width for panel in huge.panels) <= 320
