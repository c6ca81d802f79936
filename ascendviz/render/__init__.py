"""Scenes as SVG, plotly figures, HTML and images."""
