"""Softmax on Ascend 950."""
