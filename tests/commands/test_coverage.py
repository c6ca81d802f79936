import json

from ascendviz.cli import main
from tests.files.tables import POOL, REDUCE, write


def test_coverage_writes_rows_that_plan(tmp_path, capsys):
    table, more = str(write(tmp_path, REDUCE, POOL | {"is_enabled": "0"})), str(tmp_path / "more.csv")
    assert main(["coverage", table, "-o", more]) == 0
    out = capsys.readouterr().out
    assert "BNTrainingReduce, 1 case: 1 of 9 templates, 1 of 9 keys" in out
    assert "Not counted: pool (line 3): Disabled" in out
    assert main(["plan", more, "--json"]) == 0
    assert len({json.loads(line)["template"] for line in capsys.readouterr().out.splitlines()}) == 8
    assert main(["coverage", table, "-o", more]) == 2
