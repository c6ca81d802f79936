import itertools
import random
import sys

import numpy as np
import pytest

import ascendviz as av
from ascendviz.learn import calling

TOY = {"cores": 4, "ub_bytes": 256}


def dealt(shape, chip, room=None):
    """Tiles of whole float16 blocks, dealt in turn."""
    room = room or chip.ub_bytes // 32 * 16
    tiles = [range(start, min(start + room, shape[0])) for start in range(0, shape[0], room)]
    return [tiles[core :: chip.cores] for core in range(chip.cores)]


def add_plan(shape, chip):
    plan = av.plan("Add", x=shape, platform=chip)
    return [[tile.writes[0].box[0] for tile in plan.tiles(core)] for core in range(plan.block_dim)]


def once(answer, shape=40, **options):
    return av.check_tiling(lambda *_: answer, shapes=[shape], **{"chip": TOY} | options)


def marks(report, role):
    scene = report.view.scene
    return [mark for mark in scene.shown(scene.poster) if mark.role == role]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(calling, "MOST_LINES", 50_000)


def test_adds_own_tiling_is_sound_and_balanced():
    report = av.check_tiling(add_plan, buffers=6, balanced=True, chip=TOY)
    assert report and report.passed
    assert (report.faults, report.skipped, report.balance.ratio) == ((), 0, 1)
    assert report.checked > 100
    assert not marks(report, "fault")


def test_element_96_has_no_core_and_is_marked():
    def equal_shares(shape, chip):
        share = shape[0] // chip.cores
        return [[range(core * share, (core + 1) * share)] for core in range(chip.cores)]

    report = av.check_tiling(equal_shares, shapes=[101, 96, 97], chip=TOY, aligned=False)
    assert not report
    assert [(fault.kind, fault.shape) for fault in report.faults] == [("gap", (97,))]
    assert repr(report).startswith("✗ Element 96 has no core.")
    (marked,), labels = marks(report, "fault"), report.view.scene.marks
    assert any(
        getattr(mark, "text", "") == "96" and mark.point.x == pytest.approx(marked.area.at().x) for mark in labels
    )
    assert "元素 96 没有核处理" in repr(av.check_tiling(equal_shares, shapes=[97], aligned=False, lang="zh"))


@pytest.mark.parametrize(
    ("answer", "options", "kind", "words"),
    [
        ([[range(16)], [range(32, 40)]], {}, "gap", "Element 16 has no core: no tile covers y[16:32]"),
        ([], {}, "gap", "Element 0 has no core"),
        ([[range(32)], [range(16, 40)]], {}, "overlap", "Element 16 is written twice: by core 0, tile 0 (y[0:32])"),
        ([[range(48)]], {}, "overrun", "Element 40 is outside"),
        ([[range(64)]], {"padded": True}, "overrun", "Element 48 is outside"),
        ([[range(-16, 40)]], {}, "overrun", "Element -16 is outside"),
        ([[range(11)], [range(11, 40)]], {}, "misaligned", "22 B in core 0, tile 0 (y[0:11])"),
        ([[range(40)]], {"buffers": 3}, "ub_overflow", "3 × 96 B = 288 B, but UB has 256 B"),
        ([[], [], [], [], [range(40)]], {}, "too_many_cores", "uses 5 cores, but the chip has 4"),
        ([[range(40)]], {"balanced": True}, "imbalance", "core 0 has 40 elements, where no core needs more than 16"),
        ([[(range(2), range(3))]], {"shape": (2, 4), "aligned": False}, "gap", "Element (0, 3) has no core"),
        ([[(range(1), range(9))], [(range(1, 2), range(9))]], {"shape": (2, 9)}, "misaligned", "spoil 7 neighbours"),
        (
            [[(range(9), range(1)), (range(9), range(1, 2))]],
            {"shape": (9, 2), "aligned": False},
            "ub_overflow",
            "1 × 288 B",
        ),
    ],
)
def test_each_fault(answer, options, kind, words):
    report = once(answer, **options)
    assert [fault.kind for fault in report.faults] == [kind]
    assert words in repr(report)
    assert report.headline.en != report.headline.zh
    assert bool(marks(report, "fault")) == (kind != "imbalance")


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        ([[range(48)]], {"padded": True}),
        ([[range(11)], [range(11, 40)]], {"aligned": False}),
        ([[range(8)], [range(8, 40)]], {"dtype": "fp32"}),
        ([[slice(None, 16), range(5, 5)], (tile for tile in [slice(np.int64(16), None)])], {}),
        ([[np.s_[:, :16]], [np.s_[:, 16:]]], {"shape": (3, 20)}),
        ([[range(32)], [range(32, 60)]], {"shape": (3, 20)}),
        ([], {"shape": 0}),
        ([[range(1)]], {"shape": ()}),
    ],
)
def test_sound_answers(answer, options):
    assert once(answer, **options)


