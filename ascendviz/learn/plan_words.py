"""The words of a plan that is made from a user's tiling."""

from typing import Any

from ascendviz.core.text import Text
from ascendviz.core.trace import Question

X = Text("What a vector kernel is taken to read.", "假定 Vector kernel 读入的数据。")
Y = Text("The tensor that the tiles divide.", "被分块划分的张量。")
SHAPE = Text("Shape", "形状")
ONE_CHIP = Text("one chip, as a plan is for one", "一种芯片，因为一个计划只对应一种芯片")
PRESET = Text("The case that you gave", "你给出的用例")
IDEA = Text("The tiles that your function lists.", "你的函数列出的分块。")
TEMPLATES = {
    "too_many_cores": Text("Blocks queue, and a barrier waits for them.", "block 在排队，而核间同步在等它们。"),
    "misaligned": Text("A copy spoils its neighbours.", "某次搬运会破坏相邻元素。"),
    "overflow": Text("A tile's buffers do not fit.", "某个分块的缓冲区放不下。"),
    "sound": Text("No fault was found.", "没有发现错误。"),
}
NO_CUBE_PIPELINE = Text(
    "A tiling function does not say what a cube kernel loads.", "切分函数没有说明 Cube kernel 读入哪些数据。"
)
NO_PLAN = Text("There is no plan for {case}. ", "无法得到计划（{case}）。")
SEE_THE_CHECKER = Text(" av.check_tiling draws this fault.", "av.check_tiling 可以画出这个错误。")
IN_TURN = Text(
    " They are drawn as dealt in turn; a device gives each to whichever core is free.",
    "图中按轮流分配绘制；在设备上，哪个核先空闲就由哪个核运行。",
)
NO_VALUES = Text(
    "A tiling function says nothing about values. Give av.compare the right ones as golden=.",
    "切分函数不包含数值信息。请通过 golden= 把正确的结果传给 av.compare。",
)


def _blocks(facts: Any) -> Text:
    sums = Text("blockDim {blocks} {fits:≤|>} {cores:#core}", "blockDim {blocks} {fits:≤|>} {cores} 个核")
    sums = sums.format(**vars(facts))
    return sums if facts.fits or facts.answer else sums + Text(", but no barrier", "，但没有核间同步")


def _copies(facts: Any) -> Text:
    if not facts.is_checked:
        return Text("copies may have any length", "搬运可以是任意长度")
    return Text("32 B = {block:#element}", "32 B = {block} 个元素").format(block=facts.block)


def _bytes(facts: Any) -> Text | str:
    if (need := facts.need) is None:
        return Text("no buffers are stated", "没有给出缓冲区")
    return f"{need.memory}: {need.sums} {'>' if facts.answer else '≤'} {need.capacity:,} B"


TILES = Question(
    "shape",
    Text("What does your function give?", "你的函数给出了什么？"),
    Text("{tiles:#tile} in {blocks:#block}", "{blocks} 个 block，共 {tiles} 个分块"),
    Text(
        "The largest tile has {most:#element}, and the smallest {least}.",
        "最大的分块有 {most} 个元素，最小的有 {least} 个。",
    ),
)
BUSIEST = Question(
    "shape",
    Text("Which core has most to do?", "哪个核最忙？"),
    Text("core {core}: {load:#element}", "核 {core}：{load} 个元素"),
    Text("An even share would be {even}.", "均分时每核 {even} 个。"),
)
HANGS = Question(
    "template",
    Text("Would a barrier wait for queued blocks?", "核间同步会等待排队中的 block 吗？"),
    _blocks,
    yes=Text("The kernel hangs.", "kernel 会卡死。"),
    no=Text("Every block gets to run.", "每个 block 都能运行。"),
    picks=("too_many_cores",),
)
RAGGED = Question(
    "template",
    Text("Does a copy spoil its neighbours?", "有搬运会破坏相邻元素吗？"),
    _copies,
    yes=Text("Its length is no multiple of 32 B.", "它的长度不是 32 B 的倍数。"),
    no=Text("Each tile writes only its own elements.", "每个分块只写自己的元素。"),
    picks=("misaligned",),
)
OVERFLOWS = Question(
    "template",
    Text("Do a tile's buffers overflow?", "有分块的缓冲区会溢出吗？"),
    _bytes,
    yes=Text("Make the tiles smaller.", "请减小分块。"),
    no=Text("They fit.", "放得下。"),
    picks=("overflow",),
)
