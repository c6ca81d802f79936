"""The tiling on Ascend 950."""
