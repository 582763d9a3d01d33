"""Gather files into works. A work is what one author handed in: one file or several, in one version or several."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path, PurePath

import numpy as np
from numpy.typing import NDArray

from detection.corpus.keys import shingle_overlap, shingle_sequence, shingles
from detection.corpus.versions import has_same_words, is_revision
from detection.document import Document
from detection.library.attachments import summarised
from detection.library.latex_projects import is_source
from detection.library.submissions import Failure, Submission, is_batch, read_submissions
from detection.messages import Message, about, without_name
from detection.people import work_key
from detection.programs.languages import language_of_file
from detection.progress import ProgressCallback
from detection.readers import formats, is_text_by_name
from detection.source import Source
from detection.text.analysed import Hashes
from detection.text.extracted import Attachment, joined, with_loose_pictures

NEW_WORDS = 40
"""A file with this many words in a row that are mostly new is no copy. Fewer would mistake a reordered table."""
MOSTLY = 0.8
VERSION_OVERLAP = 0.5
MOST_NAMED = 5
PDF_DISCOUNT = 0.9
"""A PDF file is checked in place of its original only if it is much longer, since it loses the styles."""
SHORTEST_PAGE = 1000
"""Characters. A shorter page is a part of a program, and no report."""
SAMPLE, MOST_RIVALS = 64, 5
"""A file is held against those few others that have the most of a sample of its shingles."""

_PROSE = re.compile(r"(?:\b[^\W\d_]{2,40}+[,.;:]?[ \n]){6,}+|[\u4e00-\u9fff]{6,}")


def read_work(path: Path, progress: ProgressCallback = lambda _: None) -> Document:
    """A file, or all of a folder or an archive, as one work. Raises `CopytrailError` if nothing can be read."""
    if not is_batch([path]) and not is_source(path):
        return Document.read(path, progress)
    files = read_submissions([path], progress)
    return one_work(
        [one for one in files if isinstance(one, Document)], [one for one in files if isinstance(one, Failure)]
    )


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
    attached = [one for one in failures if one.attachment]
    failures = [one for one in failures if not one.attachment]
    if not documents and not failures:
        yield from attached[:1]
    while documents:
        first = documents[0]
        same = [
            one
            for one in documents
            if one is first or (_suffix(one) != _suffix(first) and is_revision(one.analysed, first.analysed))
        ]
        documents = [one for one in documents if one not in same]
        yield one_work(same, attached)
    yield from failures


def one_work(
    files: Sequence[Document], failures: Sequence[Failure] = (), listed: Sequence[Attachment] = ()
) -> Document:
    """The files as one document. Each that could not be read is a problem in it, unless it holds no prose."""
    within = _paths_within([one.name for one in files] + [one.name for one in failures])
    parts = _distinct(files)
    checked = set(parts)
    copies = tuple(file for file in files if file not in checked)
    main, *others = sorted(parts, key=_standing, reverse=True)
    unread = [
        Message("unread_file", name=within[one.name], cause=without_name(one.problem))
        for one in failures
        if not (one.is_mere_picture or one.attachment)
    ]
    if len(unread) > MOST_NAMED:
        unread[MOST_NAMED - 1 :] = [Message("more_unread_files", count=len(unread) - MOST_NAMED + 1)]
    attachments = summarised(
        Attachment(within[one.name], one.attachment or "data")
        for one in failures
        if one.attachment or (one.is_mere_picture and is_text_by_name(one.name))
    )
    problems = (*main.extracted.problems, *unread)
    extracted = replace(
        main.extracted, problems=problems, attachments=(*main.extracted.attachments, *listed, *attachments)
    )
    loose = {PurePath(one.name).name: one.pictures for one in failures if one.pictures}
    main = replace(main, extracted=with_loose_pictures(extracted, loose))
    if not others:
        return replace(main, copies=copies)
    parts = sorted([main, *others], key=lambda part: (bool(language_of_file(part.name)), part.name))
    names = [within[part.name] for part in parts]
    problems = tuple(
        problem if problem in unread else about(name, problem)
        for part, name in zip(parts, names, strict=True)
        for problem in part.extracted.problems
    )
    text = replace(joined([part.extracted for part in parts], names, problems), title=main.extracted.title)
    latest = max((part.provenance for part in parts), key=lambda one: one.moment)
    provenance = replace(main.provenance, date=latest.date, time=latest.time)
    whole = Document.of(text, main.name, main.url)
    return replace(whole, provenance=provenance, parts=tuple(parts), part_names=tuple(names), copies=copies)


def _paths_within(names: Sequence[str]) -> dict[str, str]:
    """Each name without the folders that all have in common."""
    common = posixpath.dirname(os.path.commonprefix([*names]))  # noqa: RUF071 - cut at a slash
    return {name: name[len(common) :].lstrip("/") for name in names}


def _standing(file: Document) -> tuple[int, int]:
    """A work is named after its report. Failing one, after its notes, and last after a program."""
    stem, length = PurePath(file.name).stem.lower(), len(file.extracted.text)
    if language_of_file(file.name) or _suffix(file) == ".ipynb":
        return int(stem in ("main", "program", "app", "index")), length
    if _suffix(file) in formats.HTML.suffixes and length < SHORTEST_PAGE:
        return -1, length
    if stem.startswith(("readme", "change", "contributing")) or _suffix(file) in formats.HTML.suffixes:
        return 3 if stem == "readme" else 2, length
    return 4 if _suffix(file) in (".pptx", ".odp", *formats.IMAGE.suffixes) else 5, length


def _distinct(files: Sequence[Document]) -> list[Document]:
    """The files that no other one makes needless."""
    if len(files) == 1:
        return [*files]
    files = sorted(files, key=_preference, reverse=True)
    sets = [shingles(file.analysed) for file in files]
    order = np.argsort(everything := np.concatenate(sets), kind="stable")
    # (all shingles,): in order, each with the number of the file that has it.
    known, holders = everything[order], np.repeat(np.arange(len(files)), [*map(len, sets)])[order]
    is_chosen = np.zeros(len(files), bool)
    for at, file in enumerate(files):
        sample = sets[at][:: len(sets[at]) // SAMPLE + 1]
        held = map(slice, np.searchsorted(known, sample), np.searchsorted(known, sample, "right"))
        counts = Counter(one for some in held for one in holders[some][:SAMPLE].tolist() if is_chosen[one])
        rivals = [one for one, _ in counts.most_common(MOST_RIVALS)]
        is_chosen[at] = not any(_is_superseded(file, files[one], sets[one]) for one in rivals)
    parts = [file for file, is_part in zip(files, is_chosen, strict=True) if is_part]
    return _without_twins(parts)


def _without_twins(parts: list[Document]) -> list[Document]:
    """Of a LaTeX source and its PDF, one is enough. Where the PDF has more prose, the source is what gives way."""
    sources = [one for one in parts if is_source(Path(one.name))]
    for source, pdf in product(sources, [one for one in parts if _suffix(one) == ".pdf"]):
        if source in parts and pdf in parts:
            needless = next((one for one, other in ((pdf, source), (source, pdf)) if _adds_no_prose(one, other)), None)
            parts = [one for one in parts if one is not needless]
    return parts


def _adds_no_prose(file: Document, other: Document) -> bool:
    """Formulas, figures and references are set otherwise in print, so only the words of sentences are compared."""
    is_new = np.isin(shingle_sequence(file.analysed), shingles(other.analysed), invert=True)
    if is_new.mean() > 1 - VERSION_OVERLAP or file.extracted.problems:
        return False
    is_prose = np.zeros(len(file.extracted.text), bool)
    for found in _PROSE.finditer(file.extracted.text):
        is_prose[found.start() : found.end()] = True
    for start, end in file.unjudged:
        is_prose[start:end] = False
    return not _has_new_run(is_new[is_prose[file.analysed.starts[: len(is_new)]]])


def _has_new_run(is_new: NDArray[np.bool_]) -> bool:
    window = min(NEW_WORDS, len(is_new))
    return not window or np.convolve(is_new, np.ones(window, int), "valid").max() >= MOSTLY * window


def _preference(file: Document) -> tuple[str, float]:
    return file.handed_in, len(file.analysed.forms) * (PDF_DISCOUNT if _suffix(file) == ".pdf" else 1)


def _is_superseded(file: Document, chosen: Document, theirs: Hashes) -> bool:
    """Whether the file is an earlier attempt at the chosen one, or adds nothing to it. Then it need not be checked."""
    if file.handed_in < chosen.handed_in:
        ours = shingles(file.analysed)
        if shingle_overlap(ours, theirs) >= VERSION_OVERLAP * max(len(ours), len(theirs)):
            return True
    is_new = np.isin(shingle_sequence(file.analysed), theirs, invert=True)
    return not _has_new_run(is_new) and is_new.mean() < 1 - MOSTLY and not file.extracted.problems


def _suffix(file: Document) -> str:
    return PurePath(file.name).suffix.lower()
