"""The broadcast framework's plans, against CANN's own answers and the rules that those leave out."""

import random
from math import prod

import pytest

import ascendviz as av
from ascendviz.analysis.coverage import OperatorCoverage
from ascendviz.core.case import Tensor
from ascendviz.core.platform import Platform
from ascendviz.operators.broadcast.ascend950.kernel import Kernel
from ascendviz.operators.frameworks.building import settings_for
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.registry import lookup
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

MEMBERS = members("broadcast")


def refused(op, **keywords):
    with pytest.raises(av.CaseError) as caught:
        av.plan(op, **keywords)
    return caught.value


def quirks(op, **keywords):
    return {finding.quirk: finding.message.en for finding in av.plan(op, **keywords).findings if finding.quirk}


def all_tiles(plan):
    return [tile for core in range(plan.block_dim) for tile in plan.tiles(core)]


def test_vectors():
    vectors = load("tiling", "broadcast")
    assert len(vectors) == 800
    for number, vector in enumerate(vectors):
        check_vector(vector, with_words=number % 4 == 0)


def small_plans(seed, rounds):
    rng = random.Random(seed)
    for member in MEMBERS * rounds:
        row = rng.choice(member.graphs)
        shape = [rng.choice((1, 2, 3, 5)) for _ in range(rng.randrange(3))] + [rng.choice((7, 32, 96, 700))]
        own = [name for name in member.inputs if name not in member.own.get("passive_inputs", ())]
        shapes = {name: [rng.choice((1, size, size)) for size in shape] for name in own}
        settings = settings_for(member, row, shape) | shapes
        slots = row.figures["buffers"] + row.figures["loads"] + 1
        ub_bytes = row.figures["extra_bytes"] + slots * row.figures["widest"] * 512 // row.figures["narrowest"]
        yield av.plan(member.name, **settings, cores=rng.choice((1, 2, 3)), ub_bytes=ub_bytes)


def test_small_plans_cover_their_output_and_count_their_reads():
    for plan in small_plans(0, 3):
        check_cover(plan)
        check_links(plan, samples=1)
        check_record(plan)
        kernel = plan.details(Kernel)
        assert sum(buffer.bytes for buffer in plan.buffers) == kernel.laid_out_bytes
        assert all(buffer.data_bytes is None or buffer.data_bytes <= buffer.bytes for buffer in plan.buffers)
        for name in kernel.member.own.get("load_order", kernel.member.inputs):
            loading = [tile for tile in all_tiles(plan) if kernel.loads(name, tile.core, tile.index)]
            read = sum(region.size for tile in loading for region in tile.reads if region.tensor == name)
            assert (kernel.load_count(name), kernel.elements_read(name)) == (len(loading), read)


