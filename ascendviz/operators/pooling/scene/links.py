"""What lights up, and what is said, when the pointer is on a cell of a pooling animation."""

from collections.abc import Mapping

from ascendviz.core.case import Case
from ascendviz.core.text import Text, as_text, counted
from ascendviz.operators.planning import plan_of
from ascendviz.operators.pooling.scene.cell_grid import Board
from ascendviz.operators.pooling.scene.crop import Place, places
from ascendviz.operators.pooling.scene.values import Story, Visit, number_text
from ascendviz.operators.pooling.scene.words import sum_text
from ascendviz.scenes.tile_words import tile_name


def link(case: Case, story: Story, boards: Mapping[str, Board], source: str, main: str) -> dict[Place, int]:
    """Put a spot on every cell, and return those of the `main` tensor."""
    part, sheet, is_forward = story.part, boards[source].sheet, story.grad is None
    plan = None if is_forward else plan_of(case)
    images = {name: board for name, board in boards.items() if name in (source, main)}
    pooled = {name: board for name, board in boards.items() if name not in images}

    def owner(cell: Place | None) -> Text | str:
        return "" if plan is None or cell is None else " · " + tile_name(plan.owner(part.index(cell)))

    for visit in story.visits:
        window = visit.window
        entries = sheet.light(f"entry {window}", (area for board in pooled.values() for area in board.cell(window)))
        reach = sheet.light(f"window {window}", boards[source].areas(*part.reach(window)))
        winner = [f"cell {visit.winner}"] if boards[source].cell(visit.winner) else []
        for name, board in pooled.items():
            line = _window_line(story, name, visit, main) + owner(visit.winner)
            sheet.spot(board.cell(window)[0], line, [entries, reach, *winner])

    spots = {}
    for cell in places(*part.inside):
        twins = sheet.light(f"cell {cell}", (area for board in images.values() for area in board.cell(cell)))
        won = [visit.window for visit in story.arrivals.get(cell, ())]
        for name, board in images.items():
            # A cell of x belongs to every window over it; a cell of y only hears from those that it won.
            windows = part.played_over(cell) if name == source else won
            lights = [twins, *(f"entry {window}" for window in windows), *(f"window {window}" for window in won)]
            line = _input_line(story, name, cell) if name == source else _sum_line(story, cell)
            key = ",".join(map(str, part.index(cell))) if name == main else ""
            spot = sheet.spot(board.cell(cell)[0], line + owner(cell), lights, key=key)
            if name == main:
                spots[cell] = spot
    return spots


def _window_line(story: Story, tensor: str, visit: Visit, main: str) -> Text:
    value = visit.code if tensor == "argmax" else number_text(visit.gradient if tensor == "grad" else visit.best or 0)
    entry = f"{story.part.name(tensor, visit.window)} = {value}"
    if visit.winner is None:
        return entry + (
            Text(" · no winner", " · 没有最大值位置") if story.grad is None else Text(" · dropped", " · 已丢弃")
        )
    return as_text(f"{entry} {'←' if story.grad is None else '→'} {story.part.name(main, visit.winner)}")


def _input_line(story: Story, tensor: str, cell: Place) -> Text:
    value = f" = {number_text(story.value(cell))}" if story.shows_x else ""
    over, won = len(story.part.played_over(cell)), len(story.arrivals.get(cell, ()))
    shown = Text("", "") if story.part.is_settled(cell) else Text(" shown", "所示")
    wins = Text(
        f" · in {counted(over, 'window')}{shown.en}, wins {won}", f" · 位于 {over} 个{shown.zh}窗口中，胜出 {won} 次"
    )
    return story.part.name(tensor, cell) + value + wins


def _sum_line(story: Story, cell: Place) -> Text:
    arrivals = story.arrivals.get(cell, [])
    line = f"{story.part.name('y', cell)} = {sum_text(story, arrivals)}"
    if arrivals:
        line += " ← " + ", ".join(story.part.name("grad", visit.window) for visit in arrivals[:4])
        line += ", …" * (len(arrivals) > 4)
    if story.part.is_settled(cell):
        return as_text(line)
    return line + Text(" (from the windows shown)", "（仅计所示窗口）")
