"""What is surprising in the tiling of Atlas A2 and A3 alone."""

from collections.abc import Iterator

from ascendviz.core.record import Finding, Quirk, Template
from ascendviz.core.text import Text
from ascendviz.operators.rms_norm import quirks
from ascendviz.operators.rms_norm.atlas_a2.words import MERGE_N, NORMAL, SINGLE_ROW
from ascendviz.operators.rms_norm.rows import Cut

UB_IGNORED = Quirk(
    "ub_size_ignored",
    Text(
        "With equal dtypes, normal and split_d ignore the size of UB. normal takes one row even where several would "
        "fit: float16 rows of 2,000 go six to a tile, and rows of 2,001 one.",
        "类型相同时，normal 和 split_d 不考虑 UB 的大小。即使放得下多行，normal 也只取一行：float16 每行 2,000 个元素时"
        "一个分块有六行，2,001 个时只有一行。",
    ),
    "measured",
)
UNEVEN_CHUNKS = Quirk(
    "mixed_chunks_uneven",
    Text(
        "With mixed dtypes, split_d does not even out its chunks: 24,097 columns become 12,048 + 12,048 + 1.",
        "类型混合时，split_d 不会均分各段：24,097 列被切成 12,048 + 12,048 + 1。",
    ),
    "measured",
)
QUIRKS = (*quirks.QUIRKS, UB_IGNORED, UNEVEN_CHUNKS)

_OVERRUN = Text(
    "The buffers take {allocated} B, and UB has {ub_bytes} B. The tiling succeeds, and the kernel would overrun.",
    "缓冲区共需 {allocated} B，而 UB 只有 {ub_bytes} B。切分照常成功，kernel 则会越界。",
)
_UNDERUSED = Text(
    "The buffers have room for {fit} rows of this length, but the kernel takes one at a time.",
    "缓冲区放得下 {fit} 个这么长的行，但 kernel 一次只处理一行。",
)
_UNEVEN_CHUNKS = Text(
    "The last chunk of each row has only {rest:#column}, against {chunk} in the others.",
    "每行的最后一段只有 {rest} 列，其余各段有 {chunk} 列。",
)


def findings(template: Template, cut: Cut, length: int, allocated: int, ub_bytes: int) -> Iterator[Finding]:
    layer = cut.layer
    if cut.is_grouped and not layer.is_mixed and allocated > ub_bytes:
        yield Finding.of(UB_IGNORED, _OVERRUN, allocated=allocated, ub_bytes=ub_bytes)
    elif template is NORMAL and min(fit := length // layer.padded, cut.per_core) > 1:
        yield Finding.of(UB_IGNORED, _UNDERUSED, fit=fit)
    if cut.chunk and layer.is_mixed and 0 < 2 * (rest := layer.columns % cut.chunk) < cut.chunk:
        yield Finding.of(UNEVEN_CHUNKS, _UNEVEN_CHUNKS, rest=rest, chunk=cut.chunk)
    if template in (MERGE_N, SINGLE_ROW):
        yield from quirks.short_offsets(cut)
