import ast
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import ascendviz as av
from ascendviz.core.text import LANGUAGES, speaking
from ascendviz.learn.course import INDEX, cells_of, lesson_names, notebook, notebook_path
from ascendviz.site.docs.examples import run_all
from ascendviz.site.lessons import lesson_pages

COURSE = Path(__file__).parents[2] / "notebooks" / "course"
NOTEBOOKS = [(name, lang) for lang in LANGUAGES for name in lesson_names()]
LESSONS = [name for name in lesson_names() if name != INDEX]


def test_the_notebooks_are_those_of_the_source_and_their_links_lead_somewhere():
    found = {path for path in COURSE.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts}
    assert found == {COURSE / notebook_path(*each) for each in NOTEBOOKS}
    for name, lang in NOTEBOOKS:
        path = COURSE / notebook_path(name, lang)
        saved = nbformat.read(path, 4)
        assert saved == notebook(name, lang), "run: python -m ascendviz.learn.course notebooks/course"
        for cell in saved.cells:
            assert all((path.parent / link).is_file() for link in re.findall(r"\]\((\S+\.(?:ipynb|md))\)", cell.source))


@pytest.mark.parametrize("name", LESSONS)
def test_both_languages_have_the_same_parts(name):
    english, chinese = (cells_of(name, lang) for lang in LANGUAGES)
    kinds = [cell.kind for cell in english]
    assert kinds == [cell.kind for cell in chinese]
    assert {"code", "answer", "exercise"} <= set(kinds)
    assert all(kinds[at + 1 : at + 3] == ["hint", "solution"] for at, kind in enumerate(kinds) if kind == "exercise")
    assert not any(re.search("[一-鿿]", cell.source) for cell in english)
    for one, other in zip(english, chinese, strict=True):
        numbers = [set(re.findall(r"\d[\d,]+\d|\d\d", cell.source)) for cell in (one, other)]
        assert numbers[0] == numbers[1], one.source


@pytest.mark.parametrize("name", lesson_names())
def test_both_languages_have_the_same_code(name):
    def code(lang):
        sources = (cell.source for cell in notebook(name, lang).cells if cell.cell_type == "code")
        return [ast.dump(ast.parse(source.replace(f'set_language("{lang}")', "set_language()"))) for source in sources]

    assert code("zh") == code("en")


# The code is the same in both languages, so one Chinese notebook stands for all.
@pytest.mark.parametrize(("name", "lang"), [*((name, "en") for name in lesson_names()), (LESSONS[2], "zh")])
def test_a_notebook_runs_as_handed_out(name, lang, tmp_path):
    handed_out = nbformat.read(COURSE / notebook_path(name, lang), 4)
    cells = NotebookClient(handed_out, timeout=300, resources={"metadata": {"path": tmp_path}}).execute().cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("image/svg+xml" in output.get("data", ()) for output in outputs) == (name != INDEX)
    for cell in cells:
        if "learn.check(" in cell.source:
            assert {"en": "Not done yet", "zh": "还没有完成"}[lang] in cell.outputs[0].data["text/plain"]


def test_the_site_has_every_cell_of_every_lesson_and_its_pictures():
    for lang in LANGUAGES:
        pages = lesson_pages(lang)
        for name, page in zip(lesson_names(), pages.values(), strict=True):
            for cell in cells_of(name, lang):
                shown = "av-explorer" if cell.source.startswith("av.explore") else cell.source
                assert all(
                    part in re.sub(' <span class="av-tally".*?</span>', "", page) for part in shown.split("\n\n")
                )
            with speaking(lang):
                assert ('class="av-picture"' in run_all(page, name)) == (name != INDEX)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_table_of_schemes_is_adds_tiling_data(lang):
    text = "\n".join(cell.source for cell in cells_of("02_across_cores", lang))
    rows = re.findall(r"\| (\d{6}) \| (.*) \|", text)
    assert len(rows) == 4
    for length, fields in rows:
        told = {name: int(value) for name, value in re.findall(r"`(\w+)` (\d+)", fields)}
        assert told == av.plan("Add", x=int(length), cores=8, tile_length=3200).tiling_data


def test_what_the_predictions_say_is_what_the_plans_do():
    first = av.plan("Add", x=160, dtype="float32", cores=4, ub_bytes=192, double_buffer=False)
    assert [tile.writes[0].size for tile in first.tiles(0)] == [16, 16, 8]
    assert av.plan("Add", x=(32, 256, 56, 56), double_buffer=False).tiles_per_core == [[64, 10]]
    assert av.plan("Add", x=(32, 256, 56, 56)).tiles_per_core == [[64, 19]]
    fields = av.plan("Add", x=1999, cores=8, tile_length=3200).tiling_data
    assert (fields["formerNum"], fields["formerLength"], fields["tailLength"]) == (5, 256, 240)
    assert av.plan("Add", x=1, dtype="float32", chip="Ascend910B1").schedule.full_tile == 8192

    pooling = {"ksize": 3, "strides": 2, "padding": "SAME", "cores": 4, "ub_bytes": 8192}
    halos = av.plan("MaxPoolGradWithArgmax", x=(1, 7, 7, 2), **pooling)
    assert [len(halos.tiles(core)[0].boxes("grad")[0][1]) for core in range(4)] == [2, 2, 2, 1]

    planes = av.case("MaxPoolGrad", x=(8, 16, 32, 32), strides=1, data_format="NCHW")
    templates = [av.plan(planes, ksize=size).template for size in range(2, 21)]
    assert templates == ["small_kernel"] * 10 + ["big_kernel"] * 5 + ["simt"] * 4

    assert av.case("StridedSlice", x=(2, 2, 3, 4), index="[..., :2, 1]").attrs["shrink_axis_mask"] == 4
    slices = [av.plan("StridedSlice", x=(4096, n), dtype="float16", index="[:, ::2]").template for n in (128, 129)]
    assert slices == ["nddma", "move_align_gather"]
    assert [av.plan("BNTrainingReduce", x=(32, n, 56, 56)).busy_cores for n in (32, 33, 65, 100)] == [64, 33, 33, 50]
