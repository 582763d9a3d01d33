"""The root of the errors that a user can act on. It lives in the lowest package so that all three can raise it."""


class CopytrailError(Exception):
    """A failure whose message names the file or host, the cause and the remedy. Shown as one line; exit code 1."""


class UsageError(CopytrailError):
    """An argument or a setting that makes no sense. Exit code 2."""
