"""Fold mirrors, which are copies of one text at several addresses, into one entry, and group similar sources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.judging.findings import Finding
from detection.people import authors_of
from detection.provenance import is_later
from detection.text.spans import overlapping


def without_mirrors(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with each mirror folded into the best copy of its text.

    Two sources fold only if they have the same standing and authors, and neither or both are later than the work.
    Otherwise the report would say things about one address that are true only of the other.
    """
    if len(findings) < 2:
        return list(findings)
    from detection.groups.folding import fold_mirrors  # slow to import, and `compare --pairs` never comes here

    alike = defaultdict(list)
    for finding in sorted(_without_repeated_versions(findings), key=lambda finding: finding.rank):
        authors = frozenset(author.key for author in authors_of(finding.source.provenance))
        later = is_later(finding.since, finding.work_since)
        alike[finding.standing, finding.source.snippet_only, authors, later].append(finding)
    return [
        finding
        for some in alike.values()
        for places in fold_mirrors([finding.source.analysed for finding in some])
        for finding in _folded([some[place] for place in places])
    ]


def similar_labels(findings: Sequence[Finding]) -> dict[str, str]:
    """Map each address to a label. Sources with nearly the same content get the same label."""
    if len(findings) < 2:
        return {}
    from detection.groups.folding import fold_similar

    ranked = sorted(findings, key=lambda finding: finding.rank)
    return {
        ranked[place].source.url: ranked[places[0]].source.url
        for places in fold_similar([finding.source.analysed for finding in ranked])
        for place in places
    }


def _without_repeated_versions(findings: Sequence[Finding]) -> Iterator[Finding]:
    """Drop each version of a work in the service that matches nothing beyond a fuller or earlier version."""
    shown: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda one: (-one.explained, one.source.provenance.moment, one.rank)):
        known = finding.source.provenance
        others = (one for one in shown[known.work] if one.source.provenance.moment != known.moment)
        if not (known.work and any(_adds_nothing(finding, other) for other in others)):
            shown[known.work] += [finding] if known.work else []
            yield finding


def _folded(copies: Sequence[Finding]) -> Iterator[Finding]:
    """Fold copies of one text into the best. A copy that matches a further sentence stays, so no evidence is lost."""
    while copies:
        best, *others = copies
        mirrors = [other for other in others if _adds_nothing(other, best)]
        yield replace(best, mirrors=tuple(sorted(mirror.source.url for mirror in mirrors)))
        copies = [other for other in others if other not in mirrors]


def _adds_nothing(copy: Finding, best: Finding) -> bool:
    return all(overlapping(sentence, best.sentences) for sentence in copy.sentences)
