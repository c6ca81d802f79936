import json

import ascendviz as av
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


def test_the_output_is_what_its_name_says_and_never_the_input(tmp_path):
    table = write(tmp_path, REDUCE)
    before = table.read_bytes()
    (tmp_path / "link.csv").symlink_to(table)
    names = ("table.csv", "link.csv", "more.json", "more.xlsx", "more.csv")
    statuses = [main(["coverage", str(table), "-o", str(tmp_path / name), "--overwrite"]) for name in names]
    assert (statuses, table.read_bytes()) == ([2, 2, 2, 0, 0], before)
    assert list(av.load_cases(tmp_path / "more.xlsx")) == list(av.load_cases(tmp_path / "more.csv")) != []
