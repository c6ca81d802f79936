import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import pytest
from PIL import Image

import ascendviz as av
from ascendviz.render.layout import lay_out
from ascendviz.render.shapes import panel_shapes
from ascendviz.scenes.model import Area
from ascendviz.scenes.sheet import Sheet

CASE = av.case("MaxPoolGradWithArgmax", x=(1, 7, 7, 2), ksize=3, strides=2, padding="SAME", cores=4, ub_bytes=8192)
HOSTILE = "</script><img src=x onerror=alert(1)> & 'quoted'"


def svg_text(path):
    return " ".join(node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text"))


def test_a_still_has_the_caption_of_its_step(tmp_path):
    assert "Core 3, tile 0 writes y[0, 6, 0:7, 0:2]: a tail" in svg_text(av.show(CASE).save(tmp_path / "a.svg", step=3))
    assert "核 3 的分块 0 写出" in svg_text(av.show(CASE, lang="zh").save(tmp_path / "a.SVG", step=3))


def test_a_still_shows_the_found_element(tmp_path):
    assert "y[0, 2, 4, 1] → core 1" in svg_text(av.show(CASE, element="y[0, 2, 4, 1]").save(tmp_path / "a.svg"))


def test_a_still_names_its_whole_case_and_its_toy_chip(tmp_path):
    text = svg_text(av.show(CASE, "ub").save(tmp_path / "a.svg"))
    assert all(words in text for words in ("x=(1, 7, 7, 2)", "dtype=float32", "ksize=", "padding=SAME", "toy chip: 4"))


def test_png_and_gif(tmp_path):
    view = av.show(CASE)
    for theme, paper in (("light", (255, 255, 255)), ("dark", (23, 26, 33))):
        with Image.open(view.save(tmp_path / "a.png", theme=theme)) as image:
            colours = {colour for _, colour in image.convert("RGB").getcolors(2**24)}
            assert image.convert("RGB").getpixel((1, 1)) == paper and (0xE6, 0x9F, 0) in colours
    with Image.open(view.save(tmp_path / "a.gif")) as image:
        lengths = [image.seek(frame) or image.info["duration"] for frame in range(image.n_frames)]
        assert len(lengths) > len(view.scene.steps) == 5 and sum(lengths) == pytest.approx(5000, abs=100)


def test_the_plotly_figure_has_a_frame_for_each_step():
    view = av.show(CASE, "data")
    frames = view.figure().frames
    assert len(frames) == len(view.scene.steps)
    for frame, step in zip(frames, view.scene.steps, strict=True):
        assert any(step.caption[:20] in text for trace in frame.data for text in trace.text or ())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda folder: av.show(CASE).save(folder / "a.pdf"), r"\.html, \.svg"),
        (lambda folder: av.show(CASE).save(folder / "a.svg", step=5), "from 0 to 4"),
        (lambda folder: av.show(CASE).save(folder / "a.svg", theme="blue"), "one of auto"),
        (lambda _: av.show(CASE, "tile"), "Did you mean 'tiles'"),
        (lambda _: av.show(CASE, core=4), "from 0 to 3"),
        (lambda _: av.show(CASE, lang="fr"), "one of en, zh"),
        (lambda _: av.show("MaxPoolWithArgmax", "ub"), "no tiling"),
    ],
)
def test_bad_calls_write_nothing(tmp_path, call, words):
    with pytest.raises(av.CaseError, match=words):
        call(tmp_path)
    assert not list(tmp_path.iterdir())


def test_text_stays_text(tmp_path):
    view = av.View(replace(av.show(CASE).scene, title=HOSTILE))
    assert HOSTILE in svg_text(view.save(tmp_path / "a.svg"))
    assert "<img src=x" not in view.save(tmp_path / "a.html").read_text("utf-8") + view._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("view", ["data", "chip", "tiles", "why", "ub", "pipeline"])
def test_panels_wrap_into_700_pixels(view):
    assert lay_out(av.show(CASE, view).scene, 700).width <= 700


def test_batching_keeps_the_order_of_marks_that_overlap():
    sheet = Sheet()
    for x, fill in ((0, "good"), (5, "bad"), (8, "good"), (100, "good")):
        sheet.rect(Area("panel", x, 0, 10, 10), fill)
    shapes = panel_shapes(sheet.scene(""))
    assert [(s.paint.fill, [o[0][0] for o in s.outlines]) for s in shapes] == [
        ("good", [0, 100]),
        ("bad", [5]),
        ("good", [8]),
    ]


@pytest.mark.parametrize("view", ["chip", "why", "ub", "pipeline"])
def test_a_toy_chip_is_named_in_the_title_alone(view):
    scene = av.show("RmsNorm", view, x=(8, 64), cores=4, ub_bytes=8192).scene
    assert "toy chip: 4 cores, UB 8,192 B" in scene.title
    assert scene.subtitle and "8,192" not in scene.subtitle
