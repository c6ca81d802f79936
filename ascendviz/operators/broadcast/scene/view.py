"""From the shapes to one tile in UB, and on to the tiles that keep an input or read it again."""

from collections.abc import Iterable
from math import prod

from ascendviz.core.arithmetic import ravel, unravel
from ascendviz.core.boxes import box_text, corner, point, volume
from ascendviz.core.parsing import index_in
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined, sentence_start
from ascendviz.core.tiles import Tile
from ascendviz.operators.broadcast.ascend950.kernel import Kernel
from ascendviz.operators.broadcast.graphs import loaded_inputs
from ascendviz.operators.broadcast.scene import words
from ascendviz.operators.broadcast.scene.cells import Cells, Corner
from ascendviz.operators.broadcast.scene.tables import draw_tables
from ascendviz.operators.broadcast.scene.tensors import MOST_OUTLINED, Tensors, draw_reads
from ascendviz.operators.frameworks.maths import number_text
from ascendviz.scenes.kinds import PlanView
from ascendviz.scenes.model import Area, Options, Scene
from ascendviz.scenes.sheet import Sheet, only, reflowing, since
from ascendviz.scenes.tile_words import boxes_text, tile_name

_FOLLOWED = 3  # tiles of one core


def draw(plan: Plan, options: Options) -> Scene:
    return reflowing(_draw, plan, options)


def _draw(sheet: Sheet, plan: Plan, options: Options) -> Scene:
    animation = _Animation(sheet, plan)
    member = animation.member
    focus = index_in(member.output, animation.shape, 0 if options.element is None else options.element)
    index, first = unravel(ravel(focus, animation.shape), animation.kernel.fused.dims), plan.owner(focus)
    shown, formula = animation.cells.corner(first.block, index), animation.formula(focus, index)

    reads = animation.introduce()
    animation.first_tile(first, shown, formula)
    for tile in _later_tiles(plan, first):
        animation.later_tile(tile)
    last = animation.summarise(first, shown, reads)
    spot = animation.draw_spots(focus, f"{formula} · " + tile_name(first))
    title = words.TITLE.format(op=member.name, formula=member.formula)
    pinned = None if options.element is None else spot
    return sheet.scene(title, member.summary, poster=last, pinned=pinned, element=focus)


def _later_tiles(plan: Plan, first: Tile) -> list[Tile]:
    """Return the core's next tiles, and then the nearest that differs only along an axis that an input lacks."""
    kernel, tiles = plan.details(Kernel), list(plan.tiles(first.core)[first.index + 1 : first.index + _FOLLOWED])
    index, loaded = list(corner(first.block)), loaded_inputs(kernel.member)
    for axis in reversed(range(kernel.cut.axis)):
        if set(loaded) & set(kernel.fused.stretched[axis]) and index[axis] + 1 < kernel.fused.dims[axis]:
            index[axis] += 1
            return list(dict.fromkeys([*tiles, plan.owner(ravel(index, kernel.fused.dims))]))
    if first.core + 1 < plan.block_dim and any(map(kernel.is_kept, loaded)):
        tiles.append(plan.tiles(first.core + 1)[0])
    return tiles


def _listed(names: Iterable[str]) -> Text:
    return joined(Text(" and ", "、"), names)


