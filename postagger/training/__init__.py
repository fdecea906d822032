"""From annotated sentences to a model."""
