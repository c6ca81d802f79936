"""All cores at work, a round at a time: the window, the shared last round, and who ends up with which block."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box, span_text
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.text import Text, sentence_start
from ascendviz.core.tiles import Tile
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.operators.mat_mul_v3.scene.core_diagram import WIDTH
from ascendviz.operators.mat_mul_v3.scene.matrices import Matrices
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import MAX_STEPS, Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_map import stripe
from ascendviz.scenes.tile_words import core_line, core_name, tile_caption

_FIRST_ROUNDS, _LAST_ROUNDS = 9, 3  # of those in which something can be seen
_CHIPS_IN_A_ROW, _CHIP_HEIGHT = 16, 20


def write_number(sheet: Sheet, area: Area, choices: Sequence[str], steps: range, colour: str = "ink") -> None:
    """Label a block in the largest size that fits, if any does."""
    for size in (12, 10, 8):
        if area.height >= size and (text := first_that_fits(choices, area.width - 2, size)):
            sheet.label(area.at(), text, size=size, colour=colour, steps=steps)
            return


class Rounds:
    """`kernel` is None for the templates that run on vector cores."""

    def __init__(self, sheet: Sheet, matrices: Matrices, plan: Plan, kernel: CubeKernel | None) -> None:
        self.sheet, self.matrices, self.plan, self.kernel = sheet, matrices, plan, kernel
        self.palette = Palette.of_plan(plan)
        self.count = max(plan.tile_counts)
        places = (place for block in matrices.blocks() for place in plan.schedule.places_in([block]))
        self.tiles = [plan.schedule.tile(*place) for place in places]
        seen = sorted(
            {tile.index for tile in self.tiles}
            | ({kernel.window.share_index} if kernel and kernel.window.left else set())
        )
        self.played = sorted({*seen[:_FIRST_ROUNDS], *seen[-_LAST_ROUNDS:]})

    def area(self, tile: Tile) -> Area:
        return stripe(self.matrices.y(tile.block), self.plan.schedule.depth(tile.block))

    def _blocks(self, index: int) -> dict[int, Box]:
        deal, counts = self.plan.schedule.deal, self.plan.tile_counts
        return {core: deal.block(core, index) for core, count in enumerate(counts) if 0 <= index < count}

    def play(self) -> dict[int, int]:
        """Add a step for some rounds, and return them by round."""
        sheet, first = self.sheet, len(self.sheet.steps)
        for place, index in enumerate(self.played):
            blocks, skipped = self._blocks(index), index - self.played[place - 1] - 1 if place else 0
            caption, formula = self._words(index, blocks)
            title = words.ROUND.format(number=index + 1, count=self.count)
            step = sheet.step(title + caption + (words.SKIPPED.format(count=skipped) if skipped else ""), formula)
            self.matrices.light(sheet, list(blocks.values()), only(step))
            for core in range(self.plan.cores):
                if core not in blocks and self.plan.tile_counts[core]:
                    self._cross_out(core, only(step))
        self._paint(first)
        return {index: step for step, index in enumerate(self.played, first)}

    def _paint(self, first: int) -> None:
        """A tile is in full colour in its own round and once all are over, and pale in between."""
        sheet, end = self.sheet, first + len(self.played)
        for tile in self.tiles:
            area, place = self.area(tile), bisect_left(self.played, tile.index)
            step, is_played = first + place, self.played[place] == tile.index
            weight = 0.8 if min(area.width, area.height) > 6 else 0.3
            source = area._replace(width=0) if is_played and min(area.width, area.height) > 6 else None
            look = {"weight": weight, "source": source, "role": f"core {tile.core}"}
            sheet.rect(area, self.palette.fill(tile.core), self.palette.border, steps=range(step, MAX_STEPS), **look)
            names = [str(core_name(tile.core)), str(tile.core)]
            if self.plan.schedule.depth(tile.block):
                names.insert(0, f"{names[0]} · K {span_text(tile.block[2])}")
            if pale := range(step + is_played, end):
                sheet.rect(area, "veil", steps=pale)
                write_number(sheet, area, names, pale, "muted")
            for steps in (range(step, step + is_played), range(end, MAX_STEPS)) if pale else (range(step, MAX_STEPS),):
                if steps:
                    write_number(sheet, area, names, steps, self.palette.text(tile.core))

    def _strips(self, blocks: dict[int, Box]) -> tuple[set[int], set[int]]:
        height, width, _ = self.plan.schedule.grid.lengths
        return {box[0].start // height for box in blocks.values()}, {box[1].start // width for box in blocks.values()}

    def _words(self, index: int, blocks: dict[int, Box]) -> tuple[Text, Text | str]:
        plan, kernel = self.plan, self.kernel
        cores, idle = count_of_cores(len(blocks), plan.core_noun), plan.cores - len(blocks)
        ending = words.IDLE.format(count=idle) if idle else ""
        if kernel is None:
            return words.VECTOR_ROUND.format(cores=cores) + ending, ""
        window = kernel.window
        if window.left and window.sharers > 1 and index == window.share_index:
            (down, across, parts), share = window.cuts, window.shares[0]
            facts = {"left": window.left, "cores": count_of_cores(len(window.shares), plan.core_noun), "parts": parts}
            if window.part:
                caption = (words.HYBRID_SHARES if window.rounds else words.SHARES).format(**facts)
                return caption + ending, f"K = {kernel.product.k:,} ≤ {parts} × {window.part:,}"
            caption = words.PIECES.format(
                down=down, across=across, height=extent(share[0]), width=extent(share[1]), **facts
            )
            return (
                caption + ending,
                f"{window.left} × {down} × {across} = {window.left * window.sharers} ≤ {plan.cores}",
            )
        if resident := kernel.cut.resident:
            caption = words.RESIDENT_ROUND if index else words.FIRST_RESIDENT_ROUND
            return caption.format(cores=cores, kept=resident, other="B" if resident == "A" else "A") + ending, ""
        (rows, columns), (old_rows, old_columns) = self._strips(blocks), self._strips(self._blocks(index - 1))
        caption = words.WINDOW.format(cores=cores, a=len(rows), b=len(columns))
        if kept := len(rows & old_rows) + len(columns & old_columns):
            caption += words.REUSED.format(count=kept)
        return caption + ending, words.STRIPS.format(a=len(rows), b=len(columns), asked=2 * len(blocks))

    def _chip(self, core: int) -> Area:
        row, column = divmod(core, _CHIPS_IN_A_ROW)
        pitch = (WIDTH + 1) / min(_CHIPS_IN_A_ROW, max(8, self.plan.cores))
        return Area("cores", 1 + column * pitch, 1 + row * (_CHIP_HEIGHT + 3), pitch - 3, _CHIP_HEIGHT)

    def _cross_out(self, core: int, steps: range | None) -> None:
        self.sheet.rect(self._chip(core), "veil" if steps else "faint", "grid", steps=steps, role="idle")
        self.sheet.cross(self._chip(core), stroke="muted", steps=steps)

    def draw_cores(self) -> None:
        plan, sheet = self.plan, self.sheet
        for core, count in enumerate(plan.tile_counts):
            if count:
                sheet.rect(self._chip(core), self.palette.fill(core), self.palette.border, weight=0.6)
            else:
                self._cross_out(core, None)
            sheet.label(self._chip(core).at(), str(core), size=10, colour=self.palette.text(core) if count else "muted")
        title = words.ALL_CORES.format(noun=sentence_start(plan.core_noun), count=plan.cores)
        height = ceil_div(plan.cores, _CHIPS_IN_A_ROW) * (_CHIP_HEIGHT + 3)
        sheet.panel("cores", title, WIDTH, height, words.CROSSED if len(set(plan.tile_counts)) > 1 else "", tucks=True)

    def link(self) -> None:
        """A tile lights its parts of A and B and its core; a core, or a strip of A or B, lights its tiles."""
        sheet, matrices = self.sheet, self.matrices
        users: dict[int | tuple[str, range], list[Area]] = defaultdict(list)
        for tile in self.tiles:
            users[tile.core].append(self.area(tile))
        for block in matrices.blocks():
            for strip in (("A", block[0]), ("B", block[1])):
                users[strip].append(matrices.y(block))
        for user, areas in users.items():
            light = sheet.light(f"used by {user}", areas)
            if isinstance(user, tuple):
                operand, span = user
                area = (matrices.a if operand == "A" else matrices.b)((span, span, matrices.whole[2]))
                sheet.spot(area, words.STRIP[operand].format(first=span.start, last=span.stop - 1), [light])
        for core in range(self.plan.cores):
            lights = [f"used by {core}"] if core in users else []
            opens = {"core": core, "element": None} if self.plan.tile_counts[core] else None
            sheet.spot(self._chip(core), core_line(self.plan, core), lights, opens=opens)
        for tile in self.tiles:
            areas = [visible(matrices.a(tile.block)), visible(matrices.b(tile.block)), self._chip(tile.core)]
            sheet.spot(
                self.area(tile), tile_caption(self.plan, tile), [sheet.light(f"tile {tile.core} {tile.index}", areas)]
            )
