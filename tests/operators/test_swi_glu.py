import math
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.swi_glu.cases import PRESETS
from ascendviz.operators.swi_glu.search import Halves, best_tile
from tests.plan_checks import check_cover, check_links, check_vector
from tests.vectors import load

TOYS = {preset.name: av.case("SwiGlu", **preset.settings) for preset in PRESETS if "cores" in preset.settings}


def test_tilings_are_canns():
    for vector in load("tiling", "swi_glu"):
        check_vector(vector)


@pytest.mark.parametrize(("dtype", "step"), [("float16", 2**-10), ("bfloat16", 2**-7), ("float32", 2**-21)])
def test_values_match_plain_loops(dtype, step):
    x = np.random.default_rng(0).normal(0, 4, (2, 6, 4)).astype(numpy_dtype(dtype))[:, ::-1]
    for dim in range(-3, 3):
        y = av.ops.swi_glu(x, dim)
        assert (y.dtype, 2 * y.shape[dim], 2 * y.size) == (x.dtype, x.shape[dim], x.size)
        for index in np.ndindex(y.shape):
            other = list(index)
            other[dim] += y.shape[dim]
            a, b = float(x[index]), float(x[tuple(other)])
            assert float(y[index]) == pytest.approx(a / (1 + math.exp(-a)) * b, rel=step, abs=1e-7)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_special_values(dtype):
    nan, inf = np.nan, np.inf
    x = np.array([[-100, 1], [-inf, 1], [inf, -2], [inf, 0], [nan, 1], [1, nan], [300, 300]], dtype)
    y = av.ops.swi_glu(x).ravel()
    np.testing.assert_array_equal(y, [0, nan, -inf, nan, nan, nan, inf if dtype == "float16" else 90_000])
    assert np.signbit(y[0])


def test_inference_passes_unknown_sizes():
    shapes = [av.infer("SwiGlu", x=x)["y"].shape for x in ((-1, 8), (3, -1), (-2,))]
    assert shapes == [(-1, 4), (3, -1), (-2,)]


@pytest.mark.parametrize(
    "settings",
    [
        {"x": (-1, 3), "dim": 5},
        {"x": (4, 16), "ub_bytes": 223},
        {"x": (4, 16), "ub_bytes": 100, "chip": "910B1"},
        {"x": (4, 0), "chip": "A3"},
        {"x": (2, 3214, 44_674), "dtype": "bfloat16", "ub_bytes": 2**20, "chip": "910B1"},
    ],
)
def test_refusals_beyond_the_vectors(settings):
    with pytest.raises(av.CaseError) as caught:
        av.plan("SwiGlu", **settings)
    assert caught.value.field == "x"


def test_a_tile_fits_its_room_and_one_copy():
    rng = random.Random(0)
    for _ in range(2000):
        rows, columns, size = int(2 ** rng.uniform(0, 16)), int(2 ** rng.uniform(0, 22)), rng.choice((2, 4))
        room, block = 16 * rng.randrange(1, 1000), 32 // size
        height, width, _ = best_tile(Halves(rows, columns, size), room, 48)
        assert height * math.ceil(width / block) * block <= room and height <= min(rows, 4095) and width <= columns
        assert height == 1 or (2 * columns - width) * size <= 65_535 * (1 if columns % block else 32)


@pytest.mark.parametrize(
    ("x", "quirks"),
    [
        ((12, 1536), ["small_batch_few_cores"]),
        ((768, 1536), ["balance_ignored"]),
        ((4096, 2 * 18_945), ["unaligned_rows_not_stacked"]),
        ((4096, 2 * 18_944), []),
    ],
)
def test_quirks_are_found(x, quirks):
    assert [f.quirk for f in av.plan("SwiGlu", x=x, dtype="bfloat16", chip="910B1").findings if f.quirk] == quirks


def test_buffers():
    def buffers(**changes):
        return [(buffer.bytes, buffer.copies) for buffer in av.plan(TOYS["padded"], **changes).buffers]

    assert buffers() == [(256, 2)] * 3 + [(256, 1)]
    assert buffers(x=(3, 20), dtype="float16") == [(96, 2)] * 3 + [(192, 1)] * 2
    assert buffers(x=(28, 32)) == [(448, 1)] * 4


@pytest.mark.parametrize("name", TOYS)
def test_tiles_give_the_values(name):
    plan = av.plan(TOYS[name])
    check_cover(plan)
    check_links(plan)
    np.testing.assert_array_equal(av.simulate(plan)["y"], av.run(plan)["y"])
    tiles = [tile for core in range(plan.cores) for tile in plan.tiles(core)]
    assert sum(t.bytes_in for t in tiles) == 2 * sum(t.bytes_out for t in tiles) == 4 * plan.case.inputs["x"].size


def test_animation_shows_the_cases_own_numbers():
    x = {"shape": [2, 2, 2], "dtype": "float32", "value": [1, -2, 3, 4, -1000, -math.inf, 5, 6]}
    case = {"op": "SwiGlu", "inputs": {"x": x}, "attrs": {"dim": 1}}
    scene = av.show(case, view="data").scene
    assert [mark.text for mark in scene.marks if mark.role == "y"] == ["2.19", "-0.954", "-0", "NaN"]
    assert scene.steps[1].caption == "x[0, 0, 1] is negative, so the gate is nearly shut for x[0, 1, 1]."
