"""Cases worth looking at, and small ones that reach every key."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.ascend950.chips import TOY_CHIP
from ascendviz.operators.mat_mul_v3.rules import HF32, HIGH_PRECISION

_PRECISE = {"dtype": "float32", "opImplMode": HIGH_PRECISION}


def _toy(name: str, en: str, zh: str, m: int, k: int, n: int, **more: Any) -> Preset:
    return Preset(name, Text(en, zh), {"m": m, "k": k, "n": n, "chip": TOY_CHIP, **more}, "data")


def _layer(name: str, en: str, zh: str, m: int, k: int, n: int, view: str = "data", **more: Any) -> Preset:
    return Preset(name, Text(en, zh), {"m": m, "k": k, "n": n, "dtype": "bfloat16", "transpose_x2": True, **more}, view)


PRESETS = (
    _toy("split_tail", "Nine blocks on four cube cores", "九块分给四个 Cube 核", 768, 512, 768),
    _toy("one_instruction", "A single Cube instruction", "只有一条 Cube 指令", 16, 64, 16),
    _toy(
        "bias", "A small Linear layer with a bias", "带 bias 的小 Linear 层", 40, 600, 100, transpose_x2=True, bias=True
    ),
    _toy("window", "The window slides and turns", "窗口滑动并折返", 2304, 512, 768),
    _toy("window_split_k", "float32: K in two runs", "float32：K 分两段", 512, 2048, 512, dtype="float32"),
    _toy("window_fixpipe", "Unaligned rows leave through UB", "未对齐的行经 UB 写出", 768, 64, 500),
    _toy("a_full_load", "A stays in L1", "A 常驻 L1", 32, 256, 4096),
    _toy("b_full_load", "B stays in L1", "B 常驻 L1", 4096, 256, 32),
    _toy("b_full_load_fixpipe", "B stays, and rows are unaligned", "B 常驻，且各行未对齐", 4096, 64, 200),
    _toy("stream_k", "Stream-K: two cube cores to a block", "stream-K：两个 Cube 核分担一块", 64, 4096, 512),
    _toy("hybrid_stream_k", "Stream-K for the last round only", "仅最后一轮用 stream-K", 512, 4096, 768),
    _toy("to_mul", "High precision: a vector times a matrix", "高精度：向量乘矩阵", 1, 1000, 96, **_PRECISE),
    _toy(
        "to_multi_mul", "High precision: dot products", "高精度：逐个点积", 48, 200, 96, transpose_x2=True, **_PRECISE
    ),
    _toy("k_zero", "K = 0: only zeros", "K = 0：全为 0", 10, 0, 10),
    _layer("llama_qkv_decode", "Llama-3-8B QKV, 32 tokens", "Llama-3-8B QKV，32 个 token", 32, 4096, 6144, "why"),
    _layer("llama_qkv_prefill", "Llama-3-8B QKV, 512 tokens", "Llama-3-8B QKV，512 个 token", 512, 4096, 6144),
    _layer("llama_output", "Llama-3-8B output, 4,096 tokens", "Llama-3-8B 输出投影，4,096 个 token", 4096, 4096, 4096),
    _layer("llama_gate_up", "Llama-3-8B gate and up, 32 tokens", "Llama-3-8B gate 与 up，32 个 token", 32, 4096, 28672),
    _layer("llama_down", "Llama-3-8B down, one token", "Llama-3-8B down，1 个 token", 1, 14336, 4096),
    _layer("llama_head", "Llama-3-8B head, 4,096 tokens", "Llama-3-8B 输出头，4,096 个 token", 4096, 4096, 128256),
    _layer("qwen_qkv", "Qwen2.5-7B QKV, 512 tokens", "Qwen2.5-7B QKV，512 个 token", 512, 3584, 4608, bias=True),
    _layer("qwen_down", "Qwen2.5-7B down, 512 tokens", "Qwen2.5-7B down，512 个 token", 512, 18944, 3584, "why"),
    _layer("resnet_classifier", "ResNet-50 classifier", "ResNet-50 分类层", 32, 2048, 1000, dtype="float16", bias=True),
    _layer("resnet_1x1", "ResNet-50 1 × 1 convolution", "ResNet-50 的 1 × 1 卷积", 100352, 64, 256, dtype="float16"),
)


def probes() -> Iterator[Settings]:
    shapes = [(16, 16, 16), (1, 16, 16), (16, 0, 16), (1, 16, 32768), (32768, 16, 1), (8192, 16, 200), (16384, 16, 200)]
    shapes += [(m, k, n) for m, n in ((1, 1), (4, 65)) for k in (4096, 8192, 32768, 81920)]
    shapes += [(16, 2048, 1100), (2048, 16, 2100), (1024, 256, 1100)]
    grids = (2, 3), (3, 4), (6, 7), (6, 8)  # each leaves a thin last round on some chip
    shapes += [(256 * down, k, 256 * across) for down, across in grids for k in (2048, 4096, 6144)]
    types = ("float16", 1), ("float32", 1), ("float32", HF32), ("float32", HIGH_PRECISION)
    for (m, k, n), (dtype, mode), a, b in product(shapes, types, (False, True), (False, True)):
        yield {"m": m, "k": k, "n": n, "dtype": dtype, "opImplMode": mode, "transpose_x1": a, "transpose_x2": b}
