import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.compiled import sums as compiled_sums
from ascendviz.operators.bn_training_reduce import reference
from tests.operators.kernel_paths import both_paths, take_path
from tests.operators.plain_pooling import FLOATS, assert_same_bits

SMALL_CUTS = {"_PIECE_SIZE": 256, "_BLOCK_SIZE": 2048, "_WIDE_ROW": 1024}
CUTS = {name: (small, getattr(reference, name)) for name, small in SMALL_CUTS.items()}


def assert_close_to_float64(x, layout, outputs):
    wide, axes = x.astype(np.float64), tuple(axis for axis in range(x.ndim) if axis != layout.index("C"))
    for actual, terms in zip(outputs, (wide, wide * wide), strict=True):
        assert actual.dtype == np.float32
        assert np.all(np.abs(actual - terms.sum(axes)) <= 1e-6 * np.abs(terms).sum(axes))


def test_both_paths_and_any_threads_give_the_same_accurate_bits(monkeypatch):
    rng = random.Random(0)
    for number in range(150):
        for name, sizes in CUTS.items():
            monkeypatch.setattr(reference, name, rng.choice(sizes))
        monkeypatch.setattr(compiled_sums, "_COPY_SIZE", rng.choice([1, 2**19]))
        layout, rank = rng.choice([("NCHW", 2), ("NCHW", 3), ("NCHW", 4), ("NCHW", 4), ("NHWC", 4), ("NCDHW", 5)])
        shape = [rng.choice([1, 2, 3, 7, 16, 21]) for _ in range(rank)]
        shape[rng.randrange(rank)] = rng.choice([1, 5, 64, 130, 1100] if rank < 4 else [1, 5, 64])
        x = (np.random.default_rng(number).standard_normal(shape) + rng.choice([0, 50])).astype(rng.choice(FLOATS))
        take_path(monkeypatch, False)
        expected = av.ops.bn_training_reduce(x, layout)
        assert_close_to_float64(x, layout, expected)
        for threads, stored in ((1, x), (3, x), (2, np.asfortranarray(x))):
            take_path(monkeypatch, True, threads)
            assert_same_bits(np.stack(av.ops.bn_training_reduce(stored, layout)), np.stack(expected))


@pytest.mark.parametrize(("shape", "layout"), [((1, 1, 10**4, 10**4), "NCHW"), ((1, 10**4, 10**4, 1), "NHWC")])
def test_the_error_does_not_grow_with_the_size(shape, layout):
    value = np.float16(0.1)
    sums, squares = av.ops.bn_training_reduce(np.full(shape, value), layout)
    assert sums.item() == pytest.approx(1e8 * float(value), rel=1e-6)
    assert squares.item() == pytest.approx(1e8 * float(value) ** 2, rel=1e-6)


@both_paths
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", [3, 131])
def test_nan_and_infinity_stay_in_their_channel(monkeypatch, is_compiled, length):
    take_path(monkeypatch, is_compiled)
    x = np.ones((2, 5, length), np.float32)
    x[0, 1, 0], x[1, 2, 0], x[:, 3, 0], x[0, 4, 0] = -np.nan, np.inf, (np.inf, -np.inf), 2.0**100
    sums, squares = av.ops.bn_training_reduce(x)
    assert_same_bits(sums, np.float32([2 * length, np.nan, np.inf, np.nan, 2.0**100]))
    assert_same_bits(squares, np.float32([2 * length, np.nan, np.inf, np.inf, np.inf]))


@pytest.mark.parametrize(("shape", "channels"), [((0, 3, 2, 2), 3), ((2, 3, 0), 3), ((2, 0, 4, 4), 0)])
def test_empty_tensors(shape, channels):
    assert_same_bits(np.stack(av.ops.bn_training_reduce(np.zeros(shape, np.float16))), np.zeros((2, channels), "f4"))


@pytest.mark.parametrize(("shape", "layout"), [((2, 2, 2, 2), "NHWC"), ((0, 2, 2, 2), "NHWC"), ((2, 2), "NCHW")])
def test_aclnn_takes_only_nchw_of_rank_4(shape, layout):
    x = np.ones(shape, np.float32)
    assert av.ops.bn_training_reduce(x, layout)[0].shape == (2,)
    with pytest.raises(av.CaseError, match="aclnn") as caught:
        av.ops.bn_training_reduce(x, layout, api="aclnn")
    assert caught.value.field == "x"


@pytest.mark.parametrize(("layout", "channels"), [("nchw", 3), (" Nhwc", 5)])
def test_formats_may_be_in_any_case(layout, channels):
    assert av.ops.bn_training_reduce(np.ones((2, 3, 4, 5), "f4"), layout)[0].tolist() == [120 / channels] * channels
