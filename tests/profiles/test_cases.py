"""From a row to a case."""

import random
from dataclasses import replace

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.platform import Platform
from ascendviz.operators.recovery import operator_for, plan_launch
from ascendviz.operators.registry import operators
from tests.profiles.tables import row, write


@pytest.fixture
def layer(tmp_path):
    def read(*cells, chip="950", **more):
        return av.profile(write(tmp_path / "a.csv", [row(*cells, **more)]), chip=chip).layers[0]

    return read


def cells_of(shape):
    return ",".join(map(str, shape))


def test_every_operator_recovers_its_own_presets():
    for operator in operators():
        if operator_for(operator.ir_name) is not operator:
            assert operator.is_teaching or not operator.tilings, operator.name
            continue
        for preset in operator.presets:
            case = av.case(operator.name, **preset.settings)
            outputs = av.infer(case)
            if any(tensor.size == 0 for tensor in (*case.inputs.values(), *outputs.values())):
                continue  # which a profiler cannot show
            given = [case.inputs.get(port.name) for port in operator.inputs]
            inputs = [tensor and replace(tensor, value=None) for tensor in given]
            plan, _ = plan_launch(operator, inputs, list(outputs.values()), Platform.of())
            assert [t.shape for t in plan.outputs.values()] == [t.shape for t in outputs.values()], preset


def test_blocks_stand_side_by_side_only_for_the_familys_own_tiling(layer):
    own = layer("RmsNorm", "4,3072;3072", "4,3072;4,1", blocks=4, y_dtypes="FLOAT16;FLOAT", chip="910B3")
    assert (own.planned_blocks, own.plan_label, own.case.platform.chip) == (4, None, "Ascend910B3")
    other = layer("Gelu", "4096,4096", "4096,4096", chip="910B3")
    assert (other.planned_blocks, str(other.plan_label), other.plan.block_dim) == (None, "What a 950 would do", 64)
    assert layer("Gelu", "4096,4096", "4096,4096").planned_blocks == 64
    assert layer("Gelu", "4096,4096", "4096,4096", blocks=1, chip=None).planned_blocks is None
    for relative in (layer("StridedSliceD", "4,4", "4,1"), layer("ReduceSumD", "4,8", "4")):
        assert relative.plan and relative.planned_blocks is None


@pytest.mark.parametrize(
    ("cells", "more", "attrs", "guessed"),
    [
        (("MatMulV3", "64,32;64,16", "32,16"), {}, {"transpose_x1": True, "transpose_x2": False}, {}),
        (("MatMulV3", "64,32;32,32;", "64,32"), {}, {"transpose_x1": False}, {"transpose_x2": True}),
        (("MatMulV3", "64,32;32,16;16", "64,16"), {"dtype": "FLOAT", "hf32": "YES"}, {"opImplMode": 64}, {}),
        (("SwiGlu", "8,64", "4,64"), {}, {"dim": -2}, {}),
        (
            ("SoftmaxV2", "8,64", "8,64"),
            {"y_dtypes": "FLOAT"},
            {"half_to_float": True},
            {"axes": (-1,), "deterministic_level": 0},
        ),
        (("Muls", "8", "8"), {}, {}, {"value": 1.0}),
        (("Slice", "8,25;2;2", "8"), {}, {}, {"index": "[:, 0]"}),
        (("ReduceSum", "64,64;1", "64"), {"x_dtypes": "FLOAT16;INT64"}, {"keep_dims": False}, {"axes": (1,)}),
        (("ReduceSum", "4,1,8;2", "1,1,8"), {"x_dtypes": "FLOAT16;INT32"}, {"keep_dims": True}, {}),
        (("BiasAddGrad", "2,3,5,7", "3"), {}, {"data_format": "NCHW"}, {}),
        (
            ("MaxPoolGrad", "2,8,55,55;2,8,27,27;2,8,27,27", "2,8,55,55"),
            {},
            {"ksize": (1, 1, 3, 3), "data_format": "NCHW"},
            {"ksize": (3, 3), "strides": (2, 2), "padding": "VALID"},
        ),
        (
            ("BNTrainingReduce", "2,8,8,8", "8;8"),
            {"dtype": "FLOAT"},
            {},
            {"data_format": "NCHW", "deterministic": False},
        ),
        (("BNTrainingReduce", "2,8,8,8", "8;8"), {"dtype": "FLOAT", "x_formats": "NHWC"}, {}, {"deterministic": False}),
    ],
)
def test_attributes_are_worked_out_and_guesses_are_marked(layer, cells, more, attrs, guessed):
    found = layer(*cells, **more)
    assert found.case, found.why_no_plan
    assert attrs.items() <= found.case.attrs.items() and found.guessed == guessed


