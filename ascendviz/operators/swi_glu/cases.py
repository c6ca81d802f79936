"""Cases worth looking at, and cases that reach every key."""

from collections.abc import Iterator

from ascendviz.core.chips import CHIPS
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text

_LAYERS = (
    ("llama3_8b_prefill", Text("Llama 3 8B, prefill", "Llama 3 8B，prefill"), (4096, 28672)),
    ("llama3_8b_decode", Text("Llama 3 8B, 64 tokens", "Llama 3 8B，64 个 token"), (64, 28672)),
    ("qwen3_expert", Text("A Qwen3 30B expert, 64 tokens", "Qwen3 30B 的一个专家，64 个 token"), (64, 1536)),
    ("deepseek_v3_decode", Text("DeepSeek-V3, one token", "DeepSeek-V3，1 个 token"), (1, 36864)),
)


def _toy(*shape: int, ub_bytes: int = 1792) -> Settings:
    return {"x": shape, "dtype": "float32", "cores": 4, "ub_bytes": ub_bytes}


def _real_layers() -> Iterator[Preset]:
    for name, title, shape in _LAYERS:
        yield Preset(name, title + " · 950", {"x": shape, "dtype": "bfloat16"})
        yield Preset(f"{name}_a2", title + " · A2", {"x": shape, "dtype": "bfloat16", "chip": "Ascend910B1"})


PRESETS = (
    Preset("small", Text("Four rows, cut in two", "四行，各一分为二"), _toy(4, 8, ub_bytes=224), "data"),
    Preset("double_buffer", Text("Ten tiles, dealt in turn", "十个分块，轮流分发"), _toy(38, 32)),
    Preset("padded", Text("Rows of 10, padded to 16", "每行 10 个，填充到 16 个"), _toy(38, 20)),
    Preset("single_buffer", Text("One buffer, one round", "单缓冲，一轮做完"), _toy(28, 32)),
    Preset("middle_axis", Text("Cut along a middle axis", "沿中间的轴切开"), {**_toy(5, 4, 24), "dim": 1}),
    Preset("one_row", Text("One row in three pieces", "一行切成三段"), _toy(1, 1800, ub_bytes=10_752)),
    Preset("search", Text("A narrower tile wins", "较窄的分块胜出"), _toy(15, 720, ub_bytes=14_336), "why"),
    Preset("empty", Text("An empty x", "x 为空"), _toy(0, 8)),
    *_real_layers(),
)


def probes() -> Iterator[Settings]:
    """One buffer is used when each core gets exactly one tile, as when it holds a row and two buffers do not."""
    for dtype in FLOATS:
        yield {"x": (1, 2), "dtype": dtype}
        for rows in {chip.cores for chip in CHIPS.values()}:
            for columns in (8192, 10_240, 13_312, 16_384):
                yield {"x": (rows, 2 * columns), "dtype": dtype}
