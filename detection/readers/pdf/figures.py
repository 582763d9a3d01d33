"""The fingerprints of a page's pictures, as the page shows them: masked, cropped and upright."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from detection.pictures.fingerprints import LOGO_REPEATS, MOST_PICTURES, Fingerprint, Showing, worth_keeping
from detection.readers.allowance import allow_more
from detection.readers.pdf.drawing import Bitmap, Drawing, area
from detection.readers.pdf.pages import Page
from detection.text.extracted import ExtractedText

WHOLE_PAGE = 0.85
"""A picture that covers this much of its page is a scan or a background."""
TALLEST_STRIP = 0.45
"""Of its width. Taller ones that touch are pictures of their own."""
SECONDS_A_PICTURE = 0.3


class Figure(NamedTuple):
    picture: Fingerprint
    size: tuple[float, float]
    page: int
    """From 0."""
    letters_above: int


class Figures:
    """Gathers those of one file."""

    def __init__(self) -> None:
        self._found: list[Figure] = []
        self._room = LOGO_REPEATS * MOST_PICTURES

    def take(self, drawing: Drawing, page: Page, number: int) -> None:
        if not drawing.bitmaps or drawing.has_ocr_layer:
            return
        from detection.pictures.previews import LEAST_POINTS, fingerprint, is_large_enough, preview_size

        for box, (across, down) in _joined(drawing.bitmaps):
            width, height = box[2] - box[0], box[3] - box[1]
            if (
                self._room
                and is_large_enough((width, height), LEAST_POINTS)
                and area(box) < WHOLE_PAGE * area(drawing.box)
            ):
                self._room -= 1
                allow_more(SECONDS_A_PICTURE)
                size = preview_size(max(width * across, 1), max(height * down, 1))
                if picture := fingerprint(drawing.figure(box, size)):
                    above = (line for line in page.lines if line.baseline < drawing.box[3] - box[3])
                    self._found.append(Figure(picture, (width, height), number, sum(len(line.text) for line in above)))

    def placed_in(self, extracted: ExtractedText) -> ExtractedText:
        starts = (*extracted.page_starts, len(extracted.text) + 1)
        showings = []
        for picture, size, page, above in self._found:
            offset = max(min(starts[page] + above, starts[page + 1] - 1), starts[page])
            showings.append(Showing(picture._replace(offset=min(offset, len(extracted.text))), size, page))
        return replace(extracted, pictures=worth_keeping(showings, len(extracted.page_starts)))


def _joined(bitmaps: Sequence[Bitmap]) -> Iterator[Bitmap]:
    """Some printer drivers cut a picture into strips, which they draw from the top down."""
    whole, *others = bitmaps
    for strip in others:
        left, bottom, right, top = whole.box
        touches = max(abs(strip.box[0] - left), abs(strip.box[2] - right), abs(strip.box[3] - bottom)) < 0.3
        if touches and strip.box[3] - strip.box[1] <= TALLEST_STRIP * (right - left):
            whole = whole._replace(box=(left, strip.box[1], right, top))
        else:
            yield whole
            whole = strip
    yield whole
