"""Add: a teaching operator, tiled by the four schemes of the Ascend C guide."""
