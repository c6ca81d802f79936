import random

import ml_dtypes
import numpy as np
import pytest

import ascendviz as av
from tests.operators.kernel_paths import take_path
from tests.operators.plain_pooling import assert_same_bits

DTYPES = (np.uint8, np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, np.float32, np.complex64, np.int64)


def random_index(rng, shape):
    def bound():
        return rng.choice([None, None, rng.randint(-8, 8), 2**63 - 1, -(2**63)])

    items = [
        rng.randrange(-size, size)
        if size and rng.random() < 0.2
        else slice(bound(), bound(), rng.choice([1, 1, 2, -1, -3, 2**62]))
        for size in shape
    ]
    start = rng.randint(0, len(items))
    items[start : rng.randint(start, len(items))] = [...]
    if rng.random() < 0.4:
        items.insert(rng.randint(0, len(items)), None)
    return tuple(items)


def test_slices_copy_numpys_bits(monkeypatch):
    rng = random.Random(0)
    for _ in range(500):
        take_path(monkeypatch, False, threads=1)
        shape, dtype = [rng.choice([0, 1, 3, 4, 9, 9]) for _ in range(rng.randint(0, 4))], np.dtype(rng.choice(DTYPES))
        x = np.frombuffer(rng.randbytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
        index = random_index(rng, shape)
        if x[index].size > 1:
            take_path(monkeypatch, False, threads=rng.choice([1, 2, 5]))
        y = av.ops.strided_slice(x, **av.ops.index_to_masks(index))
        assert_same_bits(y, x[index])
        assert y.flags.c_contiguous and y.flags.writeable and not np.shares_memory(x, y)


def test_a_graphs_masks():
    x = np.ones((1, 1, 1, 1), np.float32)
    assert av.ops.strided_slice(x, [0, 0, 0], [1, 1, 1], [1, 1, 1], 13, 11, 1, 9, 0).shape == (1, 1, 1, 1)
    assert av.ops.strided_slice(x, [], []).shape == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("arguments", "index"),
    [((0, 1, 3), np.s_[1:3]), ((-1, -5, 99, 2), np.s_[:, 1::2]), ((1, 4, 2), np.s_[:, :0]), ((0, -99, -1), np.s_[:3])],
)
def test_aclnn_slice(arguments, index):
    x = np.arange(24, dtype=np.int32).reshape(4, 6)
    assert_same_bits(av.ops.slice(x, *arguments), x[index])


@pytest.mark.parametrize(
    ("x", "arguments", "field"),
    [
        (np.zeros(4, np.int16), (0, 0, 1), "x"),
        (np.float32(1), (0, 0, 1), "x"),
        (np.zeros((1,) * 9, np.int8), (0, 0, 1), "x"),
        (np.zeros(4, np.int8), (1, 0, 1), "dim"),
        (np.zeros(4, np.int8), (0, 0.5, 1), "start"),
        (np.zeros(4, np.int8), (0, 3, 0, -1), "step"),
    ],
)
def test_aclnn_slice_rules(x, arguments, field):
    with pytest.raises(av.CaseError) as caught:
        av.ops.slice(x, *arguments)
    assert caught.value.field == field
