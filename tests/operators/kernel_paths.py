"""Sending small tensors down the paths that only large ones take."""

import pytest

from ascendviz.operators.bn_training_reduce import kernel as reduction
from ascendviz.operators.kernels import arrays
from ascendviz.operators.pooling import kernel as pooling
from ascendviz.operators.pooling import kernel_compiled

both_paths = pytest.mark.parametrize("is_compiled", [False, True], ids=["numpy", "compiled"])


def take_path(monkeypatch, is_compiled, threads=1):
    for module in (pooling, reduction):
        monkeypatch.setattr(module, "is_worth_compiling", lambda *_: is_compiled)
    for module in (kernel_compiled, reduction, arrays):
        monkeypatch.setattr(module, "thread_count", lambda _: threads)
