"""StridedSlice's tiling on Ascend 950."""
