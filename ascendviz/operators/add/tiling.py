"""The plan that the current Ascend C guide makes for an elementwise operator."""

from ascendviz.core.arithmetic import BLOCK_BYTES, INT64_MAX, extent
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import must_be
from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.operators.add import reasons
from ascendviz.operators.add.rules import validate
from ascendviz.operators.add.schedule import BlockSchedule
from ascendviz.operators.add.templates import TEMPLATES, key_fields

_HOLDS = {
    "x1": Text("One tile of x1.", "x1 的一个分块。"),
    "x2": Text("One tile of x2.", "x2 的一个分块。"),
    "y": Text("Their sum, waiting to be stored.", "二者之和，等待搬出。"),
}


def tile(case: Case) -> Plan:
    y, platform = validate(case), case.platform
    element_bytes, copies = ELEMENT_BYTES[y.dtype], 1 + case.attrs["double_buffer"]
    if max(y.size * element_bytes, *y.shape, 0) > INT64_MAX:
        raise must_be("x1", list(y.shape), Text("below 2^63 bytes", "小于 2^63 字节的张量"))
    buffer_count = len(_HOLDS) * copies
    length = _tile_length(case, element_bytes, buffer_count)
    schedule = BlockSchedule(y.shape, element_bytes, platform.cores, length)
    fields = key_fields(schedule.has_tail_block, schedule.former_num > 0)
    filled = min(extent(schedule.copied(0, 0)), y.size) * element_bytes
    return Plan(
        case=case,
        outputs={"y": y},
        kernel=TEMPLATES[sum(field.adds for field in fields)],
        key_fields=fields,
        block_dim=platform.cores,
        workspace_bytes=0,
        tiling_data=_tiling_data(schedule),
        schedule=schedule,
        decisions=reasons.decisions(case, schedule, buffer_count),
        buffers=tuple(Buffer(name, length * element_bytes, copies, holds, filled) for name, holds in _HOLDS.items()),
        remarks=tuple(reasons.overrun(schedule)),
        for_any_chip=True,
    )


def _tile_length(case: Case, element_bytes: int, buffer_count: int) -> int:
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
    return asked or longest


def _tiling_data(schedule: BlockSchedule) -> dict[str, int]:
    """Each scheme has a struct of its own, which leaves out the fields that would be 0."""
    tiles, last = divmod(schedule.base_length, schedule.main_tile_length)
    if not schedule.former_num:
        return {"blockLength": schedule.base_length, "tileNum": tiles} | ({"lastTileLength": last} if last else {})
    former_tiles, former_last = divmod(schedule.former_length, schedule.main_tile_length)
    return {
        "formerNum": schedule.former_num,
        "formerLength": schedule.former_length,
        "formerTileNum": former_tiles,
        "formerLastTileLength": former_last,
        "tailLength": schedule.base_length,
        "tailTileNum": tiles,
    } | ({"tailLastTileLength": last} if last else {})
