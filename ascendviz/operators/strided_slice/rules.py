"""From a request to one range on each axis of x, and to the shape of y."""

from collections.abc import Iterator
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box, corner, point
from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.errors import CaseError, must_be, warn
from ascendviz.core.ports import check_outputs
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.ascend950.quirks import UNKNOWN_RANK_AS_VECTOR
from ascendviz.operators.strided_slice.inputs import check_no_zero_stride, check_slots, read_request
from ascendviz.operators.strided_slice.request import Entry, Request, expression


class Pairing(NamedTuple):
    """An entry with an axis of x that it takes. None entries have no axis, and unmentioned axes no entry."""

    entry: Entry | None
    axis: int | None

    @property
    def makes_axis(self) -> bool:
        return self.entry is None or self.entry.kind != "integer"


class Selection(NamedTuple):
    """What a request selects: `y = x[np.ix_(*ranges)].reshape(shape)`."""

    request: Request
    entries: tuple[Entry, ...]
    pairings: tuple[Pairing, ...]  # from left to right
    sizes: tuple[int, ...]  # x's shape
    ranges: tuple[range, ...]  # for each axis of x, in y's order; a stop of -1 means "through index 0"
    shape: tuple[int, ...]  # y's

    def picks(self, box: Box) -> list[range]:
        """Return the indices on each axis of x that a box of y copies, in y's order."""
        spans = iter(box)
        places = [(pairing.axis, next(spans) if pairing.makes_axis else range(1)) for pairing in self.pairings]
        return [self.ranges[axis][span.start : span.stop] for axis, span in places if axis is not None]

    def sources(self, box: Box, gap_axis: int | None = None) -> Box:
        """Return the box of x behind a box of y, lowest index first, with the gaps on `gap_axis` filled."""
        ends = [(*sorted((span[0], span[-1])), abs(span.step)) for span in self.picks(box)]
        return tuple(
            range(low, high + 1, 1 if axis == gap_axis or low == high else step)
            for axis, (low, high, step) in enumerate(ends)
        )

    def source(self, element: tuple[int, ...]) -> tuple[int, ...]:
        """Return the index in x of an element of y."""
        return corner(tuple(self.picks(point(element))))

    def targets(self, element: tuple[int, ...]) -> list[Box]:
        """Return the element of y that an element of x is copied to, if it is picked."""
        if not all(index in span for index, span in zip(element, self.ranges, strict=True)):
            return []
        axes = [pairing.axis for pairing in self.pairings if pairing.makes_axis]
        return [point([0 if axis is None else self.ranges[axis].index(element[axis]) for axis in axes])]

    @property
    def text(self) -> str:
        return expression(self.entries)

    @property
    def has_run_time_bounds(self) -> bool:
        return bool(self.entries) and (self.request.begin is None or self.request.end is None)

    @property
    def fetched(self) -> dict[int, Entry]:
        """The integer entries whose value is known only at run time, by axis. Their ranges stand at index 0."""
        if self.request.begin is not None:
            return {}
        return {axis: e for e, axis in self.pairings if e and axis is not None and e.kind == "integer"}


def validate(case: Case) -> Selection:
    """Apply every rule that holds for computing values."""
    selection = select(case)
    if selection.fetched:
        message = Text(
            "begin has no values, so the picked elements are unknown; give it a value. The tiling needs none.",
            "begin 没有值，无法确定取哪些元素；请给出 value。仅做切分时不需要。",
        )
        raise CaseError("begin", message)
    return selection


def select(case: Case) -> Selection:
    """Like `validate`, but integer entries may get their values at run time."""
    request, x = read_request(case), case.inputs["x"]
    _check_known(case)
    entries = request.entries()
    pairings = tuple(_pairings(entries, x.shape))
    ranges = tuple(_resolved(entry, axis, x.shape[axis]) for entry, axis in pairings if axis is not None)
    check_no_zero_stride(request.strides)
    shape = tuple(1 if p.axis is None else extent(ranges[p.axis]) for p in pairings if p.makes_axis)
    check_slots("y.shape", len(shape), field="new_axis_mask")
    _check_y(case, Tensor(shape, x.dtype), has_entries=bool(entries))
    return Selection(request, entries, pairings, x.shape, ranges, shape)


def infer(case: Case) -> dict[str, Tensor]:
    request, x = read_request(case, is_inference=True), case.inputs["x"]
    if not request.strides:
        return {"y": Tensor(x.shape if case.api == "aclnn" else (UNKNOWN_RANK,), x.dtype)}
    has_bounds = request.begin is not None and request.end is not None
    shape = []
    for pairing in _pairings(request.entries(), x.shape):
        entry, axis = pairing
        size = 1 if axis is None else _inferred_size(entry, axis, x.shape[axis], has_bounds)
        if pairing.makes_axis:
            shape.append(size)
    check_slots("y.shape", len(shape), field="new_axis_mask")
    if x.shape == (UNKNOWN_RANK,):
        warn(UNKNOWN_RANK_AS_VECTOR.description)
    return {"y": Tensor(tuple(shape), x.dtype)}


