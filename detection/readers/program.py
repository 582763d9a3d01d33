"""A program's file. Its text is kept as it is, so that its lines keep their numbers."""

from detection.text.extracted import ExtractedText
from detection.text.spans import Program


def read(text: str, language: str) -> ExtractedText:
    return ExtractedText(text, programs=(Program(0, len(text), language, is_whole=True),))
