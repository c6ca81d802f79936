"""Fast paths for large tensors on the CPU. No operator needs one: each has NumPy code that gives the same bits.

Operators call `pooling`, `sums` and `copying`, which import numba only when `choice.attempt` finds a case worth it.
"""

LANES = 16  # numbers that the compiled loops handle at a time
