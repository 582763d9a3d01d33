"""What only the embedded store can do wrong."""

import random
import re
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import StoreError
from index.pairs import join, split
from index.records import identify, label
from index.sqlite import segments
from index.sqlite.database import Database
from index.sqlite.store import SCHEMA, SqliteStore
from index.store import FORMAT
from tests.support.records import by, hashes, query, record

EDGES = st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 1]) | st.integers(0, 2**32 - 1)


def listed(pairs):
    return sorted(zip(*(column.tolist() for column in split(pairs)), strict=True))


def postings_of(path):
    """Every posting, and every term count, in the file."""
    with closing(Database(path, SCHEMA)) as database, database.transaction():
        tables = [segments.PostingSegments(database, kind) for kind in ("postings", "term counts")]
        return [listed(np.concatenate([np.empty(0, np.uint64), *map(one._read, one._segments())])) for one in tables]


@given(st.lists(st.lists(st.tuples(EDGES, st.integers(-(2**31), 2**31 - 1)), max_size=20), max_size=12), st.sets(EDGES))
def test_runs_find_what_a_list_does(tmp_path_factory, batches, others):
    added = [pair for batch in batches for pair in batch]
    wanted = others | {key for key, _ in added[::2]}
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(Database(tmp_path_factory.mktemp("runs") / "db", SCHEMA)) as database,
    ):
        patch.setattr(segments, "BUCKET_PAIRS", 2)
        patch.setattr(segments, "FULL_SEGMENT", 16)
        with database.transaction(writing=True):
            table = segments.PostingSegments(database, "test")
            for batch in batches:
                table.add(join(*np.array(batch, np.int64).reshape(-1, 2).T))
            asked, every = (np.array(sorted(some), np.uint32) for some in (wanted, {key for key, _ in added}))
            assert listed(table.find(asked)) == sorted(pair for pair in added if pair[0] in wanted)
            at_most_two = Counter(key for key, _ in added) & Counter(every.tolist() * 2)
            assert Counter(split(table.find(every, 2))[0].tolist()) == at_most_two
            values = sorted(value for _, value in added[::3])
            doomed = sorted(pair for pair in added if pair[0] in wanted and pair[1] in values)
            assert listed(table.take(asked, np.array(values, np.int64))) == doomed
            assert listed(table.find(every)) == sorted(pair for pair in added if pair not in doomed)


def test_single_writes_and_endless_changes_leave_few_runs_and_little_waste(tmp_path):
    with closing(SqliteStore(tmp_path / "db")) as store:
        for step in range(300):
            store.write([record(str(step % 100), str(step), parts=[range(step, step + 50)])])
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        count, postings = database.execute("SELECT count(*), sum(size) FROM runs WHERE kind = 'postings'").fetchone()
    assert count < 3 * segments.FAN
    assert 5000 <= postings <= 6500


def test_a_look_up_visits_few_segments_and_no_write_merges_much(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "FULL_SEGMENT", 2**9)
    with closing(Database(tmp_path / "db", SCHEMA)) as database, database.transaction(writing=True):
        merged = []
        table = segments.PostingSegments(database, "test", lambda pairs: merged.append(len(pairs)) or pairs)
        for step in range(600):
            merged.clear()
            table.add(join(hashes(range(100 * step, 100 * step + 100)), step))
            assert sum(merged) <= 100 * (1 + segments.MERGING_RATE) + segments.FAN * segments.FULL_SEGMENT
        assert len(table._segments()) > 100
        assert max(len([*table._covering(hashes([key]))]) for key in range(50)) <= 15
        assert len(table.find(np.sort(hashes(range(60_000))))) == 60_000


def test_a_passage_with_more_holders_than_a_key_counts_for_is_found_in_the_oldest(tmp_path, monkeypatch):
    monkeypatch.setattr("index.sqlite.store.MOST_HOLDERS", 3)
    with closing(SqliteStore(tmp_path / "db")) as store:
        for number in range(9):
            store.write([record(str(number), parts=[[1, 2, 3, 10 + number, 20 + number]])])
        common, own = store.rank([query([1, 2, 3], 3), query([1, 18, 28], 2)], 20)
    assert (sorted(common), own) == (sorted((identify(url), 3) for url in "012"), [(identify("8"), 2)])


