"""Who stretches the small inputs: the copy engine on their way into UB, or the vector unit once they are there."""

from ascendviz.core.arithmetic import BLOCK_BYTES
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.trace import Trace
from ascendviz.operators.broadcast.ascend950 import words
from ascendviz.operators.broadcast.fusion import Fused
from ascendviz.operators.broadcast.graphs import NARROW_DTYPES, loaded_inputs
from ascendviz.operators.frameworks.table import Member

LONG_ROW_BYTES = 4096  # half of the copy engine's cache


def stretches_in_ub(member: Member, case: Case, fused: Fused, trace: Trace) -> bool:
    """A row is the last fused axis."""
    if member.own.get("nddma_only"):
        trace.note(words.NDDMA_ONLY, op=member.name)
        return False
    row = fused.dims[-1]
    sizes = _repeated_rows(member, case, fused)
    if trace.ask(words.HAS_LONG_ROW, has_long_row(member, case, fused), row=row, sizes=sizes):
        return True
    name = next(name for name in member.inputs if fused.stretches(name))
    dtype = case.inputs[name].dtype
    return trace.ask(words.IS_NARROW, suits_registers(dtype, row), name=name, dtype=dtype, row=row)


def _repeated_rows(member: Member, case: Case, fused: Fused) -> dict[str, int]:
    """Return the loaded inputs that have the row and lack an earlier axis, each with the bytes of an element."""
    names = (name for name in loaded_inputs(member) if name not in fused.stretched[-1] and fused.stretches(name))
    return {name: ELEMENT_BYTES[case.inputs[name].dtype] for name in names}


def has_long_row(member: Member, case: Case, fused: Fused) -> bool:
    return any(fused.dims[-1] * size >= LONG_ROW_BYTES for size in _repeated_rows(member, case, fused).values())


def suits_registers(dtype: str, row: int) -> bool:
    return dtype in NARROW_DTYPES and row * ELEMENT_BYTES[dtype] % BLOCK_BYTES == 0
