"""Cases with independent answers.

`tiling/` holds the answers of CANN's own host tiling code, run on a CPU. `values/` holds results from
TensorFlow 2.22 (pooling, slicing) and PyTorch 2.13 (sums). Each line is a case plus `expect`.
"""

import gzip
import json
from functools import cache
from pathlib import Path


def names(kind):
    return sorted(path.name.removesuffix(".jsonl.gz") for path in (Path(__file__).parent / kind).glob("*.jsonl.gz"))


@cache
def load(kind, folder="*"):
    """Return the vectors of one kind, "tiling" or "values", for one operator or for all."""
    paths = sorted((Path(__file__).parent / kind).glob(f"{folder}.jsonl.gz"))
    return [json.loads(line) for path in paths for line in gzip.decompress(path.read_bytes()).splitlines()]
