"""The questions that the tiling asks, and its refusals."""

from math import prod
from typing import Any

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.text import Text, joined
from ascendviz.core.trace import Question
from ascendviz.operators.reduce.ascend950.search import busy_cores
from ascendviz.operators.reduce.fusion import axis_name, pattern_of
from ascendviz.operators.reduction.slabs import CACHE_LINE_BYTES
from ascendviz.operators.reduction.words import FUSED_AXES

NOT_HUGE = Text(
    "a shape whose nonzero sizes multiply to less than 2^59, beyond which CANN's arithmetic may overflow",
    "非零尺寸之积小于 2^59 的形状，否则 CANN 的计算可能溢出",
)
UB_TOO_SMALL = Text(
    "A UB of {ub_bytes} B is too small for this {op}: after the cache of 16,384 B and the result buffers, "
    "a tile would get less than 256 B. Use a larger ub_bytes.",
    "{ub_bytes} B 的 UB 对这个 {op} 来说太小：扣除 16,384 B 的缓存和结果缓冲区后，一个分块分不到 256 B。"
    "请增大 ub_bytes。",
)
TILE_TOO_LARGE = Text(
    "The smallest tile of x {shape} takes {elements} elements with its padding, but a UB of {ub_bytes} B has room "
    "for {capacity}. Use a larger ub_bytes, or a longer last axis.",
    "x {shape} 的最小分块连同填充要占 {elements} 个元素，而 {ub_bytes} B 的 UB 只放得下 {capacity} 个。"
    "请增大 ub_bytes，或加长最后一个轴。",
)

_FUSED = Text("x {shape}, reduced over axes {axes}\n", "x {shape}，归约轴 {axes}\n") + FUSED_AXES
_FILLED = Text(
    "No kernel has {count} axes, so {fillers} of length 1 are put in front.",
    "没有 {count} 个轴的 kernel，因此在前面补 {fillers} 个长度为 1 的轴。",
)
_COUNTS = Text(
    "A = {x.kept:#output}, each from R = {x.reduced:#element}.",
    "A = {x.kept} 个输出，每个来自 R = {x.reduced} 个元素。",
)


def _fusion_outcome(facts: Any) -> Text:
    fillers = len(facts.sizes) - len(facts.fused)
    filled = [_FILLED.format(count=len(facts.fused), fillers=fillers)] if fillers else []
    return joined(Text(" ", ""), [_COUNTS.format(x=facts.x), *filled])


FUSION = Question(
    "shape",
    Text("Which axes are left once neighbours of one kind fuse?", "相邻的同类轴合并后，还剩哪些轴？"),
    lambda f: _FUSED.format(shape=list(f.x.shape), axes=list(f.x.axes), pattern=pattern_of(f.sizes), sizes=[*f.sizes]),
    _fusion_outcome,
)
HAS_NO_OUTPUTS = Question(
    "template",
    Text("Is y empty?", "y 是否为空？"),
    "A = {x.kept}",
    yes=Text("There is nothing to write.", "无需写出。"),
    no=Text("There are outputs to write.", "有输出要写。"),
    picks=("empty_a",),
)
HAS_NO_TERMS = Question(
    "template",
    Text("Is a reduced axis empty?", "是否有归约轴为空？"),
    "R = {x.reduced}",
    yes=Text("Nothing is read; every output is {x.empty_value}.", "不读数据；每个输出都是 {x.empty_value}。"),
    no=Text("There are elements to read.", "有元素要读。"),
    picks=("empty_r",),
)
HAS_ONE_TERM = Question(
    "template",
    Text("Is each output made from one element?", "每个输出是否只来自一个元素？"),
    "R = {x.reduced}",
    yes=Text("There is nothing to fold.", "无需归约。"),
    no=Text("Elements have to be folded.", "需要归约。"),
    picks=("all_a",),
)

