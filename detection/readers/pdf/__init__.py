"""PDF files: pages, then lines, then paragraphs."""

import threading
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from detection.messages import Message
from detection.readers.errors import Cause, UnreadableError, damaged, locked
from detection.readers.limits import MAX_CHARACTERS, MAX_PAGES, refuse_past
from detection.readers.pdf.headers_footers import without_headers_footers
from detection.readers.pdf.pages import Page, read_page
from detection.readers.pdf.paragraphs import body_size, paragraphs
from detection.readers.pdf.writing import write
from detection.text.extracted import ExtractedText

FAULTS: tuple[Cause, ...] = ("scan", "broken_text", "damaged")
PDFIUM = threading.Lock()
"""pdfium must not be entered by two threads at once, even for different files."""


def read(data: bytes) -> ExtractedText:
    with PDFIUM, closing(_open(data)) as document:
        refuse_past(MAX_PAGES, len(document), "pages")
        title = _title(document)
        pages = _pages(document)
    faulty = {cause: [n for n, page in enumerate(pages, 1) if page.fault == cause] for cause in FAULTS}
    problems = [_unreadable(numbers, cause) for cause, numbers in faulty.items() if numbers]
    if problems and not any(page.lines and not page.fault for page in pages):
        raise UnreadableError(Message("several", problems=problems), max(faulty, key=lambda cause: len(faulty[cause])))
    size = body_size(pages)
    extracted = write(paragraphs(without_headers_footers(pages, size), size), len(pages), size, title)
    unreadable = tuple(number for number, page in enumerate(pages, 1) if page.fault)
    return replace(extracted, unreadable_pages=unreadable, problems=tuple(problems))


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        protected = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (locked() if protected else damaged("PDF")) from error


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _pages(document: pdfium.PdfDocument) -> list[Page]:
    pages = []
    characters = 0
    for index in range(len(document)):
        try:
            with closing(document[index]) as page:
                pages.append(read_page(page, index + 1))
        except pdfium.PdfiumError:
            pages.append(Page(fault="damaged"))
        characters += sum(len(line.text) for line in pages[-1].lines)
        refuse_past(MAX_CHARACTERS, characters, "characters")
    return pages


def _unreadable(numbers: list[int], cause: Cause) -> Message:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    code = "unreadable_page" if len(numbers) == 1 else "unreadable_pages"
    return Message(code, pages=ranges, cause=Message(f"page_{cause}"))
