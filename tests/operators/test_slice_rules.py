"""StridedSlice's validation and shape inference, in a graph and in aclnn."""

import pytest

import ascendviz as av
from ascendviz.core.case import Tensor
from ascendviz.operators.short_form import as_case
from ascendviz.operators.strided_slice.rules import validate
from tests.vectors import load


def case(x, begin, end, strides, api="graph", dtype="float32", y=None, **masks):
    """A list given as a number is a tensor of that length whose values are unknown."""
    lists = {"begin": begin, "end": end, "strides": strides}
    inputs = {
        n: {"dtype": "int32", **({"shape": [v]} if isinstance(v, int) else {"value": v})} for n, v in lists.items()
    }
    outputs = {} if y is None else {"y": {"shape": y, "dtype": dtype}}
    inputs["x"] = {"shape": x, "dtype": dtype}
    return as_case({"op": "StridedSlice", "inputs": inputs, "attrs": masks, "api": api, "outputs": outputs})


def shape(*arguments, **keywords):
    return list(av.infer(case(*arguments, **keywords))["y"].shape)


def culprit(function, *arguments, **keywords):
    with pytest.raises(av.CaseError) as caught:
        function(case(*arguments, **keywords))
    return caught.value.field


def test_inferred_shapes_match_the_vectors():
    for vector in load("values", "strided_slice") + load("tiling", "strided_slice"):
        if "outputs" in vector["expect"]:
            assert list(av.infer(vector)["y"].shape) == vector["expect"]["outputs"]["y"]["shape"]


def test_unknown_sizes():
    assert shape([-1, 8], [1, 1], [3, 5], [1, 2]) == [-1, 2]
    assert shape([-1, 8, -1], [0], [0], [1], new_axis_mask=1) == [1, -1, 8, -1]
    assert shape([-1, 8], [99], [0], [-1], shrink_axis_mask=1) == [8]
    assert culprit(av.infer, [-1, 8], [0], [0], [0], shrink_axis_mask=1) == "strides"
    assert culprit(av.plan, [-1, 8], [0], [1], [1]) == "x"


@pytest.mark.parametrize("unknown", [[], -1, 3])
def test_unknown_lists(unknown):
    masks = {"begin_mask": 3, "end_mask": 2, "shrink_axis_mask": 4}
    assert shape([8, 9, 5, 6], unknown, unknown, [1, -2, 1], **masks) == [-1, 5, 6]
    assert shape([8, 9, 5, 6], [0, 0, 99], unknown, [1, -2, 1], **masks) == [-1, 5, 6]
    assert shape([8, 9, 5], unknown, unknown, unknown) == [-2]


def test_an_empty_bound_of_another_length_is_the_first_fault():
    assert culprit(av.plan, [4, 4], [0], [], [], ellipsis_mask=3) == "end"
    assert culprit(av.plan, [4, 4], [], [1], [1, 1]) == "end"
    assert culprit(av.infer, [4, 4], [0], [], [1], ellipsis_mask=3) == "ellipsis_mask"


def test_unknown_rank_is_inferred_as_cann_does_with_a_warning():
    for masks in ({"begin_mask": 1, "end_mask": 1}, {"ellipsis_mask": 1}):
        with pytest.warns(UserWarning, match="vector of length -2"):
            assert shape([-2], [0], [0], [1], **masks) == [0]
    with pytest.raises(av.CaseError, match="vector of length -2"):
        shape([-2], [0, 0], [1, 1], [1, 1])


def test_only_the_ellipsis_mask_minds_stray_bits():
    assert shape([4, 5], [1, 1], [3, 3], [1, 1], ellipsis_mask=4, new_axis_mask=-4, end_mask=-1) == [3, 4]
    for mask in (5, 12, -1):
        assert culprit(av.infer, [4, 5], [1, 1], [3, 3], [1, 1], ellipsis_mask=mask) == "ellipsis_mask"


def test_a_zero_stride_on_a_new_axis_passes_only_a_graphs_inference():
    request = ([4], [0], [0], [0])
    assert shape(*request, new_axis_mask=1) == [1, 4]
    assert culprit(av.plan, *request, new_axis_mask=1) == "strides"
    assert culprit(av.infer, *request, new_axis_mask=1, api="aclnn") == "strides"


