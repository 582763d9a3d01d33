"""Belarusian and Russian stories find each other in an index full of other Russian news."""

import pytest

import copytrail
from benchmarks.scale_data import labelled_set, prose
from detection.analysis.analyser import analyse
from detection.corpus.records import make_record
from detection.text.extracted import ExtractedText
from tests.support.checks import write
from tests.support.corpus import opened
from tests.support.requirements import program, public_data

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("stories")]


@pytest.fixture(scope="module")
def stories():
    """Each in Belarusian and in Russian."""
    program("apertium")
    public_data("pairs/ntrex-be-ru.zip")
    labelled = labelled_set("ntrex-be-ru")
    pairs = [{"be": labelled.texts[be], "ru": labelled.texts[ru]} for be, (ru,) in labelled.true_sources.items()]
    analyse("\n\n".join(pair["be"] for pair in pairs))  # so that the translator starts once, not for every story
    return pairs


@pytest.fixture(scope="module")
def news():
    public_data("prose/ru-news.jsonl.gz")
    return [make_record(f"news/{name}", ExtractedText(text)) for name, text in prose("ru-news").items()]


@pytest.mark.parametrize(("checked", "indexed"), [("be", "ru"), ("ru", "be")])
def test_check_names_the_right_source_for_nine_stories_in_ten(stories, news, checked, indexed, tmp_path, monkeypatch):
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path / "home"))
    with opened() as corpus:
        corpus.add(
            [*news, *(make_record(f"story/{n}", ExtractedText(story[indexed])) for n, story in enumerate(stories))]
        )
    for number, story in enumerate(stories):
        write(tmp_path / "works" / f"{number}.txt", story[checked])

    with copytrail.Library() as library:
        reports = [library.check(work, engines=[]).to_dict() for work in (tmp_path / "works").iterdir()]
    assert [report["status"] for report in reports] == ["complete"] * len(stories)
    right = [
        report
        for report in reports
        if report["sources"]
        and report["sources"][0]["url"] == f"story/{report['document']['name'].removesuffix('.txt')}"
        and report["passages"][0]["kind"] == "translated"
    ]
    print(f"{len(right)} of {len(stories)}")
    assert len(right) >= 0.9 * len(stories)
