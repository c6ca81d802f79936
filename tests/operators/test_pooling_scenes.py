"""The pooling pictures, read by their content and checked against the vectors and plain loops."""

import random
from itertools import pairwise, product
from math import inf, nan

import numpy as np
import pytest

import ascendviz as av
from ascendviz.operators.max_pool_grad.scene.lane_work import TileWindows, WindowSplit
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.registry import lookup
from ascendviz.render.layout import heading, lay_out
from ascendviz.render.shapes import crossing_shapes
from ascendviz.scenes.controls import control_groups, controls_of
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, MAX_STEPS, Label, Rect
from tests.vectors import load

WITH_ARGMAX, PLAIN, FORWARD = OPS = ("MaxPoolGradWithArgmax", "MaxPoolGrad", "MaxPoolWithArgmax")


def scene_of(case, view="data", **options):
    return av.show(case, view, **options).scene


def marks(scene, step, role, panel=None):
    found = [mark for mark in scene.shown(step) if mark.role == role]
    return [mark for mark in found if panel in (None, centre(mark).panel)]


def centre(mark):
    return mark.point if isinstance(mark, Label) else mark.area.at() if isinstance(mark, Rect) else mark.points[-1]


def index_under(scene, mark):
    """The index that the pointer would be told, in the middle of a mark."""
    panel, x, y = centre(mark)
    (text,) = (
        spot.text
        for spot in scene.spots
        if spot.area.panel == panel and 0 < x - spot.area.x < spot.area.width and 0 < y - spot.area.y < spot.area.height
    )
    return tuple(map(int, text[text.index("[") + 1 : text.index("]")].split(",")))


def numbers(scene, step, role, panel=None):
    found = marks(scene, step, role, panel)
    values = {index_under(scene, mark): float(mark.text) for mark in found}
    assert len(values) == len(found)
    return values


def with_values(op, values, **settings):
    document = av.case(op, **settings).to_dict()
    for name, value in values.items():
        document["inputs"][name]["value"] = value
    return document


@pytest.mark.parametrize("op", OPS)
def test_the_last_step_shows_tensorflows_result(op):
    compared = 0
    for vector in load("values", lookup(op).folder)[::2]:
        scene = scene_of(vector, element=-1)
        end = len(scene.steps) - 1
        unsettled = {index_under(scene, mark) for mark in marks(scene, end, "unsettled")}
        for name, tensor in vector["expect"]["outputs"].items():
            expected = np.reshape(tensor["value"], tensor["shape"])
            for index, shown in numbers(scene, end, name if op == FORWARD else "sum").items():
                if index not in unsettled:
                    assert shown == expected[index], (vector["name"], index)
                    compared += 1
    assert compared > 500


@pytest.mark.parametrize("op", [WITH_ARGMAX, PLAIN])
def test_each_gradient_lands_where_the_caption_and_a_plain_loop_say(op):
    scene = scene_of(op)
    rows, columns = (1, 2) if op == WITH_ARGMAX else (2, 3)
    x, sums = numbers(scene, 0, "x"), {}
    landings = [step for step in range(len(scene.steps)) if marks(scene, step, "flow")]
    for step, (i, j) in zip(landings, product(range(3), repeat=2), strict=True):
        window = [at for at in sorted(x) if abs(at[rows] - 2 * i) <= 1 and abs(at[columns] - 2 * j) <= 1]
        winner = max(window, key=x.get)
        source = index_under(scene, *marks(scene, step, "source"))
        assert (source[rows], source[columns]) == (i, j)
        sums[winner] = sums.get(winner, 0) + numbers(scene, step, "grad")[source]
        for role in ("winner", "target", "flow"):
            assert [index_under(scene, mark) for mark in marks(scene, step, role)] == [winner]
        ties = [index_under(scene, mark) for mark in marks(scene, step, "tie")]
        assert [winner, *ties] == [at for at in window if x[at] == x[winner]]
        assert f"y{list(winner)}" in scene.steps[step].caption
        assert {at: value for at, value in numbers(scene, step, "sum").items() if value} == sums
    assert marks(scene, scene.poster, "tie") and marks(scene, scene.poster, "padding")
    assert [badge.text for badge in marks(scene, scene.poster, "badge")] == ["×2"]


def test_an_improper_index_is_shown_as_dropped():
    case = with_values(WITH_ARGMAX, {"argmax": [5, -1, 0, 15], "grad": [1, 2, 3, 4]}, x=(1, 4, 4, 1))
    scene = scene_of(case)
    end = len(scene.steps) - 1
    assert {at: value for at, value in numbers(scene, end, "sum").items() if value} == {
        (0, 1, 1, 0): 1,
        (0, 3, 3, 0): 4,
    }
    assert len(marks(scene, end, "dropped")) == 2 * 2  # two strokes each
    assert "2 dropped" in scene.steps[end].caption
    assert any("outside its window" in step.caption for step in scene.steps)
    assert not marks(scene, 0, "x")


