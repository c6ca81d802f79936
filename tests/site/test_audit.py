import json
import random

import pytest

from ascendviz.cli import main
from ascendviz.site.audit import dtypes
from ascendviz.site.audit.findings import RULES
from tests.site.repository import BARS, ROWS, faulty, op_list, parameters, row, small, snapshot, with_bars, write

LIST = "docs/zh/op_list.md"
README = {"shape/a/README.md": "# A\n"}


@pytest.fixture
def root(tmp_path):
    return faulty(tmp_path)


@pytest.fixture
def audit(capsys):
    def run(root, *options):
        status = main(["audit", str(root), "--json", *map(str, options)])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def rules_of(result):
    return [finding["rule"] for finding in result[1]]


def line_of(index):
    return op_list(ROWS[:index]).count("\n") - 1


def test_each_fault_is_found_at_its_line_and_nothing_is_written(root, audit):
    before = snapshot(root)
    status, findings = audit(root)
    assert status == 1
    assert [(finding["rule"], finding["dir"], finding["line"]) for finding in findings] == [
        ("no_row", "shape/strided_slice", None),
        ("no_row", "shape/unlisted", None),
        ("no_readme", "shape/strided_slice", None),
        ("dead_link", "shape/gone", line_of(6)),
        ("link_to_directory", "shape/folder", line_of(7)),
        ("duplicate_row", "shape/twice", line_of(9)),
        ("name_mismatch", "shape/renamed", line_of(10)),
        ("category_mismatch", "shape/moved", line_of(11)),
        ("cell_count", "shape/wide", line_of(12)),
        ("blank", "shape/blank", line_of(5)),
        ("flag", "shape/wrong_flags", line_of(13)),
        ("flag", "shape/wrong_flags", line_of(13)),
        ("unit", "shape/wrong_unit", line_of(14)),
        ("dtype", "shape/wrong_dtype", 5),
    ]
    assert (root / LIST).read_text().split("\n")[line_of(6) - 1] == "  <tr>"
    assert snapshot(root) == before


def test_text_is_grouped_by_rule_in_either_language(root, capsys):
    main(["audit", str(root)])
    text = capsys.readouterr().out
    assert [line.split()[0] for line in text.splitlines() if line[:1].islower()] == list(RULES)
    assert f"  {LIST}:{line_of(6)}: shape/gone: " in text
    assert "Checked 16 rows and 16 operator folders: 14 findings" in text
    main(["audit", str(root), "--lang", "zh"])
    assert "发现 14 个问题" in capsys.readouterr().out


def test_the_row_to_paste_cures_its_finding(root, audit):
    pasted = audit(root, "--rules", "no_row")[1][1]["row"]
    assert pasted + "\n" == row("shape/unlisted", "✓✗✓✗", unit="AI CPU", text="把x折成a&lt;b的形状。").replace(
        "\t", "    "
    )
    write(root, {LIST: op_list([*ROWS, pasted])})
    assert not [finding for finding in audit(root)[1] if finding["dir"] == "shape/unlisted"]


