"""What is surprising in CANN's BNTrainingReduce."""

from ascendviz.core.record import Quirk
from ascendviz.core.text import Text

SECOND_PASS = Quirk(
    "second_pass",
    Text(
        "The kernel runs its whole schedule once for sum and again for square_sum, so x is read twice. "
        "Only small_r gets both outputs from one read.",
        "kernel 为 sum 和 square_sum 各完整执行一遍，因此 x 被读两次。只有 small_r 读一次即得两个输出。",
    ),
    "measured",
)
PADDED_ROW_REJECTED = Quirk(
    "padded_row_rejected",
    Text(
        "A few legal shapes cannot be tiled: a row is judged to fit UB before it is padded to 32 bytes, and is never "
        "split afterwards. On the default chip this rejects float32 NCHW [2, 3, 101, 147].",
        "少数合法形状无法切分：一行在填充到 32 字节之前就被判定放得进 UB，之后也不会再拆分。"
        "默认芯片上 float32 NCHW [2, 3, 101, 147] 因此被拒绝。",
    ),
    "measured",
)
IDLE_GROUPS = Quirk(
    "idle_groups",
    Text(
        "Every core of a slab takes the same, rounded-up number of chunks, so the last can get none. With "
        "deterministic on, the merge still adds their unwritten workspace rows: the result is right only if that "
        "memory happens to be zero. Upstream commit 264c199b4512 deals the chunks evenly.",
        "同一通道段的每个核都分到向上取整后的归约段数，最后几个核可能分不到。开启 deterministic 时，合并仍会加上它们"
        "从未写过的 workspace 行：只有那块内存恰好为零，结果才正确。上游提交 264c199b4512 已改为均分。",
    ),
    "measured",
)
MERGE_OVERRUN = Quirk(
    "merge_overrun",
    Text(
        "With a UB far smaller than the real one, the deterministic merge overruns the input buffer, or is skipped "
        "and leaves the outputs unwritten.",
        "UB 远小于真实大小时，确定性合并会写出输入缓冲区之外，或被整个跳过而不写输出。",
    ),
    "measured",
)
SMALL_R_WHITELIST = Quirk(
    "small_r_whitelist",
    Text(
        "small_r is chosen from a list: NCHW of rank 4 with N = 1 and H·W of 1, 3, 10 or 17. H·W = 4 misses it, and "
        "so does the same memory described with another rank or format.",
        "small_r 按白名单选择：4 维 NCHW、N = 1 且 H·W 为 1、3、10 或 17。H·W = 4 不在其中；"
        "同一块内存换一种维数或格式来描述也不行。",
    ),
    "measured",
)
WIDENING_IDLES_CORES = Quirk(
    "widening_idles_cores",
    Text(
        "When a slab needs only one chunk, it is widened to fill UB with no regard for the cores: float32 NCHW "
        "[2, 64, 7, 7] starts as 64 slabs and ends on one core.",
        "通道段只需一个归约段时会被加宽以填满 UB，而不考虑核数：float32 NCHW [2, 64, 7, 7] 起初有 64 个通道段，"
        "最终只用一个核。",
    ),
    "measured",
)
WIDENING_ROUNDS_DOWN = Quirk(
    "widening_rounds_down",
    Text(
        "With the channels innermost, a widened slab is rounded down to 32 bytes: float32 NCHW [2, 100] becomes "
        "slabs of 96 and 4 although all 100 would fit.",
        "通道轴在最内层时，加宽后的通道段向下对齐到 32 字节：float32 NCHW [2, 100] 被切成 96 和 4，"
        "尽管 100 个通道都放得下。",
    ),
    "measured",
)
HALF_CHIP_CLIFF = Quirk(
    "half_chip_cliff",
    Text(
        "Cores share a slab only while the slabs fill at most half the chip, so one more channel can idle nearly half "
        "of it: float32 NCHW [32, 64, 56, 56] uses 64 cores and [32, 65, 56, 56] uses 33.",
        "只有通道段数不超过核数的一半时才会多核分担，所以多一个通道就可能让近半数核空闲："
        "float32 NCHW [32, 64, 56, 56] 用 64 个核，[32, 65, 56, 56] 只用 33 个。",
    ),
    "measured",
)
UNEVEN_SCALING = Quirk(
    "uneven_scaling",
    Text(
        "Keys 0, 4, 1 and 9 scale x down before summing, which trades overflow for lost bits in tiny values. "
        "Keys 5, 6 and 13 do not, so extreme inputs can give different sums on different templates.",
        "key 0、4、1、9 在求和前先把 x 缩小，避免了溢出，但极小的值会丢失精度。"
        "key 5、6、13 不缩放，因此极端输入在不同模板下可能得到不同的和。",
    ),
    "read",
)
SMALL_R_CORE_FIELDS = Quirk(
    "small_r_core_fields",
    Text(
        "With fewer slabs than cores, small_r records them as small cores and the other templates as big cores. "
        "The work is divided in the same way.",
        "通道段少于核数时，small_r 把它们记为小核，其他模板记为大核。实际分工相同。",
    ),
    "measured",
)
ACLNN_SKIPS_EMPTY = Quirk(
    "aclnn_skips_empty",
    Text(
        "For an empty x, aclnn checks the arguments and then fills the outputs with zeros without this kernel.",
        "x 为空时，aclnn 检查参数后直接把输出填零，不启动本 kernel。",
    ),
    "measured",
)
QUIRKS = (
    SECOND_PASS,
    PADDED_ROW_REJECTED,
    IDLE_GROUPS,
    MERGE_OVERRUN,
    SMALL_R_WHITELIST,
    WIDENING_IDLES_CORES,
    WIDENING_ROUNDS_DOWN,
    HALF_CHIP_CLIFF,
    UNEVEN_SCALING,
    SMALL_R_CORE_FIELDS,
    ACLNN_SKIPS_EMPTY,
)
