"""Time plans, views and sweeps over the tiling vectors: `python -m benchmarks.plans`."""

import os
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import ascendviz as av
from ascendviz.operators.registry import lookup
from ascendviz.operators.viewing import views_of
from tests.vectors import load

DRAWN = 20  # cases of each row whose views are timed
# A framework's row has the vectors of all its operators, and the sweep of one.
SWEEPS: dict[str, dict[str, Any]] = {
    "MaxPoolGradWithArgmax": {"x": (8, 56, range(3, 103), range(1, 101)), "ksize": 3, "strides": 2},
    "MaxPoolGrad": {"x": (2, 8, range(3, 103), range(3, 103)), "ksize": 3, "strides": 2, "data_format": "NCHW"},
    "StridedSlice": {"x": (range(1, 1001, 10), range(1, 301, 3)), "index": "[:, ::2]"},
    "BNTrainingReduce": {"x": (range(1, 101), range(1, 101), 56, 56)},
    "MaxPoolGradWithArgmaxV3": {"x": (8, range(1, 101), range(3, 103), 56), "ksize": 3, "strides": 2, "pads": 1},
    "RmsNorm": {"x": (range(1, 101), range(128, 12801, 128))},
    "SwiGlu": {"x": (range(1, 101), range(256, 25601, 256))},
    "SoftmaxV2": {"x": (range(1, 101), range(256, 25601, 256))},
    "Gelu": {"x": (range(1, 101), range(128, 12801, 128))},
    "Mul": {"x1": (range(1, 101), range(1, 101), 128), "x2": (128,)},
    "ReduceSum": {"x": (range(1, 101), range(128, 12801, 128)), "axes": (1,)},
    "MatMulV3": {"m": range(16, 1601, 16), "k": 4096, "n": range(128, 12801, 128), "transpose_x2": True},
}


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def save(case: av.Case, view: str, path: Path) -> None:
    av.show(case, view).save(path)


def sweep_and_draw(op: str) -> av.View:
    return av.sweep(op, **SWEEPS[op]).view


def main() -> None:
    os.environ["TQDM_DISABLE"] = "1"
    print("| Operator | Plan, median | Plan, peak memory | View, median | View, slowest | Largest SVG | Sweep |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for op in SWEEPS:
        operator = lookup(op)
        known = load("tiling", operator.framework or operator.folder)
        vectors = [vector for vector in known if "error" not in vector["expect"]]
        cases = [av.Case.from_dict(vector) for vector in vectors]
        plans = [seconds(partial(av.plan, case)) for case in cases]
        memory = max(peak_bytes(partial(av.plan, case)) for case in cases)
        views, sizes = [], []
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "view.svg")
            for case in cases[:: len(cases) // DRAWN][:DRAWN]:
                for view in views_of(lookup(case.op)):
                    views.append(seconds(partial(save, case, view, path)))
                    sizes.append(path.stat().st_size)
        sweep = seconds(partial(sweep_and_draw, op))
        print(
            f"| {operator.framework or op} | {1000 * median(plans):.2f} ms | {memory / 1000:.0f} kB "
            f"| {1000 * median(views):.0f} ms | {1000 * max(views):.0f} ms "
            f"| {max(sizes) / 1000:.0f} kB | {sweep:.1f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main()
