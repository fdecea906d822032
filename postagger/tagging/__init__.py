"""The Python tagging API."""
