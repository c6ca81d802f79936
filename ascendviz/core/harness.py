"""What a test table says about a case besides the call itself. None of it changes the plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Stored(NamedTuple):
    """How a tensor lies in a dump, where that is not how the case describes it."""

    shape: tuple[int, ...]
    dtype: str
    format: str
    logical_format: str


class Tolerance(NamedTuple):
    """For `close`, and `rtol` for `cosine` too; None takes the usual figure. `ptol` is the share that may fail."""

    rtol: float | None = None
    ptol: float | None = None
    atol: float | None = None


@dataclass(frozen=True)
class Harness:
    """Each mapping is by tensor name."""

    ranges: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # low, high, then values that must appear
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    stored: Mapping[str, Stored] = field(default_factory=dict)
    files: Mapping[str, Path] = field(default_factory=dict)  # of inputs and of golden outputs
    dump_prefix: str | None = None
    tensors: tuple[str, ...] = ()  # in the row's order, which numbers the dumps; an aclnn row has its outputs here too
