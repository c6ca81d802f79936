"""What is surprising in CANN's reduce framework."""

from collections.abc import Iterator

from ascendviz.core.record import Quirk
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.table import Member

REPEATED_AXIS = Quirk(
    "repeated_axis",
    Text(
        "A repeated axis can reduce a wrong one: [1, 4, 5, 6] with axes [1, 1] infers 30 outputs, but the tiling "
        "writes 6. ascendviz refuses a repeated axis.",
        "重复的轴可能导致归约错轴：[1, 4, 5, 6] 配 axes [1, 1] 推导出 30 个输出，切分却只写 6 个。"
        "ascendviz 拒绝重复的轴。",
    ),
    "measured",
)
EMPTY_AXES = Quirk(
    "empty_axes",
    Text(
        "Empty axes mean three things. ReduceSum, ReduceMean, ReduceMax, ReduceMin and ReduceProd copy x by default, "
        "ReduceAll and ReduceAny reduce everything, and ReduceLogSum's tiling crashes.",
        "空的 axes 有三种含义：ReduceSum、ReduceMean、ReduceMax、ReduceMin 和 ReduceProd 默认直接拷贝 x，"
        "ReduceAll 和 ReduceAny 归约所有轴，ReduceLogSum 的切分则会崩溃。",
    ),
    "measured",
)
SILENT_FAILURE = Quirk(
    "silent_failure",
    Text(
        "A tiling that does not fit UB still reports success, with zeroed data, a chunk of length 0 or a tile larger "
        "than its buffer. ascendviz refuses such a case.",
        "UB 放不下时，切分仍然报告成功，给出的却是全零的数据、长度为 0 的归约段或超出缓冲区的分块。"
        "ascendviz 拒绝这类用例。",
    ),
    "measured",
)
LENIENT_CHECKS = Quirk(
    "lenient_checks",
    Text(
        "The tiling goes by element size, so dtypes with no kernel pass it, and it does not check the axes if y has "
        "one element. ascendviz refuses both.",
        "切分只看元素大小，没有 kernel 的数据类型也能通过；y 只有一个元素时，它也不检查 axes。"
        "ascendviz 对两者都会拒绝。",
    ),
    "measured",
)
ROUNDED_RESULT = Quirk(
    "rounded_result_block",
    Text(
        "The result buffer is estimated in binary64, so it is at times 256 B off what exact arithmetic gives.",
        "结果缓冲区用 binary64 估算，因此有时与精确计算相差 256 B。",
    ),
    "measured",
)
UNDEFINED_RESULT = Quirk(
    "undefined_result_block",
    Text(
        "With a reduced axis of length 0 the estimate of the result buffer is NaN, whose conversion C++ leaves "
        "undefined. ascendviz gives what GCC gives on x86-64.",
        "归约轴长度为 0 时，结果缓冲区的估算值是 NaN，而 C++ 未定义它的转换结果。ascendviz 采用 x86-64 上 GCC 的结果。",
    ),
    "measured",
)
FEW_CORES = Quirk(
    "small_inputs_few_cores",
    Text(
        "Small inputs get few cores. A slab whose results fit one cache line is always welcome, and cores share a "
        "slab only if R does not fit one tile.",
        "小输入用到的核很少：结果不超过一个 cache line 的保留段总会被接受，而且只有 R 放不进一个分块时才会多核分担。",
    ),
    "measured",
)
OUTGROWN_BUFFERS = Quirk(
    "outgrown_buffers",
    Text(
        "Results can outgrow the kernel's buffers, above all in ReduceSum on bool, where one cache line of x makes "
        "2,048 B of int64. ascendviz warns, and computes the true result.",
        "结果可能超出 kernel 的缓冲区，尤其是 bool 的 ReduceSum：x 的一个 cache line 会产生 2,048 B 的 int64。"
        "ascendviz 给出警告，并计算正确的结果。",
    ),
    "read",
)
LOG_OF_NOTHING = Quirk(
    "log_of_nothing",
    Text("ReduceLogSum over no elements gives 0, not −∞.", "ReduceLogSum 对空集的结果是 0，而不是 −∞。"),
    "read",
)
COUNTS_AS_BOOL = Quirk(
    "count_inferred_as_bool",
    Text(
        "CANN's dtype inference gives ReduceSum on bool a bool output. Its definition and its kernel say int64, "
        "as ascendviz does.",
        "对 bool 的 ReduceSum，CANN 的类型推导给出 bool 输出；算子定义和 kernel 则是 int64，ascendviz 与后者一致。",
    ),
    "read",
)
DOCUMENTS_LAG = Quirk(
    "documents_lag",
    Text(
        "CANN's op_list shows no AI Core kernel for this operator, although it has one for Ascend 950.",
        "CANN 的 op_list 没有标出该算子的 AI Core kernel，但它在 Ascend 950 上是有的。",
    ),
    "read",
)


def quirks_of(member: Member) -> Iterator[Quirk]:
    if "axes" in member.inputs:
        yield from (REPEATED_AXIS, EMPTY_AXES)
    yield from (SILENT_FAILURE, LENIENT_CHECKS, ROUNDED_RESULT, UNDEFINED_RESULT, FEW_CORES, OUTGROWN_BUFFERS)
    if member.name == "ReduceLogSum":
        yield LOG_OF_NOTHING
    if member.name == "ReduceSum":
        yield COUNTS_AS_BOOL
    if member.op_list and not (member.op_list["op_kernel"] and "AI Core" in member.op_list["unit"]):
        yield DOCUMENTS_LAG