def test_the_smallest_case_is_found_between_the_usual_lengths():
    report = av.check_tiling(lambda shape, chip: dealt((min(shape[0], 7776),), chip), chip={"cores": 2})
    assert [(fault.kind, fault.shape) for fault in report.faults] == [("gap", (7777,))]


def test_the_usual_chips_show_what_one_chip_hides():
    report = av.check_tiling(lambda shape, chip: dealt(shape, chip, 126_976))
    (fault,) = report.faults
    assert (fault.kind, fault.shape, fault.chip.chip) == ("ub_overflow", (98_305,), "Ascend910B1")


def test_shapes_of_higher_rank_find_a_forgotten_tail():
    def whole_pairs(shape, chip):
        return [[(range(row, row + 2), range(shape[1])) for row in range(0, shape[0] - 1, 2)]]

    report = av.check_tiling(whole_pairs, rank=2, aligned=False, chip=TOY)
    assert {fault.kind: fault.shape for fault in report.faults} == {"gap": (1, 1), "ub_overflow": (2, 65)}


def test_balance_is_reported_without_failing():
    report = av.check_tiling(dealt, shapes=[16, 128, 512], chip=TOY)
    assert report
    assert (report.balance.shape, report.balance.load, report.balance.least) == ((128,), 128, 32)
    assert "4.00×" in repr(report)


