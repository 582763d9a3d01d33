"""Gather files into works. A work is what one author handed in: one file or several, in one version or several."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from detection.corpus.keys import shingle_overlap, shingle_sequence, shingles
from detection.corpus.versions import has_same_words, is_revision
from detection.document import Document
from detection.library.submissions import Failure, Submission
from detection.messages import Message, about, without_name
from detection.people import work_key
from detection.source import Source
from detection.text.extracted import joined

NEW_WORDS = 40
"""A file with this many words in a row that are mostly new is no copy. Fewer would mistake a reordered table."""
MOSTLY = 0.8
VERSION_OVERLAP = 0.5
MOST_NAMED = 5
PDF_DISCOUNT = 0.9
"""A PDF file is checked in place of its original only if it is much longer, since it loses the styles."""


def gather_works(submissions: Sequence[Submission], templates: Sequence[Source]) -> list[Submission]:
    """A document for each work, in the order of their first files. A file that is a template is no work."""
    files = [one for one in submissions if not _is_template(one, templates)]
    groups: defaultdict[object, list[Submission]] = defaultdict(list)
    for file in files if any(isinstance(one, Document) for one in files) else submissions:
        groups[work_key(file.provenance) or (os.path.splitext(file.name)[0],)].append(file)
    return [work for group in groups.values() for work in _works(group)]


def _is_template(file: Submission, templates: Sequence[Source]) -> bool:
    """A student who hands the template in has still handed something in."""
    return isinstance(file, Document) and any(
        file.url == template.url or (not file.provenance.author and has_same_words(file.analysed, template.analysed))
        for template in templates
    )


def _works(group: Sequence[Submission]) -> Iterator[Submission]:
    """The works among an author's files, or among files of nobody's that differ only in their suffix."""
    documents = [file for file in group if isinstance(file, Document)]
    failures = [file for file in group if isinstance(file, Failure)]
    if documents and work_key(group[0].provenance):
        yield one_work(documents, failures)
        return
    while documents:
        first = documents[0]
        formats = [
            one
            for one in documents
            if one is first or (_suffix(one) != _suffix(first) and is_revision(one.analysed, first.analysed))
        ]
        documents = [one for one in documents if one not in formats]
        yield one_work(formats)
    yield from failures


def one_work(files: Sequence[Document], failures: Sequence[Failure] = ()) -> Document:
    """The files as one document. Each that could not be read is a problem in it, unless it is a mere picture."""
    failures = [failure for failure in failures if not failure.is_mere_picture]
    parts: list[Document] = []
    for file in sorted(files, key=_preference, reverse=True):
        if not any(_is_superseded(file, part) for part in parts):
            parts.append(file)
    copies = tuple(file for file in files if file not in parts)
    main, *others = sorted(parts, key=lambda part: -len(part.extracted.text))
    unread = [Message("unread_file", name=PurePath(one.name).name, cause=without_name(one.problem)) for one in failures]
    if len(unread) > MOST_NAMED:
        unread[MOST_NAMED - 1 :] = [Message("more_unread_files", count=len(unread) - MOST_NAMED + 1)]
    main = replace(main, extracted=replace(main.extracted, problems=(*main.extracted.problems, *unread)))
    if not others:
        return replace(main, copies=copies)
    parts = sorted([main, *others], key=lambda part: part.name)
    problems = [
        problem if problem in unread else about(PurePath(part.name).name, problem)
        for part in parts
        for problem in part.extracted.problems
    ]
    names = [PurePath(part.name).name for part in parts]
    whole = Document.of(joined([part.extracted for part in parts], names, problems), main.name, main.url)
    latest = max((part.provenance for part in parts), key=lambda one: one.moment)
    provenance = replace(main.provenance, date=latest.date, time=latest.time)
    return replace(whole, provenance=provenance, parts=tuple(parts), copies=copies)


def _preference(file: Document) -> tuple[str, float]:
    return file.handed_in, len(file.analysed.forms) * (PDF_DISCOUNT if _suffix(file) == ".pdf" else 1)


def _is_superseded(file: Document, chosen: Document) -> bool:
    """Whether the file is an earlier attempt at the chosen one, or adds nothing to it. Then it need not be checked."""
    theirs = shingles(chosen.analysed)
    if file.handed_in < chosen.handed_in:
        ours = shingles(file.analysed)
        if shingle_overlap(ours, theirs) >= VERSION_OVERLAP * max(len(ours), len(theirs)):
            return True
    is_new = np.isin(shingle_sequence(file.analysed), theirs, invert=True)
    window = min(NEW_WORDS, len(is_new))
    adds_text = np.convolve(is_new, np.ones(window, int), "valid").max() >= MOSTLY * window
    return not adds_text and is_new.mean() < 1 - MOSTLY and not file.extracted.problems


def _suffix(file: Document) -> str:
    return PurePath(file.name).suffix.lower()
