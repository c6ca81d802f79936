"""Cases worth looking at on each family, and cases that reach every template."""

from collections.abc import Iterator
from typing import Any

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text

_A2 = {"chip": "Ascend910B1"}
_MIXED = {**_A2, "dtype": "float16", "gamma_dtype": "float32"}
_LAYERS = (
    ("llama3_8b_prefill", Text("Llama 3 8B, prefill", "Llama 3 8B，prefill"), (4096, 4096)),
    ("llama3_8b_decode", Text("Llama 3 8B, one token", "Llama 3 8B，1 个 token"), (1, 4096)),
    ("llama3_405b_prefill", Text("Llama 3.1 405B, prefill", "Llama 3.1 405B，prefill"), (4096, 16384)),
    ("qwen3_heads", Text("Qwen3, the norm of each head", "Qwen3，逐头归一化"), (4096, 32, 128)),
    ("deepseek_v3_decode", Text("DeepSeek-V3 query latent, decode", "DeepSeek-V3 查询隐向量，decode"), (64, 1536)),
)


def _toy(name: str, title: Text, x: tuple[int, int], ub_bytes: int, view: str = "tiles", **settings: Any) -> Preset:
    return Preset(name, title, {"x": x, "dtype": "float32", "cores": 4, "ub_bytes": ub_bytes, **settings}, view)


def _real_layers() -> Iterator[Preset]:
    for name, title, shape in _LAYERS:
        yield Preset(name, title + " · 950", {"x": shape, "dtype": "bfloat16"})
        yield Preset(f"{name}_a2", title + " · A2", {"x": shape, "dtype": "bfloat16", **_A2})


PRESETS = (
    _toy("small", Text("Four short rows", "四个短行"), (4, 6), 4608, "data"),
    _toy("regbase_full_load", Text("Whole rows, three at a time · 950", "整行处理，一次三行 · 950"), (18, 20), 4608),
    _toy("regbase_split_d", Text("Long rows, read twice · 950", "长行，读两遍 · 950"), (7, 600), 14_336, "data"),
    _toy("merge_n", Text("Short rows, two at a time · A2", "短行，一次两行 · A2"), (18, 20), 3072, **_A2),
    _toy("normal", Text("One row at a time · A2", "一次一行 · A2"), (10, 2048), 196_608, dtype="float16", **_A2),
    _toy("single_row", Text("One row in less room · A2", "一次一行，更省空间 · A2"), (10, 2048), 32_768, **_MIXED),
    _toy("split_d", Text("Long rows, last chunk first · A2", "长行，先写最后一段 · A2"), (7, 2100), 16_384, **_MIXED),
    Preset("one_more_row", Text("65 rows idle half the chip · 950", "65 行让半个芯片空闲 · 950"), {"x": (65, 4096)}),
    *_real_layers(),
)


def probes() -> Iterator[Settings]:
    for columns in (8, 2048, 13_000, 16_400):
        yield {"x": (1, columns), "dtype": "float16", "gamma_dtype": "float32"}
