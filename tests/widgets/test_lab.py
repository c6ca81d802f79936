"""The newcomer's path, in real JupyterLab."""

import json
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browsers import in_both_browsers
from tests.lab import command, open_notebook, run_all, running_lab
from tests.player import centre, spot_of

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("lab")]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def address(home):
    with running_lab([sys.executable, "-m", "ascendviz"], home) as found:
        yield found


def enter(box, text):
    """Real keys: after `fill`, Firefox sends no change event."""
    box.select_text()
    box.press_sequentially(text)
    box.press("Enter")


def session(page, call):
    page.evaluate(f"async () => {{ await jupyterapp.shell.currentWidget.sessionContext.{call}; }}")


def save(page, path, words):
    """Press Ctrl+S, and check that the file then has these words."""
    is_dirty = "jupyterapp.shell.currentWidget.context.model.dirty"
    assert page.evaluate(is_dirty)
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{is_dirty}")
    assert words in path.read_text("utf-8")


def test_enter_a_layer_play_open_a_core_and_find(page, address):
    page.set_viewport_size({"width": 1280, "height": 5000})
    run_all(page, address)
    explorer = page.locator(".av-explorer").nth(1)
    player, shape = explorer.locator(".av-player"), explorer.locator(".av-setting-x input")
    expect(player.locator(".av-head")).to_contain_text("nhwc_big_c · tiling key 701")
    assert player.bounding_box()["y"] - explorer.bounding_box()["y"] < 100  # one row of controls, and the tabs

    shape.fill("8, 224, 224, 3")
    shape.press("Enter")
    expect(player.locator(".av-head")).to_contain_text("nhwc_merge_wc · tiling key 601")
    expect(player.locator(".av-says")).to_contain_text("on 60 of 64 cores")
    expect(player.locator("text", has_text="idle")).to_have_count(1)

    player.locator(".av-play").click()
    expect(player.locator(".av-says")).to_contain_text("each do their tile 1.")
    shape.fill("8, 224")
    shape.press("Enter")
    expect(explorer.locator(".av-setting-x [role=alert]")).to_contain_text("[8, 224]")
    expect(player.locator(".av-head")).to_contain_text("tiling key 601")

    page.mouse.click(*centre(player, spot_of(player, "Core 9 has")))
    expect(player.locator(".av-readout")).to_contain_text("core 9, tile 0")
    expect(explorer.locator(".av-code")).to_contain_text("zoom='tiles'")
    player.locator('[data-axis="0"] input[type=text]').fill("7")
    page.keyboard.press("Enter")
    expect(player.locator(".av-readout")).to_contain_text("y[7, ")
    player.press("Home")
    player.press("ArrowRight")
    expect(player.locator(".av-count")).to_contain_text("2 /")

    page.mouse.click(*centre(player, spot_of(player, "Core 12 has")))
    expect(explorer.locator(".av-code")).to_contain_text("core=12")
    for index, core in (("7, 223, 0, 0", 59), ("7, 222, 1, 2", 59), ("0, 0, 0, 0", 0)):
        enter(player.locator(".av-find"), index)
        expect(explorer.locator(".av-code")).to_contain_text(f"view='tiles', element=({index})")
        expect(player.locator(".av-readout")).to_contain_text(f"y[{index}] → core {core},")
        expect(player.locator(".av-formula")).to_contain_text(f"Core {core},")
        expect(player.locator(".av-find")).to_have_value(index)

    enter(explorer.locator(".av-operator input"), "strided_slice")
    expect(explorer.locator(".av-setting-index")).to_be_visible()
    enter(explorer.locator(".av-setting-x input"), "4, 5, 6, 7")
    expect(explorer.locator(".av-code")).to_contain_text("x=(4, 5, 6, 7)")
    enter(explorer.locator(".av-setting-index input"), "[::-1, :, ::2, :]")
    strides = explorer.locator(".av-setting-strides input")
    expect(strides).to_be_hidden()
    explorer.locator(".av-more").click()
    expect(strides).to_be_visible()
    expect(strides).to_have_value("-1, 1, 2, 1")
    assert strides.evaluate("box => box.scrollWidth <= box.clientWidth")
    enter(explorer.locator(".av-operator input"), "MaxPoolGradWithArgmax")
    expect(explorer.locator(".av-code")).to_contain_text("x=(8, 224, 224, 3)")

    session(page, "shutdown()")
    expect(explorer.locator(".av-gone")).to_be_visible()
    expect(shape).to_be_disabled()


