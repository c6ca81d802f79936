"""Panels for the animation of any reduction."""
