"""The player in a saved page, where there is no Python."""

import random
import re

import pytest
from playwright.sync_api import expect

import ascendviz as av
from tests.browsers import in_both_browsers
from tests.player import centre, smallest_text, spot_of

pytestmark = pytest.mark.browser
VIEW = av.show("MaxPoolGradWithArgmax", x=(1, 7, 7, 2), ksize=3, strides=2, padding="SAME", cores=4, ub_bytes=8192)


@pytest.fixture
def player(page, tmp_path):
    page.goto(VIEW.save(tmp_path / "view.html").as_uri())
    return page.locator(".av-player.av-ready")


@in_both_browsers
def test_stepping_playing_and_keys(page, player):
    captions, says = [step.caption for step in VIEW.scene.steps], player.locator(".av-says")
    expect(says).to_have_text(captions[-1])
    player.locator(".av-next").click()
    expect(says).to_have_text(captions[0])
    player.locator(".av-scrub").fill("2")
    expect(says).to_have_text(captions[2])
    expect(player.locator('[data-steps^="2 3 1"]').first).to_be_visible()
    expect(player.locator('[data-steps^="1 2 1"]').first).to_be_hidden()
    player.focus()
    for key, step in (("ArrowLeft", 1), (".", 2), (",", 1), ("End", 4), ("Home", 0)):
        page.keyboard.press(key)
        expect(says).to_have_text(captions[step])
    player.locator(".av-speed").select_option("8")
    player.press("Space")
    expect(says).to_have_text(captions[-1])
    player.press("?")
    expect(player.locator(".av-help")).to_be_visible()


def test_hovering_links_both_ways(page, player):
    readout = player.locator(".av-readout")
    page.mouse.move(*centre(player, spot_of(player, "y[0, 2, 4, 0]")))
    expect(readout).to_have_text("y[0, 2, 4, 0] → core 1, tile 0 · from grad[0, 1, 2, 0], argmax[0, 1, 2, 0]")
    expect(player.locator(".av-linked")).to_have_count(4)  # tile, halo, lane and window
    page.mouse.move(*centre(player, spot_of(player, "grad[0, 1, 2, 0:2]")))
    expect(readout).to_contain_text("core 0, tile 0; core 1, tile 0 · ↔ y[0, 1:4, 3:6, 0:2]")


@in_both_browsers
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
    for typed, line in (("0，6，1，0", "core 3, tile 0"), ("0, 9, 9, 9", "y (1, 7, 7, 2) has no such")):
        player.locator(".av-find").fill(typed)
        page.keyboard.press("Enter")
        expect(readout).to_contain_text(line)


@in_both_browsers
def test_a_drag_zooms_and_a_shifted_drag_moves(page, player):
    first, last = (spot_of(player, name) for name in ("y[0, 2, 2, 0]", "y[0, 4, 4, 0]"))
    before = [centre(player, area) for area in (first, last)]
    drag(page, *before)
    after = [centre(player, area) for area in (first, last)]
    assert after[1][0] - after[0][0] > 3 * (before[1][0] - before[0][0])
    middle = spot_of(player, "y[0, 3, 3, 0]")
    x, y = centre(player, middle)
    page.mouse.move(x, y)
    expect(player.locator(".av-readout")).to_contain_text("y[0, 3, 3, 0]")
    page.keyboard.down("Shift")
    drag(page, (x, y), (x + 40, y + 30))
    page.keyboard.up("Shift")
    assert centre(player, middle) == pytest.approx([x + 40, y + 30], abs=1.5)
    page.keyboard.press("Escape")
    assert centre(player, first) == pytest.approx(before[0], abs=1)
    page.keyboard.press("+")
    expect(player.locator(".av-whole")).to_be_visible()
    page.keyboard.press("-")
    expect(player.locator(".av-whole")).to_be_hidden()


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def find(player, text):
    player.locator(".av-find").fill(text)
    player.locator(".av-find").press("Enter")
    return player.locator(".av-readout").text_content()


def test_the_find_box_heeds_the_tensors_name(player):
    assert find(player, "grad[0, 1, 2, 1]").startswith("grad[0, 1, 2, ")
    assert find(player, "Y【0，1，2，1】").startswith("y[0, 1, 2, 1] → core 0")
    assert find(player, "-1").startswith("y[0, 6, 6, 1] → core 3")
    assert "not drawn" in find(player, "nothing[0, 1, 2, 1]")
    assert "Type an index" in find(player, "0.5, 1")


