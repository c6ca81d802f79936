"""The why view prints a plan's own decisions."""

import pytest

import ascendviz as av
from ascendviz.core.text import speaking
from ascendviz.render.layout import lay_out
from ascendviz.scenes import why
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Label, Options
from tests import vectors
from tests.representatives import representatives

PRESETS = [
    pytest.param(operator.name, preset.settings, id=f"{operator.folder}-{preset.name}")
    for operator in representatives()
    if operator.tilings
    for preset in operator.presets
]


def squeezed(text):
    return "".join(str(text).replace(";", "").split())


def texts(scene, role):
    return [mark.text for mark in scene.marks if mark.role == role]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(("op", "settings"), PRESETS)
def test_each_step_frames_the_decision_that_it_tells(op, settings, lang):
    plan = av.plan(op, **settings)
    with speaking(lang):
        scene = why.draw(plan, Options())
        for step, decision in enumerate(plan.decisions):
            (frame,) = [mark.area for mark in scene.shown(step) if mark.role == "current"]
            inside = [
                mark
                for mark in scene.marks
                if mark.role in ("question", "working")
                and mark.point.panel == frame.panel
                and frame.y < mark.point.y < frame.y + frame.height
            ]
            assert squeezed("".join(m.text for m in inside)) == squeezed(decision.question + decision.working)
            assert str(decision.outcome) in scene.steps[step].caption
    assert texts(scene, "template") == [plan.template]
    assert sum(map(int, texts(scene, "key_term"))) == plan.tiling_key
    assert texts(scene, "key_field") == [getattr(field.label, lang) for field in plan.key_fields]
    layout = lay_out(scene, 1000)
    assert layout.width <= 1000
    assert layout.height < 700
    for mark in scene.marks:
        if isinstance(mark, Label) and mark.anchor == "start":
            assert mark.point.x + text_width(mark.text, mark.size, mono=mark.mono) <= scene.panels[0].width


def test_no_branch_is_a_dead_end():
    for vector in vectors.load("tiling")[::3]:
        if "error" not in vector["expect"]:
            questions = [decision for decision in av.plan(vector).decisions if decision.stage == "template"]
            branches = [decision for decision in questions if decision.answer is not None]
            assert all(decision.rules_out or decision.otherwise for decision in branches), vector["op"]


@pytest.mark.parametrize(
    ("op", "taken", "other", "named"),
    [
        ("MaxPoolGradWithArgmax", {"x": (2, 8, 8, 8)}, {"data_format": "NCHW"}, ["simt"]),
        ("StridedSlice", {"x": (400, 300), "index": "[::-1]"}, {"x": (4, 3)}, ["simt", "simt_big_shape"]),
        (
            "StridedSlice",
            {"x": (2**20, 2**13), "index": "[::-1]"},
            {"index": "[2::-1, :2]"},
            ["simt", "simt_big_shape"],
        ),
    ],
)
def test_the_other_answer_leads_where_the_picture_says(op, taken, other, named):
    scene = why.draw(av.plan(op, **taken), Options())
    assert texts(scene, "otherwise") == named and av.plan(op, **taken | other).template in named


def test_rejected_branches_name_the_other_templates():
    scene = why.draw(av.plan("BNTrainingReduce", x=(32, 8, 64, 64)), Options())
    assert texts(scene, "rejected") == [
        "empty_a",
        "small_r",
        "empty_r",
        "normal_tail_a",
        "group_tail_a",
        "deterministic_group_tail_a",
        "normal_tail_r",
        "deterministic_group_tail_r",
    ]
    assert scene.steps[scene.poster].formula == "tiling key = 1 + 0 + 4 + 0 = 5"


def test_the_terms_of_a_key_are_named_in_chinese():
    case = av.case("MaxPoolGradWithArgmax")
    with speaking("zh"):
        for shown in (str(av.plan(case).explain()), av.show(case, view="why")._markup()):
            assert "索引位宽" in shown and "index width" not in shown
