"""An operator as a function of arrays, with a signature made from its ports and attributes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache, wraps
from inspect import Parameter, Signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import unknown_name
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import integers
from ascendviz.core.ports import Port, spelled
from ascendviz.core.text import Text
from ascendviz.operators.arrays import as_array, described, values_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import outputs_for
from ascendviz.operators.short_form import as_case, given_twice

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def call(operator: Operator, given: Mapping[str, Any], attrs: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Check some arrays by the operator's rules, and return its outputs by name."""
    ports = [port for port in operator.inputs if not (port.is_optional and given.get(port.name) is None)]
    shared = _shared_dtypes({p.name: given[p.name] for p in ports if not p.is_list and len(p.dtypes) > 1})
    tensors, arrays = {}, {}
    for port in ports:
        tensors[port.name], arrays[port.name] = _input(port, given[port.name], shared)
    choices = {attribute.name: attribute.choices for attribute in operator.attributes}
    case = as_case(Case(operator.name, tensors, {name: spelled(value, choices[name]) for name, value in attrs.items()}))
    operator.check(case)
    return outputs_for(case, arrays)


def with_hints(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Answer another framework's keyword with the hint of the operator that the function is named after."""
    own = Signature.from_callable(function).parameters

    @wraps(function)
    def hinting(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if keywords.keys() - own.keys():
            _refuse_with_hint(lookup(function.__name__), keywords, own)
        return function(*arguments, **keywords)

    return hinting


def _refuse_with_hint(operator: Operator, keywords: Iterable[str], own: Collection[str]) -> None:
    for name in keywords:
        if name not in own and (hint := operator.hints.get(name)):
            raise unknown_name(name, Text("keyword", "参数"), name, own, hint)


def also_named(**aliases: str) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Accept other frameworks' keywords for some of a function's own."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        @wraps(function)
        def renaming(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            for alias in [keyword for keyword in keywords if keyword in aliases]:
                if aliases[alias] in keywords:
                    raise given_twice(aliases[alias], alias)
                keywords[aliases[alias]] = keywords.pop(alias)
            return function(*arguments, **keywords)

        return renaming

    return decorate


def _is_plain(value: Any) -> bool:
    return type(value) in (bool, int, float, list, tuple)


def _shared_dtypes(values: Mapping[str, Any]) -> list[str]:
    """Return the dtypes of the arrays among some inputs; or, if all are plain numbers, float32 beside any fraction."""
    dtypes = {name: as_array(name, value).dtype for name, value in values.items()}
    typed = [dtype.name for name, dtype in dtypes.items() if not _is_plain(values[name])]
    return typed or ["float32" for dtype in dtypes.values() if dtype.kind == "f"]


def _input(port: Port, value: Any, other_dtypes: list[str]) -> tuple[Tensor, np.ndarray]:
    """Python's own numbers have no dtype, so they take that of the arrays beside them, or else the usual one."""
    if port.is_list:
        numbers = integers(port.name, value)
        tensor = Tensor((len(numbers),), port.dtypes[0], value=numbers)
        return tensor, values_of(port.name, tensor)
    array = as_array(port.name, value)
    tensor = described(array)
    if not _is_plain(value) or array.dtype.kind not in "biuf":
        return tensor, array
    dtype = next((name for name in (*other_dtypes, tensor.dtype, "float32") if name in port.dtypes), tensor.dtype)
    tensor = Tensor(array.shape, dtype)
    return tensor, values_of(port.name, replace(tensor, value=tuple(array.ravel().tolist())))


@cache
def function_of(operator: Operator) -> Callable[..., Any]:
    """Return the function that `av.ops` offers for an operator that has none written by hand."""
    defaults = {port.name: None if port.is_optional else Parameter.empty for port in operator.inputs}
    defaults |= {a.name: Parameter.empty if a.default is None else a.default for a in operator.attributes}
    names = sorted(defaults, key=lambda name: defaults[name] is not Parameter.empty)
    signature = Signature([Parameter(n, Parameter.POSITIONAL_OR_KEYWORD, default=defaults[n]) for n in names])
    aliases = {alias: item.name for item in operator.settings if item.name in names for alias in item.aliases}

    @also_named(**aliases)
    def function(*arguments: Any, **keywords: Any) -> Any:
        _refuse_with_hint(operator, keywords, names)
        given = signature.bind(*arguments, **keywords).arguments
        attrs = {attribute.name: given[attribute.name] for attribute in operator.attributes if attribute.name in given}
        results = tuple(call(operator, given, attrs).values())
        return results if len(results) > 1 else results[0]

    function.__name__ = function.__qualname__ = operator.folder
    function.__module__ = "ascendviz.ops"
    function.__doc__ = f"{operator.summary.en}\n\nReturns {' and '.join(port.name for port in operator.outputs)}."
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function
