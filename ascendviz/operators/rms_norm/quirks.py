"""What is surprising in CANN's RmsNorm on both families, and whether a case meets it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text

if TYPE_CHECKING:
    from ascendviz.operators.rms_norm.rows import Cut

IDLE_CORES = Quirk(
    "one_more_row",
    Text(
        "Every core gets the same number of rows, so one more row can idle half the chip: 65 rows use 33 of 64 cores.",
        "每个核分到的行数相同，所以多一行就可能让半个芯片空闲：65 行只用 64 个核中的 33 个。",
    ),
    "measured",
)
ROW_ON_ONE_CORE = Quirk(
    "one_core_per_row",
    Text(
        "No template shares a row among cores, so one token uses one core, however long its row is.",
        "没有模板把一行分给多个核，所以无论一行多长，一个 token 只用一个核。",
    ),
    "measured",
)
SHORT_OFFSETS = Quirk(
    "offsets_of_32_bits",
    Text(
        "merge_n, single_row and the first pass of regbase_split_d address a core's share with 32 bits, and go wrong "
        "from 2³² elements on a core.",
        "merge_n、single_row 以及 regbase_split_d 的第一遍用 32 位偏移访问核内数据，单核元素数达到 2³² 时会出错。",
    ),
    "read",
)
_RSTD_UNCHECKED = Text(
    "The tiling takes any rstd whose sizes are 1 or those of x, even one too small for what the kernel stores. "
    "ascendviz requires the inferred shape.",
    "只要 rstd 的各维为 1 或与 x 相同，切分就接受，哪怕它放不下 kernel 写出的数据。ascendviz 要求推导出的形状。",
)
_EMPTY_REFUSED = Text(
    "The aclnn page allows an empty x, but the tiling refuses it.", "aclnn 文档允许 x 为空，但切分会拒绝。"
)
_INFINITY = Text(
    "The aclnn page says that an infinite input gives an infinite output. It gives NaN, and 0 in the rest of the row.",
    "aclnn 文档称输入无穷大则输出无穷大；实际得到 NaN，该行其余元素为 0。",
)
_SMALL_UB = Text(
    "With a UB far below the real one, a subtraction wraps or a tile has no elements, and no error is raised. "
    "ascendviz refuses such a case.",
    "UB 远小于实际值时，减法会回绕或分块为空，却不报错。ascendviz 拒绝这种用例。",
)
QUIRKS = (
    IDLE_CORES,
    ROW_ON_ONE_CORE,
    SHORT_OFFSETS,
    Quirk("rstd_barely_checked", _RSTD_UNCHECKED, "measured"),
    Quirk("empty_refused", _EMPTY_REFUSED, "measured"),
    Quirk("infinity_gives_nan", _INFINITY, "read"),
    Quirk("small_ub_unchecked", _SMALL_UB, "measured"),
)

_IDLE_CORES = Text(
    "{rows} rows in runs of {cut.per_core} need only {cut.busy} of {cores} cores. An even deal would use them all, but "
    "its busiest core would have as much to do.",
    "{rows} 行按每核 {cut.per_core} 行分配，只需 {cores} 个核中的 {cut.busy} 个。"
    "均分能用满所有核，但最忙的核并不会更轻松。",
)
_ROW_ON_ONE_CORE = Text(
    "A row is never shared, so this case, with {rows:#row}, cannot use more of the {cores} cores.",
    "一行不会分给多个核，此用例只有 {rows} 行，所以用不满 {cores} 个核。",
)
_SHORT_OFFSETS = Text(
    "A core has {elements} elements, more than this kernel's 32-bit offsets reach. The tiles show what was meant.",
    "单核有 {elements} 个元素，超出了该 kernel 32 位偏移的范围。图中分块表示的是其本意。",
)
_READ_TWICE = Text(
    "x is read twice, {twice} B in all, and gamma once for each group of up to 64 rows.",
    "x 要读两遍，共 {twice} B；gamma 则每组（至多 64 行）读一遍。",
)
_PADDING = Text(
    "In UB, each row is padded from {layer.columns} to {layer.padded} elements. The padding never enters a sum.",
    "在 UB 中，每行由 {layer.columns} 个元素填充到 {layer.padded} 个。填充部分不参与求和。",
)


def findings(cut: "Cut", cores: int) -> Iterator[Finding]:
    layer = cut.layer
    if layer.rows < cores:
        yield Finding.of(ROW_ON_ONE_CORE, _ROW_ON_ONE_CORE, rows=layer.rows, cores=cores)
    elif cut.busy < cores:
        yield Finding.of(IDLE_CORES, _IDLE_CORES, rows=layer.rows, cut=cut, cores=cores)
    if cut.chunk:
        yield Finding("traffic", _READ_TWICE.format(twice=2 * layer.rows * layer.columns * layer.x_bytes))
    elif layer.padded > layer.columns:
        yield Finding("padding", _PADDING.format(layer=layer))


def short_offsets(cut: "Cut") -> Iterator[Finding]:
    if (elements := cut.per_core * cut.layer.columns) >= 2**32:
        yield Finding.of(SHORT_OFFSETS, _SHORT_OFFSETS, elements=elements)
