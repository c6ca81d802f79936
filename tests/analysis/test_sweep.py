import pytest

import ascendviz as av

LAYER = av.case("BNTrainingReduce", x=(32, 65, 56, 56))


def test_a_sweep_finds_the_cliff_and_the_nearest_full_sizes():
    sweep = av.sweep(LAYER, x={1: range(40, 130)})
    assert [(one.values, other.values) for one, other in sweep.cliffs] == [((64,), (65,)), ((128,), (129,))]
    assert [point.values for point in sweep.nearest_full(65)] == [(64,), (127,)]
    first = sweep.view.scene.steps[0]
    assert "x[1] = 65: normal_tail_r, key 4, 33 of 64 cores" in first.caption
    assert first.formula == "Nearest that use the chip better: x[1] = 64 (64/64); x[1] = 121 (61/64)"
    assert [mark.role for mark in sweep.view.scene.marks].count("cliff") == 2


def test_a_cliff_opens_the_comparison_of_its_two_cases():
    sweep = av.sweep(LAYER, x={1: range(60, 70)})
    (opens,) = [spot.opens for spot in sweep.view.scene.spots if "cliff" in spot.opens]
    sweep._open(opens)
    assert "⌈65 / 64⌉) = 2" in sweep._widget.children[1].markup
    assert "A beside B" in sweep._kept()["text/html"]
    sweep._open({"place": [0]})
    assert sweep._widget.children[1] is sweep.explorer
    assert sweep.explorer.case == sweep.case(60)


def test_a_line_of_a_map_opens_the_cases_on_its_two_sides():
    sweep = av.sweep(LAYER, x={1: [63, 64, 65], 0: [16, 32]})
    opened = {tuple(spot.opens["cliff"]) for spot in sweep.view.scene.spots if "cliff" in spot.opens}
    assert opened == {((1, 0), (2, 0)), ((1, 1), (2, 1))}


def test_each_point_is_the_plan_of_its_case():
    sweep = av.sweep("MaxPoolGradWithArgmax", x=(2, 16, 16, [1, 8, 64]), ksize=range(2, 20, 4))
    assert len(sweep.points) == 15
    for point in sweep.points:
        channels, window = point.values
        if window > 16:
            assert "does not fit" in str(point.error)
            continue
        plan = av.plan("MaxPoolGradWithArgmax", x=(2, 16, 16, channels), ksize=window)
        assert (point.template, point.busy_cores) == (plan.template, sum(map(bool, plan.tile_counts)))
        assert sweep.case(*point.values) == plan.case


@pytest.mark.parametrize(
    ("keywords", "read", "wanted"),
    [
        ({"x": {(2, 3): [7, 14]}}, lambda case: case.inputs["x"].shape, (32, 65, 14, 14)),
        ({"cores": range(8, 73, 8)}, lambda case: case.platform.cores, 72),
        ({"chip": ["950PR_9589", "950PR_950z"]}, lambda case: case.platform.cores, 8),
        (
            {"dtype": ["float32", "float16"], "cores": 4},
            lambda case: (case.inputs["x"].dtype, case.platform.cores),
            ("float16", 4),
        ),
        ({"x": (8, range(3, 5), 7, 7)}, lambda case: case.inputs["x"].shape, (8, 4, 7, 7)),
    ],
)
def test_ways_to_say_what_varies(keywords, read, wanted):
    sweep = av.sweep(LAYER, **keywords)
    assert read(sweep.case(*sweep.points[-1].values)) == wanted
    assert len([spot for spot in sweep.view.scene.spots if spot.opens]) == len(sweep.points) + len(sweep.cliffs)


def test_a_list_of_windows_varies_when_nothing_else_does():
    assert [p.values for p in av.sweep("MaxPoolGrad", x=(8, 56, 56, 64), ksize=[2, 3, 5]).points] == [(2,), (3,), (5,)]


def test_a_slice_sweeps_its_lists_or_its_text():
    case = av.case("StridedSlice", x=(4096, 128), dtype="float16", index="[:, ::2]")
    assert [point.tiling_key for point in av.sweep(case, strides={1: [2, 8]}).points] == [102, 200]
    assert [point.tiling_key for point in av.sweep(case, index=["[:, ::2]", "[:, ::8]"]).points] == [102, 200]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, "one or two things"),
        ({"x": (range(1, 3),) * 3 + (4,)}, "this has 3"),
        ({"x": {1: range(10**12)}}, "40,000 points"),
        ({"x": {7: range(3)}}, r"no x\[7\]"),
        ({"kernel": range(3)}, "Unknown keyword"),
    ],
)
def test_bad_sweeps_are_refused(keywords, words):
    with pytest.raises(av.CaseError, match=words):
        av.sweep(LAYER, **keywords)