@pytest.mark.parametrize(
    ("flag", "file", "content", "strength"),
    [
        (0, "op_kernel/arch35/a.h", "", "strong"),
        (0, "op_kernel_aicpu/a.cpp", "", "strong"),
        (0, "op_kernel/a.json", "", "weak"),
        (0, "tests/ut/op_kernel/a.cpp", "", "none"),
        (0, "op_kernel/tests/a.cpp", "", "none"),
        (1, "op_host/arch35/a.cpp", "", "strong"),
        (1, "op_host/op_api/a.cpp", "", "weak"),
        (1, "op_host/a.h", "", "weak"),
        (2, "op_api/aclnn_a.cpp", "", "strong"),
        (2, "op_host/op_api/aclnn_a.h", "", "strong"),
        (2, "docs/aclnnA.md", "", "strong"),
        (2, "op_api/a.h", "", "weak"),
        (2, "op_host/CMakeLists.txt", "add(ACLNNTYPE\n  aclnn)", "weak"),
        (2, "CMakeLists.txt", "add(ACLNNTYPE aclnn_exclude)", "none"),
        (2, "CMakeLists.txt", "# ACLNNTYPE aclnn\n#[[\nACLNNTYPE aclnn ]]", "none"),
        (2, "tests/CMakeLists.txt", "add(ACLNNTYPE aclnn)", "none"),
        (3, "op_graph/a_proto.h", "", "strong"),
        (3, "op_graph/a.cpp", "", "weak"),
    ],
)
def test_evidence_for_a_flag(tmp_path, audit, flag, file, content, strength):
    for mark, contradicted in (("×", strength == "strong"), ("√", strength == "none"), (" ", False)):
        marks = [mark if index == flag else "" for index in range(4)]
        small(tmp_path, [row("shape/a", marks)], README | {f"shape/a/{file}": content})
        assert audit(tmp_path, "--rules", "flag")[0] == contradicted


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (row("shape/a"), []),
        (row("shape/a").replace("</td>", "").replace("<td", "<TD"), []),
        (row("shape/a", href="../../shape/./%61/README.md#top"), []),
        (row("shape/a") + f"<!-- {row('shape/gone')} -->", []),
        (row("shape/a", href="../../shape/a/"), ["link_to_directory"]),
        (row("shape/a", href="../../shape/a/readme.txt"), ["dead_link"]),
        (row("shape/a", href="../../../a/README.md"), ["no_row", "dead_link"]),
        (row("shape/a", href="https://example.org/a"), ["no_row", "dead_link"]),
        (row("shape/a", href="%00"), ["no_row", "dead_link"]),
        (row("shape/a").replace("href", "title"), ["no_row", "dead_link"]),
        (row("shape/a", "✗?✗✗"), ["blank"]),
        (row("shape/a", "✓✓✓"), ["cell_count"]),
        (row("shape/a", "✓✓✓✓✓"), ["cell_count"]),
        (row("shape/a", "✓✗✗✗", extra=["x"]), ["cell_count", "flag"]),
        (row("shape/a").replace("<td>shape</td>", ""), ["cell_count"]),
        (row("shape/a") + "<tr><td></td></tr>", ["dead_link", "cell_count"]),
    ],
)
def test_ways_of_writing_a_row(tmp_path, audit, written, expected):
    assert rules_of(audit(small(tmp_path, [written], README))) == expected


def test_a_list_with_bars_at_docs_op_list(tmp_path, audit):
    root = with_bars(tmp_path)
    missing, spare = audit(root)[1]
    assert (spare["rule"], spare["file"], spare["line"]) == ("cell_count", "docs/op_list.md", 6)
    assert missing["row"] == "| shape | [b](../shape/b/README.md) | AI Core | b算子。 |"
    mended = BARS.replace(" 多余 |", "") + missing["row"]
    assert audit(write(root, {"docs/op_list.md": mended.replace("\n", "\r\n")})) == (0, [])


def test_a_list_saved_on_windows_gives_the_same_findings(root, audit):
    clean = audit(root)
    write(root, {LIST: "\ufeff" + op_list(ROWS).replace("\n", "\r\n")})
    assert audit(root) == clean


@pytest.mark.parametrize("seed", range(5))
def test_random_repositories_against_set_arithmetic(tmp_path, audit, seed):
    generator = random.Random(seed)
    names = [f"shape/op{index}" for index in range(20)]
    folders = set(generator.sample(names, 14))
    documented = set(generator.sample(sorted(folders), 9))
    listed = generator.choices(names, k=18)
    files = {f"{name}/{'README.md' if name in documented else 'notes'}": "" for name in folders}
    findings = audit(small(tmp_path, map(row, listed), files))[1]
    found = {rule: {finding["dir"] for finding in findings if finding["rule"] == rule} for rule in RULES}
    assert found == {rule: set() for rule in RULES} | {
        "no_row": folders - set(listed),
        "no_readme": folders - documented,
        "dead_link": set(listed) - documented,
        "duplicate_row": {name for name in listed if listed.count(name) > 1},
    }


def test_dtypes_follow_constants_and_unite_configurations():
    definition = """
    #define HALVES \\
        ge::DT_FLOAT16
    static const std::vector<ge::DataType> base = {ge::DT_FLOAT, HALVES, /* ge::DT_INT4, */ ge::DT_QINT8};
    static const std::vector<ge::DataType> wide{ge::DT_DOUBLE};
    const auto indices = std::vector<ge::DataType>(base.size(), ge::DT_INT32);
    class A : public OpDef { A() {
        this->Input("x").ParamType(REQUIRED).DataType(base).Format({ge::FORMAT_ND});
        this->Input("k").DataType(indices);  // .DataType(wide)
        this->Output("y").DataTypeList(wide).DataTypeForBinQuery({ge::DT_INT8});
        config.Input("x").DataType({ge::DT_BF16, ge::DT_STRING});
    }};"""
    assert dtypes.declared(definition) == {
        ("Input", "x"): {"FLOAT", "FLOAT16", "BF16"},
        ("Input", "k"): {"INT32"},
        ("Output", "y"): {"DOUBLE"},
    }


