"""Records and queries made of small numbers, for testing stores without any language."""

from dataclasses import replace

import numpy as np

from index.records import DocumentMetadata, Provenance, Query, Record, StoredDocument, Visit

MONDAY, TUESDAY, FRIDAY = (f"2026-03-0{day}T10:00:00+00:00" for day in (2, 3, 6))


def hashes(numbers):
    """Spread over the whole range, as real keys are."""
    return (np.array(list(numbers), np.uint64) * 2654435761).astype(np.uint32)


def record(url, text="text", *, parts=((1, 2, 3),), terms=(1,), seen=MONDAY, analyser="a1", **visit):
    metadata = DocumentMetadata(url, f"v-{text[:40]}", analyser, f"Title of {url}", seen, seen, Visit(seen, **visit))
    return Record(
        StoredDocument(metadata, text, "{}", b"\0\xff" + analyser.encode()), tuple(map(hashes, parts)), hashes(terms)
    )


def query(weights, least_keys=1, least_score=1):
    """`weights` maps keys to weights, or lists keys that weigh 1."""
    weights = weights if isinstance(weights, dict) else dict.fromkeys(weights, 1)
    return Query(hashes(weights), np.array(list(weights.values()), np.int64), least_keys, least_score)


def by(author, url, text="text"):
    made = record(url, text)
    metadata = replace(made.document.metadata, provenance=Provenance(author, collection="2026"))
    return replace(made, document=replace(made.document, metadata=metadata))
