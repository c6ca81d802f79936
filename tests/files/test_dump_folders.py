"""Folders as older and newest TTK leave them."""

import random
from contextlib import suppress

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.errors import UnusableError
from tests.files.tables import POOL, write

Y = np.arange(1, 65, dtype=np.float16)
WIDE = Y.astype(np.float32)
ROW = {"op_name": "add", "input_shapes": "((64,), (64,))", "input_dtypes": "float16"}


def case_named(name, **keywords):
    return av.case("Add", x=(64,), dtype="float16", name=name, **keywords)


def fill(folder, files):
    for name, array in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        np.save(path, array) if path.suffix == ".npy" else array.tofile(path)
    return folder


@pytest.mark.parametrize(
    ("output", "golden"),
    [
        ("a_dyn_output_0.bin", "a_golden_0.bin"),
        ("a_output_0.npy", "a_golden_0.npy"),
        ("a_geir_output_0.bin", "a_geir_golden_0.bin"),
        ("dump/a/output_dyn_0_float16.bin", "dump/a/golden_0_float32.bin"),
        ("a/output_0_float16.bin", "a/golden_0_float32_shape_8x8.bin"),
        ("output_const_0_float16.npy", "golden_0_float32__shape_64.bin"),
        ("a/output_dynamic_0_none.bin", "a/golden_0_none.bin"),
    ],
)
def test_a_widened_golden_is_judged_as_ttk_does(tmp_path, output, golden):
    fill(tmp_path, {output: Y, golden: WIDE * np.float32(1.0015), "a/xpu_0_float16.bin": -Y})
    result = av.compare(case_named("a"), tmp_path)
    assert (result.passed, result.method) == (True, "mix_tolerance")
    assert not av.compare(case_named("a"), tmp_path, method="stat_rel_err").passed
    assert "it is float16, but the golden is float32" in str(av.compare(case_named("a"), tmp_path, method="bin"))


def test_a_copy_passes_beside_a_widened_golden(tmp_path):
    case = av.case("StridedSlice", x=(64,), dtype="float16", index="[:]", name="a")
    assert av.compare(case, fill(tmp_path, {"a_dyn_output_0.bin": Y, "a_golden_0.bin": WIDE})).passed


def test_the_newest_names_tell_float16_from_bfloat16(tmp_path):
    fill(tmp_path, {"output_dyn_0_bfloat16.bin": Y, "golden_0_float32.bin": WIDE})
    with pytest.raises(UnusableError, match="holds bfloat16, but y is float16"):
        av.compare(case_named("a"), tmp_path)


@pytest.mark.parametrize(
    ("output", "source"),
    [("a_{}_output_0.bin", "a_dyn_input_{}.bin"), ("a/output_{}_0_float16.bin", "a/input_dyn_{}_float16.bin")],
)
def test_every_build_must_pass(tmp_path, output, source):
    fill(tmp_path, {source.format(0): Y, source.format(1): Y, output.format("dyn"): 2 * Y, output.format("bin"): Y})
    result = av.compare(case_named("a"), tmp_path)
    report = result.to_dict()["outputs"]["y"]
    assert (result.passed, report["passed"], report["builds"]) == (False, False, {"dyn": True, "bin": False})
    assert result.show("y").scene.title.startswith("y of the bin build fails")


@pytest.mark.parametrize("infix", ["_dyn", ""], ids=["kernel", "aclnn"])
@pytest.mark.parametrize("inputs", [True, False])
def test_cases_whose_names_end_like_modes_keep_their_own_dumps(tmp_path, infix, inputs):
    names = ["add", "add_bin", "add_fail", "add_dyn", "add_geir", "add_cst"]
    for number, name in enumerate(names):
        own = "_dyn" if name == "add" else infix
        if (name, own) != ("add_dyn", ""):  # Its files would have the very names of add's.
            fill(tmp_path, {f"{name}{own}_output_0.bin": Y + number, f"{name}_golden_0.bin": Y + number})
            fill(tmp_path, {f"{name}{'_dyn_input' if own else '_input_tensor'}_0.bin": Y} if inputs else {})
    for name in names:
        if (tmp_path / f"{name}_golden_0.bin").exists():
            result = av.compare(case_named(name), tmp_path)
            assert result.passed
            assert f"golden y = {name}_golden_0.bin" in str(result)


def test_a_build_is_not_taken_for_another_cases_output(tmp_path):
    fill(tmp_path, {"add_dyn_output_0.bin": Y, "add_bin_output_0.bin": -Y, "add_golden_0.bin": Y})
    fill(tmp_path, {"add_bin_dyn_output_0.bin": 2 * Y, "add_bin_golden_0.bin": 2 * Y})
    assert [av.compare(case_named(name), tmp_path).passed for name in ("add", "add_bin")] == [False, True]


