"""RmsNorm on Ascend 950."""
