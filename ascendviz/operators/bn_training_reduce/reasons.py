"""Why a reduction gets its template: the questions, in the order the tiling asks them."""

from collections.abc import Iterable, Iterator

from ascendviz.core.case import Case
from ascendviz.core.record import Decision
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce import templates
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.bn_training_reduce.search import Fused, TileSize

_NAMES = tuple(template.name for template in templates.TEMPLATES)
_GENERAL_NAMES = tuple(template.name for template in templates.GENERAL.values())


def early_path(case: Case, x: Reduction) -> Iterator[Decision]:
    """For the three templates that are picked before any axes are fused."""
    yield _sizes(x)
    yield from _shortcuts(x, case.platform.ub_bytes)


def general_path(case: Case, x: Reduction, size: TileSize, groups: int) -> Iterator[Decision]:
    yield _sizes(x)
    yield _fusion(size.x)
    yield from _shortcuts(x, case.platform.ub_bytes)
    tail, other_tail = ("r", "a") if size.x.is_tail_r else ("a", "r")
    yield _tail(size.x, _named(("normal", "group", "deterministic_group"), other_tail))
    yield _sharing(size, case.platform.cores, groups > 1, tail)
    if groups > 1:
        yield _ordering(case.attrs["deterministic"], tail)


def _named(families: Iterable[str], tail: str) -> tuple[str, ...]:
    return tuple(templates.GENERAL[family, tail].name for family in families)


def _sizes(x: Reduction) -> Decision:
    names = "·".join(name for name in x.axis_names if name != "C")
    product = "·".join(map(str, x.reduced_shape))
    working = f"R = {names} = {product}" + (f" = {x.reduced:,}" if len(x.reduced_shape) > 1 else "")
    return Decision(
        "shape",
        Text("What is kept, and what is added up?", "保留什么，归约什么？"),
        Text(f"channels C = {x.channels:,}\nreduced {working}", f"通道数 C = {x.channels:,}\n归约长度 {working}"),
        Text("Each of the C channels adds up R elements.", "C 个通道各自累加 R 个元素。"),
    )


def _fusion(x: Fused) -> Decision:
    return Decision(
        "shape",
        Text("How do the axes fuse?", "各轴如何合并？"),
        f"[P, C, Q] = {[x.rows, x.channels, x.row_length]}\n{x.pattern} = {list(x.sizes)}",
        Text(
            "A channel is P rows of Q elements. A marks a kept axis, R a reduced one.",
            "每个通道有 P 行，每行 Q 个元素。A 为保留轴，R 为归约轴。",
        ),
    )


def _shortcuts(x: Reduction, ub_bytes: int) -> Iterator[Decision]:
    is_small = templates.is_small_r(x, ub_bytes)
    yield Decision(
        "template",
        Text("One NCHW image with H·W of 1, 3, 10 or 17?", "单张 NCHW 图像且 H·W 为 1、3、10、17？"),
        _small_r_working(x, ub_bytes),
        Text("Transpose on load.", "搬入时转置。") if is_small else Text("No short cut.", "不走捷径。"),
        is_small,
        tuple(name for name in _NAMES if (name == "small_r") != is_small),
    )
    if is_small:
        return
    yield Decision(
        "template",
        Text("Are there no channels?", "是否没有通道？"),
        f"C = {x.channels:,}",
        Text("There are outputs to write.", "有输出要写。") if x.channels else Text("Nothing to write.", "无需写出。"),
        not x.channels,
        ("empty_a",) if x.channels else (*_GENERAL_NAMES, "empty_r"),
    )
    if x.channels:
        yield Decision(
            "template",
            Text("Is there nothing to add up?", "是否没有元素可加？"),
            f"R = {x.reduced:,}",
            Text("x must be read.", "需要读取 x。") if x.reduced else Text("Write zeros.", "直接写零。"),
            not x.reduced,
            ("empty_r",) if x.reduced else _GENERAL_NAMES,
        )


def _small_r_working(x: Reduction, ub_bytes: int) -> Text | str:
    """Show the first condition that fails, or all of them."""
    if x.format != "NCHW":
        return f"format = {x.format} ≠ NCHW"
    if len(x.shape) != 4:
        return Text(f"rank = {len(x.shape)} ≠ 4", f"维数 = {len(x.shape)} ≠ 4")
    if x.before != 1:
        return f"N = {x.before:,} ≠ 1"
    if not x.channels:
        return "C = 0"
    if x.after not in templates.SMALL_R_ROWS:
        return f"N = 1, H·W = {x.after:,} ∉ {{1, 3, 10, 17}}"
    needed = templates.small_r_bytes(x)
    sign = "≤" if needed <= ub_bytes else ">"
    return f"N = 1, H·W = {x.after}\n64·{x.after}·{x.element_bytes} + 512 = {needed:,} B {sign} UB {ub_bytes:,} B"


def _tail(x: Fused, rules_out: tuple[str, ...]) -> Decision:
    if x.is_tail_r:
        outcome = Text("Tail R: each row collapses to one number.", "尾轴为 R：每行归约成一个数。")
    else:
        outcome = Text("Tail A: rows of channels are added together.", "尾轴为 A：各行通道对位相加。")
    return Decision(
        "template",
        Text("Is the innermost axis reduced?", "最内层的轴是否为归约轴？"),
        f"{x.pattern} = {list(x.sizes)}",
        outcome,
        x.is_tail_r,
        rules_out,
    )


def _sharing(size: TileSize, cores: int, is_shared: bool, tail: str) -> Decision:
    slabs = f"= {size.slabs:,} {'≤' if size.slabs <= cores // 2 else '>'} ⌊{cores} / 2⌋ = {cores // 2}"
    chunks = f"= {size.chunks:,} {'≥' if size.chunks >= 2 else '<'} 2"
    return Decision(
        "template",
        Text(
            "Few slabs (groups of channels), each read in several chunks?",
            "通道段（一组通道）是否很少，且每段要分几个归约段读入？",
        ),
        Text(f"slabs {slabs}\nchunks {chunks}", f"通道段数 {slabs}\n归约段数 {chunks}"),
        Text("Half the cores or more would idle: share slabs.", "否则至少一半的核会空闲，所以多核分担通道段。")
        if is_shared
        else Text("Each slab stays on one core.", "每个通道段只由一个核负责。"),
        is_shared,
        _named(("normal",) if is_shared else ("group", "deterministic_group"), tail),
    )


def _ordering(is_ordered: bool, tail: str) -> Decision:
    return Decision(
        "template",
        Text("Must every run give the same bits?", "是否要求每次运行的结果逐位相同？"),
        f"deterministic = {str(is_ordered).lower()}",
        Text("Merge the partial sums in a fixed order.", "按固定顺序合并部分和。")
        if is_ordered
        else Text("Add the partial sums atomically.", "原子累加部分和。"),
        is_ordered,
        _named(("group",) if is_ordered else ("deterministic_group",), tail),
    )
