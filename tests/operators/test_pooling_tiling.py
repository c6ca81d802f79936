"""The two pooling gradients' plans, against CANN's answers and against plain loops."""

import pickle
import random
from itertools import product
from math import ceil, prod

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.registry import lookup
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

WITH_ARGMAX, PLAIN = OPS = ("MaxPoolGradWithArgmax", "MaxPoolGrad")


@pytest.mark.parametrize(
    "vector",
    load("tiling", "max_pool_grad_with_argmax") + load("tiling", "max_pool_grad"),
    ids=lambda vector: f"{vector['op']}-{vector['name']}",
)
def test_vector(vector):
    check_vector(vector)


def random_plans(op, seed, count, longest=14):
    chance = random.Random(seed)
    while count:
        large = op == PLAIN and chance.random() < 0.3
        height, width = (chance.randint(1, longest + 16 * large) for _ in "hw")
        channels = chance.choice((1, 2, 3) if op == PLAIN else (1, 2, 3, 8, 20, 40, 70, 150))
        layout = chance.choice(("NHWC", *["NCHW" if op == PLAIN else "NHWC"] * 4, "NCHW"))
        images = chance.randint(1, 4)
        settings = {
            "x": (images, height, width, channels) if layout == "NHWC" else (images, channels, height, width),
            "dtype": chance.choice(("float16", "float32")),
            "ksize": [chance.randint(11, 14) if large else chance.randint(1, 4) for _ in "hw"],
            "strides": [chance.randint(1, 15 if large else 5) for _ in "hw"],
            "padding": chance.choice(("SAME", "VALID")),
            "data_format": layout,
            "cores": chance.choice((1, 2, 3, 4, 7, 16, 64)),
            "ub_bytes": chance.choice((1, 3000, 5120, 8192, 20_000, 253_952)),
        }
        if op == WITH_ARGMAX:
            settings["index_dtype"] = chance.choice(("int32", "int64"))
        try:
            case = av.case(op, **settings)
        except av.CaseError as error:
            assert error.field == "ksize"
        else:
            yield av.plan(case)
            count -= 1


def all_tiles(plan):
    return [tile for core in range(plan.block_dim) for tile in plan.tiles(core)]


def marked(shape, boxes):
    mask = np.zeros(shape, bool)
    for box in boxes:
        mask[np.ix_(*box)] = True
    return mask


def touches(axis):
    """A matrix of windows by positions."""
    offsets = np.arange(axis.size) - (np.arange(axis.count) * axis.stride - axis.pad)[:, None]
    return ((offsets >= 0) & (offsets < axis.window)).astype(float)


