"""The short form: m, k and n, or the two shapes."""

from contextlib import suppress
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.parsing import boolean
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.rules import DTYPES, sizes

_SIZES, _OPERANDS = ("m", "k", "n"), ("x1", "x2")
_MISSING = Text(
    "MatMulV3 needs {name}. Give m, k and n, or the shapes x1 and x2.",
    "MatMulV3 缺少 {name}。请给出 m、k、n，或 x1 与 x2 的形状。",
)


class _ShapeOrSwitch(Setting):
    """A shape, or True for the usual one, as in torch.nn.Linear(bias=True)."""

    def read(self, value: Any) -> Any:
        if isinstance(value, bool) or str(value).strip().lower() in ("true", "false"):
            return boolean(self.name, value)
        return super().read(value)


_SETTINGS = (
    Setting("x1", Text("Shape of x1", "x1 的形状"), "shape", replaces=_SIZES, aliases=("x",), is_optional=True),
    Setting("x2", Text("Shape of x2", "x2 的形状"), "shape", replaces=_SIZES, is_optional=True),
    Setting("m", Text("M (rows, tokens)", "M（行数、token 数）"), "int", aliases=("M",)),
    Setting("k", Text("K (summed over)", "K（累加轴）"), "int", aliases=("K",)),
    Setting("n", Text("N (columns)", "N（列数）"), "int", aliases=("N",)),
    Setting("dtype", DTYPE_LABEL, "dtype", "float16", DTYPES),
    Setting("transpose_x1", Text("x1 is [K, M]", "x1 为 [K, M]"), "bool", False),
    Setting("transpose_x2", Text("x2 is [N, K]", "x2 为 [N, K]"), "bool", False),
    _ShapeOrSwitch("bias", Text("Bias (true, or a shape)", "bias（true 或形状）"), "shape", is_optional=True),
    Setting("bias_dtype", Text("Type of bias", "bias 的类型"), "dtype", None, DTYPES, fields=("bias",)),
    Setting("opImplMode", Text("opImplMode (4, 64)", "opImplMode（4、64）"), "int", 1, aliases=("op_impl_mode",)),
)
_ATTRIBUTES = ("transpose_x1", "transpose_x2", "opImplMode")


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    has_shapes = any(settings[name] is not None for name in _OPERANDS)
    for name in _OPERANDS if has_shapes else _SIZES:
        if settings[name] is None:
            raise CaseError(name, _MISSING.format(name=name))
    if has_shapes:
        x1, x2 = settings["x1"], settings["x2"]
    else:
        m, k, n = (settings[name] for name in _SIZES)
        x1, x2 = (k, m) if settings["transpose_x1"] else (m, k), (n, k) if settings["transpose_x2"] else (k, n)
    inputs = {"x1": Tensor(x1, settings["dtype"]), "x2": Tensor(x2, settings["dtype"])}
    if (bias := settings["bias"]) is True:
        bias = x2[:1] if settings["transpose_x2"] else x2[-1:]
    if bias:
        inputs["bias"] = Tensor(bias, settings["bias_dtype"] or settings["dtype"])
    return inputs, {name: settings[name] for name in _ATTRIBUTES}


def _shorten(case: Case) -> dict[str, Any]:
    settings: dict[str, Any] = {name: case.inputs[name].shape for name in _OPERANDS}
    with suppress(CaseError):
        m, k, other_k, n = sizes(case)
        if k == other_k:
            settings |= {"m": m, "k": k, "n": n}
    settings["dtype"] = case.inputs["x1"].dtype
    if bias := case.inputs.get("bias"):
        settings["bias"] = bias.shape == (settings.get("n"),) or bias.shape
        if bias.dtype != settings["dtype"]:
            settings["bias_dtype"] = bias.dtype
    return settings | {name: case.attrs[name] for name in _ATTRIBUTES}


SHORT_FORM = ShortForm(_SETTINGS, _build, _shorten)
