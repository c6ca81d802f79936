"""One tile's way through a cube core: GM → L1 → L0A and L0B → L0C → y."""

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box, box_text, span_text
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel, stretches
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.operators.mat_mul_v3.scene.core_diagram import CoreDiagram
from ascendviz.operators.mat_mul_v3.scene.matrices import Matrices
from ascendviz.scenes.model import Area, Colour
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet, only


class KLoop:
    """It plays the first chunk step by step, then the second and the last, of the tile's first pass and first run."""

    def __init__(self, sheet: Sheet, matrices: Matrices, kernel: CubeKernel, tile: Tile, colour: Colour) -> None:
        self.colour = colour  # of the tile's core
        self.sheet, self.matrices, self.kernel, self.tile, self.cut = sheet, matrices, kernel, tile, kernel.cut
        self.rows, self.columns = tile.block[0][: self.cut.m], tile.block[1][: self.cut.n]
        self.depth = next(kernel.runs(tile.block[2]))
        self.is_share = kernel.is_share_of_k(tile.block)
        self.streamed = [operand for operand in "AB" if operand != self.cut.resident]
        destination = words.TO_WORKSPACE if self.is_share else words.THROUGH_UB if kernel.drains_to_ub else words.TO_Y
        self.core = CoreDiagram(sheet, kernel, destination)

    def play(self) -> None:
        first, count = len(self.sheet.steps), ceil_div(extent(self.depth), self.cut.chunk)
        if self.cut.resident:
            self._keep(self.cut.resident)
        for number in sorted({0, min(1, count - 1), count - 1}):
            chunk = self._stretch(number, self.cut.chunk)
            self._load(number, count, chunk)
            steps = list(stretches(chunk, self.cut.k))
            if number:
                self._multiply(words.LATER_STEPS.format(count=len(steps)), chunk, steps, number)
                continue
            self._move(steps[0])
            start = words.FROM_BIAS if self.tile.boxes("bias") else words.FROM_ZERO
            self._multiply(words.FIRST_STEP + start, chunk, steps[:1], 0, is_moved=True)
            for done in range(2, len(steps) + 1):
                self._multiply(words.NEXT_STEP.format(number=done, count=len(steps)), chunk, steps[:done], 0)
        self._drain()
        self.core.draw(self.tile.core, range(first, len(self.sheet.steps)))

    def _stretch(self, number: int, length: int) -> range:
        return self.depth[number * length : (number + 1) * length]

    def _box(self, depth: range) -> Box:
        return self.rows, self.columns, depth

    def _step(self, caption: Text, formula: str, done: int) -> int:
        """Add a step by which the sums have got to place `done` of K."""
        step = self.sheet.step(caption, formula)
        self.core.show_sums(step, range(self.depth.start, done), self.depth)
        area = visible(self.matrices.y(self._box(self.depth)))
        self.sheet.rect(
            area, "good_soft" if done > self.depth.start else None, "ink", weight=2, steps=only(step), role="followed"
        )
        return step

    def _in_gm(self, operand: str, block: Box) -> Area:
        return visible(self.matrices.a(block) if operand == "A" else self.matrices.b(block))

    def _parts(self, depth: range, operands: list[str]) -> str:
        boxes = {"A": (self.rows, depth), "B": (depth, self.columns)}
        return ", ".join(box_text(operand, boxes[operand]) for operand in operands)

    def _keep(self, operand: str) -> None:
        reads = self.kernel.reads(self.tile.block, is_first=True)
        formula = f"{operand} → L1: {reads.a if operand == 'A' else reads.b:,} B"
        step = self._step(words.KEEP.format(operand=operand), formula, self.depth.start)
        self.core.put(step, "L1", operand, 0, self.matrices.whole[2], source=self._in_gm(operand, self.matrices.whole))

    def _load(self, number: int, count: int, chunk: range) -> None:
        caption = words.FIRST_LOAD if not number else words.NEXT_LOAD if number == 1 else words.LAST_LOAD
        names = self.streamed[0] if self.cut.resident else words.BOTH
        caption = caption.format(names=names, count=count, length=extent(chunk))
        step = self._step(caption, f"{self._parts(chunk, self.streamed)} → L1", chunk.start)
        self.matrices.light(self.sheet, [self._box(chunk)], only(step))
        # Chunks may have been skipped, so say afresh what every copy holds.
        for turn in range(max(0, number + 1 - self.cut.stages), number + 1):
            for operand in self.streamed:
                source = self._in_gm(operand, self._box(chunk)) if turn == number else None
                self.core.put(step, "L1", operand, turn, self._stretch(turn, self.cut.chunk), source=source)
        steps = number * (self.cut.chunk // self.cut.k)
        for turn in range(max(0, steps - 2), steps):
            for operand in "AB":
                self.core.put(step, "L0", operand, turn, self._stretch(turn, self.cut.k))

    def _move(self, depth: range) -> None:
        formula = f"{self._parts(depth, ['A'])} → L0A;  {self._parts(depth, ['B'])} → L0B"
        step = self._step(words.MOVE.format(length=extent(depth)), formula, depth.start)
        self.matrices.light(self.sheet, [self._box(self.depth[: self.cut.chunk])], only(step))
        self.matrices.light(self.sheet, [self._box(depth)], only(step), is_strong=True)
        for operand in "AB":
            self.core.put(step, "L0", operand, 0, depth, source=self.core.in_l1(operand, 0))

    def _multiply(
        self, caption: Text, chunk: range, steps: list[range], number: int, *, is_moved: bool = False
    ) -> None:
        """Add a step that ends with the last of a chunk's `steps`; after the first chunk, it stands for them all."""
        depth = chunk if number else steps[-1]
        formula = f"L0C += {self._parts(depth, ['A'])} · {self._parts(depth, ['B'])}"
        step = self._step(caption, formula, depth.stop)
        self.matrices.light(self.sheet, [self._box(chunk)], only(step))
        self.matrices.light(self.sheet, [self._box(depth)], only(step), is_strong=True)
        before = number * (self.cut.chunk // self.cut.k)
        for turn, span in [] if is_moved else list(enumerate(steps, before))[-2 if number else -1 :]:
            for operand in "AB":
                self.core.put(step, "L0", operand, turn, span, source=self.core.in_l1(operand, number))
        self.core.multiply(step)

    def _drain(self) -> None:
        kernel, target = self.kernel, box_text("y", (self.rows, self.columns))
        caption = words.DRAIN_SHARE if self.is_share else words.DRAIN_TO_UB if kernel.drains_to_ub else words.DRAIN
        if (runs := kernel.run_count(self.tile.block[2])) > 1:
            caption += words.MORE_RUNS.format(count=runs)
        if kernel.passes > 1:
            caption += words.MORE_PASSES.format(count=kernel.passes, operand=self.streamed[0])
        formula = (
            f"L0C → workspace[{self.tile.core}];  K {span_text(self.depth)}" if self.is_share else f"L0C → {target}"
        )
        step = self._step(caption, formula, self.depth.stop)
        area = None if self.is_share else visible(self.matrices.y(self._box(self.depth)))
        self.core.drain(step, area)
        if area:
            self.sheet.rect(area, self.colour, "ink", weight=2, steps=only(step), delay=1)
