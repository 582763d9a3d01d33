"""Why a file or a page gave no text."""

from typing import Literal

from detection.errors import CopytrailError

Cause = Literal[
    "inaccessible",
    "too_large",
    "unsupported",
    "password",
    "damaged",
    "scan",
    "broken_text",
    "no_text",
    "wall",
    "needs_javascript",
]


class UnreadableError(CopytrailError):
    """A file or page that cannot be read. `cause` is for programs; the message adds the name and the remedy."""

    def __init__(self, message: str, cause: Cause) -> None:
        # Both go into `args`, from which pickle rebuilds the error on its way out of a worker process.
        super().__init__(message, cause)
        self.cause = cause

    def __str__(self) -> str:
        return str(self.args[0])


def damaged(kind: str) -> UnreadableError:
    return UnreadableError(f"the {kind} file is damaged or cut short; ask for a new copy", "damaged")


def locked() -> UnreadableError:
    return UnreadableError("the file is protected by a password; save a copy without one", "password")


def only_pictures() -> UnreadableError:
    return UnreadableError(
        "the file is a scan: it holds pictures and no text; run OCR, or ask for the original", "scan"
    )


def unsupported(what: str) -> UnreadableError:
    return UnreadableError(f"{what}; save it as DOCX, PDF or text", "unsupported")
