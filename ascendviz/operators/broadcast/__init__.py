"""The broadcast framework: operators whose inputs may differ in shape, as in NumPy."""
