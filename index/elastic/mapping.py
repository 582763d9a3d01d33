"""How records, visits, notes and queries are spelt for the cluster.

An index holds three kinds of entry. A document can only be written whole, with all of its keys. What changes often
therefore has an entry of its own: its last visit, and its note.

A document from before format 5 has a fourth entry, with its id, names and labels, until it is next written. It cannot
be updated in place, because an index that version 1.0 made keeps no copy of the keys to write it again from.

Nothing is left out of `_source`: a server would keep a second, whole copy of each entry for its replicas.
"""

import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec

from index.elastic.connection import Json
from index.records import DocumentMetadata, Hashes, Query, Record, StoredDocument, Visit, trail
from index.store import FORMAT

_KEPT_ONLY = {"type": "object", "enabled": False}
DOCUMENTS: Json = {"exists": {"field": "analyser"}}
_COLUMN = {"type": "long", "index": False}

MOST_PARTS = 1_000_000
ARRAY_OBJECTS_BY_DEFAULT = 50_000
ARRAY_SETTINGS: Json = {"index.mapping.array_objects.limit": MOST_PARTS}
"""Since 9.5, Elasticsearch counts a document's parts against this limit too. Other servers refuse the setting."""

# Elastic's serverless projects allow only these, and manage the rest themselves.
SERVERLESS_SETTINGS: Json = {"refresh_interval": "30s"}  # reads refresh for themselves
SETTINGS: Json = SERVERLESS_SETTINGS | {
    "auto_expand_replicas": "0-1",
    "merge.policy.expunge_deletes_allowed": 0,
    "mapping.nested_objects.limit": MOST_PARTS,
    # Deleted entries are kept for replicas that fall behind, and can be wiped only once these leases move on.
    "soft_deletes.retention_lease.period": "1m",
}
MAPPINGS: Json = {
    "_meta": {"copytrail_format": FORMAT},
    "dynamic": "strict",
    "properties": {
        "id": {"type": "long"},
        "version": {"type": "keyword", "index": False},
        "analyser": {"type": "keyword"},
        "labels": {"type": "keyword", "doc_values": False},
        "names": {"type": "keyword", "doc_values": False},
        "trail": {"type": "keyword", "doc_values": False},
        "stamp": {"type": "keyword", "index": False, "doc_values": False},
        "listing": _KEPT_ONLY,
        "content": _KEPT_ONLY,
        "terms": _COLUMN,
        "parts": {
            "type": "nested",
            "properties": {"keys": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}},
        },
        "visit": _KEPT_ONLY,
        "note_of": _COLUMN,
        "note": {"type": "binary"},
    },
}


def visit_id(id_: int) -> str:
    return f"visit-{id_}"


def note_id(id_: int) -> str:
    return f"note-{id_}"


def names_id(id_: int) -> str:
    return f"names-{id_}"


def delete(name: str) -> list[Json]:
    return [{"delete": {"_id": name}}]


def write_document(metadata: DocumentMetadata, record: Record, **condition: int) -> list[Json]:
    stored = record.document
    entry = {
        **_names(metadata),
        "version": metadata.version,
        "analyser": metadata.analyser,
        "trail": f"/{trail(metadata.url).hex()}",
        "stamp": secrets.token_hex(8),  # a visit counts only for the write that it names
        "listing": msgspec.to_builtins(metadata),
        "content": {"text": stored.text, "layout": stored.layout, "analysis": b64encode(stored.analysis).decode()},
        "terms": record.terms.tolist(),
        "parts": [{"keys": _spell(part)} for part in record.parts],
    }
    return [{"index": {"_id": str(metadata.id), **condition}}, entry]


def write_names(metadata: DocumentMetadata) -> list[Json]:
    return [{"index": {"_id": names_id(metadata.id)}}, _names(metadata)]


def write_visit(id_: int, stamp: str, visit: Visit) -> list[Json]:
    return [{"index": {"_id": visit_id(id_)}}, {"stamp": stamp, "visit": msgspec.to_builtins(visit)}]


def write_note(id_: int, note: bytes) -> list[Json]:
    return [{"index": {"_id": note_id(id_)}}, {"note_of": id_, "note": b64encode(note).decode()}]


def metadata_of(document: Json, visit: Json | None) -> DocumentMetadata:
    metadata = msgspec.convert(document["listing"], DocumentMetadata)
    if visit and visit["stamp"] == document["stamp"]:
        return replace(metadata, visit=msgspec.convert(visit["visit"], Visit))
    return metadata


def stored_of(metadata: DocumentMetadata, document: Json) -> StoredDocument:
    content = document["content"]
    return StoredDocument(metadata, content["text"], content["layout"], b64decode(content["analysis"]))


def documents_without(field: str, value: str | None) -> Json:
    others = [] if value is None else [{"term": {field: value}}]
    return {"bool": {"filter": DOCUMENTS, "must_not": others}}


def documents_below(address: str) -> Json:
    """With those of earlier formats, which have no trail."""
    unknown = {"bool": {"filter": DOCUMENTS, "must_not": {"exists": {"field": "trail"}}}}
    return {"bool": {"should": [{"prefix": {"trail": f"/{trail(address).hex()}"}}, unknown]}}


def documents_named(words: Sequence[str]) -> Json:
    literals = (re.sub(r"[*?\\]", r"\\\g<0>", word) for word in words)
    return {"bool": {"filter": [{"wildcard": {"names": f"*{literal}*"}} for literal in literals]}}


def ranking_search(query: Query, top: int, without: Collection[int]) -> Json:
    """A query as a search. Whole constant scores are exact in floats, so it ranks as the embedded store does."""
    keys = [
        {"constant_score": {"filter": {"term": {"parts.keys": key}}, "boost": weight}}
        for key, weight in zip(_spell(query.keys).split(), query.weights.tolist(), strict=True)
    ]
    part = {"bool": {"should": keys, "minimum_should_match": query.least_keys}} if keys else {"match_none": {}}
    best_part = {"nested": {"path": "parts", "score_mode": "max", "query": part}}
    return {
        "query": {"bool": {"must": best_part, "must_not": {"terms": {"id": list(without)}}}} if without else best_part,
        "min_score": query.least_score,
        "size": top,
        "sort": ["_score", "id"],
        "stored_fields": "_none_",
        "track_total_hits": False,
    }


def _names(metadata: DocumentMetadata) -> Json:
    return {"id": metadata.id, "names": metadata.names, "labels": metadata.provenance.labels}


def _spell(keys: Hashes) -> str:
    return keys.astype(">u4").tobytes().hex(" ", 4)
