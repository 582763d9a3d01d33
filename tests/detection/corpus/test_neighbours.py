"""Sources found by their meaning, on either store."""

import json

import pytest

from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.corpus import neighbours
from detection.corpus.records import make_record
from detection.matching import thresholds
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.text.extracted import ExtractedText
from tests.support.checks import write
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.matching import LIGHTHOUSE, OTHER, OWN
from tests.support.prose import text
from tests.support.requirements import sentence_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("model")]

ALIKE = (
    "Смотритель живёт на маяке, и зимой корабли видят огонь в шторм. "
    "Капитан покупает на острове соль, а в порту муку. Лампа в бухте гаснет, когда лодка не везёт керосин."
)


@pytest.fixture(params=STORES)
def model(request, monkeypatch):
    monkeypatch.setenv("COPYTRAIL_SEMANTIC", sentence_model())
    with chosen_store(request.param):
        yield


def add(corpus, texts):
    corpus.add(make_record(url, ExtractedText(written)) for url, written in texts.items())


def test_the_source_comes_first_from_any_language_to_any_other(model, monkeypatch):
    monkeypatch.setattr(neighbours, "SOURCES", 1)
    monkeypatch.setattr(neighbours, "VECTORS_AT_ONCE", 4)
    with opened() as corpus:
        add(
            corpus,
            {f"{name} {code}": one[code] for name, one in (("own", OWN), ("other", OTHER)) for code in one}
            | {"empty": ""},
        )
        for theirs in LIGHTHOUSE:
            add(corpus, {"source": LIGHTHOUSE[theirs]})
            for ours in LIGHTHOUSE.keys() - {theirs}:
                assert [source.url for source in corpus.candidates(analyse(LIGHTHOUSE[ours])).sources] == ["source"]


def test_drafts_that_do_not_count_take_no_place_from_the_source(model, monkeypatch):
    monkeypatch.setattr(neighbours, "SOURCES", 2)
    with opened() as corpus:
        drafts = {f"draft {number}": f"{LIGHTHOUSE['ru']} {number}" for number in range(15)}
        add(corpus, drafts | {"source": LIGHTHOUSE["en"]} | {str(number): text(number, 4) for number in range(15)})
        found = corpus.candidates(analyse(LIGHTHOUSE["ru"]), lambda metadata: metadata.url not in drafts).sources
        assert "source" in {source.url for source in found}


def test_texts_on_its_subject_in_its_own_language_do_not_hide_the_original_of_a_translation(model, monkeypatch):
    monkeypatch.setattr(neighbours, "SOURCES", 1)
    with opened() as corpus:
        add(corpus, {"source": LIGHTHOUSE["en"], "alike": ALIKE})
        for gain, nearest in ((thresholds.STATIC_ACROSS, "source"), (1, "alike")):
            monkeypatch.setattr(thresholds, "STATIC_ACROSS", gain)
            assert [source.url for source in corpus.candidates(analyse(LIGHTHOUSE["ru"])).sources] == [nearest]


def test_a_source_names_the_sentences_that_are_near_it_and_is_matched_from_those(model, monkeypatch):
    monkeypatch.setattr(neighbours, "NEAREST", 1)
    work = analyse("\n\n".join([*[OWN["ru"]] * 4, LIGHTHOUSE["ru"], *[OTHER["ru"]] * 4]))
    start = work.text.index(LIGHTHOUSE["ru"])
    span = start, start + len(LIGHTHOUSE["ru"])
    with opened() as corpus:
        add(corpus, {"source": LIGHTHOUSE["en"], "own": OWN["en"], "other": OTHER["en"]})
        (source,) = (one for one in corpus.candidates(work).sources if one.url == "source")
    first, stop = work.sentence_starts.searchsorted(span)
    assert {*range(first, stop)} <= {*source.near} <= {*range(first - 6, stop + 6)}
    matcher = Matcher(work, MatchOptions(semantic_model=sentence_model()))
    assert [(one.start, one.end) for one in matcher.passages(source.analysed, source.near)] == [span]
    assert not matcher.passages(source.analysed, [0])


def test_a_check_is_incomplete_until_reindex_has_made_the_missing_vectors(model, tmp_path):
    def check():
        code = main(["check", str(essay), "--engines", "none", "--out", str(tmp_path / "out")])
        return code, json.loads((tmp_path / "out" / "report.json").read_text(encoding="utf-8"))

    essay = write(tmp_path / "essay.txt", f"{LIGHTHOUSE['ru']}\n\n{OWN['ru']}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COPYTRAIL_SEMANTIC", "off")
        with opened() as corpus:
            add(corpus, {"lighthouse": LIGHTHOUSE["en"], "violins": OTHER["zh"]})
    code, report = check()
    assert code == 3
    assert "2 of the index's documents have no vectors" in str(report["problems"])
    assert main(["reindex", "--stale-only"]) == 0
    code, report = check()
    assert (code, [source["url"] for source in report["sources"]]) == (0, ["lighthouse"])
    assert [(one["kind"], one["by_meaning"], one["end"]) for one in report["passages"]] == [
        ("translated", True, len(LIGHTHOUSE["ru"]))
    ]
