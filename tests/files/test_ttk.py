import json
import random
import subprocess
import sys
from contextlib import suppress
from math import copysign, inf, isnan

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.errors import UnusableError
from ascendviz.files import cases as case_files
from ascendviz.files.cells import MAX_CELL_LENGTH
from ascendviz.operators.aclnn import function_named
from ascendviz.operators.registry import operators
from tests.files.tables import BLOCKED, POOL, REDUCE, SLICE, text_of, write

ROWS = (POOL, SLICE, REDUCE)
CLEAN = text_of(ROWS)
HEAD, BODY = CLEAN.split("\n", 1)


def load_text(folder, text):
    (folder / "saved.csv").write_bytes(text.encode())
    return av.load_cases(folder / "saved.csv")


def test_kernel_rows_plan_like_the_short_form(tmp_path):
    table = av.load_cases(write(tmp_path, *ROWS))
    by_hand = [
        av.plan("MaxPoolGradWithArgmax", x=(2, 9, 9, 8), dtype="float16", ksize=3, strides=2, padding="SAME"),
        av.plan("StridedSlice", x=(6, 40), index="[0::2, 1:-1]"),
        av.plan("BNTrainingReduce", x=(2, 3, 4, 5), dtype="bfloat16"),
    ]
    assert [av.plan(case).to_dict() for case in table] == [plan.to_dict() for plan in by_hand]
    assert (table.skipped, table.notes, table["切片"]) == ([], [], table[1])
    assert table["pool"].harness.tolerances["y"] == (0.01, 0.05, 1e-8)
    (low, high, planted), others = table[1].harness.ranges["x"], table[1].harness.ranges
    assert (copysign(1, low), high, isnan(planted), others["begin"], others["end"]) == (-1, inf, True, (-2, 3), (-2, 2))


def test_add_is_canns_own_unless_a_row_has_the_teaching_attributes(tmp_path):
    row = {"op_name": "add", "input_shapes": "((4, 8), (4, 8))", "input_dtypes": "float32", "output_shapes": "ELEWISE"}
    rows = [row, row | {"op_name": "Add"}, row | {"attributes": "{'tile_length': 8}"}]
    table = av.load_cases(write(tmp_path, *rows, header=[*row, "attributes"]))
    assert [case.op for case in table] == ["math/add", "math/add", "Add"]
    more = av.coverage(list(table)).save(tmp_path / "more.csv")
    assert {line.split(",")[1] for line in more.read_text().splitlines()[1:]} == {"add"}
    assert av.coverage([*table, *av.load_cases(more)]).examples == []


@pytest.mark.parametrize(
    ("series", "family"),
    [
        ("('Ascend910B',)", "A2"),
        ("('Ascend910B', 'Ascend910_93')", "A3"),
        ("('Ascend910B', '-Ascend950')", "A2"),
        ("('Ascend910B', 'Ascend950')", "950"),
        ("('-Ascend910B',)", "950"),
    ],
)
def test_soc_series_gives_the_family(tmp_path, series, family):
    row = {"op_name": "swi_glu", "input_shapes": "((4, 64),)", "input_dtypes": "float16", "soc_series": series}
    (case,) = av.load_cases(write(tmp_path, row, header=list(row)))
    assert case.platform.family.name == family
    assert {more.platform.family.name for more in av.load_cases(av.coverage([case]).save(tmp_path / "m.csv"))} <= {
        family
    }


def test_aclnn_rows(tmp_path):
    header = [
        "api_name",
        "tensor_view_shapes",
        "tensor_dtypes",
        "tensor_formats",
        "output_tensor_indexes",
        "attributes",
    ]
    rows = [
        ["aclnnBatchNormReduce", "((2, 5, 3, 4), (5,), (5,))", "('float32',)", "('NCHW', 'ND', 'ND')", "(1, 2)", "{}"],
        ["aclnnStridedSlice", "((8,), (3,))", "int8", "", "", "{'begin': 2, 'end': 0, 'strides': 2, 'endMask': 1}"],
        ["aclnnConvolution", "((8,),)", "int8"],
    ]
    table = av.load_cases(write(tmp_path, *(dict(zip(header, row, strict=False)) for row in rows), header=header))
    assert [(case.name, case.api) for case in table] == [(f"auto_testcase_name_{n}", "aclnn") for n in (1, 2)]
    assert av.plan(table[0]).outputs["square_sum"].shape == (5,)
    assert av.run(table[1], {"x": list(range(8))})["y"].tolist() == [2, 4, 6]
    assert [(entry.line, entry.error.field) for entry in table.skipped] == [(4, "api_name")]


