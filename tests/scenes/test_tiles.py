"""The tiles view, read by its content and checked against the plan."""

import random
import re
from itertools import cycle

import pytest

import ascendviz as av
from ascendviz.core.boxes import clip, corner, volume
from ascendviz.operators.registry import lookup
from ascendviz.operators.viewing import views_of
from ascendviz.render import svg
from ascendviz.render.layout import lay_out
from ascendviz.render.shares import shares_of
from ascendviz.scenes.model import MAX_PANEL_WIDTH, MAX_STEPS, Label, Line, Rect
from ascendviz.scenes.progress import blocks_of_core, blocks_of_rounds
from tests.legibility import label_boxes
from tests.representatives import representative_vectors, representatives

PRESETS = {
    f"{operator.name}-{preset.name}": av.case(operator.name, **preset.settings)
    for operator in representatives()
    if operator.tilings
    for preset in operator.presets
}
VECTORS = representative_vectors()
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


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_a_found_element_lies_on_the_core_that_cann_gives_it(vector):
    for zoom, (flat, core, index) in zip(("overview", "tiles"), cycle(vector["expect"]["owners"][-2:]), strict=False):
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


OVERVIEWS = [
    "MaxPoolGradWithArgmax-resnet_stem",
    "MaxPoolGradWithArgmax-resnet_stem_nchw",
    "BNTrainingReduce-resnet_nhwc",
    "RmsNorm-llama3_405b_prefill_a2",
    "SwiGlu-llama3_8b_prefill",
    "MatMulV3-llama_head",
]


@pytest.mark.parametrize("name", OVERVIEWS)
def test_an_overview_plays_every_tile_and_marks_it_clear_of_any_label(name):
    plan, generator = av.plan(PRESETS[name]), random.Random(0)
    element = tuple(map(generator.randrange, plan.schedule.owned.shape))
    scene = av.show(PRESETS[name], element=element).scene
    spans = [re.search(r"tiles? (\d+)(?: to (\d+))?", step.caption).groups() for step in scene.steps[:-1]]
    played = [range(int(first), int(last or first) + 1) for first, last in spans]
    assert [index for indices in played for index in indices] == list(range(max(plan.tile_counts)))
    assert scene.steps[-2].formula.endswith(f"{sum(plan.tile_counts):,} tiles (100%)")
    layout, found = lay_out(scene), scene.spots[scene.pinned].area.at()
    labels = [box for box in label_boxes(scene, layout) if box.label.point.panel == "map"]
    for step, indices in enumerate(played):
        bars = [mark.area for mark in scene.shown(step) if mark.role == "tile"]
        assert plan.owner(element).index not in indices or any(holds(bar, found, 1e-6) for bar in bars)
        for box in (box for box in labels if box.label.steps is None or step in box.label.steps):
            for (left, top), (right, bottom) in (map(layout.place, (bar.at(0, 0), bar.at(1, 1))) for bar in bars):
                assert right <= box.left or box.right <= left or bottom <= box.top or box.bottom <= top


