"""Tagged text as bytes, in each output format."""
