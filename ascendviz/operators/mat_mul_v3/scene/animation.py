"""The product, one block's K loop, and then all cores at work."""

from ascendviz.core.boxes import box_text, corner, point
from ascendviz.core.explanation import tile_summary
from ascendviz.core.plan import Plan
from ascendviz.core.tiles import Tile
from ascendviz.operators.mat_mul_v3.ascend950.findings import least_reads, vector_reads
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel
from ascendviz.operators.mat_mul_v3.ascend950.window import BAND, SlidingWindow
from ascendviz.operators.mat_mul_v3.rules import Product, validate
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.operators.mat_mul_v3.scene.k_loop import KLoop
from ascendviz.operators.mat_mul_v3.scene.matrices import A_COLOUR, B_COLOUR, Matrices
from ascendviz.operators.mat_mul_v3.scene.merge import play_merge
from ascendviz.operators.mat_mul_v3.scene.rounds import Rounds, write_number
from ascendviz.scenes import tiles
from ascendviz.scenes.kinds import PlanView, Views
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import found_line


def draw(plan: Plan, options: Options) -> Scene:
    product = validate(plan.case)
    if not product.k:  # with no A and no B to draw, the zeros are all there is
        return tiles.draw(plan, options)
    sheet, tile = Sheet(), _followed(plan, options)
    middle = tuple((span.start + span.stop) // 2 for span in tile.block[:2])
    element = middle if options.element is None else plan.checked_element(options.element)
    kernel = plan.details(CubeKernel) if plan.kernel.unit == "cube" else None
    matrices = Matrices(plan.schedule.grid, corner(tile.block))
    matrices.draw(sheet, plan.case)
    _play_element(sheet, matrices, product, element)
    _play_block(sheet, matrices, plan, tile)
    if kernel:
        if kernel.cut.resident:
            _mark_resident(sheet, matrices, kernel.cut.resident)
        KLoop(sheet, matrices, kernel, tile, Palette.of_plan(plan).fill(tile.core)).play()
        _play_order(sheet, matrices, kernel.window)
    rounds = Rounds(sheet, matrices, plan, kernel)
    rounds.draw_cores()
    steps = rounds.play()
    if kernel and kernel.cut.part:
        play_merge(sheet, matrices, kernel, steps[kernel.window.share_index], rounds.palette)
    reads = sum(kernel.total_reads() if kernel else vector_reads(product, plan.schedule.grid))
    least = sum(least_reads(product))
    summary = tile_summary(plan) + words.SPACE + plan.kernel.idea
    poster = sheet.step(summary, words.READS.format(reads=reads, least=least, ratio=reads / least))
    matrices.light(sheet, [tile.block], only(poster))
    matrices.draw_cuts(sheet, since(0))
    rounds.link()
    pinned = None
    if options.element is not None:
        cell = (*point(element), matrices.whole[2])
        light = sheet.light("element", (visible(matrices.a(cell)), visible(matrices.b(cell))))
        key = ",".join(map(str, element))
        pinned = sheet.spot(visible(matrices.y(cell)), found_line(plan, "y", element), [light], key=key)
    title, subtitle = f"MatMulV3 · {plan.template}", plan.describe_chip()
    return sheet.scene(title, subtitle, poster=poster, pinned=pinned, element=element, cores=plan.cores, core=tile.core)


def _followed(plan: Plan, options: Options) -> Tile:
    """Return the tile of the element that was asked for, or else the first of the chosen core, if it has one."""
    core = 0 if options.core is None else plan.checked_core(options.core)
    if options.element is not None:
        return plan.owner(options.element)
    return plan.tiles(core if plan.tile_counts[core] else 0)[0]


def _play_element(sheet: Sheet, matrices: Matrices, product: Product, element: tuple[int, ...]) -> None:
    (row, column), cell = element, (*point(element), matrices.whole[2])
    terms = [f"A[{row}, {at}]·B[{at}, {column}]" for at in sorted({0, min(1, product.k - 1), product.k - 1})]
    terms[2:2] = ["…"] * (product.k > 3)
    terms[:0] = [f"bias[{column}]"] * bool(product.bias_size)
    step = sheet.step(words.ELEMENT.format(k=product.k), f"y[{row}, {column}] = {' + '.join(terms)}")
    matrices.light(sheet, [cell], only(step), is_strong=True)
    area = visible(matrices.y(cell))
    sheet.line(matrices.a(cell).at(1), area.at(), stroke=A_COLOUR, dashed=True, steps=only(step))
    sheet.line(matrices.b(cell).at(0.5, 1), area.at(), stroke=B_COLOUR, dashed=True, steps=only(step))
    sheet.rect(area.grown(1), "good", "ink", steps=only(step), role="element")


def _play_block(sheet: Sheet, matrices: Matrices, plan: Plan, tile: Tile) -> None:
    grid, (rows, columns, depth) = plan.schedule.grid, tile.block
    (height, width, _), (down, across, _) = grid.lengths, grid.counts
    facts = {
        "down": down,
        "across": across,
        "height": height,
        "width": width,
        "noun": plan.core_noun,
        "core": tile.core,
    }
    caption = words.BLOCKS if grid.count > 1 else words.ONE_BLOCK
    caption += words.FOLLOW_SHARE if plan.schedule.depth(tile.block) else words.FOLLOW
    parts = f"{box_text('A', (rows, depth))} · {box_text('B', (depth, columns))} → {box_text('y', (rows, columns))}"
    step = sheet.step(caption.format(**facts), parts)
    matrices.light(sheet, [tile.block], only(step))
    sheet.rect(visible(matrices.y(tile.block)), "good_soft", "ink", weight=2, steps=only(step), role="followed")


def _mark_resident(sheet: Sheet, matrices: Matrices, operand: str) -> None:
    area, colour = (matrices.a(matrices.whole), A_COLOUR) if operand == "A" else (matrices.b(matrices.whole), B_COLOUR)
    steps = since(len(sheet.steps))
    sheet.rect(area, f"{colour}_soft", colour, weight=3, steps=steps, role="resident")
    write_number(sheet, area, [str(words.STAYS), "L1"], steps)


def _play_order(sheet: Sheet, matrices: Matrices, window: SlidingWindow) -> None:
    """Number the blocks and trace their order, where that is more than one row or column."""
    if min(window.rows, window.columns) == 1:
        return
    step = sheet.step(
        words.ORDER if window.last_band else words.ORDER_OF_ONE_BAND, words.IN_TURN.format(cores=window.cores)
    )
    path = {}
    for block in matrices.blocks():
        row, column = (span.start // length for span, length in zip(block[:2], window.grid.lengths, strict=False))
        area, number = matrices.y(block), window.number(row, column)
        path[number] = area.at()
        band = min(row // BAND, window.last_band)
        sheet.rect(area, "shade1" if band % 2 else "shade0", "grid", steps=only(step))
        write_number(sheet, area, [str(number)], only(step))
    for number, start in path.items():
        if end := path.get(number + 1):
            sheet.line(start, end, stroke="shade2", weight=1.2, steps=only(step), role="order")


VIEWS: Views = {"data": PlanView(words.TAB, draw)}
