"""The scatter by index with explicit padding, dilation and indices within a plane, and its way for 2 × 2 windows."""

import random
from itertools import product

import numpy as np
import pytest

import ascendviz as av
from ascendviz.compiled import pooling
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis, arranged
from ascendviz.operators.pooling.reference import backward_by_argmax
from tests.operators.kernel_paths import both_paths, take_path
from tests.operators.plain_pooling import assert_same_bits, awkward_floats
from tests.operators.test_pooling_values import VARIANTS


def random_axis(rng, longest):
    """Return windows as PyTorch places them, with either rounding."""
    while True:
        size, window = rng.randint(1, longest), rng.randint(1, 5)
        stride, pad, dilation = rng.choice([1, 1, 2, 3, 4, 2**40]), rng.randint(0, window // 2), rng.choice([1, 2, 3])
        count = (size + 2 * pad - (window - 1) * dilation - 1 + rng.choice([0, stride - 1])) // stride + 1
        count -= (count - 1) * stride >= size + pad
        if count > 0:
            return WindowAxis(size, window, stride, pad, count, dilation)


def taps(axis, number):
    cells = (number * axis.stride - axis.pad + tap * axis.dilation for tap in range(axis.window))
    return [cell for cell in cells if 0 <= cell < axis.size]


def check(rng, geometry, wrong_share):
    """Draw an index for each window, and add up the gradients in plain loops."""
    (dtype, index_dtype), rows, columns, layout = rng.choice(VARIANTS), geometry.rows, geometry.columns, geometry.layout
    grad, argmax = awkward_floats(rng, geometry.pooled_shape, dtype), np.empty(geometry.pooled_shape, index_dtype)
    sums, improper = np.zeros(geometry.shape, np.float32), []
    for n, i, j, c in product(*map(range, (geometry.images, rows.count, columns.count, geometry.channels))):
        pixels = product(taps(rows, i), taps(columns, j))
        cells = {
            h * columns.size + w if geometry.in_plane else geometry.encode(h, w, c): (n, h, w, c) for h, w in pixels
        }
        code, window = rng.choice(list(cells) or [0]), arranged(layout, n, i, j, c)
        if rng.random() < wrong_share:
            code += rng.choice([1, -1, 2, columns.size, -columns.size, -code - 1, 2 ** (4 * argmax.itemsize)])
        argmax[window] = code
        if code in cells:
            with np.errstate(all="ignore"):
                sums[arranged(layout, *cells[code])] += np.float32(grad[window])
        else:
            improper.append(np.ravel_multi_index(window, grad.shape))
    y, found = backward_by_argmax(geometry, argmax, grad)
    with np.errstate(all="ignore"):
        assert_same_bits(y, np.where(np.isnan(sums), np.float32("nan"), sums).astype(dtype))
    assert found == (len(improper), min(improper, default=0))
    return bool(improper)


@both_paths
def test_padding_dilation_and_both_kinds_of_index_match_plain_loops(monkeypatch, is_compiled):
    rng = random.Random(0)
    for _ in range(200):
        take_path(monkeypatch, is_compiled, threads=rng.choice([1, 2, 7]))
        monkeypatch.setattr(pooling, "_SMALL_RING", rng.choice([32, 2**16]))
        channels = rng.choice([1, 1, 2, 3, 3, 17, 17, 260])
        axes = random_axis(rng, 9 if channels < 99 else 2), random_axis(rng, 4 + 40 // channels)
        geometry = Geometry(
            rng.choice(["NCHW", "NHWC"]), rng.randint(1, 2), channels, *axes, in_plane=rng.random() < 0.7
        )
        check(rng, geometry, rng.choice([0, 0.3]))


def test_2_by_2_windows_need_the_general_loops_only_for_improper_indices(monkeypatch):
    rng, general, calls = random.Random(1), pooling._backward, []
    monkeypatch.setattr(pooling, "_backward", lambda *args, **keywords: calls.append(1) or general(*args, **keywords))
    for _ in range(60):
        take_path(monkeypatch, True, threads=rng.choice([1, 2, 7]))
        layout, channels, width = rng.choice([("NCHW", 3, 32), ("NHWC", 1, 60), ("NHWC", 16, 2), ("NHWC", 35, 2)])
        axes = (WindowAxis.of(least + rng.randrange(6), 2, 2, "VALID") for least in (2, width))
        calls.clear()
        has_improper = check(
            rng, Geometry(layout, 2, channels, *axes, in_plane=rng.random() < 0.5), rng.choice([0, 0.01])
        )
        assert bool(calls) == has_improper


@pytest.mark.parametrize(
    ("pooled", "indexed", "pad", "field"),
    [(2, 1, 0, "argmax"), (3, 3, 0, "pads"), (2, 2, 2, "pads"), (2, 2, -1, "pads")],
)
def test_the_compiled_entry_refuses_what_does_not_fit(pooled, indexed, pad, field):
    grad, argmax = np.ones((1, 1, 2, pooled), np.float32), np.zeros((1, 1, 2, indexed), np.int64)
    with pytest.raises(av.CaseError) as caught:
        pooling.scatter(grad, argmax, "NCHW", (4, 4), (2, 2), (2, 2), (0, pad))
    assert caught.value.field == field
