"""How a profile is worded, alike in the terminal, the page and the chart. A table's own text is made printable here."""

from collections.abc import Iterator, Sequence

from ascendviz.core.case import Tensor
from ascendviz.core.platform import CORE_KINDS, count_of_cores
from ascendviz.core.text import Text
from ascendviz.files.characters import printable
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking, time_of

HEADINGS = {
    "rank": Text("#", "#"),
    "layer": Text("Layer", "层"),
    "calls": Text("Calls", "次数"),
    "time": Text("Time", "耗时"),
    "share": Text("Share", "占比"),
    "each": Text("Per call", "单次"),
    "blocks": Text("Blocks / cores", "Block / 核数"),
    "idle": Text("Idle", "空闲"),
    "pipe": Text("Busiest pipe", "最忙的流水"),
    "plan": Text("Plan", "切分"),
}
COMPUTING, COMMUNICATING = Text("Computing", "计算"), Text("Communication", "通信")
WAITING = Text("Its time includes waiting for other ranks.", "其耗时包含等待其他 rank 的时间。")
GUESS_MARK = Text("* Rests on guessed attributes.", "* 基于猜测的属性。")
DEVICE_TIME = Text(
    "Every time is the device's own, and none is a model's. Streams overlap, so the sums are not wall time.",
    "所有耗时均为设备实测值，不含模型估算。多个 stream 会重叠，因此总和不等于实际经过的时间。",
)
PIPES = {
    "mte2": Text("load (MTE2)", "搬入（MTE2）"),
    "mte1": Text("L1 to L0 (MTE1)", "L1 到 L0（MTE1）"),
    "mte3": Text("store (MTE3)", "搬出（MTE3）"),
    "fixpipe": Text("store (FixPipe)", "搬出（FixPipe）"),
    "vec": Text("Vector", "Vector 计算"),
    "mac": Text("Cube", "Cube 计算"),
    "scalar": Text("scalar", "标量"),
}
_UNITS = {"cube": Text("cube", "Cube"), "vector": Text("vector", "Vector")}
_MOST_COUNTS = 3


def duration(microseconds: float) -> str:
    """
    >>> duration(7.25), duration(18045.3), duration(2.5e6)
    ('7.2 µs', '18.05 ms', '2.50 s')
    """
    if microseconds < 1000:
        return f"{microseconds:.1f} µs"
    return f"{microseconds / 1e3:.2f} ms" if microseconds < 1e6 else f"{microseconds / 1e6:,.2f} s"


def shortened(text: str, most: int) -> str:
    shown = printable(text[: most + 1])
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def shapes(layer: Layer) -> str:
    """The inputs in brief: the first dtype, and the shapes."""
    tensors = [tensor for tensor in layer.inputs if tensor]
    sizes = ", ".join("×".join(map(str, tensor.shape)) or "[]" for tensor in tensors)
    return f"{tensors[0].dtype} {sizes}" if tensors else ""


def tensors_in_full(tensors: Sequence[Tensor | None]) -> str:
    return "; ".join(f"{t.dtype} {list(t.shape)}" + f" {t.format}" * (t.format != "ND") for t in tensors if t)


def blocks(layer: Layer) -> str:
    if not (layer.blocks and layer.unit):
        return "" if layer.unit or layer.kind == "N/A" else shortened(layer.kind, 16)
    counts = ", ".join([*map(str, layer.blocks[:_MOST_COUNTS]), *["…"] * (len(layer.blocks) > _MOST_COUNTS)])
    return f"{counts} / {layer.cores or '?'} {_UNITS[layer.unit]}"


def idle_time(layer: Layer) -> float:
    return layer.duration_us * (layer.idle_share or 0)


def pipe_kind(layer: Layer) -> str | None:
    """A key of PIPES."""
    return layer.busiest_pipe and layer.busiest_pipe[0].rpartition("_")[2]


def pipe(layer: Layer) -> str:
    return f"{PIPES[pipe_kind(layer) or '']} {layer.busiest_pipe[1]:.0%}" if layer.busiest_pipe else ""


def plan(layer: Layer) -> str:
    """Give the planned blocks only where they can be set beside the recorded ones."""
    if layer.plan is None:
        return ""
    if layer.plan_label:
        words = layer.plan_label
    elif layer.blocks:
        words = Text(
            "{planned:#block} planned {agree:=|≠} {recorded} recorded",
            "计划 {planned} 个 block {agree:=|≠} 实测 {recorded} 个",
        )
        agree = layer.blocks == (layer.planned_blocks,)
        words = words.format(
            planned=layer.planned_blocks, agree=agree, recorded=", ".join(map(str, layer.blocks[:_MOST_COUNTS]))
        )
    else:
        words = Text("{planned:#block} planned", "计划 {planned} 个 block").format(planned=layer.planned_blocks)
    return f"{words}{' *' * bool(layer.guessed)}"


