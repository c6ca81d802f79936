"""Race av.ops against PyTorch, TensorFlow and NumPy, and print the tables of docs/speed.md.

pip install ".[bench]" && python benchmarks/kernels.py
"""

import argparse
import platform
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from kernel_races import Entry, Race, entries, plain_pass, tf, torch

from ascendviz.compiled.threads import thread_count

HEADLINE_OPS = ("MaxPoolGradWithArgmax", "MaxPoolGrad", "BNTrainingReduce")
START, END = "<!-- kernels.py: start -->", "<!-- kernels.py: end -->"
HOPELESS = 2  # a peer's route that takes this many times as long as another's, twice, is not timed further
PAUSE = 0.01  # seconds for the last contestant's threads to stop spinning


@dataclass(frozen=True)
class Result:
    entry: Entry
    ours: float
    plain: float
    peers: dict[str, float]

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def speedup(self) -> float:
        return self.peers[self.fastest_peer] / self.ours


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    time.sleep(PAUSE)
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def agree(ours: np.ndarray, theirs: np.ndarray, tolerance: float) -> bool:
    if tolerance:
        return bool(np.abs(ours - theirs).max() <= tolerance * np.abs(ours).max())
    bits = f"u{ours.itemsize}"
    return ours.dtype == theirs.dtype and np.array_equal(ours.view(bits), theirs.view(bits))


def first_times(race: Race, outputs: list[np.ndarray]) -> dict[str, float]:
    """Run each peer once, check its result, and leave out the routes that it does not have."""
    times = {}
    for name, route in race.peers.items():
        try:
            times[name], result = timed(route.call)
        except tf.errors.OpError:  # TensorFlow lacks most NCHW kernels on the CPU
            continue
        if not all(agree(*pair, race.tolerance) for pair in zip(outputs, route.read(result), strict=True)):
            sys.exit(f"{name} disagrees with av.ops")
    return times


def measure(entry: Entry, rounds: int) -> Result:
    """Let the contestants take turns, and keep the best time of each."""
    race = entry.prepare()
    outputs = race.ours()
    peers, ours, plain = first_times(race, outputs), [], []
    for number in range(rounds):
        ours.append(timed(race.ours)[0])
        plain.append(timed(partial(plain_pass, race.reads, outputs))[0])
        for name, best in peers.items():
            if number == 0 or best < HOPELESS * min(peers.values()):
                peers[name] = min(best, timed(race.peers[name].call)[0])
    return Result(entry, min(ours), min(plain), peers)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {thread_count(sys.maxsize)} threads, {platform.system()}; "
        f"NumPy {np.__version__}, numba {version('numba')}, PyTorch {torch.__version__}, TensorFlow {tf.__version__}."
    )


def table(header: list[str], alignment: str, rows: list[list[str]]) -> str:
    rule = ["--:" if side == ">" else "---" for side in alignment]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def summary_row(name: str, results: list[Result]) -> list[str]:
    speedups = [result.speedup for result in results]
    passes = geometric_mean(result.ours / result.plain for result in results)
    return [name, str(len(results)), f"{geometric_mean(speedups):.1f}×", f"{min(speedups):.1f}×", f"{passes:.1f}"]


def case_row(result: Result) -> list[str]:
    entry, peer = result.entry, result.fastest_peer
    cells = [entry.name, f"{entry.layout} {'×'.join(map(str, entry.shape))}".strip(), entry.dtype]
    cells += [f"{result.ours * 1e3:.1f}", peer, f"{result.peers[peer] * 1e3:.1f}", f"{result.speedup:.1f}×"]
    cells += [f"{result.ours / result.plain:.1f}"]
    return cells + ([f"{result.peers['NumPy'] / result.ours:.1f}×"] if "NumPy" in result.peers else [])


def report(results: list[Result], *, in_chinese: bool = False) -> str:
    def say(english: str, chinese: str) -> list[str]:
        return (chinese if in_chinese else english).split("|")

    by_op: dict[str, list[Result]] = {}
    for result in results:
        by_op.setdefault(result.entry.op, []).append(result)
    rows = [summary_row(op, group) for op, group in by_op.items()]
    if headline := [result for result in results if result.entry.op in HEADLINE_OPS]:
        rows.insert(0, summary_row(*say("**Both gradients and the reduction**", "**两个梯度算子与归约**"), headline))
    header = say("Operator|Cases|Mean speed-up|Least speed-up|Passes", "算子|用例数|平均加速比|最小加速比|遍数")
    parts = [machine(), table(header, "<>>>>", rows)]
    header = say(
        "Case|x|dtype|av.ops, ms|Fastest peer|Peer, ms|Speed-up|Passes|Over NumPy",
        "用例|x|数据类型|av.ops（毫秒）|最快的对照|对照（毫秒）|加速比|遍数|相对 NumPy",
    )
    for op, group in by_op.items():
        rows = [case_row(result) for result in group]
        parts += [f"### {op}", table(header[: len(rows[0])], "<<<><>>>>"[: len(rows[0])], rows)]
    return "\n\n".join(parts)


def update_docs(results: list[Result]) -> None:
    for name, in_chinese in (("speed.md", False), ("speed.zh.md", True)):
        page = Path(__file__).parent.parent / "docs" / name
        text = page.read_text(encoding="utf-8")
        before, after = text[: text.index(START)], text[text.index(END) :]
        page.write_text(f"{before}{START}\n\n{report(results, in_chinese=in_chinese)}\n\n{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression, such as 'MaxPoolGrad .*NCHW float16'")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each contestant takes")
    parser.add_argument("--full", action="store_true", help="run every layer in every dtype")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md and docs/speed.zh.md")
    options = parser.parse_args()
    results = []
    for entry in entries(is_full=options.full):
        if re.search(options.only, label := f"{entry.op} {entry.name} {entry.layout} {entry.dtype}"):
            results.append(result := measure(entry, options.rounds))
            times = {"av.ops": result.ours, "plain pass": result.plain} | result.peers
            print(f"{label}:", ", ".join(f"{name} {t * 1e3:.1f} ms" for name, t in times.items()), file=sys.stderr)
    print(report(results))
    if options.write:
        update_docs(results)


if __name__ == "__main__":
    main()
