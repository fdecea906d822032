"""User dictionaries: parsing, storage and matching."""
