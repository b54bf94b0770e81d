"""The errors that the package raises on purpose. The command prints them with no traceback."""

import warnings


class Refusal(ValueError):
    """The input is at fault, and the message says what to do about it."""


class Unavailable(Refusal, RuntimeError):
    """The input needs an extra that is not installed, or a newer release."""


class Caution(UserWarning):
    """A warning that could decide a comparison, and so goes into its records and its verdict."""


def warn_of(count: int, total: int, what: str) -> None:
    """Say what is so of ``count`` texts, if any. Where they are most, it is a ``Caution``."""
    if count:
        kind = Caution if count > total / 2 else UserWarning
        warnings.warn(f"{count} of {total} texts {what}.", kind, stacklevel=4)
