import warnings

import numpy as np
import pytest

import ascendviz as av

POOL = {"x": (8, 16, 56, 56), "ksize": 2, "data_format": "NCHW"}
STAND_IN = "What a 950 would do"


@pytest.mark.parametrize(
    ("name", "chip", "family", "cores", "cube_cores", "ub_bytes"),
    [
        *((name, "Ascend950PR_9589", "950", 64, 32, 253952) for name in (950, "950", "Ascend950", "ascend910_95")),
        *((name, "Ascend910B1", "A2", 48, 24, 196608) for name in ("A2", "Atlas A2", "atlas_a2", "Ａ２")),
        *((name, "Ascend910_9391", "A3", 48, 24, 196608) for name in ("A3", "910C", "ascend910_93")),
        ("Ascend910B3", "Ascend910B3", "A2", 40, 20, 196608),
        ("910b4-1", "Ascend910B4-1", "A2", 40, 20, 196608),
    ],
)
def test_a_name_gives_a_stated_variant(name, chip, family, cores, cube_cores, ub_bytes):
    platform = av.case("Add", chip=name).platform
    assert platform == av.Platform(chip=name) == av.Platform(cores, ub_bytes, chip)
    assert (platform.chip, platform.family.name, platform.cube_cores) == (chip, family, cube_cores)
    assert platform.memories["L0C"] == (262144 if family == "950" else 131072)
    assert chip in av.plan("Add", x=(64,), chip=name).explain()


@pytest.mark.parametrize("name", ["nonsense", "Atlas 200I/500 A2", "310B", "910B5", ""])
def test_other_names_are_refused(name):
    with pytest.raises(av.CaseError, match="Unknown chip"):
        av.Platform(chip=name)


@pytest.mark.parametrize("name", ["910B", "ascend910b"])
def test_910b_keeps_its_meaning_and_warns(name):
    with pytest.warns(UserWarning, match="910B1, 910B2, 910B3 or 910B4"):
        case = av.case("MaxPoolGrad", **POOL, chip=name)
    assert (case.platform.cores, case.platform.ub_bytes) == (30, 262144)
    assert "910B1, 910B2" in av.show(case).scene.subtitle


def test_another_family_is_told_first_everywhere():
    case = av.case("MaxPoolGradWithArgmax", **POOL, chip="910B3")
    with pytest.warns(UserWarning, match="what a 950 would do"):
        plan = av.plan(case)
    with pytest.warns(UserWarning, match="what a 950 would do"):
        sweep = av.sweep(case, ksize=range(2, 4))
    views = [av.show(case, view) for view in ("tiles", "why", "ub", "pipeline")]
    views += [sweep.view, av.diff(case, chip="950"), av.diff(av.case(case, chip="950"), chip="A2")]
    titles = [plan.explain(), repr(plan).removeprefix("<Plan "), plan.to_dict()["notice"]]
    assert all(title.startswith(STAND_IN) for title in [*titles, *(view.scene.title for view in views)])
    assert plan.findings[0].kind == "chip"


def test_no_core_is_blamed_for_a_dump_from_another_family():
    case = av.case("MaxPoolGradWithArgmax", **POOL, chip="910B3")
    inputs = av.sample_inputs(case)
    y = av.run(case, inputs)["y"] + np.float32(np.arange(56) == 3)
    report = av.compare(case, {"y": y}, inputs)
    assert (report.passed, report.cores, report.tiles) == (False, [], [])
    assert "what a 950 would do" in str(report) and report.show().scene.title.startswith(STAND_IN)
    assert av.compare(av.case(case, chip="950"), {"y": y}, inputs).cores


def test_a_plan_names_its_source_and_needs_no_notice_on_its_own_family():
    with warnings.catch_warnings(action="error"):
        plan = av.plan("StridedSlice", x=(8, 8), index="[::2]", chip="950DT_9581")
    assert plan.source == plan.to_dict()["source"] and "c41933244c31" in plan.source
    assert plan.source in plan.explain() and STAND_IN not in plan.explain()
