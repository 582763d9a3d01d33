"""Which text of a page a person cannot see. Geometry names the suspects; a picture of the page decides."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pypdfium2.raw as raw

from detection.readers.pdf.drawing import Box, Drawing, Pixels, Text, area, identity, meets
from detection.readers.pdf.lines import OMITTED, PageText
from detection.readers.visibility import FAINT, HIDDEN_TEXT, THINNEST, TINY_POINTS, TINY_TEXT, WHITE, WHITE_TEXT, alike
from detection.text.characters import weighted_length

_SMALL = "small"
"""The kind of print that is tiny unless its place on the page explains it."""
_ORNAMENT = re.compile(r"(?<!\S)[\x00-\x08\u2500-\u27bf\ue000-\uf8ff\ufffd]+(?!\S)")
"""Signs that stand apart and spell nothing. TeX draws a frame's corners with them, in the paper's colour if need be."""
TRANSPARENT = FAINT
"""Of 255: black of no more opacity than this is as faint as the faintest grey that is flagged."""
MOST_PATCHES = 200
"""Only a page's largest shapes are tried as covers and backgrounds: a map or a chart draws thousands."""
STRAY_POINTS = 200
"""Text that is covered, clipped or off the page is flagged only past this length on a page, about six words: less is
a slip of layout, such as the end of an overlong line or the labels of one chart under another."""
STRIDE = 16
"""One character in this many is traced to the object that draws it, to learn roughly how many each holds."""
SMALLEST_SEEN = TINY_POINTS / 2
"""Points. Print between this and tiny is seen where it is expected: as a subscript, or as the label of a plot."""
LEAST_SUBSCRIPT = 0.4
"""Of the size of the character beside it. A subscript's subscript has half."""
LONGEST_LABEL, MOST_IN_LABELS = 40, 400
"""Letters of one label, and of all those on a page. More is padding."""
SCAN_SHARE = 0.5
LEAST_INK = 0.04
"""The share of a word's box that its letters darken on a scan."""


def concealments(page: PageText, drawing: Drawing, texts: Sequence[Text]) -> list[str]:
    """How each character of the page's `texts` is concealed, or an empty list if all can be seen."""
    places = (at for at in range(0, len(page.text), STRIDE) if at not in page.respelt)
    probes = Counter(identity(raw.FPDFText_GetTextObject(page.handle.raw, at)) for at in places)
    verdicts = _VisibilityTest(drawing, probes).verdicts(texts)
    if not verdicts:
        return []
    kinds = [
        verdicts.get(identity(raw.FPDFText_GetTextObject(page.handle.raw, at)), "") for at in range(len(page.text))
    ]
    for at, character in enumerate(page.text):
        # pdfium makes up the spaces between pieces of text. Next to a visible piece such a space is a real gap.
        if character.isspace() and 0 < at < len(kinds) - 1 and raw.FPDFText_IsGenerated(page.handle.raw, at):
            kinds[at] = kinds[at - 1] if kinds[at - 1] == kinds[at + 1] else ""
    _settle_small_print(page, kinds)
    for run in _ORNAMENT.finditer(page.text):
        if all(kinds[at] for at in range(*run.span()) if not page.text[at].isspace()):
            kinds[run.start() : run.end()] = [OMITTED] * len(run[0])
    return kinds


def _settle_small_print(page: PageText, kinds: list[str]) -> None:
    """Small print is seen as a subscript of print that is little larger, or as a short label on a line of its own."""
    labels: list[int] = []
    for start, end in page.spans() if _SMALL in kinds else ():
        small = [at for at in range(start, end) if kinds[at] == _SMALL]
        larger = [at for at in range(start, end) if not kinds[at] and not page.text[at].isspace()]
        if not larger:
            labels += small if _letters(page, small) <= LONGEST_LABEL else []
            continue
        for at in small:
            beside = larger[max(bisect(larger, at) - 1, 0)]
            kinds[at] = "" if page.size(at) >= LEAST_SUBSCRIPT * page.size(beside) else _SMALL
    for at in labels if _letters(page, labels) <= MOST_IN_LABELS else ():
        kinds[at] = ""
    kinds[:] = [TINY_TEXT if kind == _SMALL else kind for kind in kinds]


def _letters(page: PageText, places: Sequence[int]) -> int:
    return weighted_length("".join(filter(str.isalpha, map(page.text.__getitem__, places))))


