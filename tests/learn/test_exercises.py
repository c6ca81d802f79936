"""Each exercise as the lessons hand it out: its stub, its solution, and that solution with a learner's slip in it."""

import pytest

import ascendviz as av
from ascendviz import learn
from ascendviz.learn.course import cells_of, lesson_names
from ascendviz.learn.exercises import EXERCISES
from tests.learn.later_slips import LATER_SLIPS

CELLS = [cell for name in lesson_names() for cell in cells_of(name, "en")]
STUBS, SOLUTIONS = ({c.function: c.source for c in CELLS if c.kind == kind} for kind in ("exercise", "solution"))

# The exercise, a piece of its solution, what a learner writes instead, and what the check then says.
SLIPS = [
    ("one_core", "min(start + room, length)", "start + room", "Element 17 is outside the tensor"),
    ("one_core", "(3 * 4)", "4", "need 3 × 64 B = 192 B, but UB has 96 B"),
    (
        "one_core",
        "range(0, length, room)",
        "range(0, length - room + 1, room)",
        "Element 16 has no core. The tail is lost",
    ),
    ("one_core", "chip.ub_bytes // (3 * 4)", "8", "Core 0 has 2 tiles, but 1 would do"),
    ("one_core", " // ", " / ", "raised TypeError: 'float' object"),
    ("one_core", "return [[", "return [*[", "Core 0's entry is range(0, 1); it should be a list of tiles"),
    ("split", "(length + 15) // 16", "length // 16", "Element 32 has no core. The tail is lost"),
    ("split", "min(start + 16 * blocks, length)", "start + 16 * blocks", "Element 33 is outside the tensor"),
    ("split", " if core < former_num else blocks_each", "", "core 0 has 32 elements, where no core needs more than 16"),
    (
        "split",
        "core < former_num",
        "core >= chip.cores - former_num",
        "Core 0 gets nothing, but the guide gives it y[0]",
    ),
    ("spoiled", "(count + block - 1) // block * block - count", "block - count % block", "gave 16; it should be 0"),
    ("spoiled", "32 // element_bytes", "32", "spoiled(count=11, element_bytes=2) gave 21; it should be 5"),
    ("spoiled", "32 // element_bytes", "16", "element_bytes=4) gave 15; it should be 7"),
    ("spoiled", "// block * block", "/ block * block", "gave 15; it should be 5"),
    ("spoiled", "block - count", "block - count / 2", "returned 10.5; it should be a whole number"),
    ("spoiled", "(count + block - 1) // block * block", "min(64, -(-count // block) * block)", "count=65"),
    ("rows_per_copy", " * element_bytes", "", "gave 32; it should be 16"),
    ("rows_per_copy", "% 32 != 0", "< 32", "gave 2; it should be 16"),
    ("rows_per_copy", "rows += 1", "rows + 1", "still running"),
    ("longest_tile", "(tensors * copies)", "tensors", "gave 49152; it should be 24576"),
    ("longest_tile", " // 32\n    return blocks * 32", "\n    return blocks", "gave 10581; it should be 10576"),
    ("longest_tile", "return blocks", "blocks", "returned None"),
    ("tiling", "min(first + room, stop)", "min(first + room, length)", "Element 16 is written twice"),
    ("tiling", "(3 * 2)", "3", "but UB has 192 B. Half of them would fit. With double buffering"),
    ("tiling", "chip.ub_bytes // (3 * 2) // 32 * 16", "min(3200, chip.ub_bytes // 192 * 16)", "room for 16,384"),
    ("tiling", "chip.ub_bytes // (3 * 2) // 32 * 16", "min(512, chip.ub_bytes // 192 * 16)", "room for 16,384"),
    ("tiling", "chip.ub_bytes // (3 * 2)", "min(196_608, chip.ub_bytes) // 6", "room for 21,152"),
    ("tiling", "range(start, stop, room)", "range(start, stop - room + 1, room)", "The tail is lost"),
    ("one_core", "chip.ub_bytes // (3 * 4)", "min(3200, chip.ub_bytes // 12)", "room for 16,384"),
    ("windows_for", "last + 1", "max(first, last) + 1", "lies between"),
    ("tiling", "// 32 * 16", "// 2", "is no multiple of 32 B"),
    ("tiling", "chip.ub_bytes // (3 * 2) // 32 * 16", "16", "tiles, but 1 would do"),
    ("windows_for", "(start - kernel) // stride + 1", "start // stride", "gave range(2, 4); it should be range(1, 4)"),
    ("windows_for", "(stop - 1)", "stop", "gave range(0, 3); it should be range(0, 2)"),
    ("windows_for", "max(0, ", "max(-9, ", "gave range(-1, 2); it should be range(0, 2)"),
    ("windows_for", "min(windows - 1, ", "min(99, ", "gave range(3, 6); it should be range(3, 5)"),
    ("pick_template", "< 128", "<= 128", "8 × 16 = 128 elements, and small means fewer than 128"),
    ("pick_template", " or windows == 1", "", "With a single window, SIMD is ruled out"),
    ("pick_template", 'data_format != "NCHW" or ', "", "The SIMD kernels take only NCHW"),
    ("pick_template", "height * width", "height * height", "gave 'small_kernel'; it should be 'big_kernel'"),
    ("tiling_key", " + 256", "", "gave 513; it should be 769"),
    ("tiling_key", "return mode", "return 1 + mode", "gave 770; it should be 769"),
    ("tiling_key", "16 if", "1 if", "gave 770; it should be 785"),
    ("tiling_key", 'data_format == "NHWC"', 'data_format == "NHWC" and mode == 2', "gave 769; it should be 785"),
    ("tiling_key", "if checks_range", "if checks_range and mode < 2", "gave 258; it should be 770"),
    ("tiling_key", "if checks_range", 'if checks_range and data_format == "NCHW"', "gave 273; it should be 785"),
    ("masks", "enumerate(index)", "enumerate(e for e in index if e is not ...)", "gave (1, 2); it should be (2, 4)"),
    ("masks", "enumerate(index)", "enumerate(e for e in index if e is not None)", "In x[None, :, 2]"),
    ("masks", "entry.start is None", "not entry.start", "gave (3, 4); it should be (2, 4)"),
    ("masks", "return begin_mask, ", "return ", "it should be two whole numbers"),
    ("unfolds", " and start < step", "", "start=2, step=2) gave True; it should be False"),
    ("unfolds", "start < step", "start == 0", "start=1, step=2) gave False; it should be True"),
    ("unfolds", "columns % step", "columns % 2", "columns=15, start=0, step=3) gave False"),
    ("deal_channels", "(channels + width - 1) // width", "min(channels, cores)", "should be (2, 33, False)"),
    ("deal_channels", "<= cores // 2", "< cores // 2", "gave (1, 32, False); it should be (1, 32, True)"),
    ("deal_channels", "<= cores // 2", "< cores", "33 > ⌊64 / 2⌋ = 32, so no groups"),
    *LATER_SLIPS,
]


