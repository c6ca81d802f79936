"""What all kernels promise: any memory layout, any thread, any CPU, little memory, and no wait for small cases."""

import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ascendviz as av
from ascendviz.compiled import choice, threads
from tests.operators.kernel_paths import both_paths, take_path
from tests.operators.plain_pooling import assert_same_bits

WINDOW = {"ksize": 3, "strides": 2, "padding": "SAME"}


def cases(shape, layout="NHWC", dtype="bfloat16", window=WINDOW):
    common = {"x": shape, "dtype": dtype, "data_format": layout}
    return [
        av.case("MaxPoolGradWithArgmax", **common, **window, index_dtype="int64"),
        av.case("MaxPoolWithArgmax", **common, **window, index_dtype="int64"),
        av.case("MaxPoolGrad", **common, **window),
        av.case("BNTrainingReduce", **common),
        av.case("StridedSlice", x=shape, dtype=dtype, index="[::-1, 1:]"),
    ]


def assert_same_outputs(actual, expected):
    for name in expected:
        assert_same_bits(actual[name], expected[name])


def run_python(script, **environment):
    result = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def swapped(array):
    return array.byteswap().view(array.dtype.newbyteorder())


def gapped(array):
    return np.repeat(array[::-1], 2, axis=-1)[::-1, ..., ::2] if array.ndim > 1 else array


@both_paths
@pytest.mark.parametrize("disguise", [np.array, np.asfortranarray, misaligned, swapped, gapped])
@pytest.mark.parametrize("layout", ["NHWC", "NCHW"])
def test_any_memory_layout_works_and_inputs_never_change(monkeypatch, is_compiled, disguise, layout):
    take_path(monkeypatch, is_compiled, threads=2)
    for case in cases((3, 9, 12, 11), layout, "float32"):
        inputs = av.sample_inputs(case)
        disguised = {name: disguise(array) for name, array in inputs.items()}
        flags = [array.flags.writeable for array in disguised.values()]
        assert_same_outputs(av.run(case, disguised), av.run(case, inputs))
        np.testing.assert_equal(disguised, av.sample_inputs(case))
        assert [array.flags.writeable for array in disguised.values()] == flags


def test_calls_from_several_threads(monkeypatch):
    calls = cases((4, 30, 30, 20)) * 8
    take_path(monkeypatch, False)
    expected = list(map(av.run, calls))
    take_path(monkeypatch, True, threads=3)
    with ThreadPoolExecutor(6) as pool:
        for actual, outputs in zip(pool.map(av.run, calls), expected, strict=True):
            assert_same_outputs(actual, outputs)


def test_an_error_in_a_helping_thread_reaches_the_caller():
    caller, both_at_work = threading.current_thread(), threading.Barrier(2, timeout=60)

    def work(_):
        both_at_work.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with pytest.raises(MemoryError):
        threads.in_parallel(work, range(2), 2)


@pytest.mark.parametrize(
    ("shape", "layout", "window", "order"),
    [
        ((1, 256, 256, 64), "NHWC", WINDOW, "C"),
        ((1, 512, 256, 96), "NHWC", WINDOW, "F"),
        ((1, 1, 2048, 2048), "NCHW", {"ksize": 2048}, "C"),
        ((1, 1, 2**20, 4), "NHWC", {"ksize": (1, 2)}, "C"),
        ((2, 2**19, 2, 2), "NCHW", {"ksize": 2}, "C"),
    ],
)
def test_extra_memory_is_under_a_quarter_of_x(monkeypatch, shape, layout, window, order):
    take_path(monkeypatch, True, threads=2)
    for case in cases(shape, layout, window=window):
        inputs = {name: np.asarray(array, order=order) for name, array in av.sample_inputs(case).items()}
        av.run(case, inputs)  # compiles
        tracemalloc.start()
        outputs = av.run(case, inputs)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak - sum(array.nbytes for array in outputs.values()) < next(iter(inputs.values())).nbytes / 4, case.op


def test_only_large_or_many_cases_are_compiled():
    assert not any(choice.is_worth_compiling("tiny", choice.TINY_WORK) for _ in range(10**4))
    answers = [choice.is_worth_compiling("many", choice.SMALL_WORK) for _ in range(100)]
    assert not answers[0] and answers[-1]
    assert choice.is_worth_compiling("large", choice.SMALL_WORK + 1)


