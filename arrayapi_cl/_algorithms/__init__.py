"""Launchers for the kernels that are not fused expressions."""
