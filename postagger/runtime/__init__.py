"""Executes kernels, as Python or compiled by numba."""
