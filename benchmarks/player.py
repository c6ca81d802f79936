"""Race a step of the player against the same step through plotly's frames: `python -m benchmarks.player`."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.operators.viewing import views_of

OPERATORS = ("MaxPoolGradWithArgmax", "MaxPoolGrad", "MaxPoolWithArgmax", "StridedSlice", "BNTrainingReduce")
STEPS = 15
# From the trigger until the frame that shows it has been painted.
TIMED = """async (step) => {
    const start = performance.now();
    await %s;
    await new Promise((done) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = done;
        channel.port2.postMessage(0);
    }));
    return performance.now() - start;
}"""
PLAYER = TIMED % 'document.querySelector("main").player.show(step)'
FRAMES = TIMED % (
    'Plotly.animate(document.querySelector(".js-plotly-plot"), [String(step)], '
    '{mode: "immediate", frame: {duration: 0, redraw: false}, transition: {duration: 0}})'
)


def race(view: av.View, ours: Page, theirs: Page, folder: Path) -> tuple[float, float]:
    ours.goto(view.save(folder / "player.html").as_uri())
    view.figure().write_html(folder / "frames.html", auto_play=False)
    theirs.goto((folder / "frames.html").as_uri())
    ours.wait_for_selector(".av-ready")
    theirs.wait_for_selector(".scatterlayer", state="attached")
    steps = [turn % len(view.scene.steps) for turn in range(STEPS)]
    times = [(ours.evaluate(PLAYER, step), theirs.evaluate(FRAMES, step)) for step in steps]
    return median(own for own, _ in times), median(other for _, other in times)


def main() -> None:
    print("| Operator | View | Player | plotly frames | Ratio |\n|---|---|--:|--:|--:|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        ours, theirs = (browser.new_page(viewport={"width": 1200, "height": 1100}) for _ in range(2))
        for operator in map(lookup, OPERATORS):
            for name in views_of(operator):
                if len((view := av.show(operator.name, name)).scene.steps) > 1:
                    own, other = race(view, ours, theirs, Path(folder))
                    print(
                        f"| {operator.name} | {name} | {own:.1f} ms | {other:.1f} ms | {other / own:.1f} |", flush=True
                    )


if __name__ == "__main__":
    main()
