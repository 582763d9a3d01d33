"""Find what the author set off as a quotation, without letting a stray mark excuse what follows it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from detection.text.analysed import AnalysedText
from detection.text.characters import COMMON_HAN, CYRILLIC
from detection.text.paragraphs import paragraph_starts
from detection.text.spans import Span, merged

# Fewer words in marks are a name, a title or a term, and belong to the sentence around them.
FEWEST_WORDS = 4
# Marks further apart are more likely two strays than one quotation. Raising these excuses more; lowering them
# calls a very long quotation borrowed.
MOST_WORDS = 500
MOST_PARAGRAPHS = 3
# A shorter paragraph is a line of verse, a list item or a page number, and does not count towards that limit.
SHORTEST_PARAGRAPH = 70
# A block quote cannot be a slip, but a whole chapter in a quotation style is no quotation either.
MOST_BLOCK_WORDS = 1000
CHINESE_CHARACTERS_A_WORD = 1.6
DEEPEST_NESTING = 8

# An opening mark, and the marks that close it.
_CLOSERS = {
    "«": "»",
    "“": '”"',
    "„": '“”"',
    '"': '"”',
    "＂": "＂",
    "‘": "’",
    "‚": "‘’",
    "‹": "›",
    "「": "」",
    "『": "』",
}
_ALWAYS_OPEN = "«„‚‹「『"
_ALWAYS_CLOSE = "»”›」』"
_MARK = re.compile('[«»“”„"＂‚‘’‹›「」『』]')
# German turns the marks round: »so«. The spaces beside them tell it from a stray mark.
_REVERSED = re.compile(r"»(?<![^\s(\[]»)(?=\w)([^«»]*+)«(?<!\s«)(?!\w)")
_REVERSED_SINGLE = re.compile(r"›(?<![^\s(\[]›)(?=\w)([^‹›]*+)‹(?<!\s‹)(?!\w)")
_CYRILLIC = re.compile(f"[{CYRILLIC}]")
_SENTENCE_END = re.compile(r"[.!?…]\s")
_PARAGRAPH_END = re.compile(r"[.!?…][^\S\n]*\n")
# What follows the end of a quotation: a stop, a reference, the author's words after a dash, or the paragraph's end.
_ENDS_CLAUSE = re.compile(r"(?<=[.!?…].)|[.!?…;]|\d|\s*[\[(]|,\s*[-–—]|[^\S\n]*(?:\n|$)")


class _Opening(NamedTuple):
    mark: str
    offset: int
    paragraph: int


def find_quotations(text: str, analysed: AnalysedText, block_quotes: Sequence[Span] = ()) -> list[Span]:
    """The quotations with their marks: in order, and never overlapping. `text` is what a reader sees of `analysed`."""
    turned = _REVERSED_SINGLE.sub(r"‹\1›", _REVERSED.sub(r"«\1»", text))
    marked = [span for span in _paired_marks(turned) if FEWEST_WORDS <= word_count(analysed, span) <= MOST_WORDS]
    blocks = [span for span in merged(block_quotes, text) if word_count(analysed, span) <= MOST_BLOCK_WORDS]
    return merged(marked + blocks, text)


def word_count(analysed: AnalysedText, span: Span) -> float:
    """Chinese has no spaces, so its words are reckoned from its characters."""
    within = analysed.words_between(*span)
    chinese = len(COMMON_HAN.findall(analysed.text, *span))
    return float(within.stop - within.start - chinese + chinese / CHINESE_CHARACTERS_A_WORD)


def _paired_marks(text: str) -> Iterator[Span]:
    offsets = [mark.start() for mark in _MARK.finditer(text)]
    if len(offsets) < 2:
        return
    paragraphs = [*paragraph_starts(text), len(text)]
    # (paragraphs + 1,): how many paragraphs of prose stand before each.
    prose = list(accumulate((end - start >= SHORTEST_PARAGRAPH for start, end in pairwise(paragraphs)), initial=0))
    pending: list[_Opening] = []
    shared: dict[_Opening, Span] = {}  # where a quotation ends if no mark of its own closes it
    for offset in offsets:
        mark, paragraph = text[offset], bisect_right(paragraphs, offset) - 1
        pending = [
            each for each in pending[-DEEPEST_NESTING:] if prose[paragraph] - prose[each.paragraph] < MOST_PARAGRAPHS
        ]
        partner = next((opening for opening in reversed(pending) if mark in _CLOSERS[opening.mark]), None)
        opens, closes = _roles(text, offset)
        # A mark that could be either is trusted to close only within its own paragraph.
        if closes and partner and (not opens or partner.paragraph == paragraph):
            del pending[pending.index(partner) :]
            yield Span(partner.offset, offset + 1)
            shared.pop(partner, None)
            for outer in reversed(pending):
                if outer.mark != partner.mark:
                    break
                is_open = outer not in shared or _may_go_on(text, shared[outer], offset)
                if is_open and _may_share_closing_mark(text, outer, partner, offset):
                    shared[outer] = Span(outer.offset, offset + 1)
            # English and Chinese open each paragraph of a quotation, and close only the last.
            while pending and partner.offset == paragraphs[partner.paragraph] and _precedes(pending[-1], partner):
                if pending[-1] in shared and _ENDS_CLAUSE.match(text, shared[pending[-1]].end):
                    break
                partner = pending.pop()
                yield Span(partner.offset, offset + 1)
        elif opens:
            pending.append(_Opening(mark, offset, paragraph))
    yield from shared.values()


def _may_go_on(text: str, so_far: Span, closing: int) -> bool:
    """Whether a quotation that could have ended with one inner quotation may run on to the end of a later one.

    A name within a name, as in «Завод «Прогресс», is closed already, and must not excuse the text after it.
    """
    may_be_name = len(text[so_far.start : text.index(text[so_far.start], so_far.start + 1)].split()) < FEWEST_WORDS
    border = _SENTENCE_END if may_be_name else _PARAGRAPH_END
    return not _ENDS_CLAUSE.match(text, so_far.end) and not border.search(text, so_far.end, closing)


def _may_share_closing_mark(text: str, outer: _Opening, inner: _Opening, closing: int) -> bool:
    """Whether one mark may close both, as Russian writes «Он читал «Войну и мир». The outer one may be a stray."""
    inside = text[inner.offset + 1 : closing]
    is_introduced = text[outer.offset + 1].isupper() or ":" in text[max(0, outer.offset - 3) : outer.offset]
    is_name = inside[:1].isupper() or len(inside.split()) < FEWEST_WORDS
    ends_here = _ENDS_CLAUSE.match(text, closing + 1) or not _SENTENCE_END.search(text, outer.offset, inner.offset)
    is_plausible = is_introduced or (is_name and outer.paragraph == inner.paragraph)
    return bool(_CYRILLIC.search(text, outer.offset, closing) and ends_here and is_plausible)


def _precedes(earlier: _Opening, later: _Opening) -> bool:
    return earlier.mark == later.mark and earlier.paragraph + 1 == later.paragraph


def _roles(text: str, offset: int) -> tuple[bool, bool]:
    """Whether the mark there can open a quotation, and whether it can close one."""
    mark, before, after = text[offset], text[offset - 1 : offset] or " ", text[offset + 1 : offset + 2] or " "
    if mark in _ALWAYS_OPEN or mark in _ALWAYS_CLOSE:
        return mark in _ALWAYS_OPEN, mark in _ALWAYS_CLOSE
    spaced_letter_follows = after.isalnum() and not COMMON_HAN.match(after)
    if mark == "‘":  # it opens in English and Chinese, and closes in German
        return True, not (before.isspace() or spaced_letter_follows)
    if mark == "’":  # also the apostrophe
        return False, not spaced_letter_follows
    if before.isspace() or before in "([（:：":
        return True, after.isspace() or after in ".,;"
    if after.isspace() or after in ".,;:!?)]。，；：！？）":
        return mark == "“" and after in "\r\n", True  # Chinese is wrapped anywhere, even after an opening mark
    # Chinese has no spaces to tell by.
    return True, not spaced_letter_follows or bool(COMMON_HAN.match(before))
