"""StridedSlice's kernels, with their phases and buffers."""

from dataclasses import replace

from ascendviz.core.record import COMPUTE, COPY_PIPELINE, LOAD, STORE, Pipeline, Template
from ascendviz.core.text import Text

_NO_UB = Text(
    "Each thread copies its element straight from GM to GM, so nothing is staged in UB.",
    "每个线程把元素直接从 GM 拷到 GM，不经过 UB。",
)

MOVE_ALIGN = Template(
    "move_align",
    (100,),
    Text(
        "All steps are positive, a row is a run of at least 64 B, and a tile spans 2 to 4 of three or more fused axes.",
        "步长全为正，每行是至少 64 B 的连续数据；合轴后至少有 3 个轴，分块跨其中 2 到 4 个。",
    ),
    Text(
        "DMA copies many rows into UB, one burst each, and stores them in one piece.",
        "DMA 把多行搬入 UB，每行一次连续搬运，再整块搬出。",
    ),
    COPY_PIPELINE,
)
MOVE_ALIGN_LAST_DIM = Template(
    "move_align_last_dim",
    (101,),
    Text(
        "All steps are positive, a row is a run of at least 64 B, and a tile lies within one row.",
        "步长全为正，每行是至少 64 B 的连续数据；分块位于一行之内。",
    ),
    Text(
        "Each tile is one piece of one row: one burst in, one burst out.",
        "每个分块是某一行中的一段：连续搬入一次，连续搬出一次。",
    ),
    COPY_PIPELINE,
)
MOVE_ALIGN_TWO_DIM = Template(
    "move_align_two_dim",
    (150,),
    Text(
        "All steps are positive, a row is a run of at least 64 B, and a tile spans both of two fused axes.",
        "步长全为正，每行是至少 64 B 的连续数据；合轴后有 2 个轴，分块跨这两个轴。",
    ),
    Text(
        "A lean kernel for a matrix: each tile is a few rows, one burst each.",
        "针对矩阵的精简 kernel：每个分块是若干行，每行一次连续搬运。",
    ),
    COPY_PIPELINE,
)
NDDMA = Template(
    "nddma",
    (102,),
    Text(
        "All steps are positive, neither bursts nor a gather apply, and the slice is dense or tiny or x is past 32-bit "
        "indices; a tile spans 2 to 5 axes.",
        "步长全为正，不适合连续搬运和 gather，且切片较密、很小或 x 超出 32 位下标；分块跨 2 到 5 个轴。",
    ),
    Text(
        "The N-dimensional DMA picks the wanted elements one by one and packs them in UB.",
        "多维 DMA 逐个挑出所需元素，紧密排入 UB。",
    ),
    COPY_PIPELINE,
)
NDDMA_LAST_DIM = Template(
    "nddma_last_dim",
    (103,),
    Text(
        "All steps are positive, neither bursts nor a gather apply, and the slice is dense or tiny or x is past 32-bit "
        "indices; a tile lies within one row.",
        "步长全为正，不适合连续搬运和 gather，且切片较密、很小或 x 超出 32 位下标；分块位于一行之内。",
    ),
    Text("The N-dimensional DMA picks the wanted elements along one row.", "多维 DMA 沿一行逐个挑出所需元素。"),
    COPY_PIPELINE,
)
GATHER = Template(
    "move_align_gather",
    (300,),
    Text(
        "The last step is 2 to 16 or -1 to -16, a row spans at least 256 B, and y is larger than 1,024 B.",
        "末轴步长为 2 到 16 或 -1 到 -16，一行的跨度至少 256 B，且 y 大于 1,024 B。",
    ),
    Text(
        "Rows are loaded in bursts, gaps and all; a vector gather then picks the elements in UB, in either order.",
        "整行连同间隔一起连续搬入，再由向量 gather 在 UB 内正向或反向挑出元素。",
    ),
)
FLIP = Template(
    "move_align_ub2ub",
    (301,),
    Text(
        "An outer step is negative, each row is a run of at least 64 B, and y is larger than 1,024 B.",
        "某个外层轴步长为负，每行是至少 64 B 的连续数据，且 y 大于 1,024 B。",
    ),
    Text(
        "DMA only runs forwards, so rows are loaded in address order and swapped in UB.",
        "DMA 只能正向搬运，因此按地址顺序搬入各行，再在 UB 内交换。",
    ),
    Pipeline((LOAD, COMPUTE, STORE), is_in_place=True),
)
# Where every reversed axis lies outside the tile, the order of the tiles does the reversing.
FLIP_WITHOUT_SWAPS = replace(FLIP, pipeline=COPY_PIPELINE)
SIMT = Template(
    "simt",
    (200,),
    Text(
        "No DMA template applies: the slice is sparse, or reversed and tiny.",
        "各 DMA 模板都不适用：切片稀疏，或者反向且很小。",
    ),
    Text(
        "One thread copies one element; runs of threads go to the cores in turn.",
        "一个线程拷贝一个元素；一组组线程轮流分给各核。",
    ),
    _NO_UB,
)
SIMT_BIG_SHAPE = Template(
    "simt_big_shape",
    (201,),
    Text(
        "As simt, with a negative step and 2³² or more elements in x.", "同 simt，但有负步长，且 x 的元素数不少于 2³²。"
    ),
    Text("One thread copies one element, with 64-bit indices.", "一个线程拷贝一个元素，使用 64 位下标。"),
    _NO_UB,
)
EMPTY = Template(
    "empty",
    (200,),
    Text("y has no elements.", "y 没有元素。"),
    Text("There is nothing to copy.", "没有需要拷贝的数据。"),
    Text("y is empty, so nothing is loaded or stored.", "y 为空，没有搬入，也没有搬出。"),
)

BURSTS = (MOVE_ALIGN_LAST_DIM, MOVE_ALIGN_TWO_DIM, MOVE_ALIGN)
NDDMAS = (NDDMA_LAST_DIM, NDDMA)
SIMTS = (SIMT, SIMT_BIG_SHAPE)
TEMPLATES = (*BURSTS, *NDDMAS, GATHER, FLIP, *SIMTS, EMPTY)

RETURN_PHASE = Text("Return", "返回"), Text("Each core sees that y is empty.", "各核发现 y 为空。")
COPY_PHASE = (
    Text("Copy", "拷贝"),
    Text(
        "Each of {threads} threads turns a flat index of y into a position in x, and copies that element.",
        "{threads} 个线程各自把 y 的一维下标换算成 x 中的位置，并拷贝该元素。",
    ),
)
BUFFERS = {  # each one's Chinese name, and what it holds
    "vecQue": ("搬运队列", Text("a tile, loaded and then stored", "一个分块，搬入后直接搬出")),
    "inOutQue": ("输入输出队列", Text("rows of x, swapped in place", "x 的行，原地交换")),
    "inQue": ("输入队列", Text("rows of x, gaps included", "x 的行，含间隔")),
    "outQue": ("输出队列", Text("the gathered tile of y", "gather 得到的 y 分块")),
    "idxBuf": ("下标表", Text("gather indices", "gather 下标")),
    "simtParamBuf": ("SIMT 参数", Text("constants for fast division", "快速除法用的常数")),
}
