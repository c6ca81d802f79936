"""StridedSlice's plans against CANN's own answers, and against NumPy and plain loops."""

import pickle
import random
from functools import cache
from itertools import groupby
from math import prod

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.short_form import as_case
from ascendviz.operators.strided_slice.ascend950.fusion import Fused, axes_of, fuse
from ascendviz.operators.strided_slice.definition import OPERATOR
from ascendviz.operators.strided_slice.rules import validate
from tests.plan_checks import check_cover, check_links, check_record, check_vector
from tests.vectors import load

WIDTHS = {"int8": 1, "float16": 2, "float32": 4, "int64": 8}


def plan(x, index, dtype="float32", **more):
    return av.plan("StridedSlice", x=x, index=index, dtype=dtype, **more)


def random_slice(rng, most=6000):
    shape = [rng.choice([1, 2, 3, 5, 8, 12, 33, 70, 260]) for _ in range(rng.randint(1, 5))]
    while prod(shape) > most:
        shape.pop(0)
    index = []
    for size in shape:
        step = rng.choice([1, 1, 1, 1, -1, 2, -2, 3, 20])
        bounds = [rng.choice([None, rng.randint(0, size // 4)]), rng.choice([None, size - rng.randint(0, size // 4)])]
        index += [None] * (rng.random() < 0.1)
        index.append(rng.randrange(size) if rng.random() < 0.1 else slice(*bounds[:: 1 if step > 0 else -1], step))
    return tuple(shape), tuple(index), rng.choice(list(WIDTHS))


@cache
def random_plans():
    """Up to 14 plans of each template, with the NumPy index that each came from."""
    rng, found = random.Random(5), {}
    for _ in range(2500):
        shape, index, dtype = random_slice(rng)
        chip = {"cores": rng.choice([1, 3, 4, 16]), "ub_bytes": 8192 + 64 * rng.choice([4, 9, 32, 200])}
        result = plan(shape, index, dtype, **chip)
        found.setdefault(result.template, []).append((result, index))
    return [pair for pairs in found.values() for pair in pairs[:14]]


def addresses(shape):
    return np.arange(prod(shape)).reshape(shape)


@pytest.mark.parametrize("vector", load("tiling", "strided_slice"), ids=lambda vector: vector["name"])
def test_vector(vector):
    check_vector(vector)


def test_random_tiles_cover_y_once():
    assert {result.template for result, _ in random_plans()} == {t.name for t in OPERATOR.templates} - {
        "simt_big_shape"
    }
    for result, _ in random_plans():
        check_cover(result)
        check_links(result)
        check_record(result)


def test_tiles_read_their_sources_and_only_a_gather_reads_more():
    for result, index in random_plans():
        x = addresses(result.case.inputs["x"].shape)
        y, width, total = np.asarray(x[index]), WIDTHS[result.case.inputs["x"].dtype], 0
        for tile in (tile for core in range(result.block_dim) for tile in result.tiles(core)):
            wanted = np.concatenate([y[region.index].ravel() for region in tile.writes]).tolist()
            read = np.concatenate([x[region.index].ravel() for region in tile.reads]).tolist()
            if result.template == "move_align_gather":
                row = result.tiling_data["outputShape"][-1]
                rows = [wanted[start : start + row] for start in range(0, len(wanted), row)]
                assert sorted(read) == sorted(a for picks in rows for a in range(min(picks), max(picks) + 1))
            else:
                assert sorted(read) == sorted(wanted)
            assert (tile.bytes_in, tile.bytes_out) == (len(read) * width, len(wanted) * width)
            assert not result.buffers or tile.bytes_in <= result.buffers[0].data_bytes <= result.buffers[0].bytes
            total += len(read)
        assert any(f"loads {total:,} elements" in f.message.en for f in result.findings) == (total > y.size)


def test_elements_of_x_and_y_are_linked_as_numpy_picks_them():
    rng = random.Random(1)
    for result, index in random_plans():
        x = addresses(result.case.inputs["x"].shape)
        y = np.asarray(x[index])
        for _ in range(5 if y.size else 0):
            element = tuple(map(rng.randrange, y.shape))
            (box,) = result.schedule.linked("y", element, "x")
            source = tuple(span.start for span in box)
            assert x[source] == y[element]
            assert not source or result.owner(f"x{list(source)}") == result.owner(element)


def test_an_element_that_is_not_picked_has_no_tile():
    with pytest.raises(av.CaseError, match=r"No tile uses x\[0, 1\]"):
        plan((4, 6), "[:, ::2]").owner("x[0, 1]")


def test_reasons_come_topic_by_topic():
    for result, _ in random_plans():
        topics = [topic for topic, _ in groupby(decision.stage for decision in result.decisions)]
        assert topics == ["shape", "template", *["tile"] * (result.template != "empty"), "cores"]


def test_a_kernel_that_stores_from_the_buffer_it_loaded_gains_from_a_second():
    cases = [{"x": (1, 32, 4096, 128), "index": "[..., 64:]", "dtype": "bfloat16"}]
    cases += [preset.settings for preset in OPERATOR.presets if preset.name.startswith(("move_align", "nddma"))]
    for settings in cases:
        result = av.plan("StridedSlice", **settings)
        assert result.kernel.pipeline.is_in_place == (len(result.buffers) == 1)
        scene = av.show(result, view="pipeline").scene
        one, two = (float(mark.text.replace(",", "")) for mark in scene.marks if mark.role == "end")
        assert two < one


@pytest.mark.parametrize(("x", "swaps"), [((4096, 64), True), ((64, 4096), False)])
def test_a_flip_computes_only_if_a_tile_has_rows_to_swap(x, swaps):
    result = plan(x, "[::-1]")
    assert result.template == "move_align_ub2ub"
    assert (len(result.tiles(0)[0].reads[0].box[0]) > 1) == swaps
    assert ("compute" in [stage.kind for stage in result.kernel.pipeline.stages]) == swaps


def test_fusion_keeps_offsets_and_useful_bytes_match_a_count():
    rng = random.Random(2)
    for _ in range(1500):
        shape, index, dtype = random_slice(rng)
        picked = addresses(shape)[index].ravel()
        if not picked.size:
            continue
        axes = fuse(axes_of(validate(as_case("StridedSlice", x=shape, index=index))))[-1][1]
        grid = np.ix_(*(axis.begin + axis.step * np.arange(axis.picks) for axis in axes))
        assert addresses([axis.size for axis in axes])[grid].ravel().tolist() == picked.tolist()
        width = WIDTHS[dtype]
        if axes[-1].size < 256 // width:
            assert Fused.of(axes, width).useful_bytes == width * (picked < picked.min() + 256 // width).sum()


def test_each_template_has_a_preset_that_shows_it():
    plans = {preset.name: av.plan("StridedSlice", **preset.settings) for preset in OPERATOR.presets}
    for template in OPERATOR.templates:
        assert plans[template.name].template == template.name
        assert pickle.loads(pickle.dumps(plans[template.name])) == plans[template.name]
    check_cover(plans["simt_big_shape"])
    contrasts = ["even_width", "odd_width", "sparse", "subsample_nhwc", "subsample_nchw", "half_idle"]
    expected = [(102, 64), (300, 64), (200, 32), (100, 56), (102, 64), (150, 33)]
    assert [(plans[name].tiling_key, plans[name].busy_cores) for name in contrasts] == expected


@pytest.mark.parametrize(
    ("x", "index", "dtype", "chip", "quirks"),
    [
        ((64, 100), "[5:4:2]", "float32", {}, ["phantom_element"]),
        ((64, 100), "[5:4:2, 3:3]", "float32", {}, []),
        ((4294967304,), "[-1:-5:-1]", "int8", {}, ["simt_32_bit_index"]),
        ((4294967304,), "[5:1:-1]", "int8", {}, []),
        ((2**31 - 1, 2), "[:, ::-1]", "int8", {}, ["simt_32_bit_counter"]),
        ((256, 2**31), "[::-1, :256]", "int8", {}, ["reversed_32_bit_offset"]),
        ((256, 2**20), "[::-1, :256]", "int8", {}, []),
        ((20, 1601), "[:, ::16]", "float32", {"ub_bytes": 8959}, ["odd_ub_size"]),
        ((20, 1601), "[:, ::16]", "float32", {"ub_bytes": 8960}, []),
        ((8,), "[-99::-1]", "float32", {}, ["negative_begin_is_fetched"]),
        ((9, 100), "[2:5:7, :]", "float32", {}, ["equal_slices_differ"]),
        ((9, 100), "[2, :]", "float32", {}, []),
    ],
)
def test_quirks_are_reported_only_where_they_bite(x, index, dtype, chip, quirks):
    assert [finding.quirk for finding in plan(x, index, dtype, **chip).findings if finding.quirk] == quirks


def test_quirks_that_reject_a_case_are_told_in_the_error():
    with pytest.raises(av.CaseError, match="push a legal rank 8"):
        plan((3,) * 7 + (4,), "0:2," * 6 + "::2, ::2")
    with pytest.raises(av.CaseError, match=r"divides by zero\. Use 8,512") as caught:
        plan((64, 3, 20), "[:, :2, :17]", cores=4, ub_bytes=8472)
    assert caught.value.field == "ub_bytes"
    assert plan((64, 3, 20), "[:, :2, :17]", cores=4, ub_bytes=8512).template == "move_align"


def test_padding_is_reported_with_its_bytes():
    (padding,) = [f for f in plan((64, 3, 20), "[:, :2, :17]", cores=4).findings if f.kind == "padding"]
    assert "136 B is padded to 160 B" in padding.message.en


def test_an_index_that_arrives_at_run_time_is_not_merged():
    document = as_case("StridedSlice", x=(4, 5, 6, 64), index="[..., 2, ::2]").to_dict()
    del document["inputs"]["begin"]["value"]
    result = av.plan(document)
    assert result.tiling_data["begin"] == (0, -12, 0)
    assert result.tiling_data["strides"] == (1, 1, 2)
    assert "begin[1]" in next(f.message.en for f in result.findings if f.quirk)
    check_record(result)
    with pytest.raises(av.CaseError, match="begin has no values"):
        validate(result.case)


def test_aclnn_launches_nothing_for_an_empty_x():
    assert plan((0, 4), "[:, 1:]").block_dim == 64
    assert plan((0, 4), "[:, 1:]", api="aclnn").block_dim == 0


def test_any_size_and_chip_gives_a_plan_or_a_case_error():
    rng, planned = random.Random(3), 0
    for _ in range(1500):
        shape = [rng.choice([0, 1, 2, 7, 300, 2**16, 2**31, 2**62, 2**70]) for _ in range(rng.randint(0, 4))]
        index = tuple(slice(rng.choice([None, 1, -2]), None, rng.choice([1, 1, -1, 2, -9, 2**40])) for _ in shape)
        chip = {"cores": rng.choice([1, 2, 64, 999]), "ub_bytes": rng.choice([1, 8192, 8200, 8472, 253952, 2**30])}
        try:
            result = plan(shape, index, rng.choice(list(WIDTHS)), **chip)
        except av.CaseError as error:
            assert error.field in ("x", "ub_bytes")
            continue
        planned += 1
        assert sum(result.loads) == result.outputs["y"].size
        if result.outputs["y"].size:
            last = result.owner(-1)
            assert last.index == result.tile_counts[last.core] - 1
    assert planned > 500
