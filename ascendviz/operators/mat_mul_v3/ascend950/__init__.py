"""The tiling of MatMulV3 on Ascend 950."""
