"""From extracted text to the record that the index stores, and back. These are pure functions, fit for workers."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import numpy as np

from detection.analysis.analyser import ANALYSER_VERSION, analyse, analyser_version
from detection.analysis.packing import pack, unpack
from detection.corpus.concept_keys import MARKS, concept_parts
from detection.corpus.keys import KEYS_VERSION, source_parts
from detection.corpus.layout import Layout, Markup
from detection.meaning.words import languages_of
from detection.pictures.fingerprints import Fingerprint
from detection.source import Source
from detection.text.analysed import AnalysedText
from detection.text.extracted import ExtractedText
from index.ranges import distinct
from index.records import DocumentMetadata, Provenance, Record, StoredDocument, Visit

_SURROGATE = re.compile("[\ud800-\udfff]")


def now() -> str:
    return timestamp(datetime.now(UTC))


def timestamp(moment: datetime) -> str:
    """The one form of time in the index, which sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def parsed_time(text: str) -> str:
    """A time in ISO 8601, in the index's form. One without a zone is in UTC. Raises ValueError."""
    moment = datetime.fromisoformat(text)
    return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def derivation(*, untranslated: bool = False) -> str:
    """The version of all that is derived from a stored text. Belarusian read without its translator has its own."""
    return f"{analyser_version()}/keys {KEYS_VERSION}{'/untranslated' if untranslated else ''}"


def is_searchable(analyser: str) -> bool:
    return analyser in (derivation(), derivation(untranslated=True))


def is_from_later_release(analyser: str) -> bool:
    versions = re.match(r"(\d+).*/keys (\d+)", analyser)
    return not versions or int(versions[1]) > ANALYSER_VERSION or int(versions[2]) > KEYS_VERSION


def make_record(
    url: str,
    extracted: ExtractedText,
    *,
    fetched_at: str | None = None,
    etag: str = "",
    last_modified: str = "",
    links: Iterable[str] | None = None,
    provenance: Provenance = Provenance(),
    sha256: str = "",
    analysed: AnalysedText | None = None,
) -> Record:
    """A page or file for `Corpus.add`, analysed unless it has been. `fetched_at` is ISO 8601, and now by default."""
    moment = timestamp(datetime.fromisoformat(fetched_at)) if fetched_at else now()
    markup = Markup.of(extracted, sha256) if sha256 else None
    besides = extracted.programs or None, extracted.pictures or None, extracted.properties
    layout = Layout(extracted.page_starts, extracted.hidden, markup, *besides)
    visit = Visit(
        moment, encodable(etag), encodable(last_modified), None if links is None else tuple(map(encodable, links))
    )
    metadata = DocumentMetadata(url, "", "", extracted.title, moment, moment, visit, provenance)
    if analysed:
        return assemble(metadata, replace(analysed, text=encodable(analysed.text)), layout)
    return derive(metadata, extracted.text, layout)


def pictures_alone(url: str, pictures: tuple[Fingerprint, ...], provenance: Provenance) -> Source:
    """A file that has pictures and no prose."""
    return Source(url, analyse(""), provenance=provenance, pictures=pictures)


def derive(metadata: DocumentMetadata, text: str, layout: Layout) -> Record:
    return assemble(metadata, analyse(encodable(text), layout.hidden, programs=layout.programs or ()), layout)


def assemble(metadata: DocumentMetadata, analysed: AnalysedText, layout: Layout) -> Record:
    """The record of an analysed text, with the metadata's version and analyser filled in."""
    text, title = analysed.text, encodable(metadata.title)
    version = version_of(title, text, layout)
    analyser = derivation(untranslated=analysed.untranslated)
    metadata = replace(metadata, url=storable_url(metadata.url), title=title, version=version, analyser=analyser)
    parts = (*source_parts(analysed), *concept_parts(analysed), *(picture.keys for picture in layout.pictures or ()))
    terms = distinct(np.append(analysed.terms[analysed.terms != 0], MARKS[languages_of(analysed)]))
    return Record(StoredDocument(metadata, text, layout.dumps(), pack(analysed)), parts, terms)


def version_of(title: str, text: str, layout: Layout) -> str:
    besides = msgspec.json.encode([layout.pictures, layout.properties]) if layout.pictures or layout.properties else b""
    return hashlib.sha256(json.dumps([title, layout[:2]]).encode() + text.encode() + besides).hexdigest()[:32]


def as_source(stored: StoredDocument) -> Source:
    metadata = stored.metadata
    analysed = unpack(stored.text, stored.analysis)
    layout = Layout.loads(stored.layout)
    # A work without a title goes by its file's name, as it does in a batch.
    title = metadata.title or (metadata.url.rpartition("/")[2] if metadata.provenance.work else "")
    return Source(
        metadata.url,
        analysed,
        title,
        metadata.visit.last_seen,
        layout.page_starts,
        provenance=metadata.provenance,
        pictures=layout.pictures or (),
        properties=layout.properties,
    )


def encodable(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which UTF-8 cannot carry. No offset moves."""
    return _SURROGATE.sub("\ufffd", text)


def storable_url(url: str) -> str:
    """The address with an undecodable file name's bytes spelt out, so that two such names stay two addresses."""
    return url.encode(errors="backslashreplace").decode()
