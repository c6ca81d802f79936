"""The reduction's own animation: axes fuse, x is cut into slabs and chunks, and partial sums meet."""

from functools import partial
from math import prod

from ascendviz.core.arithmetic import extent, piece
from ascendviz.core.boxes import clip, whole
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.ascend950 import templates
from ascendviz.operators.bn_training_reduce.ascend950.words import slabs_text
from ascendviz.operators.bn_training_reduce.rules import Reduction, validate
from ascendviz.operators.bn_training_reduce.scene import words
from ascendviz.operators.bn_training_reduce.scene.example import CHUNK_STEP, SLAB_STEP, Example
from ascendviz.operators.bn_training_reduce.scene.panels import draw_axes, draw_outputs, draw_x, tile_box
from ascendviz.operators.bn_training_reduce.scene.small_r import draw_transposed
from ascendviz.operators.planning import plan_of
from ascendviz.operators.reduction.scene.focus import Focus
from ascendviz.operators.reduction.scene.labels import number
from ascendviz.operators.reduction.scene.tiles import draw_tiles
from ascendviz.operators.reduction.scene.trees import Trees
from ascendviz.operators.reduction.scene.words import ATOMIC, ORDERED, OWNED, TILES, Merge
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.operators.reduction.words import CHANNEL_SLAB
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.kinds import CaseView, Views, with_notice
from ascendviz.scenes.lettering import shape_text
from ascendviz.scenes.model import Area, Options, Point, Scene, Slider
from ascendviz.scenes.sheet import Sheet, only, since


def draw(case: Case, options: Options) -> Scene:
    sheet, x = Sheet(), validate(case)
    draw_axes(sheet, x)
    sheet.step(words.FUSION, f"C = {x.channels:,};  R = {x.reduced_names} = {x.reduced:,}")
    if not x.channels or not x.reduced:
        return _draw_empty(sheet, x)
    element = index_in("x", x.shape, options.element or 0)
    example = Example(x, case.inputs["x"].value, element)
    try:
        plan = plan_of(case)
    except CaseError as error:
        return _draw_untiled(sheet, example, error)
    facets, pinned = _draw_tiled(sheet, example, plan)
    subtitle = f"{plan.template} · " + case.platform.describe()
    is_whole = facets.window[::2] == whole(facets.axes.shape)[::2]
    sliders = tuple(
        Slider(axis, name, size)
        for axis, (name, size) in enumerate(zip(x.axis_names, x.shape, strict=True))
        if size > 1 and (axis == x.channel_axis or not is_whole)
    )
    focus = None if options.element is None else pinned
    scene = sheet.scene(
        words.TITLE, subtitle, poster=len(sheet.steps) - 1, element=element, sliders=sliders, pinned=focus
    )
    return with_notice(scene, plan)


def _draw_empty(sheet: Sheet, x: Reduction) -> Scene:
    template = templates.EMPTY_R if x.channels else templates.EMPTY_A
    step = sheet.step(template.when + Text(" ", "") + template.idea, f"sum = square_sum = zeros({x.channels})")
    nothing = Area("x", 1, 1, 210, 60)
    sheet.rect(nothing, "faint", "grid", dashed=True)
    sheet.label(nothing.at(), Text("empty: no elements", "空张量：没有元素"), colour="muted", role="empty")
    sheet.panel("x", f"x {shape_text(x.shape)}", 212, 62)
    if x.channels:
        draw_outputs(sheet, x, piece(0, 5, x.channels), lambda _channel, _power: "0", (step, step))
    else:
        sheet.label(Point("outputs", 0, 10), Text("both are empty", "两者都为空"), colour="muted", anchor="start")
        sheet.panel("outputs", Text("Outputs (0,)", "输出 (0,)"), 120, 20)
    return sheet.scene(words.TITLE, template.name, poster=step)


def _draw_untiled(sheet: Sheet, example: Example, error: CaseError) -> Scene:
    facets, _ = draw_x(sheet, example, None)
    step = sheet.step(words.UNTILED.format(why=error.message))
    _draw_results(sheet, example, facets, (step, step))
    return sheet.scene(words.TITLE, poster=step)


