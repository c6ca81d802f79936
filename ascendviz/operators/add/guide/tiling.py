"""The plan that the current Ascend C guide makes for an elementwise operator."""

from collections.abc import Iterator

from ascendviz.core.access import Access, Visit
from ascendviz.core.arithmetic import BLOCK_BYTES, INT64_MAX, ceil_div, extent, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Shares
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import must_be
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, Finding
from ascendviz.core.splits import Split
from ascendviz.core.text import Text
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.add.guide import cases, words
from ascendviz.operators.add.rules import validate


def tile(case: Case, trace: Trace) -> Choice:
    y, cores = validate(case), case.platform.cores
    element_bytes, copies = ELEMENT_BYTES[y.dtype], 1 + case.attrs["double_buffer"]
    if max(y.size * element_bytes, *y.shape, 0) > INT64_MAX:
        raise must_be("x1", list(y.shape), Text("below 2^63 bytes", "小于 2^63 字节的张量"))
    align = BLOCK_BYTES // element_bytes
    blocks = ceil_div(y.size, align)
    trace.note(words.BLOCKS, element_bytes=element_bytes, align=align, total=y.size, blocks=blocks)
    length = _tile_length(case, trace, element_bytes, len(words.HOLDS) * copies)

    split = Split.balanced(y.size, cores, unit=align)
    base, former = split.length, split.longer
    tiles, last = divmod(base, length)
    share = {"base": base, "tiles": tiles, "length": length, "last": last}
    has_tail_core = not trace.ask(words.EQUAL_SHARES, former == 0, blocks=blocks, cores=cores, former=former)
    has_tail_block = not trace.ask(words.WHOLE_TILES, last == 0, blocks=blocks, cores=cores, align=align, **share)

    # Each scheme has a struct of its own, which leaves out the fields that would be 0.
    if has_tail_core:
        longer_tiles, longer_last = divmod(longer := base + align, length)
        facts = {"longer": longer, "longer_tiles": longer_tiles, "longer_last": longer_last, "others": cores - former}
        trace.note(words.TWO_SHARES, former=former, **facts, **share)
        data = {"formerNum": former, "formerLength": longer, "formerTileNum": longer_tiles}
        data |= {"formerLastTileLength": longer_last, "tailLength": base, "tailTileNum": tiles}
    else:
        trace.note(words.ONE_SHARE, **share)
        data = {"blockLength": base, "tileNum": tiles}
    if has_tail_block:
        data["tailLastTileLength" if has_tail_core else "lastTileLength"] = last

    key = words.TAIL_BLOCK_BIT * has_tail_block + words.TAIL_CORE_BIT * has_tail_core
    filled = min(length, extent(split.run(0))) * element_bytes
    return Choice(
        template=words.TEMPLATES[key],
        key=key,
        deal=Shares(Grid(element=(y.size, length)), split),
        accesses=[Access(name, ("element",), traffic=_whole_blocks) for name in words.HOLDS],
        block_dim=cores,
        tiling_data=data,
        buffers=lambda: (
            Buffer(name, length * element_bytes, copies, use, filled) for name, use in words.HOLDS.items()
        ),
        workspace_bytes=0,
        key_fields=lambda: words.key_fields(has_tail_block, has_tail_core),
        findings=lambda: _overrun(split, blocks * align),
    )


def _whole_blocks(visit: Visit) -> int:
    """The guide copies whole blocks, so the very last copy may pass the tensor's end."""
    return round_up(visit.bytes, BLOCK_BYTES)


def _overrun(split: Split, aligned: int) -> Iterator[Finding]:
    if extra := aligned - split.total:
        yield Finding(
            "padding", words.OVERRUN.format(total=split.total, aligned=aligned, core=split.busy - 1, extra=extra)
        )


def _tile_length(case: Case, trace: Trace, element_bytes: int, buffer_count: int) -> int:
    asked, ub_bytes, align = case.attrs["tile_length"], case.platform.ub_bytes, BLOCK_BYTES // element_bytes
    if not (longest := ub_bytes // (buffer_count * BLOCK_BYTES) * align):
        least = buffer_count * BLOCK_BYTES
        rule = Text(
            f"at least {least}, for {buffer_count} buffers of one 32-byte block",
            f"不小于 {least} 的数，才放得下 {buffer_count} 个 32 字节的缓冲区",
        )
        raise must_be("ub_bytes", ub_bytes, rule)
    if asked < 0 or asked % align:
        rule = Text(
            f"a multiple of {align}, the elements in 32 bytes; or 0, for the longest that fits",
            f" {align}（32 字节所含的元素数）的倍数；或为 0，表示取放得下的最大值",
        )
        raise must_be("tile_length", asked, rule)
    if asked > longest:
        need = f"{buffer_count} × {asked:,} × {element_bytes} = {buffer_count * asked * element_bytes:,} B"
        rule = Text(
            f"at most {longest:,}: {buffer_count} buffers need {need}, and UB has {ub_bytes:,} B",
            f"不超过 {longest:,} 的数：{buffer_count} 个缓冲区需要 {need}，而 UB 只有 {ub_bytes:,} B",
        )
        raise must_be("tile_length", asked, rule)
    length, per_element = asked or longest, buffer_count * element_bytes
    trace.note(
        words.ASKED_LENGTH if asked else words.LONGEST_LENGTH,
        buffers=buffer_count,
        element_bytes=element_bytes,
        ub_bytes=ub_bytes,
        length=length,
        need=length * per_element,
        longer=length + align,
        longer_need=(length + align) * per_element,
    )
    return length


TILING = Tiling(tile=tile, templates=words.TEMPLATES, probes=cases.probes)
