from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


def executed(notebook, folder):
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_shows_pictures(path, tmp_path):
    notebook = executed(nbformat.read(path, 4), tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("image/svg+xml" in output.get("data", ()) for output in outputs)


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
