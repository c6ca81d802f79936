"""Rules that several frameworks have."""

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError, missing, must_be, one_of
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.table import Member

_NOT_EMPTY = Text(
    "a shape with no 0, as CANN's tiling of {op} refuses an empty tensor",
    "不含 0 的形状，CANN 中 {op} 的切分不接受空张量",
)


def required_input(case: Case, name: str) -> Tensor:
    if name not in case.inputs:
        raise missing(case.op, name)
    return case.inputs[name]


def check_attributes(member: Member, case: Case) -> None:
    for name in member.attrs:
        if name not in case.attrs:
            raise missing(case.op, name)
        if name in member.choices:
            one_of(name, case.attrs[name], member.choices[name])


def bad_shape(case: Case, name: str, rule: Text) -> CaseError:
    return must_be(name, list(case.inputs[name].shape), rule, subject=f"{name}.shape")


def empty_input(case: Case, name: str) -> CaseError:
    return bad_shape(case, name, _NOT_EMPTY.format(op=case.op))


def no_tile_fits(name: str, ub_bytes: int, shortest: int, cost: int, extra_bytes: int) -> CaseError:
    """`shortest` counts elements, and `cost` is the bytes of UB that each takes."""
    message = Text(
        "No tile of {name} fits in {ub_bytes} B of UB. The shortest has {shortest} elements of {cost} B each, and "
        "{extra} B are kept back, so ub_bytes must be at least {least}.",
        "{ub_bytes} B 的 UB 放不下 {name} 的任何分块。最短的分块有 {shortest} 个元素，每个占 {cost} B，"
        "另需预留 {extra} B，因此 ub_bytes 至少应为 {least}。",
    )
    facts = {"shortest": shortest, "cost": cost, "extra": extra_bytes, "least": extra_bytes + shortest * cost}
    return CaseError(name, message.format(name=name, ub_bytes=ub_bytes, **facts))
