import pytest

from detection.meaning.static_vectors import static_vectors
from tests.support.matching import BORROWED, LIGHTHOUSE, OTHER, OWN, matched, passages, sentences_of
from tests.support.requirements import sentence_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("model")]


@pytest.mark.parametrize(("ours", "theirs"), [("ru", "en"), ("en", "zh"), ("zh", "ru"), ("be", "en")])
def test_a_translation_is_found_and_marked_as_weaker_evidence(ours, theirs):
    model = sentence_model()
    document, source = f"{OWN[ours]}\n\n{OTHER[ours]}", f"{BORROWED[theirs]}\n\n{OWN[theirs]}"
    assert passages(document, source) == ()
    (passage,) = passages(document, source, semantic_model=model)
    assert (passage.kind, passage.by_meaning) == ("translated", True)
    assert document[passage.start : passage.end] == OWN[ours]
    assert source[passage.source_start : passage.source_end] == OWN[theirs]


def test_heavy_rewording_is_found():
    source = (
        "Many drivers reacted angrily and blocked the main roads into the capital. Shops soon ran out of bread and "
        "milk. Doctors could not get to their hospitals. The police arrested dozens of people. Schools stayed closed "
        "for several days. After a week of protests the minister withdrew the plan."
    )
    reworded = (
        "Lots of furious motorists responded by barricading highways leading to the city. Before long, stores had no "
        "loaves or dairy left. Physicians were unable to reach the clinics. Officers detained scores of individuals. "
        "Classes were cancelled for a few days. Following seven days of demonstrations, the ministry dropped "
        "its proposal."
    )
    document = f"{OTHER['en']} {reworded}"
    assert matched(document, source) == []
    (passage,) = passages(document, source, semantic_model=sentence_model())
    assert (passage.kind, passage.by_meaning) == ("reworded", True)
    assert document[passage.start : passage.end] == reworded


def test_a_copy_does_not_rest_on_meaning():
    document, source = f"{OWN['en']} {BORROWED['en'].replace('meadow', 'lawn')}", BORROWED["en"]
    assert passages(document, source, semantic_model=sentence_model()) == passages(document, source)


def test_lone_sentences_never_rest_on_meaning():
    ours, model = sentences_of(BORROWED["ru"]), sentence_model()
    assert matched(BORROWED["ru"], BORROWED["en"], semantic_model=model) == ours
    assert matched(f"{OWN['ru']} {ours[1]} {OTHER['ru']}", BORROWED["en"], semantic_model=model) == []
    scattered = f"{ours[3]} {OWN['ru']} {ours[1]} {OTHER['ru']} {ours[0]}"
    assert matched(scattered, BORROWED["en"], semantic_model=model) == []


def test_a_sentence_that_the_translator_split_is_found_whole():
    first, second, *rest = sentences_of(BORROWED["ru"])
    split = first.replace(" и чинят их", ". Они чинят свои плотины")
    document = " ".join([split, second, *rest])
    assert matched(document, BORROWED["en"], semantic_model=sentence_model()) == sentences_of(document)


def test_the_model_reads_each_sentence_once_and_no_source_on_another_subject(monkeypatch):
    name, read = sentence_model(), []
    document = LIGHTHOUSE["ru"].replace(".", "!")  # not yet read for another test
    static = static_vectors(name)
    static.learn(static.model.pieces([document, OTHER["en"], LIGHTHOUSE["en"]]))
    encode = static.model.encode
    monkeypatch.setattr(static.model, "encode", lambda texts: read.extend(map(tuple, texts)) or encode(texts))
    assert (passages(document, OTHER["en"], semantic_model=name), read) == ((), [])
    for _ in range(2):
        assert passages(document, LIGHTHOUSE["en"], semantic_model=name)
    assert len(read) == len(set(read)) >= 4


def test_look_alike_letters_do_not_hide_a_translation():
    disguised = LIGHTHOUSE["ru"].translate(str.maketrans("оеа", "oea"))
    assert matched(disguised, LIGHTHOUSE["en"], semantic_model=sentence_model()) == sentences_of(disguised)


@pytest.mark.parametrize("odd", ["", "\ud800 \0 a", "12 34. 56!", "слово " * 3000, "Да. " * 500], ids=range(5))
def test_odd_texts_match_nothing(odd):
    for pair in ((odd, BORROWED["en"]), (BORROWED["en"], odd)):
        assert passages(*pair, semantic_model=sentence_model()) == ()
