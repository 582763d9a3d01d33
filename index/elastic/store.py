"""The store interface on a cluster."""

import time
from base64 import b64decode
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from http import HTTPStatus
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.batching import batched
from index.elastic import mapping
from index.elastic.connection import Connection, Json
from index.errors import MissingIndexError, StoreError, require_format
from index.records import DocumentMetadata, Hashes, Hit, Outcome, Query, Record, StoredDocument, Visit
from index.store import FORMAT, only_visited, reconcile

OPENING_TIMEOUT = 15.0
"""Seconds after which a silent server counts as down."""
LEASE_WAIT = 150.0
"""Seconds that a wipe waits for the leases: enough for that of a lost replica to expire."""
NOT_IN_SERVERLESS = HTTPStatus.GONE
"""How a serverless project answers for statistics and merges."""
PAGE = 5000
"""Entries in one reply of a pass over the index."""
NAMED_AT_ONCE = 2000
"""Documents in one step of the upgrade to format 5. A kill costs at most one step."""
SEARCHES_AT_ONCE = 200
TERMS_AT_ONCE = 60_000
"""A server returns at most 65,535 buckets."""
COUNTED_DOCUMENTS = 250_000
"""Counting terms reads every document's, so a larger index is counted on an even sample of this many."""


class Found(NamedTuple):
    metadata: DocumentMetadata
    reply: Json

    @property
    def entry(self) -> Json:
        entry: Json = self.reply["_source"]
        return entry


