"""The tiling that the elementwise operators share on Ascend 950."""
