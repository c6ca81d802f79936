"""What a search found, in words and a picture."""

from dataclasses import dataclass
from math import prod

from ascendviz.core.text import Text, counted
from ascendviz.learn.calling import replay
from ascendviz.learn.faults import KINDS, Balance, Fault, case_text, rounds_text
from ascendviz.learn.pictures.tiling import MOST_DRAWN, draw_answer
from ascendviz.learn.planning import draw_sound
from ascendviz.learn.search import MOST_TILES, UNFINISHED, Search, clarity
from ascendviz.learn.verdict import Verdict
from ascendviz.render.view import View


@dataclass(frozen=True, repr=False, kw_only=True)
class Report(Verdict):
    """`faults` holds the smallest case of each kind, smallest first; `balance` is the least even sound case."""

    faults: tuple[Fault, ...]
    balance: Balance | None
    checked: int
    skipped: int


def report_of(search: Search, remark: Text | None = None, *, teaches: bool = False) -> Report:
    """It shows the smallest failing case; or the clearest, if it `teaches` or if the smallest has no sound tile."""
    faults = sorted(search.faults.values(), key=lambda fault: (prod(fault.shape), list(KINDS).index(fault.kind)))
    worst = max(search.balances, key=lambda balance: balance.ratio, default=None)
    if faults:
        first = faults[0]
        if clarity(clearest := search.clearest.get(first.kind, first)) > clarity(first) and (
            teaches or not clarity(first)
        ):
            first = clearest
        if first.kind not in UNFINISHED:
            replay(search.function, (first.shape, first.chip))
        headline, details = first.headline, _fault_lines(search, faults, first)
        view = draw_answer(first.answer, first.shape, first.chip, search.rules, first) if first.answer else None
    else:
        headline = Text(f"No faults in {counted(search.checked, 'case')}.", f"{search.checked:,} 个用例均未发现错误。")
        details = [*_queue_lines(search), *_balance_lines(search, worst)]
        view = _draw_example(search)
    if search.skipped:
        details.append(
            Text(
                f"Not checked: {counted(search.skipped, 'large case')}, past {MOST_TILES:,} tiles or too slow.",
                f"另有 {search.skipped:,} 个大用例未检查：分块超过 {MOST_TILES:,} 个，或运行太久。",
            )
        )
    return Report(
        status="failed" if faults else "passed",
        headline=headline,
        details=(*details, remark) if remark else tuple(details),
        view=view,
        faults=tuple(faults),
        balance=worst,
        checked=search.checked,
        skipped=search.skipped,
    )


def _draw_example(search: Search) -> View | None:
    if search.example is None:
        return None
    if search.example[0].count > MOST_DRAWN:
        return draw_sound(search.function, *search.example, search.rules)
    return draw_answer(*search.example, search.rules)


def _fault_lines(search: Search, faults: list[Fault], shown: Fault) -> list[Text]:
    case, dtype = case_text(faults[0].shape, faults[0].chip, search.rules), search.rules.dtype
    lines = [Text(f"The smallest failing case is {case.en}, in {dtype}.", f"最小的出错用例：{dtype}，{case.zh}。")]
    if (checked := search.checked) > 1:
        failed = search.failed
        lines[0] += Text(f" {failed:,} of {checked:,} cases failed.", f"{checked:,} 个用例中有 {failed:,} 个出错。")
    if shown is not faults[0]:
        case = case_text(shown.shape, shown.chip, search.rules)
        lines.insert(0, Text(f"That is at {case.en}.", f"这发生在：{case.zh}。"))
    for fault in faults[1:]:
        case, label = case_text(fault.shape, fault.chip, search.rules), fault.label
        lines.append(Text(f"Also ({label.en}), at {case.en}: ", f"另有（{label.zh}），{case.zh}：") + fault.message)
    return lines


def _queue_lines(search: Search) -> list[Text]:
    if search.queued is None:
        return []
    blocks, shape, chip = search.queued
    return [Text(f"At shape {shape}, ", f"形状为 {shape} 时，") + rounds_text(blocks, chip, search.rules)]


def _balance_lines(search: Search, worst: Balance | None) -> list[Text]:
    if worst is None or all(search.rules.cores(balance.chip) == 1 for balance in search.balances):
        return []
    if worst.ratio == 1:
        return [
            Text("Balance: the busiest core never has more than it must.", "负载均衡：最忙的核始终没有多余的负担。")
        ]
    largest = max(search.balances, key=lambda balance: prod(balance.shape))
    lines = [_balance_line(Text("Least even", "最不均衡的用例"), worst, search)]
    if largest != worst:
        lines.append(_balance_line(Text("Largest case", "最大的用例"), largest, search))
    return lines


def _balance_line(title: Text, balance: Balance, search: Search) -> Text:
    case, load = case_text(balance.shape, balance.chip, search.rules), balance.describe()
    return Text(
        f"{title.en}, {case.en}: {load.en} ({balance.ratio:.2f}×).",
        f"{title.zh}，{case.zh}：{load.zh}（{balance.ratio:.2f} 倍）。",
    )