def test_queries_with_too_many_postings_for_one_look_up_get_the_same_hits(tmp_path, monkeypatch):
    with closing(SqliteStore(tmp_path / "db")) as store:
        store.write([record(str(number), parts=[[1, number + 2, number + 3]]) for number in range(9)])
        queries = [query([1, number + 2, number + 3], 3) for number in range(9)]
        monkeypatch.setattr("index.sqlite.store.MOST_POSTINGS", 5)
        assert store.rank(queries, 20) == [[(identify(str(number)), 3)] for number in range(9)]


def test_removal_erases_the_keys_and_terms_of_every_version_without_a_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "FULL_SEGMENT", 64)
    monkeypatch.delattr(SqliteStore, "_compact")
    with closing(SqliteStore(tmp_path / "db")) as store:
        for number in range(40):
            store.write([record(str(number), parts=[[1, *range(10 * number + 10, 10 * number + 20)]], terms=[1])])
        postings, _ = postings_of(tmp_path / "db")
        for version in range(3):
            store.write([record("a", str(version), parts=[[1, 1000 + version], [2000]], terms=[1, 5 + version])])
        store.remove([identify("a")])
    assert postings_of(tmp_path / "db") == [postings, [(hashes([1])[0], 40)]]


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
        assert dict(store.versions()) == {identify("a"): "v-text"}
        assert store.term_counts(hashes([1])).tolist() == [1]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", "upgrade copytrail"),
        *((f"PRAGMA user_version = {number}", f"format {number}, which no release wrote") for number in (2, 3)),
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
        assert (store.count(), store.below("a")) == (2, [a])
        assert store.named(["title"]) == sorted([a, b])
        store.remove([a])  # its keys were not kept
        assert (store.count(), store.rank([query([1, 2, 3])], 5)) == (1, [[(b, 1)]])
    assert len({part for _, part in postings_of(tmp_path / "db")[0]}) == 1


def test_an_index_of_the_fourth_format_gains_names_and_a_label_for_each_author(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript(Path(__file__).with_name("format-4.sql").read_text(encoding="utf-8"))
    essay = identify("/class/essay.txt")
    with closing(SqliteStore(tmp_path / "db")) as store:
        assert store.named(["петр", "essay", "2026"]) == store.labelled(label("author", "Li Wei")) == [essay]
        assert store.labelled(label("author", "Li Wei; Пётр Иванов")) == [essay]


@pytest.mark.parametrize("seed", range(3))
def test_removed_names_are_in_none_of_the_files(tmp_path, seed):
    """Names of many lengths, removed in no order, are what makes SQLite move rows between its pages."""
    chance = random.Random(seed)
    left = chance.sample(range(3000), 3000)
    with closing(SqliteStore(tmp_path / "db")) as store:
        store.write([by(f"name{number}. {'x' * chance.randrange(200)}", str(number)) for number in range(3000)])
        while left:
            store.remove([identify(str(left.pop())) for _ in range(300)])
            store.wipe()
            held = re.findall(rb"name(\d+)\.", b"".join(path.read_bytes() for path in tmp_path.iterdir()))
            assert sorted(map(int, held)) == sorted(left)


def test_a_large_segment_of_an_earlier_format_is_split_by_the_next_write(tmp_path, monkeypatch):
    with closing(SqliteStore(tmp_path / "db")) as store:
        store.write([record("a", parts=[range(1000)])])
        monkeypatch.setattr(segments, "FULL_SEGMENT", 64)
        store.write([record("b")])
        assert store._database.query("SELECT max(size) FROM runs")[0][0] < 64
        assert store.rank([query(range(1000))], 5) == [[(identify("a"), 1000), (identify("b"), 3)]]
