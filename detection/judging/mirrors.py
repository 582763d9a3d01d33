"""Show one entry for a text that stands at several addresses, and keep similar sources together."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.judging.findings import Finding
from detection.provenance import vouched_author


def without_mirrors(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with each mirror folded into the best copy of its text.

    Only sources of one standing and author fold, or a rule about one address would silently decide for another.
    """
    if len(findings) < 2:
        return list(findings)
    from detection.groups.folding import fold_mirrors  # slow to import, and `compare --pairs` never comes here

    alike = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.rank):
        alike[finding.standing, finding.source.snippet_only, vouched_author(finding.source.provenance)].append(finding)
    return [
        finding
        for some in alike.values()
        for places in fold_mirrors([finding.source.analysed for finding in some])
        for finding in _folded([some[place] for place in places])
    ]


def similar_labels(findings: Sequence[Finding]) -> dict[str, str]:
    """For each address, a label that it shares with the sources of nearly the same content."""
    if len(findings) < 2:
        return {}
    from detection.groups.folding import fold_similar

    ranked = sorted(findings, key=lambda finding: finding.rank)
    return {
        ranked[place].source.url: ranked[places[0]].source.url
        for places in fold_similar([finding.source.analysed for finding in ranked])
        for place in places
    }


def _folded(copies: Sequence[Finding]) -> Iterator[Finding]:
    """Copies of one text, folded. One that holds a sentence which the best lacks stays, so that no evidence is lost."""
    while copies:
        best, *others = copies
        mirrors = [other for other in others if _adds_nothing(other, best)]
        yield replace(best, mirrors=tuple(sorted(mirror.source.url for mirror in mirrors)))
        copies = [other for other in others if other not in mirrors]


def _adds_nothing(copy: Finding, best: Finding) -> bool:
    held = sorted(sentence for passage in best.passages for sentence in passage.sentences)
    ends = [sentence.end for sentence in held]
    return all(
        (at := bisect_right(ends, sentence.start)) < len(held) and held[at].start < sentence.end
        for passage in copy.passages
        for sentence in passage.sentences
    )
