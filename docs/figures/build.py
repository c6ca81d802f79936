"""Rebuild every picture of the README and the docs: `python docs/figures/build.py` (needs the export extra)."""

from pathlib import Path

import ascendviz as av

HERE = Path(__file__).parent
STEM = av.case("MaxPoolGradWithArgmax", x=(32, 112, 112, 64), dtype="float16", ksize=3, strides=2, padding="SAME")
LAYER = av.case("BNTrainingReduce", x=(32, 65, 56, 56))


def main() -> None:
    for lang, suffix in (("en", ""), ("zh", ".zh")):
        av.set_language(lang)
        views = {
            "tiles": av.show(STEM),
            "scatter": av.show("MaxPoolGradWithArgmax", "data"),
            "why": av.show(STEM, "why"),
            "sweep": av.sweep(LAYER, x={1: range(1, 140)}).view,
        }
        for name, view in views.items():
            print(view.save(HERE / f"{name}{suffix}.svg", theme="light").name)


if __name__ == "__main__":
    main()