class _VisibilityTest:
    def __init__(self, drawing: Drawing, probes: Counter[int]) -> None:
        self._probes = probes
        self._drawing = drawing
        self._patches = sorted(drawing.patches, key=lambda patch: -area(patch.box))[:MOST_PATCHES]

    def verdicts(self, texts: Sequence[Text]) -> dict[int, str]:
        drawing = self._drawing
        placed = [(text, drawing.bounds(text.handle, text.transform)) for text in texts]
        placed = [(text, box) for text, box in placed if box[2] > box[0] or box[3] > box[1]]
        covered, camouflaged = self._suspects(placed)
        unpainted = sum(area(box) for text, box in placed if text.opacity <= TRANSPARENT or text.order in covered)
        if drawing.pictured_share >= SCAN_SHARE and unpainted > 0.8 * sum(area(box) for _, box in placed):
            drawing.has_ocr_layer = True
            return {}
        suspects = [text for text, _ in placed if text.order in covered]
        uncovered = drawing.render(suspects) if suspects else None
        verdicts = {}
        strays: list[tuple[Text, Box]] = []
        for text, box in placed:
            if self._is_cropped_off(text, box):
                verdicts[identity(text.handle)] = OMITTED
            elif kind := self._by_paint(text, box, text.order in camouflaged):
                verdicts[identity(text.handle)] = kind
            elif (
                not meets(box, drawing.box)
                or drawing.is_clipped_away(text, box)
                or (
                    uncovered is not None
                    and text.order in covered
                    and text.opacity > TRANSPARENT
                    and self._leaves_no_trace(uncovered, box)
                )
            ):
                strays.append((text, box))
        if sum(max(box[2] - box[0], box[3] - box[1]) for _, box in strays) > STRAY_POINTS:
            verdicts |= {identity(text.handle): HIDDEN_TEXT for text, _ in strays}
        return verdicts

    def _is_cropped_off(self, text: Text, box: Box) -> bool:
        """Whether it lies outside what is shown of an included figure, which may be a whole page of another paper."""
        if text.window and not meets(box, text.window):
            return True
        return text.transform is not None and self._drawing.is_clipped_away(text, box)

    def _by_paint(self, text: Text, box: Box, camouflaged: bool) -> str:
        if text.opacity <= TRANSPARENT:
            return "" if self._over_ink(box) else HIDDEN_TEXT
        if _is_crammed(text, box, STRIDE * (self._probes[identity(text.handle)] - 1)):
            return TINY_TEXT
        is_white = (camouflaged or alike(text.colour, WHITE)) and self._blends_in(text, box)
        if _is_tiny(text, box):
            return _SMALL if text.points > SMALLEST_SEEN and text.width >= THINNEST and not is_white else TINY_TEXT
        return WHITE_TEXT if is_white else ""

    def _suspects(self, placed: list[tuple[Text, Box]]) -> tuple[set[int], set[int]]:
        """The texts that something is drawn over, and those drawn on a shape of their own colour."""
        if not self._patches or not placed:
            return set(), set()
        boxes = np.array([box for _, box in placed])  # (texts, 4)
        orders = np.array([text.order for text, _ in placed])
        colours = np.array([text.colour for text, _ in placed])  # (texts, 3)
        covered, camouflaged = np.zeros((2, len(placed)), dtype=bool)
        left, bottom, right, top = boxes.T.copy()
        for patch in self._patches:
            box = patch.box
            within = (left >= box[0] - 1) & (bottom >= box[1] - 1) & (right <= box[2] + 1) & (top <= box[3] + 1)
            if within.any():
                covered |= within & (orders < patch.order)
                if patch.colour:
                    camouflaged |= within & (orders > patch.order) & (abs(colours - patch.colour).max(axis=1) <= FAINT)
        return set(orders[covered].tolist()), set(orders[camouflaged].tolist())

    @cached_property
    def _backdrop(self) -> Pixels:
        return self._drawing.render([])

    def _blends_in(self, text: Text, box: Box) -> bool:
        behind = self._drawing.crop(self._backdrop, box)
        return bool(behind.size and (abs(behind - text.colour).max(axis=2) <= FAINT).mean() > 0.8)

    def _over_ink(self, box: Box) -> bool:
        """Whether something is drawn under the box, as under the OCR of a figure or of letters drawn as shapes."""
        behind = self._drawing.crop(self._backdrop, box).sum(axis=2)
        return bool(behind.size and (abs(behind - np.median(behind)) > 3 * FAINT).mean() > LEAST_INK)

    def _leaves_no_trace(self, with_text: Pixels, box: Box) -> bool:
        change = abs(self._drawing.crop(with_text, box) - self._drawing.crop(self._backdrop, box))
        return bool(change.max(initial=0) <= FAINT / 2)


def _is_crammed(text: Text, box: Box, least_characters: int) -> bool:
    """Whether its letters are drawn on top of each other. An average one is half as wide as the font is high."""
    if least_characters <= 0:
        return False
    thickness, length = sorted((box[2] - box[0], box[3] - box[1]))
    return length < least_characters * THINNEST * min(text.points, 1.5 * thickness) / 2


def _is_tiny(text: Text, box: Box) -> bool:
    if text.points > TINY_POINTS and text.width >= THINNEST:
        return False
    # A Type 3 font may keep its size in its glyphs; and a chart that was scaled down to fit has honest tiny labels.
    if min(box[2] - box[0], box[3] - box[1]) > 1.5 * TINY_POINTS and text.width >= THINNEST:
        return False
    return not (text.transform and text.points > SMALLEST_SEEN and abs(text.transform.a) != 1)