def defined(name, source):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


def test_every_exercise_is_in_a_lesson_and_has_slips():
    assert set(STUBS) == set(SOLUTIONS) == set(EXERCISES)
    assert all(sum(slip[0] == name for slip in SLIPS) >= 2 for name in EXERCISES)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_the_stub_is_not_done_yet(name):
    assert learn.check(defined(name, SOLUTIONS[name]))
    stub = defined(name, STUBS[name])
    assert not learn.check(stub)
    assert f"Not done yet: {name}" in repr(learn.check(stub))
    assert "还没有完成" in repr(learn.check(stub, lang="zh"))


@pytest.mark.parametrize(("name", "right", "wrong", "words"), SLIPS)
def test_a_slip_fails_with_its_message(name, right, wrong, words):
    assert right in SOLUTIONS[name]
    verdict = learn.check(defined(name, SOLUTIONS[name].replace(right, wrong)))
    assert verdict.status == "failed"
    assert words in repr(verdict)
    assert verdict.headline.en != verdict.headline.zh
    assert verdict.view or name not in ("rows_per_copy", "tiling_key") or "still running" in words


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("returned", ["-1", "10**5000", "[[]]", "range(-10**18, 10**18)", "iter(int, 1)", "1 / 0"])
def test_nonsense_fails_without_raising(name, returned):
    assert learn.check(defined(name, f"def {name}(*call): return {returned}")).status == "failed"


def test_printing_the_answer_is_told_apart_from_returning_it():
    printed = defined("spoiled", SOLUTIONS["spoiled"].replace("return ", "answer = "))
    assert "Is a return statement missing?" in repr(learn.check(printed))


def test_the_name_and_the_parameters_must_be_an_exercises():
    with pytest.raises(av.CaseError, match="Did you mean 'spoiled'"):
        learn.check(defined("spoilt", "def spoilt(count, element_bytes): ..."))
    with pytest.raises(av.CaseError, match=r"takes \(count, element_bytes\)"):
        learn.check(defined("spoiled", "def spoiled(count): ..."))


def test_the_key_and_fusion_solutions_agree_with_real_plans():
    tiling_key, unfolds = (defined(name, SOLUTIONS[name]) for name in ("tiling_key", "unfolds"))
    for layout, size, stride in [("NCHW", 2, 2), ("NCHW", 3, 2), ("NCHW", 12, 12), ("NCHW", 12, 6), ("NHWC", 2, 2)]:
        plan = av.plan("MaxPoolGrad", x=(1, 24, 24, 24), ksize=size, strides=stride, data_format=layout)
        assert tiling_key(plan.template, layout, size > stride) == plan.tiling_key
    for columns, start, step in EXERCISES["unfolds"].calls:
        told = av.plan("StridedSlice", x=(8, columns), index=f"[:, {start}::{step}]").explain("en")
        assert unfolds(columns, start, step) == (f"x.reshape({8 * columns // step}, {step})" in told)


def test_the_tiling_to_debug_fails_as_told_and_passes_once_mended():
    (source,) = (cell.source.partition("\n\n\n")[0] for cell in CELLS if "def take_turns" in cell.source)
    faults = av.check_tiling(defined("take_turns", source), buffers=6).faults
    assert {fault.kind: fault.chip.ub_bytes for fault in faults} == {"misaligned": 253_952, "ub_overflow": 253_952}
    assert av.check_tiling(defined("take_turns", source), buffers=6, chip="Ascend910B1")
    mended = av.check_tiling(defined("take_turns", source.replace("2 * 2)", "2 * 2) // 16 * 16")), buffers=6)
    assert mended and mended.balance.ratio > 1
