"""Case files, TTK tables and dumps."""
