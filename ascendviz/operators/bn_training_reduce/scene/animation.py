"""The reduction's own animation: axes fuse, x is cut into slabs and chunks, and partial sums meet."""

from functools import partial

from ascendviz.core.arithmetic import extent, piece
from ascendviz.core.boxes import clip, whole
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted
from ascendviz.operators.bn_training_reduce import templates
from ascendviz.operators.bn_training_reduce.rules import Reduction, validate
from ascendviz.operators.bn_training_reduce.scene_panels import draw_axes, draw_outputs, draw_tiles, draw_x
from ascendviz.operators.bn_training_reduce.scene_small_r import draw_transposed
from ascendviz.operators.bn_training_reduce.scene_tree import Forest
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.story import SLAB_STEP, Story, number
from ascendviz.operators.bn_training_reduce.tiling import tile
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.kinds import CaseView, PlanView
from ascendviz.scenes.lettering import shape_text
from ascendviz.scenes.model import Area, Options, Point, Scene, Slider
from ascendviz.scenes.sheet import Sheet, only, since

_TITLE = Text(
    "BNTrainingReduce: the sum and the sum of squares of each channel", "BNTrainingReduce：每个通道的和与平方和"
)


def draw(case: Case, options: Options) -> Scene:
    sheet, x = Sheet(), validate(case)
    draw_axes(sheet, x)
    _tell_fusion(sheet, x)
    if not x.channels or not x.reduced:
        return _draw_empty(sheet, x)
    element = index_in("x", x.shape, options.element or 0)
    try:
        plan = tile(case)
    except CaseError as error:
        return _draw_untiled(sheet, Story(x, case.inputs["x"].value, element), error)
    facets, pinned = _draw_tiled(sheet, Story(x, case.inputs["x"].value, element), plan)
    subtitle = f"{plan.template} · " + case.platform.describe()
    is_whole = facets.window[::2] == whole(facets.axes.shape)[::2]
    sliders = tuple(
        Slider(axis, name, size)
        for axis, (name, size) in enumerate(zip(x.axis_names, x.shape, strict=True))
        if size > 1 and (axis == x.channel_axis or not is_whole)
    )
    focus = None if options.element is None else pinned
    return sheet.scene(_TITLE, subtitle, poster=len(sheet.steps) - 1, element=element, sliders=sliders, pinned=focus)


def _tell_fusion(sheet: Sheet, x: Reduction) -> None:
    names = "·".join(name for name in x.axis_names if name != "C")
    sheet.step(
        Text(
            "Only the channel axis is kept; the other axes are added up, and neighbours among them fuse.",
            "只保留通道轴；其余各轴都要归约，相邻的合为一轴。",
        ),
        f"C = {x.channels:,};  R = {names} = {x.reduced:,}",
    )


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
    return sheet.scene(_TITLE, template.name, poster=step)


def _draw_untiled(sheet: Sheet, story: Story, error: CaseError) -> Scene:
    facets, _ = draw_x(sheet, story, None)
    step = sheet.step(
        Text("The sums exist, but CANN has no tiling. ", "和是有定义的，但 CANN 无法切分。") + error.message
    )
    _draw_results(sheet, story, facets, (step, step))
    return sheet.scene(_TITLE, poster=step)


def _draw_tiled(sheet: Sheet, story: Story, plan: Plan) -> tuple[Facets, int]:
    schedule = plan.schedule
    assert isinstance(schedule, ChunkSchedule)
    facets, pinned = draw_x(sheet, story, schedule)
    tiles, slab = draw_tiles(sheet, story, schedule), story.channel // schedule.slab
    _tell_cuts(sheet, plan, schedule)
    mark = partial(_mark, sheet, story, schedule, facets, tiles)
    mark((range(schedule.chunks),), SLAB_STEP)
    if plan.kernel == templates.SMALL_R:
        last = draw_transposed(sheet, story, facets, schedule.core_of(slab, 0))
        _draw_results(sheet, story, facets, (last, last))
        return facets, pinned
    forest = Forest(sheet, story, plan, schedule, mark)
    written = forest.draw()
    formula = forest.equation()
    if story.has_sums:
        formula += f";  square_sum[{story.channel}] = {number(story.total(story.channel, power=2))}"
    _draw_results(sheet, story, facets, (written, sheet.step(_summary(schedule, forest), formula)))
    return facets, pinned


