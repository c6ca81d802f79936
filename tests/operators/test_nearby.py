import ast
import random
import re

import pytest

import ascendviz as av


def advice(op, **settings):
    return [finding.message.en for finding in av.plan(op, **settings).findings if finding.kind == "advice"]


@pytest.mark.parametrize(
    ("op", "settings", "words"),
    [
        (
            "StridedSlice",
            {"x": (16, 3, 640, 640), "dtype": "float16", "index": "[..., ::2, ::2]"},
            "x=(21, 3, 640, 640): 63 of 64 cores work, against 48",
        ),
        ("BNTrainingReduce", {"x": (32, 65, 56, 56)}, "x=(32, 64, 56, 56): 64 of 64"),
        ("SoftmaxV2", {"x": (1, 152064)}, "x=(61, 152064): 61 of 64"),
        ("RmsNorm", {"x": (64, 1536), "chip": "910B1"}, "x=(48, 1536): 48 of 48"),
        ("MatMulV3", {"m": 1, "k": 1000, "n": 96, "chip": "950PR_950z", "dtype": "float32"}, "n=97: 4 of 4 cube cores"),
    ],
)
def test_findings_name_a_shape_that_uses_the_chip_better(op, settings, words):
    (said,) = advice(op, **settings)
    assert words in said


def test_a_full_or_empty_chip_needs_no_advice():
    assert advice("BNTrainingReduce", x=(32, 64, 56, 56)) == advice("BNTrainingReduce", x=(2, 0, 2, 2)) == []


def test_the_named_shape_does_what_is_said_and_one_step_less_does_not():
    rng, seen = random.Random(0), 0
    for _ in range(40):
        op, x = rng.choice(["BNTrainingReduce", "RmsNorm", "Relu"]), tuple(rng.randint(1, 40) for _ in range(4))
        for said in advice(op, x=x):
            shape, busy = re.search(r"x=(\(.*\)): (\d+) of", said).groups()
            shape, seen = ast.literal_eval(shape), seen + 1
            assert av.plan(op, x=shape).busy_cores == int(busy) >= 61
            assert sum(new != old for new, old in zip(shape, x, strict=True)) == 1
            closer = tuple(new - (new > old) + (new < old) for new, old in zip(shape, x, strict=True))
            assert av.plan(op, x=closer).busy_cores < 61
    assert seen > 10
