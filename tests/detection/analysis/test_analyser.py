import unicodedata
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.analysis.packing import pack, unpack
from detection.analysis.vocabulary import content_words, plain_sentences
from detection.text.spans import Span
from tests.support.matching import BORROWED, sentences_of

any_text = st.lists(
    st.sampled_from([*BORROWED["ru"].split(), *"河狸水坝ab.!?«»-\n\r \u200b\u0301", "Dr."]) | st.text()
).map("".join)


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left!| Did you?| Yes.",
        "Dr. Brown met J. R. Smith at 3.30 on Fig. 2.| They talked.",
        "He said “Stop.”| She went on.",
        "См. рис. 3 и табл. 2, т. е. всё вместе.| А. С. Пушкин родился в 1799 г.| Это известно.",
        "Так написано.[12]| Дальше идёт другое.",
        "他说：“好。”|我们走吧！|真的吗？|是的",
        "A heading|\n\nIts text follows.",
        "A line that was wrapped by the\neditor goes on.| Another one.",
    ],
)
def test_sentences(marked):
    assert sentences_of(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Гэта аб'ём паветра", "Гэта аб’ём паветра", "Гэта абʼём паветра", "ГЭТА АБ'ЕМ ПАВЕТРА"],
        ["Ён быў у Мінску і Віцебску", "Ён быў ў Мiнску i Вiцебску"],
        ["Ёлка и Стивен", "елка и Сти́вен", unicodedata.normalize("NFD", "Ёлка и Стивен")],
        ["a naive first effort", "A naïve ﬁrst eﬀort", "ａ ｎａｉｖｅ first ef\u00adfort"],
        ["a hyphenation rule", "a hyphen-\nation rule", "a hyphen-\r\n  ation rule"],
        ["汉语的发展", "漢語的發展"],
    ],
)
def test_spelling_variants_are_equal_and_not_flagged(spellings):
    plain, *variants = map(analyse, spellings)
    for variant in variants:
        assert variant.forms.tolist() == plain.forms.tolist()
        assert variant.terms.tolist() == plain.terms.tolist()
        assert variant.flags == ()


@pytest.mark.parametrize(
    ("language", "disguise", "kind"),
    [
        ("ru", str.maketrans("оае", "oae"), "lookalike_letters"),
        ("ru", str.maketrans("ор", "ορ"), "lookalike_letters"),
        ("en", str.maketrans("oae", "оае"), "lookalike_letters"),
        ("en", str.maketrans("o", "0"), "lookalike_letters"),
        ("ru", {ord("о"): "о\u200b"}, "invisible_characters"),
        ("en", {ord("e"): "e\u2060"}, "invisible_characters"),
        ("zh", {ord("的"): "的\u200d"}, "invisible_characters"),
    ],
)
def test_a_disguise_is_undone_and_flagged(language, disguise, kind):
    disguised = analyse(BORROWED[language].translate(disguise))
    assert disguised.terms.tolist() == analyse(BORROWED[language]).terms.tolist()
    assert disguised.language == language
    assert {flag.kind for flag in disguised.flags} == {kind}


@pytest.mark.parametrize(
    "text",
    [
        "Температура Tкип раствора NaCl и CO2 измерена при pH 7, а витамин C не разрушился.",
        "Вид Castor fiber описан в XVIII веке, см. IT-отчёт и PDF-файл компании Apple.",
        f"Cтив, Cтив и снова Cтив. {BORROWED['ru']}",
        "Большáя часть за́мков стоит на горе́.",
        "The α-helix binds 5 μg of β-carotene. A family 👨\u200d👩\u200d👧 came.",
    ],
)
def test_ordinary_mixed_text_is_not_flagged(text):
    assert analyse(text).flags == ()


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        (
            "The w4ter l3vel ri5es sl0wly in w1nter and fa11s later.",
            "The water level rises slowly in winter and falls later.",
        ),
        (
            "В0да в 0зере п0чти не3аметно прибывает, и ра6ота 3акончена.",
            "Вода в озере почти незаметно прибывает, и работа закончена.",
        ),
        ("⻄部地区农⺠收⼊增⻓较快。", "西部地区农民收入增长较快。"),
    ],
)
def test_digits_and_radicals_that_stand_for_letters_are_undone_and_flagged(disguised, plain):
    assert analyse(disguised).forms.tolist() == analyse(plain).forms.tolist()
    assert {flag.kind for flag in analyse(disguised).flags} == {"lookalike_letters"}


def test_digits_that_are_digits_stay():
    text = "The 1st run of 100m took 50s with x10, a1, base64, sha256, H2O, 5e4 and mp3."
    assert plain_sentences(analyse(text)) == [text]
    assert analyse(text).flags == ()


def test_text_that_was_pasted_from_a_pdf_file_is_read_as_it_was_printed():
    pasted = analyse("Dud´ık and M¨uller leƩered the posiƟon.")
    assert (pasted.forms.tolist(), pasted.flags) == (
        analyse("Dudík and Müller lettered the position.").forms.tolist(),
        (),
    )


def test_hidden_text_is_read_as_if_it_were_not_there():
    text = "Beavers bu[junk]ild dams [more junk] here."
    hidden = [Span(text.index("[junk"), text.index("ild")), Span(text.index("[more"), text.index(" here"))]
    assert analyse(text, hidden).forms.tolist() == analyse("Beavers build dams here.").forms.tolist()
    assert plain_sentences(analyse(text, hidden)) == ["Beavers build dams here."]
    assert "build" in [word.text for word in content_words(analyse(text, hidden))]


def test_plain_sentences_keep_their_punctuation_and_lose_their_disguises():
    text = "Бобры стр\u006fят пло\u200bтины, 12 штук!\n\n河狸修筑水坝。"
    assert plain_sentences(analyse(text)) == ["Бобры строят плотины, 12 штук!", "河狸修筑水坝。"]


@given(any_text)
def test_words_and_sentences_lie_in_order_in_the_original(text):
    analysed = analyse(text)
    for starts, ends in ((analysed.starts, analysed.ends), (analysed.sentence_starts, analysed.sentence_ends)):
        assert (starts < ends).all()
        assert (np.diff([0, *np.stack([starts, ends], 1).ravel(), len(text)]) >= 0).all()
    assert (analysed.sentence_starts <= analysed.starts[analysed.sentence_words[:-1]]).all()
    assert (analysed.sentence_ends >= analysed.ends[analysed.sentence_words[1:] - 1]).all()


@given(any_text)
def test_the_packed_form_comes_back_whole(text):
    analysed = analyse(text)
    unpacked = unpack(text, pack(analysed))
    for field in fields(analysed):
        assert np.array_equal(getattr(unpacked, field.name), getattr(analysed, field.name)), field.name


def test_content_words_have_lemmas_and_offsets():
    text = "Рабочие строили плотины на реке.\n\nThe beavers were building their dams.\n\n河狸正在修筑一座新的水坝。"
    words = content_words(analyse(text))
    assert {"строить", "плотина", "река", "beaver", "build", "dam", "修筑", "水坝"} <= {word.lemma for word in words}
    assert not {"на", "the", "their"} & {word.lemma for word in words}
    assert all(text[word.start : word.end] == word.text for word in words)
