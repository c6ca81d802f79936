"""The questions that the tiling asks. Their facts are its own records: `x`, and a try at a tile's `size`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.reduction import words as shared
from ascendviz.operators.reduction.slabs import CACHE_BYTES, CACHE_LINE_BYTES

if TYPE_CHECKING:
    from ascendviz.operators.bn_training_reduce.ascend950.search import TileSize


def _sign(number: int, limit: int) -> str:
    return "≤" if number <= limit else ">"


SIZES = Question(
    "shape",
    Text("What is kept, and what is added up?", "保留什么，归约什么？"),
    lambda f: Text(
        "channels C = {x.channels}\nreduced R = {x.reduced_names} = {product}{x.reduced}",
        "通道数 C = {x.channels}\n归约长度 R = {x.reduced_names} = {product}{x.reduced}",
    ).format(x=f.x, product="·".join(map(str, f.x.reduced_shape)) + " = " if len(f.x.shape) > 2 else ""),
    Text("Each channel adds up R elements: P rows of Q.", "每个通道累加 R 个元素：P 行，每行 Q 个。"),
)
_NO_SHORT_CUT = Text("No short cut.", "不走捷径。")
HAS_SHORT_ROWS = Question(
    "template",
    Text("One NCHW image with H·W of 1, 3, 10 or 17?", "单张 NCHW 图像且 H·W 为 1、3、10、17？"),
    lambda f: f"{f.x.format} {list(f.x.shape)}" + (f"\nH·W = {f.x.after:,}" if f.is_image else ""),
    yes=Text("There is a kernel for such rows.", "这样的行有专用的 kernel。"),
    no=lambda f: _NO_SHORT_CUT if f.is_image else Text("It must be NCHW [1, C, H, W].", "须为 NCHW [1, C, H, W]。"),
    needs=("small_r",),
)
SMALL_R_FITS = Question(
    "template",
    Text("Do 64 channels fit UB?", "64 个通道放得进 UB 吗？"),
    lambda f: f"64·{f.x.after}·{f.x.element_bytes} + 512 = {f.need:,} B {_sign(f.need, f.ub)} UB {f.ub:,} B",
    yes=Text("Transpose on load.", "搬入时转置。"),
    no=_NO_SHORT_CUT,
    picks=("small_r",),
)
HAS_NO_CHANNELS = Question(
    "template",
    Text("Are there no channels?", "是否没有通道？"),
    "C = {x.channels}",
    yes=Text("Nothing to write.", "无需写出。"),
    no=Text("There are outputs to write.", "有输出要写。"),
    picks=("empty_a",),
)
HAS_NO_TERMS = Question(
    "template",
    Text("Is there nothing to add up?", "是否没有元素可加？"),
    "R = {x.reduced}",
    yes=Text("Write zeros.", "直接写零。"),
    no=Text("x must be read.", "需要读取 x。"),
    picks=("empty_r",),
)
_ORDERED = ("deterministic_group_tail_a", "deterministic_group_tail_r")
IS_TAIL_R = replace(
    shared.IS_TAIL_R,
    working="[P, C, Q] = [{x.rows:d}, {x.channels:d}, {x.row_length:d}]\n" + shared.FUSED_AXES,
    picks=(*shared.IS_TAIL_R.picks, "deterministic_group_tail_r"),
)
SHARES_SLABS = Question(
    "template",
    Text(
        "Few slabs (groups of channels), each read in several chunks?",
        "通道段（一组通道）是否很少，且每段要分几个归约段读入？",
    ),
    lambda f: Text(
        "slabs = {slabs} {few} ⌊{cores} / 2⌋ = {half}\nchunks = {chunks} {many} 1",
        "通道段数 = {slabs} {few} ⌊{cores} / 2⌋ = {half}\n归约段数 = {chunks} {many} 1",
    ).format(few=_sign(f.slabs, f.half), many=_sign(f.chunks, 1), **vars(f)),
    yes=Text("Half the cores or more would idle: share slabs.", "否则至少一半的核会空闲，所以多核分担通道段。"),
    no=Text("Each slab stays on one core.", "每个通道段只由一个核负责。"),
    picks=("group_tail_a", "group_tail_r", *_ORDERED),
)
IS_ORDERED = Question(
    "template",
    Text("Must every run give the same bits?", "是否要求每次运行的结果逐位相同？"),
    lambda f: f"deterministic = {str(f.deterministic).lower()}",
    yes=Text(
        "Merge the partial sums in a fixed order, through 4·{groups}·{channels} = {size} B of workspace.",
        "按固定顺序合并部分和，占用 workspace 4·{groups}·{channels} = {size} B。",
    ),
    no=Text("Add the partial sums atomically.", "原子累加部分和。"),
    picks=_ORDERED,
)

_SLAB = Text("How many channels make a slab?", "一个通道段取多少个通道？")
_CHUNK = Text("How much of a channel makes a chunk?", "一个归约段取多少个元素？")


def slabs_text(channels: int, slab: int) -> Text:
    slab = min(slab, channels)
    even = Text("{slabs:#slab} of {slab:#channel}.", "{slabs} 个通道段，每段 {slab} 个通道。")
    ragged = Text(
        "{slabs} slabs of {slab} channels; the last has {tail}.",
        "{slabs} 个通道段，每段 {slab} 个通道；最后一段 {tail} 个。",
    )
    return (ragged if channels % slab else even).format(slabs=ceil_div(channels, slab), slab=slab, tail=channels % slab)


def _padded_slabs(f: Any) -> Text:
    padded = Text(" A slab is padded to {lanes} lanes.", "每段填充到 {lanes} 列。").format(lanes=f.lanes)
    return slabs_text(f.x.channels, f.slab) + (padded if f.lanes > f.slab else "")


def _slab_question(formula: str) -> Question:
    def working(f: Any) -> Text:
        halved = f" / {times}" if (times := CACHE_LINE_BYTES // (f.x.element_bytes * f.width)) > 1 else ""
        limit = f" t = 256 B / {f.x.element_bytes} B{halved} = {f.width}\n"
        return Text("limit", "上限") + limit + Text("slab", "通道段") + f" a = {formula} = {f.slab}".format(**vars(f))

    return Question("tile", _SLAB, working, _padded_slabs)


SLAB_TAIL_A = _slab_question("min(t, C) = min({width}, {x.channels:,})")
SLAB_TAIL_R = _slab_question("min(t, ⌈C / cores⌉) = min({width}, ⌈{x.channels:,} / {cores}⌉)")
_ROOM = (
    Text(
        "element cost = 2·{x.element_bytes} + 2·4 = {x.slot_bytes} B\nroom ",
        "每元素开销 = 2·{x.element_bytes} + 2·4 = {x.slot_bytes} B\n容量 ",
    )
    + "m = ⌊({size.ub_bytes} − 16,384 − 4·{size.lanes}) / ({x.slot_bytes}·{size.lanes})⌋ = {size.room}\n"
)
ROW_FITS = Question(
    "tile",
    Text("Does a row of each channel fit UB?", "每个通道的一行放得进 UB 吗？"),
    lambda f: _ROOM.format(**vars(f)) + f"Q = {f.x.row_length:,} {_sign(f.x.row_length, f.size.room)} m",
    yes=Text("A chunk holds whole rows.", "归约段由整行组成。"),
    no=Text("Each row is cut.", "每一行都要切开。"),
)
CHUNK_IN_ROW = Question(
    "tile",
    _CHUNK,
    Text("chunk", "归约段") + " = ⌊m / {x.block}⌋·{x.block} = {size.factor}",
    Text(
        "A row of {x.row_length} is cut every {size.factor}: {size.chunks} chunks in all.",
        "一行 {x.row_length} 个元素，每 {size.factor} 个切一段：共 {size.chunks} 个归约段。",
    ),
)


def _whole_rows(f: Any) -> Text:
    if f.size.chunks == 1:
        return Text("A whole channel fits: 1 chunk.", "整个通道都放得下：只有 1 个归约段。")
    return Text(
        "{size.chunks} chunks of {size.factor:#row}; {more} rows need room for {need} elements, but {size.room} fit.",
        "{size.chunks} 个归约段，每段 {size.factor} 行；{more} 行要占 {need} 个元素，只放得下 {size.room} 个。",
    ).format(size=f.size, more=f.size.factor + 1, need=(f.size.factor + 1) * f.size.padded_columns)


_ROWS = Text("rows", "行数")
CHUNK_TAIL_A = Question("tile", _CHUNK, _ROOM + _ROWS + " = min(m, P = {x.rows}) = {size.factor}", _whole_rows)
CHUNK_OF_ROWS = Question(
    "tile", _CHUNK, _ROWS + " = min(⌊m / {size.padded_columns}⌋, P = {x.rows}) = {size.factor}", _whole_rows
)


def _rounding(f: Any) -> Text | str:
    rounded = Text(" Widths round down to a multiple of {x.block}.", "宽度向下取整到 {x.block} 的倍数。")
    return rounded.format(x=f.x) if f.slab < f.widest else ""


CAN_WIDEN = Question(
    "tile",
    Text("With one chunk, is there room for more channels?", "只有一个归约段，是否还能放下更多通道？"),
    Text("channels that fit", "放得下的通道数")
    + " = ⌊({size.ub_bytes} − 16,384) / ({x.slot_bytes}·{size.padded_chunk} + 4)⌋ = {size.lanes_that_fit}\n"
    + Text("widest", "最大宽度")
    + " = min({size.lanes_that_fit}, C = {x.channels}, 4,096) = {widest}",
    yes=lambda f: Text("Widened: ", "加宽为 ") + slabs_text(f.x.channels, f.slab) + _rounding(f),
    no=lambda f: Text("The slab stays as it is.", "通道段保持不变。") + _rounding(f),
)
TILE_FITS = Question(
    "tile",
    Text("Does the tile fit UB?", "分块放得进 UB 吗？"),
    Text("2·input + 2·work + cache + output\n", "2·输入 + 2·工作区 + 缓存 + 输出\n")
    + "= 2·{size.input_bytes} + 2·{size.work_bytes} + 16,384 + {size.output_bytes} = {size.total_bytes} B\n"
    + Text("tree", "求和树")
    + " = {size.tree_bytes} B ≤ 16,384 B",
    yes=lambda f: Text(
        "A tile of {size.slab} × {size.chunk} elements leaves {free} B free.",
        "分块为 {size.slab} × {size.chunk} 个元素，剩余 {free} B。",
    ).format(size=f.size, free=f.size.ub_bytes - f.size.total_bytes),
)
_FAULTS = {
    "buffers": Text(
        "The buffers need {size.total_bytes} B > {size.ub_bytes} B.",
        "缓冲区需要 {size.total_bytes} B > {size.ub_bytes} B。",
    ),
    "tree": Text(
        "The summation tree needs {size.tree_bytes} B > 16,384 B.", "求和树需要 {size.tree_bytes} B > 16,384 B。"
    ),
    "no_room": Text(
        "A lane has room for {room:#element} and needs {least}.",
        "每个通道只放得下 {room} 个元素，至少需要 {least} 个。",
    ),
}


def _why_not(size: "TileSize") -> Text:
    least = size.padded_columns if size.cut == "rows" else size.x.block
    return _FAULTS[str(size.fault)].format(size=size, room=max(size.room, 0), least=least)


NARROWED = Question(
    "tile",
    Text("Why not a limit of t = {size.width} channels?", "上限为何不取 t = {size.width} 个通道？"),
    lambda f: _why_not(f.size),
    Text("The limit is halved until a tile fits, at t = {width}.", "上限逐次减半，到 t = {width} 时才放得下。"),
)


def no_tile_fits(shape: tuple[int, ...], size: "TileSize", advised_ub: int) -> Text:
    """Say why the last try failed, and what would work."""
    x, padded, why = size.x, round_up(size.x.row_length, size.x.block), _why_not(size)
    advice = Text(f" ub_bytes={advised_ub} works.", f"取 ub_bytes={advised_ub} 即可切分。")
    shorter = size._replace(cut="everything", factor=padded - x.block)
    if size.ub_bytes <= CACHE_BYTES:
        why = Text("The kernel's cache alone takes 16,384 B.", "仅 kernel 的缓存就要占 16,384 B。")
    elif x.is_tail_r and x.row_length <= size.room < padded and not shorter.fault:
        advice = Text("", "")  # this happens with a real UB, which nobody can change
        why = Text(
            "CANN judges that a row of {x.row_length} elements fits the room for {room}, so it never splits it, but "
            "padded to {padded} it does not fit. This is an upstream quirk (measured); "
            "rows of {below} or {above} elements work.",
            "CANN 判定一行 {x.row_length} 个元素放得进容量 {room}，于是不再拆分，但填充到 {padded} 个后就放不下了。"
            "这是上游的特殊行为（实测）；行长为 {below} 或 {above} 时可以切分。",
        ).format(x=x, room=size.room, padded=padded, below=shorter.factor, above=size.room + 1)
    return Text(
        "No tile of x {shape} fits a UB of {size.ub_bytes} B. {why}{advice}",
        "x {shape} 没有任何分块放得进 {size.ub_bytes} B 的 UB。{why}{advice}",
    ).format(shape=list(shape), size=size, why=why, advice=advice)


SMALL_R_SLAB = Question(
    "tile",
    _SLAB,
    Text("one register", "一个寄存器") + " = 256 B / 4 B = 64 float32",
    lambda f: slabs_text(f.channels, f.slab),
)
ZEROS_SLAB = Question(
    "tile",
    _SLAB,
    "a = min(max(1024, ⌈C / cores⌉), 16384, ⌊UB / 4⌋, C)\n= min{limits} = {slab}",
    lambda f: (
        slabs_text(f.channels, f.slab)
        + Text(" The aim is 4 to 64 KiB of zeros in each.", "目标是每段 4 到 64 KiB 的零。")
    ),
)


def _shares(f: Any) -> Text:
    each, extra = divmod(f.slabs, f.used)
    even = Text("Each working core takes {each:#slab}.", "每个工作的核负责 {each} 个通道段。")
    uneven = Text(
        "{extra:#core} with {more} slabs, then {rest} with {each}.",
        "前 {extra} 个核各 {more} 个通道段，其余 {rest} 个核各 {each} 个。",
    )
    return (uneven if extra else even).format(each=each, extra=extra, more=each + 1, rest=f.used - extra)


_CORES = Text("How many cores work?", "用多少个核？")
DEALT = Question(
    "cores",
    _CORES,
    Text("blockDim = min(slabs, cores)", "blockDim = min(通道段数, 核数)") + " = min({slabs}, {cores}) = {used}",
    _shares,
)
NO_WORK = Question(
    "cores", _CORES, "blockDim = 1", Text("One core is launched, and does nothing.", "启动一个核，但它什么也不做。")
)