@pytest.mark.parametrize(
    ("rows", "missing"),
    [
        ([("x", "输入", "fp32, DT_FLOAT_16/BFloat16")], []),
        ([("x", "输入", "FLOAT<br>FLOAT16<br>BF16、INT8")], []),
        ([("x", "输入", "FLOAT32")], [("BF16", "FLOAT16")]),
        ([("x", "输出", "FLOAT、FLOAT16、BF16"), ("x", "输入", "FLOAT、BF16")], [("FLOAT16",)]),
        ([("x", "输入", "同y")], []),
        ([("x", "输入", "FLOAT，与y一致")], []),
        ([("self", "输入", "INT8")], []),
    ],
)
def test_dtype_cells(rows, missing):
    definition = 'Input("x").DataType({DT_FLOAT, DT_FLOAT16, DT_BF16});'
    assert [gap.missing for gap in dtypes.gaps(definition, parameters(*rows))] == missing


def test_dtypes_need_exactly_one_definition(root, audit):
    write(root, {"shape/wrong_dtype/op_host/other_def.cpp": ""})
    assert audit(root, "--rules", "dtype") == (0, [])


def test_choosing_rules(root, audit):
    assert rules_of(audit(root, "--rules", "Unit， dead-link", "--rules", "blank")) == ["dead_link", "blank", "unit"]
    advisory = audit(root, "--skip", ",".join(set(RULES) - {"dtype"}))
    assert (advisory[0], rules_of(advisory)) == (0, ["dtype"])
    assert audit(root, "--rules", "dtype")[0] == 1


def test_a_baseline_lets_only_new_findings_fail(root, audit, tmp_path):
    baseline = tmp_path / "baseline.jsonl"
    baseline.write_text("\r\n\r\n".join(map(json.dumps, audit(root, "--lang", "zh")[1])), "utf-8-sig")
    improved = [text.replace("<td> </td>", "<td>✗</td>", 1) for text in reversed(ROWS)]
    write(root, {LIST: op_list(improved)})
    assert audit(root, "--baseline", baseline) == (0, [])

    write(root, {LIST: op_list([*ROWS, row("shape/twice")]), "shape/wrong_flags/op_host/tiling.cpp": ""})
    status, findings = audit(root, "--baseline", baseline)
    assert (status, [finding["subjects"] for finding in findings]) == (1, [["row 3"], ["op_host no"]])


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({}, ["--rules", "no_rows"], "Did you mean 'no_row'?"),
        ({}, ["--rules", ""], "Unknown rule"),
        ({}, ["--baseline", "absent"], "does not exist"),
        ({"old": '{"rule": "flag", "dir": "a/b"}\n[1]'}, ["--baseline", "old"], "line 2"),
        ({"cmake/variables.cmake": "# empty", LIST: op_list([])}, [], "sets no category list"),
        ({LIST: "| a | b |"}, [], "has no table"),
        ({LIST: op_list([]).encode("gbk")}, [], "is not UTF-8"),
    ],
)
def test_unusable_calls(root, capsys, monkeypatch, files, options, words):
    monkeypatch.chdir(write(root, files))
    assert main(["audit", ".", *options]) == 2
    assert words in capsys.readouterr().err


def test_another_folder_is_told_what_was_looked_for(tmp_path, capsys):
    for folder in (tmp_path, tmp_path / "absent"):
        assert main(["audit", str(folder)]) == 2
        message = capsys.readouterr().err
        assert all(name in message for name in (LIST, "docs/op_list.md"))


def test_control_codes_do_not_reach_the_terminal(tmp_path, capsys):
    main(["audit", str(small(tmp_path, [row("shape/a", href="../../shape/%1b[2J/README.md")], README))])
    text = capsys.readouterr().out
    assert "[2J" in text
    assert "\x1b" not in text