def test_a_row_never_takes_the_dumps_of_a_row_named_like_its_operator(tmp_path):
    table = av.load_cases(write(tmp_path, ROW | {"testcase_name": "other"}))
    with pytest.raises(UnusableError, match="no dumps named 'other'"):
        av.compare(table[0], fill(tmp_path, {"add_dyn_output_0.bin": Y, "add_golden_0.bin": Y}))


@pytest.mark.parametrize(
    "names",
    [("s_input_tensor_1.bin", "s_output_0.bin"), ("s/input_0_float16.bin", "s/output_0_float16.bin")],
    ids=["older", "newest"],
)
def test_aclnn_inputs_are_numbered_as_ttk_does(tmp_path, names):
    row = {"testcase_name": "s", "api_name": "aclnnSlice", "tensor_view_shapes": "((8,), (64,))"}
    row |= {"tensor_dtypes": "fp16", "output_tensor_indexes": "0", "attributes": "{'dim': 0, 'start': 2, 'end': 10}"}
    (case,) = av.load_cases(write(tmp_path, row, header=list(row)))
    assert av.compare(case, fill(tmp_path, dict(zip(names, (Y, Y[2:10]), strict=True)))).passed


def test_two_runs_are_never_mixed(tmp_path):
    fill(tmp_path, {"a/output_dyn_0_float16.bin": Y, "a/golden_0_float16.bin": Y, "a_golden_0.bin": -Y})
    assert av.compare(case_named("a"), tmp_path).passed
    assert av.compare(case_named("a"), tmp_path, golden=tmp_path).passed
    assert av.compare(case_named("a"), fill(tmp_path, {"a/golden_0_float16.npy": Y})).passed
    with pytest.raises(UnusableError, match="both dumps of y, but differ"):
        av.compare(case_named("a"), fill(tmp_path, {"a/golden_0_float16.npy": -Y}))
    with pytest.raises(UnusableError, match="two runs"):
        av.compare(case_named("a"), fill(tmp_path, {"a_dyn_output_0.bin": Y}))


def test_cosine_takes_the_rows_rtol(tmp_path):
    rows = (ROW | {"precision_tolerances": f"(({rtol}, 0),)"} for rtol in (0.1, 0.001))
    y = np.where(np.arange(64) < 16, 0, Y)  # 1 − cos is 0.008
    results = [av.compare(case, y, golden=Y, method="cosine") for case in av.load_cases(write(tmp_path, *rows))]
    assert [result.passed for result in results] == [True, False]


def test_dump_neither_shadows_nor_strands_earlier_dumps(tmp_path):
    others = {"a_bin_golden_0.bin": Y, "a_bin_dyn_output_0.bin": Y, "a_dyn_tiling_data.bin": Y, "notes.bin": Y}
    fill(tmp_path, {"a_golden_0.npy": Y, "a_cst_output_0.bin": Y, **others})
    with pytest.raises(UnusableError, match="nothing was written"):
        av.dump(case_named("a"), tmp_path)
    written = av.dump(case_named("a"), tmp_path, overwrite=True)
    assert {path.name for path in tmp_path.iterdir()} == {*others, *(path.name for path in written)}


def test_an_output_stays_beside_the_inputs_that_made_it(tmp_path):
    av.dump(case_named("a"), fill(tmp_path, {"a_dyn_output_0.bin": 2 * Y}), {"x1": Y, "x2": Y})
    assert av.compare(case_named("a"), tmp_path).passed


def test_a_damaged_npy_header_is_our_error(tmp_path):
    path, rng = fill(tmp_path, {"y.npy": Y}) / "y.npy", random.Random(2)
    whole, case = path.read_bytes(), case_named("a")
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(6, 75)] = rng.choice(b"(){}'\",:-0 \0\xffa\n")
        path.write_bytes(damaged)
        with suppress(UnusableError):
            assert av.compare(case, path, golden=Y).method == "stat_rel_err"


def test_a_name_stays_text_in_the_report_and_the_picture(tmp_path):
    from xml.etree import ElementTree

    (case,) = av.load_cases(write(tmp_path, POOL | {"testcase_name": "a\x1b[2J<b>"}))
    result = av.compare(case, av.simulate(case, fault="skipped_tail"))
    title = ElementTree.parse(result.show().save(tmp_path / "a.svg")).getroot()[0].text
    assert r"a\x1b[2J<b>" in title
    assert r"a\x1b[2J<b>" in str(result)
