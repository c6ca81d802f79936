"""Changing some settings of a case, and keeping all else that it holds."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.harness import Harness
from ascendviz.core.operator import Operator


def with_changes(operator: Operator, case: Case, before: Case | None, after: Case, named: Container[str]) -> Case:
    """Carry over to `case` what differs between its own settings' case and that of the changed settings.

    The short form says nothing of values, formats, outputs or a table's tolerances, so `after` alone would lose them.
    What is `named` by a keyword can mend a bad case, and so can the shapes and dtypes of `after`. Lists such as begin
    follow from no other setting, so even a bad case keeps them.
    """
    inputs, is_valid = {}, _is_valid(operator, case)
    lists = [port.name for port in operator.inputs if port.is_list]
    for name, new in after.inputs.items():
        own = case.inputs.get(name, new)
        old = before.inputs.get(name) if before and (is_valid or name in lists) else None
        inputs[name] = _tensor(own, old or Tensor(own.shape, own.dtype), new)
    same = [name for name, new in after.attrs.items() if before and before.attrs[name] == new and name not in named]
    attrs = {**after.attrs, **{name: case.attrs[name] for name in same}}
    changed = replace(after, inputs=inputs, attrs=attrs)
    old_outputs, new_outputs = _inferred(operator, case), _inferred(operator, changed)
    outputs = {
        name: stated if old_outputs[name].dtype == now.dtype else replace(stated, dtype=now.dtype)
        for name, stated in case.outputs.items()
        if name in old_outputs and (now := new_outputs.get(name)) and now.shape == old_outputs[name].shape
    }
    harness = case.harness and _harness(case.harness, {**case.inputs, **old_outputs}, inputs | new_outputs)
    return replace(changed, outputs={**outputs, **after.outputs}, harness=harness)


def _tensor(own: Tensor, old: Tensor, new: Tensor) -> Tensor:
    is_kept = (new.shape, new.value) == (old.shape, old.value)
    return Tensor(
        own.shape if is_kept else new.shape,
        own.dtype if new.dtype == old.dtype else new.dtype,
        own.format if new.format == old.format else new.format,
        own.value if is_kept else new.value,
    )


def _is_valid(operator: Operator, case: Case) -> bool:
    with suppress(CaseError):
        operator.check(case)
        return True
    return False


def _inferred(operator: Operator, case: Case) -> dict[str, Tensor]:
    with suppress(CaseError):
        return operator.infer(case)
    return {}


def _harness(harness: Harness, old: dict[str, Tensor], new: dict[str, Tensor]) -> Harness:
    """A stored layout holds as long as its tensor's shape does, and a file only as long as the dtype does too."""
    kept = {name for name in old.keys() & new.keys() if old[name].shape == new[name].shape}
    retyped = {name for name in kept if old[name].dtype != new[name].dtype}
    stored = {
        name: layout._replace(dtype=new[name].dtype) if name in retyped else layout
        for name, layout in harness.stored.items()
        if name in kept
    }
    return replace(harness, stored=stored, files={n: path for n, path in harness.files.items() if n in kept - retyped})
