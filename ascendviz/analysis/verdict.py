"""One output against its reference: whether it passes, and if not, where it is wrong."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ascendviz.analysis.blame import MAX_TILES, Blame, SlabBlame, TileBlame
from ascendviz.analysis.methods import Tally
from ascendviz.analysis.patterns import Pattern, patterns_of, slab_text
from ascendviz.analysis.progress import with_progress
from ascendviz.analysis.reference import Reference, blocks
from ascendviz.analysis.replay import sum_faults, window_faults
from ascendviz.core.arithmetic import ravel, unravel
from ascendviz.core.boxes import Box, box_text, corner, point, volume
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted
from ascendviz.operators.arrays import part
from ascendviz.scenes.tile_words import boxes_text, cores_text, tile_name

_SAMPLE_SIZE = 2**19
_MOST_LISTED = 5
_NEARLY_ALL = Text(
    "When nearly all is wrong, first check that the inputs, dtype and layout are those of the case.",
    "几乎全部出错时，请先确认输入、数据类型和数据排布与用例一致。",
)


@dataclass(frozen=True, eq=False)
class Verdict:
    output: str
    method: str
    passed: bool
    working: Text  # the method's rule, with the numbers in
    size: int
    wrong: int = 0
    first: Text | None = None  # the first wrong element, with both values
    sample: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # flat positions; all, if they are few
    blame: Blame | None = None
    patterns: tuple[Pattern, ...] = ()
    build: str | None = None  # if TTK ran several builds of the kernel

    @property
    def headline(self) -> Text:
        name = (
            Text(f"{self.output} of the {self.build} build", f"{self.build} 构建的 {self.output}")
            if self.build
            else self.output
        )
        if self.passed:
            return name + Text(f" passes by {self.method}", f" 通过（{self.method}）")
        return name + Text(f" fails by {self.method}", f" 未通过（{self.method}）")

    @property
    def amount(self) -> Text:
        share = f"{100 * self.wrong / max(1, self.size):.3g}%" if 10_000 * self.wrong >= self.size else "< 0.01%"
        return Text(
            f"{self.wrong:,} of {counted(self.size, 'element')} ({share}) {'is' if self.wrong == 1 else 'are'} wrong",
            f"{self.size:,} 个元素中有 {self.wrong:,} 个错误（{share}）",
        )

    @property
    def diagnosis(self) -> Text:
        """The most telling pattern or, failing that, how far the mismatches spread."""
        return self.patterns[0].statement if self.patterns else self._spread()

    def _spread(self) -> Text:
        if (blame := self.blame) is None:
            return self.amount + Text(".", "。")
        cores, total = cores_text(blame.cores, blame.plan.core_noun), sum(blame.plan.tile_counts)
        if isinstance(blame, SlabBlame):
            slabs = len({slab.number for slab in blame.slabs})
            return Text(
                f"The wrong values are in {counted(slabs, 'slab')}, from {cores.en}.",
                f"错误的值位于 {slabs:,} 个段中，出自{cores.zh}。",
            )
        if not blame.is_complete:
            return Text(
                f"More than {MAX_TILES:,} of {total:,} tiles are wrong; only the first {MAX_TILES:,} are named.",
                f"{total:,} 个分块中超过 {MAX_TILES:,} 个有错；只列出前 {MAX_TILES:,} 个。",
            )
        return Text(
            "The wrong elements are in {count} of {total:#tile}, on {cores}.",
            "错误元素位于 {total} 个分块中的 {count} 个，出自{cores}。",
        ).format(count=len(blame.counts), total=total, cores=cores)

    def lines(self) -> Iterator[str]:
        yield f"{self.headline}{Text(': ', '：')}{self.working}{Text('.', '。')}"
        if self.first:
            yield f"  {self.amount}{Text('. The first: ', '。第一个：')}{self.first}"
        if self.size > 1 and 10 * self.wrong >= 9 * self.size:
            yield f"  {_NEARLY_ALL}"
        if self.blame:
            # One tile implies one core, and the list below names it anyway.
            implied = ("one_core", "one_tile") if len(self.blame.counts) == 1 else ()
            stated = [*self.patterns[:1], *(other for other in self.patterns[1:] if other.name not in implied)]
            # One element fits many patterns, so only the most telling gives advice.
            yield from (f"  {p if p is stated[0] or self.wrong > 1 else p.statement}" for p in stated)
            if not implied or not stated:
                yield f"  {self._spread()}"
            places = _slab_lines(self.blame) if isinstance(self.blame, SlabBlame) else _tile_lines(self.blame)
            yield from (f"    {line}" for line in places)


def tile_line(plan: Plan, place: tuple[int, int], wrong: int) -> Text:
    tile, owned = plan.schedule.tile(*place), plan.schedule.owned
    boxes = tile.boxes(owned.tensor)
    size = sum(map(volume, boxes))
    name = tile_name(tile) + (Text(" (tail)", "（尾块）") if tile.is_tail else "") + Text(", ", "，")
    return name + boxes_text(owned, boxes) + Text(f": {wrong:,} of {size:,} wrong", f"：{size:,} 个中 {wrong:,} 个错误")


def _tile_lines(blame: Blame) -> Iterator[Text | str]:
    yield from (tile_line(blame.plan, place, wrong) for place, wrong in blame.counts.most_common(_MOST_LISTED))
    yield from ["…"] * (len(blame.counts) > _MOST_LISTED)


def _slab_lines(blame: SlabBlame) -> Iterator[Text | str]:
    line = Text("{slab}, on {cores}: {wrong} of {size} wrong", "{slab}，{cores}：{size} 个中 {wrong} 个错误")
    for slab, wrong in list(blame.slabs.items())[:_MOST_LISTED]:
        yield line.format(slab=slab_text(blame, slab), cores=cores_text(slab.cores), wrong=wrong, size=slab.size)
    yield from ["…"] * (len(blame.slabs) > _MOST_LISTED)


def judge(name: str, actual: np.ndarray, reference: Reference, tally: Tally) -> Verdict:
    """Go over the output once for the verdict, and over its suspect blocks again for the places."""

    def pair(block: Box) -> tuple[np.ndarray, np.ndarray]:
        return part(actual, block).reshape(-1), reference.expected(name, block).reshape(-1)

    every = list(blocks(actual.shape))
    with np.errstate(all="ignore"):
        shown = with_progress(every, len(every), Text(f"Comparing {name}", f"正在比对 {name}"))
        suspects = [block for block in shown if tally.add(*pair(block))]
        verdict = Verdict(
            name, tally.method, tally.passed, tally.working(), actual.size, tally.wrong(map(pair, suspects))
        )
        if not verdict.wrong:
            return verdict
        plan, rng, sample = reference.plan, np.random.default_rng(0), []
        blame = None
        if plan and not plan.stand_in:  # another family's tiling says nothing of the cores that made this dump
            blame = (TileBlame if name == plan.schedule.owned.tensor else SlabBlame)(plan, name)
        for block in with_progress(suspects, len(suspects), Text(f"Locating in {name}", f"正在定位 {name}")):
            is_wrong = tally.mismatches(*pair(block))
            if (flat := np.flatnonzero(is_wrong)).size:
                is_kept = rng.random(flat.size) < _SAMPLE_SIZE / verdict.wrong
                is_kept[0] = True
                sample.append(flat[is_kept] + ravel(corner(block), actual.shape))
                if blame and (blame.is_complete or isinstance(blame, SlabBlame)):
                    blame.add(block, is_wrong)
    first = point(unravel(int(sample[0][0]), actual.shape))
    found, wanted = (str(side[0]) for side in pair(first))
    words = f"{box_text(name, first)} = {found}" + Text(f", expected {wanted}.", f"，应为 {wanted}。")
    verdict = replace(verdict, first=words, sample=np.concatenate(sample), blame=blame)
    return verdict if blame is None else _diagnosed(verdict, blame, actual, reference, tally)


def _diagnosed(verdict: Verdict, blame: Blame, actual: np.ndarray, reference: Reference, tally: Tally) -> Verdict:
    faults: list[str] = []
    with suppress(CaseError), np.errstate(all="ignore"):  # there may be only golden outputs, and no inputs
        if isinstance(blame, TileBlame):
            faults += window_faults(blame, actual, reference, tally)
        elif isinstance(blame, SlabBlame):
            faults += sum_faults(blame, actual, reference, verdict.sample)
            if faults:
                blame.narrow_to_tails()
    return replace(verdict, patterns=patterns_of(blame, verdict.wrong, faults))