def test_aclnn_slice_rows_agree_with_numpy(tmp_path):
    rng, x, rows, slices = random.Random(3), np.arange(120, dtype=np.int32).reshape(4, 5, 6), [], []
    for _ in range(60):
        dim, step = rng.randrange(-3, 3), rng.randrange(1, 4)
        start, end = (rng.choice([*range(-8, 8), 2**63 - 1]) for _ in "ab")
        slices.append(x[(slice(None),) * (dim % 3) + (slice(start, end, step),)])
        rows.append({"api_name": "aclnnSlice", "tensor_view_shapes": (x.shape, slices[-1].shape)})
        rows[-1] |= {"tensor_dtypes": "int32", "attributes": {"dim": dim, "start": start, "end": end, "step": step}}
    changes = [{"dim": 3}, {"step": -1}, {"end": None}]
    bad = [rows[0] | {"attributes": rows[0]["attributes"] | change} for change in changes]
    table = av.load_cases(write(tmp_path, *rows, *bad, header=list(rows[0])))
    for case, expected in zip(table, slices, strict=True):
        assert av.plan(case).outputs["y"].shape == expected.shape
        np.testing.assert_array_equal(av.run(case, {"x": x})["y"], expected)
    assert [entry.error.field for entry in table.skipped] == ["dim", "step", "end"]
    assert "launches StridedSliceV3" in str(*table.notes)


def test_only_aclnn_functions_with_known_arguments_are_read(tmp_path):
    for operator in operators():
        if "aclnn" in operator.apis and operator.counterparts.aclnn:
            assert function_named(operator.counterparts.aclnn[0].lower()).operator == operator.name
    row = {"api_name": "aclnnAddmm", "tensor_view_shapes": "((8,),)", "tensor_dtypes": "int8"}
    (skipped,) = av.load_cases(write(tmp_path, row, header=list(row))).skipped
    assert "Its operator is MatMulV3" in str(skipped.error)


def test_a_row_loads_only_its_own_operator(tmp_path):
    row = {"api_name": "aclnnMatmul", "tensor_view_shapes": "((8,),)", "tensor_dtypes": "int8"}
    aclnn = write(tmp_path, row, header=list(row)).rename(tmp_path / "aclnn.csv")
    kernel = write(tmp_path, REDUCE, POOL | {"op_name": "conv2d"})
    script = "import sys, ascendviz.cli as cli; cli.main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, "plan", kernel, aclnn, "--cores", "8"], text=True)
    loaded = [name for name in printed.splitlines()[-1].split() if name.endswith(".definition")]
    assert loaded == ["ascendviz.operators.bn_training_reduce.definition"]


