"""A profile as HTML, which js/report.js brings to life: alike in a notebook, a saved page and the site."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from html import escape
from importlib.resources import files

from ascendviz.bundles import bundle
from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text, language
from ascendviz.files.characters import printable
from ascendviz.operators.short_form import python_line
from ascendviz.profiles import listing, words
from ascendviz.profiles.chart import chart
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking, time_of
from ascendviz.render import player
from ascendviz.render.theme import PALETTES
from ascendviz.render.view import packed, show

MOST_ROWS = 500
MOST_PICTURES = 12
_MOST_COLLECTIVES = 50
_NUMERIC = ("rank", "calls", "time", "share", "each", "blocks", "idle")
_STATIC = Text(
    "This kernel is static: it may have been compiled for its shape, with another split.",
    "该 kernel 是静态的：它可能是针对此形状编译的，切分方式可能不同。",
)
_HINT = Text(
    "Click a bar or a row to open that layer, and a heading to sort.", "点击条形或表格行可打开该层，点击表头可排序。"
)
_INFERRED = Text(
    "It is inferred; {chip} stands for any variant with these cores.", "芯片是推断的；{chip} 代表核数相同的任一型号。"
)
Extra = Callable[[Layer], str]


@cache
def stylesheet() -> str:
    return files(__package__).joinpath("report.css").read_text("utf-8")


def _safe(text: object) -> str:
    return escape(printable(text))


def summary(ranking: Ranking) -> str:
    """The name, the totals, what stands out, and the notes."""
    groups = (words.COMPUTING, ranking.layers), (words.COMMUNICATING, ranking.communication)
    totals = [(title, words.duration(time_of(layers)), words.extent(layers)) for title, layers in groups if layers]
    if planned := [layer for layer in ranking.layers if layer.plan]:
        share = Text("{share:.0%} of the computing time", "占计算耗时的 {share:.0%}").format(
            share=sum(p.share for p in planned)
        )
        totals.append((Text("Layers with a plan", "有切分的层"), f"{len(planned):,}", share))
    cards = "".join(
        f"<div><span>{title}</span> <b>{figure}</b> <span>{note}</span></div>" for title, figure, note in totals
    )
    findings = "".join(f"<li>{_safe(finding)}</li>" for finding in words.findings(ranking))
    remarks = "".join(f"<p>{escape(remark)}</p>" for remark in listing.remarks(ranking))
    return (
        f'<header><p class="av-profile-source"><b>{_safe(ranking.name)}</b> '
        f"<span>{_safe(words.origin(ranking))}</span></p>"
        f'<div class="av-overview"><div class="av-totals">{cards}</div><ul>{findings}</ul></div>'
        + f'<div class="av-remarks">{remarks}</div>' * bool(remarks)
        + "</header>"
    )


def tables(ranking: Ranking, extra: Extra = lambda _: "") -> str:
    """The communication, the layers, and each layer's details, which end in `extra`."""
    parts = []
    if ranking.communication:
        parts += [
            f'<details class="av-communication"{" open" * (not ranking.layers)}><summary><b>{words.COMMUNICATING}</b> '
            f"{words.duration(time_of(ranking.communication))} <span>{words.WAITING}{words.repeats(ranking)}</span>"
            f"</summary>{_table(ranking.communication, _MOST_COLLECTIVES)}</details>"
        ]
    if layers := ranking.layers:
        find = Text("Filter by name or shape", "按名称或形状筛选")
        mark = f"{words.GUESS_MARK} " * any(layer.guessed for layer in layers[:MOST_ROWS])
        parts += [
            f'<div class="av-profile-caption"><b>{words.COMPUTING}</b> <span>{_HINT}</span>'
            f'<input class="av-filter" type="search" placeholder="{find}" aria-label="{find}"></div>',
            _table(layers, MOST_ROWS),
            f'<p class="av-profile-small">{mark}{words.DEVICE_TIME}</p>',
            *(_details(layer, extra(layer)) for layer in layers[:MOST_ROWS]),
        ]
    return "".join(parts)


def _table(layers: Sequence[Layer], most: int) -> str:
    rows = [words.cells(layer) for layer in layers[:most]]
    columns = words.filled_columns(rows)
    head = "".join(
        f'<th class="av-column-{name}"'
        + ' aria-sort="ascending"' * (name == "rank")
        + f"><button>{words.HEADINGS[name]}</button></th>"
        for name in columns
    )
    body = "".join(_row(layer, row, columns, layers[0]) for layer, row in zip(layers, rows, strict=False))
    rest = f'<p class="av-profile-small">{words.left_out(layers[most:])}</p>' * (len(layers) > most)
    table = f'<table class="av-layers"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="av-profile-scroll">{table}</div>{rest}'


