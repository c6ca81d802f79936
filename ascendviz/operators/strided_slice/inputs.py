"""The checks on a case's tensors that come before its masks are read."""

from ascendviz.core.arithmetic import INT32_MAX, INT64_MAX
from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.request import (
    LISTS,
    Request,
    check_bounds_pair_up,
    check_masks,
    check_strides_have_bounds,
)

AI_CORE_DTYPES = (
    *("float32", "float16", "bfloat16", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("bool", "hifloat8", "float8_e5m2", "float8_e4m3fn", "complex32", "complex64"),
)
DTYPES = (*AI_CORE_DTYPES, "float64")  # float64 runs on the AI CPU
LIST_DTYPES = {"int32": INT32_MAX, "int64": INT64_MAX}
MAX_RANK = 8
SLOTS = 25  # of CANN's shapes and lists


def read_request(case: Case, *, is_inference: bool = False) -> Request:
    """Check the tensors and the masks. Unknown strides come back as no entries.

    Shape inference takes an empty begin or end for an unknown one, so it does not compare their lengths.
    """
    _check_x(case.inputs["x"])
    begin, end, strides = (_values(name, case) for name in LISTS)
    begins, ends = (_length(case.inputs[name]) for name in ("begin", "end"))
    if begins is not None and ends is not None and not (is_inference and 0 in (begins, ends)):
        check_bounds_pair_up(begins, ends)
    check_masks(case.attrs)
    if bounds := begins or ends:
        check_strides_have_bounds(bounds, len(strides or ()))
    request = Request(begin or None, end or None, strides or (), case.attrs)
    if case.api == "aclnn":
        _check_aclnn(case, request)
    return request


def check_slots(name: str, length: int, *, field: str | None = None) -> None:
    if length > SLOTS:
        message = Text(
            f"{name} has length {length}; CANN's shapes and lists have {SLOTS} slots, and longer ones overrun them.",
            f"{name} 的长度为 {length}；CANN 的形状和列表只有 {SLOTS} 个位置，更长会越界。",
        )
        raise CaseError(field or name, message)


def check_no_zero_stride(strides: tuple[int, ...]) -> None:
    if 0 in strides:
        place = strides.index(0)
        message = Text(
            f"strides[{place}] is 0; CANN rejects that even on a '...' or None entry, where TensorFlow ignores it. "
            "Use 1.",
            f"strides[{place}] 为 0；即使该项是 '...' 或 None，CANN 也会拒绝（TensorFlow 会忽略）。请改为 1。",
        )
        raise CaseError("strides", message)


def _check_x(x: Tensor) -> None:
    one_of("x", x.dtype, DTYPES, subject="x.dtype")
    check_slots("x.shape", len(x.shape), field="x")
    if x.shape != (UNKNOWN_RANK,) and not all(UNKNOWN_DIM <= size <= INT64_MAX for size in x.shape):
        rule = Text("sizes from 0 to 2⁶³ − 1, or -1 for an unknown one", " 0 到 2⁶³ − 1 的大小，未知时写 -1")
        raise must_be("x", list(x.shape), rule, subject="x.shape")


def _length(tensor: Tensor) -> int | None:
    return tensor.shape[0] if tensor.is_known else None


def _values(name: str, case: Case) -> tuple[int, ...] | None:
    tensor, dtype = case.inputs[name], case.inputs["begin"].dtype
    one_of(name, tensor.dtype, LIST_DTYPES, subject=f"{name}.dtype")
    if tensor.dtype != dtype:
        raise must_be(
            name, tensor.dtype, Text(f"{dtype}, like begin's", f" {dtype}，与 begin 一致"), subject=f"{name}.dtype"
        )
    if len(tensor.shape) != 1 or tensor.shape[0] < UNKNOWN_RANK:
        raise must_be(name, list(tensor.shape), Text("1-D, such as [3]", "一维，例如 [3]"), subject=f"{name}.shape")
    check_slots(name, tensor.shape[0])
    most = LIST_DTYPES[dtype]
    for place, value in enumerate(tensor.value or ()):
        if type(value) is not int or not -most - 1 <= value <= most:
            rule = Text(f"a whole number that fits {dtype}", f" {dtype} 范围内的整数")
            raise must_be(name, value, rule, subject=f"{name}[{place}]")
    return () if tensor.shape == (0,) else tensor.value


def _check_aclnn(case: Case, request: Request) -> None:
    if len(shape := case.inputs["x"].shape) > MAX_RANK:
        message = Text(
            f"x has rank {len(shape)}; aclnn takes at most {MAX_RANK}. A graph (api='graph') takes more if they fuse.",
            f"x 有 {len(shape)} 维；aclnn 最多支持 {MAX_RANK} 维。图模式（api='graph'）在可以合轴时支持更多维。",
        )
        raise CaseError("x", message)
    for name in LISTS:
        if case.inputs[name].value is None and case.inputs[name].shape != (0,):
            message = Text(
                f"{name} has no values; aclnn needs them on the host.", f"{name} 没有值；aclnn 需要在 host 侧给出。"
            )
            raise CaseError(name, message)
    begins, ends, steps = (case.inputs[name].size for name in LISTS)
    check_bounds_pair_up(begins, ends)
    if steps != begins:
        message = Text(
            f"strides has length {steps}, but begin and end have length {begins}; aclnn needs all three the same.",
            f"strides 的长度为 {steps}，而 begin 和 end 的长度为 {begins}；aclnn 要求三者等长。",
        )
        raise CaseError("strides", message)
    for entry in request.entries():
        if entry.takes_axis:
            continue
        if entry.stride == 0:
            check_no_zero_stride(request.strides)
        if "shrink_axis_mask" in entry.bits and entry.stride < 0:
            rule = Text(
                f"positive: aclnn demands that under any shrink bit, even on the entry {entry.text}",
                f"正数：只要置了 shrink 位，aclnn 就有此要求，即使该项是 {entry.text}",
            )
            raise must_be("strides", entry.stride, rule, subject=f"strides[{entry.number}]")
