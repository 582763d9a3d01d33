"""The most that is read. Each limit lies well above a long illustrated thesis, and bounds time and memory."""

from detection.messages import Message
from detection.readers.errors import UnreadableError

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 300 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
"""Of the text parts of a DOCX or ODT file. 1,000 pages take 10 to 50 MB."""
MAX_PACKING, PACKING_COUNTS_FROM = 100, 30 * MEGABYTE
"""Real markup packs to between a fifth and a fortieth of its size. What packs a hundredfold was made to be slow."""
MAX_PARAGRAPHS = 500_000
MAX_PICTURES = 1_000
"""That may hold prose, for OCR to read. A scanned page is one."""
MAX_PIXELS = 60_000_000
MAX_PAGES = 5_000
MAX_CHARACTERS = 30_000_000


def refuse_past(limit: int, amount: int, unit: str) -> None:
    """Raise if the amount is over the limit. `unit` is a message's code."""
    if amount > limit:
        raise UnreadableError(Message("too_large", limit=limit, unit=Message(unit)), "too_large")


def refuse_past_bytes(limit: int, size: int, unit: str = "megabytes") -> None:
    refuse_past(limit // MEGABYTE, -(-size // MEGABYTE), unit)
