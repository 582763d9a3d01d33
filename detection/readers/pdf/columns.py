"""Puts two columns in reading order where a file draws them row by row, across the gutter."""

from bisect import bisect_left
from statistics import median

from detection.readers.pdf.lines import PageText

Span = tuple[int, int]

LEAST_ROWS = 6
"""Fewer rows with a gap in one place may be a small table, or chance in justified text."""
LEAST_GUTTER = 9.0
LEAST_FILL = 0.28
"""Of the page's width: both halves must hold lines of prose, not the labels and values of a form."""


def in_reading_order(page: PageText, spans: list[Span]) -> list[Span]:
    # A run of rows cannot fall between two probes, and on most pages the probes are all that is paid for.
    if not any(_cut(page, span) for span in spans[:: LEAST_ROWS - 1]):
        return spans
    cuts = [_cut(page, span) for span in spans]
    edges = [page.origin(cut)[0] for cut in cuts if cut]
    edge = median(edges)
    rows = [index for index, cut in enumerate(cuts) if cut and abs(page.origin(cut)[0] - edge) < 2]
    if len(rows) < LEAST_ROWS:
        return spans
    ordered: list[Span] = []
    right: list[Span] = []
    for index, (start, end) in enumerate(spans):
        middle = _first_past(page, (start, end), edge - 2)
        if index < rows[0] - 1 or (start < middle < end and not _gap_before(page, start, middle)):
            ordered += [*right, (start, end)]  # A title or a caption across both columns.
            right = []
            continue
        if middle > start:
            ordered.append((start, start + len(page.text[start:middle].rstrip())))
        if middle < end:
            right.append((middle, end))
    return ordered + right


def _cut(page: PageText, span: Span) -> int:
    """Where the right column's text begins in a row that holds a line of each column; else 0."""
    start, end = span
    middle = _first_past(page, span, page.width / 2)
    if not start < middle < end:
        return 0
    # The margins may differ, so the gutter can lie a word or two off the page's centre.
    near = range(max(start + 1, middle - 12), min(end, middle + 12))
    for cut in (index for index in near if page.text[index - 1] == " " != page.text[index]):
        if _gap_before(page, start, cut):
            left = page.right_edge(cut - 2) - page.origin(start)[0]
            if min(left, page.right_edge(end - 1) - page.origin(cut)[0]) > LEAST_FILL * page.width:
                return cut
    return 0


def _first_past(page: PageText, span: Span, x: float) -> int:
    index = span[0] + bisect_left(range(*span), x, key=lambda at: page.origin(at)[0])
    while index < span[1] and page.text[index].isspace():
        index += 1
    return index


def _gap_before(page: PageText, start: int, index: int) -> bool:
    last = start + len(page.text[start:index].rstrip()) - 1
    return page.origin(index)[0] - page.right_edge(last) >= LEAST_GUTTER
