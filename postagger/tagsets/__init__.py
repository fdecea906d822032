"""Tag inventories and the mappings between them."""
