import numpy as np
import pytest

from detection.analysis.analyser import analyse
from detection.groups import folding
from detection.groups.folding import fold_mirrors, fold_similar
from detection.groups.portraits import LARGEST, count_terms, make_portrait, name_terms
from tests.support.prose import sentences, text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Fresnel lenses changed lighthouses. A Fresnel lens is thin, and Fresnel lenses are light.", "fresnel lenses"),
        ("Доменная печь даёт чугун. В доменных печах горит кокс, и доменную печь не гасят.", "доменный печь"),
        ("青铜礼器出土于殷墟。青铜礼器用于祭祀，青铜礼器也是权力的象征。", "青铜礼器"),
    ],
)
def test_a_repeated_pair_of_lemmas_is_a_term(written, expected):
    analysed = analyse(written)
    portrait = make_portrait(count_terms(analysed))
    names = name_terms(analysed, portrait.terms.tolist())
    assert expected in names[:3]
    assert len(names) == len(portrait)
    assert portrait.weights.sum() == pytest.approx(1)


def test_a_portrait_keeps_what_the_set_lacks():
    document = count_terms(analyse(text(1, 40)))
    assert len(make_portrait(document)) == LARGEST
    holders = np.full(len(document.terms), 900)
    assert len(make_portrait(document, holders, 1000)) == 0
    holders[:3] = 1
    assert set(make_portrait(document, holders, 1000).terms) == set(document.terms[:3])


@pytest.mark.parametrize("written", ["", "and of the", "Time, people, time."])
def test_ordinary_words_make_no_portrait(written):
    assert len(make_portrait(count_terms(analyse(written)))) == 0


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_mirrors_share_their_wording_and_similar_texts_their_terms(language, monkeypatch):
    page = sentences(1, 40, language)
    written = [
        text(2, 40, language),
        " ".join(page),
        " ".join([*sentences(3, 2, language), *page]).upper(),  # a mirror, with its own banner
        " ".join(page[:8]),  # an excerpt
        " ".join([*page[:32], *sentences(4, 8, language)]),  # a revision
        "",
        "",
    ]
    texts = [*map(analyse, written)]
    measured = fold_mirrors(texts)
    monkeypatch.setattr(folding, "FEW_TEXTS", 0)
    assert fold_mirrors(texts) == measured == [[0], [1, 2], [3], [4], [5], [6]]
    if language != "zh":  # random characters make few words
        assert fold_similar(texts) == [[0], [1, 2, 4], [3], [5], [6]]


def test_folding_none_or_one():
    assert fold_mirrors([]) == fold_similar([]) == []
    assert fold_mirrors([analyse("One")]) == fold_similar([analyse("One")]) == [[0]]
