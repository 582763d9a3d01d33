"""Pictures that are handed in by themselves, such as photographs of pages."""

from detection.readers.flow import Picture, assemble
from detection.readers.ocr import Ocr
from detection.readers.ocr.pictures import frames
from detection.text.extracted import ExtractedText


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    return assemble(map(Picture, frames(data)), ocr)