@pytest.mark.parametrize(
    ("arguments", "keywords", "field"),
    [
        (([4, 4], [0, 0], [2, 2], [1]), {}, "strides"),
        (([4], [0], [0], [-1]), {"ellipsis_mask": 1, "shrink_axis_mask": 1}, "strides"),
        (([2] * 9, [0], [1], [1]), {}, "x"),
        (([4], 1, [2], [1]), {"begin_mask": 1}, "begin"),
    ],
)
def test_aclnn_rejects_what_a_graph_plans(arguments, keywords, field):
    assert av.plan(case(*arguments, **keywords)).block_dim == 1
    assert culprit(av.plan, *arguments, api="aclnn", **keywords) == field


def test_no_entries_copy_all_of_x():
    assert shape([2, 3], [], [], []) == [-2]
    assert shape([2, 3], [], [], [], api="aclnn") == [2, 3]
    assert av.plan(case([2, 3], [], [], [])).tiling_data["outputShape"] == (6,)


def test_aclnn_takes_any_out_of_one_element():
    request = ([4], [1], [2], [1])
    assert validate(case(*request, api="aclnn", y=[1, 1])).shape == (1,)
    assert culprit(av.plan, *request, y=[1, 1]) == "y"
    assert culprit(av.plan, *request, api="aclnn", y=[2]) == "y"


def test_float64_has_values_but_no_tiling():
    assert validate(case([4], [1], [3], [1], dtype="float64")).ranges == (range(1, 3),)
    assert culprit(av.plan, [4], [1], [3], [1], dtype="float64") == "x"


@pytest.mark.parametrize(
    ("arguments", "keywords", "field"),
    [
        (([4, 4], [0], [2], [1, 1]), {}, "strides"),
        (([4], [], [2], [1]), {}, "end"),
        (([4], [0], [2**31], [1]), {}, "end"),
        (([4], [0.5], [2], [1]), {}, "begin"),
        (([4], [0], [2], 1), {}, "strides"),
        (([4], [0], 1, [1]), {}, "end"),
        (([1] * 26, [0], [1], [1]), {}, "x"),
        (([4, -3], [0], [1], [1]), {}, "x"),
        (([4], [0], [1], [1]), {"dtype": "complex128"}, "x"),
        (([4], [0], [1], [1]), {"end_mask": 2**64}, "end_mask"),
    ],
)
def test_malformed_requests(arguments, keywords, field):
    assert culprit(validate, *arguments, **keywords) == field


@pytest.mark.parametrize(
    "keyword", ["starts", "ends", "axes", "steps", "dim", "axis", "start", "stop", "step", "length", "size", "offsets"]
)
def test_other_frameworks_keywords_are_shown_an_index(keyword):
    document = case([4, 8], [0], [1], [1]).to_dict() | {"attrs": {keyword: 1}}
    for call in (lambda: av.plan("StridedSlice", x=(4, 8), **{keyword: 1}), lambda: av.plan(document)):
        with pytest.raises(av.CaseError, match='index="') as caught:
            call()
        assert "Did you mean" not in str(caught.value)


@pytest.mark.parametrize(
    "original",
    [
        case([4, 6], [1, 0], [2, 0], [1, 2], y=[3], shrink_axis_mask=1, begin_mask=2, end_mask=2),
        case([4, 6], 1, [2], [1], y=[6], shrink_axis_mask=1),
        case([4, 6], [1], -1, [1], end_mask=1),
        case([4, 6], [1], [3], 1),
        case([-1, 6], [1], [3], [1]),
        case([4, 6], [9], [0], [1], shrink_axis_mask=1),
    ],
    ids=["stated output", "run-time begin", "end of unknown length", "run-time strides", "unknown size", "bad index"],
)
def test_changing_one_setting_keeps_the_lists_and_the_outputs(original):
    for change in ({"dtype": "int8"}, {"x": (10, 6)}):
        changed = av.case(original, **change)
        assert {**changed.inputs, "x": None} == {**original.inputs, "x": None}
        assert changed.attrs == original.attrs
        assert [y.shape for y in changed.outputs.values()] == [y.shape for y in original.outputs.values()]
    assert av.plan(original, x=(4, 6), index="[1:3]").outputs["y"].shape == (2, 6)
    assert av.case(original, index="[1:3]").inputs["end"] == Tensor((1,), "int32", value=(3,))


def test_a_new_index_keeps_the_values_of_x():
    document = case([2, 3], [0], [1], [1], y=[1, 3]).to_dict()
    document["inputs"]["x"]["value"] = [1, 2, 3, 4, 5, 6]
    assert av.run(document, index="[1, ::-2]")["y"].tolist() == [6, 4]
