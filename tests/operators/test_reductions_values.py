"""The reduce framework's values, whole and tile by tile, against NumPy."""

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.registry import lookup

MEMBERS = members("reduce")
NUMPY = {
    "BiasAddGrad": np.sum,
    "L2Loss": lambda x, axis: np.sum(x * x) / 2,
    "ReduceAll": np.all,
    "ReduceAny": np.any,
    "ReduceLogSum": lambda x, axis: np.log(np.sum(x, axis)),
    "ReduceMax": np.max,
    "ReduceMean": np.mean,
    "ReduceMin": np.min,
    "ReduceProd": lambda x, axis: np.prod(x, axis, dtype=x.dtype),
    "ReduceSum": np.sum,
}


def assert_same(found, wanted):
    assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape)
    assert repr(found.tolist()) == repr(wanted.tolist())  # so that the sign of zero counts, and NaN equals NaN


def edge_values(dtype, rng):
    if dtype == "bool":
        return rng.random((2, 40, 2)) < 0.5
    if "int" in dtype:
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (2, 40, 2), dtype, endpoint=True)
    x = rng.choice([0.0, -0.0, 1.5, -3, 60_000, 3e38, np.inf, -np.inf, np.nan, 1e-7], (2, 40, 2))
    x[:, 0], x[:, 1], x[:, 2:9] = -0.0, 60_000, rng.normal(size=(2, 7, 2))
    return x.astype(numpy_dtype(dtype))


@pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.name)
@np.errstate(all="ignore")
def test_values_are_numpys_at_the_edges(member):
    function, rng = getattr(av.ops, member.function_name), np.random.default_rng(0)
    for row in member.graphs:
        x = edge_values(row.dtypes[0], rng)
        wide = x.astype(np.float32) if "float" in row.dtypes[0] else x
        calls = {"BiasAddGrad": [({"data_format": "NCHW"}, (0, 2)), ({}, (0, 1))], "L2Loss": [({}, None)]}
        for keywords, axes in calls.get(member.name) or [({"axes": axes}, axes) for axes in ((0, -1), 2, (0, 1, 2))]:
            wanted = np.asarray(NUMPY[member.name](wide, axes)).astype(numpy_dtype(row.out_dtype))
            assert_same(function(x, **keywords), wanted)


@pytest.mark.parametrize(
    ("op", "dtype", "value"),
    [
        ("sum", "bool", 0),
        ("prod", "int8", 1),
        ("mean", "float16", np.nan),
        ("log_sum", "float32", 0.0),
        ("max", "bfloat16", -np.inf),
        ("max", "uint8", 0),
        ("max", "int64", -(2**63)),
        ("min", "int64", 2**63 - 1),
        ("min", "float32", np.inf),
        ("all", "float32", True),
        ("any", "bool", False),
    ],
)
def test_nothing_to_reduce_gives_the_operators_own_value(op, dtype, value):
    case = av.case(f"reduce_{op}", x=(2, 0), axes=1, dtype=dtype)
    for result in (av.run(case), av.simulate(case)):
        assert repr(result["y"].tolist()) == repr([value] * 2)


def test_empty_axes_mean_what_each_operator_says():
    x = np.float32([[0, 2], [3, 4]])
    assert_same(y := av.ops.reduce_max(x, []), x)
    assert not np.shares_memory(x, y)
    assert av.ops.reduce_max(x, [], noop_with_empty_axes=False) == 4
    assert av.ops.reduce_all(x, []).tolist() is False


def test_pytorchs_and_numpys_keywords_work():
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    assert av.ops.reduce_mean(x, dim=-1, keepdim=True).tolist() == [[1], [4]]
    assert av.run("ReduceSum", {"x": x}, axis=0, keepdims=True)["y"].tolist() == [[3, 5, 7]]
    assert av.run("ReduceSum", {"x": x, "axes": np.int32([1])})["y"].tolist() == [3, 12]
    with pytest.raises(av.CaseError, match="not both"):
        av.ops.reduce_mean(x, axes=0, dim=1)


@pytest.mark.parametrize("compute", [av.run, av.simulate])
def test_an_array_cannot_name_other_axes_than_its_case(compute):
    with pytest.raises(av.CaseError, match="as in the case"):
        compute(av.case("ReduceSum", x=(3, 3), axes=0), {"axes": np.int32([1])})


@pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.name)
def test_tiles_give_the_same_values(member):
    toys = [preset.settings for preset in lookup(member.name).presets if "cores" in preset.settings]
    for number, settings in enumerate([*toys, toys[0] | {"x": (), "axes": 0}] if "axes" in toys[0] else toys):
        dtype = "float32" if settings["x"] == (32, 3, 3) else member.graphs[number % len(member.graphs)].dtypes[0]
        case = av.case(
            member.name, **settings | {"dtype": dtype, "ub_bytes": settings.get("ub_bytes", 65_536) + 10_240}
        )
        assert_same(av.simulate(case)["y"], av.run(case)["y"])


@pytest.mark.parametrize("op", ["ReduceSum", "ReduceMax", "ReduceProd", "ReduceAny"])
def test_a_wrong_output_is_traced_to_its_slab(op):
    case = av.case(op, x=(7, 300), axes=1, cores=4, ub_bytes=20_480)
    inputs = av.sample_inputs(case)
    y = av.run(case, inputs)["y"]
    assert len(set(y.tolist())) > 1
    assert av.compare(case, {"y": y}, inputs).passed
    y[6] = not y[6]
    result = av.compare(case, {"y": y}, inputs)
    assert not result.passed
    assert {tile.core for tile in result.tiles} == {av.plan(case).owner((6, 0)).core}


def test_a_long_sum_does_not_drift():
    x = np.broadcast_to(np.float32(0.1), (2**20, 2))
    assert av.ops.reduce_mean(x, 0).tolist() == [np.float32(0.1)] * 2
    assert av.ops.reduce_mean(np.full(2**17, 3e38, np.float32), 0) == np.inf  # the sum is still a float32
