import copy
import random
import re

import numpy as np
import pytest

import ascendviz as av
from ascendviz.analysis.sweep import survey
from ascendviz.extend import Buffer
from ascendviz.operators.viewing import views_of
from tests.learn.test_checker import TOY, dealt, in_boxes
from tests.plan_checks import check_cover, check_record

pytestmark = pytest.mark.usefixtures("own_operators")


def programs(shape, chip):
    return [[box] for box in in_boxes(shape, 128, 256)]


def rows(shape, chip):
    tiles = in_boxes(shape, 4, shape[1])
    each = -(-len(tiles) // chip.cores)
    return [tiles[start : start + each] for start in range(0, len(tiles), each)]


def cut_at_random(rng, box):
    axes = [axis for axis, span in enumerate(box) if len(span) > 1]
    if not axes or rng.random() < 0.2:
        return [box]
    cut = rng.randrange(1, len(box[axis := rng.choice(axes)]))
    halves = ((*box[:axis], half, *box[axis + 1 :]) for half in (box[axis][:cut], box[axis][cut:]))
    return [piece for half in halves for piece in cut_at_random(rng, half)]


def test_any_cover_gives_a_plan_with_just_those_tiles():
    rng = random.Random(0)
    for _ in range(60):
        shape = tuple(rng.randint(1, 6) for _ in range(rng.randint(1, 3)))
        blocks = [[] for _ in range(rng.randint(1, 7))]
        for box in cut_at_random(rng, tuple(map(range, shape))):
            rng.choice(blocks).append(box)
        plan = av.plan_tiling(lambda *_, given=blocks: given, shape, chip=TOY, aligned=False, barrier=False)
        check_cover(plan)
        check_record(plan)
        assert plan.block_dim == len(blocks)
        for core in range(4):
            assert [tile.boxes("y")[0] for tile in plan.tiles(core)] == [b for own in blocks[core::4] for b in own]


@pytest.mark.parametrize(
    "cores", [[slice(0, None, 2), slice(1, None, 2)], [slice(5), slice(5, 9)], [slice(4), slice(4, 9)]]
)
def test_a_regular_deal_keeps_its_tiles(cores):
    blocks = [in_boxes((7, 40), 3, 16)[own] for own in cores]
    check_cover(plan := av.plan_tiling(lambda *_: blocks, (7, 40), chip=TOY, aligned=False))
    assert [[tile.boxes("y")[0] for tile in plan.tiles(core)] for core in range(2)] == blocks


@pytest.mark.parametrize(
    ("function", "shape", "options"),
    [
        (dealt, 10**6, {"chip": {"cores": 4, "ub_bytes": 8192}}),
        (lambda shape, chip: dealt((np.prod(shape),), chip), (9, 50), {"chip": TOY}),
        (rows, (4096, 4096), {"chip": "910B3", "buffers": 4}),
        (programs, (768, 1000), {"chip": "910B3", "unit": "cube"}),
        (lambda *_: [[], [range(48)]], 40, {"padded": True}),
        (lambda *_: [], 0, {}),
    ],
)
def test_every_view_is_drawn(function, shape, options):
    plan = av.plan_tiling(function, shape, **options)
    for view in views_of(plan.operator):
        assert av.show(plan, view).scene.steps


def test_a_cube_kernel_with_more_blocks_than_cores():
    def buffers(tile, shape):
        return [Buffer("c", tile[0] * tile[1] * 4, memory="L0C")]

    options = {"chip": "910B3", "unit": "cube", "buffers": buffers}
    plan = av.plan_tiling(programs, (768, 1000), **options, barrier=False)
    assert (plan.template, plan.block_dim, plan.tiles_per_core) == ("sound", 24, [[4, 2], [16, 1]])
    assert plan.to_dict()["buffers"] == [{"name": "c", "bytes": 131_072, "copies": 1, "memory": "L0C"}]
    assert "24 blocks queue on 20 cube cores" in plan.explain()
    hung = av.plan_tiling(programs, (768, 1000), **options)
    assert ["hangs" in finding.message.en for finding in hung.findings if finding.kind == "fault"] == [True]
    assert "a barrier waits" in av.show(hung, "why").scene.steps[-1].caption


@pytest.mark.parametrize(("count", "copies"), [(0, []), (2, [1, 1]), (3, [1, 1, 1]), (6, [2, 2, 2])])
def test_only_pairs_of_buffers_count_as_double_buffering(count, copies):
    assert [buffer.copies for buffer in av.plan_tiling(rows, (8, 16), buffers=count).buffers] == copies


def test_a_sweep_shows_where_each_fault_begins():
    plan = av.plan_tiling(rows, (64, 4096), chip="910B3", buffers=4)
    points = survey(plan, {"shape": (64, [4096, 4097, 6144, 6148])}).points.values()
    assert [point.template for point in points] == ["sound", "misaligned", "sound", "overflow"]


def test_a_dump_blames_the_users_own_tile(tmp_path):
    plan = av.plan_tiling(programs, (768, 1000), chip="910B3", unit="cube", barrier=False)
    golden = np.ones((768, 1000), np.float16)
    actual = golden.copy()
    actual[700:, 300:400] = 0
    actual.tofile(tmp_path / "y.bin")
    result = av.compare(plan, tmp_path / "y.bin", golden=golden)
    assert [(tile.core, tile.index) for tile in result.tiles] == [(1, 1)]  # block 21
    assert result.show().scene.steps
    assert av.compare(plan, golden, golden=golden)
    with pytest.raises(av.CaseError, match="golden="):
        av.compare(plan, actual)


def test_a_tiling_function_has_no_key_to_show():
    plan, golden = av.plan_tiling(rows, (8, 16)), np.ones((8, 16), np.float16)
    scenes = [av.show(plan, view).scene for view in ("tiles", "why")] + [av.sweep(plan, cores=[1, 2]).view.scene]
    for shown in (plan, plan.explain(), av.compare(plan, golden, golden=golden), *scenes):
        assert "sound" in str(shown) and not re.search("tiling key|key 0|key None", str(shown))


def test_a_dump_is_blamed_though_the_first_core_is_idle():
    plan = av.plan_tiling(lambda *_: [[], [range(32)], [range(32, 40)]], 40)
    golden = np.ones(40, np.float16)
    assert av.compare(plan, golden * (np.arange(40) < 32), golden=golden).cores == [2]


def test_a_later_function_leaves_an_earlier_plan_alone():
    length = 16

    def add(shape, chip):
        return dealt(shape, chip, length)

    first = av.plan_tiling(add, 64, chip=TOY)
    length = 32
    second = av.plan_tiling(add, 64, chip=TOY)
    assert [av.plan(plan).busy_cores for plan in (first, second)] == [4, 2]
    assert second.case.op == "add_2"  # "add" is built in


def test_a_cell_that_is_run_again_replaces_its_tiling():
    plans = [av.plan_tiling(rows, (8, 16), buffers=count) for count in (1, 2, 3)]
    assert [plan.case.op for plan in plans] == ["rows"] * 3
    assert len(av.plan("rows", shape=(8, 16)).buffers) == 3
    again = [av.plan(plan) for plan in plans * 2]
    assert [len(plan.buffers) for plan in again] == [1, 2, 3] * 2
    assert [plan.case.op for plan in again] == ["rows_earlier", "rows_earlier_2", "rows"] * 2
    assert len(copy.deepcopy(plans[0]).buffers) == 1
    assert "rows_earlier / rows" in av.diff(plans[0], plans[2]).scene.title


def test_a_list_of_chips_is_refused():
    with pytest.raises(av.CaseError, match="must be one chip"):
        av.plan_tiling(rows, (8, 16), chip=["910B3"])


@pytest.mark.parametrize(
    ("answer", "words"),
    [([[range(32)]], "no tile covers y"), ([[range(48)]], "outside"), ([[range(40)]] * 2, "twice"), (7, "returned 7")],
)
def test_tiles_that_are_no_cover_give_no_plan(answer, words):
    with pytest.raises(av.CaseError, match=words):
        av.plan_tiling(lambda *_: answer, 40)


def test_a_fault_is_neither_green_nor_recommended():
    def one_block_a_tile(shape, chip):
        return [[range(start, start + 64)] for start in range(0, shape[0], 64)]

    for blocks, colour in ((40, "good"), (41, "bad")):
        scene = av.show(av.plan_tiling(one_block_a_tile, 64 * blocks, chip="910B3"), "why").scene
        assert [mark.stroke for mark in scene.marks if mark.role == "taken"][-1] == colour
    plan = av.plan_tiling(one_block_a_tile, 640, chip="910B3")
    hanging = av.sweep(plan, shape={0: [640, 64 * 41]})
    assert hanging.nearest_full(640) == [] and "without a fault" in str(hanging.view.scene.steps)
    assert [point.values for point in av.sweep(plan, shape={0: [640, 2560, 2624]}).nearest_full(2624)] == [(2560,)]
