"""What is surprising in the tiling of Ascend 950 alone."""

from collections.abc import Iterator

from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.operators.rms_norm import quirks
from ascendviz.operators.rms_norm.rows import Cut

_SHORTEST_CHUNK = 256

CHUNK_UNCHECKED = Quirk(
    "chunk_unchecked",
    Text(
        "regbase_split_d assumes a chunk of at least 256 columns and at most a row. Only a real UB ensures that.",
        "regbase_split_d 假定每段至少 256 列、至多一整行。只有真实的 UB 大小才能保证这一点。",
    ),
    "read",
)
WRAPPED_FIELD = Quirk(
    "multi_n_num_wraps",
    Text(
        "The unused field multi_n_num is computed in 32 bits. It wraps for very long rows, and can divide by zero.",
        "未使用的字段 multi_n_num 按 32 位计算；行很长时会回绕，甚至除以零。",
    ),
    "measured",
)
QUIRKS = (*quirks.QUIRKS, CHUNK_UNCHECKED, WRAPPED_FIELD)

_CHUNK_UNCHECKED = Text(
    "The chunk has {cut.chunk:#column}, but the kernel assumes at least 256, and no more than the row's {columns}.",
    "每段 {cut.chunk} 列，而 kernel 假定至少 256 列，且不超过一行的 {columns} 列。",
)
_WRAPPED_FIELD = Text(
    "multi_n_num is {value} because its divisor wrapped at 32 bits. The kernel does not read it.",
    "multi_n_num 为 {value}，因为其除数在 32 位处回绕。kernel 不读取该字段。",
)


def split_findings(cut: Cut, wrapped_field: int) -> Iterator[Finding]:
    if not _SHORTEST_CHUNK <= cut.width <= cut.layer.columns:
        yield Finding.of(CHUNK_UNCHECKED, _CHUNK_UNCHECKED, cut=cut, columns=cut.layer.columns)
    if wrapped_field:
        yield Finding.of(WRAPPED_FIELD, _WRAPPED_FIELD, value=wrapped_field)
    yield from quirks.short_offsets(cut)