@in_both_browsers
def test_a_saved_notebook_keeps_the_last_cases(page, address, home, browser):
    name = browser.browser_type.name
    path = home / "ascendviz-notebooks" / f"{name}.ipynb"
    sources = [
        'import ascendviz as av\nav.explore("BNTrainingReduce", "tiles")',
        'av.sweep("BNTrainingReduce", x=(32, range(60, 70), 56, 56))',
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)), metadata=kernel), path)
    page.set_viewport_size({"width": 1280, "height": 3000})
    where = f"/lab/workspaces/{name}/tree/{path.name}"
    run_all(page, address, where)
    explorer, kept = page.locator(".av-explorer").first, page.locator(".av-kept")
    shape = explorer.locator(".av-setting-x input")
    sweep = page.locator(".av-is-live", has_text="along x[1]")
    expect(sweep).to_be_visible()
    page.mouse.click(*centre(sweep, spot_of(sweep, "x[1] = 64: ")))  # the arrow of the cliff from 64 to 65
    expect(page.locator(".av-code", has_text="x=(32, 65, 56, 56)")).to_be_visible()
    enter(shape, "8, 48, 28, 28")
    expect(kept.first).to_contain_text("x=(8, 48, 28, 28)")
    expect(kept.first).to_be_hidden()

    explorer.locator(".av-next").click()
    save(page, path, "x=(8, 48, 28, 28)")
    open_notebook(page, address, where)
    enter(shape, "16, 96, 28, 28")
    expect(kept.first).to_contain_text("x=(16, 96, 28, 28)")
    explorer.locator(".av-next").click()
    save(page, path, "x=(16, 96, 28, 28)")

    session(page, "restartKernel()")
    expect(explorer.locator(".av-gone")).to_contain_text("kernel has stopped")
    expect(shape).to_be_disabled()
    expect(explorer.locator(".av-core")).to_be_hidden()

    open_notebook(page, address, where)
    expect(page.locator(".jp-OutputArea-output.jupyter-widgets")).to_have_count(2)  # JupyterLab has given up on both
    expect(kept.first).to_contain_text("av.explore('BNTrainingReduce', x=(16, 96, 28, 28)")
    expect(kept.last.locator("code")).to_contain_text("x=(32, 65, 56, 56)")
    expect(kept.locator(".av-ready:visible")).to_have_count(4)
    expect(page.locator('.av-ready[aria-label$="A beside B"]:visible')).to_have_count(1)  # the two sides of the cliff
    kept.first.locator(".av-next").click()
    expect(kept.first.locator(".av-count")).to_contain_text("1 /")
    expect(page.locator(".jp-Notebook")).not_to_contain_text("Error displaying")

    kept.first.locator(".av-play").press("Shift+Enter")
    expect(explorer).to_be_visible()
    expect(kept.first).to_be_hidden()

    colleagues = json.loads(path.read_text("utf-8"))
    colleagues["metadata"]["title"] = "This changes the signature, as another machine's would."
    path.with_stem(f"{name}-copy").write_text(json.dumps(colleagues), "utf-8")
    command(page, "docmanager:open", path=f"{name}-copy.ipynb")
    copy = page.locator(".jp-Notebook:visible")
    expect(copy.locator(".av-view img")).to_have_count(4)
    expect(copy.locator(".av-view img").first).to_be_visible()
    expect(copy.locator("code").first).to_contain_text("x=(16, 96, 28, 28)")
    expect(copy).not_to_contain_text("Error displaying")


def test_a_profile_opens_layers_and_outlives_its_kernel(page, address, home):
    path = home / "ascendviz-notebooks" / "profile.ipynb"
    cell = nbformat.v4.new_code_cell(
        "import ascendviz as av\nfrom ascendviz.profiles import EXAMPLE\nav.profile(EXAMPLE)"
    )
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), path)
    page.set_viewport_size({"width": 1400, "height": 2400})
    where = f"/lab/workspaces/profile/tree/{path.name}"
    run_all(page, address, where)
    explorer, details = page.locator(".av-explorer"), page.locator(".av-profile-details:visible")
    expect(page.locator(".av-sweep .av-listening")).to_be_attached()
    page.locator(".av-plot .bartext", has_text="900.0 µs").wait_for()
    bar = page.locator(".av-plot .bartext", has_text="900.0 µs").bounding_box()
    page.mouse.move(bar["x"] - 30, bar["y"] + 6, steps=3)
    expect(page.locator(".av-plot .hovertext")).to_contain_text("#1 MatMulV3")
    page.mouse.click(bar["x"] - 30, bar["y"] + 6)
    expect(explorer.locator(".av-code")).to_contain_text("x2=(11264, 2048)")
    page.locator("tr[data-rank]", has_text="Cumsum").click()
    expect(details).to_contain_text("no tiling for Cumsum")
    expect(explorer).to_be_hidden()
    page.locator("tr[data-rank]", has_text="SwiGlu").click()
    expect(page.locator(".av-kept")).to_contain_text("av.explore('SwiGlu'")
    save(page, path, "av.show('SwiGlu'")

    session(page, "restartKernel()")
    open_notebook(page, address, where)
    expect(page.locator(".av-kept .av-ready")).to_be_visible()
    page.locator(".jp-RenderedPlotly").hover()  # until then, JupyterLab shows a still of it
    expect(page.locator(".av-plot")).to_contain_text("Where cores stand idle")
    page.get_by_role("button", name="Idle", exact=True).click()
    expect(page.locator("tr[data-rank]").first).to_contain_text("1 / 40 vector")
    expect(page.locator(".jp-OutputArea-output.jupyter-widgets")).to_have_count(1)  # JupyterLab has given up on it
    expect(page.locator(".jp-Notebook")).not_to_contain_text("Error displaying")
