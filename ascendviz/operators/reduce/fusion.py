"""Any shape and axes as a few axes that are kept and reduced by turns."""

from collections.abc import Container

from ascendviz.core.ports import Shape

_FILLERS = {5: 4, 6: 2, 7: 2}  # kernels exist only for 1, 2, 3, 4, 8 and 9 axes


def fuse(shape: Shape, reduced: Container[int]) -> tuple[Shape, list[int | None]]:
    """Return the fused sizes, of which the odd are reduced, and where each axis went; one of size 1 goes nowhere.

    >>> fuse((32, 64, 1, 56, 56), (0, 3, 4))
    ((1, 32, 64, 3136), [1, 2, None, 3, 3])
    """
    sizes, places = [1], list[int | None]()
    for axis, size in enumerate(shape):
        if size != 1:
            if (axis in reduced) == len(sizes) % 2:
                sizes.append(1)
            sizes[-1] *= size
        places.append(None if size == 1 else len(sizes) - 1)
    return tuple(sizes), places


def with_fillers(sizes: Shape) -> Shape:
    return (1,) * _FILLERS.get(len(sizes), 0) + sizes


def pattern_of(sizes: Shape) -> str:
    return "ARARARARA"[: len(sizes)]


def axis_name(axis: int) -> str:
    """Name a fused axis by its kind and its slot in the tiling data."""
    return f"{'AR'[axis % 2]}{axis}"
