"""The animation's captions."""

from ascendviz.core.text import Text
from ascendviz.operators.reduction.scene.words import ATOMIC, ORDERED, OWNED, Merge

TITLE = Text(
    "BNTrainingReduce: the sum and the sum of squares of each channel", "BNTrainingReduce：每个通道的和与平方和"
)
FUSION = Text(
    "Only the channel axis is kept; the other axes are added up, and neighbours among them fuse.",
    "只保留通道轴；其余各轴都要归约，相邻的合为一轴。",
)
UNTILED = Text("The sums exist, but CANN has no tiling. {why}", "和是有定义的，但 CANN 无法切分。{why}")
SLABS = Text("The channels are grouped into {cut}", "通道分成 {cut}")
CHUNKS = Text(
    "To fit UB, each slab is read in {slabs.chunks} chunks of up to {chunk} elements a channel.",
    "为了放进 UB，每个通道段分 {slabs.chunks} 个归约段读入，每段每通道最多 {chunk} 个元素。",
)
FITS = Text("A whole slab fits UB as one chunk.", "整个通道段作为一个归约段就放得进 UB。")
SHARED = Text(" {slabs.groups} cores share each slab.", "每个通道段由 {slabs.groups} 个核分担。")
UNSHARED = Text(" Each slab stays on one core.", "每个通道段只由一个核负责。")

SKIPPED = Merge(
    Text("skipped in CANN", "CANN 中被跳过"),
    Text(
        "The rows should now be added, but with so small a UB the kernel skips the merge and writes nothing.",
        "此时本应把各行相加，但 UB 太小，kernel 跳过了合并，什么也没有写出。",
    ),
    uses_workspace=True,
)
WITH_UNWRITTEN_ROWS = ORDERED._replace(
    caption=Text(
        "One core adds all {groups} rows, also those that idle cores never wrote (marked ?): a quirk.",
        "由一个核把全部 {groups} 行相加，其中包括空闲核从未写过的行（标为 ?）：这是上游的特殊行为。",
    )
)
ONE_CHUNK = Text("Core {core} adds up the whole channel at once.", "核 {core} 一次求出整个通道的和。")
SUMMARIES = {
    OWNED: Text(
        "Core {core} adds the channel's {slabs.chunks} chunks in a tree.",
        "核 {core} 把该通道的 {slabs.chunks} 个归约段按树形相加。",
    ),
    ATOMIC: Text(
        "{slabs.groups} cores share the channel's {slabs.chunks} chunks and merge their sums atomically.",
        "{slabs.groups} 个核分担该通道的 {slabs.chunks} 个归约段，再把部分和原子累加。",
    ),
    ORDERED: Text(
        "{slabs.groups} cores share the channel's {slabs.chunks} chunks and merge their sums in a fixed order.",
        "{slabs.groups} 个核分担该通道的 {slabs.chunks} 个归约段，再把部分和按固定顺序合并。",
    ),
    WITH_UNWRITTEN_ROWS: Text(
        "{slabs.groups} cores share the channel's {slabs.chunks} chunks and merge their sums in a fixed order, "
        "along with rows that idle cores never wrote (marked ?).",
        "{slabs.groups} 个核分担该通道的 {slabs.chunks} 个归约段，再把部分和按固定顺序合并，"
        "连同空闲核从未写过的行（标为 ?）。",
    ),
    SKIPPED: Text(
        "{slabs.groups} cores share the channel's {slabs.chunks} chunks, but CANN skips the merge of their sums.",
        "{slabs.groups} 个核分担该通道的 {slabs.chunks} 个归约段，但 CANN 跳过了部分和的合并。",
    ),
}
SECOND_PASS = Text(" A second pass over x does the same with the squares.", "随后再读一遍 x，对平方做同样的事。")
