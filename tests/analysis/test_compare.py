import random
import tracemalloc
from math import inf, nan

import numpy as np
import pytest

import ascendviz as av
from ascendviz.analysis import blame, reference
from tests.representatives import representatives

WINDOWS = {"ksize": 3, "strides": 2, "padding": "SAME", "ub_bytes": 16384}
ARGMAX = av.case("MaxPoolGradWithArgmax", x=(1, 24, 24, 8), cores=4, **WINDOWS)
SEARCH = av.case("MaxPoolGrad", x=(1, 2, 43, 40), data_format="NCHW", cores=8, **WINDOWS)
RAGGED = av.case("MaxPoolGradWithArgmax", x=(1, 23, 23, 3), cores=4, **WINDOWS)
SLICE = av.case("StridedSlice", x=(24, 48), index="[1:23, 4:45]", cores=4, ub_bytes=9216)
THREADS = av.case("StridedSlice", x=(50, 4000), index="[::-1, ::40]", cores=4)
REDUCE = av.case("BNTrainingReduce", x=(2, 4, 10, 10), cores=4, ub_bytes=17408)
GROUPS = av.case("BNTrainingReduce", x=(6, 2, 5, 8), cores=4, ub_bytes=17408)
SLABS = av.case("BNTrainingReduce", x=(1, 4, 4, 250), data_format="NHWC", cores=4, ub_bytes=20480)
ADD = av.case("Add", x=(100, 103), tile_length=96, cores=8)


def places(tiles):
    return [(tile.core, tile.index) for tile in tiles]


@pytest.mark.parametrize(
    ("case", "fault", "expected"),
    [
        *((case, "skipped_tail", {"tails"}) for case in (ARGMAX, SEARCH, SLICE, THREADS, REDUCE, SLABS, ADD)),
        *((case, "missing_halo", {"borders", "missing_halo"}) for case in (ARGMAX, SEARCH)),
        *((case, "missing_range_check", {"borders", "missing_range_check"}) for case in (ARGMAX, SEARCH)),
        *((case, "unaligned_store", {"run_ends"}) for case in (RAGGED, SLICE, SLABS, ADD)),
    ],
    ids=lambda value: "+".join(sorted(value)) if isinstance(value, set) else getattr(value, "op", None),
)
def test_each_fault_gets_its_diagnosis(case, fault, expected):
    result = av.compare(case, av.simulate(case, fault=fault))
    assert not result.passed
    assert expected <= set(result.patterns)
    assert not {"missing_halo", "missing_range_check"} & set(result.patterns) - expected
    assert result.patterns[0] in expected or fault == "unaligned_store"


def test_the_report_names_the_tail_of_the_last_core():
    case = av.case("Add", x=(1000, 1003), tile_length=3136)
    report = str(av.compare(case, av.simulate(case, fault="skipped_tail", core=63)))
    assert "y fails by stat_rel_err" in report
    assert "Every wrong element is in the last tile of core 63, a tail." in report


@pytest.mark.parametrize(
    ("case", "fault"), [(ARGMAX, "missing_halo"), (SLICE, "unaligned_store"), (REDUCE, "skipped_tail")]
)
def test_a_fault_on_one_core(case, fault):
    result = av.compare(case, av.simulate(case, fault=fault, core=1))
    assert ("one_core" in result.patterns, result.cores) == (True, [1])


@pytest.mark.parametrize("case", [ARGMAX, SEARCH, SLICE, THREADS, ADD], ids=lambda case: case.op)
def test_scattered_errors_map_to_their_owners_and_show_no_pattern(case, monkeypatch):
    monkeypatch.setattr(reference, "BLOCK_SIZE", 97)  # so that blocks cut across tiles
    plan, y = av.plan(case), av.run(case)["y"]
    assert av.compare(case, {"y": y}, method="binary").passed
    spoiled = random.Random(6).sample(range(y.size), 40)
    y.flat[spoiled] += 50
    result, owners = av.compare(case, {"y": y}), places(map(plan.owner, spoiled))
    assert (places(result.tiles), result.patterns) == (sorted(set(owners)), [])
    counts = {(tile["core"], tile["index"]): tile["wrong"] for tile in result.to_dict()["outputs"]["y"]["tiles"]}
    assert counts == {owner: owners.count(owner) for owner in owners}


def test_a_wrong_sum_names_its_slab_and_cores():
    outputs = av.run(GROUPS)
    outputs["square_sum"][1] += 1000
    result = av.compare(GROUPS, outputs)
    assert (result.cores, result.patterns) == ([2, 3], ["one_slab"])
    assert result.tiles == [tile for core in (2, 3) for tile in av.plan(GROUPS).tiles(core)]
    assert "sum passes by stat_rel_err" in str(result)
    assert "slab 1 (square_sum[1]), from cores 2–3" in str(result)
    scene = result.show().scene
    (wrong,) = (mark.area for mark in scene.marks if mark.role == "wrong")
    assert wrong == next(spot.area for spot in scene.spots if spot.text.startswith("sum[1] "))
    assert scene.panels[1].title == "square_sum (2,)"


