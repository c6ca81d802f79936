"""The V3 pair's values against plain loops, its PyTorch names, and the ways that lead to it."""

import random
from itertools import product

import numpy as np
import pytest

import ascendviz as av
from tests.operators.test_pooling_interface import OPS, refusal

FORWARD, BACKWARD = "MaxPoolWithArgmaxV3", "MaxPoolGradWithArgmaxV3"
STEM = {"kernel_size": 3, "stride": 2, "padding": 1}
RAMP = np.arange(16, dtype=np.float32).reshape(1, 1, 4, 4)


def test_padding_on_both_sides_is_not_same():
    assert av.ops.max_pool_with_argmax_v3(RAMP, **STEM)[0].ravel().tolist() == [5, 7, 13, 15]
    assert av.ops.max_pool_with_argmax(RAMP, 3, 2, "SAME", "NCHW")[0].ravel().tolist() == [10, 11, 14, 15]
    pooled, argmax = av.ops.max_pool_with_argmax_v3(15 - RAMP, **STEM)
    assert (argmax.ravel().tolist(), argmax.dtype) == ([0, 1, 4, 5], np.int32)
    y = av.ops.max_pool_grad_with_argmax_v3(RAMP, np.ones_like(pooled), argmax, **STEM)
    assert y.ravel().tolist() == [1, 1, 0, 0, 1, 1] + [0] * 10


def taps(size, number, window, stride, pad, dilation):
    cells = [number * stride - pad + tap * dilation for tap in range(window)]
    return next(cell for cell in cells if cell >= 0), [cell for cell in cells if 0 <= cell < size]


@pytest.mark.filterwarnings("ignore:Dropped")
def test_both_passes_match_plain_loops():
    chance, rng, tapless = random.Random(0), np.random.default_rng(0), 0
    for _ in range(300):
        shape, ksize = (2, 2, chance.randint(1, 7), chance.randint(1, 7)), [chance.randint(1, 3) for _ in "hw"]
        window = [ksize, [chance.randint(1, 3) for _ in "hw"], [chance.randint(0, k // 2) for k in ksize]]
        window.append([chance.randint(1, 3) for _ in "hw"])
        ceil_mode, layout = chance.random() < 0.5, chance.choice(("NCHW", "NHWC"))
        order, back = ((0, 2, 3, 1), (0, 3, 1, 2)) if layout == "NHWC" else ((0, 1, 2, 3),) * 2
        x = rng.choice(np.float32([1, 2, 2, 3, -np.inf, -np.inf, np.nan]), shape)
        try:
            pooled, argmax = av.ops.max_pool_with_argmax_v3(x.transpose(order), *window, ceil_mode, layout)
        except av.CaseError as error:
            assert error.field == "ksize"
            continue
        grad, sums = rng.integers(1, 9, pooled.shape).astype(np.float32), np.zeros(shape, np.float32)
        y = av.ops.max_pool_grad_with_argmax_v3(x.transpose(order), grad, argmax, *window, ceil_mode, layout)
        pooled, argmax, grad, y = (array.transpose(back) for array in (pooled, argmax, grad, y))
        for at in np.ndindex(pooled.shape):
            (top, rows), (left, columns) = map(taps, shape[2:], at[2:], *window)
            best, winner = -np.inf, (top, left)
            for cell in product(rows, columns):
                if (value := x[at[:2] + cell]) > best or np.isnan(value):
                    best, winner = value, cell
            assert (str(pooled[at]), argmax[at]) == (str(best), winner[0] * shape[3] + winner[1])
            if rows and columns:
                sums[at[:2] + winner] += grad[at]
            else:
                tapless += 1
        np.testing.assert_array_equal(y, sums)
    assert tapless


def test_the_copy_keeps_a_negative_zero_and_reads_no_index():
    inputs = {"grad": np.float32([[[[-0.0, 2]]]]), "argmax": np.int32([[[[7, -1]]]])}
    for compute in (av.run, av.simulate):
        assert compute(BACKWARD, inputs, x=(1, 1, 1, 2), ksize=1)["y"].tobytes() == inputs["grad"].tobytes()


@pytest.mark.parametrize("op", [FORWARD, BACKWARD])
def test_pytorchs_names_give_the_same_case(op):
    assert av.case(op, input=(1, 2, 9, 9), **STEM) == av.case(op, x=(1, 2, 9, 9), ksize=(3, 3), strides=2, pads=1)
    assert av.case(op, x=(1, 2, 9, 9), kernel_size=3, stride=[]).attrs["strides"] == (3, 3)
    assert "MaxPoolGradWithArgmax." in refusal(av.case, op, x=(1, 2, 9, 9), padding="SAME").message.en
    assert refusal(av.run, op, x=(1, 2, 4, 4), ksize=3, dilation=2).field == "ksize"


def test_the_forward_pass_takes_one_image_and_leaves_unknown_shapes_alone():
    assert av.infer(FORWARD, x=(3, 9, 9), ceil_mode=True)["argmax"].shape == (3, 5, 5)
    assert av.infer(FORWARD, x=(9, 9, 3), data_format="NHWC")["y"].shape == (4, 4, 3)
    assert av.infer(FORWARD, x=(-1, 3, 9, 9))["y"].shape == (-1, 3, 9, 9)
    assert "<svg" in av.show(FORWARD, x=(3, 4, 4), view="data")._repr_mimebundle_()["image/svg+xml"]


@pytest.mark.parametrize("keyword", [{"padding": 1}, {"padding": "1"}, {"ceil_mode": True}, {"dilation": 2}])
def test_a_tensorflow_style_operator_points_here(keyword):
    for op in OPS:
        assert BACKWARD in refusal(av.case, op, x=(1, 4, 4, 1), **keyword).message.en
    assert BACKWARD in refusal(av.ops.max_pool_with_argmax, RAMP, 1, **keyword).message.zh


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
def test_the_converter_is_advised_only_to_those_who_have_not_used_it(layout):
    x, order = np.repeat(15 - RAMP, 3, axis=1), (0, 2, 3, 1) if layout == "NHWC" else (0, 1, 2, 3)
    grad, theirs = av.ops.max_pool_with_argmax_v3(x, **STEM)
    x, grad = x.transpose(order), grad.transpose(order)
    converted = av.ops.argmax_from_pytorch(theirs, x, layout)
    for argmax, is_converted in ((converted, True), (theirs.transpose(order), False)):
        with pytest.warns(UserWarning, match="Dropped") as caught:
            av.ops.max_pool_grad_with_argmax(x, grad, argmax, 3, 2, "SAME", layout)
        message = str(caught[0].message)
        assert ("_v3" in message, "argmax_from_pytorch" in message) == (is_converted, not is_converted)


def test_pytorchs_calls_work_as_they_are_written():
    pooled, indices = av.ops.max_pool_with_argmax_v3(input=15 - RAMP, return_indices=True, **STEM)
    ones, indices, wanted = np.ones_like(pooled), indices.astype(np.int64), [1, 1, 0, 0, 1, 1] + [0] * 10
    y = av.ops.max_pool_grad_with_argmax_v3(grad_output=ones, input=RAMP, indices=indices, **STEM)
    assert y.ravel().tolist() == wanted
    assert av.run(BACKWARD, {"x": RAMP, "grad": ones, "argmax": indices}, **STEM)["y"].ravel().tolist() == wanted
    assert refusal(av.ops.max_pool_with_argmax_v3, RAMP, 2, return_indices=False).field == "return_indices"
    assert "VALID and SAME belong" in refusal(av.ops.max_pool_with_argmax_v3, RAMP, 2, padding="same").message.en
