"""Values that are costly to make, and so may be given as a function that makes them."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Deferred: TypeAlias = T | Callable[[], T]


def made(value: Deferred[T]) -> T:
    return value() if callable(value) else value
