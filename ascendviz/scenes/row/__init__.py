"""The animation of any operator that normalises rows: one row, its passes, and how often a core reads it."""
