"""A plan's record, printed as text and as an HTML table."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from ascendviz.core.case import as_json
from ascendviz.core.platform import count_of_cores
from ascendviz.core.text import Text, counted, joined
from ascendviz.core.trace import Decision

if TYPE_CHECKING:
    from ascendviz.core.plan import Plan

STAGES = {
    "shape": Text("What the tiling sees", "切分看到的形状"),
    "template": Text("Why this template", "为什么是这个模板"),
    "tile": Text("Why this tile", "为什么是这个分块"),
    "cores": Text("Why these cores", "为什么是这些核"),
}
CONTINUED = Text(" (continued)", "（续）")
YES, NO = Text("yes", "是"), Text("no", "否")

_STYLE = """
.av-plan{max-width:62rem;font-size:13px;line-height:1.5}
.av-plan h4{font-size:1.15em;margin:.3em 0 .4em!important}
.av-plan summary{font-weight:600;cursor:pointer;padding:.45em 0}
div.av-plan.av-plan table{display:table;width:100%;margin:0 0 .4em;border-collapse:collapse;table-layout:fixed;font-size:1em}
div.av-plan.av-plan tbody tr{background:none}
div.av-plan.av-plan td{text-align:left;vertical-align:top;padding:.3em 1em .3em 0;border-top:1px solid #8884;overflow-wrap:anywhere}
div.av-plan.av-plan td:first-child{width:26%}
.av-plan .av-working{font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.92em;white-space:pre-wrap}
"""  # noqa: E501


class Explanation(str):
    """Plain text that a notebook shows as a table."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


class _Row(NamedTuple):
    topic: Text | str
    working: Text | str = ""
    outcome: Text | str = ""


class _Section(NamedTuple):
    title: Text
    rows: list[_Row]
    is_open: bool = True


def explain(plan: "Plan") -> Explanation:
    title = plan.labelled(f"{plan.case.op}: {plan.describe_kernel()}, blockDim {plan.block_dim}")
    sections = [section for section in _sections(plan) if section.rows]
    explanation = Explanation("\n\n".join([title, *map(_as_text, sections)]))
    tables = "".join(map(_as_html, sections))
    explanation.html = f'<div class="av-plan"><style>{_STYLE}</style><h4>{escape(title)}</h4>{tables}</div>'
    return explanation


def tile_summary(plan: "Plan") -> Text:
    """Say how many tiles there are and how they are shared."""
    counts = [count for count in plan.tile_counts if count]
    if not counts:
        return Text("No tiles: there is nothing to do.", "没有分块：无事可做。")
    total, cores = sum(counts), plan.cores
    each = f"{max(counts):,}" if min(counts) == max(counts) else f"{min(counts):,}–{max(counts):,}"
    named = count_of_cores(cores, plan.core_noun)
    where = f"{len(counts)} of {named.en}" if len(counts) < cores else named.en
    working = "全部" if len(counts) == cores else f"中 {len(counts)} 个在"
    return Text(
        f"{counted(total, 'tile')} on {where}" + (f", {each} on each." if len(counts) > 1 else "."),
        f"共 {total:,} 个分块，{named.zh}{working}工作，每核 {each} 个。",
    )


def _sections(plan: "Plan") -> list[_Section]:
    buffers = [_Row(b.title, f"{b.copies} × {b.bytes:,} B", b.holds) for b in plan.buffers]
    is_all_ub = all(buffer.memory == "UB" for buffer in plan.buffers)
    fields = [_Row(name, str(value)) for name, value in as_json(plan.tiling_data).items()]
    return [
        _Section(Text("In short", "概要"), _summary(plan)),
        _Section(Text("Findings", "值得注意"), [_Row(f.label, outcome=f.message) for f in plan.findings]),
        *_steps(plan),
        _Section(
            Text("The tiling key", "tiling key 的组成"),
            [_Row(f.label, f"+ {f.adds}", f.meaning) for f in plan.key_fields],
            False,
        ),
        _Section(Text("UB buffers", "UB 缓冲区") if is_all_ub else Text("Buffers", "缓冲区"), buffers, False),
        _Section(Text("Tiling data", "tiling data"), fields, False),
    ]


def _steps(plan: "Plan") -> Iterator[_Section]:
    """The steps keep the tiling's order, in which a topic may come up again."""
    seen = set()
    for stage, decisions in groupby(plan.decisions, key=lambda decision: decision.stage):
        title = STAGES[stage] + CONTINUED if stage in seen else STAGES[stage]
        seen.add(stage)
        yield _Section(title, list(map(_decision, decisions)))


def _summary(plan: "Plan") -> list[_Row]:
    def tensors(named: Any) -> str:
        return ", ".join(f"{name} {tensor.dtype} {list(tensor.shape)}" for name, tensor in named.items())

    return [
        _Row(Text("Inputs", "输入"), outcome=tensors(plan.case.inputs)),
        _Row(Text("Outputs", "输出"), outcome=tensors(plan.outputs)),
        _Row(Text("Chip", "芯片"), outcome=plan.describe_chip()),
        _Row(Text("Template", "模板"), outcome=f"{plan.template}" + Text(": ", "：") + plan.kernel.idea),
        _Row(Text("Tiles", "分块"), outcome=tile_summary(plan)),
        _Row("Workspace", outcome=f"{plan.workspace_bytes:,} B"),
        *([_Row(Text("Modelled on", "依据"), outcome=plan.source)] if plan.source else []),
    ]


def _decision(decision: Decision) -> _Row:
    outcome = decision.outcome
    if decision.answer is not None:
        outcome = (Text("Yes. ", "是。") if decision.answer else Text("No. ", "否。")) + outcome
    if decision.rules_out:
        names = joined(Text(", ", "、"), decision.rules_out)
        outcome += Text(" Rules out ", "排除 ") + names + Text(".", "。")
    return _Row(decision.question, decision.working, outcome)


def _as_text(section: _Section) -> str:
    lines = [str(section.title)]
    for topic, working, outcome in section.rows:
        if section.is_open and working:
            lines += [
                f"  {topic}",
                *(f"      {line}" for line in str(working).splitlines()),
                f"      → {outcome}",
            ]
        else:
            lines.append(f"  {topic}: " + "  ".join(str(part) for part in (working, outcome) if part))
    return "\n".join(lines)


def _as_html(section: _Section) -> str:
    def cell(words: Text | str, attributes: str = "") -> str:
        return f"<td{attributes}>{'<br>'.join(escape(str(words)).splitlines())}</td>"

    has_working = any(row.working for row in section.rows)
    has_outcome = any(row.outcome for row in section.rows)
    rows = "".join(
        "<tr>"
        + cell(row.topic)
        + cell(row.working, ' class="av-working"') * has_working
        + cell(row.outcome) * has_outcome
        + "</tr>"
        for row in section.rows
    )
    summary = f"<summary>{escape(str(section.title))}</summary>"
    return f"<details{' open' * section.is_open}>{summary}<table><tbody>{rows}</tbody></table></details>"
