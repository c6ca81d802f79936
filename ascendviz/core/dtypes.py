"""Element types by name, without NumPy."""

from typing import Any

_NAMES_BY_BYTES = {
    1: ("int8", "uint8", "bool", "hifloat8", "float8_e5m2", "float8_e4m3fn"),
    2: ("float16", "bfloat16", "int16", "uint16"),
    4: ("float32", "int32", "uint32", "complex32"),
    8: ("float64", "int64", "uint64", "complex64"),
    16: ("complex128",),
}
ELEMENT_BYTES = {name: size for size, names in _NAMES_BY_BYTES.items() for name in names}
FLOATS = ("float16", "bfloat16", "float32")

_ALIASES = {
    "fp16": "float16",
    "half": "float16",
    "bf16": "bfloat16",
    "fp32": "float32",
    "float": "float32",  # as in CANN, not as in NumPy
    "fp64": "float64",
    "double": "float64",
    "c32": "complex32",
    "c64": "complex64",
    "c128": "complex128",
}
_LARGEST_FLOATS = {"float16": 65504.0, "bfloat16": (2 - 2**-7) * 2.0**127, "float32": (2 - 2**-23) * 2.0**127}


def value_range(dtype: str) -> tuple[float, float]:
    """Return the lowest and the highest finite value of bool, an integer type or one of FLOATS.

    >>> value_range("int8"), value_range("uint8"), value_range("float16")
    ((-128, 127), (0, 255), (-65504.0, 65504.0))
    """
    if dtype in FLOATS:
        return -_LARGEST_FLOATS[dtype], _LARGEST_FLOATS[dtype]
    count = 2 if dtype == "bool" else 256 ** ELEMENT_BYTES[dtype]
    return (-count // 2, count // 2 - 1) if dtype.startswith("int") else (0, count - 1)


def dtype_name(dtype: Any) -> str:
    """Spell a dtype the usual way. Whether an operator takes it is for that operator to say.

    >>> dtype_name("FP16"), dtype_name("torch.bfloat16"), dtype_name("DT_FLOAT")
    ('float16', 'bfloat16', 'float32')
    """
    name = str(getattr(dtype, "__name__", dtype)).strip().lower().removeprefix("torch.").removeprefix("dt_")
    return _ALIASES.get(name, name)