def test_random_boxes_against_counting_each_element():
    rng = random.Random(1)
    for _ in range(200):
        shape = tuple(rng.randint(1, 5) for _ in range(rng.randint(1, 4)))
        cuts = [sorted({0, size, rng.randint(0, size)}) for size in shape]
        boxes = [list(box) for box in itertools.product(*([range(*p) for p in itertools.pairwise(c)] for c in cuts))]
        for _ in range(rng.randint(0, 2)):
            box, axis = rng.choice(boxes), rng.randrange(len(shape))
            box[axis] = range(box[axis].start + rng.randint(-1, 1), box[axis].stop + rng.randint(-1, 1))
        visits = np.zeros([size + 4 for size in shape], int)
        for box in boxes:
            visits[tuple(slice(span.start + 2, span.stop + 2) for span in box)] += 1
        inside = visits[(slice(2, -2),) * len(shape)]
        report = once([boxes[::2], boxes[1::2]], shape, aligned=False, buffers=0)
        faults = {fault.kind: fault for fault in report.faults}
        assert bool(faults.pop("overrun", None)) == (visits.sum() > inside.sum())
        if (inside == 1).all():
            assert not faults
        else:
            first = tuple(map(int, np.argwhere(inside != 1)[0]))
            named = first[0] if len(first) == 1 else first
            assert faults["overlap" if inside[first] else "gap"].message.en.startswith(f"Element {named} ")
        assert report or marks(report, "fault")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "returned None; it should be a list with one list of tiles for each core"),
        (7, "returned 7;"),
        ("tiles", "returned 'tiles';"),
        ({0: [range(40)]}, "returned {0:"),
        (range(10**30), "returned range("),
        ([range(40)], "Core 0's entry is range(0, 40); it should be a list of tiles"),
        ([[(0, 40)]], "Core 0, tile 0 is (0, 40); it should be range(start, stop)"),
        ([[range(0, 40, 2)]], "no step"),
        ([[slice(0, 40.0)]], "whole numbers"),
        ([[range(10**5000)]], "Core 0, tile 0 is"),
        (np.zeros((2, 2)), "Core 0, tile 0 is"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_wrong_type_gets_a_plain_message(answer, words):
    report = once(answer)
    assert (report.faults[0].kind, report.view) == ("wrong_type", None)
    assert words in repr(report)


def test_mixed_kinds_of_tile():
    assert "one kind throughout" in repr(once([[range(4), (range(1, 2), range(4))]], (2, 4)))


def test_an_exception_names_its_line_and_stays_text():
    def divides(shape, chip):
        return dealt(shape, chip, 16 // (shape[0] - 3) * 16)

    report = av.check_tiling(divides, shapes=[3])
    assert "raised ZeroDivisionError" in repr(report)
    assert "16 // (shape[0] - 3)" in repr(report)
    html = av.check_tiling(lambda *_: sys.exit("<b>"), shapes=[3])._repr_mimebundle_()["text/html"]
    assert "SystemExit: &lt;b&gt;" in html
    assert "<b>" not in html


def spins(shape, chip):
    tiles = []
    while True:
        try:
            tiles.append(range(0))
        except Exception:
            continue


@pytest.mark.parametrize(
    "function",
    [
        spins,
        lambda *_: itertools.repeat([]),
        lambda *_: [itertools.repeat(range(1))],
        lambda *_: [(range(start, start + 16) for start in itertools.count(0, 16))],
        lambda *_: [[range(1)] * 10**6],
        lambda *_: (core for core in itertools.count() if core < 0),
    ],
)
def test_what_never_ends_is_stopped(function, impatient):
    tracer = sys.gettrace()
    report = av.check_tiling(function)
    assert ([fault.kind for fault in report.faults], report.checked) == (["endless"], 1)
    assert sys.gettrace() is tracer


def test_honest_work_that_is_too_large_is_skipped_and_said(impatient):
    report = av.check_tiling(lambda shape, chip: dealt(shape, chip, 16), chip={"cores": 2})
    assert report and report.skipped
    assert f"Not checked: {report.skipped} large case" in repr(report)


@pytest.mark.parametrize(
    ("answer", "shape"),
    [
        ([[range(2**62)]], 40),
        ([[range(40), range(2**61, 2**62)]], 40),
        ([[range(2**59)]], 2**60),
        ([[range(16)] * 3000], 16),
        ([[range(start, start + 16)] for start in range(0, 16_000, 16)], 16_001),
        ([[range(start, start + 16) for start in range(0, 80_000, 16) if start != 40_000]], 80_000),
    ],
)
def test_enormous_answers_make_small_pictures(answer, shape, tmp_path):
    report = once(answer, shape)
    assert not report
    assert report.view.save(tmp_path / "fault.svg").stat().st_size < 200_000


def test_prints_show_only_for_the_smallest_failing_case(capsys):
    def talks(shape, chip):
        print("trying", shape)
        return dealt((min(shape[0], 32),), chip)

    av.check_tiling(talks, chip=TOY)
    assert capsys.readouterr().out == "trying (33,)\n"


@pytest.mark.parametrize(
    "options",
    [
        {"dtype": "float17"},
        {"buffers": -1},
        {"rank": 0},
        {"shapes": []},
        {"shapes": (4, 9)},
        {"shapes": 7},
        {"shapes": [(-1,)]},
        {"shapes": itertools.count()},
        {"chip": []},
        {"aligned": "maybe"},
    ],
)
def test_bad_options_name_themselves(options):
    with pytest.raises(av.CaseError) as caught:
        av.check_tiling(dealt, **options)
    assert [caught.value.field] == list(options)


@pytest.mark.parametrize("function", [None, lambda length: []])
def test_something_else_than_a_tiling_function(function):
    with pytest.raises(av.CaseError, match=r"takes \(shape, chip\)"):
        av.check_tiling(function)
