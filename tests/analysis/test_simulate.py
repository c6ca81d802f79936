import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

import ascendviz as av
from ascendviz.analysis import progress
from ascendviz.analysis.machine import Machine
from ascendviz.core.schedule import Schedule
from ascendviz.core.tiles import Region
from tests import vectors
from tests.representatives import representatives

TILED = [operator for operator in representatives() if operator.tilings]
OVERLAPPING = {"x": (1, 24, 24, 8), "ksize": 3, "strides": 2, "padding": "SAME", "cores": 4, "ub_bytes": 8192}


def assert_same_bits(actual, expected):
    assert actual.keys() == expected.keys()
    for name, array in expected.items():
        assert (actual[name].shape, actual[name].dtype) == (array.shape, array.dtype)
        assert actual[name].tobytes() == array.tobytes(), name


@pytest.mark.parametrize(
    ("folder", "ub_sizes"),
    [
        ("max_pool_grad_with_argmax", (4096, 8192)),
        ("max_pool_grad", (5120, 8192)),
        ("strided_slice", (9216, 12288)),
        ("bn_training_reduce", (18432, 20480)),
    ],
)
def test_equals_run_on_every_value_vector(folder, ub_sizes):
    platforms = [{"cores": 1, "ub_bytes": ub_sizes[0]}, {"cores": 7, "ub_bytes": ub_sizes[0]}]
    platforms += [{"cores": 4, "ub_bytes": ub_sizes[1]}, {}]
    for vector in vectors.load("values", folder):
        expected = av.run(vector)
        for platform in platforms:
            assert_same_bits(av.simulate(vector, **platform), expected)


@pytest.mark.parametrize("operator", TILED, ids=lambda operator: operator.name)
def test_equals_run_on_every_small_preset(operator):
    cases = [av.case(operator.name, **preset.settings) for preset in operator.presets]
    largest, fewest = (250_000, 1) if operator.framework else (100_000, 6)  # a framework's operators have few presets
    small = [case for case in cases if max(tensor.size for tensor in case.inputs.values()) < largest]
    assert len(small) >= fewest
    for case in small:
        assert_same_bits(av.simulate(case), av.run(case))


@pytest.mark.parametrize("op", ["MaxPoolGradWithArgmax", "MaxPoolGrad"])
def test_pooling_equals_run_on_awkward_values(op):
    rng, values = random.Random(6), np.random.default_rng(6)
    for _ in range(60):
        sizes = [rng.randint(1, 3), rng.randint(5, 14), rng.randint(5, 14), rng.choice([1, 3, 9, 70])]
        layout = rng.choice(["NHWC", "NCHW"])
        case = av.case(
            op,
            x=sizes if layout == "NHWC" else [sizes[0], sizes[3], *sizes[1:3]],
            dtype=rng.choice(["float16", "bfloat16", "float32"]),
            ksize=(rng.randint(1, 5), rng.randint(1, 5)),
            strides=(rng.randint(1, 4), rng.randint(1, 4)),
            padding=rng.choice(["SAME", "VALID"]),
            data_format=layout,
            cores=rng.choice([3, 16]),
            ub_bytes=8192,
        )
        inputs = av.sample_inputs(case)
        for array in inputs.values():
            odd = [-1, 0, 5, 2**30] if array.dtype.kind == "i" else [np.nan, np.inf, -np.inf, 0.3, -0.0]
            array.flat[values.integers(array.size, size=9)] = values.choice(odd, 9)
        with warnings.catch_warnings(action="ignore"):  # about the improper indices
            assert_same_bits(av.simulate(case, inputs), av.run(case, inputs))


def test_slices_equal_numpy():
    rng = random.Random(6)
    for _ in range(80):
        shape = (*rng.choices([1, 3, 7, 40], k=rng.randint(0, 2)), rng.choice([5, 33, 130]))
        index = tuple(slice(rng.choice([None, 1]), None, rng.choice([1, 1, 2, -1, -3])) for _ in shape)
        x = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
        y = av.simulate(
            "StridedSlice", {"x": x}, x=shape, dtype="int32", index=index, cores=rng.choice([1, 5]), ub_bytes=10240
        )["y"]
        np.testing.assert_array_equal(y, x[index])


def test_an_index_that_arrives_at_run_time():
    case = av.case("StridedSlice", x=(5, 40), begin=(), end=(), strides=(1,), shrink_axis_mask=1)
    x = np.arange(200, dtype=np.float32).reshape(5, 40)
    np.testing.assert_array_equal(av.simulate(case, {"x": x, "begin": [3], "end": [4]})["y"], x[3])


@pytest.mark.parametrize("tensor", ["grad", "argmax"])
def test_a_plan_that_reads_too_little_gives_a_wrong_result(tensor, monkeypatch):
    plan, honest = av.plan("MaxPoolGradWithArgmax", **OVERLAPPING), Schedule.tile

    def one_row_short(*arguments):
        tile = honest(*arguments)
        reads = [Region(r.tensor, (r.box[0], r.box[1][r.tensor == tensor :], *r.box[2:])) for r in tile.reads]
        return replace(tile, reads=tuple(reads))

    inputs = av.sample_inputs(plan.case)
    monkeypatch.setattr(Schedule, "tile", one_row_short)
    assert not np.array_equal(Machine(plan).run(inputs)["y"], av.run(plan.case, inputs)["y"])


def test_faults_spoil_exactly_what_they_say():
    add = {"x": (100,), "dtype": "float32", "cores": 1, "tile_length": 32}
    for fault, lost in (("skipped_tail", range(96, 100)), ("unaligned_store", range(96, 100))):
        assert np.flatnonzero(np.isnan(av.simulate("Add", fault=fault, **add)["y"])).tolist() == list(lost)
    y = av.simulate("Add", fault="unaligned store", **add | {"x": (109,)})["y"]
    assert np.flatnonzero(np.isnan(y)).tolist() == list(range(104, 109))


def test_a_fault_without_effect_warns():
    with pytest.warns(UserWarning, match="changes nothing"):
        av.simulate("Add", x=(128,), cores=4, tile_length=32, fault="skipped_tail")


def test_an_operator_without_a_tiling_is_computed_whole():
    vector = vectors.load("values", "max_pool_with_argmax")[0]
    with pytest.warns(UserWarning, match="in one piece"):
        assert_same_bits(av.simulate(vector), av.run(vector))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"fault": "skiped_tail"}, "Did you mean 'skipped_tail'"),
        ({"fault": "missing_halo"}, "Add has no windows"),
        ({"core": 1}, "give fault too"),
        ({"fault": "skipped_tail", "core": 99}, "from 0 to 63"),
        ({"x": (2**40,)}, "bytes of arrays, and the limit is 2,147,483,648"),
        ({"x": (2**26,), "tile_length": 16}, "4,194,304 tiles, and the limit for a simulation is 2,097,152"),
    ],
)
def test_refusals_leave_plan_working(keywords, words):
    keywords = {"x": (64,)} | keywords
    with pytest.raises(av.CaseError, match=words):
        av.simulate("Add", **keywords)
    assert av.plan("Add", x=keywords["x"]).block_dim


def test_only_long_runs_show_progress(capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 1000)
    av.simulate("Add")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    av.simulate("Add")
    assert "Simulating tiles" in capsys.readouterr().err
