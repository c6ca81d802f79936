"""A case: one call of one operator on one chip. Operators check their own rules later."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from typing import Any, NoReturn, Self

from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.harness import Harness
from ascendviz.core.parsing import MAX_LIST_LENGTH, integers, is_int_tuple, mapping, plain, string
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text

FORMAT_VERSION = 1
APIS = ("graph", "aclnn")
UNKNOWN_DIM, UNKNOWN_RANK = -1, -2
_KEYS = ("name", "op", "platform", "inputs", "attrs", "api", "outputs", "version", "expect")


class Frozen(dict[str, Any]):
    """A dict that cannot change, and so can be hashed."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this mapping is read-only; copy it with dict()")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def as_json(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _listed(value) for name, value in values.items()}


def _listed(value: Any) -> Any:
    return list(map(_listed, value)) if isinstance(value, tuple) else plain(value)


@dataclass(frozen=True)
class Tensor:
    """A tensor's description and, if they matter, its values (flat, row-major)."""

    shape: tuple[int, ...]
    dtype: str
    format: str | None = None
    value: tuple[Any, ...] | None = None

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_known(self) -> bool:
        return min(self.shape, default=0) >= 0

    @classmethod
    def from_dict(cls, name: str, document: Any) -> Self:
        if isinstance(document, cls):
            return document
        given = mapping(name, document, ("shape", "dtype", "format", "value"))
        value = None if given.get("value") is None else _values(name, given["value"])
        if "dtype" not in given or (value is None and "shape" not in given):
            example = '{"shape": [2, 3], "dtype": "float32"}'
            raise must_be(name, dict(given), Text(f"a shape and a dtype, as in {example}", f"形如 {example} 的对象"))
        shape = integers(name, given.get("shape", [len(value or ())]), subject=f"{name}.shape")
        if value is not None and len(value) != prod(shape):
            raise CaseError(
                name,
                Text(
                    f"{name} has {len(value)} values, but its shape {list(shape)} holds {prod(shape)}.",
                    f"{name} 有 {len(value)} 个值，但形状 {list(shape)} 应有 {prod(shape)} 个。",
                ),
            )
        tag = given.get("format")
        layout = None if tag is None else string(name, tag, subject=f"{name}.format")
        return cls(shape, dtype_name(given["dtype"]), layout, value)

    def to_dict(self) -> dict[str, Any]:
        fields = {"shape": self.shape, "dtype": self.dtype, "format": self.format, "value": self.value}
        return as_json({name: value for name, value in fields.items() if value is not None})


@dataclass(frozen=True)
class Case:
    """An operator, its inputs and attributes, and a chip."""

    op: str
    inputs: Mapping[str, Tensor]
    attrs: Mapping[str, Any] = field(default_factory=Frozen)
    platform: Platform = field(default_factory=Platform.of)
    api: str = "graph"
    outputs: Mapping[str, Tensor] = field(default_factory=Frozen)
    name: str | None = None
    harness: Harness | None = field(default=None, compare=False, repr=False)  # if it came from a test table

    def __post_init__(self) -> None:
        string("op", self.op)
        one_of("api", self.api, APIS)
        if self.name is not None:
            string("name", self.name)
        for group, read in (
            ("inputs", Tensor.from_dict),
            ("outputs", Tensor.from_dict),
            ("attrs", _attribute),
        ):
            given = mapping(group, getattr(self, group))
            object.__setattr__(self, group, Frozen({key: read(key, item) for key, item in given.items()}))
        object.__setattr__(self, "platform", Platform.of(self.platform))

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        """Read a case as it is stored in JSON."""
        version = mapping("case", document).get("version", FORMAT_VERSION)
        if version != FORMAT_VERSION:
            rule = Text(
                f"{FORMAT_VERSION} (a later version needs a newer ascendviz)",
                f" {FORMAT_VERSION}（更高版本需要更新 ascendviz）",
            )
            raise must_be("version", version, rule)
        given = {key: value for key, value in mapping("case", document, _KEYS).items() if value is not None}
        for key in ("op", "inputs"):
            if key not in given:
                raise CaseError(key, Text(f"The case has no {key!r}.", f"用例缺少 {key!r}。"))
        return cls(**{key: value for key, value in given.items() if key not in ("version", "expect")})

    def to_dict(self) -> dict[str, Any]:
        """Return the case ready for JSON."""
        document: dict[str, Any] = {"version": FORMAT_VERSION}
        if self.name is not None:
            document["name"] = self.name
        document |= {
            "op": self.op,
            "platform": self.platform.to_json(),
            "inputs": {name: tensor.to_dict() for name, tensor in self.inputs.items()},
            "attrs": as_json(self.attrs),
        }
        if self.api != "graph":
            document["api"] = self.api
        if self.outputs:
            document["outputs"] = {name: tensor.to_dict() for name, tensor in self.outputs.items()}
        return document


def _values(name: str, values: Any) -> tuple[Any, ...]:
    values = plain(values)
    if isinstance(values, list | tuple):
        numbers = tuple(map(plain, values))
        if all(isinstance(number, int | float) for number in numbers):
            return numbers
    raise must_be(name, values, Text("a flat list of numbers", "一维数字列表"), subject=f"{name}.value")


def _attribute(name: str, value: Any) -> Any:
    if type(value) in (bool, int, float, str) or is_int_tuple(value):
        return value
    value = plain(value)
    if isinstance(value, list | tuple) and len(value) <= MAX_LIST_LENGTH:
        return _values(name, value)
    if isinstance(value, int | float | str):
        return value
    raise must_be(name, value, Text("a number, text, or a short list of numbers", "数字、文本或较短的数字列表"))
