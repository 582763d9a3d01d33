"""Decide who had a text first.

A text is as old as the first version of a work that held it. Versions differ, so each sentence is dated by itself.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from detection.document import Document
from detection.judging.findings import Finding, by_work
from detection.judging.rules import Rules
from detection.matching.results import SentenceMatch
from detection.provenance import is_later
from detection.text.spans import overlapping


def dated(document: Document, findings: Sequence[Finding], rules: Rules) -> list[Finding]:
    """The findings, each with the times at which its source and the work's author first had the matched text."""
    versions = {finding: same_work for same_work in by_work(findings) for finding in same_work}
    authors = [finding for finding in findings if finding.standing in ("draft", "own")]
    authors_at = cache(lambda offset: _holders(offset, authors))

    def with_times(finding: Finding) -> Finding:
        others = [one for one in versions[finding] if one is not finding]
        theirs, ours, before_own = [], [], set()
        for start, end, *_ in finding.sentences:
            middle = (start + end) // 2
            theirs.append(_first(finding.source.provenance.moment, _holders(middle, others)))
            ours.append(_first(document.moment_at(start), authors_at(middle)))
            own = [one for one in authors_at(middle) if one.standing == "own"]
            if finding.standing == "ordinary" and _outranks(own, theirs[-1], ours[-1], rules):
                before_own.add(start)
        return replace(
            finding,
            since=_of_most(finding.sentences, theirs),
            work_since=_of_most(finding.sentences, ours),
            before_own=frozenset(before_own),
        )

    return [*map(with_times, findings)]


def _outranks(own: Sequence[Finding], their_time: str, our_time: str, rules: Rules) -> bool:
    """Whether another source stops a sentence from counting as own, although the author's earlier work has it.

    Copying a text last year does not make it one's own. So the other source wins unless it is known to be later. The
    exception is a work that the user named as own: then the other source wins only if it is known to be earlier.
    """
    if vouched := [one for one in own if rules.names_as_own(one.source.url)]:
        return all(is_later(one.source.provenance.moment, their_time) for one in vouched)
    return bool(own) and not is_later(their_time, our_time)


def _holders(offset: int, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if overlapping((offset, offset + 1), finding.sentences)]


def _first(moment: str, holders: Iterable[Finding]) -> str:
    return min(filter(None, (moment, *(one.source.provenance.moment for one in holders))), default="")


def _of_most(sentences: Sequence[SentenceMatch], moments: Sequence[str]) -> str:
    """The moment by which at least half of the text of these sentences existed."""
    in_time = sorted(zip(moments, (one.end - one.start for one in sentences), strict=True))
    so_far = list(accumulate(length for _, length in in_time))
    return next((moment for (moment, _), length in zip(in_time, so_far, strict=True) if 2 * length >= so_far[-1]), "")
