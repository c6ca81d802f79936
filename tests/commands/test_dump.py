from ascendviz.cli import main


def test_dump_overwrites_only_when_told_to(tmp_path, capsys):
    call = ["dump", "Add", "--x", "8", "-o", str(tmp_path)]
    assert [main(call), main(call), main([*call, "--overwrite"])] == [0, 2, 0]
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "add_golden_0.bin").stat().st_size == 16


def test_a_huge_case_is_refused_but_plans(tmp_path, capsys):
    case = ["Add", "--x", "100000,100000"]
    assert [main(["dump", *case, "-o", str(tmp_path / "new")]), main(["plan", *case])] == [1, 0]
    assert "the limit is 2,147,483,648" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_a_case_that_omits_an_optional_input_is_dumped_and_compared(tmp_path):
    case = ["MatMulV3", "--x1", "32,16", "--x2", "16,8"]
    assert main(["dump", *case, "-o", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("*_input_*"))) == 2
    (tmp_path / "mat_mul_v3_golden_0.bin").rename(tmp_path / "mat_mul_v3_dyn_output_0.bin")
    assert main(["compare", *case, "--actual", str(tmp_path)]) == 0
