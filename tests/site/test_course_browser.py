"""A student takes a lesson on the built site."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from ascendviz import learn
from ascendviz.learn.course import cells_of, notebook
from tests.browsers import in_both_browsers
from tests.site.reader import PATIENCE, reading

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("docs"), pytest.mark.usefixtures("runtime")]

NAME = "03_32_bytes"
LESSON = f"course/{NAME}/"
STUB, SOLUTION = (next(c.source for c in cells_of(NAME, "en") if c.kind == kind) for kind in ("exercise", "solution"))
WRONG = "def spoiled(count, element_bytes):\n    return 32 - count % 32"


def exercise(tab):
    return tab.locator('[data-cell*="/spoiled"]')


def write(cell, code):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("Control+a")
    cell.page.keyboard.press("Delete")
    cell.page.keyboard.insert_text(code)


def expect_code(cell, code):
    expect(cell.locator(".cm-line")).to_have_text(code.split("\n"), timeout=PATIENCE)


def expect_state(cell, state):
    expect(cell).to_have_attribute("data-state", state, timeout=PATIENCE)


@in_both_browsers
def test_a_student_fails_then_solves_and_keeps_it(browser, site):
    with reading(browser, python=True) as (tab, _):
        tab.goto(site + LESSON)
        cell = exercise(tab)
        write(cell, WRONG)
        tab.keyboard.press("Shift+Enter")
        expect_state(cell, "done")
        exec(WRONG, namespace := {})
        verdict = learn.check(namespace["spoiled"], lang="en")
        expect(cell.locator(".av-failed strong")).to_have_text(f"✗ {verdict.headline.en}")
        expect(cell.locator(".av-player.av-ready")).to_have_attribute("aria-label", verdict.view.scene.title)

        write(cell, SOLUTION)
        cell.locator(".av-run").click()
        expect_state(cell, "solved")
        expect(tab.locator(".av-tally")).to_have_text("Exercises solved: 1 of 2")

        tab.goto(site + "zh/" + LESSON)
        expect_code(cell, SOLUTION)
        expect(cell.locator(".av-progress")).to_have_text("✓ 已完成")
        tab.goto(site + "course/")
        expect(tab.locator("tr", has_text="32-byte").locator(".av-tally")).to_have_text("1/2")


def test_an_endless_loop_is_stopped_and_loses_nothing(chromium, site):
    with reading(chromium, python=True, viewport={"width": 360, "height": 740}) as (tab, _):
        tab.clock.install()
        tab.goto(site + LESSON)
        example, cell = tab.locator("[data-cell]").first, exercise(tab)
        write(example, "while True: print(1)")
        tab.keyboard.press("Control+Enter")
        expect_state(example, "running")
        write(cell, SOLUTION)
        tab.keyboard.press("Shift+Enter")  # waits for its turn
        tab.clock.fast_forward(31_000)
        expect_state(example, "tooSlow")
        expect_state(cell, "solved")
        example.locator(".av-run").click()
        example.get_by_role("button", name="Stop").click()
        expect_state(example, "stopped")
        expect_code(example, "while True: print(1)")
        assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_work_is_saved_as_it_is_typed_and_can_be_downloaded_and_reset(chromium, site):
    with reading(chromium) as (tab, _):
        tab.goto(site + LESSON + "?code=print(1)#code=print(1)")
        cell = exercise(tab)
        expect_code(cell, STUB)
        cell.locator(".cm-content").click()
        tab.keyboard.press("Control+End")
        tab.keyboard.type("  # s/f.n,p")  # each of these is a shortcut of the theme
        tab.keyboard.press("Escape")
        tab.keyboard.press("Tab")
        expect(cell.locator(".av-run")).to_be_focused()
        typed = STUB + "  # s/f.n,p"
        tab.reload()
        expect_code(cell, typed)
        expect_state(cell, "edited")
        assert not tab.locator('[data-cell][aria-busy="true"]').count()

        with tab.expect_download() as download:
            tab.get_by_text("Download the notebook").click()
        assert download.value.suggested_filename == f"{NAME}.ipynb"
        saved = nbformat.reads(download.value.path().read_text("utf-8"), 4)
        expected = [each.source.replace(STUB, typed) for each in notebook(NAME, "en").cells]
        assert [each.source for each in saved.cells] == expected

        other = tab.context.new_page()
        other.goto(site + "zh/" + LESSON)
        expect_code(exercise(other), typed)
        cell.get_by_role("button", name="Reset").click()
        expect_code(cell, STUB)
        expect(exercise(other).locator(".cm-content")).not_to_contain_text("s/f")
        cell.get_by_role("button", name="Undo the reset").click()
        expect_code(cell, typed)
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.get_by_text("Reset this lesson").click()
        expect_code(cell, STUB)
        assert not [key for key in tab.evaluate("Object.keys(localStorage)") if "course" in key]


def test_a_browser_that_cannot_save_says_so_and_keeps_the_code(chromium, site):
    with reading(chromium) as (tab, _):
        tab.goto(site + LESSON)
        tab.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
        write(exercise(tab), WRONG)
        tab.evaluate("dispatchEvent(new Event('pageshow'))")
        expect_state(exercise(tab), "unsaved")
        expect_code(exercise(tab), WRONG)


def test_a_readers_own_tiling_gets_a_verdict_and_three_views(chromium, site):
    with reading(chromium, python=True) as (tab, _):
        tab.goto(site + "zh/own_tiling/")
        cell = tab.locator("[data-cell]")
        expect(cell.locator(".av-passed")).to_be_visible()
        write(cell, json.loads(cell.get_attribute("data-cell"))["code"].replace(" // 6", "", 1))
        tab.keyboard.press("Shift+Enter")
        expect_state(cell, "done")
        expect(cell.locator(".av-failed")).to_contain_text("196,608 B")
        expect(cell.locator(".av-player.av-ready")).to_have_count(4)
        tab.goto(site + "own_tiling/")
        expect(cell.locator(".cm-content")).to_contain_text("ub_bytes // 32")


def test_only_pages_with_cells_load_the_editor(chromium, site, folder):
    with reading(chromium) as (tab, _):
        asked = []
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(site + "course/")
        expect(tab.locator(".av-lesson-bar")).to_contain_text("Exercises solved: 0 of")
        assert not [url for url in asked if url.endswith(("editor.js", "worker.js"))]
        tab.goto((folder / LESSON / "index.html").as_uri())
        expect(exercise(tab)).to_contain_text("Running needs Python")
    for lang, top in (("en", folder), ("zh", folder / "zh")):
        served = json.loads((top / LESSON / f"{NAME}.ipynb").read_text("utf-8"))
        assert ["".join(each["source"]) for each in served["cells"]] == [c.source for c in notebook(NAME, lang).cells]
