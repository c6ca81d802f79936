"""Cells as the worker runs them, without a browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from ascendviz import learn
from ascendviz.core.text import speaking
from ascendviz.operators.registry import is_known
from ascendviz.site.cells import markup, running
from ascendviz.site.docs.examples import run_all
from ascendviz.site.lessons import lesson_pages

LESSON = "course/03_32_bytes.md"
WRONG = "def spoiled(count, element_bytes):\n    return 32 - count % 32"


def run(code, *above, exercise="", lang="en"):
    reply = json.loads(running.answer(json.dumps({"code": code, "above": above, "exercise": exercise, "lang": lang})))
    return reply["outcome"], reply["html"]


def text_of(code, *above, **options):
    return BeautifulSoup(run(code, *above, **options)[1], "html.parser").get_text()


@pytest.mark.parametrize(
    ("above", "code", "shown"),
    [
        (["a = 1", "b = a + 1\nprint('unseen')"], "b", "2"),
        (["a = 1", "a = 5"], "a", "5"),
        (["a = 1", "a = a + 1", "a += 1"], "a += 1\na", "4"),
        (["import math", "def f(x):\n    return math.isqrt(x) + k", "k = 1"], "f(9)", "4"),
        (["k = 2", "def f(): return k", "k = 3"], "f()", "3"),
        (["n = 3"], "[n * i for i in range(2)]", "[0, 3]"),
        (["a = 1", "while True: pass", "def broken(:", "1 / 0"], "a", "1"),
        (["for i in iter(int, 1): pass"], "sum([i for i in range(3)])", "3"),
        (["x = 1 / 0"], "x = 2\nx", "2"),
        (["a = 1\n1 / 0"], "a", "1"),
    ],
)
def test_a_cell_gets_what_it_needs_from_above_and_nothing_else(above, code, shown):
    assert text_of(code, *above) == f"{shown}\n"


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("ending", ["", "\nlearn.check(spoiled)"])
def test_an_exercise_gets_the_notebooks_verdict_and_picture_once(lang, ending):
    exec(WRONG, namespace := {})
    verdict = learn.check(namespace["spoiled"], lang=lang)
    expected = verdict.words_html() + running.picture_html(verdict.view._markup())
    assert run(WRONG + ending, exercise="spoiled", lang=lang) == ("done", expected)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a = 1\nb = a / 0", "line 2"),
        ("print('before')\nraise SystemExit(3)", "before"),
        ("def f(): f()\nf()", "RecursionError"),
        ("print（1）", "plain ASCII punctuation"),
        ("import no_such_package", "For no_such_package, use a notebook"),
        ("av.plan('Add', x=-1)", "CaseError"),
        ("broken", "The fault is in a cell above"),
    ],
)
def test_an_error_names_its_cause_in_the_readers_code_alone(code, words):
    shown = text_of(code, "broken = 1 / 0")
    assert run(code, "broken = 1 / 0")[0] == "raised"
    assert words in shown and ".py" not in shown


def test_a_renamed_function_is_not_solved():
    assert "should define a function named spoiled" in text_of("def spoilt(a, b): ...", exercise="spoiled")


def test_output_stays_text_and_stays_short():
    assert "<img" not in run("print('<img src=x>')\nraise ValueError('<img src=x>')")[1]
    shown = text_of("for i in range(10**5): print(i)")
    assert shown.startswith("0\n1\n") and "only its start" in shown and len(shown) < 21_000


def test_a_cell_that_needs_numpy_shows_its_stored_output_and_says_so():
    codes = ["import numpy as np", "int(np.float16(2049))", "1 + 1"]
    with speaking("en"):
        page = markup.expand("\n\n".join(f"```python live\n{code}\n```" for code in codes), "page.md")
    cells = BeautifulSoup(page, "html.parser").select(".av-notebook-cell")
    assert [cell.has_attr("data-cell") for cell in cells] == [False, False, True]
    assert "needs NumPy" in cells[1].text and cells[1].select_one(".av-outputs").text == "2048\n"


def test_both_languages_keep_an_edit_under_one_name():
    def keys(markdown, source):
        cells = BeautifulSoup(run_all(markdown, source), "html.parser").select("[data-cell]")
        return [json.loads(cell["data-cell"])["key"] for cell in cells]

    english, chinese = (keys(lesson_pages(lang)[LESSON], LESSON.replace(".", f".{lang}.")) for lang in ("en", "zh"))
    assert english == chinese and len(set(english)) == len(english) > 3


def test_an_edited_tiling_replaces_the_one_before():
    code = "def mine(shape, chip): return {}\nplan = av.plan_tiling(mine, 64)\nplan.case.op, plan.block_dim"
    assert text_of(code.format("[[range(64)]]")) == "('mine', 1)\n"
    assert text_of(code.format("[[range(32)], [range(32, 64)]]")) == "('mine', 2)\n"
    assert not is_known("mine")


EVERY_CELL = """
import json, pathlib, re, sys
import ascendviz.site.cells.running as running
from ascendviz.learn.course import Cell, cells_of, lesson_names
from ascendviz.site.cells.needs import needs_numpy

sys.platform = "emscripten"
pages = [[c for c in cells_of(name, "en") if c.kind in ("code", "solution")] for name in lesson_names()]
for path in pathlib.Path("docs").glob("*.zh.md"):
    blocks = re.findall(r"^```python live\\n(.*?)^```", path.read_text("utf-8"), re.M | re.S)
    pages.append([Cell("code", block) for block in blocks])
for cells in pages:
    for number, cell in enumerate(cells):
        above = [each.source for each in cells[:number]]
        if "av.explore" not in cell.source and not needs_numpy(cell.source, above):
            exercise = cell.function if cell.kind == "solution" else ""
            request = dict(code=cell.source, above=above, exercise=exercise, lang="zh")
            reply = json.loads(running.answer(json.dumps(request)))
            assert reply["outcome"] == ("solved" if exercise else "done"), reply["html"][-999:]
"""


def test_every_cell_of_the_site_runs_alone_on_the_standard_library():
    subprocess.run([sys.executable, "-S", "-c", EVERY_CELL], cwd=Path(__file__).parents[2], check=True)
