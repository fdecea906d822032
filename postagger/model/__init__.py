"""The stored model, its format and its validation."""
