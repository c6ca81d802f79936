"""The tiling of the current Ascend C guide, which is the same on every chip."""
