"""Running heads, running feet and page numbers: what a page carries besides the text."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from detection.readers.pdf.lines import Line
from detection.readers.pdf.overlays import LONGEST_WATERMARK
from detection.readers.pdf.pages import Page

MARGIN = 0.15
"""The share of a page's height, at the top and at the bottom, where furniture may stand."""
LEAST_PAGES = 0.4
"""The share of pages that must have a line at its height. Chapter titles recur too, but on fewer pages."""
PAGE_NUMBER = re.compile(
    r"[-–—·\[( ]*(?:page|p\.|стр\.?|с\.|страница|старонка|第)? *(?:\d{1,4}|[ivx]{1,6}) *页?"
    r"(?: *(?:/|of|из|з|,? *共) *\d{1,4} *页?)?[-–—·\]). ]*",
    re.IGNORECASE,
)
DIGITS = re.compile(r"[\d\s]+")


def without_headers_footers(pages: list[Page], body_size: float) -> list[Page]:
    furniture = {id(line) for page in pages for line in _page_numbers(page)}
    rows: defaultdict[int, list[Line]] = defaultdict(list)
    inside: Counter[str] = Counter()
    for page in pages:
        for line in page.lines:
            if min(line.baseline, page.height - line.baseline) > MARGIN * page.height:
                inside[line.text] += 1
            elif line.text and line.size < 1.1 * body_size:
                rows[round(line.baseline if line.baseline < page.height / 2 else line.baseline - page.height)].append(
                    line
                )
    for row in rows.values():
        if len({line.page for line in row}) >= max(2, LEAST_PAGES * len(pages)):
            furniture |= {id(line) for line in _recurring(row, inside)}
    furniture |= {id(line) for line in _stamps(pages)}
    return [replace(page, lines=tuple(line for line in page.lines if id(line) not in furniture)) for page in pages]


def _stamps(pages: list[Page]) -> list[Line]:
    """A few lines that stand in the same place on most pages, wherever that is: "Draft", or where it was downloaded."""
    places = defaultdict(list)
    for line in (line for page in pages for line in page.lines if line.text):
        places[line.text, round(line.left), round(line.baseline)].append(line)
    stamps = [
        lines for lines in places.values() if len({line.page for line in lines}) >= max(3, 2 * LEAST_PAGES * len(pages))
    ]
    is_short = sum(map(len, {lines[0].text for lines in stamps})) <= LONGEST_WATERMARK
    return [line for lines in stamps for line in lines] if is_short else []


def _recurring(row: list[Line], inside: Counter[str]) -> list[Line]:
    """The lines at one height that recur, if most do. A text that repeats itself all down the page is no head."""
    wordings = Counter(DIGITS.sub("", line.text) for line in row)
    recurring = [line for line in row if wordings[DIGITS.sub("", line.text)] > max(1, inside[line.text])]
    return recurring if 2 * len(recurring) >= len(row) else []


def _page_numbers(page: Page) -> list[Line]:
    seen = [line for line in page.lines if line.text]
    if not seen:
        return []
    top, bottom = min(line.baseline for line in seen), max(line.baseline for line in seen)
    outermost = (
        line
        for line in seen
        if line.baseline - 1 < top < 1.5 * MARGIN * page.height
        or line.baseline + 1 > bottom > (1 - 1.5 * MARGIN) * page.height
    )
    numbers = [line for line in outermost if PAGE_NUMBER.fullmatch(line.text)]
    return numbers if len(numbers) <= 2 else []  # More are a table's row.
