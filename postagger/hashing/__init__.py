"""Hash keys and hash tables for kernels."""