class _Animation:
    def __init__(self, sheet: Sheet, plan: Plan) -> None:
        self.plan, self.sheet, self.kernel = plan, sheet, plan.details(Kernel)
        self.member, self.shape = self.kernel.member, plan.schedule.owned.shape
        self.read = [name for name in self.member.inputs if name in plan.schedule.reads]
        self.loaded = [name for name in self.read if name in loaded_inputs(self.member)]
        self.tensors = Tensors(sheet, self.kernel, [*self.read, self.member.output])
        self.cells = Cells(self.tensors)
        self.seen: set[tuple[str, range]] = set()  # the boxes of the tiles that were shown

    def formula(self, focus: tuple[int, ...], index: tuple[int, ...]) -> str:
        inputs = self.cells.inputs_at(index)
        arguments, result = ", ".join(map(number_text, inputs.values())), number_text(self.cells.result(inputs))
        return f"{box_text(self.member.output, point(focus))} = {self.plan.operator.ir_name}({arguments}) = {result}"

    def introduce(self) -> Area:
        """Draw every panel, with the steps that lead to the cut. Return the frame of the bars of reads."""
        sheet, fused, cut = self.sheet, self.kernel.fused, self.kernel.cut
        stretched = [name for name in self.member.inputs if fused.stretches(name)]
        shapes = ", ".join(str(list(self.plan.case.inputs[name].shape)) for name in self.member.inputs)
        caption = words.LINE_UP.format(names=joined(Text(" or ", " 或 "), stretched))
        sheet.step(caption if stretched else words.NOTHING_STRETCHED, f"{shapes} → {list(self.shape)}")
        caption = words.NOTHING_FUSES if fused.dims == (self.shape or (1,)) else words.FUSE
        fusing = sheet.step(caption, f"{list(self.shape)} → {list(fused.dims)}")
        if self.kernel.has_one_axis:
            splitting = sheet.step(words.FLAT_SPLIT.format(cut=cut), f"⌈{cut.size:,} / {cut.length:,}⌉ = {cut.tiles:,}")
        else:
            caption = words.SPLIT.format(cut=cut, length=cut.tile_shape[0])
            splitting = sheet.step(caption, f"⌊{cut.capacity:,} / {cut.inner:,}⌋ = {cut.length:,}")
        draw_tables(sheet, self.kernel, self.shape, fusing=fusing, splitting=splitting)
        reads = draw_reads(sheet, self.kernel)
        self.tensors.draw(splitting)
        self.cells.draw_panel()
        return reads

    def first_tile(self, tile: Tile, shown: Corner, formula: str) -> None:
        """Load, stretch and compute, each in a step of its own."""
        sheet, kernel = self.sheet, self.kernel
        loaded = [name for name in self.loaded if name not in self._kept(tile)]
        repeated = [name for name in loaded if prod(kernel.box_shape(name)) < prod(kernel.cut.tile_shape)]
        loading = stretching = sheet.step(self._how_it_loads(tile, repeated), self._boxes(tile))
        if kernel.in_ub:
            shapes = (f"{list(kernel.box_shape(name))} → {list(kernel.cut.tile_shape)}" for name in repeated)
            caption = words.STRETCH.format(names=_listed(repeated)) if repeated else words.NO_STRETCH
            stretching = sheet.step(caption, ", ".join(shapes))
        storing = sheet.step(words.COMPUTE.format(count=volume(tile.block)), formula)
        self._draw_tile(tile, shown, range(loading, storing + 1), stretching)

    def _how_it_loads(self, tile: Tile, repeated: list[str]) -> Text:
        kernel, caption = self.kernel, words.PLAIN_LOAD
        if kept := self._kept(tile):
            caption, repeated = words.KEPT, kept
        elif kernel.in_ub:
            caption = words.SMALL_LOAD
        elif repeated:
            caption = words.FILL if kernel.has_one_axis else words.NDDMA_LOAD
        positions = volume(tile.block) // kernel.cut.inner
        commands = sum(kernel.commands(name, positions) for name in repeated)
        return caption.format(Tile=sentence_start(tile_name(tile)), names=_listed(repeated), commands=commands)

    def _kept(self, tile: Tile) -> list[str]:
        return [name for name in self.loaded if not self.kernel.loads(name, tile.core, tile.index)]

    def later_tile(self, tile: Tile) -> None:
        kernel = self.kernel
        again = [name for name in self.loaded if (name, self.tensors.run_of(name, tile.block)) in self.seen]
        is_second = tile.index == 1 or (tile.index and tile.block[kernel.cut.axis].start == kernel.cut.length)
        if kept := self._kept(tile):
            caption = words.KEPT
        elif again and is_second and not kernel.in_ub and all(map(kernel.is_kept, again)):
            caption = words.OTHER_SET
        else:
            caption = words.AGAIN if again else words.NEW_PART
        caption = caption.format(Tile=sentence_start(tile_name(tile)), names=_listed(kept or again))
        step = self.sheet.step(caption, self._boxes(tile))
        self._draw_tile(tile, self.cells.corner(tile.block, corner(tile.block)), only(step), step)

    def _boxes(self, tile: Tile) -> Text:
        axes = self.plan.schedule.axes
        return joined(", ", (boxes_text(axes[n], tile.boxes(n)) for n in self.loaded if n not in self._kept(tile)))

    def _draw_tile(self, tile: Tile, shown: Corner, steps: range, stretching: int, *, moves: bool = True) -> None:
        """The inputs arrive in the first of `steps`, and the result leaves in the last."""
        sheet, cells, output, in_ub = self.sheet, self.cells, self.member.output, self.kernel.in_ub
        is_quick = moves and len(steps) == 1
        timing = {"delay": 0.4 * in_ub, "arrival": 0.7} if is_quick else {}
        for name in self.read:
            box = self.tensors.box(name, tile.block)
            is_loaded = name in self.loaded and name not in self._kept(tile)
            source = box if moves and is_loaded else None
            sheet.rect(
                box, "accent_soft" if is_loaded else None, "accent", weight=1.5, dashed=not is_loaded, steps=steps
            )
            if in_ub and name in self.loaded:
                cells.draw_loaded(name, shown, steps, source)
            if source:
                cells.draw_input(name, shown, range(stretching, steps.stop), source, **timing)
            else:
                cells.draw_input(name, shown, steps, None)
            self.seen.add((name, self.tensors.run_of(name, tile.block)))
        box = self.tensors.box(output, tile.block)
        cells.draw_result(shown, steps[-1:], delay=0.7 * is_quick)
        sheet.rect(box, stroke="ink", weight=2, steps=steps, role="current")
        if moves:
            sheet.fly(steps[-1], cells.frame(output), box, colour="good", delay=0.7 if is_quick else 0.4)

    def summarise(self, first: Tile, shown: Corner, reads: Area) -> int:
        kernel, sizes = self.kernel, {name: self.plan.case.inputs[name].size for name in self.loaded}
        again = [name for name, size in sizes.items() if kernel.elements_read(name) > size]
        counts = joined(words.COMMA, (words.COUNT.format(name=n, times=kernel.times_read(n)) for n in again))
        formula = ", ".join(f"{kernel.elements_read(n):,} / {sizes[n]:,} = {kernel.times_read(n)}" for n in again)
        step = self.sheet.step(words.OFTEN.format(counts=counts) if again else words.ONCE, formula)
        self._draw_tile(first, shown, only(step), step, moves=False)
        self.sheet.rect(reads, stroke="accent", weight=1.5, radius=4, steps=since(step))
        return step

    def draw_spots(self, focus: tuple[int, ...], line: Text) -> int:
        """If the tiles are few, let each light its boxes. Return the spot of the element in focus."""
        sheet, plan, output = self.sheet, self.plan, self.member.output
        cores = range(plan.block_dim if self.kernel.cut.tiles <= MOST_OUTLINED else 0)
        for tile in (tile for core in cores for tile in plan.tiles(core)):
            (area,) = self.tensors.areas(output, self.tensors.run_of(output, tile.block))
            text = tile_name(tile) + " · " + boxes_text(plan.schedule.owned, tile.boxes(output))
            sheet.spot(area, text, [self._light(tile)])
        flat = ravel(focus, self.shape)
        (area,) = self.tensors.areas(output, range(flat, flat + 1), 4)
        return sheet.spot(area, line, [self._light(plan.owner(focus))], key=",".join(map(str, focus)))

    def _light(self, tile: Tile) -> str:
        return self.sheet.light(f"{tile.core} {tile.index}", (self.tensors.box(name, tile.block) for name in self.read))


VIEWS = {"data": PlanView(words.TAB, draw)}
