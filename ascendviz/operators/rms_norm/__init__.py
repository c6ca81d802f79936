"""RmsNorm: each row over its root mean square. Ascend 950 and Atlas A2 and A3 have a tiling each."""
