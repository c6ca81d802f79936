"""Sweeps, simulation by tile, and comparison."""