@pytest.mark.parametrize(
    "case",
    [
        av.case("BNTrainingReduce", x=(8, 32, 16, 28, 28), data_format="NCDHW", dtype="float16"),
        av.case("MaxPoolGradWithArgmax", x=(32, 112, 112, 64), dtype="float16", ksize=3, strides=2, padding="SAME"),
        av.case("MaxPoolGrad", x=(32, 112, 112, 64), ksize=3, strides=2, padding="SAME", data_format="NHWC"),
        av.case("StridedSlice", x=(2**30, 2**25 + 1), dtype="int8", index="[1:, ::-1]"),
        av.case("SwiGlu", x=(4096, 28672), dtype="float16"),
        av.case("MatMulV3", x1=(4100, 4096), x2=(4096, 50257), dtype="float16"),
    ],
    ids=lambda case: case.op,
)
def test_a_saved_overview_is_light_and_names_its_case_and_any_elements_core(page, tmp_path, case):
    view, plan, generator = av.show(case), av.plan(case), random.Random(0)
    path = view.save(tmp_path / "view.html")
    assert view.scene.zoom == "overview" and path.stat().st_size < 500_000
    page.goto(path.as_uri())
    player, first = page.locator(".av-ready"), next(iter(case.inputs.values()))
    expect(player.locator(".av-head")).to_contain_text(
        re.compile(rf"={re.escape(str(first.shape))}.*dtype={first.dtype}")
    )
    name, tensor = ("x", first) if case.op == "BNTrainingReduce" else next(iter(plan.outputs.items()))
    for _ in range(6):
        index = [generator.randrange(size) for size in tensor.shape]
        assert find(player, str(index)) == f"{name}{index} → core {plan.owner(index).core}"
    expect(player.locator(".av-pointed")).to_be_attached()


def test_a_saved_overview_finds_an_element_of_another_tensor(page, tmp_path):
    view = av.show("BNTrainingReduce", x=(8, 32, 16, 28, 28), data_format="NCDHW", dtype="float16")
    page.goto(view.save(tmp_path / "view.html").as_uri())
    player = page.locator(".av-ready")
    assert find(player, "sum[17]") == "sum[17] → cores 34, 35"
    assert find(player, "sum[32]") == "sum (32) has no such element."


@in_both_browsers
def test_a_crowded_picture_is_still_saved_light(page, tmp_path):
    swept = av.sweep("Add", x=(range(1, 81), range(1, 51)))
    path = swept.save(tmp_path / "sweep.html")
    assert path.stat().st_size < 500_000 < len(swept.view._markup())
    page.goto(path.as_uri())
    player = page.locator(".av-ready")
    expect(player.locator(".av-head")).to_contain_text(re.compile("dtype=float.*chip=Ascend950"))
    page.mouse.move(*centre(player, spot_of(player, "x[0] = 70, x[1] = 30:")))
    expect(player.locator(".av-readout")).to_contain_text("x[0] = 70, x[1] = 30:")


def test_theme_motion_and_a_narrow_window(page, player):
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    expect(player).to_have_css("background-color", "rgb(23, 26, 33)")
    expect(player.locator("path.f-faint").first).to_have_css("fill", "rgb(29, 33, 41)")
    player.locator(".av-play").click()
    expect(player.locator("path[data-steps]").first).to_have_css("animation-name", "none")
    wide = player.locator(".av-marks").bounding_box()
    page.set_viewport_size({"width": 420, "height": 900})
    page.wait_for_function(f"document.querySelector('.av-marks').getBoundingClientRect().height > {wide['height']}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def phone(chromium):
    with chromium.new_context(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True) as context:
        yield context.new_page()


def test_a_phone_gets_the_narrow_drawing_and_keeps_caption_and_answer_in_sight(phone, tmp_path):
    phone.goto(av.show("MaxPoolGradWithArgmax", view="why").save(tmp_path / "why.html").as_uri())
    player = phone.locator(".av-ready")
    readout = player.locator(".av-readout")
    expect(readout).to_contain_text("Tap the picture")
    assert smallest_text(phone) >= 11
    assert player.locator(".av-scroll").evaluate("scroll => scroll.scrollWidth === scroll.clientWidth")
    expect(player.locator(".av-after")).to_be_hidden()
    player.locator(".av-back").tap()
    step, term = player.locator(".av-count").text_content(), player.locator("text", has_text="index width")
    term.evaluate("term => term.scrollIntoView({ block: 'center' })")
    box = term.bounding_box()
    phone.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    for width in (390, 1200, 390):
        phone.set_viewport_size({"width": width, "height": 700})
        expect(phone.locator(".av-phone")).to_have_count(int(width == 390))
        expect(readout).to_contain_text("index width: +0")
        expect(player.locator(".av-count")).to_have_text(step)
        frame, word = player.locator(".av-pointed").bounding_box(), term.bounding_box()
        assert frame["y"] < word["y"] < frame["y"] + frame["height"]
        for part in (readout, player.locator(".av-says")):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_grid_that_is_too_wide_for_a_phone_scrolls_with_a_sign(phone, tmp_path):
    view = av.show("StridedSlice", x=(4, 20), index="[:, ::2]", view="data")
    phone.goto(view.save(tmp_path / "grid.html").as_uri())
    before, after = phone.locator(".av-before"), phone.locator(".av-after")
    expect(after).to_be_visible()
    expect(before).to_be_hidden()
    assert smallest_text(phone) >= 11 and phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.locator(".av-scroll").evaluate("scroll => scroll.scrollBy(2000, 0)")
    expect(before).to_be_visible()
    expect(after).to_be_hidden()
