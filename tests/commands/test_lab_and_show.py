import pytest

from ascendviz.cli import main
from ascendviz.commands.lab import copy_notebooks


def test_notebooks_are_never_overwritten(tmp_path):
    total, _ = copy_notebooks(tmp_path)
    (tmp_path / "00_start.ipynb").write_text("my work")
    (tmp_path / "03_strided_slice.ipynb").unlink()
    assert copy_notebooks(tmp_path) == (1, total - 1)
    assert (tmp_path / "00_start.ipynb").read_text() == "my work"


def test_show_saves_a_view(tmp_path):
    path = tmp_path / "slice.svg"
    call = "show strided_slice --x 6 8 --begin -3,0 --end 6,4 --view data --lang zh -o"
    assert main([*call.split(), str(path)]) == 0
    assert "x[-3:6, 0:4]" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "status", "words"),
    [
        ("BNTrainingReduce --x 3 -o a.svg", 1, "rank"),
        ("BNTrainingReduce -o a.pdf", 2, ".html"),
        ("BNTrainingReduce -o missing/a.svg", 2, "missing"),
        ("BNTrainingReduce --view tile -o a.svg", 2, "Did you mean 'tiles'"),
        ("BNTrainingReduce --ksize 3 -o a.svg", 2, "ksize"),
        ("absent.json -o a.svg", 2, "absent.json"),
    ],
)
def test_show_tells_a_rejected_case_from_an_unusable_call(tmp_path, monkeypatch, capsys, call, status, words):
    monkeypatch.chdir(tmp_path)
    assert main(["show", *call.split()]) == status
    assert words in capsys.readouterr().err and not list(tmp_path.iterdir())
