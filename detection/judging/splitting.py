"""Give each passage one status, cutting it where its sentences are judged differently."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import get_args

from detection.document import Document
from detection.judging.attribution import COUNTED, Attribution, ShareCounts
from detection.matching.passages import VERBATIM_SHARE
from detection.matching.results import Block, Passage, SentenceMatch
from detection.verdicts import SCATTERED, Verdict

GRAVEST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
_ASIDES: tuple[Verdict, ...] = ("front_matter", "keywords", "acknowledgements", "licence")


def sentence_verdicts(
    passages: Sequence[Passage], attribution: Attribution, counts: ShareCounts
) -> list[list[Verdict]]:
    """For each sentence of each passage, the gravest verdict on any part of it.

    So a sentence that is partly borrowed and partly quoted shows as borrowed.
    """
    found: list[list[list[tuple[bool, int]]]] = [[[] for _ in passage.sentences] for passage in passages]
    starts = [[sentence.start for sentence in passage.sentences] for passage in passages]
    for claim in attribution.claims:
        of_sentence = found[claim.passage][bisect_right(starts[claim.passage], attribution.cuts[claim.first]) - 1]
        for piece in range(claim.first, claim.last):
            holder = counts.holders[piece]
            verdict = counts.reasons[piece] or (
                holder.verdict if holder and claim.verdict in COUNTED else claim.verdict
            )
            # A piece where nothing counts, such as a full stop, decides only if the sentence has no other.
            is_filler = attribution.sizes[piece] == 0
            of_sentence.append((is_filler, GRAVEST_FIRST.index(verdict)))
    return [[GRAVEST_FIRST[min(sentence)[1]] for sentence in passage] for passage in found]


def split(document: Document, passage: Passage, verdicts: Sequence[Verdict]) -> Iterator[tuple[Passage, Verdict]]:
    """Cut the passage into parts with one verdict each. A quotation inside borrowed text was copied too, and stays."""
    verdicts = _through_headings(verdicts)
    if len(set(verdicts)) == 1:
        yield passage, verdicts[0]
        return
    runs = _runs(passage.sentences, verdicts)
    settled: list[Verdict] = []
    for at, (verdict, sentences) in enumerate(runs):
        gaps = [(runs[at - 1][1][-1].end, sentences[0].start)] if at and runs[at - 1][0] == "borrowed" else []
        if at + 1 < len(runs) and runs[at + 1][0] == "borrowed":
            gaps.append((sentences[-1].end, runs[at + 1][1][0].start))
        embedded = verdict == "quoted" and (len(gaps) == 2 or not all(document.parts_paragraphs(*gap) for gap in gaps))
        settled += ["borrowed" if embedded else verdict] * len(sentences)

    runs = _runs(passage.sentences, settled)
    for verdict, sentences in runs:
        yield passage if len(runs) == 1 else part_of(passage, sentences), verdict


def _through_headings(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Give each heading, caption or formula the verdict of the text after it, so that it does not cut up a passage.

    The same goes for an address or a word of thanks in the middle of text that counts.
    """
    counted = [at for at, verdict in enumerate(verdicts) if verdict in COUNTED] or [0]
    is_passed = [
        one in SCATTERED or (one in _ASIDES and counted[0] < at < counted[-1]) for at, one in enumerate(verdicts)
    ]
    backwards = list(zip(verdicts, is_passed, strict=True))[::-1]
    following = next((verdict for verdict, passed in backwards if not passed), verdicts[0])
    return [following := following if passed else verdict for verdict, passed in backwards][::-1]


def _runs(sentences: Sequence[SentenceMatch], verdicts: Sequence[Verdict]) -> list[tuple[Verdict, list[SentenceMatch]]]:
    runs = groupby(zip(sentences, verdicts, strict=True), key=lambda judged: judged[1])
    return [(verdict, [sentence for sentence, _ in run]) for verdict, run in runs]


def part_of(passage: Passage, sentences: Sequence[SentenceMatch]) -> Passage:
    start, end = sentences[0].start, sentences[-1].end
    source_start = min(sentence.source_start for sentence in sentences)
    source_end = max(sentence.source_end for sentence in sentences)
    clipped = (
        Block(max(b.start, start), min(b.end, end), max(b.source_start, source_start), min(b.source_end, source_end))
        for b in passage.blocks_between(start, end)
    )
    blocks = tuple(block for block in clipped if block.start < block.end and block.source_start < block.source_end)
    length = sum(sentence.end - sentence.start for sentence in sentences)
    verbatim = sum(block.end - block.start for block in blocks) >= VERBATIM_SHARE * length
    return replace(
        passage,
        start=start,
        end=end,
        source_start=source_start,
        source_end=source_end,
        kind="verbatim" if verbatim else "translated" if passage.kind == "translated" else "reworded",
        similarity=round(sum((each.end - each.start) * each.similarity for each in sentences) / length, 3),
        sentences=tuple(sentences),
        blocks=blocks,
    )
