"""StridedSlice: NumPy basic indexing, spelled as three lists and five bit masks."""
