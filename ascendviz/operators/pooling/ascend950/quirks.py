"""What is surprising in the host code that the pooling gradients share, and which cases meet it."""

from collections.abc import Iterator, Mapping

from ascendviz.core.deals import Runs
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text

_SHARED = {
    "stale_tiling_key": Text(
        "The tilingKey field of the tiling data is filled before the tile is chosen, so it lacks the range-check "
        "part of the real key. No kernel reads it.",
        "tiling data 中的 tilingKey 字段在选定分块之前就已填写，因此缺少真实 key 中的越界检查部分。"
        "kernel 不读取该字段。",
    ),
    "tiles_not_cores": Text(
        "The search stops once there are as many tiles as cores, but the tiles are then dealt in equal runs: "
        "65 tiles keep only 33 of 64 cores busy.",
        "分块数达到核数时搜索就停止，但随后分块按等长的连续段分配：65 个分块只能让 64 个核中的 33 个工作。",
    ),
}


class Quirks(dict[str, Quirk]):
    """One operator's quirks by name, with the shared ones. Some were seen by running CANN's code, others only read."""

    def __init__(self, measured: Mapping[str, Text], read: Mapping[str, Text]) -> None:
        super().__init__({name: Quirk(name, text, "measured") for name, text in {**measured, **_SHARED}.items()})
        self.update({name: Quirk(name, text, "read") for name, text in read.items()})

    def finding(self, name: str, message: Text | None = None, /, **facts: object) -> Finding:
        return Finding.of(self[name], message or self[name].description, **facts)


_QUIRKS = Quirks({}, {})


def idle_core_quirks(deal: Runs, cores: int) -> Iterator[Finding]:
    if deal.busy < cores <= deal.grid.count:
        tiles, each = deal.grid.count, deal.count(0)
        message = Text(
            f"{tiles:,} tiles count as enough for {cores} cores, but runs of {each} use only {deal.busy} of them.",
            f"{tiles:,} 个分块被认为足够 {cores} 个核使用，但每核连续取 {each} 个后，只用到 {deal.busy} 个核。",
        )
        yield _QUIRKS.finding("tiles_not_cores", message)


def key_quirks(key: int, field: int) -> Iterator[Finding]:
    if key != field:
        message = Text(
            f"The tiling key is {key}, but the tilingKey field says {field}: it is filled too early. "
            "No kernel reads it.",
            f"tiling key 是 {key}，tilingKey 字段却是 {field}：它填写得太早。kernel 不读取该字段。",
        )
        yield _QUIRKS.finding("stale_tiling_key", message)
