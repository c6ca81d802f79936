"""The reduce framework's tiling on Ascend 950."""
