"""The captions of the trees and of their merge."""

from typing import NamedTuple

from ascendviz.core.text import Text


class Merge(NamedTuple):
    """How the roots of the cores' trees become the output."""

    label: Text | str
    caption: Text
    uses_workspace: bool = False


OWNED = Merge(
    "",
    Text(
        "Core {core} owns the whole of {name}, so it writes the root of its tree and waits for nobody.",
        "{name} 由核 {core} 独占，它直接写出树根，无需等待其他核。",
    ),
)
ATOMIC = Merge(
    Text("atomic adds, in any order", "原子累加，顺序不定"),
    Text(
        "The cores add their partial sums into the zeroed output atomically, in whatever order they finish.",
        "各核按完成的先后，把部分和原子累加到已清零的输出上。",
    ),
)
ORDERED = Merge(
    Text("merged in a fixed order", "按固定顺序合并"),
    Text(
        "One core joins the {groups} rows in a fixed order, so every run gives the same bits.",
        "由一个核按固定顺序把 {groups} 行合并，因此每次运行的结果逐位相同。",
    ),
    uses_workspace=True,
)
STORES_PARTIALS = Text(
    "Each core writes its partial result to its own row of the workspace, and all wait at a barrier.",
    "每个核把部分结果写入 workspace 中自己的那一行，然后全核同步。",
)
TITLE = Text("How {name} is reduced", "{name} 如何归约")
NOTE = Text("chunks (#) in the order they are read", "归约段（#）按读取顺序排列")
COUNTING_NOTE = NOTE + Text(
    " · too long for values: a box counts its chunks", " · 元素太多，不显示数值：框内为归约段个数"
)
PAIRING = Text(
    "To leave a power of two ({leaves}) for its tree, core {core} pairs chunks up: "
    "it joins #{late} with #{early}, one to one.",
    "树的叶子数须为 2 的幂，此处为 {leaves}：因此核 {core} 先配对，把 #{late} 逐段并入 #{early}。",
)
LOADS_ONE = Text("Core {core} loads chunk {chunks}.", "核 {core} 搬入归约段 {chunks}。")
CHUNK_TOTAL = Text("{reads}: for {name}, {term} = {total}", "{reads}：其中 {name} 的 {term} = {total}")
LOADS_SEVERAL = Text(
    "Core {core} loads chunks {chunks} and joins them in a small tree of their own.",
    "核 {core} 搬入归约段 {chunks}，用一棵小树把它们合并。",
)
PAIRS = Text(
    "Core {core} pairs {chunks} and joins them element by element, so that the leaves are a power of two.",
    "核 {core} 把 {chunks} 逐元素合并：配对之后，叶子数正好是 2 的幂。",
)
JOINS = Text(
    "Core {core} joins two finished subtrees, which together hold {chunks}.",
    "核 {core} 把两棵已完成的子树合并，它们共含 {chunks}。",
)
LONG_RESULT = Text("{output} = {formula}, over {count} elements", "{output} = {formula}，共 {count} 个元素")
TILES = "{slabs.count} × {slabs.chunks} = " + Text("{tiles:#tile} on {cores:#core}", "{tiles} 个分块，{cores} 个核")
