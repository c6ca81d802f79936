"""What a plan writes down about itself: its template, key, buffers and findings."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ascendviz.core.text import Text, accept_strings
from ascendviz.core.tiles import Tile

if TYPE_CHECKING:
    from ascendviz.core.plan import Plan


@dataclass(frozen=True)
class Phase:
    """A stretch of a kernel's life, for templates that are more, or other, than load, compute and store."""

    name: Text
    detail: Text
    cores: range | frozenset[int]  # those that work in it
    barrier_after: bool = False
    kind: Literal["setup", "tiles", "merge"] = "tiles"  # it prepares for the tiles, sweeps them, or joins their results
    output: str | None = None  # the only one that it works on, if the outputs take turns


@dataclass(frozen=True)
class Stage:
    """One lane of a pipeline: a queue of the core, through which each tile passes."""

    name: Text
    kind: Literal["load", "move", "compute", "multiply", "store"]  # which of the model's costs applies
    size: Callable[[Tile], int] | None = None  # a tile's bytes here, where they are not those that it loads or stores


class Job(NamedTuple):
    """One instruction of a loop inside a tile."""

    stage: int  # its place in the pipeline
    size: int  # bytes; for the Cube, products of two 16 × 16 fractals
    points: int = 0  # of the grid's space, that it completes


@dataclass(frozen=True)
class InnerLoop:
    """The loop inside each tile, for a kernel whose stages overlap there and not only between tiles."""

    jobs: Callable[["Plan", Tile], Iterator[Job]]  # in the order of the program
    memories: tuple[str, ...]  # between each stage and the next
    costs: Mapping[str, float] = field(default_factory=dict, hash=False)  # where they are not the model's usual ones
    basis: Text | None = None  # where those costs come from


@dataclass(frozen=True)
class Pipeline:
    """The stages that a kernel's tiles go through, in order, with a buffer between each and the next."""

    stages: tuple[Stage, ...]
    is_in_place: bool = False  # a tile stays in one buffer from its load to its store
    loop: InnerLoop | None = None


LOAD = Stage(Text("load · MTE2", "搬入 · MTE2"), "load")
COMPUTE = Stage(Text("compute · Vector", "计算 · Vector"), "compute")
STORE = Stage(Text("store · MTE3", "搬出 · MTE3"), "store")
VECTOR_PIPELINE = Pipeline((LOAD, COMPUTE, STORE))
COPY_PIPELINE = Pipeline((LOAD, STORE), is_in_place=True)


@dataclass(frozen=True)
class Template:
    """One of an operator's kernels."""

    name: str
    keys: tuple[int, ...]  # every tiling key that it can get
    when: Text  # the rule that picks it, in general terms
    idea: Text
    pipeline: Pipeline | Text = VECTOR_PIPELINE  # or why it has none
    unit: Literal["vector", "cube"] = "vector"  # the cores that blockDim counts
    is_faulty: bool = False  # it stands for a fault of a user's own tiling

    def __post_init__(self) -> None:
        accept_strings(self, "when", "idea")


_KEY_FIELDS_IN_CHINESE = {
    "graph": "计算图",
    "index width": "索引位宽",
    "layout": "布局",
    "range check": "范围检查",
    "tail block": "尾块",
    "tail core": "尾核",
    "template": "模板",
}


@dataclass(frozen=True)
class KeyField:
    """One term of the tiling key; a plan's terms add up to its key."""

    name: str
    adds: int
    meaning: Text  # of this value

    @property
    def label(self) -> Text:
        """The name as a reader sees it. One from CANN's code is the same in both languages."""
        return Text(self.name, _KEY_FIELDS_IN_CHINESE.get(self.name, self.name))


@dataclass(frozen=True)
class Buffer:
    """An allocation in one of each core's memories."""

    name: str
    bytes: int  # of one copy
    copies: int = 1
    holds: Text = field(default=Text("", ""))
    data_bytes: int | None = None  # that the largest tile fills with data, the rest being padding; None: scratch
    stage: Text | None = None  # buffers of different stages take turns in the same memory
    name_zh: str = ""  # for Chinese pictures; a buffer named after its tensor needs none
    memory: str = "UB"  # one of `Platform.memories`
    stride: int | None = None  # from one copy's start to the next, if other buffers or a gap lie between them
    operand: str | None = None  # buffers through which one operand passes are drawn in one colour
    copy_of: str | None = None  # where copies lie apart in memory, each is listed alone, with their common name here

    def __post_init__(self) -> None:
        accept_strings(self, "holds")

    @property
    def title(self) -> Text:
        return Text(self.name, self.name_zh or self.name)


class Candidate(NamedTuple):
    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    """The candidates that a search weighed, by two measures."""

    title: Text
    x_name: Text  # drawn on a logarithmic scale, so its values are positive
    y_name: Text
    candidates: tuple[Candidate, ...]
    leaders: tuple[Candidate, ...]  # those that led in turn; the last is the winner
    caption: Text
    x_limit: tuple[float, Text] | None = None  # a value that matters to the choice, and its name
    y_limit: tuple[float, Text] | None = None


@dataclass(frozen=True)
class Quirk:
    """Something surprising in CANN's own code."""

    name: str  # stable and snake_case
    description: Text
    evidence: Literal["measured", "read"]  # seen by running CANN's code on a CPU, or only by reading it


@dataclass(frozen=True)
class Finding:
    """Something worth knowing about this very case."""

    kind: Literal["chip", "idle_cores", "imbalance", "advice", "halo", "padding", "traffic", "note", "fault", "quirk"]
    message: Text
    evidence: Literal["exact", "measured", "read"] = "exact"
    quirk: str | None = None

    @classmethod
    def of(cls, quirk: Quirk, message: Text, /, **facts: Any) -> "Finding":
        """Report that this case hits `quirk`. The `facts`, if any, are filled into the message."""
        return cls("quirk", message.format(**facts) if facts else message, quirk.evidence, quirk.name)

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
    "advice": Text("what to change", "如何调整"),
    "halo": Text("halo re-reads", "重叠区重复读取"),
    "padding": Text("padding waste", "填充浪费"),
    "traffic": Text("data moved", "数据搬运"),
    "note": Text("note", "说明"),
    "fault": Text("fault", "错误"),
    "measured": Text("upstream quirk, measured", "上游特殊行为，实测"),
    "read": Text("upstream quirk, read in the source", "上游特殊行为，仅读源码"),
}
