"""Recognise the files of a check among those that the library holds, even after their folder has moved."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from detection.corpus.corpus import Corpus
from detection.corpus.records import storable_url
from detection.corpus.versions import is_same_work
from detection.document import Document
from detection.library.submissions import Submission
from detection.people import may_be_one_work
from detection.provenance import filled
from detection.urls import is_path

FEWEST_MOVED = 2
"""Files that must stand unchanged in another folder, besides being half of the batch. One alone is as likely a copy."""


def recognised(corpus: Corpus, submissions: Sequence[Submission]) -> list[Submission]:
    """The files, each with its former address and with what the library knows of it."""
    documents = [one for one in submissions if isinstance(one, Document)]
    moves = Counter(move for one in (documents if len(documents) > 1 else ()) for move in set(_moves(corpus, one)))
    folders = [move for move, files in moves.most_common() if files >= max(FEWEST_MOVED, len(documents) / 2)]
    return [_recognised(corpus, one, folders) if isinstance(one, Document) else one for one in submissions]


def _moves(corpus: Corpus, document: Document) -> Iterator[tuple[PurePath, PurePath]]:
    """For each stored copy of the file under its name, the folder that it lies in now and the one that it lay in."""
    here = PurePath(storable_url(document.url))
    for twin in corpus.twins(document.analysed, lambda one: is_path(one.url) and PurePath(one.url).name == here.name):
        now, then = here, PurePath(twin.url)
        while now.name == then.name != "":
            now, then = now.parent, then.parent
        if now != then and may_be_one_work(twin.provenance, document.provenance):
            yield now, then


def _recognised(corpus: Corpus, document: Document, folders: Sequence[tuple[PurePath, PurePath]]) -> Document:
    here = PurePath(storable_url(document.url))
    former = (str(then / here.relative_to(now)) for now, then in folders if here.is_relative_to(now))
    document = replace(document, former_url=next(filter(corpus.metadata, former), ""))
    for stored in filter(None, map(corpus.source, filter(None, (document.url, document.former_url)))):
        if is_same_work(stored, document.as_source()):
            document = replace(document, provenance=filled(document.provenance, stored.provenance))
    return document
