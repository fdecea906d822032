"""Normalizes and pre-tokenizes raw text: folded characters, character types and boundary types."""
