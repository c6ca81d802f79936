"""One output's way from chunks to its value: each core's tree, then the merge."""

from collections.abc import Callable
from math import prod

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import span_text
from ascendviz.core.splits import leaf_count
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.reduction.scene import words
from ascendviz.operators.reduction.scene.focus import Focus
from ascendviz.operators.reduction.scene.labels import SIZE, elided, fitting_size, number
from ascendviz.operators.reduction.tree import Node, summation_tree
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point, on_owner, owner, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import compact, core_name

_TIPS, _MAX_COLUMNS = 12, 5
_TOP, _LEVEL, _NODE_WIDTH, _NODE_HEIGHT = 38, 35, 48, 21
_WIDE_NODE, _COUNTING_NODE = 72, 104
_NAME_ROW = 11


class Trees:
    """Draws the trees of the cores that share an output. `mark` points at chunks in the other panels, for one step."""

    def __init__(
        self, sheet: Sheet, focus: Focus, merge: words.Merge, mark: Callable[[tuple[range, ...], int], None]
    ) -> None:
        self.sheet, self.focus, self.slabs, self.merge, self.mark = sheet, focus, focus.slabs, merge, mark
        self.core, _ = self.slabs.place_of(focus.slab, focus.chunk)
        self.has_values = focus.result_of is not None
        self.width = min(MAX_PANEL_WIDTH, 200 + 120 * self.slabs.chunks)
        self.top = _TOP  # of the trees' tips
        self.roots: list[tuple[Area, str]] = []

    def draw(self) -> int:
        """Add the panel and its steps; return the step in which the output is written."""
        first_core, _ = self.slabs.place_of(self.focus.slab, 0)
        columns = elided(self.slabs.groups, self.core - first_core, _MAX_COLUMNS)
        cores = [None if group is None else first_core + group for group in columns]
        runs = {core: run for core in cores if core is not None and (run := self.slabs.run_of(core))}
        trees = {core: summation_tree(run, _TIPS // len(cores)) for core, run in runs.items()}
        first_step = len(self.sheet.steps)
        for node in trees[self.core].in_order():
            self.mark(node.chunks, self.sheet.step(*self._describe(node)))
        steps = range(first_step, len(self.sheet.steps))
        tips = [node for tree in trees.values() for node in tree.in_order() if not node.children]
        self.top = _TOP + _NAME_ROW * (max(len(tip.chunks) for tip in tips) - 1)
        bottom = self.top + _LEVEL * max(tree.height for tree in trees.values())
        width = self.width / len(cores)
        for place, core in enumerate(cores):
            column = Area("tree", place * width + 3, 0, width - 6, bottom + _NODE_HEIGHT + 5)
            if core is None:
                neighbours = cores[place - 1], cores[place + 1]
                self._draw_gap(column, range((neighbours[0] or 0) + 1, neighbours[1] or 0), bottom, steps[-1])
            else:
                self._draw_core(column, core, trees.get(core), bottom, steps)
        written, height = self._draw_merge(bottom + _NODE_HEIGHT + 34)
        note = words.NOTE if self.has_values else words.COUNTING_NOTE
        if pairing := self._pairing(runs[self.core]):
            corner = Point("tree", 3, height + 2)
            height += 2 + self.sheet.paragraph(
                corner, pairing, self.width - 6, size=SIZE, colour="muted", role="pairing"
            )
        self.sheet.panel("tree", words.TITLE.format(name=self.focus.name), self.width, height, note, new_row=True)
        return written

    def _pairing(self, run: range) -> Text | None:
        """Say why chunks that lie far apart meet first."""
        leaves = leaf_count(extent(run))
        if leaves == 1 or not (pairs := extent(run) - leaves):
            return None
        return words.PAIRING.format(
            leaves=leaves, core=self.core, early=span_text(run[:pairs]), late=span_text(run[leaves:])
        )

    def _text(self, chunks: tuple[range, ...]) -> str:
        if self.focus.result_of is None:
            return f"{sum(map(extent, chunks)):,}"
        return number(self.focus.result_of(map(self.slabs.positions_of, chunks)))

    def _shown(self, chunks: tuple[range, ...], width: float) -> str:
        """Return a box's value; or its count of chunks, always with the unit, lest it be read as a sum."""
        if self.has_values:
            return self._text(chunks)
        count = sum(map(extent, chunks))
        exact = str(Text(counted(count, "chunk"), f"{count:,} 段"))
        return first_that_fits([exact], width - 3, 9) or compact(count) + str(Text(" chunks", " 段"))

    def _describe(self, node: Node) -> tuple[Text, Text | str]:
        focus, facts = self.focus, {"core": self.core, "chunks": _names(node)}
        if not node.children and node.tiles == 1:
            reads = ", ".join(
                map(str, focus.schedule.tile(*self.slabs.place_of(focus.slab, node.chunks[0].start)).reads)
            )
            added = words.CHUNK_TOTAL.format(
                reads=reads, name=focus.name, term=focus.reduced_term, total=self._text(node.chunks)
            )
            return words.LOADS_ONE.format(**facts), added if self.has_values else reads
        is_pair = node.tiles == len(node.chunks) == 2
        caption = (words.LOADS_SEVERAL if not node.children else words.PAIRS if is_pair else words.JOINS).format(
            **facts
        )
        terms, total = [self._text(child.chunks) for child in node.children], self._text(node.chunks)
        if terms:
            total = f"{focus.joined(terms) if self.has_values else ' + '.join(terms)} = {total}"
        return caption, total if self.has_values else total + Text(" chunks", " 个归约段")

    def _box(self, centre: Point, text: str, fill: str, step: int, width: float = _NODE_WIDTH, **style: str) -> Area:
        area = Area("tree", centre.x - width / 2, centre.y, width, _NODE_HEIGHT)
        self.sheet.rect(area, "paper", "grid", radius=4)
        self.sheet.rect(area, fill, "ink", weight=0.8, radius=4, steps=since(step), delay=1)
        self.sheet.label(area.at(), text, size=fitting_size(text, width), steps=since(step), delay=1, **style)
        return area

    def _send(self, step: int, source: Area, target: Area, text: str) -> None:
        self.sheet.fly(step, source, target, first_that_fits([text], source.width - 2) if self.has_values else "")

    def _draw_core(self, column: Area, core: int, tree: Node | None, bottom: float, steps: range) -> None:
        sheet, header = self.sheet, column._replace(height=19)
        sheet.rect(column, "faint", "grid", radius=4)
        sheet.rect(header, owner(core), radius=4)
        sheet.label(header.at(), core_name(core), size=SIZE, colour=on_owner(core), bold=True)
        if tree is None:
            idle = Text("× no chunks", "× 没有归约段")
            sheet.label(column.at(0.5, 0).moved(down=_TOP - 8), idle, size=SIZE, colour="muted", role="idle")
            if self.merge.uses_workspace:
                unwritten = self._box(column.at()._replace(y=bottom), "?", "bad_soft", steps[-1], role="unwritten")
                self.roots.append((unwritten, "?"))
            return
        nodes = list(tree.in_order())
        tips = [node for node in nodes if not node.children]
        pitch = column.width / len(tips)
        areas: dict[Node, Area] = {}
        for order, node in enumerate(nodes):  # the cores work side by side, so their steps coincide
            step = steps[min(order, len(steps) - 1)]
            if node.children:
                x = sum(areas[child].at().x for child in node.children) / len(node.children)
            else:
                x = column.x + (tips.index(node) + 0.5) * pitch
            centre = Point("tree", x, bottom if node == tree else self.top + _LEVEL * node.height)
            width = min(_WIDE_NODE if self.focus.has_long_values else _NODE_WIDTH, pitch - 4)
            if not self.has_values:
                width = min(_COUNTING_NODE, pitch * (1.5 if node.children else 1) - 4)
            area = areas[node] = self._box(
                centre, self._shown(node.chunks, width), owner_soft(core), step, width, role="node"
            )
            for child in node.children:
                sheet.line(areas[child].at(0.5, 1), area.at(0.5, 0), stroke="muted")
                self._send(step, areas[child], area, self._text(child.chunks))
            if not node.children:
                self._send(step, header._replace(x=area.x, width=area.width), area, "")
            for row, span in enumerate(() if node.children else node.chunks):
                wordings = [f"{'+ ' * row}#{name}" for name in (span_text(span), f"{span.start}:…", "…")]
                name, above = first_that_fits(wordings, pitch - 2, 9), _NAME_ROW * (len(node.chunks) - 1 - row)
                sheet.label(
                    centre.moved(down=-8 - above), name, size=min(10, fitting_size(name, pitch + 1)), role="chunk"
                )
            if core == self.core:
                sheet.glide(
                    "node", area.grown(2), stroke="accent", weight=2.5, radius=5, steps=only(step), role="current"
                )
            self._link(core, node, area)
        self.roots.append((areas[tree], self._text(tree.chunks)))

    def _link(self, core: int, node: Node, area: Area) -> None:
        prefix = f"tile{self.focus.slab},"
        drawn = [name for name in self.sheet.lights if name.startswith(prefix)]
        lights = [name for name in drawn if any(int(name.removeprefix(prefix)) in span for span in node.chunks)]
        for name in () if node.children else lights:
            self.sheet.light(name, (*self.sheet.lights[name], area))
        text = Text(f"core {core}, chunks ", f"核 {core}，归约段 ") + _names(node)
        self.sheet.spot(area, text + f": {self._text(node.chunks)}" if self.has_values else text, lights)

    def _draw_gap(self, column: Area, cores: range, bottom: float, step: int) -> None:
        more = Text(counted(len(cores), "more core"), f"另有 {len(cores)} 个核")
        self.sheet.label(column.at(0.5, 0).moved(down=10), more, size=SIZE, colour="muted")
        chunks = (range(self.slabs.run_of(cores[0]).start, self.slabs.run_of(cores[-1]).stop),)
        width = _WIDE_NODE if self.has_values else _COUNTING_NODE
        area = self._box(column.at()._replace(y=bottom), self._shown(chunks, width), "cell", step, width)
        self.roots.append((area, self._text(chunks)))

    def _draw_merge(self, top: float) -> tuple[int, float]:
        sheet, focus, groups = self.sheet, self.focus, self.slabs.groups
        if self.merge.uses_workspace:
            stored = sheet.step(words.STORES_PARTIALS, f"workspace: [{groups}, {prod(self.slabs.kept.sizes)}]")
            for area, _ in self.roots:
                sheet.rect(area.grown(2), stroke="accent", weight=2.5, radius=5, steps=only(stored))
            barrier = Point("tree", 3, top - 22)
            sheet.line(barrier, barrier._replace(x=self.width - 3), stroke="warm", weight=2.5, role="barrier")
            name = Text("barrier", "全核同步")
            sheet.label(barrier.moved(down=11), name, size=SIZE, colour="warm", anchor="start")
        written = sheet.step(self.merge.caption.format(core=self.core, name=focus.name, groups=groups), self.equation())
        total = f"{focus.output} = {self._result()}" if self.has_values else focus.output
        middle = self.roots[0][0].at().x if groups == 1 else self.width / 2
        width = min(max(130, text_width(total, SIZE) + 12), 280)
        result = self._box(
            Point("tree", middle, top - 14 * (groups == 1)), total, "good_soft", written, width, role="result"
        )
        for place, (area, text) in enumerate(self.roots, 1):
            end = result.at(place / (len(self.roots) + 1), 0)
            sheet.line(area.at(0.5, 1), end, arrow=True, dashed=self.merge == words.ATOMIC, steps=since(written))
            self._send(written, area, result._replace(x=result.at().x - area.width / 2, width=area.width), text)
        how = self.merge.label
        sheet.label(result.at(1).moved(8), how, size=SIZE, colour="muted", anchor="start", steps=since(written))
        return written, result.y + result.height + 3

    def _result(self) -> str:
        result = self.focus.result
        return self._text((range(self.slabs.chunks),)) if result is None else number(result)

    def equation(self) -> str:
        """Write the output from the cores' partial results."""
        focus, last_step = self.focus, self.focus.last_step or "{total}"
        if not self.has_values:
            formula, count = last_step.format(total=focus.reduced_term), prod(self.slabs.reduced.sizes)
            return str(words.LONG_RESULT.format(output=focus.output, formula=formula, count=count))
        terms = [text for _, text in self.roots]
        total = focus.joined(terms) if len(terms) > 1 else terms[0]
        if len(terms) > 1 and last_step.startswith("{total} "):
            total = f"({total})"
        working = [last_step.format(total=total)] if len(terms) > 1 or focus.last_step else []
        return " = ".join([focus.output, *working, self._result() + " + ?" * ("?" in terms)])


def _names(node: Node) -> Text:
    return joined(Text(", ", "、"), (f"#{span_text(span)}" for span in node.chunks))
