"""A corner of one tile in UB, value by value: each input in the tile's shape, and the result."""

from collections.abc import Sequence
from math import prod
from operator import mul
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import extent, ravel, unravel
from ascendviz.core.boxes import Box
from ascendviz.core.dtypes import value_range
from ascendviz.core.text import Text
from ascendviz.operators.broadcast.graphs import scalar_inputs
from ascendviz.operators.broadcast.scene import words
from ascendviz.operators.broadcast.scene.tensors import Tensors
from ascendviz.operators.frameworks.maths import Maths, converted, number_text, value_at
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area

_ROWS, _CELL_WIDTH, _CELL_HEIGHT, _HEAD, _SIZE = 3, 36, 20, 18, 11
_DOTS = 8
_USUAL = (-9, 9)


class Corner(NamedTuple):
    """Some rows and columns of a tile. A row is an index of all fused axes but the last."""

    rows: list[tuple[int, ...]]
    columns: range


class Cells:
    """With stretching in UB, the boxes as they are loaded lie above the buffers that have the tile's shape."""

    def __init__(self, tensors: Tensors) -> None:
        self.sheet, self.tensors, self.kernel = tensors.sheet, tensors, tensors.kernel
        self.member, (*earlier, last) = self.kernel.member, self.kernel.cut.tile_shape
        self.rows, self.columns = min(_ROWS, prod(earlier)), min(last, int((tensors.width - _DOTS) // _CELL_WIDTH))
        self.is_cut = self.rows < prod(earlier), self.columns < last
        self.storey = _HEAD + self.rows * _CELL_HEIGHT + 6 + _DOTS * self.is_cut[0]

    def draw_panel(self) -> None:
        sheet, kernel = self.sheet, self.kernel
        for name in self.tensors.names:
            if name in scalar_inputs(self.member):
                self._heading(name, words.AS_NUMBER.format(name=name))
                continue
            self._heading(name, f"{name} {shape_text(kernel.cut.tile_shape)}")
            sheet.rect(frame := self.frame(name), "faint", "grid")
            for is_cut, point, dots in zip(self.is_cut, (frame.at(0.5, 1), frame.at(1)), "⋮⋯", strict=True):
                if is_cut:
                    sheet.label(
                        point.moved(_DOTS * (dots == "⋯"), _DOTS * (dots == "⋮")), dots, colour="muted", size=_SIZE
                    )
            if kernel.in_ub and name != self.member.output:
                self._heading(name, words.AS_LOADED.format(name=name), is_small=True)
                sheet.rect(frame._replace(y=_HEAD), "faint", "grid")
        values = words.OWN_VALUES if all(t.value for t in kernel.case.inputs.values()) else words.SAMPLE_VALUES
        note = words.UB_NOTE.format(part=words.PART_OF_TILE if any(self.is_cut) else words.WHOLE_TILE, values=values)
        sheet.panel("ub", words.UB, sheet.width, self.storey * (1 + kernel.in_ub), note, new_row=True)

    def _heading(self, name: str, text: Text | str, *, is_small: bool = False) -> None:
        self.tensors.heading(self._cell(name, 0, 0, is_small=is_small).at(0, 0), name, text)

    def _cell(self, name: str, row: int, column: int, *, is_small: bool = False) -> Area:
        top = _HEAD + self.storey * (self.kernel.in_ub and not is_small)
        left = self.tensors.left(self.tensors.names.index(name))
        return Area("ub", left + column * _CELL_WIDTH, top + row * _CELL_HEIGHT, _CELL_WIDTH, _CELL_HEIGHT)

    def frame(self, name: str) -> Area:
        return self._cell(name, 0, 0)._replace(width=self.columns * _CELL_WIDTH, height=self.rows * _CELL_HEIGHT)

    def corner(self, block: Box, around: Sequence[int]) -> Corner:
        """Return the corner that starts at an index of the fused axes, or as near to it as the tile allows."""
        *earlier, last = block
        sizes = [extent(span) for span in earlier]
        row = ravel([place - span.start for place, span in zip(around, earlier, strict=False)], sizes)
        rows = range(prod(sizes))[max(0, min(row, prod(sizes) - self.rows)) :][: self.rows]
        columns = last[max(0, min(around[-1] - last.start, extent(last) - self.columns)) :][: self.columns]
        return Corner([tuple(map(range.__getitem__, earlier, unravel(row, sizes))) for row in rows], columns)

    def _offsets(self, name: str, corner: Corner) -> tuple[list[int], list[int]]:
        """Return what each row and each column adds to an input's flat index."""
        *strides, step = self.kernel.fused.strides_of(name)
        return [sum(map(mul, row, strides)) for row in corner.rows], [column * step for column in corner.columns]

    def value(self, name: str, flat: int) -> float:
        """Take the case's own value where it has one, and else make up a small whole number."""
        tensor = self.kernel.case.inputs[name]
        if tensor.value:
            return converted(tensor.value[flat], tensor.dtype)
        (low, high), (least, most) = self.member.domain.get(name, _USUAL), value_range(tensor.dtype)
        choices = range(int(max(low, least)), int(min(high, most)) + 1)
        mixed = (flat + 1) * (flat + 8 * self.member.inputs.index(name) + 14) % 101 + flat // 2
        return converted(choices[mixed % len(choices)], tensor.dtype)

    def inputs_at(self, index: Sequence[int]) -> dict[str, float]:
        strides = {name: self.kernel.fused.strides_of(name) for name in self.tensors.names[:-1]}
        return {name: self.value(name, sum(map(mul, index, steps))) for name, steps in strides.items()}

    def result(self, inputs: dict[str, float]) -> float:
        graph = self.kernel.graph
        return value_at(self.member, Maths(graph.dtypes[0], graph.out_dtype), inputs, self.kernel.case.attrs)

    def draw_loaded(self, name: str, corner: Corner, steps: range, source: Area | None) -> None:
        """Draw an input's box before the vector unit stretches it."""
        rows, columns = (list(dict.fromkeys(offsets)) for offsets in self._offsets(name, corner))
        for row, above in enumerate(rows):
            for column, before in enumerate(columns):
                area = self._cell(name, row, column, is_small=True)
                self._write(area, self.value(name, above + before), "cell", source, steps=steps, arrival=0.4)

    def draw_input(self, name: str, corner: Corner, steps: range, source: Area | None, **timing: float) -> None:
        """Draw an input in the tile's shape. With a `source` in GM it arrives from there, or from its loaded box."""
        rows, columns = self._offsets(name, corner)
        if name in scalar_inputs(self.member):
            rows, columns = rows[:1], columns[:1]
        small_rows, small_columns = list(dict.fromkeys(rows)), list(dict.fromkeys(columns))
        for row, above in enumerate(rows):
            for column, before in enumerate(columns):
                if source and self.kernel.in_ub:
                    source = self._cell(name, small_rows.index(above), small_columns.index(before), is_small=True)
                is_repeat = above in rows[:row] or before in columns[:column]
                area, fill = self._cell(name, row, column), "accent_soft" if is_repeat else "cell"
                self._write(area, self.value(name, above + before), fill, source, steps=steps, role=name, **timing)

    def draw_result(self, corner: Corner, steps: range, delay: float) -> None:
        name = self.member.output
        for row, index in enumerate(corner.rows):
            for column, place in enumerate(corner.columns):
                value = self.result(self.inputs_at((*index, place)))
                self._write(
                    self._cell(name, row, column), value, "good_soft", None, steps=steps, role=name, delay=delay
                )

    def _write(self, area: Area, value: float, fill: str, source: Area | None, **style: Any) -> None:
        choices = (
            number_text(value, 3),
            number_text(float(value), 2),
            number_text(float(value), 1),
            "≈0" if abs(value) < 1 else "…",
        )
        self.sheet.rect(area, fill, "grid", source=source, on_top=True, **style)
        self.sheet.label(
            area.at(),
            first_that_fits(choices, area.width - 3, _SIZE),
            size=_SIZE,
            source=source and source.at(),
            **style,
        )
