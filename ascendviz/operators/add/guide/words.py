"""The guide's four schemes and its steps, in its own names. The keys that number the schemes are this project's."""

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question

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


BLOCKS = Question(
    "shape",
    Text("How many 32-byte blocks are there?", "共有多少个 32 字节的数据块？"),
    "alignNum = 32 / {element_bytes} = {align}\nblocks = ⌈{total} / {align}⌉ = {blocks}",
    Text(
        "{blocks:#block}; the shape plays no other part. This is a teaching operator: it follows the current Ascend C "
        "guide, not CANN's own Add.",
        "{blocks} 个数据块，形状不再起作用。这是教学算子：遵循现行 Ascend C 指南，而非 CANN 自带的 Add。",
    ),
)
_TILE_LENGTH = Text("How long is a tile, with {buffers} buffers in UB?", "UB 中有 {buffers} 个缓冲区，分块多长？")
_FITS = "{buffers} × {length} × {element_bytes} B = {need} B ≤ {ub_bytes} B"
ASKED_LENGTH = Question(
    "tile",
    _TILE_LENGTH,
    _FITS,
    Text("mainTileLength = {length}, as tile_length asks.", "mainTileLength = {length}，由 tile_length 指定。"),
)
LONGEST_LENGTH = Question(
    "tile",
    _TILE_LENGTH,
    _FITS + "\n{buffers} × {longer} × {element_bytes} B = {longer_need} B > {ub_bytes} B",
    Text(
        "mainTileLength = {length}, the most whole blocks that fit.",
        "mainTileLength = {length}，是放得下的最多整块数据。",
    ),
)
EQUAL_SHARES = Question(
    "template",
    Text("Do the blocks divide evenly among the cores?", "数据块能被各核均分吗？"),
    "formerNum = {blocks} mod {cores} = {former}",
    yes=Text("All shares are equal.", "各核份额相同。"),
    no=Text("One block more goes to the first {former:#core}.", "前 {former} 个核各多处理一个数据块。"),
    picks=("even", "tail_block"),
)
WHOLE_TILES = Question(
    "template",
    Text("Is the smallest share a whole number of tiles?", "最小的份额是整数个分块吗？"),
    "baseLength = ⌊{blocks} / {cores}⌋ × {align} = {base}\n"
    "baseLength mod mainTileLength = {base} mod {length} = {last}",
    yes=Text("Nothing is left over.", "没有剩余。"),
    no=Text("It ends in a tile of {last:#element}.", "最后是一个 {last} 个元素的尾块。"),
    picks=("even", "tail_core"),
)
_SHARES = Text("What does each core get?", "每个核分到多少？")
ONE_SHARE = Question(
    "cores",
    _SHARES,
    "blockLength = {base} = {tiles} × {length} + {last}",
    Text("{base} elements for every core.", "每个核 {base} 个元素。"),
)
TWO_SHARES = Question(
    "cores",
    _SHARES,
    "formerLength = {longer} = {longer_tiles} × {length} + {longer_last}\n"
    "tailLength = {base} = {tiles} × {length} + {last}",
    Text(
        "{longer} elements for {former:#former core}, and {base} for {others:#tail core}.",
        "{former} 个整核各 {longer} 个元素，{others} 个尾核各 {base} 个。",
    ),
)
OVERRUN = Text(
    "The guide rounds {total} elements up to {aligned}, so core {core} copies {extra} past the end of each tensor. "
    "Allocate that much more, or make the last copy with DataCopyPad.",
    "指南把 {total} 个元素向上对齐到 {aligned}，因此核 {core} 会越过每个张量的末尾多搬运 {extra} 个。"
    "请多分配这部分内存，或用 DataCopyPad 完成最后一次搬运。",
)
HOLDS = {
    "x1": Text("One tile of x1.", "x1 的一个分块。"),
    "x2": Text("One tile of x2.", "x2 的一个分块。"),
    "y": Text("Their sum, waiting to be stored.", "二者之和，等待搬出。"),
}