def _row(layer: Layer, cells: dict[str, str], columns: Sequence[str], longest: Layer) -> str:
    numbers = (
        *(layer.rank, layer.calls, layer.duration_us, layer.duration_us, layer.duration_us / layer.calls),
        *(layer.blocks[0] if layer.blocks else -1, -1 if layer.idle_share is None else layer.idle_share),
    )
    orders = {name: f' data-order="{number}"' for name, number in zip(_NUMERIC, numbers, strict=True)}
    shown = {name: escape(text) for name, text in cells.items()}
    shown["layer"] = f"<b>{shown['layer']}</b> <span>{escape(words.shortened(words.shapes(layer), 56))}</span>"
    shown["share"] = f'<i style="width:{40 * layer.share / (longest.share or 1):.0f}px"></i>{shown["share"]}'
    shown["idle"] = f"<em>{shown['idle']}</em>" if layer.idle_share else shown["idle"]
    shown["plan"] = f"<b>{shown['plan']}</b>" if layer.planned_blocks else shown["plan"]
    row = "".join(f'<td class="av-column-{name}"{orders.get(name, "")}>{shown[name]}</td>' for name in columns)
    return f"<tr>{row}</tr>" if layer.is_communication else f'<tr data-rank="{layer.rank}" tabindex="0">{row}</tr>'


def _details(layer: Layer, extra: str) -> str:
    facts = "".join(f"<dt>{term}</dt><dd>{_safe(fact)}</dd>" for term, fact in _facts(layer) if fact)
    title = f"#{layer.rank} {_safe(layer.title)}"
    return (
        f'<section class="av-profile-details{" av-planned" * bool(layer.plan)}" data-rank="{layer.rank}" hidden>'
        f"<b>{title}</b><dl>{facts}</dl>{extra}</section>"
    )


def _facts(layer: Layer) -> Iterator[tuple[Text, object]]:
    cells = words.cells(layer)
    mixed = Text("with {blocks:#vector block}", "另有 {blocks} 个 Vector block").format(blocks=layer.mix_blocks)
    recorded = [
        f"{cells['calls']} × {cells['each']}",
        cells["blocks"],
        mixed if layer.mix_blocks else "",
        cells["pipe"],
    ]
    yield Text("Kernel", "Kernel"), layer.name if layer.name != layer.title else ""
    yield Text("Inputs", "输入"), words.tensors_in_full(layer.inputs)
    yield Text("Outputs", "输出"), words.tensors_in_full(layer.outputs)
    yield Text("Recorded", "实测"), " · ".join(map(str, filter(None, recorded)))
    yield Text("No plan", "没有切分"), layer.why_no_plan
    if plan := layer.plan:
        verdict = f"{plan.template} · tiling key {plan.tiling_key} · blockDim {plan.block_dim} · {plan.describe_chip()}"
        yield Text("Plan", "切分"), f"{layer.plan_label} · {verdict}" if layer.plan_label else verdict
        is_inferred = layer.chip and layer.chip.inferred_from and layer.chip.platform is plan.case.platform
        yield Text("Chip", "芯片"), _INFERRED.format(chip=plan.case.platform.chip) if is_inferred else ""
        yield Text("Guessed", "猜测值"), words.guesses(layer)
        yield Text("Note", "说明"), _STATIC if layer.is_static and layer.planned_blocks else ""
        yield Text("Python", "Python"), python_line(plan.case, "explore")


def section(name: str, content: str) -> str:
    """Parts with one `name` belong together, though a notebook shows them as separate outputs."""
    return f'<div class="av-profile av-themed tex2jax_ignore" lang="{language()}" data-profile="{name}">{content}</div>'


def report(ranking: Ranking, extra: Extra) -> str:
    figure = escape(json.dumps(chart(ranking, "av-profile")))
    drawing = f'<div class="av-profile-wide"><div class="av-profile-chart" data-figure="{figure}"></div></div>'
    return section("av-profile", summary(ranking) + drawing + tables(ranking, extra))


def script() -> str:
    """All that `report` needs: plotly, the player, and the table's own script."""
    plotly = files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8")
    return ";\n".join([plotly, bundle("view"), bundle("profile")])


def document(ranking: Ranking) -> str:
    """A page of its own, with the tiles of the longest planned layers. `script` goes after it."""
    drawn = [layer for layer in ranking.layers[:MOST_ROWS] if layer.plan][:MOST_PICTURES]

    def picture(layer: Layer) -> str:
        with suppress(CaseError):
            if layer.case and layer in drawn:
                return f'<div class="av-view">{packed(show(layer.case)._markup())}</div>'
        return ""

    light, dark = (PALETTES[name]["paper"] for name in ("light", "dark"))
    return (
        f'<!doctype html><html lang="{language()}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{_safe(ranking.name)}</title><style>{player.stylesheet()}{stylesheet()}html{{color-scheme:light dark;"
        f"background:light-dark({light},{dark})}}main{{max-width:1200px;margin:24px auto;padding:0 8px}}</style>"
        f'<body class="av-auto"><main>{report(ranking, picture)}</main>'
    )
