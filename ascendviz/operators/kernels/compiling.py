"""The two decorators of compiled code."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba

# Kernels allocate nothing, so they do without numba's reference counts. fastmath would change the bits.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_SHARED_CODE = sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()[:8]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, to run without the GIL, and keep the machine code on disk."""
    # numba watches only the kernel's own file; the name makes a change in this folder miss the cache too.
    function.__qualname__ += f"_{_SHARED_CODE}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return numba.njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a part of a kernel into its callers."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
