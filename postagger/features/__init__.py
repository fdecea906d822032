"""Templates, and the kernels that turn characters and words into their predicates."""