def test_blocked_layouts_use_the_logical_shapes_and_say_so(tmp_path):
    table = av.load_cases(write(tmp_path, BLOCKED))
    y = av.plan(table[0]).outputs["y"]
    assert (y.shape, y.dtype) == ((1, 4, 4, 20), "float16")
    assert "Line 2: The physical shapes are NC1HWC0; the plan uses the logical ones" in str(table.notes[0])
    assert "gives y as float32" in str(table.notes[1])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        text_of(ROWS, delimiter=";").replace("1e-08", "1,00E-08").replace("True", "TRUE"),
        "sep=;\n" + text_of(ROWS, delimiter=";"),
        text_of(ROWS, delimiter="\t"),
        text_of(ROWS, quoting=1),
        HEAD.upper().replace("_", " ").replace(",", " , ") + "\n" + BODY,
        "Pooling cases, second round,,,\n,,,\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,,,,\n\n"),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace("'SAME',", "‘SAME’，\n"),
        CLEAN + HEAD,
    ],
)
def test_a_table_from_a_spreadsheet_gives_the_same(tmp_path, text):
    clean, saved = av.load_cases(write(tmp_path, *ROWS)), load_text(tmp_path, text)
    assert (list(saved), saved.skipped, saved.notes) == (list(clean), [], [])
    assert saved[0].harness == clean[0].harness


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"is_enabled": "FALSE"}, "is_enabled", "Disabled"),
        ({"is_enabled": "perhaps"}, "is_enabled", "true or false"),
        ({"soc_series": "('-Ascend950',)"}, "soc_series", "Disabled on Ascend 950"),
        ({"soc_series": "('Ascend310P',)"}, "soc_series", "Disabled on Ascend 950"),
        ({"op_name": "conv2d"}, "op", "Unknown operator 'conv2d'"),
        ({"op_name": ""}, "op_name", "is empty"),
        ({"input_shapes": "((2, 9"}, "input_shapes", "matching brackets"),
        ({"input_shapes": "((2, 9), None, (1,))"}, "input_shapes", "3 shapes for MaxPoolGradWithArgmax"),
        ({"input_dtypes": "('fp16', 'fp16')"}, "input_dtypes", "or 3 names"),
        ({"attributes": "{'ksize': [1] * 4}"}, "attributes", "never evaluated"),
        ({"attributes": "{'ksize': len('four')}"}, "attributes", "never evaluated"),
        ({"attributes": "[" * 17 + "]" * 17}, "attributes", "at most 16 brackets"),
        ({"attributes": "-" * 50_000 + "1"}, "attributes", "never evaluated"),
        ({"attributes": "1" * (MAX_CELL_LENGTH + 1)}, "attributes", "65,536 characters"),
        ({"attributes": "1" * 200_000}, "row", "65,536 characters"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_stops_nothing(tmp_path, change, field, words):
    table = av.load_cases(write(tmp_path, SLICE, POOL | change, REDUCE))
    (entry,) = table.skipped
    assert [case.name for case in table] == ["切片", "reduce"]
    assert (entry.line, entry.error.field, entry.is_disabled) == (3, field, words.startswith("Disabled"))
    assert words in str(entry.error)


@pytest.mark.parametrize(("line", "words"), [('a,add,"((2,),', "never closed"), ("a" + ",1" * 12, "13 cells")])
def test_broken_quoting_spoils_only_its_own_row(tmp_path, line, words):
    table = load_text(tmp_path, f"{HEAD}\n{line}\n{BODY}")
    assert (len(table), table.skipped[0].line) == (3, 2)
    assert words in str(table.skipped[0].error)


def test_what_is_ignored_or_renamed_is_noted(tmp_path):
    odd = REDUCE | {"atributes": "never (parsed", "attributes": "{'epsilon': inf}"}
    table = av.load_cases(write(tmp_path, odd, REDUCE))
    assert [case.name for case in table] == ["reduce", "reduce_bn_training_reduce_dup0"]
    assert list(map(str, table.notes)) == [
        "The column 'atributes' is ignored.",
        "Line 2: 'epsilon' is no attribute of BNTrainingReduce, and is ignored.",
        "Line 3: The name 'reduce' is taken, so this case is 'reduce_bn_training_reduce_dup0'.",
    ]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", b"", "no TTK header"),
        ("a.csv", b"op_name,input_shapes,input_dtypes,OP_NAME", "op_name twice"),
        ("a.csv", b"testcase_name,op_name,stc_inputs", "legacy layout"),
        ("a.csv", CLEAN.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("a.xlsx", b"PK", "damaged"),
        ("a.xls", b"", "save it as .xlsx or CSV"),
        ("a.onnx", b" " * 200_001, "is an ONNX model"),
        ("a.json", b"[" * 100_000, "Nested too deeply"),
        ("a.json", b"[{},\n]", "Remove the comma"),
        ("a.json", b"// mine\n{}", "no comments"),
        ("a.json", b"", "is empty"),
        ("a.json", b"{}\n{}", "must end in .jsonl"),
        ("a.jsonl", b" " * 200_001, "limit for a file of cases"),
    ],
    ids=range(13),
)
def test_an_unusable_file_names_the_cause(tmp_path, monkeypatch, name, content, words):
    monkeypatch.setattr(case_files, "MAX_FILE_BYTES", 200_000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnusableError, match=words):
        av.load_cases(tmp_path / name)


def test_json_lines(tmp_path):
    case = av.case("Add", x=(8,), name="sum")
    (tmp_path / "a.jsonl").write_text(f"\ufeff{json.dumps(case.to_dict())}\r\n\r\n{{oops\r\n", encoding="utf-8")
    file = av.load_cases(tmp_path / "a.jsonl")
    assert (list(file), [entry.line for entry in file.skipped]) == ([case], [3])


def test_any_cell_gives_a_case_or_a_case_error(tmp_path):
    rng = random.Random(6)
    odd = ["", "None", "()", "((),)", "(None,)", "0", "-1", "1.5", "'a'", "{}", "{1: 2}", "{'x': {}}", "((-1, 2),)"]
    odd += ["(((1,), (2,)),)", "(1, (2,))", "True", "nan", "-None", "((2, 3), 'a')", "{'begin': 'a'}", "9" * 400]
    rows = [dict(rng.choice([*ROWS, BLOCKED])) for _ in range(600)]
    for row in rows:
        row[rng.choice([*BLOCKED, *POOL, "soc_series", "manual_input_binaries"])] = rng.choice(odd)
    table = av.load_cases(write(tmp_path, *rows))
    assert len(table) > 50 < len(table.skipped) == 600 - len(table)
    for case in table:
        with suppress(av.CaseError):
            av.plan(case)


@pytest.mark.parametrize("spell", [str, lambda path: path])
def test_a_table_fills_the_explorers_picker(tmp_path, spell):
    rejected = REDUCE | {"testcase_name": "rejected", "input_formats": "ND"}
    path = write(tmp_path, rejected, POOL, BLOCKED, SLICE | {"is_enabled": "0", "testcase_name": "<b>off"})
    explorer = av.explore(spell(path), "tiles")
    assert [title for title, _ in explorer._picker.options][1:] == ["rejected", "pool", "blocked"]
    assert explorer.case.name == "pool"
    explorer._picker.value = 2
    assert explorer.case.name == "blocked"
    shown = "".join(str(getattr(child, "value", "")) for child in explorer.children)
    assert "&lt;b&gt;off (line 5): Disabled" in shown
    assert "NC1HWC0" in shown