def test_filling_idle_cores_ends_where_a_plain_loop_does():
    def tiles(dims, capacity):
        axis = next(axis for axis in range(len(dims)) if prod(dims[axis + 1 :]) <= capacity)
        return prod(dims[:axis]) * -(-dims[axis] // (capacity // prod(dims[axis + 1 :])))

    rng = random.Random(1)
    for _ in range(200):
        dims, cores = [rng.randrange(2, 40), rng.randrange(2, 60), rng.randrange(2, 3000)], rng.choice((7, 56, 64))
        capacity = 253_952 // (8 * 4) // 64 * 64
        each = -(-tiles(dims, capacity) // cores)
        if -(-tiles(dims, capacity) // each) < cores:
            while capacity - 128 > 512 and tiles(dims, capacity - 128) < each * cores:
                capacity -= 128
            capacity = -(-capacity // 128) * 128
        assert av.plan("FloorMod", x1=dims, x2=(dims[1], 1), cores=cores).tiling_data["elemNum"] == capacity


@pytest.mark.parametrize(
    ("keywords", "loads"),
    [
        ({"x1": (1100,), "x2": (), "ub_bytes": 3072, "cores": 1}, [1, 1, 0, 0, 0, 0, 0, 0, 0]),
        ({"x1": (384,), "x2": (), "ub_bytes": 3072, "cores": 1}, [1, 1, 1]),
        ({"x1": (3, 200), "x2": (3, 1), "ub_bytes": 1536, "cores": 2}, [1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0]),
        ({"x1": (48, 16), "x2": (16,), "ub_bytes": 5632, "cores": 2, "dtype": "float16"}, [1, 0, 0, 1, 0, 0]),
        ({"x1": (2, 128), "x2": (128,), "ub_bytes": 1536, "cores": 1}, [1, 1, 1, 1]),
    ],
)
def test_only_an_input_that_lacks_the_split_axis_stays_in_ub(keywords, loads):
    tiles = all_tiles(av.plan("math/add", **keywords))
    assert [tile.bytes_in > tile.bytes_out for tile in tiles] == loads


def test_the_two_rope_layouts_read_their_table_once_and_32_times():
    once = av.plan("Mul", x1=(1, 4096, 32, 128), x2=(1, 4096, 1, 128), dtype="bfloat16")
    often = av.plan("Mul", x1=(1, 32, 4096, 128), x2=(1, 1, 4096, 128), dtype="bfloat16")
    for plan, times in ((once, 1), (often, 32)):
        assert sum(tile.bytes_in - tile.bytes_out for tile in all_tiles(plan)) == times * 4096 * 128 * 2
    assert "traffic" not in [finding.kind for finding in once.findings]
    assert any("x2 is read 32 times" in finding.message.en for finding in often.findings)


def test_a_tile_has_a_box_of_each_input_that_is_read():
    plan = av.plan("SelectV2", condition=(24, 1), x1=(24, 40), x2=(40,), cores=4, ub_bytes=9216)
    assert list(map(str, plan.tiles(1)[0].reads)) == ["condition[6:12, 0]", "x1[6:12, 0:40]", "x2[0:40]"]
    assert [region.tensor for region in av.plan("GeluGrad", dy=(9,)).tiles(0)[0].reads] == ["dy", "x"]


def test_buffers_lie_in_the_kernels_order():
    names = [buffer.name for buffer in av.plan("DivNoNan", x1=(4, 1024), x2=(1024,)).buffers]
    even, odd = ([f"{name} ({turn})" for name in ("x2", "x1", "y")] for turn in ("even", "odd"))
    assert names == [*even, "x2 stretched", "x1 stretched", "temp 1", "temp 2", "temp 3", *odd]


def test_presets_show_every_template():
    for member in MEMBERS:
        operator = lookup(member.name)
        plans = {preset.name: av.plan(member.name, **preset.settings) for preset in operator.presets}
        assert len(plans) == len(operator.presets)
        for name, template in (("row", "nddma"), ("many_axes", "nddma_loop"), ("scalar", member.own["template"])):
            assert plans[name].template == template, (member, name)
        assert member.own.get("nddma_only") or plans["row_in_ub"].template == "ub_broadcast"
        assert all(plan.details(Kernel).laid_out_bytes <= plan.case.platform.ub_bytes for plan in plans.values())


def test_the_probes_reach_every_key_that_fits_in_ub():
    # A tile of five axes holds 8 rows. Wide types and bool are stretched in UB only with rows of 4,096 B.
    too_large = {"LeakyReluGrad": [196_614], "LogicalAnd": [6], "ReluGrad": [196_614, 393_222]}
    for member in MEMBERS:
        coverage = OperatorCoverage.of(lookup(member.name), Platform.of())
        missed = [key for template, key in coverage.missing_keys if (template, key) not in coverage.examples]
        assert missed == too_large.get(member.name, []), member


@pytest.mark.parametrize(
    ("op", "keywords", "field"),
    [
        ("Mul", {"x1": (4,), "x2": (-1,), "dtype": "uint64"}, "x2"),
        ("Mul", {"x1": (4,), "x2": (5,), "dtype": "uint64"}, "x1"),
        ("Axpy", {"x1": (4,), "dtype": "int8"}, "x1"),
        ("Axpy", {"x1": (4,), "x2": (5,)}, "x2"),
        ("Axpy", {"x1": (0,)}, "alpha"),
        ("Addcmul", {"input_data": (), "value": (1, 1)}, "value"),
        ("MaskedFill", {"x": (4,), "value": (1, 1)}, "value"),
        ("RealDiv", {"x1": (4,), "y_dtype": "int32"}, "y"),
        ("Mul", {"x1": (2**31, 1), "x2": (2**31,)}, "x1"),
        ("FloorMod", {"x1": (4, 10), "x2": (10,), "ub_bytes": 4095}, "x1"),
        ("FloorMod", {"x1": (4,), "dtype": "int32", "ub_bytes": 8192}, "x1"),
    ],
)
def test_the_first_rule_that_applies_names_the_fault(op, keywords, field):
    assert refused(op, **keywords).field == field


def test_refusals_say_what_would_work():
    assert "float16 or float32, to go with float16 x1" in str(refused("Mul", x1=(4,), dtype="half", x2_dtype="int8"))
    assert "unlike 5 and 4" in str(refused("Sub", x1=(3, 4), x2=(5,)))
    assert "at least 1,536" in str(refused("Sub", x1=(3, 4), x2=(4,), ub_bytes=1535))


def test_the_largest_output():
    plan = av.plan("Mul", x1=(2**31 - 1, 1), x2=(2**31 + 1,))
    assert plan.owner(2**62 - 2).core == 63
    assert plan.findings


def test_unknown_sizes_are_inferred():
    assert av.infer("Less", x1=(-1, 1, -1, -1), x2=(-1, 5, 1))["y"] == Tensor((-1, -1, 5, -1), "bool")
    assert av.infer("Addcmul", input_data=(3,), x1=(-2,), value=(2, 3))["y"].shape == (-2,)


def test_a_declared_output_picks_the_true_quotient():
    case = av.case("RealDiv", x1=(8,), dtype="int32", y_dtype="float32")
    assert av.plan(case, x1=(9,)).outputs["y"] == Tensor((9,), "float32")
    assert av.plan(case, y_dtype=None).outputs["y"].dtype == "int32"


def test_quirks_are_found_where_they_matter():
    assert not quirks("math/add", x1=(1, 4096, 4096), dtype="bfloat16")
    assert "is 7. With every input at full size, it would be 36" in str(quirks("math/add", x1=(64, 1000), x2=(1000,)))
    assert "64 tiles for 64 cores" in quirks("math/add", x1=(65536,))["two_tiles_a_core"]
    assert "piece of 1, after pieces of 10,560" in quirks("math/add", x1=(64, 10561), x2=(64, 1))["uneven_pieces"]
    assert "5,281 elements" in quirks("math/add", x1=(64, 5281), x2=(64, 1))["uneven_pieces"]
    assert "operand_order" in quirks("math/add", x1=(512, 1), x2=(1, 64), dtype="float16", x2_dtype="float32")
    assert "2,048 elements, on 32 cores; 1,920 would use 64" in str(quirks("FloorMod", x1=(64, 1000), x2=(1000,)))
    assert "18,432 B" in quirks("Less", x1=(100,), ub_bytes=8192)["overrun"]
    assert "7,168 B" in quirks("FloorMod", x1=(4, 10), x2=(10,), ub_bytes=6144)["overrun"]
    assert "would fuse into [65536]" in quirks("GeluGrad", dy=(64, 1024), y=(1024,))["unread_input"]
    assert "221,184 B of local memory, and lays out 253,440" in str(quirks("Mul", x1=(4096, 4096), dtype="float16"))