def guesses(layer: Layer) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in layer.guessed.items())


def cells(layer: Layer) -> dict[str, str]:
    """A layer's line, by the keys of HEADINGS."""
    return {
        "rank": str(layer.rank),
        "layer": shortened(layer.title, 90),
        "calls": f"{layer.calls:,}",
        "time": duration(layer.duration_us),
        "share": f"{layer.share:.1%}",
        "each": duration(layer.duration_us / layer.calls),
        "blocks": "" if layer.is_communication else blocks(layer),
        "idle": "" if layer.idle_share is None else f"{layer.idle_share:.0%}",
        "pipe": pipe(layer),
        "plan": plan(layer),
    }


def filled_columns(rows: Sequence[dict[str, str]]) -> list[str]:
    """A table at level 0 has nothing to say in half of them."""
    return [column for column in HEADINGS if any(row[column] for row in rows)]


def extent(layers: Sequence[Layer]) -> Text:
    words = Text("{calls:#call} in {layers:#layer}", "{layers} 个层，{calls} 次调用")
    return words.format(calls=sum(layer.calls for layer in layers), layers=len(layers))


def origin(ranking: Ranking) -> str:
    steps = [Text("{steps:#step}", "{steps} 个 step").format(steps=ranking.steps)] * bool(ranking.steps)
    return " · ".join(map(str, [ranking.chip.describe() if ranking.chip else Text("Chip unknown", "芯片未知"), *steps]))


def repeats(ranking: Ranking) -> str:
    words = Text(
        " It is counted once, without the {rows:#AivKernel row} that list it again.",
        "通信只计一次，不含重复列出它的 {rows} 行 AivKernel。",
    )
    return str(words.format(rows=ranking.repeats)) if ranking.repeats else ""


def left_out(layers: Sequence[Layer]) -> Text:
    words = Text(
        "Not shown: {layers:#shorter layer}, with {time} in all.", "另有 {layers} 个耗时更短的层未显示，合计 {time}。"
    )
    return words.format(layers=len(layers), time=duration(time_of(layers)))


def findings(ranking: Ranking) -> Iterator[Text]:
    """What an engineer would look for first."""
    layers, total = ranking.layers, time_of(ranking.layers)
    if not total:
        return
    reached, count = 0.0, 0
    while reached < total / 2:
        reached, count = reached + layers[count].duration_us, count + 1
    words = Text(
        "{count} of {layers:#layer} {many:take|takes} {share:.0%} of the computing time.",
        "{layers} 个层中，{count} 个占了计算耗时的 {share:.0%}。",
    )
    yield words.format(count=count, layers=len(layers), many=count > 1, share=reached / total)
    if elsewhere := [layer for layer in layers if layer.kind == "AI_CPU"]:
        words = Text(
            "{share:.1%} of it is spent on the AI CPU, most of all in #{rank} {op}.",
            "其中 {share:.1%} 花在 AI CPU 上，以 #{rank} {op} 最多。",
        )
        yield words.format(
            share=time_of(elsewhere) / total, rank=elsewhere[0].rank, op=shortened(elsewhere[0].title, 60)
        )
    if idle := [layer for layer in layers if layer.idle_share]:
        worst = max(idle, key=idle_time)
        words = Text(
            "Layers that leave cores idle take {share:.1%} of it. Most is lost in #{rank} {op}, with {blocks:#block} "
            "for {cores}.",
            "有空闲核的层占了其中的 {share:.1%}。损失最大的是 #{rank} {op}：{cores}只分到 {blocks} 个 block。",
        )
        cores = count_of_cores(worst.cores or 0, CORE_KINDS[worst.unit or ""])
        facts = {"rank": worst.rank, "op": shortened(worst.title, 60), "blocks": min(worst.blocks), "cores": cores}
        yield words.format(share=time_of(idle) / total, **facts)
    if compared := [layer for layer in layers if layer.planned_blocks and layer.blocks]:
        words = Text(
            "Planned and recorded blocks agree in {same} of {layers:#layer} whose tiling is known for this chip.",
            "已知此芯片切分方式的 {layers} 个层中，有 {same} 个的计划 block 数与实测一致。",
        )
        yield words.format(
            same=sum(layer.blocks == (layer.planned_blocks,) for layer in compared), layers=len(compared)
        )
