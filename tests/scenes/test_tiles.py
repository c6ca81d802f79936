"""The tiles view, read by its content and checked against the plan."""

import re

import pytest

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.operators.viewing import views_of
from ascendviz.render import svg
from ascendviz.scenes.model import MAX_PANEL_WIDTH, MAX_STEPS, Label, Line, Rect
from tests.representatives import representatives
from tests.vectors import load

PRESETS = {
    f"{operator.name}-{preset.name}": av.case(operator.name, **preset.settings)
    for operator in representatives()
    if operator.tilings
    for preset in operator.presets
}
PLANNED = [vector for vector in load("tiling") if "error" not in vector["expect"]]
HALOS = {"x": (1, 7, 7, 2), "ksize": 3, "strides": 2, "padding": "SAME", "cores": 4, "ub_bytes": 8192}


def holds(area, point, slack=0.0):
    return (
        area.panel == point.panel
        and area.x - slack <= point.x <= area.x + area.width + slack
        and area.y - slack <= point.y <= area.y + area.height + slack
    )


def cores_painted_at(scene, point, slack=0.0):
    fills = (mark for mark in scene.marks if isinstance(mark, Rect) and mark.role.startswith("core "))
    return {int(mark.role.split()[1]) for mark in fills if holds(mark.area, point, slack)}


def index_of(spot):
    return tuple(int(number) for number in spot.key.split(",") if number)


@pytest.mark.parametrize("case", PRESETS.values(), ids=PRESETS)
def test_each_cell_has_its_owners_colour_and_line(case):
    plan = av.plan(case)
    if 0 in plan.schedule.owned.shape:
        assert any(mark.role == "empty" for mark in av.show(case).scene.marks)
        return
    scene = av.show(case, zoom="cells", element=-1).scene
    cells = [spot for spot in scene.spots if spot.key]
    assert cells
    for spot in cells[:: len(cells) // 25 + 1]:
        tile = plan.owner(index_of(spot))
        assert tile.core in cores_painted_at(scene, spot.area.at())
        assert f"core {tile.core}, tile {tile.index:,}" in spot.text
        assert f"lane {tile.core}" in spot.lights


@pytest.mark.parametrize("vector", PLANNED[::23], ids=lambda vector: vector["name"])
@pytest.mark.parametrize("zoom", ["overview", "tiles"])
def test_a_found_element_lies_on_the_core_that_cann_gives_it(vector, zoom):
    for flat, core, index in vector["expect"]["owners"][-2:]:
        scene = av.show(vector, element=flat, zoom=zoom).scene
        spot = scene.spots[scene.pinned]
        assert f"core {core}, tile {index:,}" in spot.text
        assert core in cores_painted_at(scene, spot.area.at(), slack=1e-6)


@pytest.mark.parametrize(
    "name",
    ["MaxPoolGradWithArgmax-halos_both_ways", "MaxPoolGradWithArgmax-simt_large_halo", "StridedSlice-move_align_ub2ub"],
)
def test_a_step_outlines_the_tile_that_its_caption_names(name):
    plan, scene = av.plan(PRESETS[name]), av.show(PRESETS[name]).scene
    named = []
    for number, step in enumerate(scene.steps[:-1]):
        core, index = map(int, re.match(r"Core (\d+), tile (\d+)", step.caption).groups())
        named.append((core, index))
        marks = [mark for mark in scene.shown(number) if mark.role == "tile"]
        corners = [p for m in marks for p in (m.points if isinstance(m, Line) else (m.area.at(0, 0), m.area.at(1, 1)))]
        own = [s.area for s in scene.spots if s.key and plan.owner(index_of(s)) == plan.tiles(core)[index]]
        assert corners and all(any(holds(area, corner, 0.1) for area in own) for corner in corners)
        assert min(p.y for p in corners) == pytest.approx(min(area.y for area in own), abs=0.1)
        assert max(p.y for p in corners) == pytest.approx(max(area.y + area.height for area in own), abs=0.1)
        assert ("a tail" in step.caption) == plan.tiles(core)[index].is_tail
    assert sorted(named) == [(core, i) for core, count in enumerate(plan.tile_counts) for i in range(count)]


def test_halos_link_back_to_every_tile_that_reads_them():
    scene = av.show("MaxPoolGradWithArgmax", **HALOS).scene
    hatched = [mark.area for mark in scene.marks if mark.role == "halo"]
    # The four tiles read window rows 0:2, 1:3, 2:4 and 3:4.
    for row, cores in enumerate([[0], [0, 1], [1, 2], [2, 3]]):
        spot = next(spot for spot in scene.spots if spot.text.startswith(f"grad[0, {row}, 1, 0:2]"))
        assert [light for light in spot.lights if light.startswith("tile")] == [f"tile {core} 0" for core in cores]
        assert any(holds(area, spot.area.at()) for area in hatched) == (len(cores) > 1)


def test_idle_cores_and_tails_show_in_the_lanes():
    scene = av.show("BNTrainingReduce", x=(32, 65, 56, 56)).scene
    roles = [mark.role for mark in scene.marks]
    assert (roles.count("lane"), roles.count("idle"), roles.count("tail")) == (33, 31, 1)


def test_an_overview_opens_into_tiles_and_then_cells():
    case = PRESETS["MaxPoolGradWithArgmax-resnet_stem"]
    overview = av.show(case).scene
    assert {m.text for m in overview.marks if isinstance(m, Label)} >= {f"core {core}" for core in range(64)}
    opens = next(spot.opens for spot in overview.spots if spot.opens and spot.text.startswith("Core 41 "))
    tiles = av.show(case, **opens).scene
    opens = next(spot.opens for spot in tiles.spots if spot.opens and spot.text.startswith("Core 41, tile 3 "))
    cells = av.show(case, **opens).scene
    assert (overview.zoom, tiles.zoom, cells.zoom) == ("overview", "tiles", "cells")
    assert "core 41, tile 3" in cells.spots[cells.pinned].text
    assert "is shown" in cells.panels[0].note


def test_one_core_plays_only_its_own_tiles():
    scene = av.show(PRESETS["MaxPoolGradWithArgmax-resnet_stem"], core=5).scene
    assert [step.caption.split(" writes")[0] for step in scene.steps[:-1]] == [f"Core 5, tile {i}" for i in range(28)]


@pytest.mark.parametrize("cores", [1, 200, 5000])
def test_any_number_of_cores_draws(cores):
    scene = av.show("BNTrainingReduce", x=(64, 9000, 14, 14), cores=cores, element=-1).scene
    assert (
        f"core {av.plan('BNTrainingReduce', x=(64, 9000, 14, 14), cores=cores).owner(-1).core},"
        in scene.spots[scene.pinned].text
    )


@pytest.mark.parametrize("vector", PLANNED[5::17], ids=lambda vector: vector["name"])
def test_every_view_keeps_its_budgets(vector):
    for view in views_of(lookup(vector["op"])):
        scene = av.show(vector, view).scene
        assert 1 <= len(scene.steps) <= MAX_STEPS and all(step.caption for step in scene.steps)
        assert all(panel.title and panel.width <= MAX_PANEL_WIDTH for panel in scene.panels)
        assert len(svg.still(scene, scene.poster, theme="auto", width=700).encode()) < 2_000_000
