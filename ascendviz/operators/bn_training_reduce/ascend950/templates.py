"""The nine kernels in words: when each is used, its bits of the tiling key, its buffers and its phases."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.record import Buffer, KeyField, Phase, Template
from ascendviz.core.text import Text, joined
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.operators.reduction.words import TAIL_IDEAS

GROUP_BIT, EMPTY_BIT, TAIL_R_BIT, DETERMINISTIC_BIT = 1, 2, 4, 8

SMALL_R_ROWS = (1, 3, 10, 17)
SMALL_R_SLAB = 64
SMALL_R_SUM_BYTES = 256

SMALL_R = Template(
    "small_r",
    (EMPTY_BIT + TAIL_R_BIT,),
    Text("NCHW of rank 4, N = 1, and H·W is 1, 3, 10 or 17.", "4 维 NCHW，N = 1，且 H·W 为 1、3、10 或 17。"),
    Text(
        "Rows this short would be mostly padding, so the load transposes them: 64 channels fill one register, "
        "and one read gives both outputs.",
        "这么短的行大半会是填充，所以搬入时转置：64 个通道正好填满一个寄存器，读一次即得两个输出。",
    ),
    pipeline=Text(
        "This kernel has one copy of each buffer and finishes a slab before it loads the next, so nothing overlaps.",
        "该 kernel 的每个缓冲区只有一份，做完一个通道段才搬入下一个，因此没有任何重叠。",
    ),
)
EMPTY_A = Template(
    "empty_a",
    (EMPTY_BIT,),
    Text("There are no channels.", "没有通道。"),
    Text("Both outputs are empty, so there is nothing to write.", "两个输出都为空，无需写出。"),
    pipeline=Text("Nothing is loaded, computed or stored.", "没有搬入、计算或搬出。"),
)
EMPTY_R = Template(
    "empty_r",
    (EMPTY_BIT,),
    Text("There are channels, but x is empty.", "有通道，但 x 为空。"),
    Text("A sum of nothing is 0: read nothing and write zeros.", "空集之和为 0：不读数据，直接写零。"),
    pipeline=Text("Nothing is loaded or added up; the cores only store zeros.", "没有搬入和求和，各核只写出零。"),
)

_TAILS = {
    "a": Text("The channels are innermost in memory.", "通道轴在内存最内层。"),
    "r": Text("A reduced axis is innermost in memory.", "归约轴在内存最内层。"),
}
_FEW_SLABS = Text(
    "The slabs fill at most half the cores and have two or more chunks.", "通道段数不超过核数的一半且归约段不少于两个。"
)
_SPACE = Text(" ", "")
_SHARINGS = {
    "normal": (
        0,
        Text(
            "The slabs fill over half the cores, or have one chunk each.", "通道段数超过核数的一半，或只有一个归约段。"
        ),
        Text("Each core owns whole channels, so no core waits for another.", "每个核独占若干通道，核之间无需等待。"),
    ),
    "group": (
        GROUP_BIT,
        _FEW_SLABS,
        Text(
            "Several cores share a slab and add their partial sums into the output atomically.",
            "多个核分担一个通道段，再把部分和原子累加到输出。",
        ),
    ),
    "deterministic_group": (
        GROUP_BIT + DETERMINISTIC_BIT,
        _FEW_SLABS + _SPACE + Text("The deterministic switch is on.", "已开启 deterministic。"),
        Text(
            "Several cores share a slab; their partial sums go to the workspace and are merged in a fixed order.",
            "多个核分担一个通道段；部分和先写入 workspace，再按固定顺序合并。",
        ),
    ),
}
GENERAL = {
    (sharing, tail): Template(
        f"{sharing}_tail_{tail}",
        (key + TAIL_R_BIT * (tail == "r"),),
        joined(_SPACE, (when, _TAILS[tail])),
        joined(_SPACE, (idea, TAIL_IDEAS[tail])),
    )
    for sharing, (key, when, idea) in _SHARINGS.items()
    for tail in _TAILS
}
TEMPLATES = (*GENERAL.values(), SMALL_R, EMPTY_R, EMPTY_A)

_BITS = (
    ("group", GROUP_BIT, Text("no slab is shared", "通道段不由多核分担"), Text("cores share a slab", "多核分担通道段")),
    ("empty", EMPTY_BIT, Text("x has elements", "x 非空"), Text("x is empty", "x 为空")),
    (
        "tailR",
        TAIL_R_BIT,
        Text("channels innermost", "通道轴在最内层"),
        Text("reduced axis innermost", "归约轴在最内层"),
    ),
    ("deterministic", DETERMINISTIC_BIT, Text("no ordered merge", "无定序合并"), Text("ordered merge", "定序合并")),
)
_BORROWED = Text("small_r borrows the spare code empty + tailR", "small_r 借用未用的编码 empty + tailR")


def key_fields(template: Template) -> tuple[KeyField, ...]:
    (key,) = template.keys

    def meaning(bit: int, off: Text, on: Text) -> Text:
        if template == SMALL_R and key & bit:
            return _BORROWED
        if key == EMPTY_BIT and bit == TAIL_R_BIT:
            return Text("not used", "未使用")
        return on if key & bit else off

    return tuple(KeyField(name, key & bit, meaning(bit, off, on)) for name, bit, off, on in _BITS)


_BUFFERS = {
    "input queue": ("输入队列", "One tile of x, as loaded.", "刚搬入的一个 x 分块。"),
    "work slots": ("工作区", "Two tiles that are about to be added, as float32.", "即将相加的两个分块（float32）。"),
    "cache tree": ("求和树缓存", "The summation tree's partial sums: 16 KiB.", "求和树各层的部分和，固定为 16 KiB。"),
    "output queue": ("输出队列", "One sum for each channel of the slab.", "通道段内每个通道的和。"),
    "input": ("输入", "One slab of x, transposed.", "x 的一个通道段，已转置。"),
    "sum": ("和", "The slab's sums.", "该通道段的和。"),
    "square sum": ("平方和", "The slab's sums of squares.", "该通道段的平方和。"),
    "zeros": ("零值", "One slab of zeros.", "一个通道段的零。"),
}


def buffer(name: str, size: int, data_bytes: int | None = None, copies: int = 1) -> Buffer:
    name_zh, *holds = _BUFFERS[name]
    return Buffer(name, size, copies, Text(*holds), data_bytes, name_zh=name_zh)


_PASS_NAMES = Text("Add up x", "对 x 求和"), Text("Add up x²", "对 x² 求和")
_READS = (
    Text("Each core reads its tiles.", "各核读取自己的分块。"),
    Text("Each core reads the same tiles again.", "各核再次读取同样的分块。"),
)
_STORES = {
    "normal": Text("It writes its channels of {output}.", "随后写出 {output} 中属于自己的通道。"),
    "group": Text("It adds its partial sums into {output} atomically.", "随后把部分和原子累加到 {output}。"),
    "deterministic_group": Text("It writes its partial sums to the workspace.", "随后把部分和写入 workspace。"),
}
_ZERO = Text(
    "Core 0 zeroes both outputs, since the others will add into them.", "核 0 把两个输出清零，供各核随后累加。"
)
_MERGE = Text(
    "The {groups} rows of partial sums are added in a fixed order, {width:#channel} at a time.",
    "按固定顺序把 {groups} 行部分和相加，每次 {width} 个通道。",
)
_NO_MERGE = Text("The merge is skipped: not one column fits its buffer.", "合并被跳过：缓冲区连一列都放不下。")
EMPTY_A_PHASES = (
    Phase(Text("Return", "返回"), Text("The one launched core returns at once.", "唯一启动的核立即返回。"), range(1)),
)


def general_phases(sharing: str, slabs: Slabs, block_dim: int, merge_width: int) -> Iterator[Phase]:
    launched = range(block_dim)
    readers = frozenset(filter(slabs.run_of, launched)) if slabs.idle_groups else launched
    if sharing == "group":
        yield Phase(Text("Zero the outputs", "输出清零"), _ZERO, range(1), barrier_after=True, kind="setup")
    for output, name, reads in zip(OUTPUTS, _PASS_NAMES, _READS, strict=True):
        detail = reads + _SPACE + _STORES[sharing].format(output=output)
        yield Phase(name, detail, readers, slabs.groups > 1, output=output)
        if sharing == "deterministic_group":
            detail = _MERGE.format(groups=slabs.groups, width=merge_width) if merge_width else _NO_MERGE
            pieces = merge_width and ceil_div(slabs.kept.sizes[0], merge_width)
            yield Phase(Text(f"Merge {output}", f"合并 {output}"), detail, launched[:pieces], True, "merge", output)


def small_r_phases(row_length: int, block_dim: int) -> Iterator[Phase]:
    load = Text(
        "A slab is loaded as [{rows}, 64], so that each row holds 64 channels.",
        "通道段按 [{rows}, 64] 搬入，每行正好是 64 个通道。",
    )
    add = Text("The rows are added one by one, and so are their squares.", "逐行累加，同时累加各行的平方。")
    store = Text(
        "The slab's sum and square_sum are written; then the next slab starts.",
        "写出该通道段的 sum 和 square_sum，再开始下一个通道段。",
    )
    yield Phase(Text("Load transposed", "转置搬入"), load.format(rows=row_length), range(block_dim))
    yield Phase(Text("Add the rows", "逐行相加"), add, range(block_dim))
    yield Phase(Text("Store both outputs", "写出两个输出"), store, range(block_dim))


def empty_r_phases(block_dim: int) -> Iterator[Phase]:
    detail = Text("Each core writes zeros over its slabs of {output}.", "各核把 {output} 中自己的通道段写为零。")
    for output in OUTPUTS:
        yield Phase(Text(f"Zero {output}", f"{output} 清零"), detail.format(output=output), range(block_dim))


def small_r_bytes(x: Reduction) -> int:
    return SMALL_R_SLAB * x.after * x.element_bytes + 2 * SMALL_R_SUM_BYTES
