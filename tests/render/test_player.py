"""The player in a saved page, where there is no Python."""

import pytest
from playwright.sync_api import expect

import ascendviz as av
from tests.player import centre, spot_of

pytestmark = pytest.mark.browser
VIEW = av.show("MaxPoolGradWithArgmax", x=(1, 7, 7, 2), ksize=3, strides=2, padding="SAME", cores=4, ub_bytes=8192)


@pytest.fixture
def player(page, tmp_path):
    page.goto(VIEW.save(tmp_path / "view.html").as_uri())
    page.wait_for_selector(".av-plotted .js-plotly-plot .js-fill", state="attached")
    return page.locator(".av-player")


def test_stepping_playing_and_keys(page, player):
    captions, says = [step.caption for step in VIEW.scene.steps], player.locator(".av-says")
    expect(says).to_have_text(captions[-1])
    player.locator(".av-next").click()
    expect(says).to_have_text(captions[0])
    player.locator(".av-scrub").fill("2")
    expect(says).to_have_text(captions[2])
    expect(player.locator('[data-steps="2 3 1"]').first).to_be_visible()
    expect(player.locator('[data-steps="1 2 1"]').first).to_be_hidden()
    player.focus()
    for key, step in (("ArrowLeft", 1), (".", 2), (",", 1), ("End", 4), ("Home", 0)):
        page.keyboard.press(key)
        expect(says).to_have_text(captions[step])
    player.locator(".av-speed").select_option("8")
    player.press("Space")
    expect(says).to_have_text(captions[-1])
    player.press("?")
    expect(player.locator(".av-help")).to_be_visible()


def test_hovering_links_both_ways_without_redrawing_the_figure(page, player):
    page.evaluate("""() => {
        window.changes = 0;
        const everything = { subtree: true, attributes: true, childList: true };
        new MutationObserver(() => window.changes++).observe(document.querySelector(".av-plot"), everything);
    }""")
    readout = player.locator(".av-readout")
    page.mouse.move(*centre(player, spot_of(player, "y[0, 2, 4, 0]")))
    expect(readout).to_have_text("y[0, 2, 4, 0] → core 1, tile 0 · from grad[0, 1, 2, 0]")
    expect(player.locator(".av-linked")).to_have_count(4)  # tile, halo, lane and window
    page.mouse.move(*centre(player, spot_of(player, "grad[0, 1, 2, 0:2]")))
    expect(readout).to_contain_text("core 0, tile 0; core 1, tile 0 · ↔ y[0, 1:4, 3:6, 0:2]")
    player.locator(".av-next").click()
    assert page.evaluate("window.changes") == 0


def test_pinning_finding_and_fitting(page, player):
    readout, picture = player.locator(".av-readout"), player.locator(".av-marks")
    page.mouse.click(*centre(player, spot_of(player, "y[0, 1, 0, 0]")))
    page.mouse.move(0, 0)
    expect(readout).to_contain_text("y[0, 1, 0, 0] → core 0")
    page.keyboard.press("Shift+ArrowDown")
    expect(readout).to_contain_text("y[0, 2, 0, 0] → core 1")
    whole = picture.get_attribute("viewBox")
    page.keyboard.press("f")
    expect(picture).not_to_have_attribute("viewBox", whole)
    player.locator(".av-whole").click()
    expect(picture).to_have_attribute("viewBox", whole)
    player.press("Escape")
    expect(player.locator(".av-pointed")).to_have_count(0)
    for typed, line in (("0，6，1，0", "core 3, tile 0"), ("0, 9, 9, 9", "not drawn")):
        player.locator(".av-find").fill(typed)
        page.keyboard.press("Enter")
        expect(readout).to_contain_text(line)


def test_theme_motion_and_a_narrow_window(page, player):
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    expect(player).to_have_css("background-color", "rgb(23, 26, 33)")
    expect(player.locator('.js-fill[style*="rgb(29, 33, 41)"]').first).to_be_attached()
    player.locator(".av-play").click()
    expect(player.locator("path[data-steps]").first).to_have_css("animation-name", "none")
    wide = player.locator(".av-marks").bounding_box()
    page.set_viewport_size({"width": 420, "height": 900})
    page.wait_for_function(f"document.querySelector('.av-marks').getBoundingClientRect().height > {wide['height']}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
