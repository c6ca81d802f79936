import pickle
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.operators.add.definition import OPERATOR
from ascendviz.operators.add.rules import DTYPES
from tests.plan_checks import check_cover, check_record


def guide(length, **more):
    return av.plan("Add", **{"x": (length,), "dtype": "float16", "cores": 8, "tile_length": 3200} | more)


@pytest.mark.parametrize(
    ("length", "template", "fields"),
    [
        (256000, "even", "blockLength 32000 tileNum 10"),
        (260096, "tail_block", "blockLength 32512 tileNum 10 lastTileLength 512"),
        (
            256064,
            "tail_core",
            "formerNum 4 formerLength 32016 formerTileNum 10 formerLastTileLength 16 tailLength 32000 tailTileNum 10",
        ),
        (
            258112,
            "tail_block_and_core",
            "formerNum 4 formerLength 32272 formerTileNum 10 formerLastTileLength 272 tailLength 32256 "
            "tailTileNum 10 tailLastTileLength 256",
        ),
    ],
)
def test_the_guides_worked_numbers(length, template, fields):
    plan = guide(length)
    assert plan.template == template
    assert " ".join(f"{name} {value}" for name, value in plan.tiling_data.items()) == fields
    assert not plan.findings


def test_edge_cases():
    grown = guide(25584).tiling_data
    assert (grown["formerTileNum"], grown["formerLastTileLength"]) == (1, 0)
    few = guide(17)
    assert (few.block_dim, few.loads) == (8, (16, 1, 0, 0, 0, 0, 0, 0))
    assert "core 1 copies 15 past the end" in str(few.findings[-1].message)
    assert guide(1904).loads == (240,) * 7 + (224,)


def test_random_plans_deal_blocks_as_a_plain_loop_does():
    rng, seen = random.Random(5), set()
    for _ in range(300):
        dtype, cores = rng.choice(DTYPES), rng.randint(1, 6)
        shape = tuple(rng.randint(0, 12) for _ in range(rng.randint(0, 3)))
        is_double, ub_bytes = rng.random() < 0.5, rng.randint(192, 700)
        plan = av.plan("Add", x=shape, dtype=dtype, cores=cores, ub_bytes=ub_bytes, double_buffer=is_double)
        check_cover(plan)
        check_record(plan)
        blocks = [0] * cores
        for number, _ in enumerate(range(0, int(np.prod(shape)) * ELEMENT_BYTES[dtype], 32)):
            blocks[number % cores] += 1
        assert [sum(tile.bytes_out for tile in plan.tiles(core)) // 32 for core in range(cores)] == blocks
        assert 0 <= ub_bytes - sum(b.bytes * b.copies for b in plan.buffers) < 96 * (1 + is_double)
        assert pickle.loads(pickle.dumps(plan)) == plan
        seen.add(plan.template)
    assert seen == {template.name for template in OPERATOR.templates}


def test_each_template_has_a_preset_that_draws():
    for preset in OPERATOR.presets:
        for view in ("data", "tiles", "why", "ub", "pipeline"):
            assert av.show("Add", view=view, **preset.settings).scene.steps
    by_name = {preset.name: av.plan("Add", **preset.settings).template for preset in OPERATOR.presets}
    assert all(by_name[template.name] == template.name for template in OPERATOR.templates)


def test_any_chip_and_any_size():
    plan = av.plan("Add", x=(2**30, 2**30), chip="Ascend910B1")
    assert OPERATOR.is_teaching
    assert plan.chip_notice is None
    assert plan.owner(-1) == plan.tiles(47)[-1]


@pytest.mark.parametrize(
    ("keywords", "field", "words"),
    [
        ({"tile_length": 100}, "tile_length", "a multiple of 16"),
        ({"tile_length": -16}, "tile_length", "a multiple of 16"),
        ({"tile_length": 32000}, "tile_length", "at most 21,152"),
        ({"ub_bytes": 191}, "ub_bytes", "at least 192"),
        ({"dtype": "bool"}, "x1", "one of float16"),
        ({"x": (-1, 4)}, "x1", "known sizes"),
        ({"x": (2**62,)}, "x1", "2^63"),
    ],
)
def test_refusals(keywords, field, words):
    with pytest.raises(av.CaseError) as caught:
        guide(64, **keywords)
    assert caught.value.field == field
    assert words in str(caught.value)


def test_inference_merges_unknown_sizes_and_does_not_broadcast():
    def infer(first, second):
        inputs = {name: {"shape": shape, "dtype": "int8"} for name, shape in (("x1", first), ("x2", second))}
        return av.infer({"op": "Add", "inputs": inputs})["y"].shape

    assert infer([-1, 3], [2, -1]) == infer([-2], [2, 3]) == (2, 3)
    assert infer([-2], [-2]) == (-2,)
    for other in ([1, 3], [3]):
        with pytest.raises(av.CaseError, match="does not broadcast"):
            infer([2, 3], other)


@pytest.mark.parametrize("dtype", DTYPES)
def test_values(dtype):
    case = av.case("Add", x=(3, 5), dtype=dtype)
    inputs = av.sample_inputs(case)
    y = av.run(case, inputs)["y"]
    assert y.dtype.name == dtype
    assert [int(v) for v in y.flat] == [
        int(a) + int(b) for a, b in zip(*(x.flat for x in inputs.values()), strict=True)
    ]


def test_each_step_shows_the_sum_that_it_names():
    inputs = {name: {"value": value, "dtype": "int8"} for name, value in (("x1", [1, 100, 3]), ("x2", [5, 100, -9]))}
    scene = av.show({"op": "Add", "inputs": inputs}, view="data").scene
    for step, total in enumerate([6, -56, -6]):
        sums = [mark for mark in scene.shown(step) if mark.role == "y value"]
        (marked,) = (mark for mark in scene.shown(step) if mark.role == "y")
        assert (len(sums), sums[-1].text, sums[-1].point) == (step + 1, str(total), marked.area.at())
        assert scene.steps[step].formula.startswith(f"y[{step}] =")
        assert scene.steps[step].formula.endswith(f"= {total}")


@pytest.mark.parametrize("shape", [(), (0, 3), (1000,), (32, 256, 56, 56)])
def test_the_data_view_takes_any_shape(shape):
    scene = av.show("Add", x=shape, view="data", element=None if 0 in shape else -1, ub_bytes=1).scene
    assert scene.element == (None if 0 in shape else tuple(size - 1 for size in shape))