BREAKAGES = {
    "NUMBA_DISABLE_JIT is set": "os.environ['NUMBA_DISABLE_JIT'] = '1'",
    "ModuleNotFoundError": "sys.modules['numba'] = None",
    "ImportError: Numba needs NumPy": "np.__version__ = '1.0.0'",
    "TypingError": "from ascendviz.compiled import pooling_loops as p, sum_loops as s; p.LANES = s.LANES = object()",
}


@pytest.mark.parametrize("cause", BREAKAGES)
def test_numpy_takes_over_when_nothing_can_be_compiled(tmp_path, cause):
    script = f"""
import logging.handlers, os, sys
import numpy as np
import ascendviz as av
from ascendviz.compiled import choice
from tests.operators.test_kernels import assert_same_outputs, cases
{BREAKAGES[cause]}
calls = cases((2, 9, 12, 11), "NHWC", "float16") + cases((2, 9, 12, 11), "NCHW", "float16")
expected = list(map(av.run, calls))
logging.getLogger("ascendviz").addHandler(log := logging.handlers.BufferingHandler(100))
choice.TINY_WORK = choice.SMALL_WORK = 0
for case, outputs in zip(calls * 2, expected * 2):
    assert_same_outputs(av.run(case), outputs)
messages = [record.getMessage() for record in log.buffer]
assert len(messages) == len(choice._failed) >= 5 and {cause!r} in messages[0], messages
"""
    run_python(script, NUMBA_CACHE_DIR=str(tmp_path))


def test_numpy_searches_large_windows_a_part_at_a_time(monkeypatch):
    take_path(monkeypatch, False)
    x = np.arange(10**4, dtype=np.float32).reshape(1, 100, 100, 1)
    tracemalloc.start()
    y = av.ops.max_pool_with_argmax(x, 50, 1)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_same_bits(y, x[:, 49:, 49:])
    assert peak < y.size * 50 * 50 * x.itemsize  # one copy of every window


def test_small_cases_import_nothing_slow():
    run_python("""
import sys
import ascendviz as av
from ascendviz.operators.registry import entries
for entry in entries():
    av.run(entry.name)
av.run("MaxPoolGrad", x=(2, 56, 56, 64), dtype="float16", ksize=3, strides=2, padding="SAME")
assert not {"numba", "ml_dtypes"} & set(sys.modules)
""")


@pytest.mark.parametrize("cpu", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["this CPU", "no F16C or AVX2"])
def test_16_bit_conversions_and_picks_on_any_cpu(cpu):
    """Every 16-bit value, and the float32 values round every point halfway between two of them."""
    script = """
import ml_dtypes, numba, numpy as np
from ascendviz.compiled.flat import for_writing
from ascendviz.compiled.lanes import picked
from ascendviz.compiled.memory import load, store

@numba.njit
def shuffle(source, order, target):
    for start in range(0, source.size, 16):
        store(target, start, picked(load(source, start), load(order, 0)))

np.seterr(all="ignore")
order = np.random.default_rng(0).permutation(16).astype(np.int32)
for dtype in (np.float16, ml_dtypes.bfloat16):
    every = np.arange(2**16, dtype=np.uint16).view(dtype)
    exact, half_step = every.astype(np.float32), 2 ** (22 - ml_dtypes.finfo(dtype).nmant)
    middles = np.nan_to_num(np.concatenate([exact, exact / 2, exact * 1.5]), posinf=0, neginf=0).view(np.uint32)
    near = [(middles + np.uint32(step)).view(np.float32) for step in (0, 1, half_step - 1, half_step, half_step + 1)]
    for source, kind in ((every, np.float32), (np.concatenate([*near, np.float32([np.nan, np.inf] * 8)]), dtype)):
        actual, expected = np.empty(source.size, kind), source.astype(kind).reshape(-1, 16)[:, order].ravel()
        shuffle(for_writing(source), order, for_writing(actual))
        bits, is_nan = f"u{actual.itemsize}", np.isnan(expected)
        assert (actual.view(bits) == expected.view(bits))[~is_nan].all() and np.isnan(actual[is_nan]).all()
"""
    run_python(script, **cpu)


def test_a_read_only_install_compiles_without_a_cache(monkeypatch):
    from numba.core import caching

    from ascendviz.compiled.jit import kernel

    def refuse(_):
        raise PermissionError

    def double(number):
        return 2 * number

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    compiled = kernel(double)
    assert compiled(21) == 42 and compiled.stats.cache_path is None
