"""The explorer in ipywidgets."""
