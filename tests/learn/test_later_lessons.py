"""Lessons 9 to 11: their exercises against independent answers, their pictures, and the figures in their text."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

import ascendviz as av
from ascendviz import learn
from ascendviz.learn.exercises import EXERCISES
from tests.learn.later_slips import LATER_SLIPS
from tests.learn.test_exercises import SOLUTIONS, defined

NAMES = sorted({slip[0] for slip in LATER_SLIPS})
ONLINE = """
import math
def max_and_sum(chunks):
    top, total = -math.inf, 0.0
    for chunk in chunks:
        new = max(top, *chunk)
        top, total = new, total * math.exp(top - new) + sum(math.exp(x - new) for x in chunk)
    return [top, total]
"""


def solution(name):
    return defined(name, SOLUTIONS[name])


def marks(view, role):
    return [mark for mark in view.scene.shown(view.scene.poster) if mark.role == role]


def test_answers_from_numpy_and_from_plain_loops_pass():
    def strides(shape, out_shape):
        return np.broadcast_to(np.zeros(shape, np.int8), out_shape).strides

    def max_and_sum(chunks):
        row = np.concatenate(chunks)
        return np.float32([row.max(), np.exp(logsumexp(row) - row.max())])

    def elements_read(m, k, n, block_m, block_n):
        a, b = np.zeros((m, k)), np.zeros((k, n))
        corners = product(range(0, m, block_m), range(0, n, block_n))
        return sum(a[row : row + block_m].size + b[:, column : column + block_n].size for row, column in corners)

    def last_round(m, n, cores):
        blocks = list(product(range(0, m, 256), range(0, n, 256)))
        rounds = [blocks[start : start + cores] for start in range(0, len(blocks), cores)]
        return len(rounds), cores - len(rounds[-1])

    for function in (strides, max_and_sum, elements_read, last_round, defined("max_and_sum", ONLINE)):
        assert learn.check(function)


def test_the_solutions_agree_with_real_plans_beyond_their_inputs():
    rng = random.Random(9)
    for _ in range(40):
        out = [rng.choice((1, 2, 3, 5)) for _ in range(4)] + [2]
        x1, x2 = zip(*(rng.choice([(size, size), (size, 1), (1, size)]) for size in out), strict=True)
        fields = av.plan("Mul", x1=x1, x2=x2).tiling_data
        assert solution("fuse")(x1, x2) == list(fields.get("outputDims") or [fields["dimLen"]])
        columns = 16 * rng.randrange(1025, 6000)
        for family, chip in (("A2", "Ascend910B3"), ("950", "Ascend950PR_9579")):
            plan = av.plan("RmsNorm", x=(8, columns), dtype="float16", chip=chip)
            assert solution("chunk_length")(family, columns) == plan.tiling_data["ub_factor"]


@pytest.mark.parametrize(("name", "right", "wrong", "words"), LATER_SLIPS)
def test_a_slip_gets_a_picture_that_shows_it(name, right, wrong, words):
    assert marks(learn.check(defined(name, SOLUTIONS[name].replace(right, wrong))).view, "fault")


@pytest.mark.parametrize("name", NAMES)
def test_a_right_answer_gets_a_picture_with_no_fault(name):
    assert not marks(learn.check(solution(name)).view, "fault")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("number", [0, -7, 1, 2**62])
def test_any_numbers_can_be_drawn(name, number):
    quiz = EXERCISES[name]
    for call in quiz.calls[:5]:
        right = quiz.solve(*call)[0]
        given = type(right)([number] * len(right)) if isinstance(right, tuple | list) else number
        assert len(quiz.picture(given, *call).scene.marks) < 1500


def test_the_picture_of_blocks_counts_each_read():
    view = learn.product_blocks(7, 3, 5, block_m=2, block_n=3)
    assert sorted(mark.text for mark in marks(view, "reads")) == ["2"] * 21 + ["4"] * 15


@pytest.mark.parametrize(
    ("arguments", "field"),
    [(((3,), (3, 4), (0, 1)), "shape"), (((4,), (3, 4), (1,)), "strides"), ((1, 99, 0), "out_shape")],
)
def test_the_picture_of_strides_names_a_bad_argument(arguments, field):
    with pytest.raises(av.CaseError) as raised:
        learn.strided_reads(*arguments[:2], strides=arguments[2])
    assert raised.value.field == field


def test_what_the_text_says_is_what_the_plans_do():
    full, row = (av.plan("Mul", x1=(64, 1000), x2=x2, dtype="float32") for x2 in ((64, 1000), (1000,)))
    assert (full.busy_cores, full.tiling_data["tileNum"]) == (36, 896)
    assert (row.busy_cores, row.tiling_data["elemNum"], row.tiling_data["ubFormer"]) == (7, 10_560, 10)

    rows = [av.plan("SoftmaxV2", x=(1, n), dtype="float16") for n in (16_384, 16_385, 152_064)]
    assert [plan.template for plan in rows] == ["ar_full_load", "ar_recompute", "ar_recompute"]
    assert rows[-1].busy_cores == 1
    assert av.plan("SoftmaxV2", x=(3, 20), cores=4, ub_bytes=2880).template == "ar_full_load"

    square = av.plan("MatMulV3", m=4096, k=4096, n=4096, dtype="float16")
    assert (square.tiling_data["baseM"], square.tiling_data["baseN"]) == (256, 256)
    assert 2 * solution("elements_read")(4096, 4096, 4096, 256, 256) == 2**30
    assert 2 * solution("elements_read")(4096, 4096, 4096, 1, 1) == 256 * 2**30
    assert f"read {2**30:,} B" in square.explain("en")
    tail = av.plan("MatMulV3", m=2304, k=1024, n=2048, dtype="float16")
    assert [tail.tiling_data[name] for name in ("baseM", "baseN", "mTailCnt", "nTailCnt")] == [256, 256, 2, 2]
    assert av.plan("MatMulV3", m=2304, k=4096, n=2048, dtype="float16").template == "hybrid_stream_k"
