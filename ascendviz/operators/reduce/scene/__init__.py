"""The animation of kept and reduced axes, slabs, chunks and the merge."""
