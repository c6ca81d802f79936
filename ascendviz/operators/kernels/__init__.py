"""What the operators' NumPy code shares. Nothing here is imported until values are asked for."""
