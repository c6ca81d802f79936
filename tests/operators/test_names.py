"""Finding an operator by any of its names, in Python and in a terminal."""

import json

import pytest

import ascendviz as av
from ascendviz.cli import main
from ascendviz.operators.names import called, other_names, search
from ascendviz.operators.registry import entries, operators


def refusal(name):
    with pytest.raises(av.CaseError) as raised:
        av.case(name)
    assert raised.value.field == "op"
    return raised.value.message


@pytest.mark.parametrize(
    ("word", "first"),
    [
        ("silu", "Swish"),
        ("nn.SiLU", "Swish"),
        ("aclnnGelu", "Gelu"),
        ("aclnnGeluGetWorkspaceSize", "Gelu"),
        ("torch.nn.GELU", "GeluV2"),
        ("F.relu", "Relu"),
        ("torch.mean", "ReduceMean"),
        ("Tensor.mean", "ReduceMean"),
        ("ｓｏｆｔｍａｘ", "SoftmaxV2"),
        ("matmul", "MatMulV3"),
        ("StridedSlcie", "StridedSlice"),
        ("aclnnRmsNrom", "RmsNorm"),
    ],
)
def test_the_operator_that_is_meant_comes_first(word, first):
    assert search(word)[0].name == first
    if word.lower() != first.lower():
        assert f"Did you mean {first!r}" in refusal(word).en


def test_every_name_finds_its_operator():
    for entry in entries():
        assert called(entry.name)[0] == entry
        assert all(entry in called(name) for name in other_names(entry))


def test_a_look_alike_comes_with_its_warning():
    message = refusal("F.gelu")
    assert message.en.endswith("'GeluV2' or 'Gelu'? Gelu is always the tanh form; PyTorch's default is GeluV2.")
    assert "tanh" in message.zh
    with pytest.raises(AttributeError, match=r"'Swish'.*only when scale is 1"):
        av.ops.silu  # noqa: B018


@pytest.mark.parametrize("name", ["Conv2D", "aclnnTopk", "a", "", "grad", "x" * 10**6], ids=range(6))
def test_an_error_never_lists_all(name):
    message = refusal(name).en
    assert sum(repr(entry.name) in message for entry in entries()) <= 3
    assert len(message) < 300


def listed(capsys, *words):
    assert main(["list", "--json", *words]) == 0
    return [json.loads(line)["op"] for line in capsys.readouterr().out.splitlines()]


def test_list_finds_by_name_kind_and_description(capsys):
    assert sorted(listed(capsys)) == sorted(entry.name for entry in entries())
    assert listed(capsys, "silu") == ["Swish", "SwishGrad"]
    assert set(listed(capsys, "reduce")) == {entry.name for entry in entries() if entry.framework == "reduce"}
    assert listed(capsys, "a2", "norm") == ["RmsNorm"]
    assert "Abs" in listed(capsys, "绝对值")


def test_list_warns_and_says_when_nothing_matches(capsys):
    assert main(["list", "gelu"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split()[:3] == ["Gelu", "activation", "elementwise"]
    assert lines[-1] == "Gelu is always the tanh form; PyTorch's default is GeluV2."
    assert main(["list", "conv2d", "--lang", "zh"]) == 1
    assert "没有与 'conv2d' 匹配的算子" in capsys.readouterr().err


def test_av_ops_offers_each_operator_under_the_name_on_its_page():
    assert {operator.folder for operator in operators()} <= set(dir(av.ops))
