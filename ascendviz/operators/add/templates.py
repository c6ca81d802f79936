"""The four elementwise schemes of the current Ascend C guide. The keys that number them are this project's."""

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text

TAIL_BLOCK_BIT, TAIL_CORE_BIT = 1, 2

TEMPLATES = (
    Template(
        "even",
        (0,),
        Text(
            "The blocks divide evenly among the cores, and each share into full tiles.",
            "数据块能被各核均分，每核的份额又恰好是整数个分块。",
        ),
        Text(
            "Every core runs the same loop over full tiles (the guide's MainTileOnlyTiling).",
            "每个核都只循环处理完整的分块（指南中的 MainTileOnlyTiling）。",
        ),
    ),
    Template(
        "tail_block",
        (TAIL_BLOCK_BIT,),
        Text(
            "The blocks divide evenly among the cores, but a share is no whole number of tiles.",
            "数据块能被各核均分，但每核的份额不是整数个分块。",
        ),
        Text(
            "Equal shares, each ending in one short tile (the guide's MainTileWithTailBlockTiling).",
            "各核份额相同，最后都有一个较短的尾块（指南中的 MainTileWithTailBlockTiling）。",
        ),
    ),
    Template(
        "tail_core",
        (TAIL_CORE_BIT,),
        Text(
            "Blocks are left over among the cores, and the smaller share is a whole number of tiles.",
            "数据块不能被各核均分，较小的份额恰好是整数个分块。",
        ),
        Text(
            "The first cores take one more 32-byte block each (the guide's MainTileWithTailCoreTiling).",
            "靠前的核（整核）各多处理一个 32 字节的数据块（指南中的 MainTileWithTailCoreTiling）。",
        ),
    ),
    Template(
        "tail_block_and_core",
        (TAIL_BLOCK_BIT + TAIL_CORE_BIT,),
        Text(
            "Blocks are left over among the cores, and the smaller share is no whole number of tiles.",
            "数据块不能被各核均分，较小的份额也不是整数个分块。",
        ),
        Text(
            "Two sizes of share, each with its own last tile (the guide's TailBlockAndTailCoreTiling).",
            "份额有大小两种，各有自己的尾块（指南中的 TailBlockAndTailCoreTiling）。",
        ),
    ),
)


def key_fields(has_tail_block: bool, has_tail_core: bool) -> tuple[KeyField, ...]:
    tiles = Text("shares end in a short tile", "份额以尾块结束")
    no_tiles = Text("the smaller share is whole tiles", "较小的份额是整数个分块")
    cores = Text("shares are of two sizes", "份额有大小两种")
    no_cores = Text("all shares are equal", "各核份额相同")
    return (
        KeyField("tail block", TAIL_BLOCK_BIT * has_tail_block, tiles if has_tail_block else no_tiles),
        KeyField("tail core", TAIL_CORE_BIT * has_tail_core, cores if has_tail_core else no_cores),
    )
