"""Every operator, found by name and loaded on first use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ascendviz.core.errors import CaseError, must_be, quoted, warn
from ascendviz.core.operator import Counterparts, Operator
from ascendviz.core.text import Text
from ascendviz.operators.counterparts import COUNTERPARTS

ENTRY_POINTS = "ascendviz.operators"


class Entry(NamedTuple):
    """What is known of an operator before it is loaded."""

    name: str
    path: str  # its folder in CANN, such as "norm/rms_norm"; empty if it has none
    load: Callable[[], Operator]
    ir_name: str = ""  # what CANN calls it; empty if it is not CANN's
    framework: str | None = None
    families: tuple[str, ...] = ()  # of chips whose own tiling code it has
    counterparts: Counterparts = Counterparts()

    @property
    def category(self) -> str:
        """Its category in op_list; empty if it has no folder in CANN."""
        return self.path.partition("/")[0]


def _own(name: str, path: str, package: str, families: tuple[str, ...] = ("950",), variable: str = "OPERATOR") -> Entry:
    counterparts = COUNTERPARTS.get(name, Counterparts())

    def load() -> Operator:
        return replace(resolve_name(f"ascendviz.operators.{package}.definition:{variable}"), counterparts=counterparts)

    return Entry(name, path, load, name if path else "", None, families, counterparts)


_OWN = (
    _own("MaxPoolGradWithArgmax", "pooling/max_pool_grad_with_argmax", "max_pool_grad_with_argmax"),
    _own("MaxPoolGrad", "pooling/max_pool_grad", "max_pool_grad"),
    _own("MaxPoolWithArgmax", "pooling/max_pool_with_argmax", "max_pool_with_argmax", families=()),
    _own("MaxPoolGradWithArgmaxV3", "pooling/max_pool_grad_with_argmax_v3", "max_pool_grad_with_argmax_v3"),
    _own("MaxPoolWithArgmaxV3", "pooling/max_pool_with_argmax_v3", "max_pool_with_argmax_v3", families=()),
    _own("StridedSlice", "conversion/strided_slice", "strided_slice"),
    _own("BNTrainingReduce", "norm/bn_training_reduce", "bn_training_reduce"),
    _own("MatMulV3", "matmul/mat_mul_v3", "mat_mul_v3"),
    _own("RmsNorm", "norm/rms_norm", "rms_norm", families=("950", "A2", "A3")),
    _own("SoftmaxV2", "activation/softmax_v2", "softmax_v2"),
    _own("LogSoftmaxV2", "activation/log_softmax_v2", "softmax_v2", variable="LOG_OPERATOR"),
    _own("SwiGlu", "activation/swi_glu", "swi_glu", families=("950", "A2", "A3")),
    _own("Add", "", "add", families=()),
)
# Each has a table in frameworks/, and a folder of its own.
_FRAMEWORKS: tuple[str, ...] = ("elementwise", "broadcast", "reduce")

_registered: dict[str, Entry] = {}


def _key(name: Any) -> str:
    return str(name).strip().replace("_", "").replace("/", "").lower()


def _built_in() -> Iterator[Entry]:
    yield from _OWN
    for framework in _FRAMEWORKS:
        yield from _of_framework(framework)


@cache
def _of_framework(framework: str) -> list[Entry]:
    from ascendviz.operators.frameworks.table import FAMILIES, Member, members  # a page fetches this only if needed

    def entry(member: Member) -> Entry:
        def load() -> Operator:
            return resolve_name(f"ascendviz.operators.{framework}.definition:define")(member)

        ir_name = member.ir_name or member.name
        return Entry(member.name, member.folder, load, ir_name, framework, FAMILIES, member.counterparts)

    return list(map(entry, members(framework)))


@cache
def _installed() -> list[Entry]:
    from importlib.metadata import entry_points  # slow to import, and not needed for a built-in operator

    return [
        Entry(point.name, "", partial(_from_package, point.name, point.load))
        for point in entry_points(group=ENTRY_POINTS)
    ]


def _from_package(name: str, load: Callable[[], Any]) -> Operator:
    try:
        operator = _checked(load())
    except Exception as error:  # another package can fail in any way
        message = Text(
            "The package that offers {name} cannot be used: {error}", "提供 {name} 的软件包无法使用：{error}"
        )
        raise CaseError("op", message.format(name=name, error=str(error))) from error
    if _key(operator.name) != _key(name):
        rule = Text(f"the name of its operator, {operator.name}", f"其算子的名称 {operator.name}")
        raise must_be("op", name, rule, subject="entry point")
    return operator


def _in_order() -> Iterator[Entry]:
    yield from _built_in()
    yield from _registered.values()
    yield from _installed()


@cache
def _found(key: str) -> Entry | None:
    return next((entry for entry in _in_order() if key and key in (_key(entry.name), _key(entry.path))), None)


@cache
def _loaded(entry: Entry) -> Operator:
    return entry.load()


def entries() -> list[Entry]:
    """Return every operator's entry, without loading any. Of two with one name, the earlier counts."""
    by_key: dict[str, Entry] = {}
    for entry in _in_order():
        by_key.setdefault(_key(entry.name), entry)
    return list(by_key.values())


