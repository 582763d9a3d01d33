"""The contract of a store. Every test runs on each."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from index.errors import MissingIndexError
from index.opening import open_store
from index.records import Hit, Visit, identify, label
from tests.support.records import FRIDAY, MONDAY, TUESDAY, by, hashes, query, record

A, B, C = map(identify, "abc")


def test_an_empty_index_answers_every_question(store):
    assert store.write([]) == []
    assert (store.count(), dict(store.versions()), store.read([A]), store.metadata([]), [*store.notes()]) == (
        0,
        {},
        {},
        {},
        [],
    )
    assert store.rank([query([1]), query([])], 5) == [[], []]
    assert store.term_counts(hashes([1])).tolist() == [0]
    assert store.term_counts(hashes([])).tolist() == []


def test_documents_come_back_unchanged_after_reopening(store, address, tmp_path):
    records = [
        record("https://example.org/a?" + "long" * 900, 'Ёж\0\r\n 镕 𠀀 \u2028 "\\', etag='W/"1"', links=("x", "y")),
        record("/библиотека/论文.txt", "", parts=(), terms=(), links=()),
        record("/Библиотека/论文.txt"),
    ]
    assert store.write(records) == ["new"] * 3
    with closing(open_store(address, tmp_path, create=False)) as again:
        expected = {made.document.metadata.id: made.document for made in records}
        assert again.read([*expected, A]) == expected
        assert again.count() == 3
        assert again.size_in_bytes() > 0


def test_a_missing_index_is_made_only_on_request(address, tmp_path):
    for _ in range(2):
        with pytest.raises(MissingIndexError, match="there is no index at"):
            open_store(address, tmp_path, create=False)


def test_a_document_keeps_its_history_through_visits_and_changes(store):
    def history():
        metadata = store.metadata([A])[A]
        return metadata.first_seen, metadata.changed_at, metadata.visit

    store.write([record("a", "one", etag="1", links=("x",))])
    assert store.write([record("a", "one", seen=TUESDAY, etag="2")]) == ["unchanged"]
    assert history() == (MONDAY, MONDAY, Visit(TUESDAY, "2", links=("x",)))
    assert store.term_counts(hashes([1])).tolist() == [1]

    first_version = store.metadata([A])[A]
    store.visit(first_version, Visit(TUESDAY, vanished_at=FRIDAY))
    assert history() == (MONDAY, MONDAY, Visit(TUESDAY, vanished_at=FRIDAY))
    assert store.rank([query([1])], 5) == [[Hit(A, 1)]]

    assert store.write([record("a", "two", seen=FRIDAY, parts=[[7]], terms=[7])]) == ["changed"]
    store.visit(first_version, Visit(TUESDAY, "late"))
    assert history() == (MONDAY, FRIDAY, Visit(FRIDAY))
    assert store.rank([query([1]), query([7])], 5) == [[], [Hit(A, 1)]]
    assert store.term_counts(hashes([7, 1, 7])).tolist() == [1, 0, 1]

    store.write([record("a", "one", seen=FRIDAY)])
    assert history() == (MONDAY, FRIDAY, Visit(FRIDAY))


def test_removal_takes_keys_terms_and_notes(store):
    store.write([record("a", terms=[1, 2]), record("b")])
    store.annotate({A: b"\0a", B: b"old", C: b"no such document"})
    store.annotate({B: b"b"})
    assert dict(store.notes()) == {A: b"\0a", B: b"b"}
    store.visit(store.metadata([A])[A], Visit(TUESDAY, "gone"))
    store.remove([A, C])
    assert (dict(store.versions()), dict(store.notes())) == ({B: "v-text"}, {B: b"b"})
    assert store.rank([query([1])], 5) == [[Hit(B, 1)]]
    assert store.term_counts(hashes([1, 2])).tolist() == [1, 0]
    assert store.write([record("a", seen=FRIDAY)]) == ["new"]
    assert store.metadata([A])[A] == record("a", seen=FRIDAY).document.metadata


def test_rederiving_never_undoes_a_change_a_visit_or_a_removal(store):
    store.write([record("a"), record("b")])
    store.visit(store.metadata([A])[A], Visit(TUESDAY))
    store.write([record("b", "newer")])
    assert store.analysers() == {"a1": 2}
    store.rederive([record(url, parts=[[9]], terms=[9], analyser="a2") for url in "abc"])
    assert dict(store.versions()) == {A: "v-text", B: "v-newer"}
    assert (store.analysers(), dict(store.versions(not_by="a2"))) == ({"a1": 1, "a2": 1}, {B: "v-newer"})
    wanted = record("a", analyser="a2").document
    assert store.read([A])[A] == replace(wanted, metadata=replace(wanted.metadata, visit=Visit(TUESDAY)))
    assert store.rank([query([1]), query([9])], 5) == [[Hit(B, 1)], [Hit(A, 1)]]

    assert store.write([record("b", "newer", analyser="a2")]) == ["unchanged"]
    assert store.analysers() == {"a2": 2}


def slow_rank(parts_by_url, weights, least_keys, least_score, top):
    hits = []
    for url, parts in parts_by_url.items():
        shared = [set(part) & set(weights) for part in parts]
        scores = [sum(weights[key] for key in keys) for keys in shared if len(keys) >= least_keys]
        if max(scores, default=0) >= least_score:
            hits.append(Hit(identify(url), max(scores)))
    return sorted(hits, key=lambda hit: (-hit.score, hit.id))[:top]


def test_ranks_and_counts_agree_with_a_slow_twin_through_many_changes(store):
    chance = random.Random(1)
    parts, terms = {}, {}
    for step in range(40):
        urls = [f"page {number}" for number in chance.sample(range(120), chance.choice([1, 3, 20]))]
        for url in urls:
            parts[url] = [chance.sample(range(300), chance.randint(1, 60)) for _ in range(chance.randint(0, 4))]
            terms[url] = chance.sample(range(200), chance.randint(0, 50))
        store.write([record(url, str(step), parts=parts[url], terms=terms[url]) for url in urls])
        if step == 25:
            store.remove([identify(url) for url in urls])
            for url in urls:
                del parts[url], terms[url]
        if step % 13 == 0:
            asked = [
                ({key: chance.choice([70, 75, 131]) for key in chance.sample(range(320), 30)}, keys, score)
                for keys, score in [(1, 1), (3, 1), (2, 420), (7, 700), (30, 1)]
            ]
            assert store.rank([query(*one) for one in asked], 12) == [slow_rank(parts, *one, 12) for one in asked]
            counts = [sum(term in held for held in terms.values()) for term in range(210)]
            assert store.term_counts(hashes(range(210))).tolist() == counts
    assert store.count() == len(parts)


def test_threads_open_write_and_search_at_once(address, tmp_path):
    def work(worker):
        with closing(open_store(address, tmp_path)) as own:
            own.write([record(f"{worker} first")])

    def share(number):
        store.write([record(str(number), parts=[[100 + number]])])
        return store.rank([query([100 + number])], 3)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
        with closing(open_store(address, tmp_path)) as store:
            assert list(threads.map(share, range(12))) == [[[Hit(identify(str(n)), 1)]] for n in range(12)]
            assert store.count() == 16


def test_documents_can_be_left_out_of_a_ranking(store):
    records = [record(name, parts=[range(size)]) for name, size in (("best", 3), ("next", 2), ("last", 1))]
    store.write(records)
    best, _, last = (one.document.metadata.id for one in records)
    unwanted = {best, records[1].document.metadata.id}
    assert store.rank([query(range(3))], 1, unwanted) == [[(last, 1)]]


def test_documents_are_found_by_their_labels_until_they_change_or_go(store):
    store.write([by("Li", "a"), by("Li", "b"), record("c")])
    assert store.labelled(label("author", "li")) == store.labelled(label("collection", "2026")) == sorted([A, B])
    assert store.write([by("Wang", "a")]) == ["changed"]
    store.rederive([record("a", analyser="a2")])
    store.remove([B])
    assert (store.labelled(label("author", "Li")), store.labelled(label("author", "Wang"))) == ([], [A])
    assert store.metadata([A])[A].provenance.author == "Wang"


def test_a_joint_work_is_labelled_under_each_author_and_under_all(store):
    store.write([by("Li; Wang；li;", "a"), by("Li", "b")])
    found = [store.labelled(label("author", name)) for name in ("Li", "Wang", "Li; Wang；li;")]
    assert found == [sorted([A, B]), [A], [A]]


def test_documents_are_found_by_their_names_until_they_change_or_go(store):
    store.write([by("Ivanov", "a"), by("Ivanova", "b"), by("Ivanov", "c")])
    store.write([by("Petrov", "a")])
    store.rederive([record("b", analyser="a2")])
    store.remove([C])
    assert (store.named(["ivan"]), store.named(["petrov"])) == ([B], [A])


def test_what_lies_below_an_address_is_found_without_a_pass(store):
    inside = ["/home/a", "/home/a#3fa81c02", "/home/a/b.txt", "/home/a/c/d.txt"]
    others = ["/home/ab", "/home", "/a", "https://example.org/home/a"]
    store.write([*map(record, inside + others)])
    assert store.below("/home/a/") == sorted(map(identify, inside))
    assert store.below("https://example.org") == [identify(others[-1])]
    assert len(store.below("/")) == 8