def _draw_tiled(sheet: Sheet, example: Example, plan: Plan) -> tuple[Facets, int]:
    slabs, channel = plan.details(Slabs), example.channel
    focus = Focus(
        plan.schedule,
        slabs,
        slabs.slab_of(channel),
        slabs.chunk_of(example.position),
        name=Text(f"channel {channel}", f"通道 {channel}"),
        output=f"sum[{channel}]",
        result_of=partial(example.total, channel) if example.has_sums else None,
        has_long_values=example.values is not None,
        slab_noun=CHANNEL_SLAB,
    )
    facets, pinned = draw_x(sheet, example, slabs)
    mark = partial(_mark, sheet, focus, facets, draw_tiles(sheet, focus, "C", CHUNK_STEP))
    _tell_cuts(sheet, example.x, slabs, plan.busy_cores)
    mark((range(slabs.chunks),), SLAB_STEP)
    if plan.kernel == templates.SMALL_R:
        written = last = draw_transposed(sheet, example, facets, slabs.place_of(focus.slab, 0)[0])
    else:
        trees = Trees(sheet, focus, merge := _merge(plan, slabs), mark)
        written, formula = trees.draw(), trees.equation()
        if example.has_sums:
            formula += f";  square_sum[{channel}] = {number(example.total(channel, power=2))}"
        summary = words.ONE_CHUNK if slabs.chunks == 1 else words.SUMMARIES[merge]
        last = sheet.step(summary.format(core=trees.core, slabs=slabs) + words.SECOND_PASS, formula)
    _draw_results(sheet, example, facets, (written, last))
    return facets, pinned


def _merge(plan: Plan, slabs: Slabs) -> Merge:
    if not plan.tiling_key & templates.DETERMINISTIC_BIT:
        return ATOMIC if slabs.groups > 1 else OWNED
    if not plan.phases[-1].cores:
        return words.SKIPPED
    return words.WITH_UNWRITTEN_ROWS if slabs.idle_groups else ORDERED


def _tell_cuts(sheet: Sheet, x: Reduction, slabs: Slabs, cores: int) -> None:
    (slab,) = slabs.kept.lengths
    sheet.step(words.SLABS.format(cut=slabs_text(x.channels, slab)), f"⌈{x.channels:,} / {slab:,}⌉ = {slabs.count:,}")
    cut, sharing = (
        words.CHUNKS if slabs.chunks > 1 else words.FITS,
        words.SHARED if slabs.groups > 1 else words.UNSHARED,
    )
    tiles = TILES.format(slabs=slabs, tiles=slabs.count * slabs.chunks, cores=cores)
    sheet.step((cut + sharing).format(slabs=slabs, chunk=prod(slabs.reduced.lengths)), tiles)


def _mark(
    sheet: Sheet, focus: Focus, facets: Facets, tiles: dict[tuple[int, int], Area], chunks: tuple[range, ...], step: int
) -> None:
    """Outline some chunks of the channel's slab, in x and among the tiles, for one step."""
    slabs, slab, (rows, _, columns) = focus.slabs, focus.slab, facets.window
    in_window = {slabs.reduced.number((row, column)) for row in rows for column in columns}
    for chunk in sorted(in_window | {chunk for tile_slab, chunk in tiles if tile_slab == slab}):
        if any(chunk in span for span in chunks):
            box = clip(tile_box(slabs, slab, chunk), facets.window)
            for area in facets.areas(box) if box else ():
                sheet.rect(area, "paper", "accent", weight=3, steps=only(step), role="marked")
            if (slab, chunk) in tiles:
                sheet.rect(tiles[slab, chunk], stroke="accent", weight=3, steps=only(step), role="marked")


def _draw_results(sheet: Sheet, example: Example, facets: Facets, steps: tuple[int, int]) -> None:
    def text_of(channel: int, power: int) -> str:
        return number(example.total(channel, power=power)) if example.has_sums else "Σ x" + "²" * (power - 1)

    channels = facets.window[1]
    rows = draw_outputs(sheet, example.x, channels, text_of, steps)
    if extent(channels) > 1:
        sheet.rect(rows[example.channel], stroke="good", weight=2, steps=since(steps[0]), role="focus")


VIEWS: Views = {"data": CaseView(Text("The reduction", "归约过程"), draw)}
