"""How records, visits, notes and queries are spelt for the cluster.

One index holds three kinds of entry. A document's keys and terms are indexed but not kept in its `_source`, so it can
only be written whole. What changes often therefore has an entry of its own: its last visit, and its note.
"""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import replace

import msgspec

from index.elastic.connection import Json
from index.records import DocumentMetadata, Hashes, Query, Record, StoredDocument, Visit
from index.store import FORMAT

_KEPT_ONLY = {"type": "object", "enabled": False}
_COLUMN = {"type": "long", "index": False}

DEFINITION: Json = {
    "settings": {
        "auto_expand_replicas": "0-1",
        "refresh_interval": "30s",  # reads refresh for themselves
        "codec": "best_compression",
        # Until a flush, merges must keep each write's whole source, keys and terms too, for replicas to recover from.
        "translog.flush_threshold_size": "64mb",
        "merge.policy.expunge_deletes_allowed": 0,
        "mapping.nested_objects.limit": 1_000_000,
        # Deleted entries are kept for replicas that fall behind, and can be wiped only once these leases move on.
        "soft_deletes.retention_lease.period": "1m",
    },
    "mappings": {
        "_meta": {"copytrail_format": FORMAT},
        "dynamic": "strict",
        "_source": {"excludes": ["parts", "terms"]},
        "properties": {
            "id": {"type": "long"},
            "version": {"type": "keyword", "index": False},
            "analyser": {"type": "keyword"},
            "labels": {"type": "keyword", "doc_values": False},
            "stamp": {"type": "keyword", "index": False, "doc_values": False},
            "listing": _KEPT_ONLY,
            "content": _KEPT_ONLY,
            "terms": _COLUMN,
            "parts": {
                "type": "nested",
                "properties": {
                    "keys": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}
                },
            },
            "visit": _KEPT_ONLY,
            "note_of": _COLUMN,
            "note": {"type": "binary"},
        },
    },
}
SERVERLESS_DEFINITION: Json = {
    # Elastic's serverless projects manage the other settings themselves, and keep the whole of every source.
    "settings": {name: DEFINITION["settings"][name] for name in ("refresh_interval", "codec")},
    "mappings": {name: part for name, part in DEFINITION["mappings"].items() if name != "_source"},
}


def visit_id(id_: int) -> str:
    return f"visit-{id_}"


def note_id(id_: int) -> str:
    return f"note-{id_}"


def write_document(metadata: DocumentMetadata, record: Record, **condition: int) -> list[Json]:
    stored = record.document
    entry = {
        "id": metadata.id,
        "version": metadata.version,
        "analyser": metadata.analyser,
        "labels": metadata.provenance.labels,
        "stamp": secrets.token_hex(8),  # a visit counts only for the write that it names
        "listing": msgspec.to_builtins(metadata),
        "content": {"text": stored.text, "layout": stored.layout, "analysis": b64encode(stored.analysis).decode()},
        "terms": record.terms.tolist(),
        "parts": [{"keys": _spell(part)} for part in record.parts],
    }
    return [{"index": {"_id": str(metadata.id), **condition}}, entry]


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


def documents_not_by(analyser: str | None) -> Json:
    others = [] if analyser is None else [{"term": {"analyser": analyser}}]
    return {"bool": {"filter": {"exists": {"field": "id"}}, "must_not": others}}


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


def _spell(keys: Hashes) -> str:
    return keys.astype(">u4").tobytes().hex(" ", 4)
