"""The newcomer's path, in real JupyterLab."""

import sys

import pytest
from playwright.sync_api import expect

from tests.lab import command, run_all, running_lab
from tests.player import centre, spot_of

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("lab")]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running_lab([sys.executable, "-m", "ascendviz"], tmp_path_factory.mktemp("lab")) as found:
        yield found


def test_enter_a_layer_play_open_a_core_and_restart(page, address):
    page.set_viewport_size({"width": 1280, "height": 5000})
    run_all(page, address)
    explorer = page.locator(".av-explorer").nth(1)
    player, shape = explorer.locator(".av-player"), explorer.locator(".av-setting-x input")
    expect(player.locator(".av-head")).to_contain_text("nhwc_big_c · tiling key 701")

    shape.fill("8, 224, 224, 3")
    shape.press("Enter")
    expect(player.locator(".av-head")).to_contain_text("nhwc_merge_wc · tiling key 601")
    expect(player.locator(".av-says")).to_contain_text("on 60 of 64 cores")
    expect(player.locator("text", has_text="idle")).to_have_count(4)

    player.locator(".av-play").click()
    expect(player.locator(".av-says")).to_contain_text("each do their tile 1 ")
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

    saved = page.locator(".av-view .av-ready")
    expect(saved).to_be_visible()
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.reload()
    saved.locator(".av-next").click()
    expect(saved.locator(".av-count")).to_contain_text("1 /")


def test_a_click_on_a_sweep_opens_that_case(page, address):
    page.set_viewport_size({"width": 1280, "height": 5000})
    run_all(page, address, "/lab/workspaces/sweep/tree/04_bn_training_reduce.ipynb")
    sweep = page.locator(".av-player", has_text="along x[1]")
    expect(sweep.locator(".av-stage")).to_be_visible()
    page.mouse.click(*centre(sweep, spot_of(sweep, "x[1] = 129:")))
    expect(page.locator(".av-code", has_text="x=(32, 129, 56, 56)")).to_be_visible()