@pytest.mark.parametrize("name", [name for name in PRESETS if name.startswith(("BN", "Rms", "Swi", "MatMul", "Add"))])
def test_a_stretch_of_work_is_just_its_tiles(name):
    plan, generator = av.plan(PRESETS[name]), random.Random(0)
    deal, busy = plan.schedule.deal, [core for core, count in enumerate(plan.tile_counts) if count]
    for _ in range(3 if busy else 0):
        stop = max(plan.tile_counts) + 1 - generator.choice([0, generator.randrange(max(plan.tile_counts))])
        indices, core = range(generator.randrange(max(0, stop - 9), stop), stop), generator.choice(busy)
        for cores, boxes in (
            ([core], blocks_of_core(deal, core, indices)),
            (busy, blocks_of_rounds(deal, busy, indices)),
        ):
            blocks = [deal.block(own, index) for own in cores for index in indices if index < deal.count(own)]
            assert sum(map(volume, boxes)) == sum(map(volume, blocks))
            for block in blocks[:: len(blocks) // 8 + 1]:
                assert sum(volume(part) for box in boxes if (part := clip(box, block))) == volume(block)


def test_a_scattered_tiling_of_ones_own_has_an_overview_and_a_table_of_owners():
    def shuffled(shape, chip):
        tiles = [(range(row, row + 1), range(column, column + 8)) for row in range(40) for column in range(0, 320, 8)]
        random.Random(0).shuffle(tiles)
        return [tiles[core :: chip.cores] for core in range(chip.cores)]

    plan = av.plan_tiling(shuffled, (40, 320), chip={"cores": 16})
    scene = av.show(plan, "tiles").scene
    assert scene.zoom == "overview" and scene.steps[-2].formula == "done: 1,600 of 1,600 tiles (100%)"
    assert all(plan.owner(corner(box)).core == core for core, box, _ in shares_of(plan)[0].boxes)
    assert sum(volume(box) for _, box, _ in shares_of(plan)[0].boxes) == 40 * 320


def test_many_cores_are_shaded_in_order_and_their_imbalance_is_named():
    scene = av.show("BNTrainingReduce", x=(32, 65, 56, 56)).scene
    fills = {int(mark.role[5:]): mark.fill for mark in scene.marks if mark.role.startswith("core ")}
    shades = [int(fills[core].removeprefix("ramp")) for core in range(33)]
    assert shades == sorted(shades) and (shades[0], shades[-1]) == (0, 15)
    assert f"the busiest has {2 / (65 / 64):.2f}× that" in scene.panels[1].note


def test_a_tensor_cut_like_the_output_needs_no_panel():
    scene = av.show(PRESETS["RmsNorm-split_d"]).scene
    assert [panel.title.split()[0] for panel in scene.panels] == ["y", "gamma", "rstd", "Cores"]
    assert "x: cut like y" in scene.panels[0].note
    assert "7 tiles on 4 cores" in [mark.text for mark in scene.marks if isinstance(mark, Label)]


def test_both_halves_of_a_tiles_input_are_named_and_no_fold_cuts_a_tile():
    scene = av.show(PRESETS["SwiGlu-double_buffer"]).scene
    names = [mark.text for mark in scene.marks if isinstance(mark, Label) and mark.point.panel == "partner"]
    assert names.count("core 0") == 2 * 3
    plan, scene = av.plan(PRESETS["Add-tail_core"]), av.show(PRESETS["Add-tail_core"]).scene
    assert sum(mark.role.startswith("core ") for mark in scene.marks) == sum(plan.tile_counts)


def test_an_empty_input_still_shows_who_writes_the_outputs():
    assert av.show(PRESETS["BNTrainingReduce-empty_r"]).scene.panels[1].title == "sum, square_sum (5000,)"


@pytest.mark.parametrize("cores", [1, 200, 5000])
def test_any_number_of_cores_draws(cores):
    scene = av.show("BNTrainingReduce", x=(64, 9000, 14, 14), cores=cores, element=-1).scene
    assert scene.zoom == "overview"
    assert (
        f"core {av.plan('BNTrainingReduce', x=(64, 9000, 14, 14), cores=cores).owner(-1).core},"
        in scene.spots[scene.pinned].text
    )


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_every_view_keeps_its_budgets(vector):
    # The chip view takes as long as the others together, so it gets fewer cases.
    for view in views_of(lookup(vector["op"])).keys() - ({"chip"} if vector not in VECTORS[::7] else set()):
        scene = av.show(vector, view).scene
        assert 1 <= len(scene.steps) <= MAX_STEPS and all(step.caption for step in scene.steps)
        assert all(panel.title and panel.width <= MAX_PANEL_WIDTH for panel in scene.panels)
        assert len(svg.still(scene, scene.poster, theme="auto", width=700).encode()) < 2_000_000


def test_a_caption_says_which_kind_of_core_where_there_are_two():
    assert "Cube core 0, tile 0 writes" in str(av.show("MatMulV3", "tiles", m=1000, k=4096, n=4096).scene.steps)