def limits(size: int, stride: int) -> tuple[int, int]:
    """Return the least and the greatest value that a bound is clamped to."""
    return (0, size) if stride > 0 else (-1, size - 1)


def wrapped(bound: int, size: int) -> int:
    return bound + size if bound < 0 else bound


def _pairings(entries: tuple[Entry, ...], shape: tuple[int, ...]) -> Iterator[Pairing]:
    rank, taken = len(shape), sum(entry.takes_axis for entry in entries)
    if taken > rank:
        message = Text(
            f"x{expression(entries)} indexes {taken} {'axis' if taken == 1 else 'axes'}, but x {list(shape)} has "
            f"{rank}; drop an entry, or make it None.",
            f"x{expression(entries)} 要索引 {taken} 个轴，而 x {list(shape)} 只有 {rank} 个；"
            "请删去多余的项，或改为 None。",
        )
        raise CaseError("begin", message + _unknown_rank_note(shape))
    axes = iter(range(rank))
    for entry in entries:
        if entry.kind == "ellipsis":
            yield from (Pairing(entry, next(axes)) for _ in range(rank - taken))
        else:
            yield Pairing(entry, next(axes) if entry.takes_axis else None)
    yield from (Pairing(None, axis) for axis in axes)


def _unknown_rank_note(shape: tuple[int, ...]) -> Text | str:
    return Text(" ", "") + UNKNOWN_RANK_AS_VECTOR.description if shape == (UNKNOWN_RANK,) else ""


def _inferred_size(entry: Entry | None, axis: int, size: int, has_bounds: bool) -> int:
    if entry is None or entry.kind == "ellipsis":
        return 0 if size == UNKNOWN_RANK else size
    if size == UNKNOWN_DIM:
        if entry.stride == 0:
            _check_stride(entry)
        return UNKNOWN_DIM
    _check_stride(entry)
    if has_bounds:
        return extent(_resolved(entry, axis, size))
    if entry.uses("begin") or entry.uses("end"):
        return UNKNOWN_DIM
    return max(0, ceil_div(size, abs(entry.stride)))


def _resolved(entry: Entry | None, axis: int, size: int) -> range:
    if entry is None or entry.kind == "ellipsis":
        return range(size)
    _check_stride(entry)
    if entry.kind == "integer":
        index = _index(entry, axis, size)
        return range(index, index + 1)
    for name, bound in (("begin", entry.begin), ("end", entry.end)):
        if bound is None and entry.uses(name):
            message = Text(
                f"{name} has no values, but the range in entry {entry.number} needs one; give them, or set bit "
                f"{entry.number} of {name}_mask.",
                f"{name} 没有值，但第 {entry.number} 项的区间需要它；"
                f"请给出值，或将 {name}_mask 的第 {entry.number} 位置 1。",
            )
            raise CaseError(name, message)
    start, stop = (entry.begin if entry.uses("begin") else None), (entry.end if entry.uses("end") else None)
    return range(*slice(start, stop, entry.stride).indices(max(size, 0)))


def _index(entry: Entry, axis: int, size: int) -> int:
    index = wrapped(entry.begin or 0, size)
    if 0 <= index < size:
        return index
    advice = Text(f"Use {-size} to {size - 1}.", f"请使用 {-size} 到 {size - 1}。")
    message = Text(
        f"begin[{entry.number}] is {entry.text}, outside axis {axis} of x, which has size {size}; an integer entry "
        "is never clamped. ",
        f"begin[{entry.number}] 为 {entry.text}，超出了 x 的轴 {axis}（大小为 {size}）；整数项不会被截断到边界。",
    )
    message += advice if size > 0 else Text("Use a range.", "请改用区间。") + _unknown_rank_note((size,))
    raise CaseError("begin", message)


def _check_stride(entry: Entry) -> None:
    subject = f"strides[{entry.number}]"
    if entry.kind == "integer" and entry.stride <= 0:
        rule = Text(
            "positive, as shrink_axis_mask makes this entry an integer", "正数，因为 shrink_axis_mask 使该项成为整数"
        )
        raise must_be("strides", entry.stride, rule, subject=subject)
    if entry.stride == 0:
        raise must_be("strides", 0, Text("a positive or a negative step", "正的或负的步长"), subject=subject)


def _check_known(case: Case) -> None:
    x, strides = case.inputs["x"], case.inputs["strides"]
    if not x.is_known:
        rule = Text("fully known here; only av.infer takes unknown sizes", "完全已知的形状；只有 av.infer 接受未知大小")
        raise must_be("x", list(x.shape), rule, subject="x.shape")
    if strides.value is None and strides.shape != (0,):
        message = Text(
            "strides has no values; give them. Only av.infer does without.",
            "strides 没有值；请给出。只有 av.infer 可以不给。",
        )
        raise CaseError("strides", message)


def _check_y(case: Case, y: Tensor, *, has_entries: bool) -> None:
    given = case.outputs.get("y")
    if given is not None and given.dtype == y.dtype:
        if case.api == "aclnn" and given.is_known and given.size == y.size == 1:
            return
        if case.api == "graph" and not has_entries and given.shape == (UNKNOWN_RANK,):
            return
    check_outputs(case, {"y": y})
