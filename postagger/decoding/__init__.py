"""Inference kernels for one window of text."""
