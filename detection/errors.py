"""The errors that a user can act on. Anything else that is raised is a fault in the program."""

from index.errors import AddressError, StoreError


class CopytrailError(Exception):
    """A failure whose message names the file or host, the cause and the remedy. Commands exit with 1."""


class UsageError(CopytrailError):
    """An argument or a setting that makes no sense. Commands exit with 2."""


class StorageError(CopytrailError):
    """The index, or a file or folder, cannot be reached, read or written."""


class CancelledError(CopytrailError):
    """The caller cancelled the work, so there is no result."""


EXPECTED_ERRORS = (CopytrailError, StoreError, OSError)


def as_copytrail_error(error: BaseException) -> CopytrailError:
    """One of EXPECTED_ERRORS as the front doors raise it."""
    if isinstance(error, CopytrailError):
        return error
    return UsageError(str(error)) if isinstance(error, AddressError) else StorageError(str(error))
