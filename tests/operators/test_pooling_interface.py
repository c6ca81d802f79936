"""The pooling operators' short form, shape inference and messages."""

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.max_pool_grad_with_argmax import rules
from ascendviz.operators.short_form import python_line, settings_of

OPS = ("MaxPoolGradWithArgmax", "MaxPoolGrad", "MaxPoolWithArgmax")


def refusal(call, *arguments, **keywords):
    with pytest.raises(av.CaseError) as caught:
        call(*arguments, **keywords)
    return caught.value


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize(("layout", "stored"), [("NHWC", (1, 3, 2, 1)), ("nchw", (1, 1, 3, 2))])
def test_a_window_can_be_written_in_several_ways(op, layout, stored):
    cases = {av.case(op, x=(2, 9, 9, 9), ksize=ksize, data_format=layout) for ksize in ((3, 2), "3x2", stored)}
    (case,) = cases
    assert case.attrs["ksize"] == case.attrs["strides"] == stored
    assert settings_of(case)["ksize"] == (3, 2)
    assert av.case(op, **settings_of(case)) == case
    assert "ksize=(3, 2)" in python_line(case)


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize(
    ("keywords", "field", "words"),
    [
        ({"ksize": 9}, "ksize", "9 × 9 window does not fit in the 4 × 4 image"),
        ({"ksize": 0}, "ksize", "ksize is 0"),
        ({"ksize": (1, 2, 3)}, "ksize", "(h, w)"),
        ({"ksize": (1, 2, 2, 1), "data_format": "NCHW"}, "ksize", "[1, 1, h, w] for NCHW"),
        ({"strides": (1, -1)}, "strides", "positive"),
        ({"padding": "FULL"}, "padding", "VALID, SAME"),
        ({"data_format": "NDHWC"}, "data_format", "NHWC, NCHW"),
        ({"dtype": "int8"}, "dtype", "float16"),
        ({"x": (4, 4)}, "x", "4 sizes"),
        ({"x": (1, 0, 4, 1)}, "x", "at least 1"),
        ({"xs": (1, 4, 4, 1)}, "xs", "Did you mean 'x'"),
    ],
)
def test_the_short_form_names_the_keyword_at_fault(op, keywords, field, words):
    error = refusal(av.infer, op, **{"x": (1, 4, 4, 1), "strides": 1} | keywords)
    assert error.field == field
    assert words in error.message.en


def test_max_pool_grad_accepts_a_window_that_leaves_grad_empty():
    plan = av.plan("MaxPoolGrad", x=(1, 2, 8, 1), ksize=(3, 2), strides=2)
    assert plan.case.inputs["grad"].shape == (1, 0, 4, 1)
    assert plan.owner(0).reads == ()


@pytest.mark.parametrize(("op", "image"), [("MaxPoolGradWithArgmax", "x"), ("MaxPoolGrad", "x1")])
@pytest.mark.parametrize(
    ("shape", "grad", "inferred"),
    [
        ([1, 4, 4, 1], [1, -1, 2, 1], (-1, -1, -1, -1)),
        ([1, 4, 4, 1], [-2], (1, 4, 4, 1)),
        ([-2], [1, 2, 2, 1], (-2,)),
        ([-2], [-1, 2, 2, 1], (-1,)),
    ],
)
def test_unknown_sizes_infer_but_do_not_plan(op, image, shape, grad, inferred):
    document = av.case(op, x=(1, 4, 4, 1)).to_dict()
    document["inputs"][image]["shape"], document["inputs"]["grad"]["shape"] = shape, grad
    assert av.infer(document)["y"].shape == inferred
    assert "av.infer" in refusal(av.plan, document).message.en


def test_the_forward_pass_infers_each_size_alone():
    outputs = av.infer("MaxPoolWithArgmax", x=(-1, 7, -1, 3), ksize=3, strides=2, index_dtype="int32")
    assert [(t.shape, t.dtype) for t in outputs.values()] == [((-1, 3, -1, 3), "float32"), ((-1, 3, -1, 3), "int32")]
    assert av.infer("MaxPoolWithArgmax", x=[-2])["argmax"].shape == (-2,)


def test_batch_in_index_plans_as_in_cann_but_is_not_computed():
    document = av.case("MaxPoolGradWithArgmax", x=(2, 4, 4, 1)).to_dict()
    usual = av.plan(document)
    document["attrs"]["include_batch_in_index"] = True
    plan = av.plan(document)
    assert plan.tiling_data == usual.tiling_data
    assert "batch_in_index_ignored" in {finding.quirk for finding in plan.findings}
    assert refusal(rules.validate, plan.case).field == "include_batch_in_index"


