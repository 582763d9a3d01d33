"""PDF files: pages, then lines, then paragraphs."""

import threading
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from detection.messages import Message
from detection.readers.errors import Cause, UnreadableError, damaged, locked
from detection.readers.limits import MAX_CHARACTERS, MAX_PAGES, refuse_past
from detection.readers.ocr import Ocr
from detection.readers.pdf.annotations import with_annotations
from detection.readers.pdf.drawing import Drawing
from detection.readers.pdf.figures import Figures
from detection.readers.pdf.headers_footers import without_headers_footers
from detection.readers.pdf.pages import Page, read_page
from detection.readers.pdf.paragraphs import body_size, paragraphs
from detection.readers.pdf.seeing import Look, as_seen, look_at
from detection.readers.pdf.writing import write
from detection.readers.properties import pdf_properties
from detection.text.extracted import ExtractedText

SAMPLED_PAGES = 3
SAMPLED_FROM = 15
"""Pages. In a shorter file a sample would take many times as long as the reading, so only a doubt brings one."""
_CAUSES: dict[str, Cause] = {"broken_text": "broken_text", "damaged": "damaged"}
PDFIUM = threading.Lock()
"""pdfium must not be entered by two threads at once, even for different files."""


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    with PDFIUM, closing(_open(data)) as document:
        refuse_past(MAX_PAGES, len(document), "pages")
        title, author, created = (_stated(document, name) for name in ("Title", "Author", "CreationDate"))
        pages = _pages(document, ocr, figures := Figures(), suspected=False)
        if any(page.is_overruled for page in pages):
            pages = _pages(document, ocr, figures := Figures(), suspected=True)
    faulty = defaultdict(list)
    for number, page in enumerate(pages, 1):
        if page.fault:
            faulty[page.fault, page.has_sound_layer].append(number)
    problems = [_unread(numbers, ocr.explain(fault), is_sound) for (fault, is_sound), numbers in faulty.items()]
    if problems and not any(page.lines for page in pages):
        commonest, _ = max(faulty, key=lambda one: len(faulty[one]))
        raise UnreadableError(Message("several", problems=problems), _CAUSES.get(commonest, "scan"))
    size = body_size(pages)
    extracted = write(paragraphs(without_headers_footers(pages, size), size), len(pages), size, title)
    unreadable = tuple(number for number, page in enumerate(pages, 1) if page.fault and not page.has_sound_layer)
    extracted = replace(figures.placed_in(extracted), properties=pdf_properties(author, created))
    return replace(extracted, unreadable_pages=unreadable, problems=tuple(problems))


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        protected = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (locked() if protected else damaged("PDF")) from error


def _stated(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeDecodeError:
        return ""


def _pages(document: pdfium.PdfDocument, ocr: Ocr, figures: Figures, *, suspected: bool) -> list[Page]:
    """Each page as a reader sees it. If the file is `suspected` of a false text layer, OCR goes over all of it."""
    total, characters = len(document), 0
    sample = {total * (2 * part + 1) // (2 * SAMPLED_PAGES) for part in range(SAMPLED_PAGES)}
    pages: list[Page] = []
    looks: dict[int, Look] = {}
    for index in range(total):
        try:
            opened, typed = with_annotations(document, index)
            with closing(opened):
                drawing = Drawing(opened)
                page = read_page(drawing, typed, index + 1, doubting=ocr.looks_at_pictures)
                sampled = index in sample and (total >= SAMPLED_FROM or drawing.has_ocr_layer)
                doubted = index in ocr.doubted_pages
                if not ocr.looks_at_pictures:
                    page = replace(page, fault="no_ocr") if drawing.pictures and not page.lines else page
                elif look := look_at(page, drawing, ocr, sampled=sampled, doubted=doubted, suspected=suspected):
                    looks[index] = look
                if ocr.looks_at_pictures:
                    figures.take(drawing, page, index)
        except pdfium.PdfiumError:
            page = Page(fault="damaged")
        pages.append(page)
        characters += sum(len(line.text) for line in page.lines)
        refuse_past(MAX_CHARACTERS, characters, "characters")
    for index, look in looks.items():
        pages[index] = as_seen(pages[index], index + 1, look, ocr.result(look.recognition))
    return pages


def _unread(numbers: list[int], cause: str, only_pictures: bool) -> Message:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    if only_pictures:
        return Message("unread_on_page" if len(numbers) == 1 else "unread_on_pages", pages=ranges, cause=cause)
    code = "unreadable_page" if len(numbers) == 1 else "unreadable_pages"
    return Message(code, pages=ranges, cause=cause)
