"""The one error that polar raises on purpose."""


class PolarError(ValueError):
    """A problem that the user can fix. The message says what is wrong, where, and what to do."""
