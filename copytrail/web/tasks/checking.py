"""Read a work into the index, and check it from there.

They are two jobs, so that a whole class is in the index before any of it is checked, and nobody's report depends on
their place in the queue.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from copytrail.checking import check
from copytrail.options import Options
from copytrail.web.site import Site, save
from copytrail.web.tasks.intake import StoredFile
from crawler.web_search import search_in_child_process
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.library.collections import as_documents
from detection.library.files import FoundFile
from detection.library.reindexing import upgrade
from detection.library.storing import kept_record
from detection.library.submissions import Failure
from detection.library.works import one_work
from detection.messages import without_name
from detection.progress import Progress, ProgressCallback
from detection.readers.errors import UnreadableError, is_mere_picture
from detection.report.anonymity import anonymous, others_names
from detection.report.html import report_page
from detection.report.page_data import alignments
from detection.report.review import ReviewBasis
from detection.report.serialising import as_json
from detection.report.wording import interface_language
from detection.settings import NO_ENGINE
from index.records import Provenance, identify

PAGE, ANONYMOUS_PAGE, DATA, BASIS = "report.html", "anonymous.html", "report.json", "basis.json"


@dataclass(frozen=True)
class Order:
    """All that a worker needs to know of one work."""

    files: dict[str, StoredFile]
    """Of its latest version, by their addresses in the index."""
    checked: list[str]
    """Those of them that have been read into the index."""
    earlier: list[str]
    """The addresses of its earlier versions."""
    provenance: Provenance
    engines: list[str]
    language: str
    folder: str
    """For the report."""


class Checked(NamedTuple):
    status: str
    problems: tuple[str, ...]
    title: str
    urls: list[str]
    basis: ReviewBasis


def read(order: Order, site: Site, progress: ProgressCallback) -> list[str]:
    """Returns the addresses of the files that are to be checked."""
    with site.configuration.open_corpus() as corpus:
        return [file.url for file in _stored(order, corpus, site, progress)]


def check_work(order: Order, site: Site, progress: ProgressCallback) -> Checked:
    with site.configuration.open_corpus() as corpus:
        work = one_work(_stored(order, corpus, site, progress))
    configuration = site.configuration.with_engines(",".join(order.engines) or NO_ENGINE)
    # With an author, the earlier versions are drafts anyway, and the report calls them so.
    rules = Rules(excluded=() if order.provenance.author else tuple(order.earlier))
    options = replace(Options.load({}, configuration), rules=rules)
    results: list[Judgement | Failure] = []
    check(
        [],
        options,
        configuration,
        search_web=search_in_child_process,
        deliver=results.append,
        progress=progress,
        kept=work,
    )
    (report,) = results
    assert isinstance(report, Judgement)
    basis = _write(report, site.files / order.folder, order.language or interface_language(work.language))
    return Checked(report.status, report.problems, work.title, [file.url for file in work.checked_files], basis)


def _stored(order: Order, corpus: Corpus, site: Site, progress: ProgressCallback) -> list[Document]:
    """The files to check. Whatever the index lacks, or has under another author, is put right first."""
    upgrade(corpus, progress)
    held = {one.url: one for one in as_documents(corpus, [identify(url) for url in (*order.checked, *order.earlier)])}
    files = {url: replace(held[url], name=order.files[url].name) for url in order.checked if url in held}
    if not files or len(files) < len(order.checked):
        files = {file.url: file for file in _read(order, site, progress).checked_files}
    for url, file in (held | files).items():
        wanted = order.provenance if url in files else replace(order.provenance, date=file.provenance.date)
        if url not in held or held[url].provenance != wanted:
            corpus.add([kept_record(replace(file, provenance=wanted))])
    return [replace(file, provenance=order.provenance) for file in files.values()]


def _read(order: Order, site: Site, progress: ProgressCallback) -> Document:
    documents, failures = [], []
    for done, (url, file) in enumerate(order.files.items()):
        progress(Progress("reading", done, len(order.files)))
        found = FoundFile(Path(url), file.problem, unpacked=site.files / file.path, handed_in=file.handed_in)
        try:
            documents.append(replace(found.read(progress), name=file.name, url=url))
        except UnreadableError as error:
            failures.append(Failure(file.name, without_name(str(error)), is_mere_picture=is_mere_picture(error)))
    if not documents:
        raise UnreadableError(failures[0].problem, "no_text")
    return one_work(documents, failures)


def _write(report: Judgement, folder: Path, language: str) -> ReviewBasis:
    basis, rows = ReviewBasis.of(report, others_names(report)), alignments(report)
    texts = {
        PAGE: report_page(report, language, rows),
        ANONYMOUS_PAGE: report_page(anonymous(report, basis.others_names, language), language, rows),
        DATA: json.dumps(as_json(report), ensure_ascii=False),
    }
    for name, text in texts.items():
        save(folder / name, [text.encode(errors="replace")])
    save(folder / BASIS, [basis.dumps()])
    return basis
