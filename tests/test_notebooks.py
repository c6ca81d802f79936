import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
HAN = re.compile("[\u4e00-\u9fff]")


def executed(notebook, folder):
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_shows_pictures(path, tmp_path):
    notebook = executed(nbformat.read(path, 4), tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("image/svg+xml" in output.get("data", ()) for output in outputs)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_each_notebook_has_one_language_and_a_twin_with_the_same_code(path):
    twin = NOTEBOOKS / "zh" / path.name
    for english, chinese in zip(nbformat.read(path, 4).cells, nbformat.read(twin, 4).cells, strict=True):
        assert not HAN.search(english.source.replace("[中文]", ""))
        if english.cell_type == "code":
            assert chinese.source == english.source.replace('set_language("en")', 'set_language("zh")')
        else:
            assert all(HAN.search(paragraph) for paragraph in chinese.source.split("\n\n") if ". " in paragraph)
        for cell, folder in ((english, path.parent), (chinese, twin.parent)):
            assert all((folder / link).is_file() for link in re.findall(r"\]\((\S+\.ipynb)\)", cell.source))


def test_the_last_case_and_no_progress_bar_are_left_in_a_notebook(tmp_path):
    sources = [
        "import ascendviz as av\nfrom ascendviz.analysis import progress\nprogress.DELAY_SECONDS = 0",
        'swept = av.sweep("BNTrainingReduce", x=(32, range(1, 9), 56, 56))',
        'explorer = av.explore("BNTrainingReduce")\nexplorer',
        'explorer.case = av.case("BNTrainingReduce", x=(32, 65, 56, 56))',
    ]
    cells = executed(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), tmp_path).cells
    assert [output.data for output in cells[1].outputs] == [{}]
    assert all("x=(32, 65, 56, 56)" in shown for shown in cells[2].outputs[1].data.values())


@pytest.mark.browser
def test_a_view_plays_in_nbconverts_html(page, tmp_path):
    cell = nbformat.v4.new_code_cell('import ascendviz as av\nav.show("BNTrainingReduce", x=(32, 65, 56, 56))')
    offline = HTMLExporter(require_js_url="data:,", mathjax_url="data:,", mermaid_js_url="data:,")
    html, _ = offline.from_notebook_node(executed(nbformat.v4.new_notebook(cells=[cell]), tmp_path))
    (tmp_path / "notebook.html").write_text(html, "utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    expect(page.locator(".av-says")).to_contain_text("528 tiles on 33 of 64 cores")
    page.locator(".av-ready .av-next").click()
    expect(page.locator(".av-says")).to_contain_text("33 cores each do their tile 0")
