"""Lessons 1 to 8: a right answer passes however it is written, and no small change to one slips through."""

import ast
import builtins
import math
import random
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import ascendviz as av
from ascendviz import learn
from ascendviz.learn import calling
from ascendviz.learn.exercises import EXERCISES
from ascendviz.learn.exercises.kinds import _like
from tests.learn.test_checker import marks
from tests.learn.test_exercises import SOLUTIONS, defined

STYLES = [
    "def spoiled(count, size): block = 32 / size; return np.ceil(count / block) * block - count",
    "spoiled = lambda count, size: -count % (32 // size)",
    "def rows_per_copy(columns, size): return np.lcm(columns * size, 32) / (columns * size)",
    "def longest_tile(ub, size, tensors, copies): return math.floor(ub / tensors / copies / 32) * 32 / size",
    "def windows_for(a, b, k, s, n): return [w for w in range(n) if w * s < b and w * s + k > a]",
    "def windows_for(a, b, k, s, n): w = np.arange(n); return w[(w * s < b) & (w * s + k > a)]",
    "def windows_for(a, b, k, s, n): yield from (w for w in range(n) if set(range(a, b)) & {*range(w * s, w * s + k)})",
    "def pick_template(f, k, n): return np.where(f == 'NHWC' or n < 2, 'simt', "
    "['small_kernel', 'big_kernel'][math.prod(k) >> 7 > 0])",
    "def tiling_key(t, f, c): return np.uint16('mb'.find(t[0] if t[0] == 'b' else t[1]) % 3 | (f == 'NHWC') << 4 "
    "| 256 | c << 9)",
    "def masks(index): return [sum(2.0**j for j, e in enumerate(index) if is_set(e)) "
    "for is_set in (lambda e: getattr(e, 'start', 0) is None, lambda e: type(e) is int)]",
    "def unfolds(columns, start, step): return 0 if columns % step else np.less(start, step)",
    "def deal_channels(c, k): w = np.ceil(c / k); s = np.ceil(c / w); return w, s, s <= k / 2",
    "def one_core(shape, chip): n = -(-shape[0] // (chip.ub_bytes // 96 * 8)); "
    "return [(slice(shape[0] * i // n, shape[0] * (i + 1) // n) for i in range(n))]",
    "def split(shape, chip): parts = np.array_split(np.arange(0, shape[0], 16), chip.cores); "
    "return tuple([(range(p[0], min(p[-1] + 16, shape[0])),)] for p in parts if len(p))",
    "def tiling(shape, chip): n, room = shape[0], chip.ub_bytes // 192 * 16; each = -(-n // 16 // chip.cores) * 16; "
    "return [[range(a, min(a + room, s + each, n)) for a in range(s, min(n, s + each), room)] "
    "for s in range(0, n, each)]",
]


@pytest.mark.parametrize("source", STYLES, ids=lambda source: source[:20])
def test_a_right_answer_in_another_style_passes(source):
    namespace = {"np": np, "math": math}
    exec(source, namespace)
    (name,) = namespace.keys() & EXERCISES.keys()
    assert learn.check(namespace[name])


@pytest.mark.parametrize("kind", [float, np.float16, np.float32, np.uint8, np.array, Fraction, Decimal, complex])
def test_a_whole_number_is_right_in_any_numeric_type(kind):
    assert _like(33, kind(33)) == 33
    assert _like((2, 33, False), (kind(2), kind(33), kind(0))) == (2, 33, False)


@pytest.mark.parametrize("value", [33.5, math.nan, math.inf, Decimal("NaN"), 1e300, "33", [33], True, 33 + 1j])
def test_what_is_no_whole_number(value):
    assert _like(33, value) is None


