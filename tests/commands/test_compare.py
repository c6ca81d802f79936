import json

import numpy as np

import ascendviz as av
from ascendviz.cli import main
from tests.files.tables import POOL, write

CASE = ["Add", "--x", "100", "--dtype", "float32", "--cores", "4", "--tile-length", "8"]


def test_from_a_folder_to_a_diagnosis_and_a_picture(tmp_path, capsys):
    assert main(["dump", *CASE, "-o", str(tmp_path), "--fault", "skipped_tail"]) == 0
    assert main(["compare", *CASE, "--actual", str(tmp_path), "-o", str(tmp_path / "a.svg")]) == 1
    words = "Every wrong element is in the last tile of core 3, a tail."
    assert words in capsys.readouterr().out
    assert words in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_files_by_name_or_in_order(tmp_path, capsys):
    x1, x2, golden = map(str, av.dump("Add", tmp_path, x=(100,), dtype="float32"))
    assert main(["compare", *CASE, "--actual", f"y={golden}", "--inputs", x1, f"x2={x2}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["outputs"]["y"]["method"] == "stat_rel_err"
    for unusable in (["--actual", golden], ["--actual", golden, x1], ["--actual", f"z={golden}", "--golden", golden]):
        assert main(["compare", *CASE, *unusable]) == 2


def test_close_takes_the_rows_tolerances_and_the_others_do_not(tmp_path):
    table = write(tmp_path, POOL)
    y = np.fromfile(av.dump(av.load_cases(table)[0], tmp_path)[-1], np.float16) * np.float16(1.005)
    y[:60] += 1  # 4.6%, where the row allows 5%
    y.tofile(tmp_path / "pool_dyn_output_0.bin")
    call = ["compare", str(table), "--actual", str(tmp_path), "--method"]
    assert [main([*call, method]) for method in ("close", "stat_rel_err", "mixed")] == [0, 1, 1]


def test_a_typed_case_finds_its_dumps_by_name(tmp_path):
    for name in ("a", "b"):
        assert main(["dump", *CASE, "--name", name, "-o", str(tmp_path), "--fault", "skipped_tail"]) == 0
    call = ["compare", *CASE, "--actual", str(tmp_path)]
    assert [main([*call, "--name", "b"]), main(call)] == [1, 2]
