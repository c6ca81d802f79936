"""What a plan writes down about itself: its template, decisions, buffers and findings."""

from dataclasses import dataclass
from typing import Literal

from ascendviz.core.text import Text


@dataclass(frozen=True)
class Phase:
    """A stretch of a kernel's life, for templates that are more, or other, than load, compute and store."""

    name: Text
    detail: Text
    cores: range | frozenset[int]  # those that work in it
    barrier_after: bool = False


@dataclass(frozen=True)
class Template:
    """One of an operator's kernels."""

    name: str
    keys: tuple[int, ...]  # every tiling key that it can get
    when: Text  # the rule that picks it, in general terms
    idea: Text
    no_pipeline: Text | None = None  # why it has no load, compute and store lanes, if it has none
    only_copies: bool = False  # tiles go into UB and out again untouched


@dataclass(frozen=True)
class Decision:
    """One step of the tiling: a question, the formula with this case's numbers in it, and what followed."""

    stage: Literal["shape", "template", "tile", "cores"]
    question: Text
    working: Text | str  # "2·C = 2·64 = 128 > L = 64"; a line break between formulas
    outcome: Text
    answer: bool | None = None  # for a yes-or-no question
    rules_out: tuple[str, ...] = ()  # together, a plan's decisions rule out every other template once
    otherwise: tuple[str, ...] = ()  # the templates that the other answer leads to, where this one rules out none


@dataclass(frozen=True)
class KeyField:
    """One term of the tiling key; a plan's terms add up to its key."""

    name: str
    adds: int
    meaning: Text  # of this value


@dataclass(frozen=True)
class Buffer:
    """An allocation in each core's UB."""

    name: str
    bytes: int  # of one copy
    copies: int
    holds: Text
    data_bytes: int | None = None  # that the largest tile fills with data, the rest being padding; None: scratch
    stage: Text | None = None  # buffers of different stages take turns in the same memory
    name_zh: str = ""  # for Chinese pictures; a buffer named after its tensor needs none

    @property
    def title(self) -> Text:
        return Text(self.name, self.name_zh or self.name)


@dataclass(frozen=True)
class Quirk:
    """Something surprising in CANN's own code."""

    name: str  # stable and snake_case
    description: Text
    evidence: Literal["measured", "read"]  # seen by running CANN's code on a CPU, or only by reading it


@dataclass(frozen=True)
class Finding:
    """Something worth knowing about this very case."""

    kind: Literal["chip", "idle_cores", "imbalance", "halo", "padding", "quirk"]
    message: Text
    evidence: Literal["exact", "measured", "read"] = "exact"
    quirk: str | None = None

    @classmethod
    def of(cls, quirk: Quirk, message: Text) -> "Finding":
        """Report that this case hits `quirk`; `message` has its numbers."""
        return cls("quirk", message, quirk.evidence, quirk.name)

    @property
    def label(self) -> Text:
        return _LABELS[self.evidence if self.kind == "quirk" else self.kind]

    def __str__(self) -> str:
        return f"[{self.label}] {self.message}"

    def __repr__(self) -> str:
        return f"<Finding {self}>"


_LABELS = {
    "chip": Text("other chip", "其他芯片"),
    "idle_cores": Text("idle cores", "空闲核"),
    "imbalance": Text("imbalance", "负载不均"),
    "halo": Text("halo re-reads", "重叠区重复读取"),
    "padding": Text("padding waste", "填充浪费"),
    "measured": Text("upstream quirk, measured", "上游特殊行为，实测"),
    "read": Text("upstream quirk, read in the source", "上游特殊行为，仅读源码"),
}
