"""The reduction's animation against NumPy and the plan."""

import re

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.splits import FOLDED
from ascendviz.operators.bn_training_reduce.definition import OPERATOR
from ascendviz.operators.reduction.tree import summation_tree
from ascendviz.scenes.model import MAX_PANEL_WIDTH, MAX_STEPS
from tests import vectors

OP = "BNTrainingReduce"
PRESETS = {preset.name: preset.settings for preset in OPERATOR.presets}


def with_values(preset):
    document = av.case(OP, **PRESETS[preset]).to_dict()
    x = np.random.default_rng(0).integers(-9, 10, document["inputs"]["x"]["shape"])
    document["inputs"]["x"]["value"] = x.ravel().tolist()
    return av.Case.from_dict(document), x


def marks(scene, role, step=None):
    return [mark for mark in scene.shown(scene.poster if step is None else step) if mark.role == role]


def texts(scene, role, step=None):
    return [mark.text for mark in marks(scene, role, step)]


def index_of(spot):
    return tuple(map(int, spot.key.split(",")))


def is_inside(point, area):
    return point.panel == area.panel and 0 < point.x - area.x < area.width and 0 < point.y - area.y < area.height


def test_six_chunks_make_the_documented_tree():
    def written(node):
        return f"({'+'.join(map(written, node.children))})" if node.children else str(node.chunks[0].start)

    assert written(summation_tree(range(6), 12)) == "(((0+4)+(1+5))+(2+3))"


@pytest.mark.parametrize("most_tips", [2, 3, 6, 12])
def test_tips_follow_the_visiting_order_however_long_the_run(most_tips):
    for count in range(1, 80):
        order = [5 + FOLDED.block_at(place, count) for place in range(count)]
        tips = [node for node in summation_tree(range(5, 5 + count), most_tips).in_order() if not node.children]
        assert len(tips) <= most_tips
        for tip in tips:
            visited, order = order[: tip.tiles], order[tip.tiles :]
            assert sorted(visited) == [chunk for span in tip.chunks for chunk in span]
        assert not order


@pytest.mark.parametrize(
    "preset", ["tree_and_merge", "ordered_merge", "normal_tail_r", "split_rows", "group_tail_a", "small_r", "widened"]
)
def test_cells_and_outputs_match_numpy_and_the_plan(preset):
    case, x = with_values(preset)
    plan, last = av.plan(case), tuple(size - 1 for size in x.shape)
    axis = case.inputs["x"].format.index("C")
    scene = av.show(case, view="data", element=-1).scene
    cells = [spot for spot in scene.spots if spot.key]
    assert index_of(scene.spots[scene.pinned]) == scene.element == last
    for spot, label in zip(cells, marks(scene, "value"), strict=True):
        tile, channel = plan.owner(index_of(spot)), index_of(spot)[axis]
        assert is_inside(label.point, spot.area)
        assert int(label.text) == x[index_of(spot)]
        assert spot.text.endswith(f"core {tile.core}, tile {tile.index}")
        assert spot.area in scene.lights[f"channel{channel}"]
        assert f"sum{channel}" in spot.lights
    channels = sorted({index_of(spot)[axis] for spot in cells})
    assert texts(scene, "sum") == [str(x.take(channel, axis).sum()) for channel in channels]
    assert texts(scene, "square_sum") == [str((x.take(channel, axis) ** 2).sum()) for channel in channels]


def test_each_load_marks_the_tile_that_the_plan_reads_next():
    case, x = with_values("tree_and_merge")
    scene = av.show(case, view="data", element=(4, 1, 0, 0)).scene
    loads = [number for number, step in enumerate(scene.steps) if step.caption.startswith("Core 3 loads")]
    for step, tile in zip(loads, av.plan(case).tiles(3), strict=True):
        (region,) = tile.reads
        outlines = [mark.area for mark in marks(scene, "marked", step)]
        marked = {index_of(s) for s in scene.spots if s.key and any(is_inside(s.area.at(), a) for a in outlines)}
        assert marked == {index for index in np.ndindex(x.shape) if all(map(range.__contains__, region.box, index))}
        (current,) = marks(scene, "current", step)
        node = [mark.text for mark in marks(scene, "node", step) if is_inside(mark.point, current.area)]
        assert node == [str(x[region.index].sum())]
    assert f"sum[1] = {x[:3, 1].sum()} + {x[3:, 1].sum()} = {x[:, 1].sum()}" in scene.steps[scene.poster].formula


