"""MatMulV3: y = A·B + bias, on the Cube."""
