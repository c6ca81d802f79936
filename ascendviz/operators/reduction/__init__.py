"""What reductions share: slabs and chunks, the tree that joins them, and their words and pictures."""
