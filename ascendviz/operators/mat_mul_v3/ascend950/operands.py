"""Which parts of x1, x2, bias and y a block of an (m, n, k) grid uses."""

from collections.abc import Callable, Iterator, Mapping

from ascendviz.core.access import Access, Combine, Dimensions, Follows, Visit
from ascendviz.core.case import Case
from ascendviz.core.tiles import Axes


def _dimensions(case: Case) -> dict[str, tuple[str, ...]]:
    return {
        "x1": ("k", "m") if case.attrs["transpose_x1"] else ("m", "k"),
        "x2": ("n", "k") if case.attrs["transpose_x2"] else ("k", "n"),
        "y": ("m", "n"),
    }


def _bias(case: Case) -> Dimensions | Follows:
    """Only the first row of a bias is used, however many it has."""
    bias, rows = case.inputs["bias"], case.inputs["x1"].shape[case.attrs["transpose_x1"]]
    if bias.size == bias.shape[-1]:
        return ("n",)
    first = [range(min(1, size)) for size in bias.shape[:-1]]
    return Follows(
        lambda boxes: [(*first, box[1]) for box in boxes],
        lambda element: [] if any(element[:-1]) else [(range(rows), range(element[-1], element[-1] + 1))],
    )


def accesses(
    case: Case,
    *,
    combine: Combine | None = None,
    resident: tuple[str, ...] = (),
    traffic: Mapping[str, Callable[[Visit], int]] | None = None,
) -> Iterator[Access]:
    dimensions, moved = _dimensions(case), traffic or {}
    for name in ("x1", "x2"):
        yield Access(name, dimensions[name], is_resident=name in resident, traffic=moved.get(name))
    if "bias" in case.inputs:
        yield Access("bias", _bias(case), is_resident="bias" in resident, once_along="k", traffic=moved.get("bias"))
    yield Access("y", dimensions["y"], combine=combine, traffic=moved.get("y"))


def axes(case: Case) -> Iterator[Axes]:
    sizes: dict[str, int] = {}
    for tensor, names in _dimensions(case).items():
        if tensor in case.inputs:
            sizes.update(zip(names, case.inputs[tensor].shape, strict=True))
        yield Axes(tensor, tuple(sizes[name] for name in names), tuple(map(str.upper, names)), (0, 1))
