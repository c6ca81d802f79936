"""The example of docs/adding_an_operator.md, registered in this process and installed as a package."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ascendviz as av
from ascendviz.extend import Access, Buffer, Grid, Runs
from tests.plan_checks import check_cover, check_links, check_record

DOCS = Path(__file__).parents[2] / "docs"


def blocks(language, page="adding_an_operator.md"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def operator(own_operators):
    names = {}
    exec(blocks("python")[0], names)
    return av.register(names["OPERATOR"])


@pytest.mark.parametrize("shape", [(10, 12), (2, 3, 100), (7,), (0, 4), (4, 0)])
def test_it_gets_plans_values_and_views(operator, shape):
    case = av.case("scale_rows", x=shape, residual=shape, alpha="0.5", cores=4, ub_bytes=1024)
    plan, inputs = av.plan(case), av.sample_inputs(case)
    for check in (check_record, check_cover, check_links):
        check(plan)
    right = 0.5 * inputs["x"] * inputs["scale"] + inputs["residual"]
    assert (av.simulate(case)["y"] == right).all() and (av.ops.scale_rows(**inputs, alpha=0.5) == right).all()
    for view in ("data", "chip", "tiles", "why", "ub", "pipeline"):
        assert "ScaleRows" in av.show(case, view).scene.title


def test_it_can_be_explored_swept_and_compared(operator):
    assert av.explore("ScaleRows", x=(4096, 7168), alpha=0.5).case.attrs == {"alpha": 0.5}
    sweep = av.sweep("ScaleRows", x=(64, [10_000, 11_000]))
    assert [point.template for point in sweep.points] == ["whole_rows", "split_rows"]
    case = av.case("ScaleRows")
    inputs, y = av.sample_inputs(case), av.run(case)["y"]
    assert list(inputs) == ["x", "scale"]
    y[5, 3] += 1
    assert av.compare(case, {"y": y}, inputs).tiles == [av.plan(case).owner((5, 3))]
    assert av.run("ScaleRows", {"x": np.float16([[1, 2]]), "scale": np.float16([3, 4])})["y"].tolist() == [[3, 8]]


def test_mistakes_are_named(operator):
    with pytest.raises(av.CaseError, match=r"x\.dtype is 'int8'"):
        av.plan("ScaleRows", x=(4, 4), dtype="int8")
    with pytest.raises(av.CaseError, match="one factor for each column"):
        av.plan("ScaleRows", x=(4, 4), scale=(5,))
    with pytest.raises(av.CaseError, match="built in"):
        av.register(replace(operator, name="strided_slice"))
    with pytest.raises(av.CaseError, match="tilings"):
        av.register(replace(operator, tilings=()))
    av.register(replace(operator, formula="again"))
    assert av.show("ScaleRows", "data").scene.steps[0].formula == "again"


def with_choice(operator, **changes):
    (tiling,) = operator.tilings
    changed = replace(tiling, tile=lambda case, trace: replace(tiling.tile(case, trace), **changes))
    return av.case(av.register(replace(operator, tilings=(changed,))).name)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"deal": Runs(Grid(row=(10, 1), column=(12, 12)), 8)}, "deal"),
        ({"block_dim": 2}, "block_dim"),
        ({"owned": "z"}, "owned"),
        ({"accesses": [Access("x", ("row", "column"))]}, "accesses"),
        ({"accesses": [Access("y", "row")]}, "dimensions"),
        ({"accesses": [Access("y", (10, "column"))]}, "combine"),
        ({"accesses": [Access("y", (10, "column"), combine="mean")]}, "combine"),
        ({"buffers": [Buffer("x", 32, memory="L3")]}, "memory"),
    ],
)
def test_a_slip_in_a_choice_is_named_when_it_is_planned(operator, changes, field):
    with pytest.raises(av.CaseError) as caught:
        av.plan(with_choice(operator, **changes))
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("buffers", "faults"),
    [
        ([Buffer("x", 256, 2), Buffer("y", 512)], []),
        ([Buffer("x", 256, 2), Buffer("y", 544)], ["The buffers take 1,056 B, but UB has 1,024 B."]),
        ([Buffer("x", 1024, stage="first"), Buffer("y", 1024, stage="second")], []),
        ([Buffer("a", 65_536, 2, memory="L0A")], ["The buffers take 131,072 B, but L0A has 65,536 B."]),
    ],
)
def test_buffers_that_overflow_give_a_finding(operator, buffers, faults):
    plan = av.plan(with_choice(operator, buffers=buffers), ub_bytes=1024)
    assert [finding.message.en for finding in plan.findings if finding.kind == "fault"] == faults


def test_the_default_animation_says_when_cores_share_a_result(operator):
    accesses = [Access("x", ("row", "column")), Access("y", ("row", 12), combine="sum")]
    case = with_choice(operator, deal=Runs(Grid(row=(10, 1), column=(12, 6)), 4), accesses=accesses, owned="x")
    captions = [step.caption for step in av.show(case, "data").scene.steps]
    assert captions[0].startswith("Core 0 makes y[0, 0]")
    assert any(caption.startswith("Core 0 and 1 other each make a part of y[2, 0]") for caption in captions)


def test_tiling_data_may_hold_numpys_numbers(operator):
    plan = av.plan(with_choice(operator, tiling_data={"rows": np.prod((2, 5))}))
    assert json.loads(json.dumps(plan.to_dict()))["tiling_data"] == {"rows": 10}


def test_both_languages_show_one_example():
    assert len(blocks("python")[0].splitlines()) <= 85
    english, chinese = (blocks("python", page)[0] for page in ("adding_an_operator.md", "adding_an_operator.zh.md"))
    assert english == chinese


def test_a_separate_package_offers_it(tmp_path):
    project, target = tmp_path / "project", tmp_path / "installed"
    project.mkdir()
    (project / "my_package.py").write_text(blocks("python")[0], encoding="utf-8")
    (project / "pyproject.toml").write_text(
        '[build-system]\nbuild-backend = "hatchling.build"\nrequires = []\n'
        '[tool.hatch.build]\ninclude = ["my_package.py"]\n'
        f'[project]\nname = "my-package"\nversion = "1"\n{blocks("toml")[0]}'
    )
    install = ["pip", "install", "-q", "--no-index", "--no-deps", "--no-build-isolation", "--target", target, project]
    subprocess.run([sys.executable, "-m", *install], check=True)
    path = os.pathsep.join([str(target), str(DOCS.parent)])
    command = [sys.executable, "-m", "ascendviz", "plan", "ScaleRows", "--x", "4096,64", "--alpha", "2", "--json"]
    found = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))
    assert (found["template"], found["block_dim"], found["tiling_data"]["tileRows"]) == ("whole_rows", 64, 64)
