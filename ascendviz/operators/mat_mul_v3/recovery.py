"""MatMulV3's attributes, from a profiled launch."""

from itertools import product

from ascendviz.core.launch import Launch, Recovered, no_fit

_DEFAULT_MODE, _HF32_MODE = 1, 64


def recover(launch: Launch) -> Recovered:
    """Only a square operand leaves its transpose open. The guess is a linear layer: x1 plain and x2 transposed."""
    x1, x2, y = launch.inputs["x1"], launch.inputs["x2"], launch.output
    fits = []
    for first, second in product((False, True), (True, False)):
        a, b = x1.shape[:: -1 if first else 1], x2.shape[:: -1 if second else 1]
        if len(a) == len(b) == 2 and a[1] == b[0] and (a[0], b[1]) == y.shape:
            fits.append({"transpose_x1": first, "transpose_x2": second})
    if not fits:
        raise no_fit(launch)
    guessed: dict[str, int] = {name: is_set for name, is_set in fits[0].items() if any(f[name] != is_set for f in fits)}
    if x1.dtype == "float32" and not launch.uses_hf32:  # the mode of high precision leaves no trace
        guessed["opImplMode"] = _DEFAULT_MODE
    attrs = {**fits[0], "offset_x": 0, "opImplMode": _HF32_MODE if launch.uses_hf32 else _DEFAULT_MODE}
    return Recovered(attrs, guessed=guessed)