def is_known(name: str) -> bool:
    return _found(_key(name)) is not None


def entry_of(name: str) -> Entry:
    if (entry := _found(_key(name))) is None:
        from ascendviz.operators.names import unknown_operator  # which searches this registry

        raise unknown_operator(name)
    return entry


def lookup(name: str) -> Operator:
    """Find an operator by its CamelCase name, its snake_case name, or its folder in CANN."""
    return _loaded(entry_of(name))


def operators() -> list[Operator]:
    """Load every operator. A broken package gives a warning, and spoils no other."""
    loaded = []
    for entry in entries():
        try:
            loaded.append(lookup(entry.name))
        except CaseError as error:
            warn(error.message)
    return loaded


def _checked(operator: Any) -> Operator:
    if not isinstance(operator, Operator):
        raise must_be("operator", operator, Text("an ascendviz.extend.Operator", " ascendviz.extend.Operator"))
    if not (isinstance(operator.name, str) and operator.name.isidentifier()):
        raise must_be("name", operator.name, Text("a name such as MyOperator", "形如 MyOperator 的名称"))
    for field in ("inputs", "outputs", "presets", "tilings"):
        if not (isinstance(given := getattr(operator, field), tuple | list) and given):
            raise must_be(field, given, Text("a tuple with at least one item", "至少含一项的元组"))
    return operator


@contextmanager
def registering_briefly() -> Iterator[None]:
    """Forget the operators that are registered inside the block."""
    before = dict(_registered)
    try:
        yield
    finally:
        _registered.clear()
        _registered.update(before)
        _found.cache_clear()


def name_of(operator: Operator) -> str:
    """Return a name that finds this very operator. If a later one has taken its own, it is given another."""
    if _key(operator.name) not in _registered or lookup(operator.name) is operator:
        return operator.name
    names = (f"{operator.name}_earlier" + f"_{number}" * (number > 1) for number in count(1))
    name = next(name for name in names if not is_known(name) or lookup(name) is _renamed(operator, name))
    return register(_renamed(operator, name)).name


@cache
def _renamed(operator: Operator, name: str) -> Operator:
    return replace(operator, name=name)


def register(operator: Operator) -> Operator:
    """Add an operator of your own, or replace one that you added before. Every function then takes its name."""
    key = _key(_checked(operator).name)
    if any(key == _key(entry.name) for entry in _built_in()):
        message = Text("{name} is built in; give yours another name.", "{name} 是内置算子；请为你的算子另取一个名称。")
        raise CaseError("name", message.format(name=quoted(operator.name)))
    _registered[key] = Entry(operator.name, "", lambda: operator, counterparts=operator.counterparts)
    _found.cache_clear()
    return operator
