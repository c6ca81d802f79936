"""What the kernels share. Nothing here is imported until values are asked for, and numba only for large tensors."""

LANES = 16  # numbers that the compiled loops handle at a time
