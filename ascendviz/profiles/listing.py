"""A profile as lines for a terminal, and as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

from ascendviz.files.characters import aligned, printable
from ascendviz.profiles import words
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking, describe_problem, time_of

_FLUSH_LEFT = ("layer", "pipe", "plan")


def as_text(ranking: Ranking, top: int) -> str:
    lines = [f"{printable(ranking.name)} · {words.origin(ranking)}", *map(str, words.findings(ranking))]
    for title, layers in ((words.COMPUTING, ranking.layers), (words.COMMUNICATING, ranking.communication)):
        if layers:
            lines += ["", f"{title} · {words.duration(time_of(layers))} · {words.extent(layers)}"]
            lines += [f"{words.WAITING}{words.repeats(ranking)}"] * layers[0].is_communication
            lines += _table(layers[:top])
            lines += [str(words.left_out(layers[top:]))] * (len(layers) > top)
    lines += ["", *[str(words.GUESS_MARK)] * any(layer.guessed for layer in ranking.layers[:top])]
    return "\n".join([*lines, str(words.DEVICE_TIME), *map(printable, ranking.notes)])


def problems(ranking: Ranking) -> list[str]:
    """The first bad rows."""
    first = [printable(describe_problem(problem)) for problem in ranking.problems]
    return first + ["…"] * (ranking.bad_rows > len(first))


def remarks(ranking: Ranking) -> list[str]:
    return [*map(printable, ranking.notes), *problems(ranking)]


def _table(layers: Sequence[Layer]) -> Iterator[str]:
    rows = [words.cells(layer) for layer in layers]
    for row, layer in zip(rows, layers, strict=True):
        row["layer"] = words.shortened(f"{row['layer']} {words.shapes(layer)}".strip(), 52 if layer.has_shapes else 90)
    columns = [
        aligned([[str(words.HEADINGS[name])], *([row[name]] for row in rows)], left=name in _FLUSH_LEFT)
        for name in words.filled_columns(rows)
        if name != "each"
    ]
    return ("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def as_csv(ranking: Ranking) -> str:
    """Every layer, with communication last. It starts with the mark by which a spreadsheet knows UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for number, layer in enumerate([*ranking.layers, *ranking.communication]):
        row = _flat(layer)
        writer.writerows([*[list(row)] * (number == 0), map(_as_cell, row.values())])
    return "\ufeff" + text.getvalue()


def _flat(layer: Layer) -> dict[str, Any]:
    row = layer.to_dict()
    del row["case"]
    return row | {
        "communication": int(layer.is_communication),
        "blocks": layer.blocks[0] if len(layer.blocks) == 1 else list(layer.blocks) or None,
        "inputs": words.tensors_in_full(layer.inputs),
        "outputs": words.tensors_in_full(layer.outputs),
        "guessed": words.guesses(layer),
        "plan": layer.plan and layer.plan.template,
    }


def _as_cell(value: Any) -> Any:
    """A spreadsheet would run a name such as =1+1, and turn 1-2 into a date, unless an apostrophe comes first."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(value)
    return text if not text or text[0].isalpha() or text[0] in "[_" else f"'{text}"
