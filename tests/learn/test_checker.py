import ctypes
import itertools
import random
import sys

import numpy as np
import pytest

import ascendviz as av
from ascendviz.extend import Buffer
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
        ([[], [], [], [], [range(40)]], {}, "too_many_cores", "5 blocks, but the chip has 4 cores. The extra"),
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
        ([[np.s_[:, :16]], [np.s_[:, 16:]]], {"shape": (1, 20)}),
        ([[np.s_[:, :16]], [np.s_[:, 16:]]], {"shape": (3, 20), "aligned": False}),
        ([[np.s_[:4, :]], [np.s_[4:, :]]], {"shape": (7, 20)}),
        ([[], [], [], [], [range(40)]], {"barrier": False}),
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
        {"barrier": "maybe"},
        {"unit": "scalar"},
        {"buffers": {"x": 2}},
        {"buffers": lambda tile: []},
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


def in_boxes(shape, height, width):
    rows, columns = shape
    return [
        (range(row, min(rows, row + height)), range(column, min(columns, column + width)))
        for row in range(0, rows, height)
        for column in range(0, columns, width)
    ]


def test_a_ragged_last_column_spoils_the_next_row():
    report = once([in_boxes((4, 100), 4, 64)], (4, 100), chip="910B3")
    assert [fault.kind for fault in report.faults] == ["misaligned"]
    assert "A copy of 72 B" in repr(report)
    assert "96 B and spoil 12 neighbours, from the start of the next row" in repr(report)


def test_misalignment_against_copying_whole_blocks():
    rng = random.Random(2)
    for _ in range(100):
        shape = rng.randint(1, 4), rng.choice([8, 16, 20, 32, 33, 48])
        boxes = in_boxes(shape, rng.randint(1, 4), rng.choice([8, 16, 32, 64]))
        numbers, spoils = np.arange(np.prod(shape)).reshape(shape), False
        for box in boxes:
            own = numbers[np.ix_(*box)].ravel()
            for run in np.split(own, np.flatnonzero(np.diff(own) > 1) + 1):
                spoils |= len(run) % 16 > 0 and run[-1] + 1 < numbers.size
        assert once([boxes], shape, buffers=0).passed != spoils


@pytest.mark.parametrize("barrier", [True, False])
@pytest.mark.parametrize("kind", [list, iter])
def test_the_launch_limit(kind, barrier):
    blocks = [[range(start, start + 16)] for start in range(0, 16 * 65_536, 16)]
    report = once(kind(blocks), 16 * 65_536, barrier=barrier)
    assert [fault.kind for fault in report.faults] == ["launch_limit"]
    assert "65,536 blocks, but blockDim can be at most 65,535" in repr(report)


def test_the_most_blocks_that_may_queue():
    blocks = [[range(40)], *[[]] * 65_534]
    assert [fault.kind for fault in once(blocks).faults] == ["too_many_cores"]
    assert "65,535 blocks queue on 4 cores and run in 16,384 rounds" in repr(once(blocks, barrier=False))


def test_a_block_for_each_tile_meets_the_launch_limit_unasked():
    def programs(shape, chip):
        return [[range(start, min(shape[0], start + 4096))] for start in range(0, shape[0], 4096)]

    report = av.check_tiling(programs, barrier=False, chip=TOY | {"ub_bytes": 8192})
    assert [fault.kind for fault in report.faults] == ["launch_limit"]


def test_a_finite_list_past_the_checkers_limit_is_not_called_endless():
    report = once([[range(1)] * 200_001], 10**6)
    assert [fault.kind for fault in report.faults] == ["too_many_tiles"]


@pytest.mark.parametrize(
    ("integer", "limit"), [(int, None), (lambda n: ctypes.c_int32(n).value, 31), (lambda n: n % 2**32, 32)]
)
@pytest.mark.parametrize("rank", [1, 2])
def test_offsets_that_wrap(integer, limit, rank):
    def shares(shape, chip):
        size = np.prod(shape).item()
        share = -(-size // chip.cores)
        starts = [(integer(start), min(share, size - start)) for start in range(0, size, share)]
        return [[range(start, start + length)] for start, length in starts]

    report = av.check_tiling(shares, buffers=0, aligned=False, rank=rank, chip="910B3")
    assert report.passed == (limit is None)
    assert "Not checked" not in repr(report)
    if limit:
        assert 2**limit < np.prod(report.faults[0].shape) < 2 ** (limit + 1)
        assert "wrap at 32 bits" in repr(report)
        assert marks(report, "fault")


def test_huge_shapes_are_left_out_where_they_would_fill_the_memory():
    def split(shape, chip):
        assert shape[0] < 2**21
        return [[range(part[0], part[-1] + 1)] for part in np.array_split(np.arange(shape[0]), 2) if len(part)]

    report = av.check_tiling(split, buffers=0, aligned=False, chip=TOY)
    assert report
    assert "Not checked: offsets beyond 2³¹" in repr(report)


@pytest.mark.parametrize("in_turn", [False, True])
def test_a_passing_tiling_with_many_tiles_is_drawn_whole(in_turn):
    tiles = in_boxes((4096, 4096), 4, 4096)
    cores = [tiles[core::32] if in_turn else tiles[32 * core : 32 * core + 32] for core in range(32)]
    report = once(cores, (4096, 4096), chip="910B3")
    assert report
    scene = report.view.scene
    assert (scene.zoom, scene.panels[0].title) == ("overview", "y (4096, 4096)")
    assert "is shown" not in scene.panels[0].note
    assert "1,024 tiles on 32 of 40 cores" in scene.steps[scene.poster].caption


def test_a_cube_kernel_counts_cube_cores():
    blocks, options = [[box] for box in in_boxes((768, 1000), 128, 256)], {"shape": (768, 1000), "chip": "910B3"}
    assert once(blocks, **options, aligned=False)
    assert "24 blocks, but the chip has 20 cube cores" in repr(once(blocks, **options, unit="cube"))
    queued = once(blocks, **options, unit="cube", barrier=False)
    assert queued
    assert "24 blocks queue on 20 cube cores and run in 2 rounds; the last round uses 4" in repr(queued)


@pytest.mark.parametrize(
    ("buffers", "kind", "words"),
    [
        (lambda tile, shape: [Buffer("x", 2 * tile[0]), Buffer("sum", 4 * shape[0])], None, "No faults"),
        (lambda tile, _: [Buffer("x", 2 * tile[0], 2), Buffer("s", 68)], "ub_overflow", "2 × 96 B + 1 × 96 B = 288 B"),
        (lambda *_: [Buffer("a", 40_000, 2, memory="L0A")], "memory_overflow", "L0A has 65,536 B"),
        (lambda *_: [Buffer("a", 1, memory="L9")], "error", "one of UB, L1"),
        (lambda *_: [Buffer("a", -1)], "error", "bytes is -1"),
        (lambda *_: [64], "wrong_type", "buffers returned [64]"),
        (lambda *_: 1 // 0, "error", "ZeroDivisionError"),
    ],
)
def test_buffers_of_different_sizes(buffers, kind, words):
    report = once([[range(40)]], buffers=buffers)
    assert [fault.kind for fault in report.faults] == [kind] * bool(kind)
    assert words in repr(report)
