"""Find the cases in which the verdict depends on who wrote a source, and that is not known for certain."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import PurePath

from detection.corpus.versions import has_same_words, path_of
from detection.document import Document
from detection.judging.findings import Finding
from detection.judging.judgement import Doubt
from detection.messages import Message
from detection.people import People, are_namesakes, authors_of
from detection.structure.title_pages import author_on_title_page
from detection.urls import has_web_scheme

DECISIVE_OVERLAP = 0.2
"""A file that matches this share of a work could be its draft. A lower value would ask about every stock phrase."""


def revisions(document: Document, findings: Sequence[Finding]) -> Iterator[str]:
    """Report a problem if the index has an earlier version at the document's path, and its author is unknown."""
    for source in (finding.source for finding in findings if finding.standing == "own_address"):
        if not any(has_same_words(source.analysed, file.analysed) for file in document.files):
            yield Message("unknown_revision", name=PurePath(path_of(source.url)).name)


def doubt_about(document: Document, finding: Finding, overlap: float, people: People) -> Doubt:
    """Why a source that counts against the author might be the author's own after all, or "" if there is no doubt."""
    source, ours, theirs = finding.source, document.provenance, finding.source.provenance
    if finding.standing != "ordinary":
        return ""
    if (overlap or not finding.passages) and any(people.pairs(ours, theirs, "unconfirmed")):
        return "possibly_same_person"
    if has_web_scheme(source.url) or (overlap < DECISIVE_OVERLAP and path_of(source.url) != path_of(document.url)):
        return ""
    if people.share_an_author(ours, theirs) is None:
        name = document.outline.named_author
        return "same_name_inside" if name and author_on_title_page(source.analysed.text) == name else "unknown_author"
    pairs = product(authors_of(ours), authors_of(theirs))
    return "namesake" if any(are_namesakes(one.name, other.name) for one, other in pairs) else ""


def authors_in_common(document: Document, finding: Finding, people: People) -> tuple[str, ...]:
    """For own text from a joint work, the authors of the checked work who also wrote the source."""
    ours, theirs = document.provenance, finding.source.provenance
    is_joint = finding.standing == "own" and max(len(authors_of(ours)), len(authors_of(theirs))) > 1
    return tuple(dict.fromkeys(one.name for one, _ in people.pairs(ours, theirs, "same"))) if is_joint else ()


def other_files(document: Document) -> Iterator[str]:
    if document.copies:
        yield Message("copies", files=[PurePath(copy.name).name for copy in document.copies])