@pytest.mark.parametrize(
    ("op", "settings", "window", "position"),
    [
        (FORWARD, {}, [1, 5, nan, 2], 1),
        (FORWARD, {"nan_prop": True}, [1, 5, nan, 2], 3),
        (FORWARD, {"nan_prop": True}, [nan] * 4, 3),
        (FORWARD, {}, [-inf] * 4, None),
        (FORWARD, {"dtype": "float16"}, [2048, 2049, 0, 0], 0),
        (WITH_ARGMAX, {}, [nan] * 4, None),
        (PLAIN, {}, [1, nan, 5, nan], 3),
        (PLAIN, {}, [-inf] * 4, 0),
    ],
)
def test_each_operator_finds_its_winner_by_its_own_rule(op, settings, window, position):
    scene = scene_of(with_values(op, {"x1" if op == PLAIN else "x": window}, x=(1, 2, 2, 1), **settings))
    expected = [] if position is None else [(0, *divmod(position, 2), 0)]
    assert [index_under(scene, mark) for mark in marks(scene, 0, "winner")] == expected


def test_links_run_both_ways_and_name_the_owner():
    scene, plan = scene_of(WITH_ARGMAX), av.plan(WITH_ARGMAX, **lookup(WITH_ARGMAX).presets[0].settings)

    def lit(spot):
        return {area for name in spot.lights for area in scene.lights[name]}

    cells, entries = ([spot for spot in scene.spots if spot.text.startswith(name)] for name in ("y[", "grad["))
    for cell, entry in product(cells, entries):
        assert (entry.area in lit(cell)) == (cell.area in lit(entry)) == (cell.text.split(" =")[0] in entry.text)
    for cell in cells:
        tile = plan.owner(cell.key)
        assert cell.text.endswith(f"core {tile.core}, tile {tile.index}")


def check_drawable(scene):
    assert 0 <= scene.poster < len(scene.steps) <= MAX_STEPS
    assert all(panel.width <= MAX_PANEL_WIDTH for panel in scene.panels)
    assert all(name in scene.lights for spot in scene.spots for name in spot.lights)
    assert scene.spots[scene.pinned].key == ",".join(map(str, scene.element))


@pytest.mark.parametrize(("op", "view"), [*product(OPS, ["data"]), (PLAIN, "kernels")])
def test_any_element_of_any_case_can_be_shown(op, view):
    chance, shown = random.Random(3), 0
    while shown < 40:
        sizes = (1, 2, 3, 5, 13, 40, 2**20)
        try:
            case = av.case(
                op,
                x=chance.choices(sizes, k=4),
                ksize=chance.choices((*sizes, 2, 3), k=2),
                strides=chance.choices((*sizes, 1, 2), k=2),
                padding=chance.choice(("SAME", "VALID")),
                data_format=chance.choice(("NHWC", "NCHW")),
            )
            image = next(iter(case.inputs.values()))
        except av.CaseError:
            continue
        if image.size < 2**63:
            element = tuple(map(chance.randrange, image.shape))
            scene = scene_of(case, view, element=element, lang=chance.choice(("en", "zh")))
            assert scene.element == element
            check_drawable(scene)
            assert view != "kernels" or scene_of(case, "split", element=element).steps
            shown += 1


@pytest.mark.parametrize("op", OPS)
def test_an_element_outside_the_tensor_is_refused(op):
    with pytest.raises(av.CaseError) as caught:
        scene_of(op, element=(0, 0, 9, 0))
    assert caught.value.field == "element"


def test_an_empty_grad_says_so():
    for view in ("data", "kernels"):
        (step,) = scene_of(PLAIN, view, x=(1, 2, 8, 1), ksize=(3, 2), strides=2).steps
        assert "grad is empty" in step.caption


@pytest.mark.parametrize("preset", lookup(PLAIN).presets, ids=lambda preset: preset.name)
def test_the_kernel_that_the_case_gets_is_marked(preset):
    scene = scene_of(PLAIN, "kernels", **preset.settings)
    assert [centre(mark).panel for mark in marks(scene, 0, "chosen")] == [av.plan(PLAIN, **preset.settings).template]
    assert len(scene.panels) == 3
    assert scene_of(PLAIN, "split", **preset.settings).steps[-1].caption.startswith("Never selected")


