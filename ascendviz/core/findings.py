"""The findings that any plan can have."""

from collections.abc import Iterator, Sequence

from ascendviz.core.platform import Platform
from ascendviz.core.record import Finding
from ascendviz.core.text import Text

# Below this share of the busiest core's load, a difference is not worth a line.
_NOTABLE_PERCENT = 5


def other_chip(platform: Platform) -> Finding:
    return Finding(
        "chip",
        Text(
            f"These tilings are the Ascend 950's. {platform.chip} runs other tiling code, so this is what a 950 "
            f"would do with its {platform.cores} cores and {platform.ub_bytes:,} bytes of UB.",
            f"这些切分是 Ascend 950 的。{platform.chip} 使用另一套切分代码，"
            f"此处是 950 在 {platform.cores} 核、UB {platform.ub_bytes:,} 字节下的结果。",
        ),
    )


def balance_findings(loads: Sequence[int], block_dim: int) -> Iterator[Finding]:
    """Report idle cores and imbalance from the elements that each core of the chip handles."""
    busy = [load for load in loads if load]
    if idle := len(loads) - len(busy):
        message = Text(
            f"{len(busy)} of {len(loads)} cores {'works' if len(busy) == 1 else 'work'}; "
            f"{idle} {'is' if idle == 1 else 'are'} idle.",
            f"{len(loads)} 个核中有 {len(busy)} 个在工作，{idle} 个空闲。",
        )
        if launched := block_dim - len(busy):
            message += Text(
                f" blockDim is {block_dim}, which launches {launched} with no tile.",
                f"blockDim 为 {block_dim}，其中 {launched} 个核启动后没有分块可做。",
            )
        yield Finding("idle_cores", message)
    if busy and 100 * (max(busy) - min(busy)) >= _NOTABLE_PERCENT * max(busy):
        most, least = max(busy), min(busy)
        yield Finding(
            "imbalance",
            Text(
                f"Core {loads.index(most)} handles {most:,} elements and core {loads.index(least)} only "
                f"{least:,} ({least / most:.0%}); the kernel ends with its slowest core.",
                f"核 {loads.index(most)} 处理 {most:,} 个元素，核 {loads.index(least)} 只处理 {least:,} 个"
                f"（{least / most:.0%}）；最慢的核结束，算子才结束。",
            ),
        )
