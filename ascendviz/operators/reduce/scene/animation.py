"""One output's way: which elements make it, how they are cut into slabs and chunks, and how the parts meet."""

from functools import partial
from math import prod

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, as_text
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.planning import plan_of
from ascendviz.operators.reduce.ascend950.templates import EMPTY_A, EMPTY_R
from ascendviz.operators.reduce.fusion import fuse, pattern_of, with_fillers
from ascendviz.operators.reduce.rules import Reduction, infer, validate
from ascendviz.operators.reduce.scene import panels, words
from ascendviz.operators.reduce.scene.example import Example
from ascendviz.operators.reduction.scene.focus import Focus
from ascendviz.operators.reduction.scene.labels import number
from ascendviz.operators.reduction.scene.tiles import draw_tiles
from ascendviz.operators.reduction.scene.trees import Trees
from ascendviz.operators.reduction.scene.words import ORDERED, OWNED, TILES
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.operators.reduction.words import FUSED_AXES, SLAB
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.kinds import CaseView, Views, with_notice
from ascendviz.scenes.model import Area, Options, Scene
from ascendviz.scenes.sheet import Sheet, only, since


def views_of(member: Member) -> Views:
    return {"data": CaseView(Text("The reduction", "归约过程"), partial(draw, member))}


def draw(member: Member, case: Case, options: Options) -> Scene:
    sheet, x = Sheet(), validate(member, case)
    title, beside = words.TITLE.format(op=member.name, formula=member.formula), panels.draw_axes(sheet, x)
    if not x.kept or not x.reduced:
        return _draw_empty(sheet, x, case, title)
    example = Example(case, x, index_in("x", x.shape, options.element or 0))
    caption = words.NO_AXES if not x.axes else words.ONE_AXIS if len(x.axes) == 1 else words.AXES
    sheet.step(caption.format(axes=list(x.axes), name=example.name_of(example.output)), words.COUNTS.format(x=x))
    _tell_fusion(sheet, x)
    plan: Plan | None = None
    try:
        plan = plan_of(case)
    except CaseError as error:
        drawn = panels.draw_x(sheet, example, None, beside)
        last = sheet.step(words.UNTILED.format(why=error.message))
        panels.draw_y(sheet, example, drawn.outputs, last, last)
    else:
        drawn = panels.draw_x(sheet, example, plan.details(Slabs), beside)
        _draw_tiled(sheet, example, plan, drawn)
    panels.outline_terms(sheet, example, drawn.facets)
    scene = sheet.scene(
        title,
        f"{plan.template} · " + case.platform.describe() if plan else "",
        poster=len(sheet.steps) - 1,
        element=example.element,
        sliders=drawn.facets.sliders(),
        pinned=None if options.element is None else drawn.pinned,
    )
    return with_notice(scene, plan) if plan else scene


def _tell_fusion(sheet: Sheet, x: Reduction) -> None:
    sizes = with_fillers(fuse(x.shape, x.axes)[0])
    sheet.step(words.FUSION, FUSED_AXES.format(pattern=pattern_of(sizes), sizes=list(sizes)))


def _draw_empty(sheet: Sheet, x: Reduction, case: Case, title: Text) -> Scene:
    template, counts = EMPTY_R if x.kept else EMPTY_A, words.COUNTS.format(x=x)
    sheet.step(template.when, counts)
    _tell_fusion(sheet, x)
    step = sheet.step(template.when + Text(" ", "") + template.idea, counts)
    panels.draw_blank(sheet, "x", x.shape, words.EMPTY)
    filled = words.ALL_EQUAL.format(value=x.empty_value) if x.kept else words.EMPTY
    panels.draw_blank(sheet, "y", infer(x.member, case)["y"].shape, filled)
    return sheet.scene(title, template.name, poster=step)


