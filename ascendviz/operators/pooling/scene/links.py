"""What lights up, and what is said, when the pointer is on a cell of a pooling animation."""

from collections.abc import Mapping

from ascendviz.core.case import Case
from ascendviz.core.text import Text, as_text
from ascendviz.operators.planning import plan_of
from ascendviz.operators.pooling.scene.cell_grid import CellGrid
from ascendviz.operators.pooling.scene.crop import Place, places
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, number_text
from ascendviz.operators.pooling.scene.words import sum_text
from ascendviz.scenes.tile_words import tile_name


def link(case: Case, values: CropValues, grids: Mapping[str, CellGrid], source: str, main: str) -> dict[Place, int]:
    """Put a spot on every cell, and return those of the `main` tensor."""
    crop, sheet, is_forward = values.crop, grids[source].sheet, values.grad is None
    plan = None if is_forward else plan_of(case)
    images = {name: grid for name, grid in grids.items() if name in (source, main)}
    pooled = {name: grid for name, grid in grids.items() if name not in images}

    def owner(cell: Place | None) -> Text | str:
        return "" if plan is None or cell is None else " · " + tile_name(plan.owner(crop.index(cell)))

    for result in values.results:
        window = result.window
        entries = sheet.light(f"entry {window}", (area for grid in pooled.values() for area in grid.cell(window)))
        reach = sheet.light(f"window {window}", grids[source].areas(*crop.reach(window)))
        winner = [f"cell {result.winner}"] if grids[source].cell(result.winner) else []
        for name, grid in pooled.items():
            line = _window_line(values, name, result, main) + owner(result.winner)
            sheet.spot(grid.cell(window)[0], line, [entries, reach, *winner])

    spots = {}
    for cell in places(*crop.inside):
        twins = sheet.light(f"cell {cell}", (area for grid in images.values() for area in grid.cell(cell)))
        won = [result.window for result in values.arrivals.get(cell, ())]
        for name, grid in images.items():
            # A cell of x belongs to every window over it; a cell of y only hears from those that it won.
            windows = crop.readers(cell) if name == source else won
            lights = [twins, *(f"entry {window}" for window in windows), *(f"window {window}" for window in won)]
            line = _input_line(values, name, cell) if name == source else _sum_line(values, cell)
            key = ",".join(map(str, crop.index(cell))) if name == main else ""
            spot = sheet.spot(grid.cell(cell)[0], line + owner(cell), lights, key=key)
            if name == main:
                spots[cell] = spot
    return spots


def _window_line(values: CropValues, tensor: str, result: WindowResult, main: str) -> Text:
    value = (
        result.code if tensor == "argmax" else number_text(result.gradient if tensor == "grad" else result.best or 0)
    )
    entry = f"{values.crop.name(tensor, result.window)} = {value}"
    if result.winner is None:
        return entry + (
            Text(" · no winner", " · 没有最大值位置") if values.grad is None else Text(" · dropped", " · 已丢弃")
        )
    return as_text(f"{entry} {'←' if values.grad is None else '→'} {values.crop.name(main, result.winner)}")


def _input_line(values: CropValues, tensor: str, cell: Place) -> Text:
    value = f" = {number_text(values.value(cell))}" if values.shows_x else ""
    over, won = len(values.crop.readers(cell)), len(values.arrivals.get(cell, ()))
    wins = Text(" · in {over:#window}, wins {won}", " · 位于 {over} 个窗口中，胜出 {won} 次")
    if not values.crop.is_settled(cell):
        wins = Text(" · in {over:#window} shown, wins {won}", " · 位于 {over} 个所示窗口中，胜出 {won} 次")
    return values.crop.name(tensor, cell) + value + wins.format(over=over, won=won)


def _sum_line(values: CropValues, cell: Place) -> Text:
    arrivals = values.arrivals.get(cell, [])
    line = f"{values.crop.name('y', cell)} = {sum_text(values, arrivals)}"
    if arrivals:
        line += " ← " + ", ".join(values.crop.name("grad", result.window) for result in arrivals[:4])
        line += ", …" * (len(arrivals) > 4)
    if values.crop.is_settled(cell):
        return as_text(line)
    return line + Text(" (from the windows shown)", "（仅计所示窗口）")
