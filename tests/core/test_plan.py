import random
import subprocess
import sys
from math import prod

import numpy as np
import pytest

import ascendviz as av
from ascendviz.core import boxes
from ascendviz.core.text import speaking
from tests.representatives import representatives

STEM = {"x": (32, 112, 112, 64), "dtype": "float16", "ksize": 3, "strides": 2, "padding": "SAME"}


def painted(shape, found):
    counts = np.zeros(shape, int)
    for box in found:
        counts[np.ix_(*box)] += 1
    return counts


@pytest.mark.parametrize("seed", range(40))
def test_box_algebra_matches_numpy(seed):
    rng = random.Random(seed)
    shape = [rng.randint(1, 5) for _ in range(rng.randint(1, 4))]
    start, stop = sorted(rng.choices(range(prod(shape) + 1), k=2))
    flat = painted(shape, boxes.flat_boxes(shape, range(start, stop))).ravel()
    assert flat.tolist() == [start <= place < stop for place in range(flat.size)]

    one, other = (tuple(range(*sorted(rng.sample(range(n + 1), 2))) for n in shape) for _ in range(2))
    stepped = tuple(span[:: rng.randint(1, 3)] for span in one)
    clipped = boxes.clip(stepped, other)
    assert (painted(shape, [clipped] if clipped else []) == painted(shape, [stepped]) * painted(shape, [other])).all()
    assert (painted(shape, boxes.subtract(one, other)) == (painted(shape, [one]) > painted(shape, [other]))).all()


def test_planning_and_scenes_need_only_the_standard_library():
    script = """
import sys
before = set(sys.modules)
import ascendviz as av
from ascendviz.operators.registry import operators
from ascendviz.operators.viewing import views_of
from ascendviz.render.exploration import Exploration
for operator in operators():
    case = av.case(operator.name)
    if operator.tilings:
        av.plan(case).explain()
    for view in views_of(operator) if operator.name in sys.argv else ():
        Exploration(case, view).explanation
print(sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))
"""
    drawn = [operator.name for operator in representatives()]
    assert subprocess.check_output([sys.executable, "-c", script, *drawn], text=True).strip() == "['ascendviz']"


def test_tiles_are_a_lazy_sequence():
    plan = av.plan("BNTrainingReduce", x=(2**37, 64, 512, 256))
    tiles = plan.tiles(63)
    assert len(tiles) > 10**12
    assert tiles[-1] == tiles[10**6 :][-1] and tiles[-1].index == len(tiles) - 1
    assert tiles[-1] in tiles and plan.tiles(0)[0] not in tiles
    with pytest.raises(IndexError):
        tiles[len(tiles)]


def test_owner_takes_flat_positions_and_indices():
    plan = av.plan("MaxPoolGradWithArgmax", **STEM)
    tile = plan.owner((0, 5, 0, 0))
    assert tile == plan.owner(5 * 112 * 64) == plan.owner(np.int64(5 * 112 * 64))
    assert (tile.core, tile.index, str(tile.writes[0])) == (0, 2, "y[0, 4:6, 0:112, 0:64]")
    assert plan.owner(-1) == plan.tiles(63)[-1]
    for outside in (32 * 112 * 112 * 64, (32, 0, 0, 0), (0, 0)):
        with pytest.raises(av.CaseError, match=r"an index into y \[32, 112, 112, 64\]"):
            plan.owner(outside)
    with pytest.raises(av.CaseError, match="from 0 to 63"):
        plan.tiles(64)


def test_idle_cores_and_imbalance_are_found():
    def kinds(channels):
        return {f.kind: str(f.message) for f in av.plan("BNTrainingReduce", x=(32, channels, 56, 56)).findings}

    assert not {"idle_cores", "imbalance"} & set(kinds(64))
    assert "33 of 64 cores work; 31 are idle" in kinds(65)["idle_cores"]
    assert "core 32 only 100,352 (50%)" in kinds(65)["imbalance"]


def test_the_explanation_has_the_numbers_in_both_languages():
    plan = av.plan("MaxPoolGradWithArgmax", **STEM)
    for lang, heading in (("en", "Why this template"), ("zh", "为什么是这个模板")):
        text = plan.explain(lang)
        assert heading in text and "304,384" in text and "nhwc_merge_wc" in text
        with speaking(lang):
            assert heading in plan._repr_html_() and "<table>" in plan._repr_html_()
