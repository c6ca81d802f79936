"""One channel's way from chunks to its sum: each core's tree, then the merge."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import span_text
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted
from ascendviz.operators.bn_training_reduce.order import leaf_count
from ascendviz.operators.bn_training_reduce.scene_panels import SIZE, fitting_size
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.story import Story, elided, number
from ascendviz.operators.bn_training_reduce.templates import DETERMINISTIC_BIT
from ascendviz.operators.bn_training_reduce.tree import Node, summation_tree
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point, on_owner, owner, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import compact

_TIPS, _MAX_COLUMNS = 12, 5
_TOP, _LEVEL, _NODE_WIDTH, _NODE_HEIGHT = 38, 35, 48, 21
_WIDE_NODE, _COUNTING_NODE = 72, 104
_NAME_ROW = 11


@dataclass
class Forest:
    """Draws the trees of the cores that share the story's channel. `mark` points at chunks in the other panels."""

    sheet: Sheet
    story: Story
    plan: Plan
    schedule: ChunkSchedule
    mark: Callable[[tuple[range, ...], int], None]
    roots: list[tuple[Area, str]] = field(default_factory=list)
    top: float = _TOP  # of the trees' tips

    def __post_init__(self) -> None:
        self.slab = self.story.channel // self.schedule.slab
        self.core = self.schedule.core_of(self.slab, self.schedule.chunk_of(self.story.position))
        self.first_core = self.schedule.core_of(self.slab, 0)
        self.width = min(MAX_PANEL_WIDTH, 200 + 120 * max(self.schedule.chunks, self.schedule.groups))
        self.is_ordered = bool(self.plan.tiling_key & DETERMINISTIC_BIT)

    @property
    def merges_unwritten_rows(self) -> bool:
        return self.is_ordered and not self.schedule.run_of(self.first_core + self.schedule.groups - 1)

    def draw(self) -> int:
        """Add the panel and its steps; return the step in which the sum is written."""
        columns = elided(self.schedule.groups, self.core - self.first_core, _MAX_COLUMNS)
        cores = [None if group is None else self.first_core + group for group in columns]
        runs = {core: run for core in cores if core is not None and (run := self.schedule.run_of(core))}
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
        title = Text(f"How channel {self.story.channel} is added up", f"通道 {self.story.channel} 如何求和")
        note = Text("chunks (#) in the order they are read", "归约段（#）按读取顺序排列")
        if not self.story.has_sums:
            note += Text(" · too long for values: a box counts its chunks", " · 元素太多，不显示数值：框内为归约段个数")
        if pairing := self._pairing(runs[self.core]):
            corner = Point("tree", 3, height + 2)
            height += 2 + self.sheet.paragraph(
                corner, pairing, self.width - 6, size=SIZE, colour="muted", role="pairing"
            )
        self.sheet.panel("tree", title, self.width, height, note, new_row=True)
        return written

    def _pairing(self, run: range) -> Text | None:
        """Say why chunks that lie far apart meet first."""
        leaves = leaf_count(extent(run))
        if leaves == 1 or not (pairs := extent(run) - leaves):
            return None
        early, late = (f"#{span_text(span)}" for span in (run[:pairs], run[leaves:]))
        return Text(
            f"To leave a power of two ({leaves:,}) for its tree, core {self.core} pairs chunks up: "
            f"it adds {late} onto {early}, one to one.",
            f"树的叶子数须为 2 的幂，此处为 {leaves:,}：因此核 {self.core} 先配对，把 {late} 逐段加到 {early} 上。",
        )

    def _text(self, chunks: tuple[range, ...]) -> str:
        if not self.story.has_sums:
            return f"{sum(map(extent, chunks)):,}"
        return number(self.story.total(self.story.channel, map(self.schedule.positions_of, chunks)))

    def _shown(self, chunks: tuple[range, ...], width: float) -> str:
        """Return a box's value; or its count of chunks, always with the unit, lest it be read as a sum."""
        if self.story.has_sums:
            return self._text(chunks)
        count = sum(map(extent, chunks))
        exact = str(Text(counted(count, "chunk"), f"{count:,} 段"))
        return first_that_fits([exact], width - 3, 9) or compact(count) + str(Text(" chunks", " 段"))

    def _describe(self, node: Node) -> tuple[Text, Text | str]:
        core, names = self.core, _names(node)
        if not node.children and node.tiles == 1:
            reads = self.schedule.tile(*self.schedule.place_of(self.slab, node.chunks[0].start)).reads
            formula: Text | str = ", ".join(map(str, reads))
            if self.story.has_sums:
                channel, total = self.story.channel, self._text(node.chunks)
                formula += Text(f": channel {channel} adds up to {total}", f"：通道 {channel} 之和为 {total}")
            return Text(f"Core {core} loads chunk {names}.", f"核 {core} 搬入归约段 {names}。"), formula
        if not node.children:
            caption = Text(
                f"Core {core} loads chunks {names} and adds them in a small tree of their own.",
                f"核 {core} 搬入归约段 {names}，用一棵小树把它们相加。",
            )
        elif node.tiles == 2 and len(node.chunks) == 2:
            caption = Text(
                f"Core {core} pairs {names} and adds them element by element, so that the leaves are a power of two.",
                f"核 {core} 把 {names} 逐元素相加：配对之后，叶子数正好是 2 的幂。",
            )
        else:
            caption = Text(
                f"Core {core} adds two finished subtrees, which together hold {names}.",
                f"核 {core} 把两棵已完成的子树相加，它们共含 {names}。",
            )
        terms = " + ".join(self._text(child.chunks) for child in node.children)
        total = f"{terms} = {self._text(node.chunks)}" if terms else self._text(node.chunks)
        return caption, total if self.story.has_sums else total + Text(" chunks", " 个归约段")

    def _box(self, centre: Point, text: str, fill: str, step: int, width: float = _NODE_WIDTH, **style: str) -> Area:
        area = Area("tree", centre.x - width / 2, centre.y, width, _NODE_HEIGHT)
        self.sheet.rect(area, "paper", "grid", radius=4)
        self.sheet.rect(area, fill, "ink", weight=0.8, radius=4, steps=since(step))
        self.sheet.label(area.at(), text, size=fitting_size(text, width), steps=since(step), **style)
        return area

    def _draw_core(self, column: Area, core: int, tree: Node | None, bottom: float, steps: range) -> None:
        sheet, header = self.sheet, column._replace(height=19)
        sheet.rect(column, "faint", "grid", radius=4)
        sheet.rect(header, owner(core), radius=4)
        sheet.label(header.at(), Text(f"core {core}", f"核 {core}"), size=SIZE, colour=on_owner(core), bold=True)
        if tree is None:
            words = Text("× no chunks", "× 没有归约段")
            sheet.label(column.at(0.5, 0).moved(down=_TOP - 8), words, size=SIZE, colour="muted", role="idle")
            if self.is_ordered:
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
            width = min(_NODE_WIDTH if self.story.values is None else _WIDE_NODE, pitch - 4)
            if not self.story.has_sums:
                width = min(_COUNTING_NODE, pitch * (1.5 if node.children else 1) - 4)
            area = areas[node] = self._box(
                centre, self._shown(node.chunks, width), owner_soft(core), step, width, role="node"
            )
            for child in node.children:
                sheet.line(areas[child].at(0.5, 1), area.at(0.5, 0), stroke="muted")
            for row, span in enumerate(() if node.children else node.chunks):
                wordings = [f"{'+ ' * row}#{name}" for name in (span_text(span), f"{span.start}:…", "…")]
                name, above = first_that_fits(wordings, pitch - 2, 9), _NAME_ROW * (len(node.chunks) - 1 - row)
                sheet.label(
                    centre.moved(down=-8 - above), name, size=min(10, fitting_size(name, pitch + 1)), role="chunk"
                )
            if core == self.core:
                sheet.rect(area.grown(2), stroke="accent", weight=2.5, radius=5, steps=only(step), role="current")
            self._link(core, node, area)
        self.roots.append((areas[tree], self._text(tree.chunks)))

    def _link(self, core: int, node: Node, area: Area) -> None:
        prefix = f"tile{self.slab},"
        drawn = [name for name in self.sheet.lights if name.startswith(prefix)]
        lights = [name for name in drawn if any(int(name.removeprefix(prefix)) in span for span in node.chunks)]
        for name in () if node.children else lights:
            self.sheet.light(name, (*self.sheet.lights[name], area))
        words = Text(f"core {core}, chunks ", f"核 {core}，归约段 ") + _names(node)
        self.sheet.spot(area, words + f": {self._text(node.chunks)}" if self.story.has_sums else words, lights)

    def _draw_gap(self, column: Area, cores: range, bottom: float, step: int) -> None:
        words = Text(counted(len(cores), "more core"), f"另有 {len(cores)} 个核")
        self.sheet.label(column.at(0.5, 0).moved(down=10), words, size=SIZE, colour="muted")
        chunks = (range(self.schedule.run_of(cores[0]).start, self.schedule.run_of(cores[-1]).stop),)
        width = _WIDE_NODE if self.story.has_sums else _COUNTING_NODE
        area = self._box(column.at()._replace(y=bottom), self._shown(chunks, width), "cell", step, width)
        self.roots.append((area, self._text(chunks)))

    def _draw_merge(self, top: float) -> tuple[int, float]:
        sheet, story, groups = self.sheet, self.story, self.schedule.groups
        if self.is_ordered:
            rows = f"[{groups}, {story.x.channels}]"
            stored = sheet.step(
                Text(
                    "Each core writes its partial sum to its own row of the workspace, and all wait at a barrier.",
                    "每个核把部分和写入 workspace 中自己的那一行，然后全核同步。",
                ),
                f"workspace: float32 {rows}",
            )
            for area, _ in self.roots:
                sheet.rect(area.grown(2), stroke="accent", weight=2.5, radius=5, steps=only(stored))
            barrier = Point("tree", 3, top - 22)
            sheet.line(barrier, barrier._replace(x=self.width - 3), stroke="warm", weight=2.5, role="barrier")
            words = Text("barrier", "全核同步")
            sheet.label(barrier.moved(down=11), words, size=SIZE, colour="warm", anchor="start")
        how, caption = self._merging()
        written = sheet.step(caption, self.equation())
        total = f"sum[{story.channel}]" + (f" = {number(story.total(story.channel))}" if story.has_sums else "")
        middle = self.roots[0][0].at().x if groups == 1 else self.width / 2
        result = self._box(
            Point("tree", middle, top - 14 * (groups == 1)), total, "good_soft", written, 130, role="result"
        )
        for place, (area, _) in enumerate(self.roots, 1):
            end = result.at(place / (len(self.roots) + 1), 0)
            sheet.line(
                area.at(0.5, 1), end, arrow=True, dashed=groups > 1 and not self.is_ordered, steps=since(written)
            )
        sheet.label(result.at(1).moved(8), how, size=SIZE, colour="muted", anchor="start", steps=since(written))
        return written, result.y + result.height + 3

    def equation(self) -> str:
        """Write the sum from the cores' partial sums."""
        story = self.story
        if not story.has_sums:
            return str(
                f"sum[{story.channel}] = "
                + Text(f"Σ of {story.x.reduced:,} elements", f"{story.x.reduced:,} 个元素之和")
            )
        terms = [text for _, text in self.roots]
        total = number(story.total(story.channel)) + " + ?" * ("?" in terms)
        return " = ".join([f"sum[{story.channel}]", *[" + ".join(terms)] * (len(terms) > 1), total])

    def _merging(self) -> tuple[Text | str, Text]:
        groups = self.schedule.groups
        if groups == 1:
            return "", Text(
                f"Core {self.core} owns the whole channel, so it writes the root of its tree and waits for nobody.",
                f"核 {self.core} 独占整个通道，直接写出树根，无需等待其他核。",
            )
        if not self.is_ordered:
            return Text("atomic adds, in any order", "原子累加，顺序不定"), Text(
                "The cores add their partial sums into the zeroed output atomically, in whatever order they finish.",
                "各核按完成的先后，把部分和原子累加到已清零的输出上。",
            )
        if not any(phase.cores for phase in self.plan.phases[1::2]):
            return Text("skipped in CANN", "CANN 中被跳过"), Text(
                "The rows should now be added, but with so small a UB the kernel skips the merge and writes nothing.",
                "此时本应把各行相加，但 UB 太小，kernel 跳过了合并，什么也没有写出。",
            )
        how = Text("merged in a fixed order", "按固定顺序合并")
        if self.merges_unwritten_rows:
            return how, Text(
                f"One core adds all {groups} rows, also those that idle cores never wrote (marked ?): a quirk.",
                f"由一个核把全部 {groups} 行相加，其中包括空闲核从未写过的行（标为 ?）：这是上游的特殊行为。",
            )
        return how, Text(
            f"One core adds the {groups} rows in a fixed order, so every run gives the same bits.",
            f"由一个核按固定顺序把 {groups} 行相加，因此每次运行的结果逐位相同。",
        )


def _names(node: Node) -> Text:
    names = [f"#{span_text(span)}" for span in node.chunks]
    return Text(", ".join(names), "、".join(names))
