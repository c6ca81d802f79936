import copy
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.harness import Harness, Stored, Tolerance


def added():
    inputs = {name: {"dtype": "float32", "value": value} for name, value in (("x1", [1, 2]), ("x2", [3, 4]))}
    return av.Case.from_dict({"op": "Add", "inputs": inputs, "outputs": {"y": {"shape": [2], "dtype": "float32"}}})


@pytest.mark.parametrize("change", [{"double_buffer": False}, {"dtype": "int32"}, {"x1": (2,)}, {"cores": 2}])
def test_a_changed_setting_keeps_values_and_outputs(change):
    assert av.run(added(), **change)["y"].tolist() == [4, 6]
    assert av.case(added(), **change).outputs["y"].dtype == change.get("dtype", "float32")


def test_a_new_shape_drops_only_what_depends_on_it():
    case = av.case(av.case(added(), double_buffer=False), x=(3,))
    assert (case.inputs["x2"].value, dict(case.outputs), case.attrs["double_buffer"]) == (None, {}, False)


def test_a_changed_setting_keeps_a_rows_layout_and_tolerances():
    stored = {"x": Stored((2, 1, 4, 4, 16), "float16", "NC1HWC0", "NHWC")}
    row = av.case("BNTrainingReduce", x=(2, 4, 4, 3), dtype="float16", data_format="NHWC", name="row")
    row = replace(row, harness=Harness(tolerances={"sum": Tolerance(0.5)}, stored=stored))
    case = av.case(row, dtype="float32")
    assert (case.name, case.inputs["x"].format, case.harness.tolerances) == ("row", "NHWC", {"sum": Tolerance(0.5)})
    assert case.harness.stored == {"x": stored["x"]._replace(dtype="float32")}
    assert av.case(row, x=(2, 4, 4, 17)).harness.stored == {}


def test_attributes_that_are_no_settings_are_kept():
    case = av.case("MaxPoolGradWithArgmax", x=(1, 4, 4, 1), include_batch_in_index=True)
    assert av.case(case, dtype="float16").attrs["include_batch_in_index"] is True
    assert av.case(case, include_batch_in_index=False).attrs["include_batch_in_index"] is False


@pytest.mark.parametrize("both", [{"x": (2,), "x1": (3,)}, {"x": (2,), "chip": "A2", "platform": "950"}])
def test_two_names_for_one_thing_are_refused(both):
    for case in ("Add", added()):
        with pytest.raises(av.CaseError, match="not both"):
            av.case(case, **both)


@pytest.mark.parametrize("text", ["260,096", "(4, 1,024)", "２６０，０９６", "1,000,000"])
def test_a_comma_inside_a_size_is_refused(text):
    with pytest.raises(av.CaseError, match="no comma inside a number"):
        av.case("Add", x=text)


def test_whole_numbers_of_any_type_are_taken():
    assert av.case("Add", x="4,128").inputs["x1"].shape == (4, 128)
    assert av.case("Add", x=np.array(8), cores=np.float32(4), ub_bytes="2e5").platform == av.Platform(4, 200_000)
    assert av.run(added(), max_bytes=4e9)["y"].tolist() == [4, 6]
    with pytest.raises(av.CaseError, match="whole number"):
        av.case("Add", cores=2.5)


@pytest.mark.parametrize("shapes", [[(8, 100), (16, 200)], [[8, 100], [16, 200]], ("8,100", "16x200")])
def test_a_list_of_shapes_sweeps_those_shapes(shapes):
    sweep = av.sweep("Add", x=shapes)
    assert [sweep.case(*point.values).inputs["x1"].shape for point in sweep.points] == [(8, 100), (16, 200)]
    assert "(16, 200)" in "".join(spot.text for spot in sweep.view.scene.spots)
    assert len(av.sweep("Add", x=([8, 100], [16, 200])).points) == 4


def test_a_plan_is_a_value():
    plan = av.plan("BNTrainingReduce", x=(32, 65, 56, 56))
    assert plan == pickle.loads(pickle.dumps(plan)) == copy.deepcopy(plan) != av.plan(plan, cores=4)
    assert len({plan, av.plan(plan.case)}) == 1


@pytest.mark.parametrize("call", ["av.plan('Add', x=(64,)).explain()", "cli.main(['plan', 'Add', '--x', '64'])"])
def test_planning_one_operator_loads_no_other(call):
    script = f"import sys, ascendviz as av; from ascendviz import cli; {call}; "
    script += "print([name for name in sys.modules if name.endswith('.definition')])"
    last_line = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1]
    assert last_line == "['ascendviz.operators.add.definition']"
