import random
import re
import warnings

import numpy as np
import pytest

import ascendviz as av
from ascendviz.compiled import pooling, pooling_tables
from ascendviz.operators.pooling import reference
from tests.operators.kernel_paths import both_paths, take_path
from tests.operators.plain_pooling import FLOATS, Pooling, assert_same_bits, awkward_floats

NAN, INF, LOWEST = np.nan, np.inf, np.finfo(np.float32).min
# Each pair is compiled separately, so not every one is tried.
VARIANTS = list(zip(FLOATS, ("int64", "int32", "int64"), strict=True))


def random_cases(monkeypatch, is_compiled, seed, count=60):
    """Vary the threads and the room for open sums too, so that tasks end in the middle of rows and windows."""
    rng = random.Random(seed)
    for _ in range(count):
        take_path(monkeypatch, is_compiled, threads=rng.choice([1, 2, 7]))
        monkeypatch.setattr(pooling, "_SMALL_RING", rng.choice([32, 2**16]))
        monkeypatch.setattr(reference, "_CELLS_AT_A_TIME", rng.choice([100, 2**18]))
        yield rng, Pooling.random(rng), *rng.choice(VARIANTS)


def spoiled(rng, pool, argmax):
    """Make some indices improper in every way there is; a few of the changes give another proper one."""
    limits, flat = np.iinfo(argmax.dtype), argmax.reshape(-1)
    image = pool.sizes["H"] * pool.sizes["W"] * pool.sizes["C"]
    for position in rng.sample(range(flat.size), rng.choice([0, 1, flat.size // 3])):
        near = [int(flat[position]) + step for step in (1, -1, pool.sizes["C"], image, -image, 2**32, -(2**32))]
        choices = [*near, -1, rng.randrange(image), image, limits.min, limits.max]
        flat[position] = rng.choice([code for code in choices if limits.min <= code <= limits.max])
    return argmax


def check_scatter(rng, pool, dtype, index_dtype):
    x, grad = awkward_floats(rng, pool.shape, dtype), awkward_floats(rng, pool.pooled_shape, dtype)
    argmax = spoiled(rng, pool, pool.winners(x).astype(index_dtype))
    expected, improper = pool.backward(grad, argmax)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_same_bits(av.ops.max_pool_grad_with_argmax(x, grad, argmax, **pool.keywords), expected)
    assert len(caught) == bool(improper)
    if improper:
        assert f"Dropped {len(improper)} " in str(caught[0].message)
        assert f"argmax{list(improper[0])} = {argmax[improper[0]]}." in str(caught[0].message)
        assert caught[0].filename == __file__


@both_paths
def test_forward_matches_plain_loops(monkeypatch, is_compiled):
    for rng, pool, dtype, index_dtype in random_cases(monkeypatch, is_compiled, seed=1):
        x, nan_prop = awkward_floats(rng, pool.shape, dtype), rng.random() < 0.5
        y, argmax = av.ops.max_pool_with_argmax(x, **pool.keywords, index_dtype=index_dtype, nan_prop=nan_prop)
        expected_y, expected_argmax = pool.forward(x, nan_prop)
        assert_same_bits(y, expected_y)
        assert_same_bits(argmax, expected_argmax.astype(index_dtype))


@both_paths
def test_grad_matches_plain_loops(monkeypatch, is_compiled):
    for rng, pool, dtype, _ in random_cases(monkeypatch, is_compiled, seed=2):
        x, grad = awkward_floats(rng, pool.shape, dtype), awkward_floats(rng, pool.pooled_shape, dtype)
        y = av.ops.max_pool_grad(x, np.full_like(grad, NAN), grad, **pool.keywords)
        assert_same_bits(y, pool.backward(grad, pool.winners(x))[0])


@both_paths
def test_grad_with_argmax_matches_plain_loops_and_reports_what_it_drops(monkeypatch, is_compiled):
    for case in random_cases(monkeypatch, is_compiled, seed=3):
        check_scatter(*case)


def test_images_too_large_for_32_bit_offsets(monkeypatch):
    monkeypatch.setattr(pooling_tables, "INT32_SPAN", 0)
    for rng, pool, _, _ in random_cases(monkeypatch, True, seed=4, count=25):
        check_scatter(rng, pool, np.float32, "int64")
        x = awkward_floats(rng, pool.shape, np.float32)
        assert_same_bits(av.ops.max_pool_with_argmax(x, **pool.keywords)[1], pool.forward(x)[1])


@pytest.mark.parametrize(
    ("window", "skipping", "propagating"),
    [
        ([1, 3, 3, 2], (3, 1), (3, 1)),
        ([NAN, 1, 5, 2], (5, 2), (5, 2)),
        ([1, 5, NAN, 2], (5, 1), (2, 3)),
        ([1, 2, 3, NAN], (3, 2), (NAN, 3)),
        ([NAN] * 4, (LOWEST, -1), (NAN, 3)),
        ([-INF] * 4, (LOWEST, -1), (LOWEST, -1)),
        ([LOWEST] * 4, (LOWEST, -1), (LOWEST, -1)),
    ],
)
def test_forward_rules_for_ties_and_nan(window, skipping, propagating):
    x = np.float32(window).reshape(1, 2, 2, 1)
    for nan_prop, expected in ((False, skipping), (True, propagating)):
        np.testing.assert_equal([out.item() for out in av.ops.max_pool_with_argmax(x, 2, nan_prop=nan_prop)], expected)


def test_sums_are_float32_and_rounded_once():
    x, grad = np.float16([0, 0, 1, 0, 0]).reshape(1, 1, 5, 1), np.float16([2048, 1, 1]).reshape(1, 1, 3, 1)
    assert av.ops.max_pool_grad(x, grad, grad, (1, 3), 1).ravel().tolist() == [0, 0, 2050, 0, 0]


def test_no_windows_give_zeros():
    x, grad = np.ones((1, 2, 4, 1), np.float32), np.ones((1, 0, 1, 1), np.float32)
    assert_same_bits(av.ops.max_pool_grad(x, grad, grad, 3, 2), np.zeros_like(x))


@both_paths
@pytest.mark.parametrize("stride", [1, 3, 2**62])
def test_a_huge_window_covers_the_image(monkeypatch, is_compiled, stride):
    take_path(monkeypatch, is_compiled)
    x = np.random.default_rng(0).permutation(20).astype(np.float32).reshape(1, 4, 5, 1)
    y, argmax = av.ops.max_pool_with_argmax(x, 2**62, stride, "SAME")
    assert set(y.ravel()) == {19} and set(argmax.ravel()) == {x.argmax()}
    assert av.ops.max_pool_grad(x, y, y, 2**62, stride, "SAME").ravel()[x.argmax()] == y.sum()
    assert av.ops.max_pool_grad_with_argmax(x, y, argmax, 2**62, stride, "SAME").ravel()[x.argmax()] == y.sum()


@pytest.mark.parametrize(("layout", "four"), [("NHWC", [1, 2, 2, 1]), ("NCHW", [1, 1, 2, 2])])
def test_ways_to_give_a_window(layout, four):
    x = np.arange(256, dtype=np.float32).reshape(4, 4, 4, 4)
    expected = av.ops.max_pool_with_argmax(x, four, four, "VALID", layout)
    for ksize in (2, (2, 2), np.array([2, 2])):
        np.testing.assert_equal(av.ops.max_pool_with_argmax(x, ksize, data_format=layout), expected)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"ksize": (2, 2, 2)}, "ksize"),
        ({"ksize": 2.5}, "ksize"),
        ({"strides": 0}, "strides"),
        ({"padding": "full"}, "padding"),
        ({"data_format": "NDHWC"}, "data_format"),
        ({"x": np.zeros((1, 4, 4, 1))}, "x"),
        ({"x": "x"}, "x"),
        ({"x": [[1], [2, 3]]}, "x"),
        ({"grad": np.zeros((1, 2, 2, 1), np.float16)}, "grad"),
        ({"argmax": np.zeros((1, 2, 2, 1), np.uint32)}, "argmax"),
        ({"argmax": np.zeros((1, 2, 3, 1), np.int32)}, "argmax"),
    ],
)
def test_bad_arguments_name_their_field(change, field):
    good = av.sample_inputs("MaxPoolGradWithArgmax", x=(1, 4, 4, 1), ksize=2) | {"ksize": 2}
    with pytest.raises(av.CaseError) as caught:
        av.ops.max_pool_grad_with_argmax(**good | change)
    assert caught.value.field == field


