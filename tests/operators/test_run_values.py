import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.registry import operators
from tests.operators.plain_pooling import assert_same_bits
from tests.vectors import load

WINDOW = {"ksize": 3, "strides": 2, "padding": "SAME"}


def refusal(function, *arguments, **keywords):
    with pytest.raises(av.CaseError) as caught:
        function(*arguments, **keywords)
    return caught.value


def with_values(case, **values):
    document = case.to_dict()
    for name, value in values.items():
        document["inputs"][name]["value"] = value
    return document


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("op", sorted({vector["op"] for vector in load("values")}))
def test_vectors(op):
    for vector in (vector for vector in load("values") if vector["op"] == op):
        actual = {
            name: {"shape": list(array.shape), "dtype": array.dtype.name, "value": array.ravel().tolist()}
            for name, array in av.run(vector).items()
        }
        assert actual == vector["expect"]["outputs"], vector["name"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("op", [operator.name for operator in operators()])
def test_samples_fit_the_case_and_follow_the_seed(op):
    case, inputs = av.case(op), av.sample_inputs(op, seed=1)
    for arrays, tensors in ((inputs, case.inputs), (av.run(case, inputs), av.infer(case))):
        described = {name: (tensor.shape, tensor.dtype) for name, tensor in tensors.items()}
        assert {name: (array.shape, array.dtype.name) for name, array in arrays.items()} == described
    np.testing.assert_equal(av.run(case, seed=1), av.run(case, inputs))
    assert any(not np.array_equal(inputs[name], other) for name, other in av.sample_inputs(op, seed=2).items())


@pytest.mark.filterwarnings("ignore:Dropped")
def test_every_small_tiling_vector_runs_or_is_refused():
    ran = 0
    for vector in load("tiling"):
        try:
            outputs = av.run(vector, max_bytes=2**14)
        except av.CaseError:
            continue
        ran += 1
        for name, expected in vector["expect"].get("outputs", {}).items():
            assert expected["shape"] in ([-2], list(outputs[name].shape)), vector["name"]
    assert ran > 100


def test_argmax_and_x2_come_from_x_wherever_that_comes_from():
    x = np.random.default_rng(0).standard_normal((2, 5, 5, 3)).astype(np.float32)
    y, argmax = av.ops.max_pool_with_argmax(x, **WINDOW)
    with_argmax, searching = (av.case(op, x=x.shape, **WINDOW) for op in ("MaxPoolGradWithArgmax", "MaxPoolGrad"))
    np.testing.assert_equal(av.sample_inputs(with_values(with_argmax, x=x.ravel()))["argmax"], argmax)
    assert_same_bits(av.sample_inputs(with_values(searching, x1=x.ravel()))["x2"], y)
    expected = av.ops.max_pool_grad(x, y, y, **WINDOW)
    assert_same_bits(av.run(with_argmax, {"x": x, "grad": y})["y"], expected)
    assert_same_bits(av.run(searching, {"x1": x, "grad": y})["y"], expected)
    sampled = av.sample_inputs(with_argmax)
    np.testing.assert_equal(sampled["argmax"], av.ops.max_pool_with_argmax(sampled["x"], **WINDOW)[1])


def test_given_arrays_are_checked():
    case = av.case("BNTrainingReduce", x=(2, 2), dtype="float16")
    assert "[2, 2], as in the case" in str(refusal(av.run, case, {"x": np.zeros((2, 3), np.float16)}))
    assert "float16, as in the case" in str(refusal(av.run, case, {"x": np.zeros((2, 2), np.float32)}))
    assert "Did you mean 'x'" in str(refusal(av.run, case, {"X": np.zeros((2, 2), np.float16)}))
    assert refusal(av.run, case, np.zeros((2, 2))).field == "inputs"
    assert refusal(av.run, case, seed=-1).field == "seed"
    assert av.run(case, {"x": [[1, 2], [3, 4]]})["sum"].tolist() == [4, 6]


@pytest.mark.parametrize("value", [128, 0.5, float("nan"), float("inf")])
def test_values_must_fit_an_integer_dtype(value):
    case = av.case("StridedSlice", x=(2,), dtype="int8", index="[:]")
    assert "x.value[1]" in str(refusal(av.run, with_values(case, x=[0, value])))


def test_bounds_may_come_at_run_time_but_not_contradict_the_case():
    case, x = av.case("StridedSlice", x=(3, 2), index="[1]"), np.arange(6, dtype=np.float32).reshape(3, 2)
    assert av.run(with_values(case, begin=None), {"x": x, "begin": np.int64([2])})["y"].tolist() == [4, 5]
    assert refusal(av.run, case, {"x": x, "begin": np.int64([2])}).field == "begin"


@pytest.mark.parametrize("dtype", ["bool", "uint8", "hifloat8", "float8_e4m3fn", "complex32", "complex64", "uint64"])
def test_every_dtype_is_sampled_and_sliced(dtype):
    case = av.case("StridedSlice", x=(40,), dtype=dtype, index="[::-1]")
    x = av.sample_inputs(case)["x"]
    assert len(set(x.tolist())) > 1
    assert_same_bits(av.run(case)["y"], x[::-1])


def test_the_size_limit():
    for function in (av.run, av.sample_inputs):
        assert "max_bytes=" in str(refusal(function, "BNTrainingReduce", x=(10**6, 64, 1000, 1000)))
        assert refusal(function, "StridedSlice", x=(0, 2**62, 2**62), index="[:]").field == "x"
        assert "look at" in str(
            refusal(function, "MaxPoolGrad", x=(1, 999, 999, 1), ksize=999, strides=1, padding="SAME")
        )
    case = av.case("BNTrainingReduce", x=(10, 1))
    assert "max_bytes=48" in str(refusal(av.run, case, max_bytes=47))
    assert av.run(case, max_bytes=48)["sum"].shape == (1,)
    assert av.run(case, av.sample_inputs(case, max_bytes=40), max_bytes=8)["sum"].shape == (1,)
