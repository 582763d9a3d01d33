"""Turn passages into ranked claims.

Each matched sentence is cut at quotation marks and at the edges of parts that are left out. Each part is one claim.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from detection.document import Document
from detection.judging.attribution import Attribution, Claim, Switch
from detection.judging.findings import Finding
from detection.matching.passages import VERBATIM_SHARE
from detection.matching.results import Passage, SentenceMatch
from detection.structure.quotations import word_count
from detection.text.spans import Span, merged, overlapping, without
from detection.verdicts import Region, Standing, Verdict

# When several sources match the same text, the lowest number wins. A template's text and the author's own text are not
# borrowed, whoever else has them. An excluded source is not listed here, and loses to all of these: excluding one
# source must not excuse a match with another.
_PRECEDENCE: dict[Verdict, int] = {"template": 0, "own": 2, "borrowed": 3, "quoted": 3}
_BEFORE_OWN = 1  # for a source that may have had the text before the author did
# If this share of a matched sentence is a quotation, the rest is taken for the author's "as Smith writes", unless the
# source has that wording too. With a lower value, a reworded sentence could hide behind a short quotation.
MOSTLY_QUOTED = 0.5
# If this many characters outside the marks are the source's, the rest was copied too. Fewer can be one word, by chance.
FEWEST_COPIED_AROUND_QUOTATION = 12


Uncounted = dict[tuple[Finding, int], Verdict]
"""The matches that are shown but do not count. The key is the finding and the match's offset; the value is why."""


class Switchable(NamedTuple):
    """A `Switch` before the document is cut into pieces, so it has offsets in place of piece numbers."""

    spans: Sequence[Span]
    reason: Verdict
    left_out: bool


def attribute(
    document: Document,
    passages: Sequence[tuple[Finding, Passage]],
    switches: Sequence[Switchable],
    uncounted: Uncounted,
) -> Attribution:
    """Cut the document into pieces, and rank the claims to them. A claim's `passage` is its place in `passages`."""
    ranked = sorted(
        (
            _precedence(part.verdict, passage, sentence.start in finding.before_own),
            -sentence.similarity,
            finding.rank,
            number,
            part,
        )
        for number, (finding, passage) in enumerate(passages)
        for sentence in passage.sentences
        for part in _parts(document, uncounted.get((finding, sentence.start), finding.standing), passage, sentence)
    )
    spans = [*(Span(*part[:2]) for *_, part in ranked), *(span for switch in switches for span in switch.spans)]
    cuts = sorted({0, len(document.extracted.text), *chain.from_iterable(spans)})
    piece_at = {offset: piece for piece, offset in enumerate(cuts)}
    cited = merged(Span(*one[:2]) for one in document.outline.cited) if ranked else []
    claims = [
        Claim(
            piece_at[start],
            piece_at[end],
            number,
            verdict,
            -negated,
            bool(overlapping([(start + end) // 2] * 2, cited)),
        )
        for _, negated, _, number, (start, end, verdict) in ranked
    ]
    in_pieces = [
        Switch(tuple((piece_at[start], piece_at[end]) for start, end in one.spans), one.reason, one.left_out)
        for one in switches
    ]
    return Attribution(cuts, np.diff(document.letters_before[cuts]).tolist(), claims, in_pieces)


def too_short(
    document: Document, passages: Sequence[tuple[Finding, Passage]], min_words: int
) -> set[tuple[Finding, int]]:
    """The finding and the offset of each sentence whose passage matches fewer than `min_words` judged words."""

    def words(passage: Passage) -> float:
        parts = (part for one in passage.sentences for part in without(Span(*one[:2]), document.unjudged))
        return sum(word_count(document.analysed, part) for part in parts)

    counted = (
        (finding, passage) for finding, passage in passages if min_words and finding.standing in ("ordinary", "own")
    )
    return {
        (finding, one.start) for finding, passage in counted if words(passage) < min_words for one in passage.sentences
    }


def is_quoted_exactly(document: Document, passage: Passage) -> bool:
    """Whether the text inside the passage's quotation marks is the source's exact wording."""
    quoted = [part for each in passage.sentences for part in _cut(each, document.regions) if part.verdict == "quoted"]
    whole = sum(document.counted(start, end) for start, end, _ in quoted)
    return _shared(document, passage, quoted) >= VERBATIM_SHARE * whole > 0


def _shared(document: Document, passage: Passage, parts: Sequence[Region]) -> int:
    return sum(
        document.counted(max(start, block.start), min(end, block.end))
        for start, end, _ in parts
        for block in passage.blocks_between(start, end)
    )


def _precedence(verdict: Verdict, passage: Passage, is_before_own: bool) -> tuple[bool, bool, int]:
    """A claim's sort key. Matching the author's earlier work by meaning alone must not excuse copied words."""
    precedence = _PRECEDENCE.get(verdict, 0)
    return verdict not in _PRECEDENCE, passage.by_meaning, min(precedence, _BEFORE_OWN) if is_before_own else precedence


def _parts(document: Document, standing: Standing | Verdict, passage: Passage, sentence: SentenceMatch) -> list[Region]:
    """Cut a sentence into parts with one verdict each. Text that is left out gets one too, since it may be put back."""
    parts = list(_cut(sentence, document.regions))
    if standing != "ordinary":
        return [part._replace(verdict=standing) for part in parts]
    parts = _around_quotation(document, passage, parts) if len(parts) > 1 else parts
    return [part if part.verdict == "quoted" else part._replace(verdict="borrowed") for part in parts]


def _cut(sentence: SentenceMatch, regions: Sequence[Region]) -> Iterator[Region]:
    at, end = sentence.start, sentence.end
    for region in overlapping(sentence, regions):
        if at < region.start:
            yield Region(at, region.start, "borrowed")
        yield Region(max(at, region.start), min(end, region.end), region.verdict)
        at = region.end
    if at < end:
        yield Region(at, end, "borrowed")


def _around_quotation(document: Document, passage: Passage, parts: list[Region]) -> list[Region]:
    """Drop the words that only introduce a quotation. If they are few and all the source's, they count as quoted."""
    quoted = sum(document.counted(start, end) for start, end, verdict in parts if verdict == "quoted")
    if not quoted or quoted < MOSTLY_QUOTED * document.counted(parts[0].start, parts[-1].end):
        return parts
    around = [part for part in parts if part.verdict == "borrowed"]
    copied = _shared(document, passage, around)
    if copied >= FEWEST_COPIED_AROUND_QUOTATION:
        return parts
    if copied == sum(document.counted(start, end) for start, end, _ in around):
        return [part._replace(verdict="quoted") if part in around else part for part in parts]
    return [part for part in parts if part not in around]
