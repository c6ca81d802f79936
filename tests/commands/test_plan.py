import json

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
    assert main(["plan", str(write(tmp_path, POOL | {"is_enabled": "0"}, BLOCKED | {"owner": "x"}))]) == 0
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
