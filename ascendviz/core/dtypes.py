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


def dtype_name(dtype: Any) -> str:
    """Spell a dtype the usual way. Whether an operator takes it is for that operator to say.

    >>> dtype_name("FP16"), dtype_name("torch.bfloat16"), dtype_name("DT_FLOAT")
    ('float16', 'bfloat16', 'float32')
    """
    name = str(getattr(dtype, "__name__", dtype)).strip().lower().removeprefix("torch.").removeprefix("dt_")
    return _ALIASES.get(name, name)
