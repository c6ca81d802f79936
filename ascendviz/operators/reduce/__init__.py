"""The reduce framework: operators that fold some axes of one tensor, and share one tiling."""
