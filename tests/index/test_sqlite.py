"""What only the embedded store can do wrong."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import StoreError
from index.records import identify
from index.sqlite import segments
from index.sqlite.database import Database
from index.sqlite.store import SCHEMA, SqliteStore
from index.store import FORMAT
from tests.support.records import hashes, query, record

EDGES = st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 1]) | st.integers(0, 2**32 - 1)


@given(st.lists(st.lists(st.tuples(EDGES, st.integers(-(2**31), 2**31 - 1)), max_size=20), max_size=12), st.sets(EDGES))
def test_runs_find_what_a_list_does(tmp_path_factory, batches, others):
    added = [pair for batch in batches for pair in batch]
    wanted = others | {key for key, _ in added[::2]}
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(Database(tmp_path_factory.mktemp("runs") / "db", SCHEMA)) as database,
    ):
        patch.setattr(segments, "BUCKET_PAIRS", 2)
        with database.transaction(writing=True):
            table = segments.PostingSegments(database, "test", lambda pairs: pairs)
            for batch in batches:
                table.add(segments.join(*np.array(batch, np.int64).reshape(-1, 2).T))
            keys, values = segments.split(table.find(np.array(sorted(wanted), np.uint32)))
    assert sorted(zip(keys.tolist(), values.tolist(), strict=True)) == sorted(
        pair for pair in added if pair[0] in wanted
    )


def test_single_writes_and_endless_changes_leave_few_runs_and_little_waste(tmp_path):
    with closing(SqliteStore(tmp_path / "db")) as store:
        for step in range(300):
            store.write([record(str(step % 100), str(step), parts=[range(step, step + 50)])])
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        count, postings = database.execute("SELECT count(*), sum(size) FROM runs WHERE kind = 'postings'").fetchone()
    assert count < 3 * segments.FAN_IN
    assert 5000 <= postings <= 6500


@pytest.mark.slow
def test_removal_leaves_no_trace_in_the_file_or_its_log(tmp_path):
    chance = random.Random(2)
    traces = {}

    def marked(url):
        """The analysis is stored as given, so it can be looked for, like the keys and terms."""
        mark, numbers = chance.randbytes(12), [chance.getrandbits(31) for _ in range(40)]
        made = record(url, mark.hex(), parts=[numbers[:20]], terms=numbers[20:])
        terms = hashes(numbers[20:]).tobytes()
        traces.setdefault(url, []).extend([mark, mark.hex().encode(), terms[:8], terms[8:12] + terms[12:16]])
        return replace(made, document=replace(made.document, analysis=mark * chance.choice([2, 30, 900])))

    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    urls = [str(number) for number in range(400)]
    with closing(SqliteStore(tmp_path / "db")) as store, closing(SqliteStore(tmp_path / "db")) as other:
        for _ in range(30):
            store.write([marked(url) for url in chance.sample(urls, 40)])
        doomed = sorted(traces)[::2]
        assert other.count() == len(traces)
        data = on_disk()
        assert all(traces[url][-4] in data for url in doomed)
        store.remove([*map(identify, doomed)])
        store.wipe()
        data = on_disk()
        assert [url for url in doomed if any(trace in data for trace in traces[url])] == []
        store.remove([*map(identify, traces)])
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        assert database.execute("SELECT count(*) FROM buckets").fetchone() == (0,)


def test_a_read_does_not_wait_for_a_write(tmp_path):
    with closing(SqliteStore(tmp_path / "db")) as store, ThreadPoolExecutor(1) as thread:
        store.write([record("a")])
        with closing(sqlite3.connect(tmp_path / "db")) as rival:
            rival.execute("BEGIN IMMEDIATE")
            waiting = thread.submit(store.write, [record("b")])
            with closing(SqliteStore(tmp_path / "db")) as newcomer:
                assert len(store.rank([query([1])], 5)[0]) == newcomer.count() == 1
        assert waiting.result() == ["new"]


def test_a_full_database_is_named_and_loses_nothing(tmp_path):
    with closing(SqliteStore(tmp_path / "db")) as store:
        store.write([record("a")])
        with store._database.transaction():
            store._database.execute("PRAGMA max_page_count = 20")
        with pytest.raises(StoreError, match="free some disk space"):
            store.write([record("a", "changed", parts=[range(50_000)])])
        assert store.versions() == {identify("a"): "v-text"}
        assert store.term_counts(hashes([1])).tolist() == [1]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", "upgrade copytrail"),
        ("PRAGMA application_id = 0", "not a copytrail index"),
    ],
)
def test_a_newer_or_foreign_database_is_refused(tmp_path, statement, message):
    SqliteStore(tmp_path / "db").close()
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.execute(statement)
    with pytest.raises(StoreError, match=message):
        SqliteStore(tmp_path / "db")


def test_a_damaged_file_or_an_impossible_folder_is_named(tmp_path):
    (tmp_path / "db").write_text("not a database " * 100)
    with pytest.raises(StoreError, match="copytrail import"):
        SqliteStore(tmp_path / "db")
    with pytest.raises(StoreError, match="COPYTRAIL_HOME"):
        SqliteStore(tmp_path / "db" / "below a file")


def test_an_index_of_the_first_format_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    a, b = identify("a"), identify("b")
    with closing(SqliteStore(tmp_path / "db")) as store:
        assert store.read([a]) == {a: record("a", "Первый текст", etag='"1"', links=("b",)).document}
        assert store.rank([query([1, 2, 3]), query([95, 139])], 5) == [[(a, 3), (b, 1)], [(a, 2)]]
        assert store.term_counts(hashes([1, 2, 3])).tolist() == [1, 2, 1]
        assert dict(store.notes()) == {a: b"note"}
