"""The most that is read. Each limit lies well above a long illustrated thesis, and bounds time and memory."""

from detection.messages import Message
from detection.readers.errors import UnreadableError

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 300 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
"""Of the text parts of a DOCX or ODT file. Pictures are never unpacked. 1,000 pages take 10 to 50 MB."""
MAX_PAGES = 5_000
MAX_CHARACTERS = 30_000_000


def refuse_past(limit: int, amount: int, unit: str) -> None:
    """Raise if the amount is over the limit. `unit` is a message's code."""
    if amount > limit:
        raise UnreadableError(Message("too_large", limit=limit, unit=Message(unit)), "too_large")


def refuse_past_bytes(limit: int, size: int, unit: str = "megabytes") -> None:
    refuse_past(limit // MEGABYTE, -(-size // MEGABYTE), unit)
