"""Show one entry for a text that stands at several addresses, and keep similar sources together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.judging.findings import Finding
from detection.people import authors_of
from detection.provenance import is_later
from detection.text.spans import overlapping


def without_mirrors(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with each mirror folded into the best copy of its text.

    Only sources of one standing and author, and on one side of the work in time, fold. Otherwise what is said of one
    address would silently be said of another.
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


def _without_repeated_versions(findings: Sequence[Finding]) -> Iterator[Finding]:
    """Of the versions of one work in the service, the fullest or the earliest, and any that holds other text."""
    shown: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda one: (-one.explained, one.source.provenance.moment, one.rank)):
        known = finding.source.provenance
        others = (one for one in shown[known.work] if one.source.provenance.moment != known.moment)
        if not (known.work and any(_adds_nothing(finding, other) for other in others)):
            shown[known.work] += [finding] if known.work else []
            yield finding


def _folded(copies: Sequence[Finding]) -> Iterator[Finding]:
    """Copies of one text, folded. One that holds a sentence which the best lacks stays, so that no evidence is lost."""
    while copies:
        best, *others = copies
        mirrors = [other for other in others if _adds_nothing(other, best)]
        yield replace(best, mirrors=tuple(sorted(mirror.source.url for mirror in mirrors)))
        copies = [other for other in others if other not in mirrors]


def _adds_nothing(copy: Finding, best: Finding) -> bool:
    return all(overlapping(sentence, best.sentences) for sentence in copy.sentences)
