"""Cases worth looking at, and cases that reach every template."""

from typing import Any

from ascendviz.core.settings import Preset
from ascendviz.core.text import Text


def _preset(name: str, english: str, chinese: str, x: tuple[int, ...], view: str = "tiles", **settings: Any) -> Preset:
    return Preset(name, Text(english, chinese), {"x": x, **settings}, view)


_HALF, _BFLOAT = {"dtype": "float16"}, {"dtype": "bfloat16"}
_TOYS = (
    _preset("small", "Four short rows", "四个短行", (4, 5), "data", cores=4),
    _preset("ar_small_r", "Short rows, 64 at a time", "短行，一次 64 行", (400, 3), cores=2, ub_bytes=16_384),
    _preset("ar_full_load", "Whole rows, two at a time", "整行处理，一次两行", (14, 20), cores=4, ub_bytes=2048),
    _preset("ar_recompute", "Long rows, read three times", "长行，读三遍", (3, 170), "data", cores=4, ub_bytes=2880),
    _preset("ara_full_load", "Strips of columns", "整列组成的条带", (2, 3, 150), axes=1, cores=4, ub_bytes=4608),
    _preset(
        "ara_recompute", "Long columns, in chunks", "长列，分段处理", (1, 300, 20), axes=1, cores=4, ub_bytes=17_408
    ),
)
_CLASSIFIERS = (
    _preset("one_token", "A vocabulary for one token: one core", "1 个 token 的词表：只用一个核", (1, 152_064)),
    _preset("many_tokens", "A vocabulary for 64 tokens", "64 个 token 的词表", (64, 152_064), **_BFLOAT),
    _preset("imagenet", "ImageNet classifier", "ImageNet 分类器", (256, 1000)),
    _preset("cifar10", "CIFAR-10 classifier: one core", "CIFAR-10 分类器：只用一个核", (128, 10)),
    _preset("cityscapes", "Cityscapes classes, axis 1", "Cityscapes 类别，轴 1", (8, 19, 512, 1024), axes=1, **_HALF),
    _preset("ade20k", "ADE20K classes: read three times", "ADE20K 类别：读三遍", (2, 150, 512, 512), axes=1, **_HALF),
)
PRESETS = (
    *_TOYS,
    _preset("bert", "BERT attention scores", "BERT 注意力分数", (8, 12, 512, 512), **_HALF),
    _preset("prefill", "LLM attention, prefill", "大模型注意力，prefill", (1, 32, 4096, 4096), **_BFLOAT),
    _preset("decode", "LLM attention, decode at 32K", "大模型注意力，32K decode", (1, 32, 1, 32_768), **_BFLOAT),
    _preset("router", "A router over 8 experts", "8 个专家的路由", (16_384, 8)),
    *_CLASSIFIERS,
)
LOG_PRESETS = (*_TOYS, _preset("loss", "An LLM's training loss", "大模型的训练损失", (4096, 152_064)), *_CLASSIFIERS)
PROBES = tuple({"x": shape, "axes": 0} for shape in ((2,), (17,), (16_385,), (2, 2), (200, 2)))
