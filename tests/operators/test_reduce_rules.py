"""What BNTrainingReduce rejects, infers and reports."""

import re
from itertools import product

import numpy as np
import pytest

import ascendviz as av

OP = "BNTrainingReduce"


def case(shape, layout="NCHW", dtype="float32", api="graph", **outputs):
    x = {"shape": shape, "dtype": dtype} | ({"format": layout} if layout else {})
    return {"op": OP, "inputs": {"x": x}, "api": api, "outputs": outputs}


def output(shape, layout, dtype="float32"):
    return {"shape": shape, "dtype": dtype, "format": layout}


def quirks(**settings):
    return {finding.quirk: str(finding.message) for finding in av.plan(OP, **settings).findings}


@pytest.mark.parametrize(
    ("shape", "layout", "expected"),
    [
        ([2, 3], "NCHW", (3,)),
        ([-1, 4, -1, 7], "NHWC", (7,)),
        ([2, -1, 3, 4, 5], "NCDHW", (-1,)),
        ([-2], "ND", (-2,)),
    ],
)
def test_outputs_have_the_channels_and_the_format_of_x(shape, layout, expected):
    outputs = av.infer(case(shape, layout, "float16"))
    assert list(outputs) == ["sum", "square_sum"]
    assert {(tensor.shape, tensor.dtype, tensor.format) for tensor in outputs.values()} == {
        (expected, "float32", layout)
    }


def test_the_short_form_picks_the_format_by_rank():
    assert av.case(OP, x=(2, 3, 4)).inputs["x"].format == "NCHW"
    assert av.case(OP, x=(2, 3, 4, 5, 6)).inputs["x"].format == "NCDHW"
    assert av.case(OP, x=(2, 3, 4, 5), data_format="nhwc").inputs["x"].format == "NHWC"


def test_an_untagged_x_is_told_which_formats_would_work():
    with pytest.raises(av.CaseError, match=r"counts as ND.*axis 1, pass x as NCHW.*axis 3, pass x as NHWC"):
        av.plan(case([2, 3, 4, 5], None))


@pytest.mark.parametrize(
    ("api", "given"),
    [("graph", output([3], "NCHW")), ("graph", output([1, 3, 1, 1], "NCHW")), ("aclnn", output([3], "ND"))],
)
def test_accepted_outputs(api, given):
    assert av.plan(case([2, 3, 4, 5], api=api, sum=given, square_sum=given)).outputs["sum"].shape == (3,)


@pytest.mark.parametrize(
    ("document", "field"),
    [
        (case([2, 3, 4, 5], sum=output([3], "ND")), "sum"),
        (case([2, 3, 4, 5], square_sum=output([3], "NCHW", "float16")), "square_sum"),
        (case([2, 4, 5, 3], "NHWC", sum=output([1, 3, 1, 1], "NHWC")), "sum"),
        (case([2, 3, 4], api="aclnn"), "x"),
        (case([2, 3, 4, 5, 6], "NCDHW", api="aclnn"), "x"),
        (case([2, 3, 4, 5], api="aclnn", sum=output([3], "NCHW")), "sum"),
        (case([2, 3, 4, 5], api="aclnn", sum=output([1, 3, 1, 1], "ND")), "sum"),
        # aclnn checks dtypes, then formats, then shapes.
        (case([2, 3, 4, 5], "NHWC", api="aclnn", square_sum=output([5], "ND", "float16")), "square_sum"),
        (case([2, 3, 4, 5], api="aclnn", sum=output([9], "ND"), square_sum=output([3], "NCHW")), "square_sum"),
        (case([-2]), "x"),
    ],
)
def test_rejected(document, field):
    with pytest.raises(av.CaseError) as caught:
        av.plan(document)
    assert caught.value.field == field


def test_a_row_that_fits_only_unpadded_is_explained_with_sizes_that_work():
    with pytest.raises(av.CaseError, match=r"upstream quirk.*14,840 or 14,848"):
        av.plan(OP, x=(2, 3, 101, 147))
    assert av.plan(OP, x=(2, 3, 14_840)).busy_cores == av.plan(OP, x=(2, 3, 14_848)).busy_cores / 2


