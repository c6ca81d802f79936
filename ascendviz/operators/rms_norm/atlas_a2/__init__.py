"""RmsNorm on Atlas A2 and A3."""
