import itertools

import pytest

import ascendviz as av
from ascendviz import learn
from ascendviz.scenes.model import MAX_PANEL_WIDTH


def shown(view, role, step=None):
    scene = view.scene
    return [mark for mark in scene.shown(scene.poster if step is None else step) if mark.role == role]


def test_the_journey_ends_with_every_sum_stored_once():
    for length, cores, tile_length in itertools.product((1, 5, 22, 24), (1, 3, 4), (1, 4, 12)):
        view = learn.journey(length, cores=cores, tile_length=tile_length)
        assert not shown(view, "sum", 0)
        places = [mark.point for mark in shown(view, "sum", len(view.scene.steps) - 1)]
        assert len(places) == len(set(places)) == length
        assert all(panel.width <= MAX_PANEL_WIDTH for panel in view.scene.panels)


@pytest.mark.parametrize(
    ("count", "dtype", "start", "spoiled"),
    [
        (11, "float16", 0, range(11, 16)),
        (11, "float16", 3, range(14, 19)),
        (16, "half", 0, ()),
        (9, "fp32", 0, range(9, 16)),
    ],
)
def test_the_overrun_marks_the_neighbours(count, dtype, start, spoiled):
    view = learn.overrun(count, start=start, dtype=dtype)
    assert [mark.area.x // mark.area.width for mark in shown(view, "spoiled")] == list(spoiled)
    assert f"spoils {len(spoiled)} neighbours" in repr(view)
    assert not shown(view, "spoiled", 2)


def test_rows_of_18_bytes_get_7_elements_of_padding():
    view = learn.padded_rows(4, 9)
    assert len(shown(view, "padding")) == 4 * 7
    assert "A row of 18 bytes takes 32" in repr(view)


@pytest.mark.parametrize(("length", "overflows"), [(48_000, 1), (24_576, 0), (24_577, 1), (50_000, 2)])
def test_the_budget(length, overflows):
    view = learn.ub_budget(length)
    assert (len(shown(view, "buffer")), len(shown(view, "overflow"))) == (3, overflows)
    assert ("does not fit" in repr(view)) == bool(overflows)


def test_only_overlapping_windows_race_or_make_a_halo():
    for windows, kernel, stride in itertools.product((2, 5, 8), range(1, 6), range(1, 5)):
        view = learn.scatter_split(windows, kernel=kernel, stride=stride)
        assert bool(shown(view, "race")) == bool(shown(view, "halo")) == (kernel > stride)
        assert all("+" not in mark.text for mark in shown(view, "owner"))
        assert all(panel.width <= MAX_PANEL_WIDTH for panel in view.scene.panels)


def test_numbers_that_cannot_be_drawn_are_refused_with_the_limit():
    with pytest.raises(av.CaseError, match="from 1 to 24"):
        learn.journey(1000)
