"""Every error that a user can cause."""


class PostaggerError(Exception):
    """Bad input. The message gives the location, the cause and the fix."""


class CorpusError(PostaggerError):
    """A corpus or an events file cannot be used."""


class TemplateError(PostaggerError):
    """A feature template has a mistake."""


class ModelError(PostaggerError):
    """A model file is damaged, foreign or too new."""
