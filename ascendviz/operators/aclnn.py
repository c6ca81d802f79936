"""The aclnn functions whose rows a test table may have. Their names are among their operators' counterparts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ascendviz.core.case import Tensor
from ascendviz.core.errors import quoted
from ascendviz.core.text import Text
from ascendviz.operators.names import called, suggestion
from ascendviz.operators.registry import entries, lookup

# From a function's first tensor and its own arguments to the operator's, with notes on how the two differ.
Translation = Callable[[Tensor, Mapping[str, Any]], tuple[dict[str, Any], list[Text]]]


@dataclass(frozen=True)
class Function:
    operator: str
    translate: Translation | None = None  # None: it takes the operator's own attributes


def _slice(x: Tensor, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], list[Text]]:
    from ascendviz.operators.strided_slice.one_axis import as_strided_slice

    return as_strided_slice(x, arguments)


_TRANSLATIONS: dict[str, Translation] = {"aclnnSlice": _slice}


def function_named(name: str) -> Function | None:
    """An operator whose `apis` has "aclnn" takes the arguments of its first function. Others need a translation."""
    for entry in entries():
        for place, own in enumerate(entry.counterparts.aclnn):
            is_readable = own.lower() == name.lower() and (place == 0 or own in _TRANSLATIONS)
            if is_readable and "aclnn" in lookup(entry.name).apis:
                return Function(entry.name, _TRANSLATIONS.get(own))
    return None


def why_unread(name: str) -> Text:
    """Explain a name for which `function_named` has nothing."""
    if launched := called(name):
        return Text(
            "Rows of {name} cannot be read. Its operator is {op}: give a kernel row or a case of that.",
            "无法读取 {name} 的用例行。它对应的算子是 {op}：请改用该算子的 kernel 用例行或用例。",
        ).format(name=quoted(name), op=launched[0].name)
    return Text(f"Unknown API {quoted(name)}. ", f"未知的接口 {quoted(name)}。") + suggestion(name)
