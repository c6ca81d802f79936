"""Files as Excel and Windows save them, and files that are something else."""

import csv
import io
import json

import openpyxl
import pytest

import ascendviz as av
from ascendviz.core.errors import UnusableError
from ascendviz.files import cases, workbooks
from tests.files.tables import POOL, REDUCE, SLICE, text_of, write

ROWS = (POOL, SLICE, REDUCE | {"testcase_name": "归约，第二轮"})


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("suffix", [".csv", ".json", ".jsonl"])
def test_any_usual_encoding_gives_the_same(tmp_path, encoding, suffix):
    clean = av.load_cases(write(tmp_path, *ROWS))
    lines = [json.dumps(case.to_dict(), ensure_ascii=False) for case in clean]
    text = {".csv": text_of(ROWS), ".json": f"[{','.join(lines)}]", ".jsonl": "\r\n".join(lines)}[suffix]
    (path := tmp_path / f"saved{suffix}").write_bytes(("\ufeff" * ("16" in encoding) + text).encode(encoding))
    assert list(av.load_cases(path)) == list(clean)


@pytest.fixture
def book(tmp_path):
    book = openpyxl.Workbook()
    typed = {"1e-08": 1e-8, "True": True, "1": 1, "": None}
    for row in (["A title"], [], *csv.reader(io.StringIO(text_of([*ROWS, POOL | {"testcase_name": "1"}])))):
        book.active.append([typed.get(cell, cell) for cell in row])
    book.active = book.create_sheet("第二轮")
    for row in csv.reader(io.StringIO(text_of([REDUCE]))):
        book.active.append(row)
    book.save(tmp_path / "cases.xlsx")
    return tmp_path / "cases.xlsx"


def test_a_workbook_gives_the_same_as_its_csv(tmp_path, book):
    clean, saved = av.load_cases(write(tmp_path, *ROWS, POOL | {"testcase_name": "1"})), av.load_cases(book)
    assert (list(saved), saved[0].harness, saved.notes) == (list(clean), clean[0].harness, [])
    assert [entry.line for entry in saved.entries] == [4, 5, 6, 7]
    assert [case.name for case in av.load_cases(book, sheet="第二轮")] == ["reduce"]
    with pytest.raises(UnusableError, match="Known: Sheet, 第二轮"):
        av.load_cases(book, sheet="other")


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_UNPACKED_BYTES"])
def test_a_workbook_has_limits(book, monkeypatch, limit):
    monkeypatch.setattr(workbooks, limit, 20)
    with pytest.raises(UnusableError, match="limit for a workbook"):
        av.load_cases(book)


@pytest.mark.parametrize("rows", [1, 100], ids=["small", "too large"])
@pytest.mark.parametrize("header", ["Name,Type,Duration(us)", "Op Name,OP Type,Task Duration(us),Input Shapes"])
def test_a_profile_is_named_for_what_it_is(tmp_path, monkeypatch, header, rows):
    monkeypatch.setattr(cases, "MAX_FILE_BYTES", 500)
    (tmp_path / "a.csv").write_text(header + "\nadd_1,Add,2.5" * rows)
    for read in (lambda: av.load_cases(tmp_path / "a.csv"), lambda: av.coverage(tmp_path)):
        with pytest.raises(UnusableError, match="is a profiler table"):
            read()


def test_repeated_names_are_told_apart_as_in_ttk(tmp_path):
    off, taken = POOL | {"is_enabled": "0"}, REDUCE | {"testcase_name": "pool_max_pool_grad_with_argmax_dup0"}
    table = av.load_cases(write(tmp_path, off, POOL, taken, POOL, REDUCE | {"testcase_name": "pool"}))
    names = ["", "_max_pool_grad_with_argmax_dup0", "_max_pool_grad_with_argmax_dup1", "_bn_training_reduce_dup0"]
    assert [case.name for case in table] == [f"pool{name}" for name in names]
    assert table["pool"] is table[0]
    (tmp_path / "a.json").write_text(json.dumps([av.case("Add", x=(size,), name="a").to_dict() for size in (8, 9)]))
    file = av.load_cases(tmp_path / "a.json")
    assert file["a_add_dup0"].inputs["x1"].shape == (9,)
    assert list(map(str, file.notes)) == ["The name 'a' is taken, so this case is 'a_add_dup0'."]