def verdict(method, actual, golden, dtype="float32"):
    """Compare 10,000 ones that start with these values."""
    a, g = (np.array([*side, *[1] * (10_000 - len(side))], dtype) for side in (actual, golden))
    result = av.compare("Add", {"y": a}, golden={"y": g}, x=a.shape, dtype=dtype, method=method)
    assert f"by {result.method}" in str(result)
    return result


@pytest.mark.parametrize(
    ("method", "passing", "failing"),
    [
        ("stat_rel_err", [1 + 9 * 2**-13], [1 + 11 * 2**-13]),
        ("stat_rel_err", [1 + 2**-14] * 10_000, [1 + 2**-12] * 10_000),
        ("mix_tolerance", [1.005] * 100, [1.005] * 101),
        ("mixed", [1.009], [1.011]),
        ("close", [9], [1.0002] * 2),
        ("close", [nan], [nan, inf]),
        ("cosine", [0] * 190, [0] * 210),
        ("binary", [1], [1 + 2**-23]),
    ],
)
def test_methods_at_their_thresholds(method, passing, failing):
    assert verdict(method, passing, []).passed
    assert not verdict(method, failing, []).passed
    assert verdict(method, failing, []).tiles


@pytest.mark.parametrize("method", ["stat_rel_err", "mix_tolerance"])
def test_nan_and_infinity_match_only_themselves(method):
    assert verdict(method, [nan, inf, -inf], [nan, inf, -inf]).passed
    for pair in ((nan, 1), (1, nan), (inf, -inf), (inf, nan)):
        assert not verdict(method, pair[:1], pair[1:]).passed


def test_the_dtype_and_the_operator_choose_figures_and_method():
    assert verdict(None, [1 + 2**-7], [], "float16").passed
    assert not verdict(None, [1 + 2**-6], [], "float16").passed
    assert verdict("cosine", [2], [], "int32").method == av.compare(SLICE, av.run(SLICE)).method == "binary"
    assert not verdict("binary", [0.0], [-0.0]).passed
    with pytest.raises(av.CaseError, match="Did you mean 'cosine'"):
        verdict("cosin", [], [])


def test_empty_tensors():
    empty = av.case(SLICE, index="[2:2]")
    assert av.compare(empty, {"y": np.zeros(0, np.float32)}).passed
    assert not av.compare(empty, {"y": np.zeros(1, np.float32)}).passed
    assert not av.compare(SLICE, {"y": np.zeros(0, np.float32)}).passed


def test_a_case_without_a_tiling_still_gets_a_verdict():
    outputs = av.run("MaxPoolWithArgmax")
    outputs["argmax"].flat[3] += 1
    result = av.compare("MaxPoolWithArgmax", outputs)
    assert (result.passed, result.tiles) == (False, [])
    assert "argmax fails by binary" in str(result)


def test_past_the_limit_on_tiles_no_pattern_is_claimed(monkeypatch):
    monkeypatch.setattr(blame, "MAX_TILES", 3)
    result = av.compare(ADD, av.run(ADD)["y"] + 1)
    assert (len(result.tiles), result.patterns) == (3, [])
    assert not result.to_dict()["outputs"]["y"]["all_tiles_named"]


def test_a_large_output_is_never_held_whole():
    x = np.zeros((2000, 8000), np.float32)
    y = np.zeros_like(x)
    y[::25] = 1
    tracemalloc.start()
    result = av.compare("Add", {"y": y}, {"x1": x, "x2": x}, x=x.shape, dtype="float32")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(result.cores) == 64
    assert peak < x.nbytes / 2


def test_the_picture_marks_each_wrong_element():
    y = av.run(SLICE)["y"]
    y[3, 5] = y[20, 40] = nan
    scene = av.compare(SLICE, {"y": y}, lang="zh").show().scene
    roles = [mark.role for mark in scene.shown(scene.poster)]
    assert (roles.count("wrong"), roles.count("wrong core"), len(scene.steps)) == (2, 2, 3)
    assert scene.title.startswith("y 未通过（binary）")


@pytest.mark.parametrize("operator", [each for each in representatives() if each.tilings], ids=lambda each: each.name)
def test_every_small_preset_is_compared_and_drawn(operator):
    for preset in operator.presets:
        case = av.case(operator.name, **preset.settings)
        if max(tensor.size for tensor in case.inputs.values()) < 20_000:
            name, array = next(iter(av.run(case).items()))
            array.flat[array.size - 1 :] = ~array.flat[-1:] if array.dtype == bool else 101
            result = av.compare(case, {name: array})
            assert result.passed == (not array.size) == (not result.tiles)
            roles = {mark.role for mark in result.show().scene.marks}
            assert ("wrong tile" in roles) == bool(array.size and result.plan.schedule.full_tile), preset.name


@pytest.mark.parametrize(("spoilt", "is_border"), [(slice(0, 16), True), (slice(200, 208), False)])
def test_a_few_wrong_elements_deep_in_a_tile_are_no_border(spoilt, is_border):
    case = av.case("RmsNorm", x=(10, 2048), chip="A2")
    actual = av.run(case)
    actual["y"][0, spoilt] += 100
    assert ("leading border" in str(av.compare(case, actual))) == is_border
