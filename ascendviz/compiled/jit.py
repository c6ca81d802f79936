"""The decorators of compiled code, and what the CPU offers it."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numba.extending

if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
    raise ImportError("NUMBA_DISABLE_JIT is set")  # lanes exist only as machine code

# Kernels allocate nothing, so they do without numba's reference counts. fastmath would change the bits.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, to run without the GIL, and keep the machine code on disk."""
    # numba watches only the kernel's own file; the name makes a change in what it builds on miss the cache too.
    sources = Path(__file__).parent.glob("*.py")
    function.__qualname__ += "_" + sha256(b"".join(map(Path.read_bytes, sorted(sources)))).hexdigest()[:8]
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return numba.njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a part of a kernel into its callers."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)


def intrinsic(function: Callable[..., Any]) -> Any:
    """Define a function by the LLVM instructions that it emits. Callers leave out its first parameter."""
    return numba.extending.intrinsic(function)


def x86_has(context: Any, feature: str) -> bool:
    """Say whether the CPU being compiled for has AVX and this feature, such as "f16c"."""
    return {"+avx", f"+{feature}"} <= set(context.codegen().magic_tuple()[2].split(","))
