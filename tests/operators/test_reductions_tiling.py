"""The reduce framework's rules, tiling and findings."""

import random

import pytest

import ascendviz as av
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.reduce.ascend950.search import buffer_sizes, room_of
from ascendviz.operators.reduce.fusion import fuse, with_fillers
from ascendviz.operators.reduce.rules import graphs_of
from ascendviz.operators.registry import lookup
from tests.operators.plain_reduction import plain_cuts
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

MEMBERS = members("reduce")
WITH_AXES = [member for member in MEMBERS if "axes" in member.inputs]


def test_tilings_are_canns():
    for number, vector in enumerate(load("tiling", "reduce")):
        check_vector(vector, with_words=number % 5 == 0)


def check_searches(rng):
    member = rng.choice(WITH_AXES)
    dtype, graph = rng.choice(list(graphs_of(member).items()))
    rank = rng.randint(1, 8)
    shape = [int(2 ** rng.uniform(0, rng.choice((3, min(24, 40 / rank))))) for _ in range(rank)]
    axes = rng.choice((range(0, rank, 2), range(rank - 1, -1, -2), rng.sample(range(rank), rng.randint(1, rank))))
    chip = {"cores": rng.choice((1, 4, 8, 21, 56, 64, 72)), "ub_bytes": rng.choice((24_576, 65_536, 253_952))}
    sizes = with_fillers(fuse(shape, axes)[0])
    buffers = buffer_sizes(sizes, graph, room_of(chip["ub_bytes"]))
    wanted = buffers.tile >= 256 and plain_cuts(sizes, graph, *buffers, chip["cores"])
    case = av.case(member.name, x=shape, axes=axes, dtype=dtype, **chip)
    if not wanted:
        with pytest.raises(av.CaseError, match="ub_bytes"):
            av.plan(case)
        return
    plan = av.plan(case)
    outer, inner = plan.tiling_key // 1024 % 256, plan.tiling_key >> 18
    kept, reduced = outer // 10, outer % 10 - outer // 10 if outer % 10 else inner
    assert (2 * kept - 2, plan.tiling_data["ubFactorA"], 2 * reduced - 1, plan.tiling_data["ubFactorR"]) == wanted, case
    assert plan.tiling_key in plan.kernel.keys


def test_the_searches_skip_no_candidate_that_matters():
    rng = random.Random(0)
    for _ in range(400):
        check_searches(rng)


@pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.name)
def test_each_template_has_a_preset(member):
    operator = lookup(member.name)
    plans = [av.plan(member.name, **preset.settings) for preset in operator.presets]
    assert {plan.template for plan in plans} == {template.name for template in operator.templates}
    for plan in plans if member.name in ("ReduceSum", "BiasAddGrad", "L2Loss") else ():
        check_record(plan)
        if sum(plan.tile_counts) < 30:
            check_cover(plan)
            check_links(plan)


@pytest.mark.parametrize(
    ("op", "settings", "field", "words"),
    [
        ("ReduceSum", {"x": (1, 4, 5, 6), "axes": (1, -3)}, "axes", "each axis once"),
        ("ReduceSum", {"x": (8, 7541), "axes": (0, 1, 2)}, "axes", "from -2 to 1"),
        ("ReduceSum", {"x": (), "axes": 1}, "axes", "from -1 to 0"),
        ("ReduceSum", {"x": (4,)}, "axes", "needs axes"),
        ("ReduceSum", {"x": (4,), "axes": 0, "dim": 0}, "axes", "not both"),
        ("ReduceLogSum", {"x": (4, 5), "axes": ()}, "axes", "at least one axis"),
        ("ReduceMean", {"x": (4, 5), "axes": 9, "dtype": "int32"}, "x", "one of float16"),
        ("ReduceMax", {"x": (2,) * 9, "axes": 0}, "x", "at most 8"),
        ("ReduceMax", {"x": (2, -1), "axes": 0}, "x", "none negative"),
        ("ReduceSum", {"x": (2**30, 0, 2**29), "axes": 0}, "x", "2\\^59"),
        ("ReduceSum", {"x": (2, 2, 3, 5, 2, 2, 2, 2), "axes": (0, 2, 4, 6), "dtype": "bool"}, "x", "smallest tile"),
        ("ReduceSum", {"x": (9, 0), "axes": 1, "ub_bytes": 20_480}, "x", "too small"),
        ("BiasAddGrad", {"x": (4,), "data_format": "ND"}, "data_format", "NHWC"),
        ("BiasAddGrad", {"x": (4,)}, "x", "at least 2"),
    ],
)
def test_refusals(op, settings, field, words):
    with pytest.raises(av.CaseError, match=words) as caught:
        av.plan(op, **settings)
    assert caught.value.field == field


def test_axes_and_outputs_of_a_written_case_are_checked():
    def fault(axes, **more):
        with pytest.raises(av.CaseError) as caught:
            av.plan({"op": "ReduceSum", "inputs": {"x": {"shape": [4, 5], "dtype": "float32"}, "axes": axes}, **more})
        return caught.value.field

    assert fault({"shape": [1], "dtype": "int32"}) == fault({"value": [1], "dtype": "int8"}) == "axes"
    assert fault({"value": [0.5], "dtype": "int32"}) == "axes"
    assert (
        fault({"value": [1], "shape": [], "dtype": "int64"}, outputs={"y": {"shape": [5], "dtype": "float32"}}) == "y"
    )


def test_shapes_may_be_unknown_and_keywords_pytorchs():
    assert av.infer("ReduceMean", x=(-1, 5, -1), dim=-1, keepdim=True)["y"].shape == (-1, 5, 1)
    assert av.infer("ReduceMean", x=(-2,), axes=3)["y"].shape == (-2,)
    assert av.infer("ReduceMean", x=(), axes=-1, keep_dims=True)["y"].shape == ()


@pytest.mark.parametrize(
    ("x", "axes", "dtype", "quirk", "words"),
    [
        ((4, 5), (), "float32", "empty_axes", "nothing is reduced"),
        ((14, 10**6), 0, "float32", "rounded_result_block", "3,840 B, where exact arithmetic gives 4,096"),
        ((32, 4096), 1, "float32", "small_inputs_few_cores", "they use 11"),
        ((14_784,), 0, "float32", "small_inputs_few_cores", "only 1 of 64"),
        ((1000, 256), 0, "bool", "outgrown_buffers", "take 2,048 B"),
        ((65, 409), 0, "bool", "outgrown_buffers", "writes 192 of the 409"),
        ((200_000, 1172), 0, "bool", "outgrown_buffers", "The tree needs"),
        ((2**20, 0), 1, "bool", "outgrown_buffers", "sized for the dtype of x"),
    ],
)
def test_quirks_are_reported(x, axes, dtype, quirk, words):
    findings = av.plan("ReduceSum", x=x, axes=axes, dtype=dtype).findings
    assert any(finding.quirk == quirk and words in finding.message.en for finding in findings), findings


def test_an_ordinary_layer_has_no_quirk_and_fits_ub():
    plan = av.plan("ReduceMean", x=(8, 2048, 4096), axes=-1, dtype="float16")
    assert not [finding for finding in plan.findings if finding.quirk]
    assert 0 <= 253_952 - sum(buffer.bytes * buffer.copies for buffer in plan.buffers) < 6 * 256