_ROOM = Text("UB less the cache = {ub_bytes} − 16,384 = {room} B\n", "UB 减去缓存 = {ub_bytes} − 16,384 = {room} B\n")
_FLAT_BUFFERS = _ROOM + Text(
    "input buffer = {room} / ({graph.in_buffers} + ({graph.work_buffers} + {graph.result_buffers})·{graph.widening}), "
    "down to 256s = {search.buffers.tile} B",
    "输入缓冲区 = {room} / ({graph.in_buffers} + ({graph.work_buffers} + {graph.result_buffers})·{graph.widening})，"
    "向下对齐到 256 = {search.buffers.tile} B",
)
_FOLDING_BUFFERS = _ROOM + Text(
    "result buffer, by the length of R, from 512 to 16,384 = {search.buffers.result} B\n"
    "input buffer = ({room} − {graph.result_buffers}·{search.buffers.result}) / "
    "({graph.in_buffers} + {graph.work_buffers}·{graph.widening}), down to 256s = {search.buffers.tile} B",
    "结果缓冲区（按 R 的长度估算，512 到 16,384）= {search.buffers.result} B\n"
    "输入缓冲区 = ({room} − {graph.result_buffers}·{search.buffers.result}) / "
    "({graph.in_buffers} + {graph.work_buffers}·{graph.widening})，向下对齐到 256 = {search.buffers.tile} B",
)
_TILE_ROOM = Text("How much fits a tile?", "一个分块能放多少？")
_CAPACITY = Text(
    "A tile holds up to {search.capacity} elements, padding included.",
    "一个分块连同填充最多 {search.capacity} 个元素。",
)
BUFFERS = Question(
    "tile", _TILE_ROOM, lambda f: (_FOLDING_BUFFERS if f.search.last else _FLAT_BUFFERS).format(**vars(f)), _CAPACITY
)
FILL_BUFFERS = Question(
    "tile",
    _TILE_ROOM,
    Text(
        "buffer = {room} / 2, down to 256s = {search.buffers.tile} B",
        "缓冲区 = {room} / 2，向下对齐到 256 = {search.buffers.tile} B",
    ),
    _CAPACITY,
)

_LINE = Text(
    "cache line = 256 / {bytes} = {line} elements\none index of {name} = {inner:#element}",
    "cache line = 256 / {bytes} = {line} 个元素\n{name} 的一个下标 = {inner} 个元素",
)
_FROM_LINE = Text(
    "The search starts from {factor} of {name}, and cuts no later axis.",
    "搜索从 {name} 的 {factor} 个下标起步，其后的轴不再切分。",
)