@pytest.mark.parametrize("op", OPS)
def test_random_plans_cover_y_and_read_what_they_need(op):
    seen = set()
    for plan in random_plans(op, seed=1, count=120):
        seen.add(plan.template)
        check_cover(plan)
        check_record(plan)
        check_links(plan, samples=1)
        assert pickle.loads(pickle.dumps(plan)) == plan
        geometry = plan.details(Geometry)
        down, across = touches(geometry.rows), touches(geometry.columns)
        order = (0, 3, 1, 2) if geometry.layout == "NHWC" else (0, 1, 2, 3)

        def planes(shape, boxes, order=order):
            return marked(shape, boxes).transpose(order)

        tiles = all_tiles(plan)
        for tile in tiles[:: max(1, len(tiles) // 6)]:
            written = planes(geometry.shape, tile.boxes("y"))
            needed = down @ written @ across.T > 0
            assert (planes(geometry.pooled_shape, tile.boxes("grad")) == needed).all()
            assert tile.bytes_out == written.sum() * ELEMENT_BYTES[plan.outputs["y"].dtype]
            under = down.T @ needed @ across
            if op == WITH_ARGMAX:
                assert tile.boxes("argmax") == tile.boxes("grad")
            elif geometry.window_cells > 1:
                assert planes(geometry.shape, tile.boxes("x1"))[under > 0].all()
            if plan.template == "big_kernel":
                assert tile.bytes_in == (under.sum() + needed.sum()) * ELEMENT_BYTES[plan.outputs["y"].dtype]
            element = tuple(span[-1] for span in tile.boxes("y")[0])
            alone = planes(geometry.shape, [[[position] for position in element]])
            partners = planes(geometry.pooled_shape, plan.schedule.linked("y", element, "grad"))
            assert (partners == (down @ alone @ across.T > 0)).all()
        if plan.template != "simt":
            check_halo_and_buffers(plan, tiles)
    assert seen == {template.name for template in lookup(op).templates}


def check_halo_and_buffers(plan, tiles):
    loads = [sum(region.size for region in tile.reads if region.tensor == "grad") for tile in tiles]
    halos = [finding.message.en for finding in plan.findings if finding.kind == "halo"]
    if sum(loads) > plan.case.inputs["grad"].size:
        assert f"load {sum(loads):,} elements" in halos[0]
    else:
        assert not halos
    buffers = {buffer.name: buffer for buffer in plan.buffers}
    assert buffers["grad"].data_bytes == max(loads) * ELEMENT_BYTES[plan.outputs["y"].dtype]
    assert all((buffer.data_bytes or 0) <= buffer.bytes for buffer in plan.buffers)
    if plan.template != "big_kernel":
        assert sum(buffer.bytes * buffer.copies for buffer in plan.buffers) <= plan.case.platform.ub_bytes


def free_cuts(height, width, rows, columns):
    yield rows, columns
    bands, pieces = ceil(height / rows), ceil(width / columns)
    while rows > 1:
        bands += 1
        yield (rows := ceil(height / bands)), columns
    while columns > 1:
        pieces += 1
        yield 1, (columns := ceil(width / pieces))


def downwards(size, unit):
    return [count * unit for count in range(max(1, ceil(size // 2 / unit)), 0, -1)]


def scanned_with_argmax(plan):
    """The tile by trying every candidate in turn."""
    data, platform = plan.tiling_data, plan.case.platform
    whole = N, H, W, C = plan.case.inputs["x"].shape
    kh, kw, sh, sw = (data[name] for name in ("hKernel", "wKernel", "hStride", "wStride"))
    value, index = (np.dtype(plan.case.inputs[name].dtype).itemsize for name in ("x", "argmax"))
    lanes = 256 // index

    def fits(n, h, w, c):
        depth = n * ceil(c * value / 32) * 32 // value
        halo = ceil((h + kh - 1) / sh) * ceil((w + kw - 1) / sw)
        return 2 * (4 * depth * h * w + (value + index) * depth * halo + 512) <= platform.ub_bytes - 1024

    def good(*tile):
        return fits(*tile) and prod(ceil(a / b) for a, b in zip(whole, tile, strict=True)) >= platform.cores

    plain = data["padH"] == data["padW"] == 0 and kh <= sh and kw <= sw
    clean = [(n, H, W, C) for n in (ceil(N / platform.cores), *range(N, 0, -1))]
    if plain:
        clean += [(1, h, W, C) for h in downwards(H, sh)] + [(1, sh, w, C) for w in downwards(W, sw)]
        clean += [(1, sh, sw, c) for c in downwards(C, lanes // 2)]
    for tile in clean:
        if good(*tile):
            return tile, False
    h, w, c = (sh, sw, min(C, lanes // 2)) if plain else (H, W, C)
    h, w = next((cut for cut in free_cuts(H, W, h, w) if good(1, *cut, c)), (1, 1))
    if (h, w) == (1, 1) and lanes < C:
        c = lanes if fits(1, 1, 1, c) else next(c for c in downwards(C, lanes) if fits(1, 1, 1, c))
    return (1, h, w, c), True


def scanned_plain(plan):
    data, platform = plan.tiling_data, plan.case.platform
    N, C, H, W = plan.case.inputs["x1"].shape
    kh, kw, sh, sw = (data[name] for name in ("hKernel", "wKernel", "hStride", "wStride"))
    value = np.dtype(plan.case.inputs["x1"].dtype).itemsize

    def up(count):
        return ceil(count * value / 32) * 32 // value

    def good(n, h, w):
        gh, gw = ceil((h + kh - 1) / sh), ceil((w + kw - 1) / sw)
        if kh * kw >= 128:
            gh, gw = min(gh, data["hArgmax"]), min(gw, data["wArgmax"])
        backward = 2 * n * (gh * up(gw) * value + h * up(w) * 4)
        if kh * kw >= 128:
            cost = 4 * n * gh * gw + max(2 * kh * kw * value + 32, backward)
        else:
            patch = n * (h + 2 * kh - 2) * up(w + 2 * kw - 2) * value
            cost = (2 + data["isPad"]) * patch + 4 * n * gh * up(gw) + backward
        return cost <= platform.ub_bytes - 1024 and ceil(N * C / n) * ceil(H / h) * ceil(W / w) >= platform.cores

    plain = kh <= sh and kw <= sw and not data["isPad"]
    clean = [(n, H, W) for n in (ceil(N * C / platform.cores), *range(N * C, 0, -1))]
    if plain:
        clean += [(1, h, W) for h in downwards(H, sh)] + [(1, sh, w) for w in downwards(W, sw)]
    for tile in clean:
        if good(*tile):
            return tile, False
    for h, w in free_cuts(H, W, *((sh, sw) if plain else (H, W))):
        if h == 1 and w <= 64:
            return (1, 1, min(W, 64)), True
        if good(1, h, w):
            return (1, h, w), True
    raise AssertionError("the free cut always stops")


@pytest.mark.parametrize("longest", [6, 30, 300])
def test_bisection_finds_what_a_scan_finds(longest):
    for plan in random_plans(WITH_ARGMAX, seed=longest, count=700, longest=longest):
        if plan.template != "simt":
            tile = tuple(plan.tiling_data[f"{axis}OutputInner"] for axis in "nhwc")
            assert (tile, plan.tiling_key % 2 == 1) == scanned_with_argmax(plan)
    for plan in random_plans(PLAIN, seed=longest, count=700, longest=longest):
        if plan.template != "simt":
            tile = tuple(plan.tiling_data[f"{axis}Inner"] for axis in ("highAxis", "hOutput", "wOutput"))
            assert (tile, plan.tiling_key > 512) == scanned_plain(plan)


@pytest.mark.parametrize("op", OPS)
def test_extreme_sizes_give_a_plan_or_a_clear_error(op):
    chance, planned = random.Random(5), 0
    sizes = (1, 1, 2, 3, 65, 2**20, 2**31, 2**40, 2**64)
    for _ in range(1500):
        try:
            plan = av.plan(
                op,
                x=[chance.choice((*sizes, 1, 1, 7, 0, -1)) for _ in range(4)],
                ksize=chance.choices(sizes, k=2),
                strides=chance.choices(sizes, k=2),
                padding=chance.choice(("SAME", "VALID")),
                data_format=chance.choice(("NHWC", "NCHW")),
                cores=chance.choice((1, 64)),
                ub_bytes=chance.choice((1, 4096, 253_952, 2**40)),
            )
        except av.CaseError:
            continue
        planned += 1
        assert sum(plan.loads) == plan.outputs["y"].size
        assert plan.owner(-1).writes and plan.explain()
    assert planned > 100


@pytest.mark.parametrize("op", OPS)
def test_every_template_has_a_preset(op):
    operator = lookup(op)
    plans = [av.plan(op, **preset.settings) for preset in operator.presets]
    assert {plan.kernel for plan in plans} == set(operator.templates)
    for preset, plan in zip(operator.presets, plans, strict=True):
        named = [t for t in operator.templates if t.name.removeprefix("nhwc_").replace("_", "") in squashed(preset)]
        assert named in ([], [plan.kernel])


def squashed(preset):
    return preset.title.en.lower().replace(" ", "")


def quirks_of(op, **settings):
    return {finding.quirk for finding in av.plan(op, **settings).findings} - {None}


NCHW = {"data_format": "NCHW"}
SAME_3_1 = {"ksize": 3, "strides": 1, "padding": "SAME", "dtype": "float16"}


@pytest.mark.parametrize(
    ("op", "quirk", "settings", "avoided_by"),
    [
        (WITH_ARGMAX, "stale_tiling_key", {"x": (1, 4, 4, 2)}, {"cores": 4}),
        (WITH_ARGMAX, "int32_in_wide_kernel", {"x": (1, 32768, 32768, 2)}, {"index_dtype": "int64"}),
        (WITH_ARGMAX, "narrow_range_check", {"x": (1, 32768, 32768, 2), "ksize": 3, "strides": 2}, {"strides": 3}),
        (WITH_ARGMAX, "tiles_not_cores", {"x": (65, 8, 8, 8)}, {"x": (64, 8, 8, 8)}),
        (WITH_ARGMAX, "simt_launches_all_cores", {"x": (4, 1, 4, 4), **NCHW}, {"cores": 1}),
        (WITH_ARGMAX, "needless_channel_cut", {"x": (1, 8, 8, 512), **SAME_3_1}, {"x": (1, 8, 16, 512)}),
        (WITH_ARGMAX, "unclipped_tile", {"x": (1, 2, 1000, 8), "strides": (50, 2)}, {"strides": 2}),
        (WITH_ARGMAX, "linear_search", {"x": (1, 10**6, 1000, 8), **SAME_3_1}, {"x": (1, 100, 1000, 8)}),
        (WITH_ARGMAX, "simt_32_bit_sizes", {"x": (1, 1, 2, 2**31), **NCHW}, {"x": (1, 1, 2, 2**30)}),
        (PLAIN, "window_split_unreachable", {"x": (1, 1, 356, 356), "ksize": 178, **NCHW}, {"ksize": 177}),
        (PLAIN, "winners_on_every_core", {"x": (1, 16, 16, 8)}, {"cores": 1}),
        (PLAIN, "shortcut_16_bit", {"x": (1, 1, 4, 4), "ksize": 1, "dtype": "float16", **NCHW}, {"dtype": "float32"}),
        (PLAIN, "stale_tiling_key", {"x": (1, 1, 4, 4), **NCHW}, {"cores": 1}),
        (PLAIN, "big_kernel_ub_overrun", {"x": (1, 64, 336, 176), "ksize": 16, **NCHW}, {"x": (1, 64, 320, 176)}),
        (PLAIN, "small_kernel_scratch_overrun", {"x": (1, 64, 8, 8), **NCHW}, {"x": (1, 64, 16, 16)}),
        (PLAIN, "tiles_not_cores", {"x": (1, 65, 8, 8), **NCHW}, {"x": (1, 64, 8, 8)}),
        (PLAIN, "simt_count_wraps", {"x": (4, 1024, 1024, 1024)}, {"x": (1, 1024, 1024, 1024)}),
        (PLAIN, "simt_local_memory_wraps", {"x": (1, 4, 4, 1), "ub_bytes": 8192}, {"ub_bytes": 131_072}),
        (PLAIN, "simt_divides_by_zero", {"x": (1, 2, 8, 1), "ksize": (3, 2), "strides": 2}, {"ksize": 2}),
    ],
)
def test_a_quirk_is_reported_only_when_it_is_hit(op, quirk, settings, avoided_by):
    assert quirk in quirks_of(op, **settings)
    assert quirk not in quirks_of(op, **settings | avoided_by)


def test_improper_indices_are_reported_with_their_fate():
    document = av.case(WITH_ARGMAX, x=(1, 4, 4, 1)).to_dict()
    for cores, codes in product((1, 64), ([0, 2, 8, 10], [0, -1, 8, 0])):
        document["inputs"]["argmax"]["value"] = codes
        found = [f.message.en for f in av.plan(document, cores=cores).findings if f.quirk == "improper_indices"]
        assert len(found) == (-1 in codes)
        for message in found:
            assert "2 values" in message and "argmax[0, 0, 1, 0] = -1" in message
            assert ("outside its buffer" in message) == (cores == 1)
