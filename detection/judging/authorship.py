"""What a report must say where the verdict hangs on who wrote what."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from detection.corpus.versions import has_same_words, path_of
from detection.document import Document
from detection.judging.findings import Finding
from detection.judging.judgement import ReportedSource
from detection.messages import Message
from detection.provenance import are_namesakes, same_author
from detection.structure.title_pages import author_on_title_page
from detection.urls import file_labels, has_web_scheme

DECISIVE_OVERLAP = 0.2
"""A file that holds this much of a work could be its draft. Lower would put the question for every shared formula."""
MOST_NAMED = 3


def revisions(document: Document, findings: Sequence[Finding]) -> Iterator[str]:
    """A problem for an earlier version at the document's path, when nothing shows whether the same person wrote it."""
    for source in (finding.source for finding in findings if finding.standing == "own_address"):
        if not any(has_same_words(source.analysed, file.analysed) for file in document.files):
            yield Message("unknown_revision", name=PurePath(path_of(source.url)).name)


def doubts(document: Document, findings: Sequence[Finding], sources: Sequence[ReportedSource]) -> Iterator[str]:
    """Notices about the files that count as sources, and would not if they were the author's."""
    counted = [source for source in sources if source.standing == "ordinary" and not has_web_scheme(source.url)]
    labels = file_labels([document.url, *(source.url for source in counted)])
    unknown = [
        source
        for source in counted
        if same_author(source.provenance, document.provenance) is None
        and (source.overlap >= DECISIVE_OVERLAP or path_of(source.url) == path_of(document.url))
    ][:MOST_NAMED]
    if unknown:
        yield Message("unknown_author", sources=[labels[source.url] for source in unknown])
        texts = {finding.source.url: finding.source.analysed.text for finding in findings}
        name = document.outline.named_author
        for source in unknown if name else ():
            if author_on_title_page(texts[source.url]) == name:
                yield Message("same_name_inside", source=labels[source.url], author=name)
    for source in counted:
        if source.overlap >= DECISIVE_OVERLAP and are_namesakes(source.provenance, document.provenance):
            yield Message("namesake", source=labels[source.url], author=source.provenance.author)


def other_files(document: Document) -> Iterator[str]:
    if document.copies:
        yield Message("copies", files=[PurePath(copy.name).name for copy in document.copies])
