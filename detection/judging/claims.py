"""Turn passages into claims: cut each matched sentence at quotation marks and sections, and rank the parts."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from detection.document import Document
from detection.judging.attribution import Attribution, Claim
from detection.judging.findings import Finding
from detection.matching.passages import VERBATIM_SHARE
from detection.matching.results import Passage, SentenceMatch
from detection.verdicts import Region, Standing, Verdict

# Who gets text that several sources hold; the lowest wins. What everyone was given, or the author wrote before, is
# not borrowed wherever else it stands. Excluding a source says nothing of the others, so it yields to them.
_PRECEDENCE: dict[Verdict, int] = {"template": 0, "own": 1, "borrowed": 2, "quoted": 2}
# When this much of a matched sentence is a quotation, the rest is the author's "as Smith writes", unless the source
# has that wording too. Lower, and a reworded sentence hides behind a short quotation.
MOSTLY_QUOTED = 0.5
# Shared characters outside the marks that show the rest was copied too. Fewer can be a word that happens to agree.
FEWEST_COPIED_AROUND_QUOTATION = 12


def attribute(document: Document, passages: Sequence[tuple[Finding, Passage]]) -> Attribution:
    """Cut the document into pieces, and rank the claims to them. A claim's `passage` is its place in `passages`."""
    ranked = sorted(
        (_precedence(part.verdict, passage), -sentence.similarity, finding.rank, number, part)
        for number, (finding, passage) in enumerate(passages)
        for sentence in passage.sentences
        for part in _parts(document, finding.standing, passage, sentence)
    )
    cuts = sorted({0, len(document.extracted.text), *(offset for *_, part in ranked for offset in part[:2])})
    piece_at = {offset: piece for piece, offset in enumerate(cuts)}
    claims = [
        Claim(piece_at[part.start], piece_at[part.end], number, part.verdict, -negated_similarity)
        for _, negated_similarity, _, number, part in ranked
    ]
    return Attribution(cuts, np.diff(document.counted_before[cuts]).tolist(), claims)


def is_quoted_exactly(document: Document, passage: Passage) -> bool:
    """Whether the text within its quotation marks is the source's wording, whatever introduces it."""
    quoted = [part for each in passage.sentences for part in _cut(each, document.regions) if part.verdict == "quoted"]
    whole = sum(document.counted(start, end) for start, end, _ in quoted)
    return _shared(document, passage, quoted) >= VERBATIM_SHARE * whole > 0


def _shared(document: Document, passage: Passage, parts: Sequence[Region]) -> int:
    return sum(
        document.counted(max(start, block.start), min(end, block.end))
        for start, end, _ in parts
        for block in passage.blocks_between(start, end)
    )


def _precedence(verdict: Verdict, passage: Passage) -> tuple[bool, bool, int]:
    """A claim's sort key. Matching the author's earlier work by meaning alone must not excuse copied words."""
    return verdict not in _PRECEDENCE, passage.by_meaning, _PRECEDENCE.get(verdict, 0)


def _parts(document: Document, standing: Standing, passage: Passage, sentence: SentenceMatch) -> list[Region]:
    parts = list(_cut(sentence, document.regions))
    if standing != "ordinary":
        return [part._replace(verdict=standing) if part.verdict in ("borrowed", "quoted") else part for part in parts]
    return _around_quotation(document, passage, parts) if len(parts) > 1 else parts


def _cut(sentence: SentenceMatch, regions: Sequence[Region]) -> Iterator[Region]:
    at, end = sentence.start, sentence.end
    following = bisect_right(regions, at, key=lambda region: region.end)
    while following < len(regions) and (region := regions[following]).start < end:
        if at < region.start:
            yield Region(at, region.start, "borrowed")
        yield Region(max(at, region.start), min(end, region.end), region.verdict)
        at = region.end
        following += 1
    if at < end:
        yield Region(at, end, "borrowed")


def _around_quotation(document: Document, passage: Passage, parts: list[Region]) -> list[Region]:
    """The parts less the words that only introduce a quotation. If the source has those too, they are quoted."""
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