def _tell_cuts(sheet: Sheet, plan: Plan, schedule: ChunkSchedule) -> None:
    x, slabs, chunks = schedule.x, schedule.slabs, schedule.chunks
    slab, chunk = min(schedule.slab, x.channels), schedule.chunk_rows * schedule.chunk_columns
    cut = Text(
        f"The channels are grouped into {counted(slabs, 'slab')} of {counted(slab, 'channel')}",
        f"通道分成 {slabs:,} 个通道段，每段 {slab:,} 个通道",
    )
    if tail := x.channels % slab:
        cut += Text(f"; the last has only {tail:,}", f"；最后一段只有 {tail:,} 个")
    sheet.step(cut + Text(".", "。"), f"⌈{x.channels:,} / {schedule.slab:,}⌉ = {slabs:,}")
    caption = Text(
        f"To fit UB, each slab is read in {chunks:,} chunks of up to {chunk:,} elements a channel",
        f"为了放进 UB，每个通道段分 {chunks:,} 个归约段读入，每段每通道最多 {chunk:,} 个元素",
    )
    if chunks == 1:
        caption = Text("A whole slab fits UB as one chunk", "整个通道段作为一个归约段就放得进 UB")
    if schedule.groups > 1:
        caption += Text(f"; {schedule.groups} cores share each slab.", f"；每个通道段由 {schedule.groups} 个核分担。")
    else:
        caption += Text("; each slab stays on one core.", "；每个通道段只由一个核负责。")
    tiles, cores = slabs * chunks, plan.busy_cores
    product = f"{slabs:,} × {chunks:,} = "
    sheet.step(
        caption,
        product + Text(f"{counted(tiles, 'tile')} on {counted(cores, 'core')}", f"{tiles:,} 个分块，{cores} 个核"),
    )


def _mark(
    sheet: Sheet,
    story: Story,
    schedule: ChunkSchedule,
    facets: Facets,
    tiles: dict[tuple[int, int], Area],
    chunks: tuple[range, ...],
    step: int,
) -> None:
    """Outline some chunks of the story's slab, in x and among the tiles, for one step."""
    slab, (rows, _, columns) = story.channel // schedule.slab, facets.window
    in_window = {schedule.chunk_of(row * story.fused.row_length + column) for row in rows for column in columns}
    for chunk in sorted(in_window | {chunk for tile_slab, chunk in tiles if tile_slab == slab}):
        if any(chunk in span for span in chunks):
            box = clip(story.tile_box(schedule, slab, chunk), facets.window)
            for area in facets.areas(box) if box else ():
                sheet.rect(area, "paper", "accent", weight=3, steps=only(step), role="marked")
            if (slab, chunk) in tiles:
                sheet.rect(tiles[slab, chunk], stroke="accent", weight=3, steps=only(step), role="marked")


def _summary(schedule: ChunkSchedule, forest: Forest) -> Text:
    chunks = schedule.chunks
    if chunks == 1:
        first = Text(f"Core {forest.core} adds up the whole channel at once", f"核 {forest.core} 一次求出整个通道的和")
    elif schedule.groups == 1:
        first = Text(
            f"Core {forest.core} adds the channel's {chunks:,} chunks in a tree",
            f"核 {forest.core} 把该通道的 {chunks:,} 个归约段按树形相加",
        )
    else:
        first = Text(
            f"{schedule.groups} cores share the channel's {chunks:,} chunks and merge their sums ",
            f"{schedule.groups} 个核分担该通道的 {chunks:,} 个归约段，再把部分和",
        )
        first += Text("in a fixed order", "按固定顺序合并") if forest.is_ordered else Text("atomically", "原子累加")
    if forest.merges_unwritten_rows:
        first += Text(", along with rows that idle cores never wrote (marked ?)", "，连同空闲核从未写过的行（标为 ?）")
    return first + Text(
        "; a second pass over x does the same with the squares.", "；随后再读一遍 x，对平方做同样的事。"
    )


def _draw_results(sheet: Sheet, story: Story, facets: Facets, steps: tuple[int, int]) -> None:
    def text_of(channel: int, power: int) -> str:
        return number(story.total(channel, power=power)) if story.has_sums else "Σ x" + "²" * (power - 1)

    channels = facets.window[1]
    rows = draw_outputs(sheet, story.x, channels, text_of, steps)
    if extent(channels) > 1:
        sheet.rect(rows[story.channel], stroke="good", weight=2, steps=since(steps[0]), role="focus")


VIEWS: dict[str, CaseView | PlanView] = {"data": CaseView(Text("The reduction", "归约过程"), draw)}