def drawn_calls(name, rng):
    """Draw a call from all that the exercise's wording allows."""
    number, size = rng.randint, rng.choice([1, 2, 4, 8])
    kernel, stride, windows = number(1, 9), number(1, 5), number(1, 9)
    start = rng.randrange(length := (windows - 1) * stride + kernel)
    entries = [None, ..., 0, 1, -1, slice(None), slice(0, 2), slice(1, None), slice(None, 2)]
    return {
        "spoiled": (number(1, 500), size),
        "rows_per_copy": (number(1, 500), size),
        "longest_tile": (number(1000, 300_000), size, number(1, 4), number(1, 2)),
        "windows_for": (start, number(start + 1, length), kernel, stride, windows),
        "pick_template": (rng.choice(["NCHW", "NHWC"]), (number(1, 20), number(1, 20)), windows),
        "tiling_key": (rng.choice(["small_kernel", "big_kernel", "simt"]), rng.choice(["NCHW", "NHWC"]), size > 2),
        "masks": (tuple(rng.choices(entries, k=number(1, 5))),),
        "unfolds": (number(10, 40), number(0, 6), number(2, 5)),
        "deal_channels": (number(1, 200), number(2, 72)),
    }[name]


SWAPS = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod, ast.Mult),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.NotEq),
    ast.LtE: (ast.Lt,),
    ast.Eq: (ast.LtE, ast.NotEq),
    ast.NotEq: (ast.Eq,),
}


def mutants(source):
    """Yield the source with one operator, number or variable changed."""
    tree = ast.parse(source)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - vars(builtins).keys()
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            field, others = "ops", [[swap()] for swap in SWAPS.get(type(node.ops[0]), ())]
        elif hasattr(node, "op"):
            field, others = "op", [swap() for swap in SWAPS.get(type(node.op), ())]
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            field, others = "value", {node.value - 1, node.value + 1, node.value * 2, node.value // 2}
        elif isinstance(node, ast.Name) and node.id in names:
            field, others = "id", sorted(names - {node.id})
        else:
            continue
        own = getattr(node, field)
        for other in others:
            setattr(node, field, other)
            yield ast.unparse(tree)
        setattr(node, field, own)


def agrees(one, other, calls):
    with suppress(calling.Mistake), calling.guarded(one):
        return all(one(*call) == other(*call) for call in calls)
    return False


@pytest.mark.parametrize("name", sorted({name for name in EXERCISES if f"def {name}(" in " ".join(STYLES[:-3])}))
def test_a_change_that_the_inputs_let_through_is_no_mistake(name, monkeypatch):
    monkeypatch.setattr(calling, "MOST_LINES", 100_000)
    rng, solution = random.Random(0), defined(name, SOLUTIONS[name])
    wider = [drawn_calls(name, rng) for _ in range(500)]
    assert agrees(solution, solution, wider)
    for source in mutants(SOLUTIONS[name]):
        if agrees(mutant := defined(name, source), solution, EXERCISES[name].calls):
            assert agrees(mutant, solution, wider), source


def test_a_lost_tail_is_drawn_after_full_tiles():
    def whole_tiles(shape, chip):
        return [[range(start, start + 16) for start in range(0, shape[0] - 15, 16)]]

    report = av.check_tiling(whole_tiles, chip={"cores": 1, "ub_bytes": 64})
    assert report.faults[0].shape == (1,)
    assert repr(report).startswith("✗ Element 32 has no core. The tail is lost")
    assert "lost tail" in str(report.view.scene.title)
    assert len(marks(report, "core 0")) == 2


@pytest.mark.parametrize("tiles", [[range(15), range(16, 31), range(32, 40)], [range(32), range(32, 39)]])
def test_a_tile_that_stops_one_short_is_no_lost_tail(tiles):
    assert "tail" not in repr(av.check_tiling(lambda *_: [tiles], shapes=[40], aligned=False))


def test_forgetting_double_buffering_is_shown_in_ub():
    verdict = learn.check(defined("tiling", SOLUTIONS["tiling"].replace("(3 * 2)", "3")))
    assert (len(marks(verdict, "buffer")), len(marks(verdict, "overflow"))) == (6, 1)
    assert "32-byte" not in repr(verdict)
