"""What is surprising in CANN's SwiGlu, and whether a case meets it."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.operators.swi_glu.search import Halves, TileSize

FEW_CORES = Quirk(
    "small_batch_few_cores",
    Text(
        "Every candidate tile is as tall as UB allows, so a small batch uses few cores: bfloat16 [12, 1536] uses one.",
        "每个候选分块都取 UB 允许的最大高度，所以小批量只用很少的核：bfloat16 [12, 1536] 只用一个。",
    ),
    "measured",
)
UNBALANCED = Quirk(
    "balance_ignored",
    Text(
        "The search counts tiles and ignores balance. bfloat16 [768, 1536] gets 63 tiles on 48 cores: 15 work twice.",
        "搜索只看分块数，不看负载是否均衡。bfloat16 [768, 1536] 在 48 个核上得到 63 个分块，15 个核要做两轮。",
    ),
    "measured",
)
NEVER_STACKED = Quirk(
    "unaligned_rows_not_stacked",
    Text(
        "The gap between unaligned rows must fit 16 bits, in bytes, so long ones never share a tile. On Atlas A2, "
        "bfloat16 rows of 18,944 get tiles of 19 × 512, and rows of 18,945 get 1 × 9,728.",
        "未对齐的行，其间隔按字节计，须放进 16 位，所以较长的行不会同处一个分块。在 Atlas A2 上，"
        "bfloat16 每行 18,944 个元素时分块为 19 × 512，每行 18,945 个时为 1 × 9,728。",
    ),
    "measured",
)
EMPTY_REFUSED = Quirk(
    "empty_refused",
    Text(
        "The aclnn page allows an empty x, but on Atlas A2 and A3 the tiling refuses it, launches no core, or divides "
        "by zero. ascendviz refuses it there.",
        "aclnn 文档允许 x 为空，但在 Atlas A2、A3 上，切分会拒绝、不启动任何核或除以零。ascendviz 一律拒绝。",
    ),
    "measured",
)
QUIRKS = (
    FEW_CORES,
    UNBALANCED,
    NEVER_STACKED,
    Quirk(
        "y_barely_checked",
        Text(
            "The tiling hardly checks y. ascendviz requires the inferred shape and dtype.",
            "切分几乎不检查 y。ascendviz 要求 y 的形状和类型与推导结果一致。",
        ),
        "measured",
    ),
    Quirk(
        "search_without_candidate",
        Text(
            "With long unaligned rows and a UB far above the real one, the search can find no tile and still succeed, "
            "with blockDim 0. ascendviz refuses such a case.",
            "行很长且未对齐、UB 又远大于实际值时，搜索可能找不到分块却仍返回成功，blockDim 为 0。"
            "ascendviz 拒绝这种用例。",
        ),
        "measured",
    ),
    Quirk(
        "used_core_num_zero",
        Text("The field usedCoreNum is 0, not blockDim.", "usedCoreNum 字段为 0，而非 blockDim。"),
        "measured",
    ),
)

_FEW_CORES = Text(
    "Tiles are as large as UB allows, so there is work for only {tiles} of {cores} cores. Smaller ones are not tried.",
    "分块取 UB 允许的最大值，所以 {cores} 个核中只有 {tiles} 个有事可做。更小的分块不在搜索之列。",
)
_UNBALANCED = Text(
    "{tiles} tiles take {rounds} rounds on {cores} cores, and the last round has only {last}.",
    "{tiles} 个分块在 {cores} 个核上需要 {rounds} 轮，最后一轮只有 {last} 个。",
)
_NEVER_STACKED = Text(
    "Rows of {columns} are unaligned and too far apart for one copy, so each tile has one row. A multiple of {block} "
    "would allow taller tiles.",
    "每行 {columns} 个元素，未对齐且间隔太大，无法一次搬运多行，所以每个分块只有一行。"
    "取 {block} 的倍数即可用更高的分块。",
)
_PADDING = Text(
    "In UB, each row of a tile is padded from {width} to {padded} elements. Padding is computed on, but not stored.",
    "在 UB 中，分块的每一行由 {width} 个元素填充到 {padded} 个。填充部分参与计算，但不搬出。",
)
_FEW_ROUNDS = 4  # with more, a half-empty last round costs an eighth or less


def findings(halves: Halves, size: TileSize, cores: int) -> Iterator[Finding]:
    rounds, last = ceil_div(size.tiles, cores), size.tiles % cores
    if size.tiles < cores and size.height * size.width > halves.block:
        yield Finding.of(FEW_CORES, _FEW_CORES, tiles=size.tiles, cores=cores)
    if 1 < rounds <= _FEW_ROUNDS and 0 < 2 * last <= cores:
        yield Finding.of(UNBALANCED, _UNBALANCED, tiles=size.tiles, rounds=rounds, cores=cores, last=last)
    aligned = halves._replace(columns=round_up(halves.columns, halves.block))
    if size.height == 1 < halves.rows and aligned.least_stacked <= 0 < halves.least_stacked:
        yield Finding.of(NEVER_STACKED, _NEVER_STACKED, columns=halves.columns, block=halves.block)
    if (padded := round_up(size.width, halves.block)) > size.width:
        yield Finding("padding", _PADDING.format(width=size.width, padded=padded))
