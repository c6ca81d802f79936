"""Time `ascendviz profile` on a generated table, and measure its memory: python benchmarks/profiles.py [ROWS]"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from ascendviz.profiles import EXAMPLE

# The example lacks most of a real table's 48 columns, which the reader must get through too.
TIMES = ("aicore_time(us)", "aiv_time(us)", "aic_mte1_ratio", "aic_scalar_ratio")
OTHERS = 25


def main(count: int) -> None:
    header, *rows = csv.reader(EXAMPLE.read_text("utf-8").splitlines())
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "kernel_details.csv")
        with table.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*header, "Start Time(us)", *TIMES, *(f"counter_{n}" for n in range(OTHERS))])
            for number, row in zip(range(count), cycle(rows)):
                writer.writerow([*row, f"{1764246877073569 + number}.640\t", *["0.125"] * (len(TIMES) + OTHERS)])
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "ascendviz", "profile", table], check=True, stdout=subprocess.DEVNULL)
        seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{count:,} rows, {table.stat().st_size / 1e6:.0f} MB: {seconds:.1f} s, "
            f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1e3:.0f} MB of memory"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
