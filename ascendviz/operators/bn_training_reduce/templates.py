"""The reduction's nine kernels, and the bits of the tiling key that select them."""

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.rules import Reduction

GROUP_BIT, EMPTY_BIT, TAIL_R_BIT, DETERMINISTIC_BIT = 1, 2, 4, 8

SMALL_R_ROWS = (1, 3, 10, 17)
SMALL_R_SLAB = 64
SMALL_R_SUM_BYTES = 256
SCALING_KEYS = (0, 1, 4, 9)  # these scale x down before summing it

SMALL_R = Template(
    "small_r",
    (EMPTY_BIT + TAIL_R_BIT,),
    Text(
        "NCHW of rank 4, N = 1, and H·W is 1, 3, 10 or 17.",
        "4 维 NCHW，N = 1，且 H·W 为 1、3、10 或 17。",
    ),
    Text(
        "Rows this short would be mostly padding, so the load transposes them: 64 channels fill one register, "
        "and one read gives both outputs.",
        "这么短的行大半会是填充，所以搬入时转置：64 个通道正好填满一个寄存器，读一次即得两个输出。",
    ),
    no_pipeline=Text(
        "This kernel has one copy of each buffer and finishes a slab before it loads the next, so nothing overlaps.",
        "该 kernel 的每个缓冲区只有一份，做完一个通道段才搬入下一个，因此没有任何重叠。",
    ),
)
EMPTY_A = Template(
    "empty_a",
    (EMPTY_BIT,),
    Text("There are no channels.", "没有通道。"),
    Text("Both outputs are empty, so there is nothing to write.", "两个输出都为空，无需写出。"),
    no_pipeline=Text("Nothing is loaded, computed or stored.", "没有搬入、计算或搬出。"),
)
EMPTY_R = Template(
    "empty_r",
    (EMPTY_BIT,),
    Text("There are channels, but x is empty.", "有通道，但 x 为空。"),
    Text("A sum of nothing is 0: read nothing and write zeros.", "空集之和为 0：不读数据，直接写零。"),
    no_pipeline=Text("Nothing is loaded or added up; the cores only store zeros.", "没有搬入和求和，各核只写出零。"),
)

_TAILS = {
    "a": Text("the channels are innermost in memory", "通道轴在内存最内层"),
    "r": Text("a reduced axis is innermost in memory", "归约轴在内存最内层"),
}
_COLLAPSES = {
    "a": Text(" A tile is reduced by adding its rows together.", "分块的各行相加即完成归约。"),
    "r": Text(" Each row of a tile collapses to one number.", "分块的每一行归约成一个数。"),
}
_FEW_SLABS = Text(
    "The slabs fill at most half the cores and have two or more chunks", "通道段数不超过核数的一半且归约段不少于两个"
)
_FAMILIES = {
    "normal": (
        0,
        Text("The slabs fill over half the cores, or have one chunk each", "通道段数超过核数的一半，或只有一个归约段"),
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
        _FEW_SLABS + Text("; deterministic is on", "；已开启 deterministic"),
        Text(
            "Several cores share a slab; their partial sums go to the workspace and are merged in a fixed order.",
            "多个核分担一个通道段；部分和先写入 workspace，再按固定顺序合并。",
        ),
    ),
}
GENERAL = {
    (family, tail): Template(
        f"{family}_tail_{tail}",
        (key + TAIL_R_BIT * (tail == "r"),),
        when + Text("; ", "；") + _TAILS[tail] + Text(".", "。"),
        idea + _COLLAPSES[tail],
    )
    for family, (key, when, idea) in _FAMILIES.items()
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


def small_r_bytes(x: Reduction) -> int:
    return SMALL_R_SLAB * x.after * x.element_bytes + 2 * SMALL_R_SUM_BYTES


def is_small_r_layout(x: Reduction) -> bool:
    return x.format == "NCHW" and len(x.shape) == 4 and x.before == 1 and x.channels >= 1


def is_small_r(x: Reduction, ub_bytes: int) -> bool:
    return is_small_r_layout(x) and x.after in SMALL_R_ROWS and small_r_bytes(x) <= ub_bytes


def key_fields(template: Template) -> tuple[KeyField, ...]:
    (key,) = template.keys

    def meaning(bit: int, off: Text, on: Text) -> Text:
        if template == SMALL_R and key & bit:
            return _BORROWED
        if key == EMPTY_BIT and bit == TAIL_R_BIT:
            return Text("not used", "未使用")
        return on if key & bit else off

    return tuple(KeyField(name, key & bit, meaning(bit, off, on)) for name, bit, off, on in _BITS)
