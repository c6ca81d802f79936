"""Every operator, found by name."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from ascendviz.core.errors import unknown_name
from ascendviz.core.operator import Operator
from ascendviz.core.text import Text

FOLDERS = (
    "max_pool_grad_with_argmax",
    "max_pool_grad",
    "max_pool_with_argmax",
    "strided_slice",
    "bn_training_reduce",
    "add",
)


def _key(name: Any) -> str:
    return str(name).strip().replace("_", "").lower()


_FOLDER_BY_KEY = {_key(folder): folder for folder in FOLDERS}


@cache
def module_of(folder: str, name: str) -> ModuleType:
    """Import one of an operator's modules: "definition", "reference" or "scene"."""
    return import_module(f"ascendviz.operators.{folder}.{name}")


def is_known(name: str) -> bool:
    return _key(name) in _FOLDER_BY_KEY


def lookup(name: str) -> Operator:
    """Find an operator by its CamelCase or snake_case name."""
    if not is_known(name):
        raise unknown_name("op", Text("operator", "算子"), name, [operator.name for operator in operators()])
    return module_of(_FOLDER_BY_KEY[_key(name)], "definition").OPERATOR


def operators() -> list[Operator]:
    return [lookup(folder) for folder in FOLDERS]
