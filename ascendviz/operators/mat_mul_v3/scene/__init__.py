"""MatMulV3's own animation."""
