"""Cases worth looking at, and cases that reach every scheme."""

from collections.abc import Iterator
from typing import Any

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text


def _toy(*shape: int) -> dict[str, Any]:
    return {"x": shape, "dtype": "float32", "cores": 4, "ub_bytes": 384}


def _worked(length: int) -> dict[str, Any]:
    return {"x": (length,), "dtype": "float16", "tile_length": 3200, "cores": 8}


PRESETS = (
    Preset("small", Text("Two small matrices", "两个小矩阵"), _toy(6, 8), "data"),
    Preset("even", Text("Even: 128 elements", "均分：128 个元素"), _toy(128)),
    Preset("tail_block", Text("Tail block: 160 elements", "尾块：160 个元素"), _toy(160)),
    Preset("tail_core", Text("Tail core: 144 elements", "尾核：144 个元素"), _toy(144)),
    Preset("tail_block_and_core", Text("Both: 112 elements", "尾块加尾核：112 个元素"), _toy(112)),
    Preset("guide_even", Text("The guide's even example", "指南示例：均分"), _worked(256_000)),
    Preset("guide_tail_block", Text("The guide's tail block example", "指南示例：尾块"), _worked(260_096)),
    Preset("guide_tail_core", Text("The guide's tail core example", "指南示例：尾核"), _worked(256_064)),
    Preset("guide_both", Text("The guide's example of both", "指南示例：尾块加尾核"), _worked(258_112)),
    Preset("few_blocks", Text("17 elements: six idle cores", "17 个元素：六个核空闲"), _worked(17)),
    Preset("resnet", Text("A ResNet-50 shortcut", "ResNet-50 的残差相加"), {"x": (32, 256, 56, 56)}),
)


def probes() -> Iterator[Settings]:
    for blocks in range(1, 3 * 72):  # two blocks make a tile, so three for each core reach every scheme
        yield {"x": (16 * blocks,), "tile_length": 32}
