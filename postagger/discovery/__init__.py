"""Prepares domain adaptation from raw text: finds unknown words, and selects the sentences to correct."""
