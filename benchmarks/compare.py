"""Time av.compare on dumps of 100 MB and 1 GB, and print the table of docs/debugging.md. Linux only.

python benchmarks/compare.py [--megabytes 100 1000]
"""

import argparse
import multiprocessing
import re
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

import ascendviz as av

IMAGE = (112, 112, 64)
IMAGE_BYTES = 4 * 112 * 112 * 64
SITUATIONS = ("all right", "one tile wrong", "every tile wrong", "all right, golden file")


def case_of(megabytes: int) -> av.Case:
    images = -(-megabytes * 10**6 // IMAGE_BYTES)
    return av.case("MaxPoolGradWithArgmax", x=(images, *IMAGE), ksize=3, strides=2, padding="SAME", name="stem")


def write_dumps(megabytes: int, folder: Path) -> None:
    case = case_of(megabytes)
    av.dump(case, folder, max_bytes=2**40)
    y, plan = np.fromfile(folder / "stem_golden_0.bin", np.float32).reshape(-1, *IMAGE), av.plan(case)
    y[plan.owner(-1).writes[0].index] += 1
    y.tofile(folder / "one tile wrong.bin")
    y += 1
    y.tofile(folder / "every tile wrong.bin")


def own_memory() -> int:
    """Return the resident bytes that belong to no file: the dumps are mapped, and so are left out."""
    return 1024 * int(re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def measure(megabytes: int, folder: Path, situation: str) -> tuple[float, float, int]:
    """Return the seconds and CPU seconds of a second call, and the peak memory of the process over both calls."""
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.005):
            peak = max(peak, own_memory())

    golden = folder / "stem_golden_0.bin"
    actual = folder / f"{situation}.bin" if "wrong" in situation else golden
    reference = {"golden": golden} if "golden" in situation else {"inputs": folder}
    threading.Thread(target=watch, daemon=True).start()
    for _ in range(2):  # the first may wait for the compiler
        start, cpu_start = time.perf_counter(), time.process_time()
        assert av.compare(case_of(megabytes), actual, **reference).passed == ("wrong" not in situation)
    done.set()
    return time.perf_counter() - start, time.process_time() - cpu_start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100, 1000])
    print("| Dump | Situation | Time | CPU time | Peak memory |\n|---|---|--:|--:|--:|")
    for megabytes in parser.parse_args().megabytes:
        fresh_processes = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
        with tempfile.TemporaryDirectory() as folder, fresh_processes as pool:
            pool.apply(write_dumps, (megabytes, Path(folder)))
            for situation in SITUATIONS:
                seconds, cpu, peak = pool.apply(measure, (megabytes, Path(folder), situation))
                print(
                    f"| {megabytes} MB | {situation} | {seconds:.1f} s | {cpu:.1f} s | {peak / 1e6:.0f} MB |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
