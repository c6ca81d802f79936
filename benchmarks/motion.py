"""Time the frames of the chip view as it plays on 64 cores: `python -m benchmarks.motion`.

A frame's time runs from its start until it has been painted. The screen asks for one each 16.7 ms, so a longer
interval between frames is one that was missed.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

import ascendviz as av

LIMIT_MILLISECONDS = 20
CASES = (
    av.case("MaxPoolGradWithArgmax", x=(32, 112, 112, 64), dtype="float16", ksize=3, strides=2, padding="SAME"),
    av.case("BNTrainingReduce", x=(32, 56, 56, 64), data_format="NHWC"),
    av.case("Relu", x=(2**30, 2**20)),
)
PLAYED = """() => new Promise((done) => {
    const { player } = document.querySelector("main");
    const [starts, painted, channel] = [[], [], new MessageChannel()];
    channel.port1.onmessage = ({ data }) => painted.push(performance.now() - data);
    const frame = (start) => {
        starts.push(start);
        channel.port2.postMessage(start);
        if (player.root.classList.contains("av-playing")) requestAnimationFrame(frame);
        else done([painted, starts.slice(1).map((time, place) => time - starts[place])]);
    };
    player.play();
    requestAnimationFrame(frame);
})"""


def main() -> int:
    print("| Operator | Frames | Frame, median | Frame, 95% | Interval, 95% |\n|---|--:|--:|--:|--:|")
    slowest = 0.0
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        for case in CASES:
            page.goto(av.show(case, "chip").save(Path(folder) / "chip.html").as_uri())
            page.wait_for_selector(".av-ready")
            frames, intervals = page.evaluate(PLAYED)
            frame, interval = (quantiles(times, n=20)[-1] for times in (frames, intervals))
            slowest = max(slowest, frame, interval)
            print(f"| {case.op} | {len(frames)} | {median(frames):.1f} ms | {frame:.1f} ms | {interval:.1f} ms |")
    return int(slowest >= LIMIT_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
