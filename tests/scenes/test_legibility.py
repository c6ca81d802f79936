"""No text of any preset lies on other text, under an arrow or outside its picture.

Each preset is checked in the view that it opens on, in both languages, and each template in every view.
`EVERY_VIEW=1` checks every view of every preset, in both languages and at both widths.
"""

import os
from itertools import cycle, product

import pytest

import ascendviz as av
from ascendviz.operators.viewing import views_of
from ascendviz.scenes.model import Point
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_links import Links
from tests.legibility import text_faults
from tests.representatives import representatives

LANGUAGES, WIDTHS = ("en", "zh"), (1100, 700)


def pictures(operator):
    templates, turns = set(), cycle(product(WIDTHS, LANGUAGES))
    for preset in operator.presets:
        case = av.case(operator.name, **preset.settings)
        if os.environ.get("EVERY_VIEW"):
            yield from product([preset.name], [case], views_of(operator), WIDTHS, LANGUAGES)
            continue
        yield from product([preset.name], [case], [preset.view], WIDTHS[:1], LANGUAGES)
        if operator.tilings and (template := av.plan(case).template) not in templates:
            templates.add(template)
            yield from ((preset.name, case, view, *next(turns)) for view in views_of(operator) if view != preset.view)


@pytest.mark.parametrize("operator", representatives(), ids=lambda operator: operator.name)
def test_the_text_of_every_preset_can_be_read(operator, monkeypatch):
    monkeypatch.setattr(Links, "add_cells", lambda *_: None)  # it draws nothing, and takes half of the time
    faults = [
        f"{name}, {view}, {lang}, {width} px: {fault}"
        for name, case, view, width, lang in pictures(operator)
        for fault in text_faults(av.show(case, view, lang=lang).scene, width)[:3]
    ]
    assert not faults, "\n".join(faults)


def test_each_kind_of_fault_is_found_and_only_within_one_step():
    sheet = Sheet()
    sheet.panel("a", "A", 200, 100)
    for step in (sheet.step("first"), sheet.step("second")):
        sheet.label(Point("a", 50, 10), "in turn", steps=only(step))
    sheet.label(Point("a", 50, 40), "under")
    sheet.label(Point("a", 70, 44), "over", steps=only(1))
    sheet.label(Point("a", 200, 60), "too far right", anchor="start")
    sheet.label(Point("a", 50, 80), "struck")
    sheet.line(Point("a", 0, 70), Point("a", 100, 90), arrow=True)
    assert text_faults(sheet.scene("Faults"), 700) == [
        "'over' in a lies on 'under'",
        "'too far right' in a is cut off",
        "an arrow crosses 'struck' in a",
    ]
