"""Hold a reader's result against the file's text as a second, crude route gives it, so that none is lost in silence."""

from collections.abc import Sequence
from dataclasses import replace

from detection.messages import Message
from detection.readers.legibility import SAMPLE, is_legible
from detection.text.characters import shortened, weighted_length
from detection.text.extracted import ExtractedText

MOST_UNEXPLAINED = 80
"""Letters, about a sentence. Less may be a label or a field that no program shows either."""
PROBE = 12
MOST_PROBES = 2000
"""Each probe passes over the text."""


def accounted(extracted: ExtractedText, crude: Sequence[str]) -> ExtractedText:
    """The text, with a problem if it lacks much of the `crude` pieces. Spacing and order make no difference."""
    text = "".join(extracted.text.split())
    pieces = ["".join(piece.split()) for piece in crude]
    if sum(map(len, pieces)) <= len(text) + MOST_UNEXPLAINED // 3:
        return extracted
    longest = sorted(range(len(pieces)), key=lambda at: -len(pieces[at]))[:MOST_PROBES]
    lost = [crude[at] for at in sorted(longest) if not _is_in(pieces[at], text)]
    if (letters := sum(weighted_length("".join(filter(str.isalpha, piece))) for piece in lost)) <= MOST_UNEXPLAINED:
        return extracted
    problem = Message("lost_text", count=letters, words=shortened(max(lost, key=len), 60))
    return replace(extracted, problems=(*extracted.problems, problem))


def with_garbage_named(extracted: ExtractedText) -> ExtractedText:
    """The text, with a problem if most of it is in no language at all, as when a font has an encoding of its own."""
    text = extracted.text
    places = range(0, len(text), max(SAMPLE, len(text) // 5))
    garbled = [place for place in places if not is_legible(text[place : place + SAMPLE // 2])]
    if 2 * len(garbled) <= len(places):
        return extracted
    problem = Message("garbled_text", words=shortened(text[garbled[0] :], 40))
    return replace(extracted, problems=(*extracted.problems, problem))


def _is_in(piece: str, text: str) -> bool:
    """Whether two of three probes are. A mark or a hyphen that the crude route does not know may break the third."""
    step = max((len(piece) - PROBE) // 2, 1)
    return sum(piece[at : at + PROBE] in text for at in (0, step, 2 * step)) > 1
