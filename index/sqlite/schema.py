"""The embedded index's tables, and the steps from the format of each earlier release."""

import zlib

import msgspec

from index.records import DocumentMetadata, trail
from index.sqlite import segments
from index.sqlite.database import Database, Schema
from index.store import FORMAT

LABELS = (
    "CREATE TABLE labels (label TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (label, id)) WITHOUT ROWID",
    "CREATE INDEX labels_by_id ON labels (id)",
)
# With these, a check and a removal need no pass over the index.
SHORTCUTS = (
    "ALTER TABLE documents ADD trail BLOB",
    "CREATE INDEX documents_by_trail ON documents (trail)",
    "CREATE TABLE analysers (analyser TEXT PRIMARY KEY, documents INTEGER NOT NULL)",
    "INSERT INTO analysers SELECT analyser, count(*) FROM documents GROUP BY analyser",
    "CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN"
    " INSERT INTO analysers VALUES (new.analyser, 1) ON CONFLICT DO UPDATE SET documents = documents + 1; END",
    "CREATE TRIGGER document_deleted AFTER DELETE ON documents BEGIN"
    " UPDATE analysers SET documents = documents - 1 WHERE analyser = old.analyser; END",
    "ALTER TABLE tally ADD live_parts INTEGER",
    "UPDATE tally SET live_parts = (SELECT count(*) FROM parts)",
    "ALTER TABLE texts ADD keys BLOB",  # none for a document of an earlier format
    # The versions that are gone, but whose postings and terms are still in the segments.
    "CREATE TABLE dead (id INTEGER NOT NULL, first_part INTEGER NOT NULL, parts INTEGER NOT NULL, keys BLOB,"
    " terms BLOB NOT NULL)",
    "CREATE INDEX dead_by_id ON dead (id)",
)
# A search by name reads all of this table, which is short. A full-text index would slow each write, and would keep
# pieces of removed names. Rows are only appended, or overwritten with zeros: deleting one makes SQLite move its
# neighbours, which can leave copies of them that `secure_delete` misses.
NAMES = "CREATE TABLE names (number INTEGER PRIMARY KEY, names BLOB NOT NULL)"
# `documents` is small and keyed by id. The bulky tables are keyed by rising numbers, so writing only appends to them.
TABLES = (
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, number INTEGER NOT NULL, version TEXT NOT NULL,"
    " analyser TEXT NOT NULL, first_part INTEGER NOT NULL, parts INTEGER NOT NULL)",
    "CREATE TABLE listings (number INTEGER PRIMARY KEY, listing BLOB NOT NULL)",
    "CREATE TABLE texts (number INTEGER PRIMARY KEY, terms BLOB NOT NULL, layout TEXT NOT NULL, text BLOB NOT NULL,"
    " analysis BLOB NOT NULL)",
    "CREATE TABLE parts (part INTEGER PRIMARY KEY, id INTEGER NOT NULL)",
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, note BLOB NOT NULL)",
    # A part's number is never used again, for its postings stay in the segments until they are next compacted.
    "CREATE TABLE tally (next_part INTEGER NOT NULL, dead_parts INTEGER NOT NULL)",
    "INSERT INTO tally VALUES (0, 0)",
    *LABELS,
    *segments.TABLES,
    *SHORTCUTS,
    NAMES,
)


def pack_metadata(metadata: DocumentMetadata) -> bytes:
    """Metadata as compressed JSON, because a page's links can outweigh its text."""
    return zlib.compress(msgspec.json.encode(metadata), 1)


def unpack_metadata(data: bytes) -> DocumentMetadata:
    return msgspec.json.decode(zlib.decompress(data), type=DocumentMetadata)


def file_under_names(database: Database, metadata: DocumentMetadata, number: int | None = None) -> int | None:
    """Store a document's names and labels. Returns its number, which is a new one unless it was given."""
    database.execute_many(
        "REPLACE INTO labels VALUES (?, ?)", ((one, metadata.id) for one in metadata.provenance.labels)
    )
    return database.execute("INSERT INTO names VALUES (?, ?)", (number, " ".join(metadata.names).encode())).lastrowid


def _fill_names(database: Database) -> None:
    for number, listing in database.execute("SELECT number, listing FROM listings ORDER BY number"):
        file_under_names(database, unpack_metadata(listing), number)


def _fill_trails(database: Database) -> None:
    rows = database.execute("SELECT id, listing FROM documents NATURAL JOIN listings")
    trails = [(trail(unpack_metadata(listing).url), id_) for id_, listing in rows]
    database.execute_many("UPDATE documents SET trail = ? WHERE id = ?", trails)


_FROM_1_TO_4 = (*LABELS, *segments.RANGES, *SHORTCUTS, _fill_trails, "DROP INDEX documents_by_analyser")
_FROM_4 = (NAMES, _fill_names, "DROP TABLE IF EXISTS embeddings")
SCHEMA = Schema(
    "index",
    FORMAT,
    TABLES,
    if_damaged="move it away and restore an export with `copytrail import`",
    application_id=int.from_bytes(b"cptr"),
    synchronous="FULL",
    lock_wait=300.0,  # the longest write, a pass over a large index, takes far less
    migrations={1: (*_FROM_1_TO_4, *_FROM_4), 4: _FROM_4},  # no release wrote formats 2 and 3
)
