"""Why a file or a page gave no text."""

from typing import Literal

from detection.errors import CopytrailError
from detection.messages import Message, about
from detection.pictures.fingerprints import Fingerprint

Cause = Literal[
    "inaccessible",
    "too_large",
    "unsupported",
    "password",
    "damaged",
    "scan",
    "broken_text",
    "no_text",
    "no_prose",
    "wall",
    "needs_javascript",
]


class UnreadableError(CopytrailError):
    """A file or page that cannot be read. `cause` is for programs; the message adds the name and the remedy."""

    def __init__(self, message: str, cause: Cause, pictures: tuple[Fingerprint, ...] = ()) -> None:
        """A file that holds no prose may still have `pictures` to compare."""
        # All go into `args`, from which pickle rebuilds the error on its way out of a worker process.
        super().__init__(message, cause, pictures)
        self.cause, self.pictures = cause, pictures

    def about(self, name: str) -> "UnreadableError":
        return UnreadableError(about(name, str(self)), self.cause, self.pictures)

    def __str__(self) -> str:
        return str(self.args[0])


def damaged(kind: str) -> UnreadableError:
    return UnreadableError(Message("damaged", kind=kind), "damaged")


def locked() -> UnreadableError:
    return UnreadableError(Message("locked"), "password")


def unsupported(code: str) -> UnreadableError:
    return UnreadableError(Message(code), "unsupported")


def is_mere_picture(error: Exception) -> bool:
    """Whether the file was read, and holds only pictures without prose. Beside other files that is no loss."""
    return isinstance(error, UnreadableError) and error.cause == "no_prose"


def pictures_in(error: Exception) -> tuple[Fingerprint, ...]:
    return error.pictures if isinstance(error, UnreadableError) else ()
