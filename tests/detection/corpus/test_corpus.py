"""What the index gives back for a document, on either store."""

import random

import pytest

from detection.analysis.analyser import analyse
from detection.corpus.records import make_record
from detection.corpus.versions import earlier_url
from detection.text.extracted import ExtractedText
from index.records import Provenance, identify
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.prose import sentences, text


@pytest.fixture(params=STORES)
def corpus(request):
    with chosen_store(request.param), opened() as corpus:
        yield corpus


def add(corpus, texts):
    return corpus.add(make_record(url, ExtractedText(written)) for url, written in texts.items())


def candidates(corpus, written):
    return [source.url for source in corpus.candidates(analyse(written)).sources]


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
@pytest.mark.slow
def test_one_sentence_from_each_of_many_long_sources_is_found_in_a_long_document(corpus, language):
    books = {f"book {number}": sentences(number, 60, language) for number in range(80)}
    add(corpus, {url: " ".join(book) for url, book in books.items()} | {"stranger": text("stranger", 60, language)})
    chance = random.Random(0)
    document = [chance.choice(book) for book in books.values()] + sentences("own", 100, language)
    chance.shuffle(document)
    assert set(candidates(corpus, " ".join(document))) == books.keys()


def test_a_mosaic_of_faint_excerpts_has_all_its_sources(corpus):
    books = {f"book {number}": sentences(number, 3) for number in range(200)}
    add(corpus, {url: " ".join(book) for url, book in books.items()})
    kept = [book[1].split()[:6] for book in books.values()]  # too few for a clear hit
    mosaic = " ".join(" ".join([*words, text(f"own {at}", 1)]) for at, words in enumerate(kept))
    assert set(candidates(corpus, mosaic)) == books.keys()


def test_a_much_mirrored_page_neither_vanishes_nor_hides_the_source_beside_it(corpus):
    mirrored, rare = sentences(1, 2), sentences(2, 1)
    add(corpus, {f"mirror {number}": " ".join(mirrored) for number in range(60)} | {"rare": text(3) + " " + rare[0]})
    found = candidates(corpus, " ".join(mirrored + rare))
    assert "rare" in found
    assert len(found) > 5


def test_a_document_of_one_short_sentence_finds_its_source(corpus):
    add(corpus, {"source": f"{text(1)} Zeppelins need enormous hangars. {text(2)}"})
    assert candidates(corpus, "Zeppelins need enormous hangars.") == ["source"]


def test_word_order_and_inflection_do_not_hide_a_source(corpus):
    add(corpus, {"source": "Старый смотритель зажигал тяжёлую лампу маяка каждым зимним вечером.", "other": text(1)})
    assert candidates(corpus, "Вечерами зимними лампы тяжёлые зажигали смотрители старые.") == ["source"]


def test_texts_without_content_words_are_stored_and_find_nothing(corpus):
    assert add(corpus, {"empty": "", "one": "Zeppelin", "function words": "It is as it is."}) == ["new"] * 3
    assert candidates(corpus, "It is as it is.") == []
    assert corpus.source("one").analysed.text == "Zeppelin"


def test_an_address_twice_in_one_call_ends_at_its_last_version(corpus):
    versions = [make_record("page", ExtractedText(written)) for written in (text(1), text(1), text(2))]
    assert corpus.add(versions) == ["new", "unchanged", "changed"]
    assert (candidates(corpus, text(1)), candidates(corpus, text(2))) == ([], ["page"])


@pytest.mark.parametrize("drafts", [20, 65])
def test_sources_that_do_not_count_take_no_places(corpus, drafts):
    document = text(1, 6)
    words = document.split()
    reworded = " ".join(word for at, word in enumerate(words) if at % 9)
    add(
        corpus,
        {f"draft {number}": f"{document} {text(f'd{number}', 1)}" for number in range(drafts)} | {"true": reworded},
    )
    assert "true" not in candidates(corpus, document)
    found = {source.url for source in corpus.candidates(analyse(document), lambda one: "draft" not in one.url).sources}
    assert len(found) == drafts + 1


def test_a_search_finds_each_word_in_the_author_the_title_the_collection_or_the_file_name(corpus):
    essay, thesis, page, odd = (
        "/home/essay.txt",
        "/home/论文_1.docx",
        "https://a.example/wiki/%D0%9C%D1%91%D0%B4/",
        "/odd",
    )
    described = {
        essay: ("Bees of the North", Provenance("Пётр Иванов; Ann Straße", collection="Biology 2026")),
        thesis: ("蜜蜂的研究", Provenance("李明", collection="Biology 2025")),
        page: ("", Provenance()),
        odd: (f"100% a*b c?d e\\f {'长' * 20_000}", Provenance()),
    }
    corpus.add(
        make_record(url, ExtractedText(text(1), title), provenance=whose) for url, (title, whose) in described.items()
    )
    expected = {
        "": [*described],
        "OLOG": [essay, thesis],
        " петр  bees 2026 ESSAY.TXT ": [essay],
        "strasse ｂｅｅ": [essay],
        "明 蜂的 论文": [thesis],
        "мед": [page],
        "_": [thesis],
        **dict.fromkeys(("100%", "*", "?", "\\", "e\\f", "长" * 300), (odd,)),
        **dict.fromkeys(
            ("bees 2025", "home", "wiki", "b%s", "b_es", "b*s", "b?es", "northbiology", "\ud800", "\0"), ()
        ),
    }
    assert {words: corpus.search(words) for words in expected} == {
        words: sorted(map(identify, urls)) for words, urls in expected.items()
    }


def test_an_earlier_text_has_the_address_that_the_releases_gave_it():
    joint, template = (
        Provenance("Li Wei; Пётр Иванов", collection="2026"),
        Provenance(collection="2026", is_template=True),
    )
    urls = [earlier_url("/a", "text", whose) for whose in (joint, Provenance("Li Wei"), template, Provenance())]
    assert urls == ["/a#803a9244", "/a#7a227e56", "/a#8adc0a56", "/a#982d9e3e"]