class ElasticStore:
    def __init__(self, connection: Connection, *, create: bool = True, shards: int = 1) -> None:
        """`shards` is for an index that has to be made."""
        self.place = str(connection.address)
        self._server = connection
        try:
            self._prepare(create, shards)
        except BaseException:
            self.close()
            raise

    def write(self, records: Sequence[Record]) -> list[Outcome]:
        self._allow_parts(records)
        olds = self._find([record.document.metadata.id for record in records])
        named_apart = self._get([*map(mapping.names_id, olds)], "_source=false")
        outcomes, actions = [], []
        for record in records:
            old = olds.get(record.document.metadata.id)
            outcome, metadata = reconcile(old.metadata if old else None, record.document.metadata)
            outcomes.append(outcome)
            if not old or not only_visited(old.metadata, metadata):
                if mapping.names_id(metadata.id) in named_apart:
                    actions.append(mapping.delete(mapping.names_id(metadata.id)))
                actions.append(mapping.write_document(metadata, record))
            elif metadata.visit != old.metadata.visit:
                actions.append(mapping.write_visit(metadata.id, old.entry["stamp"], metadata.visit))
        self._server.bulk(actions)
        return outcomes

    def rederive(self, records: Sequence[Record]) -> None:
        self._allow_parts(records)
        olds = self._find([record.document.metadata.id for record in records])
        actions = []
        for record in records:
            new = record.document.metadata
            if (old := olds.get(new.id)) and old.metadata.version == new.version:
                untouched = {"if_seq_no": old.reply["_seq_no"], "if_primary_term": old.reply["_primary_term"]}
                actions.append(
                    mapping.write_document(replace(old.metadata, analyser=new.analyser), record, **untouched)
                )
        self._server.bulk(actions, allow=[HTTPStatus.CONFLICT])  # someone has stored a newer version meanwhile

    def visit(self, metadata: DocumentMetadata, visit: Visit) -> None:
        current = self._find([metadata.id]).get(metadata.id)
        if current and current.metadata.version == metadata.version:
            self._server.bulk([mapping.write_visit(metadata.id, current.entry["stamp"], visit)])

    def remove(self, ids: Sequence[int]) -> None:
        # The document goes last, so that an interrupted removal can still find it and be run again.
        entries = (mapping.visit_id, mapping.note_id, mapping.names_id, str)
        self._server.bulk([mapping.delete(entry(id_)) for id_ in ids for entry in entries])

    def wipe(self) -> None:
        """Merge away deleted entries, once no lease keeps them for a replica. Leases move twice a minute."""
        written = {shard: stats["seq_no"]["max_seq_no"] for shard, stats in self._primaries()}
        deadline = time.monotonic() + LEASE_WAIT
        while any(
            lease["retaining_seq_no"] <= written.get(shard, -1)
            for shard, stats in self._primaries()
            for lease in stats["retention_leases"]["leases"]
        ):
            if time.monotonic() > deadline:
                raise StoreError(
                    f"the documents are out of the index, but {self.place} keeps copies on disk for a replica that has"
                    " fallen behind: they go with the next `copytrail remove` once the cluster is healthy"
                )
            time.sleep(1)
        for step in ("/_flush?force=true", "/_refresh", "/_forcemerge?only_expunge_deletes=true", "/_refresh"):
            self._server.require_whole(self._server.call("POST", step).body)

    def metadata(self, ids: Sequence[int]) -> dict[int, DocumentMetadata]:
        return {id_: found.metadata for id_, found in self._find(ids).items()}

    def read(self, ids: Sequence[int]) -> dict[int, StoredDocument]:
        found = self._find(ids, with_content=True)
        return {id_: mapping.stored_of(document.metadata, document.entry) for id_, document in found.items()}

    def versions(self, *, not_by: str | None = None) -> Iterator[tuple[int, str]]:
        search = {
            "query": mapping.documents_without("analyser", not_by),
            "stored_fields": "_none_",
            "docvalue_fields": ["version"],
        }
        return ((id_, hit["fields"]["version"][0]) for id_, hit in self._scan(search, "id"))

    def below(self, address: str) -> list[int]:
        return self._ids(mapping.documents_below(address))

    def labelled(self, label: str) -> list[int]:
        return self._ids({"term": {"labels": label}})

    def named(self, words: Sequence[str]) -> list[int]:
        return self._ids(mapping.documents_named(words))

    def count(self) -> int:
        return sum(self.analysers().values())

    def analysers(self) -> dict[str, int]:
        self._refresh()
        reply = self._server.search({"size": 0, "aggs": {"tally": {"terms": {"field": "analyser", "size": PAGE}}}})
        return {bucket["key"]: bucket["doc_count"] for bucket in reply["aggregations"]["tally"]["buckets"]}

    def size_in_bytes(self) -> int | None:
        reply = self._server.call("GET", "/_stats/store", allow=[NOT_IN_SERVERLESS])
        if reply.status == NOT_IN_SERVERLESS:
            return None
        return int(reply.body["_all"]["primaries"]["store"]["size_in_bytes"])

    def term_counts(self, terms: Hashes) -> NDArray[np.int64]:
        share = COUNTED_DOCUMENTS / max(self.count(), COUNTED_DOCUMENTS)
        sample = {"range": {"id": {"lte": int(share * 2**63) - 1}}}  # ids are evenly spread
        distinct, places = np.unique(terms, return_inverse=True)
        counts = np.zeros(len(distinct), np.int64)
        for wanted in batched(distinct.tolist(), TERMS_AT_ONCE):
            tally = {"terms": {"field": "terms", "include": wanted, "size": len(wanted), "shard_size": len(wanted)}}
            reply = self._server.search({"query": sample, "size": 0, "aggs": {"tally": tally}})
            buckets = reply["aggregations"]["tally"]["buckets"]
            found = np.searchsorted(distinct, [bucket["key"] for bucket in buckets])
            counts[found] = [round(bucket["doc_count"] / share) for bucket in buckets]
        return counts[places]

    def rank(self, queries: Sequence[Query], top: int, without: Collection[int] = ()) -> list[list[Hit]]:
        self._refresh()
        searches = (mapping.ranking_search(query, top, without) for query in queries)
        replies = chain.from_iterable(map(self._server.search_many, batched(searches, SEARCHES_AT_ONCE)))
        return [[Hit(hit["sort"][1], round(hit["sort"][0])) for hit in reply["hits"]["hits"]] for reply in replies]

    def annotate(self, notes: Mapping[int, bytes]) -> None:
        stored = self._get([str(id_) for id_ in notes], "_source=false")
        self._server.bulk([mapping.write_note(id_, note) for id_, note in notes.items() if str(id_) in stored])

    def notes(self) -> Iterator[tuple[int, bytes]]:
        hits = self._scan({"query": {"exists": {"field": "note_of"}}}, "note_of")
        return ((id_, b64decode(hit["_source"]["note"])) for id_, hit in hits)

    def close(self) -> None:
        self._server.close()

    def _prepare(self, create: bool, shards: int) -> None:
        reply = self._server.call("GET", "/_mapping", allow=[HTTPStatus.NOT_FOUND], timeout=OPENING_TIMEOUT)
        if reply.status == HTTPStatus.NOT_FOUND:
            if not create:
                raise MissingIndexError(self.place)
            for settings in (mapping.SETTINGS | {"number_of_shards": shards}, mapping.SERVERLESS_SETTINGS):
                definition = {"settings": settings, "mappings": mapping.MAPPINGS}
                made = self._server.call("PUT", "", definition, allow=[HTTPStatus.BAD_REQUEST])
                if "serverless" not in str(made.body.get("error")):
                    break
            if "error" in made.body and "resource_already_exists_exception" not in str(made.body):
                raise self._server.refusal(*made)
            reply = self._server.call("GET", "/_mapping")
        described = next(iter(reply.body.values()), None)
        meta = described.get("mappings", {}).get("_meta", {}) if isinstance(described, dict) else {}
        if meta.get("copytrail_format") in (1, 4):  # no release wrote formats 2 and 3
            meta = self._mark(named_up_to=-1)
        require_format(meta.get("copytrail_format"), FORMAT, "index", self.place)
        self._server.wait_for_shard()
        if "named_up_to" in meta:
            self._name_old_documents(meta["named_up_to"])

    def _allow_parts(self, records: Sequence[Record]) -> None:
        """Raise the limit on arrays when a document needs that, since the index may be older than the server."""
        if any(len(record.parts) > mapping.ARRAY_OBJECTS_BY_DEFAULT for record in records):
            self._server.call("PUT", "/_settings", mapping.ARRAY_SETTINGS, allow=[HTTPStatus.BAD_REQUEST])

    def _mark(self, **progress: int) -> Json:
        """Give the index this format's fields and number, which shuts earlier releases out, and note how far it is."""
        meta = {"copytrail_format": FORMAT, **progress}
        self._server.call("PUT", "/_mapping", mapping.MAPPINGS | {"_meta": meta})
        return meta

    def _name_old_documents(self, after: int) -> None:
        search = {"query": mapping.DOCUMENTS, "_source": ["listing"], "search_after": [after]}
        for hits in batched(self._scan(search, "id", NAMED_AT_ONCE), NAMED_AT_ONCE):
            olds = {id_: mapping.metadata_of(hit["_source"], None) for id_, hit in hits}
            self._server.bulk([*map(mapping.write_names, olds.values())])
            # Another process may have finished the upgrade meanwhile, and then changed or removed some of these.
            current = {id_: mapping.write_names(one) for id_, one in self.metadata([*olds]).items()}
            outdated = (id_ for id_, one in olds.items() if current.get(id_) != mapping.write_names(one))
            self._server.bulk([mapping.delete(mapping.names_id(id_)) for id_ in outdated])
            self._mark(named_up_to=max(olds))
        self._mark()

    def _refresh(self) -> None:
        """Make searches see every write so far, from any process. It costs nothing when there has been none."""
        self._server.call("POST", "/_refresh")

    def _primaries(self) -> Iterator[tuple[str, Json]]:
        reply = self._server.call("GET", "/_stats/docs?level=shards", allow=[NOT_IN_SERVERLESS])
        if reply.status == NOT_IN_SERVERLESS:
            raise StoreError(
                f"the documents are out of the index, but {self.place} is serverless, and erases its copies only when"
                " it next merges: to be sure at once, `copytrail export`, delete the index, and `copytrail import`"
            )
        for name, index in reply.body["indices"].items():
            for number, copies in index["shards"].items():
                yield from ((f"{name}/{number}", stats) for stats in copies if stats["routing"]["primary"])

    def _get(self, names: Sequence[str], options: str) -> dict[str, Json]:
        found = {}
        for batch in batched(names, PAGE):
            reply = self._server.call("POST", f"/_mget?{options}", {"ids": batch})
            for entry in reply.body["docs"]:
                if "error" in entry:
                    raise self._server.refusal(404 if "index_not_found" in str(entry["error"]) else 503, entry)
                if entry["found"]:
                    found[entry["_id"]] = entry
        return found

    def _find(self, ids: Sequence[int], *, with_content: bool = False) -> dict[int, Found]:
        names = [name for id_ in ids for name in (str(id_), mapping.visit_id(id_))]
        replies = self._get(names, f"_source_includes=stamp,listing,visit{',content' if with_content else ''}")
        return {
            id_: Found(
                mapping.metadata_of(reply["_source"], replies.get(mapping.visit_id(id_), {}).get("_source")), reply
            )
            for id_ in ids
            if (reply := replies.get(str(id_)))
        }

    def _ids(self, query: Json) -> list[int]:
        """Rising, and each once, though a document and its entry of names may both match."""
        return [*dict.fromkeys(id_ for id_, _ in self._scan({"query": query, "stored_fields": "_none_"}, "id"))]

    def _scan(self, search: Json, field: str, page: int = PAGE) -> Iterator[tuple[int, Json]]:
        """Every hit with its value of `field`, which is unique and gives the order."""
        self._refresh()
        search = {**search, "sort": [field], "size": page, "track_total_hits": False}
        while hits := self._server.search(search)["hits"]["hits"]:
            yield from ((hit["sort"][0], hit) for hit in hits)
            search["search_after"] = hits[-1]["sort"]
