import subprocess
import sys

import pytest

import ascendviz as av
from tests.representatives import representatives


def enter(explorer, **texts):
    for name, text in texts.items():
        explorer._fields[name].input.value = text


def click(explorer, **options):
    explorer._player._handle_custom_msg({"options": options}, [])


def message(explorer, name):
    return explorer._fields[name].message.value


def test_an_edit_redraws_and_hands_back_the_case():
    explorer = av.explore("BNTrainingReduce", "tiles")
    enter(explorer, chip="Ascend950PR_9589", x="32，65，56，56")
    assert explorer.plan.busy_cores == 33 and "33 of 64 cores" in explorer._player.markup
    assert explorer._fields["cores"].input.value == "64"
    assert explorer.code == "av.show('BNTrainingReduce', x=(32, 65, 56, 56), data_format='NCHW', view='tiles')"
    assert eval(explorer.code, {"av": av}).scene == explorer.view.scene


def test_a_typed_shape_gets_the_real_chip_and_a_toy_is_named():
    explorer = av.explore("MaxPoolGrad", "tiles")
    toy = explorer.case.platform
    enter(explorer, dtype="float16", strides="1")
    assert explorer.case.platform == toy and f"toy chip: {toy.cores} cores" in explorer.view.scene.title
    explorer = av.explore("MaxPoolGrad", "tiles")
    enter(explorer, x="1,64,28,28")
    assert (explorer.plan.tiling_key, explorer.plan.block_dim) == (256, 64) and "toy" not in explorer.view.scene.title


def test_a_chip_that_the_reader_chose_stays():
    toy = av.case("MaxPoolGrad").platform
    typed, passed = av.explore("MaxPoolGrad"), av.explore("MaxPoolGrad", cores=toy.cores)
    enter(typed, cores="3")
    enter(typed, cores=str(toy.cores))
    for explorer in (typed, passed, av.explore(av.case("MaxPoolGrad"))):
        enter(explorer, x="torch.Size([32, 64, 112, 112])")
        assert explorer.case.platform == toy


def test_each_operator_keeps_what_was_typed():
    explorer = av.explore("MaxPoolGrad", "ub")
    enter(explorer, x="8, 64, 28, 28", ksize="3,,")
    code = explorer.code
    explorer._operator.value = "StridedSlice"
    enter(explorer, x="9, 9, 9, 9")
    explorer._operator.value = "MaxPoolGrad"
    assert explorer.code == code and explorer._fields["ksize"].input.value == "3,," and message(explorer, "ksize")
    explorer._operator.value = "StridedSlice"
    assert explorer.case.inputs["x"].shape == (9, 9, 9, 9)


@pytest.mark.parametrize("index", ["[1:4, 2:", "[1:4, 99]", "[1, 2, 3]", "[::0]"])
def test_a_bad_index_keeps_its_text_and_its_blame(index):
    explorer = av.explore("StridedSlice", x=(6, 8), index="[1:4, 2:5]")
    enter(explorer, index=index)
    said = message(explorer, "index")
    enter(explorer, dtype="int8")
    explorer._fields["begin_mask"].bits.children[1].value = True
    assert said and [name for name in explorer._fields if message(explorer, name)] == ["index"]
    assert (explorer._fields["index"].input.value, message(explorer, "index")) == (index, said)
    assert explorer.plan.outputs["y"].shape == (3, 5) and explorer.plan.outputs["y"].dtype == "int8"
    enter(explorer, index="[1:4, 2:]")
    assert explorer.plan.outputs["y"].shape == (3, 6) and not message(explorer, "index")


@pytest.mark.parametrize(
    ("typed", "op", "words"),
    [
        ("MaxPoolGrad", "MaxPoolGrad", ""),
        ("strided_slice", "StridedSlice", ""),
        ("ｔｒａｉｎｉｎｇ reduce", "BNTrainingReduce", ""),
        ("silu", "Swish", "scale is 1"),
        ("aclnnMean", "ReduceMean", ""),
        ("gelu", "Gelu", "GeluV2"),
        ("argmax", "StridedSlice", "MaxPoolWithArgmax, MaxPoolWithArgmaxV3"),
        ("<nothing>", "StridedSlice", "&lt;nothing&gt;"),
    ],
)
def test_finding_an_operator(typed, op, words):
    explorer = av.explore("StridedSlice")
    explorer._operator.value = typed
    said = explorer._operator.message.value
    assert explorer.case.op == op and words in said and bool(words) == bool(said)