def _draw_tiled(sheet: Sheet, example: Example, plan: Plan, drawn: panels.Drawn) -> None:
    slabs, output, name = plan.details(Slabs), example.output, example.name_of(example.output)
    focus = Focus(
        plan.schedule,
        slabs,
        slabs.slab_of(output),
        slabs.chunk_of(example.position),
        name=as_text(name),
        output=name,
        result_of=partial(example.partial, output) if example.has_results else None,
        has_long_values=example.tensor.value is not None,
        slab_noun=SLAB,
        combine=example.x.combine,
        term=example.steps.term,
        last_step=example.steps.formula,
        result=example.result(output) if example.has_results else None,
    )
    tiles = draw_tiles(sheet, focus, "A", panels.CHUNK_STEP, new_row=True)
    mark = partial(_mark, sheet, focus, _outline_tiles(sheet, example, focus, drawn.facets), tiles)
    _tell_cuts(sheet, focus, plan.busy_cores)
    mark((range(slabs.chunks),), panels.SLAB_STEP)
    facts = {"core": slabs.place_of(focus.slab, focus.chunk)[0], "count": example.x.reduced, "name": name}
    if example.x.reduced == 1:
        written = last = sheet.step(words.NOTHING_TO_FOLD.format(**facts), f"{name} = {number(example.result(output))}")
        panels.draw_y(sheet, example, drawn.outputs, written, last)
        return
    trees = Trees(sheet, focus, ORDERED if slabs.groups > 1 else OWNED, mark)
    written = trees.draw()
    summary = words.SEVERAL_CORES if slabs.groups > 1 else words.ONE_CORE if slabs.chunks > 1 else words.ONE_CHUNK
    last = sheet.step(summary.format(slabs=slabs, **facts), trees.equation())
    panels.draw_y(sheet, example, drawn.outputs, written, last)
    sheet.panels.append(sheet.panels.pop(-2))  # y stands beside the tiles, above the trees


def _tell_cuts(sheet: Sheet, focus: Focus, cores: int) -> None:
    slabs, kept = focus.slabs, focus.slabs.kept
    caption = words.SLABS if slabs.count > 1 else words.ONE_SLAB
    counts = [f"⌈{n:,} / {each:,}⌉" for n, each in zip(kept.sizes, kept.lengths, strict=True) if n > each]
    formula = " · ".join(counts) + f" = {slabs.count:,}" if counts else ""
    sheet.step(caption.format(slabs=slabs, slab=prod(kept.lengths), name=focus.name, number=focus.slab), formula)
    cut = words.CHUNKS if slabs.chunks > 1 else words.FITS
    caption = cut + (words.SHARED if slabs.groups > 1 else words.UNSHARED)
    tiles = TILES.format(slabs=slabs, tiles=slabs.count * slabs.chunks, cores=cores)
    sheet.step(caption.format(slabs=slabs, chunk=prod(slabs.reduced.lengths)), tiles)


def _outline_tiles(sheet: Sheet, example: Example, focus: Focus, facets: Facets) -> dict[int, list[Area]]:
    """Outline the tiles in the picture of x, and return where each chunk of the example's slab lies."""
    slabs, found = focus.slabs, {}
    places = (example.place_of([span.start for span in box]) for box, _ in facets.cells())
    for slab, chunk in sorted({(slabs.slab_of(output), slabs.chunk_of(position)) for output, position in places}):
        tile = focus.schedule.tile(*slabs.place_of(slab, chunk))
        areas = [area for box in tile.boxes("x") for area in facets.areas(box)]
        for area in areas:
            sheet.rect(area, stroke="ink", weight=1.2, steps=since(panels.CHUNK_STEP))
        if slab == focus.slab:
            found[chunk] = areas
    return found


def _mark(
    sheet: Sheet,
    focus: Focus,
    in_x: dict[int, list[Area]],
    tiles: dict[tuple[int, int], Area],
    chunks: tuple[range, ...],
    step: int,
) -> None:
    """Outline some chunks of the example's slab, in x and among the tiles, for one step."""
    in_table = {chunk: [area] for (slab, chunk), area in tiles.items() if slab == focus.slab}
    for chunk, areas in (*in_x.items(), *in_table.items()):
        for area in areas if any(chunk in span for span in chunks) else ():
            sheet.rect(area, stroke="accent", weight=3, steps=only(step), role="marked")