@pytest.mark.parametrize(
    ("settings", "quirk", "words"),
    [
        ({"x": (32, 3, 224, 224)}, "idle_groups", "128 chunks in runs of 7 leave 2 of each slab's 21"),
        ({"x": (32, 3, 224, 224), "deterministic": True}, "idle_groups", "unwritten"),
        ({"x": (8, 1, 8, 7), "deterministic": True, "cores": 8, "ub_bytes": 17408}, "merge_overrun", "overruns"),
        ({"x": (64, 1, 8, 7), "deterministic": True, "ub_bytes": 17408}, "merge_overrun", "skipped"),
        ({"x": (1, 200, 1, 4)}, "small_r_whitelist", "Rows of 4"),
        ({"x": (1, 200, 3)}, "small_r_whitelist", "[1, 200, 1, 3]"),
        ({"x": (2, 64, 7, 7)}, "widening_idles_cores", "would use 64 cores"),
        ({"x": (2, 100)}, "widening_rounds_down", "96 + 4"),
        ({"x": (32, 65, 56, 56)}, "half_chip_cliff", "33 slabs"),
        ({"x": (32, 64, 56, 56)}, "uneven_scaling", "2^-17"),
        ({"x": (1, 200, 1, 3)}, "small_r_core_fields", "0 and 4"),
        ({"x": (2, 3, 4, 5)}, "second_pass", "2 × 480 = 960 B"),
        ({"x": (0, 3, 4, 5), "api": "aclnn"}, "aclnn_skips_empty", "never launches"),
    ],
)
def test_quirks_come_with_their_numbers(settings, quirk, words):
    assert words in quirks(**settings)[quirk]


def test_quirks_that_a_case_does_not_meet_are_not_reported():
    assert set(quirks(x=(32, 256, 56, 56), dtype="float16")) == {"second_pass"}
    assert "second_pass" not in quirks(x=(1, 200, 1, 3))
    assert "uneven_scaling" not in quirks(x=(32, 8, 64, 64))


def test_padding_is_counted_for_the_largest_tile():
    (padding,) = [finding for finding in av.plan(OP, x=(2, 64, 7, 7)).findings if finding.kind == "padding"]
    assert f"{64 * 2 * 49:,} elements in {64 * 2 * 56:,} places" in str(padding)


def advised_sums(x, layout, api):
    """Follow each piece of a refusal's advice, and return the sums by the axis that it takes for the channels."""
    with pytest.raises(av.CaseError) as caught:
        av.run(case(list(x.shape), layout, api=api), {"x": x})
    sums = {}
    for axis, array, to in re.findall(r"on axis (\d).*?pass (.*?) as (\w+)\.", str(caught.value)):
        moved = np.moveaxis(x, int(match[1]), 1) if (match := re.search(r"moveaxis\(x, (\d), 1\)", array)) else x
        if match := re.search(r"reshape\((.*)\)", array):
            moved = moved.reshape([int(size) for size in match[1].split(",")])
        sums[int(axis)] = av.run(case(list(moved.shape), to, api=api), {"x": moved})["sum"].tolist()
    return sums


def test_ndhwc_is_told_to_transpose():
    assert advised_sums(np.arange(48, dtype="f4").reshape(2, 2, 2, 2, 3), "NDHWC", "graph") == {4: [360, 376, 392]}


@pytest.mark.parametrize(
    ("layout", "rank", "apis", "axes"),
    [
        ("ndhwc", 5, "graph aclnn", {4}),
        ("NHWC", 3, "graph aclnn", {2}),
        ("NHWC", 4, "aclnn", {3}),
        ("NHWC", 5, "graph", {4}),
        ("NLC", 3, "graph", {2}),
        ("HWCN", 4, "graph aclnn", {2}),
        ("CHWN", 4, "graph", {0}),
        ("CDHWN", 5, "aclnn", {0}),
        ("NCHW", 5, "graph aclnn", {1, 4}),
        ("NCHW", 2, "aclnn", {1}),
        ("ND", 4, "graph aclnn", {1, 3}),
        (None, 6, "graph", {1, 5}),
        ("NC1HWC0", 5, "graph", ()),
        ("FRACTAL_NZ", 4, "graph", ()),
        ("NCHW", 1, "graph", ()),
    ],
)
def test_advice_on_any_format_leads_to_the_right_sums(layout, rank, apis, axes):
    x = np.random.default_rng(0).integers(-9, 10, (2, 3, 4, 5, 3, 2)[:rank]).astype("f4")
    right = {axis: x.sum(tuple(set(range(rank)) - {axis})).tolist() for axis in axes}
    for api in apis.split():
        assert advised_sums(x, layout, api) == right


def test_sizes_that_a_refusal_advises_do_work():
    followed = 0
    for rows, row, room, dtype in product((1, 2), range(1, 90, 3), range(0, 1100, 74), ("float16", "float32")):
        try:
            av.plan(OP, x=(rows, 2, row), dtype=dtype, ub_bytes=16_384 + room)
        except av.CaseError as error:
            for length in re.findall(r"\d+", "".join(re.findall("rows of .* work", str(error)))):
                followed += bool(av.plan(OP, x=(rows, 2, int(length)), dtype=dtype, ub_bytes=16_384 + room))
            for ub_bytes in re.findall(r"ub_bytes=(\d+)", str(error)):
                followed += bool(av.plan(OP, x=(rows, 2, row), dtype=dtype, ub_bytes=int(ub_bytes)))
    assert followed > 100


@pytest.mark.parametrize("keyword", ["axis", "axes", "dim", "channels_last"])
def test_axes_are_chosen_by_the_format_alone(keyword):
    with pytest.raises(av.CaseError, match="data_format says which"):
        av.plan(OP, x=(2, 3, 4, 5), **{keyword: 1})