@pytest.mark.parametrize(
    ("preset", "words", "barriers"), [("tree_and_merge", "atomically", 0), ("ordered_merge", "fixed order", 1)]
)
def test_the_merge_follows_the_template(preset, words, barriers):
    scene = av.show(OP, view="data", **PRESETS[preset]).scene
    assert words in scene.steps[scene.poster].caption
    assert len(marks(scene, "barrier")) == barriers


def test_idle_groups_leave_unwritten_rows():
    scene = av.show(OP, view="data", **PRESETS["idle_groups"]).scene
    assert texts(scene, "unwritten") == ["?"]
    assert "never wrote" in scene.steps[scene.poster].caption


def test_a_long_run_names_both_halves_of_a_pair_and_counts_with_a_unit():
    scene = av.show(OP, view="data", x=(4, 32, 128, 128, 128), dtype="bfloat16", cores=72, ub_bytes=20_480).scene
    assert texts(scene, "chunk")[:3] == ["#0:2048", "+ #8192:10240", "#2048:4096"]
    assert texts(scene, "node")[0] == "4,096 chunks"
    assert all(text.endswith(" chunks") for text in texts(scene, "node"))
    assert "#8192:12484 with #0:4292" in " ".join(texts(scene, "pairing"))
    assert texts(scene, "chunk_name")[-1] == "#24967"


def test_small_r_keeps_running_sums():
    case, x = with_values("small_r")
    scene = av.show(case, view="data").scene
    (step,) = [number for number, step in enumerate(scene.steps) if step.caption.startswith("Row 1")]
    rows = x[0, : len(texts(scene, "sum")), 0, :2]
    assert texts(scene, "running", step) == [str(total) for total in (*rows.sum(1), *(rows**2).sum(1))]


def test_empty_and_untileable_cases_say_so():
    assert set(texts(av.show(OP, view="data", **PRESETS["empty_r"]).scene, "sum")) == {"0"}
    assert texts(av.show(OP, view="data", **PRESETS["empty_a"]).scene, "empty") == ["empty: no elements"]
    scene = av.show(OP, view="data", x=(2, 3, 101, 147)).scene
    assert "no tiling" in scene.steps[scene.poster].caption


def test_any_case_fits_its_budgets_and_links_only_what_is_drawn():
    for vector in vectors.load("tiling", "bn_training_reduce")[::3] + vectors.load("values", "bn_training_reduce")[::4]:
        if "error" not in vector["expect"]:
            is_empty = 0 in vector["inputs"]["x"]["shape"]
            scene = av.show(vector, view="data", lang="zh", element=None if is_empty else -1).scene
            assert len(scene.steps) < MAX_STEPS
            assert all(panel.width <= MAX_PANEL_WIDTH for panel in scene.panels)
            assert {name for spot in scene.spots for name in spot.lights} <= set(scene.lights)
            assert all(re.search("[\u4e00-\u9fff]", step.caption) for step in scene.steps)


def test_an_element_of_sum_names_its_cores():
    case = av.case(OP, x=(8, 32, 16, 28, 28), dtype="float16", data_format="NCDHW")
    scene = av.show(case, element="sum[17]").scene
    assert scene.spots[scene.pinned].text == "sum[17] → cores 34 and 35"
    assert av.show(case, view="data", element="sum[17]").scene.element == (0, 17, 0, 0, 0)
    for view in ("tiles", "data"):
        with pytest.raises(av.CaseError, match=r"sum \[32\]") as caught:
            av.show(case, view=view, element="sum[32]")
        assert caught.value.field == "element"


def test_another_family_is_told_first_that_this_is_a_950s_tiling():
    assert av.show(OP, view="data", x=(2, 3, 4, 5), chip="910B3").scene.title.startswith("What a 950 would do")


def test_the_templates_beside_two_questions_do_not_overlap():
    scene = av.show(OP, view="why", **PRESETS["small_r"]).scene
    last_of_one = max(mark.point.y for mark in marks(scene, "otherwise"))
    assert last_of_one + 12 < min(mark.point.y for mark in marks(scene, "rejected") if mark.text != "empty_a")
