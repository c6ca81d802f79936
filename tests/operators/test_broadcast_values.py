"""The broadcast operators' values, against NumPy in a wider type, plain integers, and their own tiles."""

import math
import operator
from itertools import product

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ascendviz as av
from ascendviz.core.dtypes import FLOATS, value_range
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.frameworks.building import settings_for
from ascendviz.operators.frameworks.maths import Maths, value_at
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.frameworks.values import widened
from tests.operators.test_broadcast_tiling import small_plans

MEMBERS = members("broadcast")
EDGES = [0.0, -0.0, 0.5, -1.0, 3.0, -7.25, 60000.0, math.inf, -math.inf, math.nan]


def tanh_gelu_grad(dy, x):
    inner = np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))
    second = 0.5 * x * (1 - inner**2) * math.sqrt(2 / math.pi) * (1 + 0.134145 * x**2)
    return dy * (0.5 * (1 + inner) + np.where(np.isnan(second), 0, second))


def erf_gelu_grad(dy, x):
    return dy * (np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2 + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi))


COMPARISONS = {"Equal": operator.eq, "NotEqual": operator.ne, "Less": operator.lt, "LessEqual": operator.le}
COMPARISONS |= {"Greater": operator.gt, "GreaterEqual": operator.ge}
ON_FLOATS = COMPARISONS | {
    "math/add": np.add,
    "Addcdiv": lambda a, b, c, value: a + b / c * value,
    "Addcmul": lambda a, b, c, value: a + b * c * value,
    "Axpy": lambda a, b: a + 2 * b,
    "ClipByValue": lambda x, low, high: np.maximum(np.minimum(x, high), low),
    "ClipByValueV2": np.clip,
    "Div": np.divide,
    "DivNoNan": lambda a, b: np.where(b == 0, 0, a / b),
    "FloorDiv": lambda a, b: np.floor(a / b),
    "FloorMod": np.remainder,
    "GeluGrad": lambda dy, x, y: tanh_gelu_grad(dy, x),
    "GeluGradV2 erf": erf_gelu_grad,
    "GeluGradV2 tanh": tanh_gelu_grad,
    "LeakyReluGrad": lambda dy, x: np.where(x > 0, dy, dy / 4),
    "LogicalOr": np.logical_or,
    "MaskedFill": lambda x, mask, value: np.where(mask, value, x),
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "Mod": np.fmod,
    "Mul": np.multiply,
    "RealDiv": np.divide,
    "ReluGrad": lambda dy, x: dy * np.where(x <= 0, 0.0, 1.0),
    "SelectV2": np.where,
    "SquaredDifference": lambda a, b: (a - b) ** 2,
    "Sub": np.subtract,
}


def towards_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# On Python's own integers, which never overflow. Dividing by 0 raises, and is tested apart.
ON_INTEGERS = COMPARISONS | {
    "math/add": operator.add,
    "Addcmul": lambda a, b, c, value: a + b * c * value,
    "Axpy": lambda a, b: int(np.float32(a) + 2 * np.float32(b)),
    "BitwiseAnd": operator.and_,
    "BitwiseOr": operator.or_,
    "BitwiseXor": operator.xor,
    "ClipByValue": lambda x, low, high: max(min(x, high), low),
    "ClipByValueV2": lambda x, low, high: min(max(x, low), high),
    "Div": operator.floordiv,
    "DivNoNan": lambda a, b: b and towards_zero(a, b),
    "FloorDiv": operator.floordiv,
    "FloorMod": operator.mod,
    "LogicalAnd": lambda a, b: a and b,
    "LogicalOr": lambda a, b: a or b,
    "MaskedFill": lambda x, mask, value: value if mask else x,
    "Maximum": max,
    "Minimum": min,
    "Mod": lambda a, b: a - b * towards_zero(a, b),
    "Mul": operator.mul,
    "RealDiv": towards_zero,
    "ReluGrad": lambda dy, x: dy * (x > 0),
    "SelectV2": lambda condition, a, b: a if condition else b,
    "SquaredDifference": lambda a, b: (a - b) ** 2,
    "Sub": operator.sub,
}


def edges(dtype):
    if dtype in FLOATS:
        return EDGES
    low, high = value_range(dtype)
    return sorted({low, high, *(number for number in (-7, -2, -1, 0, 1, 2, 7) if low <= number <= high)})


def on_all_edges(member, row):
    """Give each input an axis of its own, so that every combination of edge values meets."""
    arrays, count = {}, len(member.inputs)
    for axis, (name, dtype) in enumerate(zip(member.inputs, row.dtypes, strict=True)):
        values = np.array(edges(dtype), numpy_dtype(dtype))
        is_passive = name in member.own.get("passive_inputs", ())
        arrays[name] = values[2 % len(values)][...] if is_passive else values.reshape(-1, *[1] * (count - 1 - axis))
    case = av.case(member.name, **settings_for(member, row, ()) | {name: a.shape for name, a in arrays.items()})
    found = av.run(case, arrays)[member.output]
    assert found.dtype.name == row.out_dtype
    return case, np.broadcast_arrays(*map(widened, arrays.values())), widened(found)


@pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.name)
def test_every_row_at_its_edges(member):
    for row in member.graphs:
        case, inputs, found = on_all_edges(member, row)
        points = list(zip(*(array.ravel().tolist() for array in inputs), strict=True))
        if row.out_dtype in FLOATS or set(row.dtypes) & set(FLOATS):
            function = ON_FLOATS.get(member.name) or ON_FLOATS[f"{member.name} {row.variant}"]
            with np.errstate(all="ignore"):
                wanted = widened(function(*(a.astype(float) for a in inputs)).astype(numpy_dtype(row.out_dtype)))
            rtol = float(ml_dtypes.finfo(row.out_dtype).eps) * 2 if row.out_dtype in FLOATS else 0
            is_gelu = "Gelu" in member.name  # whose tail underflows sooner or later, by the form it is written in
            is_settled = np.isfinite(inputs[0]) if is_gelu else np.ones(found.shape, bool)
            assert_allclose(
                found[is_settled], wanted[is_settled], rtol + 1e-6 * is_gelu, 1e-6 * is_gelu, err_msg=str(row)
            )
            if not is_gelu and member.name not in ("Maximum", "Minimum", "ClipByValue", "ClipByValueV2"):
                assert_array_equal(np.signbit(found[wanted == 0]), np.signbit(wanted[wanted == 0]), str(row))
        else:
            low, high = value_range(row.out_dtype)
            for point, value in zip(points, found.ravel().tolist(), strict=True):
                if point[-1] or member.name not in ("Div", "FloorDiv", "FloorMod", "Mod", "RealDiv"):
                    exact = ON_INTEGERS[member.name](*point)
                    assert value == (bool(exact) if high == 1 else (exact - low) % (high - low + 1) + low), (row, point)
        # The pictures have no NumPy.
        maths, some = Maths(row.dtypes[0], row.out_dtype), slice(None, None, 1 + len(points) // 100 * 2)
        numbers = [value_at(member, maths, dict(zip(member.inputs, p, strict=True)), case.attrs) for p in points[some]]
        if "Gelu" in member.name or row.out_dtype in FLOATS:
            is_finite = np.isfinite(inputs[0].ravel()[some])
            assert_allclose(np.array(numbers)[is_finite], found.ravel()[some][is_finite], 1e-2, 1e-6, err_msg=str(row))
        else:
            assert numbers == found.ravel()[some].tolist(), row


def test_integers_divided_by_zero():
    for dtype, wanted in (("int8", -1), ("int32", -1), ("uint8", 255)):
        assert av.ops.mod(np.array([0, 7], dtype), 0).tolist() == [wanted] * 2
        assert av.ops.div_no_nan(np.array([0, 7], dtype), 0).tolist() == [0, 0]


def test_where_cann_differs_from_numpy_and_pytorch():
    assert av.ops.floor_div(np.float32(1), 0.1) == 10
    assert np.isnan(av.ops.relu_grad(np.float32([np.inf]), -1.0)).all()
    assert (av.ops.clip_by_value(np.int32(0), 5, 2), av.ops.clip_by_value_v2(np.int32(0), 5, 2)) == (5, 2)
    assert av.ops.gelu_grad_v2(1.0, np.float32([1e30, -1e30]), approximate="tanh").tolist() == [1, 0]
    assert av.ops.axpy(np.int32([2**24 + 1, -3]), 1, alpha=0.5).tolist() == [2**24, -2]


def test_the_output_has_the_inferred_shape_and_is_new():
    assert av.ops.gelu_grad(np.float32([1, 2]), 0.0, np.zeros((3, 1), np.float32)).tolist() == [[0.5, 1]] * 3
    assert av.ops.masked_fill(np.float32(1), np.True_, np.float32([5])).shape == ()
    assert av.ops.add(np.float16([[1], [2]]), np.float32([10, 20])).tolist() == [[11, 21], [12, 22]]


def test_plain_numbers_share_a_dtype_that_is_not_the_masks():
    assert av.ops.add([1, 2], [0.5, 1]).tolist() == [1.5, 3]
    assert av.ops.select_v2([True, False], 1.5, 0).tolist() == [1.5, 0]
    assert av.ops.masked_fill([1.5, 2], np.array([True, False]), -math.inf).tolist() == [-math.inf, 2]


def test_tiles_give_the_same_bits():
    for plan in small_plans(2, 2):
        (whole,), (tiled,) = av.run(plan).values(), av.simulate(plan).values()
        assert (whole.shape, whole.tobytes()) == (tiled.shape, tiled.tobytes()), plan.case


def test_samples_never_divide_by_zero():
    for op, dtype in product(("Div", "FloorDiv", "FloorMod", "Mod", "RealDiv"), ("int32", "float16")):
        assert av.sample_inputs(op, x1=(500,), dtype=dtype)["x2"].all()


def test_a_comparison_names_the_tile_at_fault():
    case = av.case("Less", x1=(80, 24), x2=(24,), cores=4, ub_bytes=9216)
    actual = av.run(case)["y"].copy()
    actual[35, 3] ^= True
    assert [(t.core, t.index) for t in av.compare(case, {"y": actual}, av.sample_inputs(case)).tiles] == [(1, 1)]
