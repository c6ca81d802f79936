"""What must hold for every plan, whatever its operator."""

import json

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.tiles import Interleaved
from ascendviz.operators.planning import gist_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import settings_of, without_repeats


def check_vector(vector):
    case, expect = av.Case.from_dict(vector), vector["expect"]
    if "error" in expect:
        with pytest.raises(av.CaseError) as caught:
            av.plan(case)
        assert caught.value.field == expect["error"]
        assert caught.value.message.en != caught.value.message.zh
        return
    plan = av.plan(case)
    found = json.loads(json.dumps(plan.to_dict()))
    assert {key: found[key] for key in expect if key != "owners"} == {
        key: value for key, value in expect.items() if key != "owners"
    }
    assert list(found["tiling_data"]) == list(expect["tiling_data"])
    for flat, core, index in expect["owners"]:
        tile = plan.owner(flat)
        assert (tile.core, tile.index) == (core, index)
        assert plan.tiles(core)[index] == tile
    check_record(plan)


def check_record(plan):
    """The reasons rule out each other template once, and the short form gives the same plan."""
    operator = lookup(plan.case.op)
    ruled_out = [name for decision in plan.decisions for name in decision.rules_out]
    assert sorted([*ruled_out, plan.template]) == sorted(template.name for template in operator.templates)
    assert plan.busy_cores == sum(count > 0 for count in plan.tile_counts)
    assert gist_of(plan.case) == (plan.template, plan.tiling_key, plan.busy_cores)
    assert plan.tiling_key in plan.kernel.keys
    assert {finding.quirk for finding in plan.findings} <= {None, *(quirk.name for quirk in operator.quirks)}
    assert plan.explain("en") != plan.explain("zh")
    again = av.plan(plan.case.op, **without_repeats(operator, settings_of(plan.case)))
    assert (again.tiling_key, again.tiling_data) == (plan.tiling_key, plan.tiling_data)


def check_cover(plan):
    """Each element lies in exactly one tile, and owner, share, load and tails agree with the tiles."""
    schedule = plan.schedule
    tensor, shape = schedule.owned.tensor, schedule.owned.shape
    visits, cores = np.zeros(shape, int), np.full(shape, -1)
    for core in range(plan.case.platform.cores):
        for index, tile in enumerate(plan.tiles(core)):
            assert (tile.core, tile.index) == (core, index)
            own = [region for region in (*tile.reads, *tile.writes) if region.tensor == tensor]
            for region in own:
                assert visits[region.index].size == region.size > 0
                visits[region.index] += 1
                cores[region.index] = core
                for end in (0, -1):
                    assert plan.owner(tuple(span[end] for span in region.box)) == tile
            if own:
                assert tile.is_tail == (sum(region.size for region in own) < schedule.full_tile)
    assert (visits == 1).all()
    for core in range(plan.case.platform.cores if visits.size else 0):
        assert plan.loads[core] == (cores == core).sum()
        for box in [] if isinstance(schedule, Interleaved) else schedule.share(core):
            assert (cores[tuple(slice(span.start, span.stop) for span in box)] == core).all()
