"""The elementwise operators' values, against NumPy, SciPy and exact arithmetic."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import ascendviz as av
from ascendviz.core.dtypes import FLOATS, value_range
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.frameworks.building import settings_for
from ascendviz.operators.frameworks.maths import Maths, value_at
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.short_form import as_case

MEMBERS = members("elementwise")
EDGES = [0.0, -0.0, 0.25, -0.25, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 7, -7, 100, -100, math.inf, -math.inf, math.nan]
TOLERANCES = {"float16": 2e-3, "bfloat16": 2e-2, "float32": 1e-5}


def tanh_gelu(x):
    return x * special.expit(np.sqrt(8 / np.pi) * (x + 0.044715 * x**3))


def sigmoid(x):
    """In float32, where it underflows to 0, which an infinite gradient turns into NaN."""
    return special.expit(np.float32(x))


def swish_slope(u):
    return sigmoid(u) * (1 + u * sigmoid(-u))


def mish_slope(x, t):
    return t + x * (1 - t * t) * sigmoid(x)


def ln(base):
    return 1 if base < 0 else np.log(base)


# Each takes the inputs, as float64 or as integers, and then the attributes.
ANSWERS = {
    "Abs": np.abs,
    "AbsGrad": lambda y, dy: np.sign(y) * dy,
    "Acos": np.arccos,
    "Adds": np.add,
    "Asin": np.arcsin,
    "Atan": np.arctan,
    "Ceil": np.ceil,
    "Cos": np.cos,
    "Elu": lambda x, alpha, scale, inner: scale * np.where(x > 0, x, alpha * special.expm1(inner * x)),
    "EluGrad": lambda dy, y: np.where(y < 0, dy * (y + 1), dy),
    "Erf": special.erf,
    "Exp": lambda x, base, scale, shift: np.exp((scale * x + shift) * ln(base)),
    "Expm1": np.expm1,
    "FastGelu": lambda x: x * special.expit(1.702 * x),
    "FastGeluGrad": lambda dy, x: dy * swish_slope(1.702 * x),
    "Floor": np.floor,
    "Gelu": tanh_gelu,
    "GeluV2": lambda x, form: tanh_gelu(x) if form == "tanh" else x * special.ndtr(x),
    "HardtanhGrad": lambda x, dy, low, high: np.where((x <= low) | (x >= high), 0, dy),
    "Invert": np.invert,
    "IsFinite": np.isfinite,
    "IsInf": np.isinf,
    "IsNan": np.isnan,
    "LeakyRelu": lambda x, slope: np.where(x > 0, x, slope * x),
    "Log": lambda x, base, scale, shift: np.log(scale * x + shift) / ln(base),
    "Log1p": np.log1p,
    "LogSigmoid": special.log_expit,
    "LogicalNot": np.logical_not,
    "Mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "MishGrad": lambda dy, x, t=None: dy * mish_slope(x, np.tanh(np.logaddexp(0, x)) if t is None else t),
    "Muls": np.multiply,
    "Neg": np.negative,
    "Reciprocal": np.reciprocal,
    "Relu": lambda x: np.maximum(x, 0),
    "Round": lambda x, decimals: np.round(x, decimals) if decimals < 39 else x * np.nan,
    "Rsqrt": lambda x: 1 / np.sqrt(x),
    "RsqrtGrad": lambda y, dy: -0.5 * dy * y**3,
    "Sigmoid": special.expit,
    "SigmoidGrad": lambda y, dy: dy * (1 - y) * y,
    "Sign": lambda x: np.where(np.isnan(x), 0, np.sign(x)),
    "Sin": np.sin,
    "Softplus": lambda x: np.logaddexp(0, x),
    "Softsign": lambda x: x / (1 + np.abs(x)),
    "Sqrt": np.sqrt,
    "SqrtGrad": lambda y, dy: np.where(dy == 0, 0, 0.5 * dy / y),
    "Square": np.square,
    "Swish": lambda x, scale: x * special.expit(scale * x),
    "SwishGrad": lambda dy, x, y, scale: dy * swish_slope(scale * x),
    "Tanh": np.tanh,
    "Trunc": lambda x: np.trunc(x) if x.dtype.kind == "f" else x,
}
OWN_INTEGER_RULES = ("Adds", "Muls", "Round", "RsqrtGrad")  # tested one by one below


def edge_case(member, row):
    """Every pair of edge values, for the first input and the others."""
    dtype = row.dtypes[0]
    low, high = value_range(dtype)
    edges = EDGES if dtype in FLOATS else [low, low + 1, high - 1, high, 0, 1, min(7, high), max(-7, low)]
    values = np.array(edges, numpy_dtype(dtype))
    first, other = (grid.ravel() for grid in np.meshgrid(values, values if member.inputs[1:] else values[:1]))
    case = as_case(member.name, **settings_for(member, row, first.shape))
    return case, {name: other if place else first for place, name in enumerate(case.inputs)}


def assert_close(found, wanted, dtype, *, keeps_signs=True):
    if dtype not in FLOATS:
        assert_array_equal(found, wanted)
        return
    found, wanted = np.float64(found), np.float64(wanted)
    assert_allclose(found, wanted, rtol=TOLERANCES[dtype], atol=1e-7)
    zeros = (wanted == 0) & keeps_signs
    assert_array_equal(np.signbit(found[zeros]), np.signbit(wanted[zeros]))


@pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.name)
def test_edge_values_on_arrays_and_on_single_numbers(member):
    for row in member.graphs:
        case, inputs = edge_case(member, row)
        (found,) = av.run(case, inputs).values()
        dtype = row.dtypes[0]
        assert found.dtype.name == row.out_dtype
        wide = {name: np.float64(array) if dtype in FLOATS else array for name, array in inputs.items()}
        # The sign of max(−0, 0) differs between CPUs.
        keeps_signs = member.name != "Relu"
        if dtype in FLOATS or member.name not in OWN_INTEGER_RULES:
            with np.errstate(all="ignore"):
                wanted = ANSWERS[member.name](*wide.values(), *case.attrs.values()).astype(found.dtype)
            assert_close(found, wanted, row.out_dtype, keeps_signs=keeps_signs)
        maths, columns = Maths(dtype, row.out_dtype), [array.tolist() for array in wide.values()]
        places = [dict(zip(wide, numbers, strict=True)) for numbers in zip(*columns, strict=True)]
        singles = [value_at(member, maths, numbers, case.attrs) for numbers in places]
        assert_close(np.array(singles, found.dtype), found, row.out_dtype, keeps_signs=keeps_signs)


def test_samples_lie_in_the_domain_and_simulate_alike():
    rng = random.Random(0)
    for member in MEMBERS:
        for row in member.graphs:
            case = as_case(member.name, **settings_for(member, row, (3, 1500)), cores=2)
            (found,) = av.run(case).values()
            if row.variant not in ("nan", "int_const"):
                assert np.isfinite(np.float64(found)).all() and found.min() < found.max(), (member, row)
            if rng.random() < 0.3 or not row.figures["loads"]:
                assert av.simulate(case)[member.output].tobytes() == found.tobytes()


def test_samples_follow_the_attributes():
    assert np.isfinite(av.run("Log", x=(999,), scale=-2, shift=-30)["y"]).all()
    assert 0.3 < (av.run("HardtanhGrad", result=(999,), min_val=10, max_val=16)["y"] == 0).mean() < 0.7
    inputs = av.sample_inputs("MishGrad", grad=(9,), tanhx=(9,))
    assert_allclose(inputs["tanhx"], np.tanh(np.logaddexp(0, inputs["x"])), rtol=1e-6)


def test_integers_go_through_float32():
    assert av.ops.adds(np.int32([2**24 + 1, -3, 2**31 - 1]), 0.5).tolist() == [2**24, -2, -(2**31)]
    assert av.ops.adds(np.int16([32767]), 1).tolist() == [-32768]
    assert av.ops.muls(np.int32([5, -5, 3]), 0.5).tolist() == [2, -2, 1]
    assert av.ops.muls(np.int64([5, -5, 3, 2**24 + 2]), 0.5).tolist() == [3, -3, 2, 2**23 + 1]


@pytest.mark.parametrize("decimals", [3, *range(-11, 1), -308, -309])
def test_round_on_int32(decimals):
    ties = [sign * odd * 5 * 10**digits for sign in (1, -1) for odd in (1, 3) for digits in range(9)]
    numbers = [-(2**31), 2**31 - 1, 2147483645, 2147483499, 2147483500, 0, *ties]
    exact = [round(Fraction(number), decimals) for number in numbers]
    wanted = [int(number) if abs(number) < 2**31 and decimals > -309 else -(2**31) for number in exact]
    assert av.ops.round(np.int32(numbers), decimals).tolist() == wanted


def test_rsqrt_grad_on_integers():
    assert av.ops.rsqrt_grad(np.int32([3, -3, 2**16]), np.int32([1, 1, 1])).tolist() == [-9, 9, 0]
    assert av.ops.rsqrt_grad(np.int8([3, -3, 7]), np.int8([1, 1, 1])).tolist() == [-13, 13, -171 + 256]


def test_steps_that_run_in_float16():
    y, dy = np.random.default_rng(0).normal(size=(2, 999)).astype(np.float16)
    assert_array_equal(av.ops.rsqrt_grad(y, dy), dy * y * np.float16(-0.5) * (y * y))
    assert_array_equal(av.ops.softsign(y), y / (1 + np.abs(y)))


def test_arrays_of_any_layout_give_new_arrays():
    x = np.arange(12, dtype=">f4").reshape(3, 4).T[::2]
    assert_allclose(av.ops.erf(x), special.erf(x), rtol=1e-6)
    whole = np.int32([1, 2])
    assert not np.shares_memory(av.ops.trunc(whole), whole)
    assert av.ops.gelu_v2(np.float16(1)).shape == av.ops.round(np.int32(15), -1).shape == ()
    assert av.ops.softsign(np.zeros((0, 3), np.float32)).shape == (0, 3)
