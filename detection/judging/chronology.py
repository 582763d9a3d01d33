"""Who had a text first. Text is as old as the first version that held it, so this is asked of each sentence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from detection.document import Document
from detection.judging.findings import Finding
from detection.judging.rules import Rules
from detection.matching.results import SentenceMatch
from detection.people import work_key
from detection.provenance import is_later
from detection.text.spans import overlapping


def dated(document: Document, findings: Sequence[Finding], rules: Rules) -> list[Finding]:
    """The findings, each with the times at which its source and the work's author first had the matched text."""
    versions = defaultdict(list)
    for finding in findings:
        versions[work_key(finding.source.provenance) or finding.source.url].append(finding)
    authors = [finding for finding in findings if finding.standing in ("draft", "own")]

    @cache
    def authors_holding(start: int, end: int) -> list[Finding]:
        return _holders((start, end), authors)

    def with_times(finding: Finding) -> Finding:
        same_work = [
            one for one in versions[work_key(finding.source.provenance) or finding.source.url] if one is not finding
        ]
        theirs = [_first(finding.source.provenance.moment, _holders(one, same_work)) for one in finding.sentences]
        ours = [_first(document.moment_at(one.start), authors_holding(*one[:2])) for one in finding.sentences]
        before_own = (
            sentence.start
            for sentence, their_time, our_time in zip(finding.sentences, theirs, ours, strict=True)
            if finding.standing == "ordinary"
            and _outranks(
                [one for one in authors_holding(*sentence[:2]) if one.standing == "own"], their_time, our_time, rules
            )
        )
        return replace(
            finding,
            since=_of_most(finding.sentences, theirs),
            work_since=_of_most(finding.sentences, ours),
            before_own=frozenset(before_own),
        )

    return [*map(with_times, findings)]


def _outranks(own: Sequence[Finding], their_time: str, our_time: str, rules: Rules) -> bool:
    """Whether another holder keeps a sentence from being own. Copying a text last year does not make it one's own.

    So the holder must be shown to have come later. Only where the user has named a work as the author's own, must the
    holder be shown to have come earlier.
    """
    if vouched := [one for one in own if rules.names_as_own(one.source.url)]:
        return all(is_later(one.source.provenance.moment, their_time) for one in vouched)
    return bool(own) and not is_later(their_time, our_time)


def _holders(sentence: Sequence[Any], findings: Iterable[Finding]) -> list[Finding]:
    middle = (sentence[0] + sentence[1]) // 2
    return [finding for finding in findings if overlapping((middle, middle + 1), finding.sentences)]


def _first(moment: str, holders: Iterable[Finding]) -> str:
    return min(filter(None, (moment, *(one.source.provenance.moment for one in holders))), default="")


def _of_most(sentences: Sequence[SentenceMatch], moments: Sequence[str]) -> str:
    """The moment by which half of the sentences' text was there."""
    in_time = sorted(zip(moments, (one.end - one.start for one in sentences), strict=True))
    so_far = list(accumulate(length for _, length in in_time))
    return next((moment for (moment, _), length in zip(in_time, so_far, strict=True) if 2 * length >= so_far[-1]), "")