def test_a_mask_bit_moves_through_a_bad_value():
    explorer = av.explore("StridedSlice", x=(3, 4, 5), index="[..., 1:2, ::-1]")
    switches = explorer._fields["ellipsis_mask"].bits.children
    switches[2].value = True
    assert message(explorer, "ellipsis_mask") and [switch.value for switch in switches] == [True, False, True]
    switches[0].value = False
    assert explorer.case.attrs["ellipsis_mask"] == 4


def test_a_bad_value_shows_beside_its_control_and_keeps_the_picture():
    explorer = av.explore("MaxPoolGrad")
    picture, case = explorer._player.markup, explorer.case
    enter(explorer, strides="<b>0")
    assert "&lt;b&gt;0" in message(explorer, "strides") and not message(explorer, "x")
    assert (explorer._player.markup, explorer.case) == (picture, case)
    assert explorer._fields["strides"].input.value == "<b>0"
    enter(explorer, strides="1")
    assert not message(explorer, "strides") and explorer.case != case


def test_two_edits_that_are_only_good_together():
    explorer = av.explore("BNTrainingReduce", x=(2, 3, 4, 5))
    enter(explorer, data_format="NCDHW")
    assert message(explorer, "data_format")
    enter(explorer, x="2, 3, 4, 5, 6")
    assert explorer.case.inputs["x"].format == "NCDHW" and not message(explorer, "data_format")


def test_switches_and_index_text_follow_each_other():
    explorer = av.explore("StridedSlice", x=(6, 8), index="[1:4, 2:5]")
    explorer._fields["begin_mask"].bits.children[1].value = True
    assert explorer._fields["index"].input.value == "[1:4, :5]"
    enter(explorer, index="[1:4, 2:")
    assert message(explorer, "index")
    enter(explorer, index="[None, 2, ::-1]")
    assert [switch.value for switch in explorer._fields["shrink_axis_mask"].bits.children] == [False, True, False]
    assert explorer.plan.outputs["y"].shape == (1, 8)


@pytest.mark.parametrize("operator", representatives(), ids=lambda operator: operator.name)
def test_presets_and_every_view_open(operator):
    explorer = av.explore()
    explorer._operator.value = operator.name
    for index, preset in list(enumerate(operator.presets))[1::4]:  # test_legibility draws them all
        explorer._picker.value = index
        assert explorer.case == av.case(operator.name, **preset.settings)
    for _, view in explorer._tabs.options:
        explorer._tabs.value = view
        assert f"view={view!r}" in explorer.code and not explorer._message.value


def test_an_explorer_loads_only_its_own_operator():
    script = "import sys, ascendviz as av; av.explore('StridedSlice'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in modules if name.endswith(".definition")] == [
        "ascendviz.operators.strided_slice.definition"
    ]


def test_chinese_labels_and_messages():
    explorer = av.explore("BNTrainingReduce", "tiles", lang="zh")
    enter(explorer, cores="0")
    assert "应为" in message(explorer, "cores") and "各核" in explorer._player.markup
    assert explorer._fields["cores"].box.children[0].value == "核数"


def test_options_from_the_picture():
    explorer = av.explore("BNTrainingReduce", "tiles", x=(32, 65, 56, 56))
    click(explorer, element="31, 64, 0, 0", zoom="cells")
    assert "core 32" in explorer.view.scene.spots[explorer.view.scene.pinned].text
    click(explorer, element="99, 0, 0, 0")
    assert "an index into x" in explorer._message.value and explorer.view.scene.element == (31, 64, 0, 0)
    explorer._tabs.value = "pipeline"
    click(explorer, model={"load_rate": 32})
    assert 'data-cost="load_rate" value="32"' in explorer._player.markup and "'load_rate': 32" in explorer.code
