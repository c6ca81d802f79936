"""Sending small tensors down the paths that only large ones take."""

import pytest

from ascendviz.compiled import choice, copying, pooling, sums
from ascendviz.operators.bn_training_reduce import reference as reduction

both_paths = pytest.mark.parametrize("is_compiled", [False, True], ids=["numpy", "compiled"])


def take_path(monkeypatch, is_compiled, threads=1):
    def fail(_, error):
        raise error  # or NumPy would pass the tests in place of a broken kernel

    monkeypatch.setattr(choice, "is_worth_compiling", lambda *_: is_compiled)
    monkeypatch.setattr(choice, "_give_up", fail)
    for module in (pooling, sums, copying, reduction):
        monkeypatch.setattr(module, "thread_count", lambda _: threads)
