"""What the wrong elements have in common. A pattern is stated only where the plan left room for it not to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ascendviz.analysis.blame import EDGES, MOST_EDGE_SHARE, Blame, Slab, SlabBlame, TileBlame
from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.text import Text, counted
from ascendviz.scenes.tile_words import boxes_text, cores_text

_MOST_CHANCE = 0.05  # that elements picked at random would fit the pattern as well
_CHECK_TAILS = Text("Check the tail's length and its loop bound.", "请检查尾块的长度和循环边界。")
_LACKS = {
    "missing_halo": Text("the halo: the windows that start in an earlier tile", "重叠区（起始于前一分块的窗口）"),
    "missing_range_check": Text("the range check", "范围检查"),
}
_SIDES = {"start": Text("leading ", "起始"), "end": Text("trailing ", "末尾"), "either": Text("", "")}


@dataclass(frozen=True)
class Pattern:
    name: str
    statement: Text
    advice: Text | None = None

    def __str__(self) -> str:
        return str(self.statement + (Text(" ", "") + self.advice if self.advice else ""))


def patterns_of(blame: Blame, wrong: int, replayed: Sequence[str]) -> tuple[Pattern, ...]:
    """Return the patterns that hold, the most telling first. `replayed` faults give the same wrong values."""
    if isinstance(blame, SlabBlame):
        found = [*_of_slabs(blame, lacks_tails=bool(replayed)), *_run_ends(blame, wrong)]
    elif isinstance(blame, TileBlame) and blame.is_complete:
        found = [*_tails(blame), *(run_ends := list(_run_ends(blame, wrong)))]
        if blame.cut_axes or not run_ends:  # else a run's end and a tile's border are one thing
            found += _borders(blame, wrong)
        found += [*map(_replayed, replayed), *_one_tile(blame)]
    else:
        return ()
    return (*found, *_one_core(blame))


def _tile_words(blame: Blame) -> Text:
    ((core, index),) = blame.counts
    if (count := blame.plan.tile_counts[core]) == 1:
        return Text(f"the only tile of core {core}", f"核 {core} 唯一的分块")
    if index == count - 1:
        return Text(f"the last tile of core {core}", f"核 {core} 的最后一个分块")
    return Text(f"tile {index:,} of core {core}", f"核 {core} 的第 {index:,} 号分块")


def _every(place: Text) -> Text:
    return Text(f"Every wrong element is {place.en}.", f"所有错误元素都{place.zh}。")


def _tails(blame: TileBlame) -> Iterator[Pattern]:
    if blame.only_tails and not blame.plan.first_tile.is_tail:
        if (count := len(blame.counts)) == 1:
            place = Text("in ", "在") + _tile_words(blame) + Text(", a tail", "（尾块）中")
        else:
            place = Text(
                f"in a tail ({count:,} of them); the full tiles are right",
                f"在尾块中（共 {count:,} 个），完整分块全部正确",
            )
        yield Pattern("tails", _every(place), _CHECK_TAILS)


def _run_ends(blame: Blame, wrong: int) -> Iterator[Pattern]:
    depth = blame.from_run_end
    is_near = depth * ELEMENT_BYTES[blame.plan.outputs[blame.output].dtype] <= BLOCK_BYTES
    if is_near and (depth / blame.longest_run) ** wrong <= _MOST_CHANCE:
        yield Pattern(
            "run_ends",
            _every(Text("in the last 32 bytes of a run that a tile stores", "在分块所写连续数据段的最后 32 字节内")),
            Text(
                "Check for a store in whole 32-byte blocks: DataCopy rounds, and DataCopyPad takes the exact length.",
                "请检查是否按 32 字节整块搬出：DataCopy 会取整，DataCopyPad 才能按实际长度搬运。",
            ),
        )


def _borders(blame: TileBlame, wrong: int) -> Iterator[Pattern]:
    edge = min(EDGES, key=blame.edge_share)
    share, depth = blame.edge_share(edge), blame.from_edge[edge]
    if blame.has_windows != bool(blame.cut_axes) or share > MOST_EDGE_SHARE or share**wrong > _MOST_CHANCE:
        return
    # Without a halo, a fault at a border spoils most of the elements up to its depth.
    if not blame.has_windows and depth > min(ceil_div(blame.longest_run, 4), 2 * wrong):
        return
    names, side = [blame.plan.schedule.owned.names[axis] for axis in blame.cut_axes], _SIDES[edge]
    along = Text(f" along {' or '.join(names)}", f"（沿 {' 或 '.join(names)}）") if names else Text("", "")
    place = Text(
        f"at a tile's {side.en}border{along.en}, at most {counted(depth, 'element')} deep",
        f"在分块的{side.zh}边界上{along.zh}，深度不超过 {depth:,} 个元素",
    )
    advice = Text("Check the offsets and lengths of neighbouring tiles.", "请检查相邻分块的偏移和长度。")
    if blame.has_windows:
        advice = Text(
            "Check the halo, and the range check on winners outside the tile.",
            "请检查重叠区，以及对分块之外最大值位置的范围检查。",
        )
    yield Pattern("borders", _every(place), advice)


def _replayed(fault: str) -> Pattern:
    lack = _LACKS[fault]
    statement = Text(
        f"The first wrong tiles hold just what they would without {lack.en}.",
        f"最先出错的分块，其内容与缺少{lack.zh}时的结果完全一致。",
    )
    return Pattern(fault, statement)


def _one_tile(blame: TileBlame) -> Iterator[Pattern]:
    schedule = blame.plan.schedule
    if len(blame.counts) == 1 and sum(blame.plan.tile_counts) > 1:
        boxes = boxes_text(schedule.owned, schedule.tile(*next(iter(blame.counts))).boxes(blame.output))
        yield Pattern("one_tile", _every(Text("in ", "在") + _tile_words(blame) + Text(": ", "中：") + boxes))
    elif schedule.is_combined and len(blame.counts) <= blame.plan.cores:
        box, *others = {box for place in blame.counts for box in schedule.tile(*place).boxes(blame.output)}
        if not others:
            place = Text("in {box}, whose sums are shared by {cores}", "在 {box} 中，它的累加由{cores} 分担")
            facts = {"box": boxes_text(schedule.owned, [box]), "cores": cores_text(blame.cores, blame.plan.core_noun)}
            yield Pattern("one_slab", _every(place.format(**facts)))


def _one_core(blame: Blame) -> Iterator[Pattern]:
    if len(cores := blame.cores) == 1 and blame.plan.busy_cores > 1:
        yield Pattern(
            "one_core",
            _every(Text(f"on core {cores[0]}", f"出自核 {cores[0]}")),
            Text("Check that core's offset and its number of tiles.", "请检查该核的起始偏移和分块个数。"),
        )


def _of_slabs(blame: SlabBlame, lacks_tails: bool) -> Iterator[Pattern]:
    if lacks_tails:
        statement = Text(
            "Every wrong value is what the full tiles alone give: the tails are missing.",
            "每个错误的值都恰好是只算完整分块的结果：缺少的是尾块。",
        )
        yield Pattern("tails", statement, _CHECK_TAILS)
    elif blame.only_tails:
        yield Pattern("tails", _every(Text("in the last, narrower slab", "在最后一个较窄的段中")), _CHECK_TAILS)
    slab, *others = blame.slabs
    if not others and slab.size < blame.plan.outputs[blame.output].size:
        yield Pattern(
            "one_slab",
            _every(
                Text("in {slab}, from {cores}", "在{slab}中，出自{cores}").format(
                    slab=slab_text(blame, slab), cores=cores_text(slab.cores)
                )
            ),
        )


def slab_text(blame: SlabBlame, slab: Slab) -> Text:
    boxes = boxes_text(blame.plan.schedule.axes[blame.output], slab.boxes)
    return Text("slab {number} ({boxes})", "第 {number} 段（{boxes}）").format(number=slab.number, boxes=boxes)
