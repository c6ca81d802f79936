import random
from itertools import product
from math import prod

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.access import Access, Pass
from ascendviz.core.boxes import reshaped, volume
from ascendviz.core.deals import Runs, Shares, Turns
from ascendviz.core.record import Template
from ascendviz.core.splits import FOLDED, Split
from ascendviz.extend import Choice, Grid, Operator, Port, Preset, Reference, Tensor, Text, Tiling
from tests.plan_checks import check_links

ONLY = Template("only", (0,), "Always.", "There is no other.")


def random_split(rng, total, cores):
    groups = [size for size in range(1, total + 1) if total % size == 0 and total // size <= cores]
    if rng.random() < 0.4:
        group = rng.choice(groups)
        each = cores // (total // group)
        return Split(total, -(-group // each) + rng.randint(0, 1), group=group, cores_per_group=each)
    return rng.choice([Split.equal(total, cores), Split.balanced(total, cores, rng.randint(1, 3))])


@pytest.mark.parametrize("seed", range(150))
def test_a_deal_gives_each_point_to_one_tile(seed):
    rng, cores = random.Random(seed), 1 + seed % 7
    grid = Grid(**{name: (rng.randint(1, 9), rng.randint(1, 4)) for name in "abc"[: rng.randint(1, 3)]})
    order = FOLDED.every(rng.randint(1, 8))
    deal = (
        Runs(grid, random_split(rng, grid.count, cores), order),
        Shares(grid, random_split(rng, grid.sizes[0], cores), order),
        Turns(grid, cores),
    )[seed % 3]
    owners = np.full(grid.sizes, -1)
    for core in range(cores + 2):
        for index in range(deal.count(core)):
            for point in product(*deal.block(core, index)):
                assert owners[point] == -1 and deal.place(point) == (core, index)
                owners[point] = core
    assert deal.busy == len(np.unique(owners)) and owners.min() >= 0
    for core in range(cores + 2):
        assert deal.load(core) == (owners == core).sum()
        if (share := deal.share(core)) is not None:
            assert sum(map(volume, share)) == deal.load(core)
            assert all((owners[np.ix_(*box)] == core).all() for box in share)


@pytest.mark.parametrize("seed", range(60))
def test_reshaped_boxes_hold_the_same_elements(seed):
    rng = random.Random(seed)
    factors = [rng.choice([1, 2, 2, 3, 5]) for _ in range(5)]

    def some_shape():
        rng.shuffle(factors) if seed % 2 else None
        cuts = sorted(rng.choices(range(6), k=rng.randint(0, 3)))
        return tuple(prod(factors[a:b]) for a, b in zip([0, *cuts], [*cuts, 5], strict=True))

    old, new = some_shape(), some_shape()
    box = tuple(range(*sorted(rng.sample(range(size + 1), 2))) for size in old)
    flat = np.arange(prod(old))
    found = [number for part in reshaped(box, old, new) for number in flat.reshape(new)[np.ix_(*part)].ravel()]
    assert sorted(found) == flat.reshape(old)[np.ix_(*box)].ravel().tolist()


def registered(name, inputs, infer, reference, tile, settings):
    ports = tuple(Port(port, "", ("float32",)) for port in inputs)
    tilings = (Tiling(tile=tile, templates=(ONLY,)),)
    fields = {"inputs": ports, "outputs": (Port("y", "", ("float32",)),), "infer": infer, "reference": reference}
    av.register(Operator(name=name, summary="", tilings=tilings, presets=(Preset("a", "", settings),), **fields))
    return av.case(name)


def test_split_k_with_idle_cores_in_the_middle(own_operators):
    def tile(case, trace):
        grid = Grid(m=(6, 3), n=(5, 5), k=(8, 4))
        accesses = [Access("a", ("m", "k")), Access("b", ("n", "k")), Access("y", ("m", "n"), combine="sum")]
        deal = Runs(grid, Split(grid.count, 1, group=2, cores_per_group=3))
        return Choice(template=ONLY, key=0, deal=deal, accesses=accesses, block_dim=6)

    reference = Reference(lambda case, inputs: {"y": inputs["a"] @ inputs["b"].T})
    settings = {"a": (6, 8), "b": (5, 8), "cores": 6}
    case = registered("Product", "ab", lambda case: {"y": Tensor((6, 5), "float32")}, reference, tile, settings)
    plan, inputs = av.plan(case), av.sample_inputs(case)
    assert plan.tiles_per_core == [[2, 1], [1, 0], [2, 1], [1, 0]] and plan.busy_cores == 4
    assert [str(region) for region in plan.owner((4, 0)).reads] == ["a[3:6, 0:4]", "b[0:5, 0:4]"]
    assert (av.simulate(case, inputs)["y"] == inputs["a"] @ inputs["b"].T).all()
    assert av.show(case, "data", element=(4, 1)).scene.steps[21].caption == (
        "Core 3 and 1 other each make a part of y[4, 1] from a[4, 0:8], b[1, 0:8]."
    )
    check_links(plan)


def test_a_row_that_is_read_three_times(own_operators):
    def tile(case, trace):
        passes = [Pass(Text(name, name), ("x",), Access(name, ("row", 1), combine=name)) for name in ("max", "sum")]
        accesses = [Access(name, ("row", "column")) for name in "xy"]
        deal = Shares(Grid(row=(5, 1), column=(10, 4)), 2)
        return Choice(template=ONLY, key=0, deal=deal, accesses=accesses, passes=passes)

    def softmax(case, inputs):
        powers = np.exp(inputs["x"].astype(np.float64))
        return {"y": powers / powers.sum(1, keepdims=True)}

    reference = Reference(
        softmax,
        lambda tile: {"y": np.exp(tile["x"] - tile["max"]) / tile["sum"]},
        {
            "max": lambda tile: tile["x"].max(1),
            "sum": lambda tile: np.exp(tile["x"] - tile["max"]).sum(1),
        },
    )
    case = registered("Soft", "x", lambda case: {"y": case.inputs["x"]}, reference, tile, {"x": (5, 10), "cores": 2})
    plan = av.plan(case)
    assert [(tile.bytes_in, tile.bytes_out) for tile in plan.tiles(0)[:3]] == [(48, 16), (48, 16), (24, 8)]
    assert plan.schedule.linked("y", (2, 3), "x") == [(range(2, 3), range(10))]
    np.testing.assert_allclose(av.simulate(case)["y"], av.run(case)["y"], rtol=1e-6)
