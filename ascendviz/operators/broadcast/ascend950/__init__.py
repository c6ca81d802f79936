"""The tiling of Ascend 950."""
