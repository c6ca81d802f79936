"""What must hold for every plan, whatever its operator."""

import json
import random

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.boxes import contains
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import settings_of, without_repeats


def check_vector(vector, with_words=True):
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
    if with_words:
        check_record(plan)


def check_record(plan):
    """The reasons rule out each other template once, and the short form gives the same plan."""
    operator = lookup(plan.case.op)
    ruled_out = [name for decision in plan.decisions for name in decision.rules_out]
    assert sorted([*ruled_out, plan.template]) == sorted(template.name for template in plan.tiling.templates)
    assert plan.busy_cores == sum(count > 0 for count in plan.tile_counts)
    assert sum(field.adds for field in plan.key_fields) == plan.tiling_key
    assert plan.tiling_key in plan.kernel.keys or (plan.operator.listing.category == "custom" and not plan.has_key)
    assert {finding.quirk for finding in plan.findings} <= {None, *(quirk.name for quirk in plan.tiling.quirks)}
    assert plan.explain("en") != plan.explain("zh")
    again = av.plan(plan.case.op, **without_repeats(operator, settings_of(plan.case)))
    assert (again.tiling_key, again.tiling_data) == (plan.tiling_key, plan.tiling_data)


def check_cover(plan):
    """Each element lies in exactly one tile, and owner, share, load and tails agree with the tiles."""
    schedule = plan.schedule
    tensor, shape = schedule.owned.tensor, schedule.owned.shape
    visits, cores = np.zeros(shape, int), np.full(shape, -1)
    for core in range(plan.cores):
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
    for core in range(plan.cores if visits.size else 0):
        assert plan.loads[core] == (cores == core).sum()
        for box in schedule.share(core) or ():
            assert (cores[tuple(slice(span.start, span.stop) for span in box)] == core).all()


def check_links(plan, seed=0, samples=4):
    """For some elements of every tensor, the tiles that are found for them are just those whose boxes hold them."""
    schedule, rng = plan.schedule, random.Random(seed)
    tiles = [tile for core in range(plan.block_dim) for tile in plan.tiles(core)]
    for name, axes in schedule.axes.items():
        for _ in range(samples if all(axes.shape) else 0):
            element = tuple(rng.randrange(size) for size in axes.shape)
            users = {(t.core, t.index) for t in tiles if any(contains(box, element) for box in t.boxes(name))}
            regions = schedule.regions(name, element)
            found = set(schedule.places_in(regions))
            # A tile may load more than it needs, such as the gaps of a slice.
            assert found == users if name in schedule.views else found <= users, (name, element)
            assert schedule.cores_in(regions, plan.block_dim) == (sorted({core for core, _ in found}), True)
