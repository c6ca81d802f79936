import json
import os
import sys

import pytest

from ascendviz.cli import main
from tests.files.tables import BLOCKED, POOL, REDUCE, write


def test_each_row_gets_a_line_of_json(tmp_path, capsys):
    path = write(tmp_path, POOL | {"op_name": "conv2d"}, BLOCKED, REDUCE | {"is_enabled": "0"})
    assert main(["plan", str(path), "--json"]) == 1
    unknown, blocked, disabled = map(json.loads, capsys.readouterr().out.splitlines())
    assert (unknown["name"], unknown["error"], unknown["line"]) == ("pool", "op", 2)
    assert (blocked["template"], "NC1HWC0" in blocked["notes"][0]) == ("simt", True)
    assert (disabled["disabled"], disabled["line"]) == (True, 4)


def test_a_disabled_row_is_no_failure(tmp_path, capsys):
    assert main(["plan", str(write(tmp_path, POOL | {"is_enabled": "0"}, BLOCKED | {"owner": "x"})), "--full"]) == 0
    out, err = capsys.readouterr()
    assert "== pool (line 2) ==\nDisabled" in out
    assert "== blocked (line 3) ==\nNote: The physical shapes are NC1HWC0" in out
    assert "The column 'owner' is ignored" in err


def test_options_choose_and_change_rows(tmp_path, capsys):
    path = str(write(tmp_path, POOL, REDUCE))
    assert main(["plan", path, "--name", "pool", "--cores", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["block_dim"] == 2
    assert main(["plan", path, "--name", "pol"]) == main(["plan", str(tmp_path / "absent.csv")]) == 2
    assert "Did you mean 'pool'" in capsys.readouterr().err


def test_many_cases_get_a_line_each(tmp_path, capsys):
    path = write(tmp_path, POOL, REDUCE | {"input_formats": "ND"}, BLOCKED | {"testcase_name": "a\x1b[2J\nb"})
    assert main(["plan", str(path)]) == 1
    out, err = capsys.readouterr()
    pool, rejected, odd = (" ".join(line.split()) for line in out.splitlines())
    assert pool.startswith("pool (line 2) MaxPoolGradWithArgmax float16 [2, 9, 9, 8] ")
    assert rejected.startswith("reduce (line 3) Rejected: ")
    assert odd.startswith(r"a\x1b[2J\nb (line 4) MaxPoolGrad float16 [1, 4, 4, 20] simt key 274 2/64 cores 2 tiles")
    assert "Line 4: The physical shapes are NC1HWC0" in err
    assert "--full" in err


def test_several_files(tmp_path, capsys):
    first = str(write(tmp_path, POOL).rename(tmp_path / "first.csv"))
    second = str(write(tmp_path, POOL, REDUCE))
    assert main(["plan", first, second, first, "--json"]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(line["file"], "disabled" in line) for line in lines] == [(first, False), (second, True), (second, False)]
    assert main(["plan", str(tmp_path / "absent.csv"), second]) == 2
    assert "BNTrainingReduce" in capsys.readouterr().out


def test_a_checkout(tmp_path, capsys):
    for name, row in (("pool", POOL), ("pool_again", POOL), ("conv", POOL | {"op_name": "conv2d"}), (".git", REDUCE)):
        (folder := tmp_path / name / "tests/st/arch35").mkdir(parents=True)
        write(folder, row)
    (tmp_path / "sizes.csv").write_text("a,b\n1,2\n")
    (tmp_path / "~$open.xlsx").write_text("locked")
    assert main(["plan", str(tmp_path)]) == main(["coverage", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert (out.count("pool (line 2)"), "BNTrainingReduce" in out) == (2, False)
    assert "MaxPoolGradWithArgmax, 2 cases" in out
    assert "left out 1 row of 1 operator" in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_path_that_is_not_utf8_is_printed(tmp_path, capsys):
    folder = tmp_path / os.fsdecode("图表".encode("gbk"))
    assert main(["dump", "Add", "--x", "8", "-o", str(folder)]) == 0
    assert main(["show", "Add", "--x", "8", "-o", str(folder / "a.svg")]) == 0
    assert main(["coverage", "Add", "--x", "8", "-o", str(folder / "a.csv")]) == 0
    assert main(["plan", str(folder)]) == 0
    assert r"\udcb1" in capsys.readouterr().out


def test_pytorchs_switch_on_another_operator_gets_its_hint(capsys):
    assert main(["plan", "MaxPoolGrad", "--x", "1,4,4,1", "--ceil-mode"])
    assert "MaxPoolGradWithArgmaxV3" in capsys.readouterr().err
