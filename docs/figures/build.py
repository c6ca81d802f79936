"""Rebuild every picture of the README and the docs: `python docs/figures/build.py` (needs the export extra)."""

from pathlib import Path

from looping import looping

import ascendviz as av

HERE = Path(__file__).parent
STEM = av.case("MaxPoolGradWithArgmax", x=(32, 112, 112, 64), dtype="float16", ksize=3, strides=2, padding="SAME")
LAYER = av.case("BNTrainingReduce", x=(32, 65, 56, 56))
EIGHT_CORES = av.case("Add", x=(580_000,), dtype="float16", chip="Ascend950PR_950z")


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
        (HERE / f"chip{suffix}.svg").write_text(looping(av.show(EIGHT_CORES, "chip").scene), "utf-8")


if __name__ == "__main__":
    main()