def test_the_three_kernels_read_their_own_cells_and_agree():
    x = np.random.default_rng(0).integers(1, 50, (7, 7))
    grad = np.arange(1, 10).reshape(3, 3)
    values = {"x1": x.ravel().tolist(), "grad": grad.ravel().tolist()}
    case = with_values(PLAIN, values, x=(1, 1, 7, 7), ksize=3, strides=2, data_format="NCHW", cores=1)
    scene = scene_of(case, "kernels")

    def held(step, panel):
        return [int(mark.text) for mark in marks(scene, step, "held", panel)]

    y = np.zeros((7, 7))
    for step, (i, j) in enumerate(product(range(3), repeat=2)):
        window = x[2 * i : 2 * i + 3, 2 * j : 2 * j + 3]
        assert held(step, "small_kernel") == x[i : i + 5 : 2, j : j + 5 : 2].ravel().tolist()
        assert held(step, "big_kernel") == window.ravel().tolist()
        assert held(step, "simt") == [x[i, j]]
        row, column = np.add(divmod(window.argmax(), 3), (2 * i, 2 * j))
        assert index_under(scene, *marks(scene, step, "winner", "big_kernel")) == (0, 0, row, column)
        y[row, column] += grad[i, j]
    last = max(step for step in range(len(scene.steps)) if marks(scene, step, "sum"))
    expected = {(0, 0, *at): value for at, value in np.ndenumerate(y) if value}
    assert numbers(scene, last, "sum", "small_kernel") == numbers(scene, last, "sum", "big_kernel") == expected
    assert numbers(scene, last, "sum", "simt").items() < expected.items()
    assert scene_of(case, "split").steps[-1].formula.endswith(f"at {divmod(int(x[:3, :3].argmax()), 3)}")


@pytest.mark.parametrize(
    ("rows", "columns", "planes", "busy"),
    [(2, 100, 1, 64), (9, 33, 1, 33), (9, 14, 1, 56), (3, 3, 20, 63), (2, 2, 3, 12)],
)
def test_small_kernel_packs_rows_then_planes_and_scatters_disjoint_windows(rows, columns, planes, busy):
    plan = av.plan(PLAIN, x=(1, 1, 2 * rows + 1, 2 * columns + 1), ksize=3, strides=2, data_format="NCHW")
    tile = TileWindows(plan.details(Geometry), (range(0), range(0)), range(rows), range(columns), planes)
    assert tile.register((0, 0))[2] == busy
    scatters = {}
    for window in product(range(rows), range(columns)):
        scatters.setdefault(tile.scatter_order(window), []).append(window)
    for windows in scatters.values():
        cells = [(2 * i + h, 2 * j + w) for (i, j), h, w in product(windows, range(3), range(3))]
        assert len(windows) <= 64 and len(set(cells)) == len(cells)


@pytest.mark.parametrize("capacity", range(1, 22))
def test_a_split_walks_its_window_in_order_within_the_buffer(capacity):
    split = WindowSplit(range(2, 7), range(3, 7), capacity)
    pieces = [list(product(*split.piece(number))) for number in range(split.count)]
    assert [cell for piece in pieces for cell in piece] == list(product(range(2, 7), range(3, 7)))
    assert all(0 < len(piece) <= capacity for piece in pieces)


def test_a_very_long_padded_window_stays_within_a_few_marks():
    settings = {"x": (1, 1, 3, 190_631), "ksize": (2, 31_612), "strides": (1, 79_510), "padding": "SAME"}
    assert len(scene_of(PLAIN, "kernels", **settings, data_format="NCHW", element=-1).marks) < 5000


@pytest.mark.parametrize("width", [1100, 700, 360])
@pytest.mark.parametrize("op", [WITH_ARGMAX, PLAIN, FORWARD, "MaxPoolGradWithArgmaxV3"])
def test_no_line_between_panels_crosses_any_text(op, width):
    scene = scene_of(op)
    layout, titles = lay_out(scene, width), [label for panel in scene.panels for label in heading(panel)]
    checked = 0
    for step in range(len(scene.steps)):
        labels = [*titles, *(mark for mark in scene.shown(step) if isinstance(mark, Label))]
        lines = [shape.outlines[0] for shape in crossing_shapes(scene, layout, step)]
        for label, ends in product(labels, (ends for line in lines for ends in pairwise(line))):
            (x, y), length, (xs, ys) = (
                layout.place(label.point),
                text_width(label.text, label.size),
                zip(*ends, strict=True),
            )
            left = x - length * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
            is_level = min(ys) < y + 0.4 * label.size and max(ys) > y - 0.4 * label.size
            assert not (is_level and min(xs) < left + length and max(xs) > left), (step, label.text)
            checked += 1
    assert checked > 1000


def test_finding_a_gradient_answers_about_that_gradient():
    scene = av.show("MaxPoolGradWithArgmax", "data", element="grad[0,1,0,0]").scene
    assert scene.spots[scene.pinned].text.startswith("grad[0, 1, 0, 0] = ")


def test_explicit_padding_is_not_folded_away():
    common, _, _ = control_groups(controls_of(lookup("MaxPoolGradWithArgmaxV3")), 4)
    assert [control.name for control in common] == ["x", "dtype", "ksize", "strides", "pads", "chip"]
