"""MatMulV3 on arrays. HF32's shorter mantissas are not modelled."""

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.core.text import Text


def _product(case: Case, x1: np.ndarray, x2: np.ndarray, bias: np.ndarray | None) -> Arrays:
    """Sums are wider than y, so that stream-K's parts are added before any rounding, and order matters little."""
    wide = "float64" if case.inputs["x1"].dtype == "float32" else "float32"
    a, b = x1.astype(wide), x2.astype(wide)
    y = (a.T if case.attrs["transpose_x1"] else a) @ (b.T if case.attrs["transpose_x2"] else b)
    if bias is not None:
        if not bias.size:
            raise must_be("bias", list(bias.shape), Text("not empty", "非空的形状"), subject="bias.shape")
        y += bias.reshape(-1)[: y.shape[1]].astype(wide)
    return {"y": y}


def _run(case: Case, inputs: Arrays) -> Arrays:
    return _product(case, inputs["x1"], inputs["x2"], inputs.get("bias"))


def _compute(loaded: Loaded) -> Arrays:
    if "x1" not in loaded:  # K is 0
        return {"y": np.zeros(extent(loaded.block[0]), np.float32)}
    boxes = loaded.plan.schedule.boxes("bias", loaded.block)
    return _product(loaded.plan.case, loaded["x1"], loaded["x2"], loaded.take("bias", boxes[0]) if boxes else None)


REFERENCE = Reference(_run, _compute)
