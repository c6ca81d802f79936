"""The findings that any plan can have."""

from collections.abc import Iterator, Sequence

from ascendviz.core.chips import AMBIGUITY, AMBIGUOUS_CHIP
from ascendviz.core.platform import CORE, Platform, count_of_cores
from ascendviz.core.record import Finding
from ascendviz.core.text import Text, sentence_start

# Below this share of the busiest core's load, a difference is not worth a line.
_NOTABLE_PERCENT = 5
_IMBALANCE = Text(
    "{Core} {first} handles {most} elements and {core} {last} only {least} ({share:.0%}); the kernel ends with its "
    "slowest core.",
    "{core} {first} 处理 {most} 个元素，{core} {last} 只处理 {least} 个（{share:.0%}）；最慢的核结束，算子才结束。",
)
_SHARED = Text(
    " An element that several cores add up counts for each in part.", "由多个核共同累加的元素，按比例计入各核。"
)
_STAND_IN = Text("What {chip} would do", "{chip} 会怎么做")
_OTHER_FAMILY = Text(
    "This is what {chip} would do with the {cores:#core} and {ub_bytes} bytes of UB of {actual}. {actual} runs other "
    "tiling code, which ascendviz does not have for this operator.",
    "这是 {chip} 在 {actual} 的 {cores} 个核、{ub_bytes} 字节 UB 下会得到的结果。{actual} 使用另一套切分代码，"
    "ascendviz 没有该算子的这套切分。",
)


def _one_of(family: str) -> Text:
    return Text(f"{'an' if family.startswith('A') else 'a'} {family}", family)


def stand_in_label(family: str) -> Text:
    """Say in a few words that a result comes from another family's tiling.

    >>> stand_in_label("950").en
    'What a 950 would do'
    """
    return _STAND_IN.format(chip=_one_of(family))


def stand_in_finding(family: str, platform: Platform) -> Finding:
    facts = {"chip": _one_of(family), "actual": platform.chip or "950", "ub_bytes": platform.ub_bytes}
    message = _OTHER_FAMILY.format(cores=platform.cores, **facts)
    return Finding("chip", message + Text(" ", "") + AMBIGUITY if platform.chip == AMBIGUOUS_CHIP else message)


def is_nearly_full(busy: int, cores: int) -> bool:
    return 100 * busy >= (100 - _NOTABLE_PERCENT) * cores > 0


def balance_findings(
    loads: Sequence[int], block_dim: int, noun: Text = CORE, *, are_shared: bool = False
) -> Iterator[Finding]:
    """Report idle cores and imbalance from the elements that each core of the chip handles."""
    busy = [load for load in loads if load]
    if idle := len(loads) - len(busy):
        cores = count_of_cores(len(loads), noun)
        message = Text(
            f"{len(busy)} of {cores.en} {'works' if len(busy) == 1 else 'work'}; "
            f"{idle} {'is' if idle == 1 else 'are'} idle.",
            f"{cores.zh}中有 {len(busy)} 个在工作，{idle} 个空闲。",
        )
        if launched := min(block_dim, len(loads)) - len(busy):
            message += Text(
                f" blockDim is {block_dim}, which launches {launched} with no tile.",
                f"blockDim 为 {block_dim}，其中 {launched} 个核启动后没有分块可做。",
            )
        yield Finding("idle_cores", message)
    if busy and 100 * (max(busy) - min(busy)) >= _NOTABLE_PERCENT * max(busy):
        most, least = max(busy), min(busy)
        facts = {"first": loads.index(most), "most": most, "last": loads.index(least), "least": least}
        message = _IMBALANCE.format(Core=sentence_start(noun), core=noun, share=least / most, **facts)
        yield Finding("imbalance", message + _SHARED if are_shared else message)
