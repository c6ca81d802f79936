"""The tensors in GM, side by side, and how often each is read."""

from math import prod

from ascendviz.core.arithmetic import extent, ravel
from ascendviz.core.boxes import Box, corner, flat_boxes, volume
from ascendviz.core.text import Text
from ascendviz.operators.broadcast.ascend950.kernel import Kernel
from ascendviz.operators.broadcast.graphs import loaded_inputs
from ascendviz.operators.broadcast.scene import words
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet, since

_HEAD, _TALLEST, _CELL, _THINNEST, _SIZE = 18, 128, 16, 3, 11
_MOST_CORES, MOST_OUTLINED = 128, 48
_ROW = 22


class Tensors:
    """Each is a matrix whose columns are its last fused axis, and has a column of the picture to itself."""

    def __init__(self, sheet: Sheet, kernel: Kernel, names: list[str]) -> None:
        self.sheet, self.kernel, self.names, self.gap = sheet, kernel, names, 8 if sheet.is_narrow else 24
        self.width = (sheet.width - 4 - self.gap * (len(names) - 1)) / len(names)
        rows, columns = self._matrix(kernel.member.output)
        self.height = min(_TALLEST, max(24, rows * _CELL))
        self.frames = {}
        for place, name in enumerate(names):
            own_rows, own_columns = self._matrix(name)
            width = self.width if own_columns == columns else max(10, min(_CELL, self.width / columns))
            height = max(self.height * own_rows / rows, min(self.height / 3, _THINNEST * own_rows), 10)
            self.frames[name] = Area("gm", self.left(place), _HEAD, width, height)

    def left(self, place: int) -> float:
        return 2 + place * (self.width + self.gap)

    def _matrix(self, name: str) -> tuple[int, int]:
        *earlier, last = self.kernel.fused.dims_of(name)
        return prod(earlier), last

    def run_of(self, name: str, block: Box) -> range:
        """Return the flat elements of a tensor that a block uses, which always follow one another."""
        dims = self.kernel.fused.dims_of(name)
        box = tuple(span if size > 1 else range(1) for span, size in zip(block, dims, strict=True))
        start = ravel(corner(box), dims)
        return range(start, start + volume(box))

    def areas(self, name: str, run: range, thinnest: float = 0) -> list[Area]:
        frame, (rows, columns), areas = self.frames[name], self._matrix(name), []
        for down, across in flat_boxes((rows, columns), run):
            x, width = _stretch(across, columns, frame.width, thinnest)
            y, height = _stretch(down, rows, frame.height, thinnest)
            areas.append(Area("gm", frame.x + x, frame.y + y, width, height))
        return areas

    def box(self, name: str, block: Box) -> Area:
        """A block takes whole rows, or a part of one."""
        return self.areas(name, self.run_of(name, block), _THINNEST)[0]

    def heading(self, top_left: Point, name: str, text: Text | str) -> None:
        """Write over a tensor's column, or give only as much of its name as fits."""
        fitting = first_that_fits((str(text), name, f"…{name.rpartition('_')[2][-5:]}"), self.width / 1.05, _SIZE)
        self.sheet.label(top_left.moved(down=-10), fitting, size=_SIZE, anchor="start", bold=True)

    def draw(self, dealing: int) -> None:
        sheet, cut, output = self.sheet, self.kernel.cut, self.kernel.member.output
        digit = _SIZE if sheet.is_narrow else 9
        for name, frame in self.frames.items():
            self.heading(frame.at(0, 0), name, f"{name} {shape_text(self.kernel.fused.dims_of(name))}")
            if (frame.width, frame.height) != (self.width, self.height):
                sheet.rect(frame._replace(width=self.width, height=self.height), stroke="grid", dashed=True)
            sheet.rect(frame, "cell", "muted")
        grid, palette = cut.grid(), Palette.of(range(cut.busy))
        for core in range(cut.busy if cut.busy <= _MOST_CORES else 0):
            first, last = (self.run_of(output, grid.block(cut.run(core)[end])) for end in (0, -1))
            areas = self.areas(output, range(first.start, last.stop))
            for area in areas:
                sheet.rect(area, palette.soft(core), steps=since(dealing), role="share")
            if cut.tiles <= MOST_OUTLINED:
                areas = [self.areas(output, self.run_of(output, grid.block(tile)))[0] for tile in cut.run(core)]
                for area in areas:
                    sheet.rect(area, stroke="seam", weight=0.8, steps=since(dealing), role="tile")
            for area in areas:
                if area.height > digit and area.width >= text_width(str(core), digit) + 3:
                    sheet.label(area.at(), str(core), size=digit, steps=since(dealing))
        sheet.panel("gm", words.GM, sheet.width, _HEAD + self.height + 3, words.GM_NOTE, new_row=True)


def _stretch(span: range, size: int, pixels: float, thinnest: float) -> tuple[float, float]:
    length = max(thinnest, pixels * extent(span) / size)
    return min(pixels * span.start / size, pixels - length), length


def draw_reads(sheet: Sheet, kernel: Kernel) -> Area:
    """Draw a bar for each loaded input, as long as the elements that are read of it, and return their frame."""
    names = [name for name in kernel.member.inputs if name in loaded_inputs(kernel.member)]
    reads = {name: kernel.elements_read(name) for name in names}
    left = 14 + max(text_width(name, _SIZE) for name in names) * 1.1
    longest = min(160, sheet.width - left - 110)
    right = left + longest + 6
    for row, (name, read) in enumerate(reads.items()):
        size = kernel.case.inputs[name].size
        bar = Area("reads", left, 6 + row * _ROW, max(2, longest * read / max(reads.values())), _ROW - 6)
        sheet.label(Point("reads", left - 6, bar.at().y), name, size=_SIZE, anchor="end", bold=True)
        sheet.rect(bar, "warm_soft" if read > size else "cell", "muted", role="read")
        if read <= size * bar.width / _THINNEST:
            for start in range(size, read, size):
                sheet.line(bar.at(start / read, 0), bar.at(start / read, 1), stroke="muted")
        text = words.READ_TIMES.format(times=kernel.times_read(name)) if read > size else words.READ_ONCE
        sheet.label(bar.at(1).moved(6), text, size=_SIZE, anchor="start", bold=read > size, role="times")
        facts = {"size": size, "read": read, "loads": kernel.load_count(name), "tiles": kernel.cut.tiles}
        right = max(right, bar.x + bar.width + 12 + text_width(str(text), _SIZE) * 1.1)
        sheet.spot(bar._replace(width=longest), words.READ_LINE.format(name=name, **facts))
    frame = Area("reads", 1, 1, right, len(names) * _ROW + 4)
    sheet.panel("reads", words.READS, right + 2, frame.height + 2, words.READS_NOTE)
    return frame
