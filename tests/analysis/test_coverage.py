import pytest

import ascendviz as av
from tests.representatives import representatives

TILED = [operator for operator in representatives() if operator.tilings]


@pytest.mark.parametrize("chip", ["Ascend950PR_9589", "Ascend950PR_9579", "Ascend950PR_950z", "Ascend950PR_9599"])
@pytest.mark.parametrize("operator", TILED, ids=lambda operator: operator.name)
def test_generated_rows_load_again_and_reach_every_missing_key(tmp_path, operator, chip):
    first = av.case(operator.name, chip=chip)
    table = av.load_cases(av.coverage([first]).save(tmp_path / "more.csv"))
    has_one_key = sum(len(template.keys) for template in operator.tiling_for(first.platform).templates) == 1
    assert (table.skipped, len(table.notes)) == ([], has_one_key)  # a table without rows gets a note
    plans = [av.plan(case, chip=chip) for case in (first, *table)]
    every_key = [(template.name, key) for template in plans[0].tiling.templates for key in template.keys]
    if (operator.name, chip) == ("MatMulV3", "Ascend950PR_950z"):
        # These need float32 with N > 64, which makes three blocks of 32: too many for stream-K on 4 cube cores.
        every_key = [(name, key) for name, key in every_key if key // 4096 != 2 * 256 + 7]
    if operator.name == "LogicalAnd":  # bool is stretched in UB only with rows of 4,096 B, and 8 of those do not fit
        every_key.remove(("ub_broadcast", 6))
    reached = sorted((plan.template, plan.tiling_key) for plan in plans)
    if operator.framework == "reduce":  # it has a kernel for every nest of loops, also those that a chip never picks
        assert len(set(reached)) == len(reached) >= 0.7 * len(every_key)
        assert {template for template, _ in reached} >= {template for template, _ in every_key}
        return
    assert reached == sorted(every_key)
    for plan in plans[1:]:  # small, unless the key is one for 64-bit indices
        if plan.template != "single_buffer":  # this one is chosen only when every core's UB is full
            most = 2**24 if plan.kernel.unit == "cube" else 2**17  # more 256 × 256 blocks than cores, and a long K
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
