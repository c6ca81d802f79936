"""MaxPoolGradWithArgmaxV3's plans, against CANN's answers and against plain loops."""

import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.pooling.geometry import WindowAxis
from ascendviz.operators.registry import lookup
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

OP = "MaxPoolGradWithArgmaxV3"
STEM, NHWC = {"ksize": 3, "strides": 2, "pads": 1}, {"data_format": "NHWC"}


@pytest.mark.parametrize("vector", load("tiling", "max_pool_grad_with_argmax_v3"), ids=lambda vector: vector["name"])
def test_vector(vector):
    check_vector(vector)


def random_plans(seed, count):
    chance = random.Random(seed)
    while count:
        layout, largest = chance.choice(("NCHW", "NCHW", "NHWC")), chance.choice((1, 3, 3, 4, 4, 20))
        sides = [chance.randint(1, 9) if layout == "NHWC" else chance.randint(12, 28) for _ in "hw"]
        ksize = [chance.randint(max(1, largest - 4), largest) for _ in "hw"]
        images, channels = chance.randint(1, 2), chance.choice((1, 2, 3) if layout == "NCHW" else (1, 3, 12, 40))
        settings = {
            "x": (images, *sides, channels) if layout == "NHWC" else (images, channels, *sides),
            "dtype": chance.choice(("float16", "float32")),
            "index_dtype": chance.choice(("int32", "int64")),
            "ksize": ksize,
            "strides": [chance.choice((1, 1, 1, 2, 3, 5)) for _ in "hw"],
            "pads": [chance.randint(0, taps // 2) for taps in ksize],
            "dilation": [chance.choice((1, 1, 2, 3)) for _ in "hw"],
            "ceil_mode": chance.random() < 0.5,
            "data_format": layout,
            "cores": chance.choice((1, 3, 7)),
            "ub_bytes": chance.choice((2048, 4096, 8192, 253_952)),
        }
        try:
            case = av.case(OP, **settings)
        except av.CaseError as error:
            assert error.field == "ksize"
        else:
            yield av.plan(case)
            count -= 1


@pytest.mark.filterwarnings("ignore:Dropped")  # dilation can leave a window with no tap
def test_tiles_cover_y_and_add_up_to_the_whole_result():
    seen = set()
    for plan in random_plans(seed=0, count=90):
        check_record(plan)
        check_cover(plan)
        check_links(plan, samples=2)
        assert all((buffer.data_bytes or 0) <= buffer.bytes for buffer in plan.buffers)
        np.testing.assert_array_equal(av.simulate(plan.case)["y"], av.run(plan.case)["y"])
        seen.add(plan.template)
    assert seen == {template.name for template in lookup(OP).templates}


def test_closed_forms_hold_with_padding_dilation_and_overhang():
    chance = random.Random(1)
    for _ in range(3000):
        size, taps, stride, dilation, length = (chance.randint(1, most) for most in (30, 6, 7, 4, 9))
        pad = chance.randint(0, taps // 2)
        axis = WindowAxis.padded(size, taps, stride, pad, dilation, chance.random() < 0.5)
        if axis.count < 1:
            continue
        read = [[i * stride - pad + tap * dilation for tap in range(taps)] for i in range(axis.count)]
        assert [list(axis.taps(i)) for i in range(axis.count)] == [[c for c in its if 0 <= c < size] for its in read]
        pieces = [range(start, min(size, start + length)) for start in range(0, size, length)]
        touching = [[i for i, its in enumerate(read) if its[0] <= p[-1] and its[-1] >= p[0]] for p in pieces]
        assert [list(axis.windows(piece)) for piece in pieces] == touching
        assert (axis.fullest(length), axis.loads(length)) == (max(map(len, touching)), sum(map(len, touching)))


@pytest.mark.parametrize(
    ("quirk", "settings", "mended"),
    [
        ("key_without_kernel", {"x": (8, 28, 28, 1), "dtype": "float16", **STEM, **NHWC}, {"x": (64, 28, 28, 1)}),
        ("dilation_ignored", {"x": (1, 64, 34, 34), "dilation": 2}, {"x": (1, 64, 30, 30)}),
        ("dilation_ignored", {"x": (1, 8, 8, 64), "dilation": 3, **NHWC}, {"x": (64, 8, 8, 64)}),
        (
            "ub_overflow",
            {"x": (1, 32, 32, 64), "dtype": "float16", "ksize": 19, "strides": 1, "pads": 9, **NHWC},
            {"strides": 2},
        ),
        ("scalar_cuts_plane", {"x": (1, 1, 128, 128), "ksize": 128}, {"x": (1, 1, 64, 64), "ksize": 64}),
        (
            "scalar_wrong_windows",
            {"x": (1, 1, 201, 40000), "ksize": (200, 800), "strides": (1, 8)},
            {"x": (1, 1, 200, 40000)},
        ),
        ("scalar_lone_plane", {"x": (1, 1, 64, 64), "ksize": 64}, {"x": (1, 64, 64, 64)}),
        ("ceil_mode_free_cut", {"x": (1, 2, 41, 41), "ceil_mode": True}, {"ceil_mode": False}),
    ],
)
def test_a_quirk_is_reported_where_it_bites(quirk, settings, mended):
    assert quirk in {finding.quirk for finding in av.plan(OP, **settings).findings}
    assert quirk not in {finding.quirk for finding in av.plan(OP, **settings | mended).findings}


def test_kernels_that_load_other_windows_than_they_need_count_those():
    scalar = av.plan(OP, x=(1, 1, 201, 40000), ksize=(200, 800), strides=(1, 8))
    assert scalar.owner(0).bytes_in == 2 * -(-(15872 + 799) // 8) * (4 + 4)
    dilated = av.plan(OP, x=(1, 8, 8, 64), dilation=3, **NHWC).owner((0, 3, 3, 0))
    assert [read.size for read in dilated.reads] == [4 * 32] * 2  # four windows span it, but the kernel loads one
    assert dilated.bytes_in == 32 * (4 + 4)


@pytest.mark.parametrize(
    ("field", "section", "changes"),
    [
        ("pads", "attrs", {"pads": [-1, 0]}),
        ("dtype", "attrs", {"dtype": 9}),
        ("grad", "inputs", {"grad": {"shape": [1, 1, 2, 2], "dtype": "float16"}}),
        ("grad", "inputs", {name: {"shape": [1, 1, 2, 2, 1], "dtype": "int32"} for name in ("grad", "argmax")}),
    ],
)
def test_what_cann_forgets_to_check_is_refused(field, section, changes):
    document = av.case(OP, x=(1, 1, 4, 4)).to_dict()
    document[section] |= changes
    with pytest.raises(av.CaseError) as caught:
        av.plan(document)
    assert caught.value.field == field


@pytest.mark.parametrize(("ksize", "least"), [(1, 1032), (16, 256)])
def test_too_little_ub_is_refused_with_the_least_that_works(ksize, least):
    av.plan(OP, x=(1, 1, 16, 16), ksize=ksize, ub_bytes=least)
    with pytest.raises(av.CaseError, match=f"at least {least:,}"):
        av.plan(OP, x=(1, 1, 16, 16), ksize=ksize, ub_bytes=least - 1)


def test_the_probes_reach_every_key():
    tiling = lookup(OP).tilings[0]
    keys = {av.plan(OP, **settings).tiling_key for settings in tiling.probes()}
    assert keys == {key for template in tiling.templates for key in template.keys}
