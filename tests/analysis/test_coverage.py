import pytest

import ascendviz as av
from ascendviz.operators.registry import lookup
from tests.representatives import representatives

TILED = [operator for operator in representatives() if operator.tilings]
REDUCTIONS = [lookup(name) for name in ("ReduceSum", "ReduceAny", "BiasAddGrad")]  # each with keys of its own


def is_out_of_reach(operator, chip, key):
    is_small = chip == "Ascend950PR_950z"
    if operator.name == "MatMulV3":
        # These need float32 with N > 64, which makes three blocks of 32: too many for stream-K on 4 cube cores.
        return is_small and key // 4096 == 2 * 256 + 7
    if operator.name == "LogicalAnd":  # bool is stretched in UB only with rows of 4,096 B, and 8 of those do not fit
        return key == 6
    if operator.framework != "reduce":
        return False
    axes, (kept, loops) = key % 1024 // 40 + 1, divmod(key // 1024 % 256, 10)
    if not loops:
        # These cut R of a single slab without sharing it, as only a chip of one core does.
        alone = {"L2Loss": [(2, 1)], "BiasAddGrad": [(3, 1), (4, 1)]}
        return kept == 1 and (axes, key // 2**18) in alone.get(operator.name, [(8, 2), (9, 1), (9, 2), (9, 3), (9, 4)])
    reduced = loops - kept
    if is_small:
        # Eight cores share at most 4 slabs. Tail R takes a kept axis whole only if all 8 cores stay busy and would not
        # with twice the slabs, which needs 8 slabs. The other three have two or more slabs along each of three axes.
        whole_axis = [(4, 1, 2), (8, 1, 3), (8, 1, 4), (8, 2, 3), (8, 2, 4), (8, 3, 4)]
        return (axes, kept, reduced) in [*whole_axis, (8, 4, 1), (9, 5, 1), (9, 5, 2)]
    # Each of two kept axes would have to raise the busy cores, above 95%, to an odd multiple of two or more slabs.
    return (axes, kept, reduced) == (8, 2, 4)


@pytest.mark.parametrize("chip", ["Ascend950PR_9589", "Ascend950PR_9579", "Ascend950PR_950z", "Ascend950PR_9599"])
@pytest.mark.parametrize("operator", TILED + REDUCTIONS, ids=lambda operator: operator.name)
def test_generated_rows_load_again_and_reach_every_missing_key(tmp_path, operator, chip):
    first = av.case(operator.name, chip=chip)
    table = av.load_cases(av.coverage([first]).save(tmp_path / "more.csv"))
    has_one_key = sum(len(template.keys) for template in operator.tiling_for(first.platform).templates) == 1
    assert (table.skipped, len(table.notes)) == ([], has_one_key)  # a table without rows gets a note
    plans = [av.plan(case, chip=chip) for case in (first, *table)]
    every_key = [(template.name, key) for template in plans[0].tiling.templates for key in template.keys]
    wanted = [(name, key) for name, key in every_key if not is_out_of_reach(operator, chip, key)]
    assert sorted((plan.template, plan.tiling_key) for plan in plans) == sorted(wanted)
    for plan in plans[1:]:  # small, unless the key is one for 64-bit indices
        if plan.template != "single_buffer":  # this one is chosen only when every core's UB is full
            most = 2**24 if plan.kernel.unit == "cube" else 2**17  # more 256 × 256 blocks than cores, and a long K
            if operator.framework == "reduce":
                most = 2**22  # to cut R, a slab must overflow UB, and some keys need such a slab for most cores
            assert not most < max(tensor.size for tensor in plan.case.inputs.values()) < 2**31
    assert av.coverage([first, *table], chip=chip).examples == []


@pytest.mark.parametrize("operator", TILED, ids=lambda operator: operator.name)
def test_has_tails_agrees_with_the_tiles(operator):
    for preset in operator.presets:
        plan = av.plan(operator.name, **preset.settings)
        if sum(plan.tile_counts) < 500 and plan.schedule.full_tile:
            assert plan.has_tails == any(tile.is_tail for core in range(plan.block_dim) for tile in plan.tiles(core))


def test_what_is_reached_and_what_is_missed():
    result = av.coverage([av.case("Add", x=(size,), dtype="float32", cores=4, tile_length=16) for size in (128, 160)])
    report = result.to_dict()["operators"]["Add"]
    counts = {"cases": 1, "tail": 0, "no_tail": 1, "idle_cores": 0, "all_cores": 1, "several_tiles": 1}
    assert report["keys"][0] == {"template": "even", "tiling_key": 0, **counts}
    assert report["keys"][1]["tail"] == 1
    assert report["missing_templates"] == ["tail_core", "tail_block_and_core"]
    assert report["missing_situations"] == ["idle_cores"]
    assert "Add, 2 cases: 2 of 4 templates, 2 of 4 keys" in str(result)
