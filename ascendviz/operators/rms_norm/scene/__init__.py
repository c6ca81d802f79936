"""The animation of RmsNorm."""
