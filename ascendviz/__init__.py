"""See what Ascend (CANN) operators do and how they are tiled."""

__version__ = "0.1.0"
