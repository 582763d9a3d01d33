"""The original of a translation is found in either store, and in a large class."""

import json
from itertools import permutations

import pytest

from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.corpus.records import make_record
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.text.extracted import ExtractedText
from tests.support.checks import write
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.matching import BORROWED, LIGHTHOUSE, LIGHTHOUSES, ON_THE_LIGHTHOUSE, OTHER, OWN
from tests.support.prose import text

STRANGERS = {f"{name} {code}": one[code] for name, one in (("own", OWN), ("other", OTHER)) for code in one}


@pytest.fixture(params=STORES)
def corpus(request):
    with chosen_store(request.param), opened() as corpus:
        yield corpus


def add(corpus, texts):
    corpus.add(make_record(url, ExtractedText(written)) for url, written in texts.items())


def test_the_original_is_offered_from_any_language_to_any_other_and_no_stranger_is(corpus):
    languages = LIGHTHOUSES.keys() - {"be"}  # which is read as Russian
    add(corpus, STRANGERS | {code: LIGHTHOUSES[code] for code in languages} | {"empty": ""})
    offered = {code: {one.url for one in corpus.candidates(analyse(LIGHTHOUSES[code])).sources} for code in languages}
    assert [(ours, theirs) for ours, theirs in permutations(languages, 2) if theirs not in offered[ours]] == []
    assert not STRANGERS.keys() & set().union(*offered.values())


def test_drafts_and_texts_on_its_subject_do_not_hide_the_original(corpus):
    drafts = {f"draft {number}": f"{LIGHTHOUSE['ru']} {number}" for number in range(30)}
    alike = {f"alike {number}": f"{ON_THE_LIGHTHOUSE['ru']} {text(number, 2, 'ru')}" for number in range(60)}
    add(corpus, drafts | alike | {"source": LIGHTHOUSE["en"]})
    found = corpus.candidates(analyse(LIGHTHOUSE["ru"]), lambda metadata: metadata.url not in drafts).sources
    assert "source" in {source.url for source in found}


def test_a_source_names_the_sentences_that_are_near_it_and_is_matched_from_those(corpus):
    work = analyse("\n\n".join([*[BORROWED["ru"]] * 8, LIGHTHOUSE["ru"], *[OTHER["ru"]] * 8]))
    start = work.text.index(LIGHTHOUSE["ru"])
    span = start, start + len(LIGHTHOUSE["ru"])
    add(corpus, {"source": LIGHTHOUSE["en"]})
    (source,) = corpus.candidates(work).sources
    first, stop = work.sentence_starts.searchsorted(span)
    assert {*source.near} & {*range(first, stop)} and 0 not in source.near
    matcher = Matcher(work, MatchOptions())
    assert [(one.start, one.end) for one in matcher.passages(source.analysed, source.near)] == [span]
    assert not matcher.passages(source.analysed, [0])


def test_a_translation_is_found_in_a_class_that_is_too_large_to_match_pair_by_pair(tmp_path, monkeypatch):
    monkeypatch.setattr("detection.library.gathering.SMALL_CLASS", 2)
    (works := tmp_path / "works").mkdir()
    for name, written in {"one": LIGHTHOUSE["en"], "two": LIGHTHOUSE["zh"], "x": OWN["ru"], "y": OTHER["en"]}.items():
        write(works / f"{name}.txt", written)
    assert main(["check", str(works), "--engines", "none", "--out", str(tmp_path / "out")]) == 0
    reports = [json.loads(file.read_text("utf-8")) for file in tmp_path.glob("out/*/report.json")]
    kinds = {one["document"]["text"]: [passage["kind"] for passage in one["passages"]] for one in reports}
    assert kinds == {LIGHTHOUSE["en"]: ["translated"], LIGHTHOUSE["zh"]: ["translated"], OWN["ru"]: [], OTHER["en"]: []}
