"""Time the live examples in Chromium: the start, and each edit until its picture is painted.

Run `mkdocs build`, then `python benchmarks/site.py site`. The exit status is 1 if a budget is missed.
"""

import argparse
import os
import shutil
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

import ascendviz as av
from ascendviz.site import npm
from ascendviz.site.explorer import links, runtime

START_BUDGET = 1.3  # times the start of Pyodide alone, as npm ships it
MEDIAN_EDIT_BUDGET, SLOWEST_EDIT_BUDGET = 70, 500  # milliseconds
STARTS = 5
EDITS = 3
# Operator, preset, and a shape whose first size changes with each edit.
CASES = [
    ("max_pool_grad_with_argmax", "overlap_and_tie", "{}, 5, 5, 2"),
    ("max_pool_grad_with_argmax", "resnet_stem", "3{}, 112, 112, 64"),
    ("max_pool_grad", "overlap_and_tie", "{}, 1, 5, 5"),
    ("max_pool_grad", "resnet_stem", "3{}, 64, 112, 112"),
    ("max_pool_with_argmax", "resnet_stem", "3{}, 112, 112, 64"),
    ("strided_slice", "masks", "{}, 8"),
    ("strided_slice", "odd_width", "409{}, 129"),
    ("bn_training_reduce", "tree_and_merge", "{}, 2, 2, 4"),
    ("bn_training_reduce", "resnet", "3{}, 256, 56, 56"),
    ("add", "resnet", "3{}, 256, 56, 56"),
]
SHARED_CASE = av.case("MaxPoolGradWithArgmax", x=(24, 112, 112, 64), dtype="float16", ksize=3, strides=2)
PYODIDE_ALONE = {
    "index.html": '<script>new Worker("worker.js", {type: "module"}).onmessage = () => document.title = "up"</script>',
    "worker.js": 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(0);',
}
EDIT_AND_WAIT_FOR_PAINT = """async (value) => {
    const root = document.querySelector(".av-explorer");
    const [control, before] = [root.querySelector('[name="x"]'), root.querySelector(".av-player")];
    const start = performance.now();
    Object.assign(control, { value }).dispatchEvent(new Event("change", { bubbles: true }));
    await new Promise((done) => {
        const watch = new MutationObserver(() => root.ariaBusy === "false" && done(watch.disconnect()));
        watch.observe(root, { attributeFilter: ["aria-busy"] });
    });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    if (root.querySelector(".av-player") === before) throw new Error(`${value} drew nothing new`);
    return performance.now() - start;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def serve(folder: str) -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def seconds_until(browser: Browser, address: str, condition: str) -> float:
    """Each visit is a first one, with nothing in the browser's cache."""
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(address, wait_until="commit")
        page.wait_for_function(condition, polling=20, timeout=120_000)
        return time.perf_counter() - start


def time_start(browser: Browser, site: str) -> float:
    """Return how many times longer than Pyodide's own start a shared case takes to appear."""
    shared = f"{site}playground/#{links.write(SHARED_CASE, 'tiles', {})}"
    is_drawn = "document.querySelector('.av-code')?.textContent.includes('x=(24, 112')"
    with tempfile.TemporaryDirectory() as folder:
        npm.extract(runtime.PYODIDE, runtime.FILES, Path(folder))
        for name, content in PYODIDE_ALONE.items():
            Path(folder, name).write_text(content)
        alone = serve(folder)
        pairs = [
            (seconds_until(browser, alone, "document.title === 'up'"), seconds_until(browser, shared, is_drawn))
            for _ in range(STARTS)
        ]
    ratio = median(ours / theirs for theirs, ours in pairs)
    theirs, ours = map(median, zip(*pairs, strict=True))
    print(f"Pyodide alone starts in {theirs:.1f} s, and a shared case appears in {ours:.1f} s: {ratio:.2f} times.")
    return ratio


def settle(page: Page) -> None:
    page.wait_for_selector('.av-explorer[aria-busy="false"]')


def time_views(page: Page, operator: str, preset: str, shape: str) -> dict[str, float]:
    """Return the median milliseconds of an edit in each view."""
    page.fill('[name="operator"]', operator)
    page.keyboard.press("Enter")
    settle(page)
    page.select_option('[name="preset"]', preset)
    settle(page)
    medians = {}
    for tab in page.locator("[data-view]").all():
        tab.click()
        settle(page)
        times = []
        for number in range(3, 3 + EDITS):
            page.wait_for_timeout(400)  # a reader's pause
            times.append(page.evaluate(EDIT_AND_WAIT_FOR_PAINT, shape.format(number)))
        medians[str(tab.get_attribute("data-view"))] = median(times)
    return medians


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a built site")
    site = serve(parser.parse_args().folder)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")))
        ratio = time_start(browser, site)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{site}playground/")
        page.wait_for_selector('[data-python="ready"]', timeout=120_000)
        print(f"Edit to paint, median of {EDITS}, in ms:")
        medians: list[float] = []
        for operator, preset, shape in CASES:
            by_view = time_views(page, operator, preset, shape)
            medians += by_view.values()
            print(f"{operator + ' ' + preset:44}", *(f"{view} {ms:4.0f} " for view, ms in by_view.items()), flush=True)
        browser.close()
    print(f"median {median(medians):.0f} ms, slowest {max(medians):.0f} ms")
    return int(ratio > START_BUDGET or median(medians) > MEDIAN_EDIT_BUDGET or max(medians) > SLOWEST_EDIT_BUDGET)


if __name__ == "__main__":
    sys.exit(main())