@pytest.mark.parametrize(
    ("cells", "more", "reason"),
    [
        (("MatMulV2", "64,32;32,16", "64,16"), {}, "no tiling for MatMulV2"),
        (("gelu", "8", "8"), {}, "no tiling for gelu"),
        (("MatMulV3", "64,32;33,16", "64,16"), {}, "No attributes turn"),
        (("MatMulV3", "4,1024;192,64,16,16", "4,3072"), {"x_formats": "ND;FRACTAL_NZ"}, "FRACTAL_NZ"),
        (("Gelu", "8", "9"), {}, "its inputs give float16 [8]"),
        (("Gelu", "8;8", "8"), {}, "2 inputs"),
        (("Gelu", "8,x", "8"), {}, "not a shape"),
        (("Gelu", "8", "8"), {"dtype": "65535"}, "65535"),
        (("Gelu", "8", "8"), {"kind": "AI_CPU"}, "AI_CPU"),
    ],
)
def test_a_layer_with_no_plan_keeps_its_time_and_says_why(layer, cells, more, reason):
    found = layer(*cells, **more)
    assert (found.plan, found.duration_us) == (None, 10) and reason in str(found.why_no_plan)


def test_add_is_canns_own_and_an_empty_entry_is_a_scalar(layer):
    case = layer("Add", "4096;", "4096").case
    assert (case.op, case.inputs["x2"].shape) == ("math/add", ())


def test_guessed_slices_and_axes_give_numpys_shapes(layer):
    chance = random.Random(2)
    for _ in range(25):
        x = np.zeros([chance.randint(1, 5) for _ in range(chance.randint(1, 4))])
        y = x[tuple(chance.choice([0, slice(None), slice(None, None, -2)]) for _ in x.shape)]
        index = layer("StridedSliceD", cells_of(x.shape), cells_of(y.shape)).guessed["index"]
        assert av.infer("StridedSlice", x=x.shape, index=index)["y"].shape == y.shape
        axes = tuple(chance.sample(range(x.ndim), chance.randint(1, x.ndim)))
        y = x.sum(axes, keepdims=chance.random() < 0.5)
        case = layer("ReduceSum", f"{cells_of(x.shape)};{len(axes)}", cells_of(y.shape), x_dtypes="FLOAT16;INT64").case
        assert x.sum(case.inputs["axes"].value, keepdims=case.attrs["keep_dims"]).shape == y.shape


def test_rows_that_contradict_themselves_never_raise(tmp_path):
    chance = random.Random(3)

    def shapes(count):
        return ";".join(
            cells_of(chance.choices([-1, 0, 1, 2, 8, 10**18], k=chance.choice([0, 1, 2, 4, 9]))) for _ in range(count)
        )

    rows = [row(op.ir_name, shapes(len(op.inputs)), shapes(len(op.outputs))) for op in operators() for _ in range(12)]
    found = av.profile(write(tmp_path / "a.csv", rows))
    assert sum(layer.calls for layer in found.layers) == len(rows)
    assert all(bool(line["plan"]) != bool(line["why_no_plan"]) for line in (each.to_dict() for each in found.layers))
