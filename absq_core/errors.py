"""The errors a user can cause and mend. Each message names the cause and the remedy."""


class AbsqError(Exception):
    """A problem to report as one message, with no traceback."""


class InputError(AbsqError):
    """A file or an option cannot be used as it is."""


class ModelError(AbsqError):
    """A model is missing, damaged, or cannot do what was asked."""
