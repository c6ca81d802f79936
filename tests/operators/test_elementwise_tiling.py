"""The elementwise framework's plans, against CANN's own answers and the rules that those leave out."""

import random

import pytest

import ascendviz as av
from ascendviz.analysis.coverage import OperatorCoverage
from ascendviz.core.case import Tensor
from ascendviz.core.platform import Platform
from ascendviz.operators.frameworks.building import settings_for
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.registry import lookup
from tests.plan_checks import check_cover, check_links, check_vector
from tests.vectors import load

MEMBERS = members("elementwise")


def refused(op, **keywords):
    with pytest.raises(av.CaseError) as caught:
        av.plan(op, **keywords)
    return caught.value


def quirks(op, **keywords):
    return {finding.quirk: finding.message.en for finding in av.plan(op, **keywords).findings if finding.quirk}


def test_vectors():
    vectors = load("tiling", "elementwise")
    assert len(vectors) == 800
    for vector in vectors:
        check_vector(vector)


def test_small_plans_cover_their_tensor_and_fit_in_ub():
    rng = random.Random(0)
    for member in MEMBERS:
        row = rng.choice(member.graphs)
        ub_bytes = row.figures["extra_bytes"] + rng.randrange(32768, 65536)
        settings = settings_for(member, row, (rng.randrange(1, 9), rng.randrange(1, 1500)))
        plan = av.plan(member.name, **settings, cores=3, ub_bytes=ub_bytes)
        check_cover(plan)
        check_links(plan, samples=1)
        assert sum(buffer.copies for buffer in plan.buffers) == row.figures["buffers"]
        assert sum(buffer.copies * buffer.bytes for buffer in plan.buffers) + plan.ub_reserve <= ub_bytes


def test_the_probes_reach_every_key():
    for member in MEMBERS:
        coverage = OperatorCoverage.of(lookup(member.name), Platform.of())
        assert list(coverage.examples) == coverage.missing_keys, member


@pytest.mark.parametrize(
    ("op", "keywords", "buffers"),
    [
        ("Gelu", {"dtype": "float16"}, ["x (even)", "y (even)", "temp 1", "temp 2", "x (odd)", "y (odd)"]),
        ("SwishGrad", {}, ["grad (even)", "x (even)", "grad_x (even)", "grad (odd)", "x (odd)", "grad_x (odd)"]),
        ("SigmoidGrad", {}, ["y", "y", "dy", "dy", "z", "z"]),
        ("Trunc", {"dtype": "int8"}, ["input_x (even)", "input_x (odd)"]),
        ("Round", {"dtype": "int32", "decimals": -10}, ["y (even)", "y (odd)"]),
    ],
)
def test_buffers_lie_in_the_kernels_order(op, keywords, buffers):
    plan = av.plan(op, **{lookup(op).inputs[0].name: (100,)}, **keywords)
    assert [buffer.name for buffer in plan.buffers for _ in range(buffer.copies)] == buffers
    assert plan.most_copies == 2


def test_a_tile_reads_only_what_is_loaded():
    assert [region.tensor for region in av.plan("SwishGrad", grad=(9,)).tiles(0)[0].reads] == ["grad", "x"]
    assert not av.plan("Round", x=(9,), decimals=39).tiles(0)[0].reads


@pytest.mark.parametrize(("dtype", "most"), [("int8", 2**60 - 4096), ("float32", 2**58 - 1024)])
def test_the_largest_tensor(dtype, most):
    assert av.plan("Abs", x=(most,), dtype=dtype).owner(most - 1).core == 63
    error = refused("Abs", x=(most + 1,), dtype=dtype)
    assert (error.field, f"{most:,}" in str(error)) == ("x", True)


def test_the_smallest_ub_is_named():
    assert "at least 156,672" in str(refused("Sin", x=(9,), ub_bytes=156_671))
    assert av.plan("Sin", x=(9,), ub_bytes=156_672).tiling_data["ubFormer"] == 64


@pytest.mark.parametrize(
    ("op", "keywords", "field"),
    [
        ("Relu", {"x": (4, -1)}, "x"),
        ("Adds", {"x": (4,)}, "value"),
        ("Adds", {"x": (4,), "dtype": "bool"}, "x"),
        ("Adds", {"x": (0,)}, "value"),
        ("AbsGrad", {"y": (), "dy": (1,)}, "dy"),
        ("MishGrad", {"grad": (4,), "tanhx": (1,)}, "tanhx"),
        ("Log", {"x": (0,), "base": 1}, "base"),
        ("Log", {"x": (4,), "base": 1, "dtype": "int8"}, "x"),
        ("Exp", {"x": (4,), "base": 1e-6}, "base"),
        ("Exp", {"x": (4,), "base": float("nan")}, "base"),
    ],
)
def test_the_first_rule_that_applies_names_the_fault(op, keywords, field):
    assert refused(op, **keywords).field == field


def test_what_is_missing_has_its_place_among_the_rules():
    good, bad = {"shape": [4], "dtype": "float32"}, {"shape": [4], "dtype": "bool"}
    for document, field in (
        ({"op": "AbsGrad", "inputs": {"y": bad}}, "y"),
        ({"op": "AbsGrad", "inputs": {"y": good}}, "dy"),
        ({"op": "AbsGrad", "inputs": {"dy": bad}}, "y"),
        ({"op": "Adds", "inputs": {"x": good}, "outputs": {"y": bad}}, "y"),
        ({"op": "ReduceSum", "inputs": {"x": bad | {"dtype": "uint16"}}}, "x"),
        ({"op": "ReduceSum", "inputs": {"x": good}}, "axes"),
        ({"op": "Mul", "inputs": {"x1": good | {"shape": [-3]}}}, "x1"),
        ({"op": "Mul", "inputs": {"x1": good | {"dtype": "uint16"}}}, "x2"),
    ):
        assert refused(document).field == field, document


def test_unknown_sizes_are_inferred():
    assert av.infer("IsNan", x=(-1, 3))["y"] == Tensor((-1, 3), "bool")
    assert av.infer("AbsGrad", y=(-1, 3), dy=(-2,))["z"].shape == (-1, 3)


def test_a_huge_number_of_decimals_is_quick():
    assert av.plan("Round", x=(4,), dtype="int32", decimals=-(10**18)).tiling_data["scalarData"] == (-(2**31),)


def test_quirks_are_found_where_they_matter():
    assert not quirks("Abs", x=(65536,))
    assert "from 1,025 up to 1,536 elements leaves 43 cores" in quirks("Abs", x=(65537,))["rounded_share"]
    assert "coreNum is 16; float32 alone would give 64" in quirks("SqrtGrad", y=(65536,))["mask_counts"]
    assert not quirks("AbsGrad", y=(65536,))
    assert "allow 31,744" in quirks("Abs", x=(2**24,), dtype="bfloat16")["widened_in_ub"]
    scratch = quirks("GeluV2", x=(2**24,), dtype="float16", approximate="tanh")["fixed_scratch"]
    assert "from 10,496 elements to 5,376" in scratch
    assert "0.43429446 here" in quirks("Log", x=(4,), base=10)["last_bit"]
    assert not quirks("Log", x=(4,))
    assert "empty_unwritten" in quirks("Softsign", x=(0,))
