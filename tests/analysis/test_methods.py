"""TTK's rules, against plain loops over the elements."""

import random
from math import inf, isfinite, isinf, isnan, nan

import numpy as np
import pytest
from ml_dtypes import bfloat16, finfo

import ascendviz as av
from ascendviz.analysis import reference

MIXED = {np.float16: (2**-9, 2**-9, 0.1), bfloat16: (2**-6, 2**-6, 1), np.float32: (2**-10, 2**-16, 0.01)}


def compare(a, g, method):
    case = av.case("StridedSlice", x=a.shape, dtype=a.dtype.name, index="[:]")
    return av.compare(case, {"y": a}, golden={"y": g}, method=method)


def mixed_by_hand(actual, golden, dtype):
    """Return the verdict, and how many elements are to blame."""
    (rtol, atol, floor), info = MIXED[dtype], finfo(dtype)
    odd, finite = 0, []
    for a, g in zip(map(float, actual), map(float, golden), strict=True):
        g = float(dtype(g)) if isinf(a) else g
        if isfinite(a) and isfinite(g):
            finite.append((abs(a - g), abs(g)))
        else:
            odd += not (a == g or (isnan(a) and isnan(g)))
    worst, at = max(finite, key=lambda pair: pair[0], default=(0, inf))
    at = float(dtype(at))
    cap = max(floor, 32 * 2.0 ** (np.frexp(at)[1] - 1 - info.nmant)) if 0 < at < inf else floor
    outside = sum(error > atol + rtol * size for error, size in finite)
    wrong = odd + sum(error > min(cap, atol + rtol * size) for error, size in finite)
    return not odd and outside <= len(actual) / 100 and worst <= cap, wrong


@pytest.mark.parametrize("dtype", MIXED)
@np.errstate(over="ignore")
def test_mix_tolerance_agrees_with_a_plain_loop(dtype, monkeypatch):
    monkeypatch.setattr(reference, "BLOCK_SIZE", 64)
    rng, verdicts = random.Random(1), set()
    for _ in range(60):
        scale = rng.choice([1, 300, 40_000, 70_000])
        golden = np.array([rng.choice([nan, inf, *[rng.uniform(-scale, scale)] * 4]) for _ in range(200)])
        actual = golden.astype(dtype)
        for place in rng.sample(range(200), rng.randrange(4)):
            actual[place] = golden[place] * (1 + rng.choice([1, 10, 20, 40, 80]) * float(finfo(dtype).eps))
        result = compare(actual, golden, "mix_tolerance")
        assert (result.passed, result.to_dict()["outputs"]["y"]["wrong"]) == mixed_by_hand(actual, golden, dtype)
        verdicts.add(result.passed)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("ulps", "passes"), [(1, True), (32, True), (33, False)])
def test_a_large_sum_may_be_off_by_32_ulps(ulps, passes):
    golden = np.float32([697455.44])
    assert compare(golden + np.float32(ulps / 16), golden, "mixed").passed == passes


def test_an_infinity_matches_a_golden_that_overflows():
    actual, golden = np.float16([inf, -inf]), np.float32([70_000, -70_000])
    assert compare(actual, golden, "mixed").passed
    assert not compare(actual, golden, "stat_rel_err").passed
    assert not compare(actual, golden / 2, "mixed").passed


@pytest.mark.parametrize(
    ("actual", "golden", "passes"),
    [
        (np.uint16([0x7E00]).view(np.float16), np.uint16([0xFE01]).view(np.float16), True),
        (np.uint16([0x7FC0]).view(bfloat16), np.uint16([0xFFC1]).view(bfloat16), True),
        (np.float16([nan]), np.float16([inf]), False),
        (np.int32([-1]), np.int64([-1]), True),
        (np.int32([1]), np.int64([2**32 + 1]), False),
        (np.uint8([255]), np.int8([-1]), False),
        (np.array([True]), np.uint8([1]), True),
        (np.float16([1]), np.float32([1]), False),
        (np.int32([1]), np.float32([1]), False),
    ],
)
def test_binary(actual, golden, passes):
    assert compare(actual, golden, "bin").passed == passes


def test_cosine_of_zeros_and_of_what_is_not_finite():
    zeros, ones, endless = np.float32([0, 0]), np.float32([1, 1]), np.float32([1, inf])
    pairs = ((zeros, zeros), (zeros, ones), (endless, endless))
    assert [compare(*pair, "cosine").passed for pair in pairs] == [True, False, False]


def test_ttks_other_names():
    ones, names = np.float32([1]), ("isclose", "binary_equal", "mixed")
    assert [compare(ones, ones, name).method for name in names] == ["close", "binary", "mix_tolerance"]