def _line_working(facts: Any) -> Text:
    axis, size = facts.search.line_axis, facts.search.graph.element_bytes
    inner = prod(facts.search.sizes[axis + 1 :])
    return _LINE.format(bytes=size, line=CACHE_LINE_BYTES // size, name=axis_name(axis), inner=inner)


LINE = Question(
    "tile",
    Text("How little may a tile take, and still move a whole cache line?", "分块至少多大，才能搬满一个 cache line？"),
    _line_working,
    lambda f: _FROM_LINE.format(factor=f.search.line_factor, name=axis_name(f.search.line_axis)),
)

_BUSY = Text(
    "{slabs:#slab} × {chunks:#chunk} keep {busy} of {cores} cores busy; the aim is {aim}",
    "{slabs} 个保留段 × {chunks} 个归约段可让 {cores} 个核中的 {busy} 个满载；目标为 {aim} 个",
)
_LANES = Text("lanes ≤ {most}, unless a cache line needs more\n", "lane 数 ≤ {most}，除非一个 cache line 需要更多\n")
_FINEST = Text(" (R cut as finely as it may be)", "（R 按最细切分计）")
_WIDEST_SLAB = Text(
    "Which is the widest slab that keeps over 95% of the cores busy?", "能让 95% 以上的核满载的保留段，最宽是多少？"
)
_BEST_SLAB = Text(
    "Which slab keeps the most cores busy, if any gets over 95%?", "哪种保留段能让最多的核满载（须超过 95%）？"
)
_SLAB_IS = Text(
    "A slab takes {slab.factor} of {slab.name}: {slab.size:#lane}, and {slab.pieces:#slab} in all.",
    "每个保留段取 {slab.name} 的 {slab.factor} 个下标：{slab.size} 个 lane，共 {slab.pieces} 个保留段。",
)


def _busy(search: Any, slabs: int, chunks: int) -> Text:
    busy = busy_cores(slabs, chunks, search.cores)
    return _BUSY.format(slabs=slabs, chunks=chunks, busy=busy, cores=search.cores, aim=search.well_filled)


def _slab_working(facts: Any) -> Text:
    search = facts.search
    busy = _busy(search, facts.slab.pieces, search.finest.pieces)
    return _LANES.format(most=search.most_lanes) + (busy + _FINEST if search.last else busy)


SLAB = Question(
    "tile",
    lambda facts: _BEST_SLAB if facts.search.last % 2 else _WIDEST_SLAB,
    _slab_working,
    _SLAB_IS,
)
_FITS = Text(
    "lanes · padded R = {slab.size}·{whole} = {need} {answer:≤|>} {search.capacity}",
    "lane 数 · 填充后的 R = {slab.size}·{whole} = {need} {answer:≤|>} {search.capacity}",
)


def _fits_working(facts: Any) -> Text:
    whole = facts.search.cut(-1, 1).size
    need = facts.slab.size * whole
    return _FITS.format(**vars(facts), whole=whole, need=need)


R_FITS = Question(
    "tile",
    Text("Does all of R fit one tile?", "整个 R 能否放进一个分块？"),
    _fits_working,
    yes=Text("R is not cut, and the spare room goes to a wider slab.", "R 不切分，剩余空间用来加宽保留段。"),
    no=Text("R is cut into chunks.", "R 被切成若干归约段。"),
)
_LONGEST = Text("the longest that fits = {longest} of {chunk.name}\n", "最多放得下 {chunk.name} 的 {longest} 个下标\n")
CHUNK = Question(
    "tile",
    Text("How long is a chunk? A shorter one may fill the cores better.", "归约段多长？短一些可能更易填满各核。"),
    lambda f: _LONGEST.format(**vars(f)) + _busy(f.search, f.slab.pieces, f.chunk.pieces),
    Text(
        "A chunk takes {chunk.factor} of {chunk.name}, so a slab has {chunk.pieces:#chunk}.",
        "每个归约段取 {chunk.name} 的 {chunk.factor} 个下标，每个保留段有 {chunk.pieces} 个归约段。",
    ),
)
_WIDENING = Text(
    "lanes ≤ min({search.capacity} / {chunk.size}, {search.buffers.result} / {search.graph.widest}) = {most}\n"
    "welcome: up to {narrow} lanes, or at most 5% of the cores' turns idle",
    "lane 数 ≤ min({search.capacity} / {chunk.size}, {search.buffers.result} / {search.graph.widest}) = {most}\n"
    "可接受：不超过 {narrow} 个 lane，或各核空闲的轮次不超过 5%",
)
_STAYS = Text("The slab stays as it is.", "保留段保持不变。")
WIDENED = Question(
    "tile",
    Text("Can the slab be wider?", "保留段还能再宽吗？"),
    lambda f: _WIDENING.format(most=f.search.lanes_beside(f.chunk), narrow=f.search.narrow_lanes, **vars(f)),
    lambda f: _STAYS if f.slab == f.first else _SLAB_IS.format(slab=f.slab),
)

IS_SHARED = Question(
    "template",
    Text(
        "Would whole slabs leave half the cores idle, and is R cut?", "按整段分配是否会让一半的核空闲，且 R 已被切开？"
    ),
    Text(
        "slabs = {slab.pieces}, half the cores = {half}; chunks = {chunk.pieces}",
        "保留段数 = {slab.pieces}，核数的一半 = {half}；归约段数 = {chunk.pieces}",
    ),
    yes=Text("Cores share a slab, and merge through the workspace.", "多核分担一个保留段，再经 workspace 合并。"),
    no=Text("Each core takes whole slabs.", "每个核分到完整的保留段。"),
    picks=("group_tail_r", "group_tail_a"),
)
FEWER_GROUPS = Question(
    "cores",
    Text("Why do fewer cores share a slab than could?", "为什么分担一个保留段的核比可用的少？"),
    "⌈{slabs.chunks} / {groups}⌉ = {slabs.run_length}\ngroupR = ⌈{slabs.chunks} / {slabs.run_length}⌉ = {slabs.groups}",
    Text("With runs of that length, the others would get no chunk.", "按这个长度分配，其余的核分不到归约段。"),
)
_DEALT = Text(
    "tiles per core ≥ ⌈{tiles} / {cores}⌉ = {most}, for which {needed} cores are enough\n"
    "slabs per core = ⌈{split.total} / {needed}⌉ = {split.length}",
    "每核分块数 ≥ ⌈{tiles} / {cores}⌉ = {most}，为此 {needed} 个核就够了\n"
    "每核保留段数 = ⌈{split.total} / {needed}⌉ = {split.length}",
)
DEALT = Question(
    "cores",
    Text("How many slabs does a core take?", "每个核分到几个保留段？"),
    lambda facts: _DEALT.format(most=ceil_div(facts.tiles, facts.cores), **vars(facts)),
    Text(
        "blockDim = ⌈{split.total} / {split.length}⌉ = {split.busy}; the last core takes what is left.",
        "blockDim = ⌈{split.total} / {split.length}⌉ = {split.busy}；最后一个核处理剩余部分。",
    ),
)
