"""Index text and masks, in both directions, against NumPy."""

import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.short_form import as_case, python_line, settings_of
from ascendviz.operators.strided_slice.index_text import index_to_masks, masks_to_index
from ascendviz.operators.strided_slice.rules import validate
from tests.vectors import load


def picked(x, **settings):
    selection = validate(as_case("StridedSlice", x=x.shape, **settings))
    return x[np.ix_(*(np.array(span, int) for span in selection.ranges))].reshape(selection.shape)


def as_numpy_reads(text):
    """Python's own parser is the independent answer; the text is ours."""
    return eval(f"np.s_{text}", {"np": np})


def random_index(rng, shape):
    def bound():
        return rng.choice([None, rng.randint(-8, 8)])

    items = [
        rng.randrange(-size, size) if rng.random() < 0.3 else slice(bound(), bound(), rng.choice([None, 1, 2, -1, -3]))
        for size in shape
    ]
    start = rng.randint(0, len(items))
    if rng.random() < 0.5:
        items[start : rng.randint(start, len(items))] = [...]
    else:
        del items[start:]
    for _ in range(rng.randint(0, 2)):
        items.insert(rng.randint(0, len(items)), None)
    return tuple(items)


def test_index_to_masks_and_back_pick_what_numpy_picks():
    rng = random.Random(0)
    for _ in range(600):
        shape = [rng.randint(1, 6) for _ in range(rng.randint(0, 4))]
        x, index = np.arange(np.prod(shape, dtype=int)).reshape(shape), random_index(rng, shape)
        spelled = index_to_masks(index)
        text = masks_to_index(**spelled)
        for found in (picked(x, **spelled), picked(x, index=index), picked(x, index=text), x[as_numpy_reads(text)]):
            np.testing.assert_array_equal(found, x[index], strict=True)
        assert index_to_masks(text) == spelled


def test_masks_to_index_gives_tensorflows_results():
    for vector in load("values", "strided_slice"):
        inputs, y = vector["inputs"], vector["expect"]["outputs"]["y"]
        text = masks_to_index(*(inputs[name]["value"] for name in ("begin", "end", "strides")), **vector["attrs"])
        found = np.reshape(inputs["x"]["value"], inputs["x"]["shape"])[as_numpy_reads(text)]
        assert (list(found.shape), found.ravel().tolist()) == (y["shape"], y["value"])


@pytest.mark.parametrize(
    "text",
    [
        "x[..., None, 1:, -2]",
        "y = self.x[...,None,1:,-2,]",
        " ..., np.newaxis, 1::, - 2 ",
        "np.s_[Ellipsis, newaxis, 1:None:1, -2]",
        "[(..., tf.newaxis, +1:, -2)]",
        "【…，None，１：，−２】",
        "ｘ［。。。、none、1：、－2］",
        "[……，None，\n1:，-2]",
        np.s_[..., np.newaxis, np.int32(1) :, np.int64(-2)],
    ],
)
def test_spellings(text):
    assert masks_to_index(**index_to_masks(text)) == "[..., None, 1:, -2]"


@pytest.mark.parametrize("text", ["", "[]", "x[()]", (), ...])
def test_no_entries_take_everything(text):
    assert av.infer("StridedSlice", x=(2, 3), index=text)["y"].shape == (2, 3)


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("[1:2:3:4]", "Entry 0"),
        ("[:, 1.5]", "Entry 1"),
        ("[1,,2]", "Entry 1"),
        ("[1, 2", "lacks the bracket ']'"),
        ("x[1:, (2]", r"lacks the bracket '\)'"),
        ("1, 2]", r"lacks the bracket '\['"),
        ("x[0][1]", "Entry 0"),
        ("[[0, 1]]", "Lists"),
        ("[n - 1]", "arithmetic"),
        ("[::0]", "step 0"),
        ("[..., ...]", "at most one"),
        ("0," * 65, "at most 64"),
        ("1" * 5000, "characters"),
        ([0, 1], "Lists"),
        (np.array([0, 1]), "Lists"),
        (np.s_[:, True], "Entry 1"),
        (np.s_[:2.0], "Entry 0"),
    ],
)
def test_bad_index_names_its_cause(index, cause):
    with pytest.raises(av.CaseError, match=cause) as caught:
        index_to_masks(index)
    assert caught.value.field == "index"


def test_the_short_form_keeps_text_and_masks_in_step():
    case = as_case("StridedSlice", x=(4, 6), index="[1:3, 2]")
    assert settings_of(as_case(case, begin_mask=3))["index"] == "[:3, 2]"
    assert settings_of(as_case(case, index=np.s_[..., ::-1]))["end_mask"] == 2
    assert python_line(case) == "av.plan('StridedSlice', x=(4, 6), index='[1:3, 2]')"
    stray = as_case(case, end_mask=8)
    assert "end_mask=8" in python_line(stray)


def test_lists_that_are_left_out_mean_what_they_do_in_numpy():
    x = np.arange(24).reshape(4, 6)
    np.testing.assert_array_equal(picked(x), x)
    np.testing.assert_array_equal(picked(x, strides=(-1, 2)), x[::-1, ::2])
    np.testing.assert_array_equal(picked(x, begin=(1, 2)), x[1:, 2:])
    np.testing.assert_array_equal(picked(x, begin=1, end=3), x[1:3])
    with pytest.raises(av.CaseError, match="give begin and end"):
        picked(x, end_mask=1)
