"""What a report must say where the verdict hangs on who wrote what."""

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
"""A file that holds this much of a work could be its draft. Lower would put the question for every shared formula."""


def revisions(document: Document, findings: Sequence[Finding]) -> Iterator[str]:
    """A problem for an earlier version at the document's path, when nothing shows whether the same person wrote it."""
    for source in (finding.source for finding in findings if finding.standing == "own_address"):
        if not any(has_same_words(source.analysed, file.analysed) for file in document.files):
            yield Message("unknown_revision", name=PurePath(path_of(source.url)).name)


def doubt_about(document: Document, finding: Finding, overlap: float, people: People) -> Doubt:
    """Why a source that counts might be the author's after all."""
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
    """Whose own the source is, by their names in the work, where either has several authors."""
    ours, theirs = document.provenance, finding.source.provenance
    is_joint = finding.standing == "own" and max(len(authors_of(ours)), len(authors_of(theirs))) > 1
    return tuple(dict.fromkeys(one.name for one, _ in people.pairs(ours, theirs, "same"))) if is_joint else ()


def other_files(document: Document) -> Iterator[str]:
    if document.copies:
        yield Message("copies", files=[PurePath(copy.name).name for copy in document.copies])
