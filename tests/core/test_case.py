import json
import pickle

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.chips import CHIPS
from ascendviz.operators.registry import operators
from ascendviz.operators.short_form import python_line

# A case file as version 1 stores it. It must open whole in every later release.
STORED = """{"name": "stem", "op": "max_pool_grad_with_argmax", "version": 1, "api": "graph",
 "platform": {"cores": 64, "ub_bytes": 253952},
 "inputs": {"x": {"shape": [32, 112, 112, 64], "dtype": "float16", "format": "NHWC"},
            "grad": {"shape": [32, 56, 56, 64], "dtype": "float16"},
            "argmax": {"shape": [32, 56, 56, 64], "dtype": "int32"}},
 "outputs": {"y": {"shape": [32, 112, 112, 64], "dtype": "float16"}},
 "attrs": {"ksize": [1, 3, 3, 1], "strides": [1, 2, 2, 1], "padding": "SAME"}}"""
PRESETS = [(operator.name, preset) for operator in operators() for preset in operator.presets]


def stem(**changes):
    return json.loads(STORED) | changes


def test_a_stored_case_opens_whole():
    case = av.Case.from_dict(stem())
    assert case.to_dict() | {"api": "graph"} == stem()
    assert av.plan(case).tiling_key == 701


def test_cases_and_plans_are_values():
    plan = av.plan(stem())
    assert pickle.loads(pickle.dumps(plan)) == plan == av.plan(stem())
    assert len({plan.case, av.case(stem())}) == 1
    with pytest.raises(TypeError, match="read-only"):
        plan.case.attrs["padding"] = "VALID"


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"atrs": {}}, "atrs", "Did you mean 'attrs'"),
        ({"op": "MaxPoolGradArgmax"}, "op", "Did you mean 'MaxPoolGradWithArgmax'"),
        ({"attrs": {"ksizes": [1, 3, 3, 1]}}, "ksizes", "Did you mean 'ksize'"),
        ({"attrs": {}}, "ksize", "needs ksize"),
        ({"version": 2}, "version", "newer ascendviz"),
        ({"api": "aclnn"}, "api", "one of graph"),
        ({"platform": "950PR_95"}, "platform", "Ascend950PR_9589"),
        ({"platform": {"cores": 0}}, "cores", "from 1 to"),
        ({"platform": {"cores": 10**9}}, "cores", "from 1 to"),
        ({"platform": {"core": 4}}, "core", "Did you mean 'cores'"),
        ({"inputs": {"x": {"shape": [2.5], "dtype": "float16"}}}, "x", "whole numbers"),
        ({"inputs": {"x": {"shape": [2], "dtype": "float16", "value": [1]}}}, "x", "1 values"),
        ({"inputs": []}, "inputs", "an object"),
        ({"outputs": {"y": {"shape": [1], "dtype": "float16"}}}, "y", "the inputs give"),
    ],
)
def test_bad_cases_name_the_field_and_the_remedy(changes, field, words):
    with pytest.raises(av.CaseError, match=words) as caught:
        av.plan(stem(**changes))
    assert caught.value.field == field


@pytest.mark.parametrize(
    "shape",
    [
        "32,65,56,56",
        "[32, 65, 56, 56]",
        "３２，６５，５６，５６",
        "32x65x56x56",
        "32 65 56 56",
        np.array([32, 65, 56, 56]),
    ],
)
def test_shapes_as_people_type_them(shape):
    assert av.plan("bn_training_reduce", x=shape, dtype="FP32", data_format="nchw").busy_cores == 33


def test_an_array_is_not_taken_for_its_shape():
    with pytest.raises(av.CaseError, match=r"x=array\.shape"):
        av.run("BNTrainingReduce", x=np.zeros((2, 3, 4, 5), np.float16))


def test_the_short_form_takes_ir_names_too():
    assert av.case("MaxPoolGrad", x1=(1, 8, 8, 2), grad=(1, 4, 4, 2)) == av.case("MaxPoolGrad", x=(1, 8, 8, 2))
    assert av.case("MaxPoolGradWithArgmax", x=(1, 8, 8, 2), include_batch_in_index=True).attrs["include_batch_in_index"]
    for call, field in (
        (lambda: av.plan("MaxPoolGrad", x=(1, 8, 8, 2), grad=(1, 3, 3, 2)), "grad"),
        (lambda: av.plan("MaxPoolGrad"), "x"),
    ):
        with pytest.raises(av.CaseError) as caught:
            call()
        assert caught.value.field == field


def test_keywords_change_a_case():
    case = av.case(stem(), x=(8, 56, 56, 64), cores=8)
    assert (case.inputs["grad"].shape, case.attrs["padding"]) == ((8, 28, 28, 64), "SAME")
    assert (case.platform.cores, case.platform.ub_bytes) == (8, 253952)


def test_chips():
    assert {chip.cores for name, chip in CHIPS.items() if name.startswith("Ascend950")} == {8, 16, 56, 64, 72}
    assert av.plan(stem(platform="ascend950dt_95a1")).case.platform == av.Platform(72, 253952, "Ascend950DT_95A1")
    with pytest.warns(UserWarning, match="This is what a 950 would do"):
        plan = av.plan(stem(platform="Ascend910B3"))
    assert (plan.case.platform.cores, plan.findings[0].kind) == (40, "chip")


@pytest.mark.parametrize(("op", "preset"), PRESETS, ids=[f"{op}-{preset.name}" for op, preset in PRESETS])
def test_the_line_of_python_gives_the_case_again(op, preset):
    case = av.case(op, **preset.settings)
    assert eval(python_line(case, "case"), {"av": av}) == case
    assert av.case(json.loads(json.dumps(case.to_dict()))) == case
