"""The drawings that views make for a phone."""

import pytest

import ascendviz as av
from ascendviz import learn
from ascendviz.render.layout import lay_out
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Label
from tests.representatives import representatives

ROOM = 340  # what a page leaves of a 375 px screen
OPERATORS = [operator for operator in representatives() if operator.tilings]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.name)
def test_a_narrow_drawing_fits_and_is_legible(operator, lang):
    first, last = (av.case(operator.name, **operator.presets[place].settings) for place in (0, -1))
    case = first if lang == "en" else last
    views = [av.show(case, view=view, lang=lang) for view in ("chip", "why", "ub", "pipeline")]
    for wide in (view.scene for view in [*views, av.diff(first, last, lang=lang)]):
        narrow = wide.narrow()
        widths = {panel.name: panel.width for panel in narrow.panels}
        assert lay_out(narrow, ROOM).width <= ROOM
        for label in (mark for mark in narrow.marks if isinstance(mark, Label) and mark.text):
            width = text_width(label.text, label.size, mono=label.mono)
            left = label.point.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
            assert round(label.size, 1) >= 11, label
            assert -12 <= left <= widths[label.point.panel] - width + 12, label


@pytest.mark.parametrize(
    "view",
    [
        lambda: av.show("Add", x=160, dtype="float32", cores=4, ub_bytes=192),
        lambda: av.show("BNTrainingReduce", x=(32, 65, 56, 56)),
        lambda: av.show("StridedSlice", x=(4096, 129), index="[:, ::2]"),
        learn.journey,
    ],
    ids=["tiles", "overview", "rounds", "lesson"],
)
def test_a_grid_fits_once_its_smallest_figures_are_magnified(view):
    narrow = view().scene.narrow()
    scale = max(1, *(11 / mark.size for mark in narrow.marks if isinstance(mark, Label) and mark.text))
    assert lay_out(narrow, 0).width * scale <= ROOM + 4


def test_a_still_for_a_phone_uses_the_narrow_drawing(tmp_path):
    still = av.show("BNTrainingReduce", view="ub").save(tmp_path / "ub.svg", width=ROOM).read_text("utf-8")
    assert f'viewBox="0 0 {ROOM} ' in still


def test_a_key_of_one_term_takes_one_line():
    scene = av.show("StridedSlice", view="why").scene
    term, name = (mark for mark in scene.marks if mark.role in ("key_term", "key_field"))
    assert term.point.y == name.point.y
