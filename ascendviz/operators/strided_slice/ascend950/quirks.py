"""What is surprising in CANN's own StridedSlice."""

from ascendviz.core.record import Quirk
from ascendviz.core.text import Text

PHANTOM_ELEMENT = Quirk(
    "phantom_element",
    Text(
        "A range that points the wrong way by less than its step, such as 5:4:2, is empty, but the tiling counts one "
        "element in it and the kernel stores past the end of y. ascendviz plans such a case as empty.",
        "方向相反且跨度小于步长的区间（如 5:4:2）是空的，但切分代码把它算作 1 个元素，kernel 会写到 y 之外。"
        "ascendviz 将这类用例按空张量处理。",
    ),
    "measured",
)
UNFOLDS_PAST_RANK = Quirk(
    "unfolds_past_rank_8",
    Text(
        "Unfolding a regular last step adds an axis, which can push a legal rank 8 to a rejected 9.",
        "展开末轴的规则步长会多出一个轴，可能使合法的 8 维变成 9 维而被拒绝。",
    ),
    "measured",
)
NARROW_INDEX = Quirk(
    "simt_32_bit_index",
    Text(
        "Key 201 exists for tensors past 32-bit indices, yet with one fused axis it still indexes in 32 bits and "
        "reads the wrong elements.",
        "key 201 是为超出 32 位下标的张量准备的，但合轴后只有一个轴时仍使用 32 位下标，会读错元素。",
    ),
    "measured",
)
NARROW_COUNTER = Quirk(
    "simt_32_bit_counter",
    Text(
        "The loop counter of key 200 has 32 bits, and wraps if y's size plus one round of threads reaches 2³².",
        "key 200 的循环计数器是 32 位的，y 的元素数加上一轮线程数达到 2³² 时会回绕。",
    ),
    "read",
)
NARROW_STEP_BACK = Quirk(
    "reversed_32_bit_offset",
    Text(
        "Keys 300 and 301 find a tile's lowest address in 32 bits, and read the wrong rows if a reversed outer axis "
        "of the tile spans 4 GiB or more.",
        "key 300 和 301 用 32 位计算分块的最低地址；分块内某个反向的外层轴跨度达到 4 GiB 时会读错行。",
    ),
    "measured",
)
UNCHECKED_LENGTHS = Quirk(
    "unchecked_lengths",
    Text(
        "A graph does not compare the length of strides with that of begin: surplus bounds are ignored, and missing "
        "ones are read uninitialised. Lists and shapes longer than 25 overrun their slots.",
        "图模式不比较 strides 与 begin 的长度：多余的边界被忽略，缺少的则读到未初始化的值。"
        "长度超过 25 的列表和形状会越界。",
    ),
    "read",
)
ODD_UB = Quirk(
    "odd_ub_size",
    Text(
        "The tiling divides by zero if UB has no room for one element, or for one padded plane. Buffers can also "
        "outgrow a UB below 8,960 B. 8,192 B plus a multiple of 64 never divides by zero.",
        "UB 放不下一个元素或一个填充后的平面时，切分代码会除以零；UB 小于 8,960 B 时缓冲区还可能超出 UB。"
        "8,192 B 加上 64 的正整数倍则不会除以零。",
    ),
    "measured",
)
NEGATIVE_BEGIN = Quirk(
    "negative_begin_is_fetched",
    Text(
        "To the kernel, any negative begin means 'fetch it at run time', even the -1 that an empty reversed range "
        "leaves. It fetches by axis number, not entry number, which is wrong once '...' or None has parted the two.",
        "kernel 把任何负的 begin 都当作“运行时再取”，包括空的反向区间留下的 -1。它按轴号而非项号去取，"
        "当 '...' 或 None 使两者错位时就会取错。",
    ),
    "read",
)
UNKNOWN_RANK_AS_VECTOR = Quirk(
    "unknown_rank_as_vector",
    Text(
        "CANN's StridedSlice takes an x of unknown rank ([-2]) for a vector of length -2, so [:] infers [0] and two "
        "ranges are rejected. Give the rank, with -1 for each unknown size.",
        "CANN 的 StridedSlice 把维数未知的 x（[-2]）当作长度为 -2 的向量，因此 [:] 推出 [0]，两个区间则被拒绝。"
        "请给出维数，未知的大小写 -1。",
    ),
    "measured",
)
KEPT_STEP = Quirk(
    "equal_slices_differ",
    Text(
        "A range that picks one index can keep a step above 1, which blocks fusion: [2, :] and [2:5:7, :] copy the "
        "same elements with different plans.",
        "只取一个下标的区间可能保留大于 1 的步长，从而阻止合轴：[2, :] 与 [2:5:7, :] 拷贝相同的元素，切分却不同。",
    ),
    "measured",
)

QUIRKS = (
    PHANTOM_ELEMENT,
    UNFOLDS_PAST_RANK,
    NARROW_INDEX,
    NARROW_COUNTER,
    NARROW_STEP_BACK,
    UNCHECKED_LENGTHS,
    ODD_UB,
    NEGATIVE_BEGIN,
    UNKNOWN_RANK_AS_VECTOR,
    KEPT_STEP,
    Quirk(
        "unreachable_keys",
        Text(
            "Keys 302 and 303, reversed NDDMA copies, have kernels, but no request meets their condition.",
            "key 302 和 303（反向 NDDMA 拷贝）有 kernel，但没有任何请求能满足其条件。",
        ),
        "read",
    ),
    Quirk(
        "unused_workspace",
        Text(
            "Every call asks for 16 MiB of workspace, and no kernel uses it.",
            "每次调用都申请 16 MiB workspace，但没有 kernel 使用它。",
        ),
        "read",
    ),
    Quirk(
        "example_passes_shapes",
        Text(
            "The graph example passes its begin, end and strides as shapes instead of values, and fills int32 tensors "
            "with float data. The preset of that example takes them as values.",
            "图模式样例把 begin、end、strides 当作形状而不是值传入，还用浮点数据填充 int32 张量。对应的预设按值处理。",
        ),
        "read",
    ),
)
