"""StridedSlice's own animation."""
