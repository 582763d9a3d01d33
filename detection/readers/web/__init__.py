"""Fetched pages: their main text, or the reason why they have none."""

from detection.readers import plain
from detection.readers.web.main_text import read


def decoded(body: bytes, text: str | None) -> str:
    return text or plain.decode(body)