def test_a_rejection_tells_the_quirk_behind_it():
    document = av.case("MaxPoolGradWithArgmax", x=(1, 4, 4, 1)).to_dict()
    document["attrs"]["data_format"] = "nhwc"
    error = refusal(av.plan, document)
    assert (error.field, "data_format" in error.message.en) == ("ksize", True)

    document = av.case("MaxPoolGrad", x=(1, 4, 4, 1), padding="SAME").to_dict()
    document["inputs"]["x2"] = document["inputs"]["grad"] = document["inputs"]["x1"]
    error = refusal(av.plan, document)
    assert (error.field, "bad padding" in error.message.en) == ("grad", True)


def test_av_ops_takes_lower_case_choices_and_numpy_numbers():
    x = np.float32([[1, 5, 2], [7, 0, 3], [4, 8, 6]]).reshape(1, 1, 3, 3)
    window = {"ksize": np.array(2), "strides": np.array([2, 2]), "padding": "same", "data_format": "nchw"}
    y, argmax = av.ops.max_pool_with_argmax(x, **window)
    assert (y.ravel().tolist(), argmax.ravel().tolist()) == ([7, 3, 8, 6], [3, 5, 7, 8])
    winners = [0, 0, 0, 7, 0, 3, 0, 8, 6]
    assert av.ops.max_pool_grad_with_argmax(x, y, argmax, **window).ravel().tolist() == winners
    assert av.ops.max_pool_grad(x, y, y, **window).ravel().tolist() == winners
    for op in OPS:
        assert av.case(op, x=x.shape, **window).attrs["ksize"] == (1, 1, 2, 2)


@pytest.mark.parametrize("name", [name for name in av.ops.__all__ if name.startswith("argmax_")])
@pytest.mark.parametrize("layout", ["nchw", " nhwc"])
def test_index_converters_take_lower_case_layouts(name, layout):
    convert, argmax = getattr(av.ops, name), np.arange(16).reshape(2, 2, 2, 2) % 8
    assert (convert(argmax, (2, 2, 2, 2), layout) == convert(argmax, (2, 2, 2, 2), layout.strip().upper())).all()
    assert refusal(convert, argmax, (2, 2, 2, 2), "chwn").field == "data_format"


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize(("name", "value"), [("padding", "valid"), ("data_format", "nchw")])
def test_a_graph_case_is_spelt_as_cann_spells_it(op, name, value):
    document = av.case(op, x=(1, 1, 4, 4), data_format="NCHW").to_dict()
    document["attrs"][name] = value
    assert refusal(av.run, document).field == name


@pytest.mark.parametrize(
    ("one", "other"), [("x", "x1"), ("ksize", "kernel_size"), ("ksize", "pool_size"), ("strides", "stride")]
)
def test_two_names_for_one_setting_mean_the_same_and_exclude_each_other(one, other):
    value, rest = (1, 3, 3, 1), {} if one == "x" else {"x": (1, 9, 9, 1)}
    assert av.case("MaxPoolGrad", **rest, **{one: value}) == av.case("MaxPoolGrad", **rest, **{other: value})
    assert "not both" in refusal(av.case, "MaxPoolGrad", **rest, **{one: value, other: value}).message.en


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize(
    ("keyword", "words"),
    [
        ("pads", "odd cell at the end"),
        ("auto_pad", "SAME_UPPER"),
        ("dilation", "no dilation"),
        ("dilations", "no dilation"),
        ("ceil_mode", "no ceil_mode"),
        ("kernel_shape", "defaults to 1 in ONNX"),
        ("return_indices", "argmax_from_pytorch"),
        ("output_dtype", "index_dtype, not dtype"),
    ],
)
def test_another_frameworks_keyword_gets_a_hint_and_no_guess(op, keyword, words):
    error = refusal(av.case, op, x=(1, 4, 4, 1), **{keyword: 1})
    assert error.field == keyword
    assert words in error.message.en and "Did you mean" not in error.message.en


def test_dropped_indices_are_reported_at_the_callers_line():
    case = av.case("MaxPoolGradWithArgmax", x=(1, 2, 2, 1))
    inputs = av.sample_inputs(case) | {"argmax": np.int32([[[[9]]]])}
    with pytest.warns(UserWarning, match="Dropped 1") as caught:
        av.run(case, inputs)
        av.ops.max_pool_grad_with_argmax(**inputs, ksize=2)
    assert [warning.filename for warning in caught] == [__file__] * 2