@pytest.mark.parametrize("layout", ["NHWC", "NCHW"])
def test_converted_indices_name_the_same_elements(layout):
    nhwc = np.random.default_rng(0).standard_normal((2, 5, 7, 3)).astype(np.float32)
    nchw = nhwc.transpose(0, 3, 1, 2)
    x = nhwc if layout == "NHWC" else nchw
    y = av.ops.max_pool_with_argmax(nhwc, 3, 2, "SAME")[0]
    argmax = av.ops.max_pool_with_argmax(x, 3, 2, "SAME", layout)[1]

    theirs = av.ops.argmax_to_pytorch(argmax, x, layout)
    picked = np.take_along_axis(nchw.reshape(2, 3, -1), theirs.reshape(2, 3, -1), axis=2)
    assert_same_bits(picked.reshape(theirs.shape).transpose(0, 2, 3, 1), y)
    assert_same_bits(av.ops.argmax_from_pytorch(theirs, x.shape, layout), argmax)

    for has_batch, images in ((False, 2), (True, 1)):
        theirs = av.ops.argmax_to_tensorflow(argmax, x, layout, include_batch_in_index=has_batch)
        picked = np.take_along_axis(nhwc.reshape(images, -1), theirs.reshape(images, -1), axis=1)
        assert_same_bits(picked.reshape(theirs.shape), y)
        assert_same_bits(av.ops.argmax_from_tensorflow(theirs, x, layout, include_batch_in_index=has_batch), argmax)


def test_conversions_never_make_a_bad_index_good():
    shape = (1, 2, 2, 2)
    assert av.ops.argmax_to_pytorch([[[[-1, 2], [8, 7]]]], shape).ravel().tolist() == [-1, -1, -1, 3]
    assert av.ops.argmax_from_pytorch([[[[4]], [[-1]]]], shape).ravel().tolist() == [-1, -1]
    other_image = av.ops.argmax_from_tensorflow([[[[4]]], [[[3]]]], (2, 2, 2, 1), include_batch_in_index=True)
    assert other_image.ravel().tolist() == [-1, -1]
    with pytest.raises(av.CaseError, match=re.escape("NCHW, N = 1, C = 2")):
        av.ops.argmax_from_pytorch([[[[0, 0]]]], shape)
