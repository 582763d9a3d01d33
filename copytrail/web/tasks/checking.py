"""Read a work into the index, and check it from there.

They are two jobs, so that a whole class is in the index before any of it is checked, and nobody's report depends on
their place in the queue.
"""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from copytrail.checking import check
from copytrail.options import Options
from copytrail.web.site import Site
from copytrail.web.tasks.intake import ATTACHMENTS, StoredFile, listed_attachments
from crawler.history.recording import cancellable_as
from crawler.web_search import search_in_child_process
from detection.corpus.corpus import Corpus
from detection.corpus.layout import Layout
from detection.corpus.records import assemble
from detection.document import Document
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.library.collections import as_documents
from detection.library.files import FoundFile
from detection.library.reindexing import upgrade
from detection.library.storing import kept_record
from detection.library.submissions import Failure
from detection.library.works import one_work
from detection.messages import Message, every_wording, stored_message, without_name
from detection.people import People
from detection.progress import Progress, ProgressCallback, tracked
from detection.readers.errors import UnreadableError, is_mere_picture
from detection.settings import NO_ENGINE
from index.records import Provenance, identify


@dataclass(frozen=True)
class Order:
    """All that a worker needs to know of one work. Its files go by their addresses in the index."""

    files: dict[str, StoredFile]
    provenances: dict[str, Provenance]
    unreadable: Mapping[str, Any]
    """As `Read` has it, once they have been read."""
    engines: list[str]
    people: People
    min_words: int
    lease: str
    """The job's. If the worker cancels the check, it finds the run in the history by this."""


class Read(NamedTuple):
    indexed: list[str]
    unreadable: dict[str, tuple[dict[str, str], bool]]
    """Each one's problem in every language, and whether it is a mere picture."""
    problems: list[dict[str, str]]
    """What of the work could not be read, in every language."""


def read(order: Order, site: Site, progress: ProgressCallback) -> Read:
    """A file that was read only in part is read again, since what it lacked may have been installed."""
    with site.configuration.open_corpus() as corpus:
        work, failures = _stored_work(order, corpus, site, progress, again_if_troubled=True)
    unreadable = {url: (every_wording(one.problem), one.is_mere_picture) for url, one in failures.items()}
    return Read([file.url for file in work.checked_files], unreadable, [*map(every_wording, work.extracted.problems)])


def check_work(order: Order, site: Site, progress: ProgressCallback) -> Judgement:
    gc.set_threshold(30_000)  # as the command does: matching makes millions of small objects, and few circles
    with site.configuration.open_corpus() as corpus:
        work, _ = _stored_work(order, corpus, site, progress)
    # These are among the engines that the settings offer, so the history must not take them for a flag's own choice.
    configuration = replace(site.configuration, engines=tuple(order.engines) or (NO_ENGINE,))
    rules = Rules(people=order.people, min_words=order.min_words, exclude_own_address=False)
    options = replace(Options.load({}, configuration), rules=rules)
    results: list[Judgement | Failure] = []
    with cancellable_as(order.lease):
        check(
            [],
            options,
            configuration,
            search_web=search_in_child_process,
            deliver=results.append,
            progress=_only_news(progress),
            kept=work,
        )
    (judgement,) = results
    assert isinstance(judgement, Judgement)
    return judgement


def label(provenances: Mapping[str, Provenance], site: Site, progress: ProgressCallback) -> None:
    """Tell the index whose these files are now."""
    with site.configuration.open_corpus() as corpus:
        upgrade(corpus, progress)
        stale = [one.id for one in corpus.look_up(provenances) if one and one.provenance != provenances[one.url]]
        for stored in (stored for id_ in tracked(stale, "indexing", progress) for stored in corpus.documents([id_])):
            metadata = replace(stored.metadata, provenance=provenances[stored.metadata.url])
            corpus.add([assemble(metadata, corpus.current_source(stored).analysed, Layout.loads(stored.layout))])


def _only_news(progress: ProgressCallback) -> ProgressCallback:
    """A check repeats its step for each source, so that a caller can cancel it. The server needs no such chance."""
    told = None

    def tell(step: Progress) -> None:
        nonlocal told
        if step != told:
            progress(told := step)

    return tell


def _stored_work(
    order: Order, corpus: Corpus, site: Site, progress: ProgressCallback, *, again_if_troubled: bool = False
) -> tuple[Document, dict[str, Failure]]:
    """The work, once the index has those of its files that are checked, and the files that could not be read."""
    upgrade(corpus, progress)
    held = {one.url: one for one in as_documents(corpus, [*map(identify, order.files)])}
    if again_if_troubled:
        held = {url: one for url, one in held.items() if not one.extracted.problems}
    documents, failures, attachments = {}, {}, []
    still_loose = {PurePath(file.name).name for url, file in order.files.items() if url in order.unreadable}
    for url, file in tracked([*order.files.items()], "reading", progress):
        if file.path.endswith(ATTACHMENTS):
            attachments += listed_attachments(file, site)
            continue
        if url in order.unreadable:
            problem, is_picture = order.unreadable[url]
            failures[url] = Failure(file.name, stored_message(problem), is_mere_picture=is_picture)
            continue
        try:
            document = held.get(url) or FoundFile(Path(url), file.problem, unpacked=site.files / file.path).read(
                progress
            )
        except UnreadableError as error:
            failures[url] = Failure(
                file.name, without_name(str(error)), is_mere_picture=is_mere_picture(error), pictures=error.pictures
            )
            continue
        # Picture files are stored with the main text, and an earlier version's may be gone from this one.
        pictures = tuple(one for one in document.extracted.pictures if not one.is_loose or one.file in still_loose)
        documents[url] = replace(
            document,
            extracted=replace(document.extracted, pictures=pictures),
            name=file.name,
            url=url,
            provenance=order.provenances[url],
            handed_in=file.handed_in,
        )
    if not documents:
        raise UnreadableError(next((one.problem for one in failures.values()), Message("only_attachments")), "no_text")
    work = one_work([*documents.values()], [*failures.values()], attachments)
    for part in work.checked_files:
        alone, old = documents[part.url], held.get(part.url)
        if not old or (old.provenance, old.extracted.pictures) != (alone.provenance, part.extracted.pictures):
            corpus.add(
                [kept_record(replace(alone, extracted=replace(alone.extracted, pictures=part.extracted.pictures)))]
            )
    return work, failures
