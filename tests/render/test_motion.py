"""Marks that move: in stills, figures, GIFs and the player."""

import re
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from ascendviz.render import svg
from ascendviz.render.layout import lay_out
from ascendviz.render.motion import moving, moving_steps, resting
from ascendviz.render.view import View
from ascendviz.scenes.model import Area, Key
from ascendviz.scenes.sheet import Sheet, only
from tests.browsers import in_both_browsers

LEFT, RIGHT = Area("left", 0, 0, 20, 20), Area("right", 40, 10, 40, 20)
IS_MOVING_AFTER = """(action) => {
    const { player } = document.querySelector("main");
    player.show(0);
    if (action === "scrub") Object.assign(player.scrub, { value: 1 }).dispatchEvent(new Event("input"));
    else document.querySelector(".av-next").click();
    return player.motion.time !== 1;
}"""


def drawn(*, moves=True, **fields):
    sheet = Sheet()
    for name in ("left", "right"):
        sheet.panel(name, name, 100, 40)
    sheet.rect(LEFT, "good", steps=only(sheet.step("before")))
    sheet.rect(RIGHT, "good", steps=only(sheet.step("after")), **{"source": LEFT} if moves else {})
    sheet.step("nothing moves")
    for step, text in enumerate(("old", "new")):
        sheet.label(RIGHT.at(), text, steps=only(step), **{"delay": 1, "linger": 1} if moves else {})
    if moves:
        sheet.fly(1, LEFT, RIGHT, "7", delay=0.5)
    return sheet.scene("motion", **fields)


def test_motion_changes_no_picture_at_rest():
    for step in range(3):
        one, other = (svg.still(drawn(moves=moves), step, theme="light", width=600) for moves in (True, False))
        assert one == other
    assert View(drawn()).figure().to_json() == View(drawn(moves=False)).figure().to_json()


def test_a_mark_crosses_between_panels_wherever_they_lie():
    scene = drawn()
    for width in (600, 150):
        layout = lay_out(scene, width)
        (left, top), (right, bottom) = layout.origins["left"], layout.origins["right"]
        (halfway,) = (mark for mark in moving(scene.marks, layout, 0.5) if mark.role != "flight")
        assert halfway.area[1:] == pytest.approx(((left + right + 40) / 2, (top + bottom + 10) / 2, 30, 20), abs=0.2)
    assert [len(moving(scene.marks, layout, time)) for time in (0, 0.25, 0.75, 1)] == [0, 1, 3, 0]
    assert [mark.text for mark in resting(scene, 0.9)] == ["old"]
    assert moving_steps(scene) == {1}


def test_a_gif_has_frames_between_steps_and_keeps_its_pace(tmp_path):
    with Image.open(View(drawn()).save(tmp_path / "a.gif")) as gif:
        lengths = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert len(lengths) > 8 and sum(lengths) == pytest.approx(3000, abs=60)


def opened(page, tmp_path, scene, markup="<main"):
    path = View(scene).save(tmp_path / "view.html")
    path.write_text(path.read_text("utf-8").replace("<main", markup), "utf-8")
    page.goto(path.as_uri())
    return page.locator(".av-ready")


@pytest.mark.browser
@in_both_browsers
def test_the_player_moves_marks_as_stills_do_and_only_when_going_forward(page, tmp_path):
    scene = drawn()
    player = opened(page, tmp_path, scene)
    mover = player.locator("path.f-good[data-tracks]")
    page.evaluate("document.querySelector('main').player.motion.draw(0.3)")
    corner = [float(number) for number in re.findall(r"[\d.]+", mover.get_attribute("d"))[:4]]
    assert corner == pytest.approx(moving(scene.marks, lay_out(scene), 0.3)[0].area[1:], abs=0.06)
    expect(player.get_by_text("old")).to_be_visible()
    assert not page.evaluate(IS_MOVING_AFTER, "scrub")
    assert page.evaluate(IS_MOVING_AFTER, "next")
    expect(player.get_by_text("new")).to_be_visible()
    expect(mover).to_have_attribute("d", "")


@pytest.mark.browser
def test_a_flowing_scene_plays_by_itself_where_the_page_asks_and_the_reader_allows(page, tmp_path):
    scene = drawn(flow=0.1)
    scene = replace(scene, marks=(replace(scene.marks[0], track=(Key(0, LEFT), Key(2, RIGHT))),))
    expect(opened(page, tmp_path, scene, "<main data-autoplay").locator(".av-says")).to_have_text("nothing moves")
    expect(page.locator(".av-playing")).to_have_count(1)
    page.emulate_media(reduced_motion="reduce")
    expect(opened(page, tmp_path, scene, "<main data-autoplay")).not_to_have_class(re.compile("av-playing"))
    assert not page.evaluate(IS_MOVING_AFTER, "next")
