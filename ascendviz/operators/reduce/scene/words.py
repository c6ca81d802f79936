"""The animation's captions."""

from ascendviz.core.text import Text

TITLE = Text("{op}: {formula}", "{op}：{formula}")
AXES = Text(
    "Axes {axes} are reduced. Elements that differ only along them make one output, as the marked ones make {name}.",
    "归约轴为 {axes}。只在这些轴上下标不同的元素合成一个输出，例如标出的元素合成 {name}。",
)
ONE_AXIS = Text(
    "Axis {axes[0]} is reduced. Elements that differ only along it make one output, as the marked ones make {name}.",
    "归约轴为 {axes[0]}。只在该轴上下标不同的元素合成一个输出，例如标出的元素合成 {name}。",
)
NO_AXES = Text("No axis is reduced, so each element makes one output.", "没有归约轴，因此每个元素各成一个输出。")
COUNTS = Text(
    "A = {x.kept:#output}, each from R = {x.reduced:#element}", "A = {x.kept} 个输出，每个来自 R = {x.reduced} 个元素"
)
FUSION = Text(
    "Axes of length 1 drop out and neighbours of one kind fuse, so kept and reduced axes alternate.",
    "长度为 1 的轴被略去，相邻的同类轴合并，于是保留轴与归约轴交替排列。",
)
UNTILED = Text("The result exists, but CANN has no tiling. {why}", "结果是有定义的，但 CANN 无法切分。{why}")
SLABS = Text(
    "The outputs are grouped into {slabs.count} slabs of up to {slab}; {name} is in slab {number}.",
    "输出分成 {slabs.count} 个保留段，每段最多 {slab} 个；{name} 属于保留段 {number}。",
)
ONE_SLAB = Text("All of y is one slab.", "整个 y 就是一个保留段。")
CHUNKS = Text(
    "To fit UB, each slab is read in {slabs.chunks} chunks of up to {chunk:#element} an output.",
    "为了放进 UB，每个保留段分 {slabs.chunks} 个归约段读入，每段每个输出最多 {chunk} 个元素。",
)
FITS = Text("A whole slab fits UB as one chunk.", "整个保留段作为一个归约段就放得进 UB。")
SHARED = Text(" {slabs.groups} cores share each slab.", "每个保留段由 {slabs.groups} 个核分担。")
UNSHARED = Text(" Each slab stays on one core.", "每个保留段只由一个核负责。")
NOTHING_TO_FOLD = Text(
    "There is nothing to fold: core {core} loads the slab and writes one output for each element.",
    "无需归约：核 {core} 搬入保留段，每个元素写出一个输出。",
)
ONE_CHUNK = Text(
    "Core {core} reduces all {count} terms of {name} at once, along with the rest of its slab.",
    "核 {core} 一次归约 {name} 的全部 {count} 项，同一保留段的其他输出也一并完成。",
)
ONE_CORE = Text(
    "Core {core} reads the {count} terms of {name} in {slabs.chunks} chunks, and joins them in a tree.",
    "核 {core} 分 {slabs.chunks} 个归约段读入 {name} 的 {count} 项，再按树形合并。",
)
SEVERAL_CORES = Text(
    "{slabs.groups} cores share the {count} terms of {name}, and their partial results are merged in a fixed order.",
    "{slabs.groups} 个核分担 {name} 的 {count} 项，再把部分结果按固定顺序合并。",
)

AXES_TITLE = Text("Kept and reduced axes", "保留轴与归约轴")
SAMPLES = Text(" · sample values", " · 示例数值")
SOME_OUTPUTS = Text("{shown} of {count} shown", "仅显示 {count} 个中的 {shown} 个")
NO_RESULTS = Text("too long for values", "元素太多，不显示数值")
EMPTY = Text("empty: no elements", "空张量：没有元素")
ALL_EQUAL = Text("every element is {value}", "每个元素都是 {value}")
ON_CORE = Text(" · core {core:d}, tile {index:d}", " · 核 {core:d}，分块 {index:d}")
