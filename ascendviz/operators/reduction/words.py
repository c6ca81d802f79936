"""What every reduction says about its templates and cores."""

from collections.abc import Iterator
from typing import Any

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.reduction.slabs import cores_needed

SLAB = Text("slab", "保留段")
CHANNEL_SLAB = Text("slab", "通道段")  # where all that is kept is the channels
TAIL_IDEAS = {
    "a": Text("A tile is reduced by joining its rows, element by element.", "分块的各行对位合并即完成归约。"),
    "r": Text("Each row of a tile collapses to one number.", "分块的每一行归约成一个数。"),
}
FUSED_AXES = Text("{pattern} = {sizes} (A kept, R reduced)", "{pattern} = {sizes}（A 保留，R 归约）")
# Its facts are the fused axes' `pattern` and `sizes`. An operator may pick more templates with `dataclasses.replace`.
IS_TAIL_R = Question(
    "template",
    Text("Once axes fuse, is the innermost reduced?", "合轴后，最内层的轴是否为归约轴？"),
    FUSED_AXES,
    yes=Text("Tail R: each row collapses to one number.", "尾轴为 R：每行归约成一个数。"),
    no=Text("Tail A: the rows are joined, element by element.", "尾轴为 A：各行对位合并。"),
    picks=("normal_tail_r", "group_tail_r"),
)


def _groups_working(facts: Any) -> Text:
    tiles = facts.slabs.count * facts.slabs.chunks
    return Text(
        "tiles per core ≥ ⌈{slabs.count}·{slabs.chunks} / {cores}⌉ = {most}\n"
        "cores enough for that = ⌈{tiles} / {most}⌉ = {needed}\n"
        "cores per slab = min(⌈{needed} / {slabs.count}⌉, ⌊{cores} / {slabs.count}⌋) = {groups}",
        "每核分块数 ≥ ⌈{slabs.count}·{slabs.chunks} / {cores}⌉ = {most}\n"
        "为此所需核数 = ⌈{tiles} / {most}⌉ = {needed}\n"
        "每段核数 = min(⌈{needed} / {slabs.count}⌉, ⌊{cores} / {slabs.count}⌋) = {groups}",
    ).format(tiles=tiles, most=ceil_div(tiles, facts.cores), needed=cores_needed(tiles, facts.cores), **vars(facts))


# Its facts are `slabs`, the chip's `cores`, the `groups` that `cores_per_slab` gave, `block_dim`, and a slab's `noun`.
GROUPS = Question(
    "cores",
    Text("How many cores share a slab?", "一个{noun}由几个核分担？"),
    _groups_working,
    Text(
        "blockDim = {slabs.count}·{slabs.groups} = {block_dim}; a core takes up to {slabs.run_length:#chunk}.",
        "blockDim = {slabs.count}·{slabs.groups} = {block_dim}；每个核最多 {slabs.run_length} 个归约段。",
    ),
)


def padding_findings(elements: int, slots: int) -> Iterator[Finding]:
    if padding := slots - elements:
        message = Text(
            "The largest tile has {elements:#element} in {slots} places of UB: {padding} ({share:.1%}) are padding.",
            "最大的分块有 {elements} 个元素，在 UB 中占 {slots} 个位置：其中 {padding} 个（{share:.1%}）是填充。",
        )
        yield Finding("padding", message.format(elements=elements, slots=slots, padding=padding, share=padding / slots))
