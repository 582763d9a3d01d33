import random
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.errors import UsageError
from detection.matching.options import MatchOptions
from tests.support import prose
from tests.support.matching import BORROWED, OTHER, OWN, matched, passages, sentences_of

LANGUAGES = list(BORROWED)
EVERY_METHOD = [{}, {"max_missing": 2}, {"method": "units"}, {"method": "blocks"}]


@pytest.mark.parametrize("options", EVERY_METHOD, ids=str)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_text_against_itself_is_one_verbatim_passage(language, options):
    text = f"{OWN[language]}\n\n{BORROWED[language]}"
    (passage,) = passages(text, text, **options)
    assert (passage.start, passage.end) == (passage.source_start, passage.source_end) == (0, len(text))
    assert (passage.kind, passage.similarity) == ("verbatim", 1)


@pytest.mark.parametrize("text", ["Yes.", "是", "Глава 1", "x = 1\n\n" * 40, "The same again. " * 300])
def test_so_is_a_short_or_repetitive_one(text):
    (passage,) = passages(text, text)
    assert (passage.start, passage.end) == (0, len(text.rstrip()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_the_borrowed_sentences_are_matched(language):
    document = f"{OWN[language]} {BORROWED[language]} {OWN[language]}"
    assert matched(document, f"{OTHER[language]} {BORROWED[language]}") == sentences_of(BORROWED[language])
    assert matched(OWN[language], f"{OTHER[language]} {BORROWED[language]}") == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_fifth_word_replaced_is_found(language):
    word, filler = (r"\w", "某") if language == "zh" else (r"\w+", "zebra" if language == "en" else "зебра")
    numbers = iter(range(1, 1000))
    edited = re.sub(word, lambda found: found[0] if next(numbers) % 5 else filler, BORROWED[language])
    (passage,) = passages(f"{OWN[language]}\n\n{edited}", f"{BORROWED[language]} {OTHER[language]}")
    assert (passage.start, passage.end) == (len(OWN[language]) + 2, len(OWN[language]) + 2 + len(edited))
    assert passage.kind == "reworded"
    assert passage.similarity < 1


def test_twenty_shuffled_excerpts_of_a_long_source_are_all_found():
    words = prose.text(1, 2000).split()
    firsts = random.Random(1).sample(range(7, len(words) - 40, 1000), 20)
    excerpts = [" ".join(words[first : first + 40]) for first in firsts]
    document, source = "\n\n".join(excerpts), " ".join(words)
    found = passages(document, source)
    assert len(found) == 20
    for passage, excerpt in zip(found, excerpts, strict=True):
        assert document[passage.start : passage.end] == excerpt
        assert excerpt in source[passage.source_start : passage.source_end]


@pytest.mark.parametrize(
    ("document", "source"),
    [
        ("Сталь теряет прочность при долгом нагреве", "При долгом нагреве прочность стали теряется"),
        ("При долгом нагреве прочность стали теряется", "Сталь теряет прочность при долгом нагреве"),
        ("The mice were caught by the farmer's children.", "A child of the farmer catches a mouse."),
    ],
)
def test_inflection_order_and_voice_change_nothing(document, source):
    (passage,) = passages(document, source)
    assert (passage.end, passage.similarity, passage.kind) == (len(document), 1, "reworded")


def test_sentences_joined_split_and_reordered_make_one_passage():
    first, second, third, fourth = sentences_of(BORROWED["en"])
    split = fourth.replace("When the colony finally moves upstream, the", "The colony finally moves upstream. The")
    document = f"{split} {second[:-1]}, while {third.lower()} {first}"
    (passage,) = passages(document, f"{OTHER['en']} {BORROWED['en']}")
    assert len(passage.sentences) == 4
    joined = passage.sentences[2]
    assert f"{OTHER['en']} {BORROWED['en']}"[joined.source_start : joined.source_end] == f"{second} {third}"


def test_a_summary_is_found():
    summary = "Beavers build dams from willow and mud, whose pond floods the meadow. Herons and frogs colonise it."
    assert matched(f"{OWN['en']} {summary}", BORROWED["en"]) == sentences_of(summary)


def test_a_weak_match_counts_beside_strong_ones_and_not_alone():
    first, second, _, fourth = sentences_of(BORROWED["en"])
    weak = "Soon herons and frogs arrive to hunt in that quiet place."
    assert weak in matched(f"{first} {second} {weak} {fourth}", BORROWED["en"])
    assert matched(f"{OWN['en']} {weak} {OTHER['en']}", BORROWED["en"]) == []


def test_a_retelling_is_found_by_its_order_and_the_same_sentences_backwards_are_not():
    source = prose.sentences(1, 40)
    kept_words = [2, 2, 2, 4, 2, 2, 4, 2, 2, 2, 2, 2]
    retold = [
        new.replace(" ", f" {' '.join(old.split()[3::3][:count])} ", 1)
        for old, new, count in zip(source[10:22], prose.sentences(2, 12), kept_words, strict=True)
    ]
    found = matched(" ".join(retold), " ".join(source))
    assert [part in sentence for part, sentence in zip(found, retold, strict=True)] == [True] * 12
    assert matched(" ".join(reversed(retold)), " ".join(source)) == []


def test_a_gap_is_bridged_but_never_highlighted():
    first, *rest = sentences_of(BORROWED["en"])
    own = sentences_of(OWN["en"])[0]
    document = " ".join([first, own, *rest])
    assert len(passages(document, BORROWED["en"])) == 1
    assert matched(document, BORROWED["en"]) == [first, *rest]
    assert len(passages(" ".join([first, OWN["en"], OTHER["en"], *rest]), BORROWED["en"])) == 2


def test_thirteen_equal_characters_match_inside_a_longer_sentence():
    run = "淤积的洼地就变成格外肥沃的"
    frame = (
        "开往海边的夜车从车站最老的月台出发以后列车员说起{}往事而多数乘客"
        "在进入第一条隧道以前便睡着了再也没有人理会他手里那把祖父留下的黄铜剪子。"
    )
    assert len(run) == 13
    (found,) = matched(frame.format(run), BORROWED["zh"])
    assert run in found
    assert matched(frame.format(run[:7]), BORROWED["zh"]) == []


def test_traditional_and_simplified_characters_are_equal():
    (passage,) = passages("水壩後面的池塘淹沒草地，兩個夏天就能泡死附近的樺樹。", BORROWED["zh"])
    assert (passage.kind, passage.similarity) == ("verbatim", 1)


def test_a_document_that_mixes_languages_is_matched_in_each():
    document = "\n\n".join(BORROWED[language] for language in ("en", "zh", "ru"))
    for language in ("en", "zh", "ru"):
        found = passages(document, f"{OTHER[language]} {BORROWED[language]}")
        assert [document[one.start : one.end] for one in found if one.kind == "verbatim"] == [BORROWED[language]]


@pytest.mark.parametrize(
    ("language", "harmless"),
    [
        ("en", "On the other hand, it should be noted that this is not always the case."),
        ("en", "Further research is needed to confirm these results."),
        ("en", "Materials and Experimental Methods"),
        ("en", "f(x) = 3x^2 + 2x - 17, where x > 0 and y = 4.25 * z / (1 + k)"),
        ("ru", "Таким образом, на основании вышеизложенного можно сделать следующие выводы."),
        ("ru", "Актуальность темы исследования обусловлена рядом причин."),
        ("ru", "Материалы и методы исследования"),
        ("ru", "УДК: 621.311 DOI: 10.1000/182 ISSN: 1234-5678 Том: 12"),
        (
            "ru",
            "Журнал: Вестник политехнического университета\nРубрика: Электроэнергетика\n"
            "Издатель: Техносфера\nГород: Барнаул",
        ),
        (
            "zh",
            "【原文出处】文艺理论研究\n【原刊地名】上海\n【原刊期号】199504\n"
            "【分 类 名】中国现代、当代文学研究\n【复印期号】199602",
        ),
        ("zh", "综上所述，我们可以得出以下结论。"),
        ("zh", "［中图分类号］TP391 ［文献标识码］A ［文章编号］1001-3695"),
    ],
)
def test_stock_phrases_headings_formulas_and_catalogue_lines_are_not_reported(language, harmless):
    assert (
        matched(f"{OWN[language]}\n\n{harmless}\n\n{BORROWED[language]}", f"{OTHER[language]}\n\n{harmless}\n\n") == []
    )


def test_a_long_sentence_of_common_words_matches_alone_only_if_it_is_copied_whole():
    sentence = "But it has been a difficult year because of the way the new rules were made."
    source = f"{OTHER['en']} {sentence}"
    assert matched(f"{OWN['en']} {sentence} {BORROWED['en']}", source) == [sentence]
    assert matched(f"{OWN['en']} {sentence[:-1]} for our neighbours. {BORROWED['en']}", source) == []


def words_of(texts):
    return re.findall(r"\w", "".join(texts))


@given(st.sampled_from(LANGUAGES), st.randoms(use_true_random=False))
def test_spaces_and_punctuation_change_nothing(language, chance):
    marks = ["", "，", "。", " ", "；"] if language == "zh" else [" ", "  ", ", ", ". ", " - ", "\n", "\u00a0", "; "]
    repunctuated = re.sub(r"[^\w']+", lambda _: chance.choice(marks), BORROWED[language])
    found = matched(f"{OWN[language]}\n\n{repunctuated}", f"{OTHER[language]} {BORROWED[language]}")
    assert words_of(found) == words_of(BORROWED[language])


@given(st.sampled_from(["en", "ru", "zh"]), st.integers(0, 1000), st.integers(1, 12))
def test_a_stock_phrase_is_not_reported_however_often_it_is_repeated(language, seed, times):
    phrase = {
        "en": "There is no doubt about it.",
        "ru": "Иначе говоря, дело обстоит так.",
        "zh": "总而言之，事实就是如此。",
    }
    document, source = (
        "\n\n".join(f"{prose.text((seed, side, turn), 5, language)} {phrase[language]}" for turn in range(times))
        for side in "ab"
    )
    assert matched(document, source) == []


@given(st.sampled_from(["en", "ru", "zh"]), st.lists(st.integers(0, 8), unique=True, min_size=1))
def test_moving_adding_or_deleting_a_block_changes_no_verdict_on_the_rest(language, order):
    originals = [prose.text(number, 3, language) for number in range(9)]
    blocks = [
        *originals[:3],
        *(re.sub(r"\w(?<=[aeо一-倀])", "x", text, count=4) for text in originals[3:6]),
        *originals[6:],
    ]
    found = matched("\n\n".join(blocks[number] for number in order), "\n\n".join(originals[:6]))
    assert found == [sentence for number in order if number < 6 for sentence in sentences_of(blocks[number])]


pieces = st.lists(
    st.sampled_from([*sentences_of(" ".join(BORROWED.values())), "\n\n", " 12 ", "«", "a", "\u200b", "😀"])
)


@given(pieces, pieces, st.sampled_from(EVERY_METHOD))
def test_matches_lie_in_order_inside_both_texts_and_never_overlap(ours, theirs, options):
    document, source = " ".join(ours), "".join(theirs)
    matches = [match for passage in passages(document, source, **options) for match in passage.sentences]
    assert all(before.end <= after.start for before, after in pairwise(matches))
    for match in matches:
        assert 0 <= match.start < match.end <= len(document)
        assert 0 <= match.source_start < match.source_end <= len(source)
        assert 0 < match.similarity <= 1


@pytest.mark.parametrize(
    "options",
    [
        {"method": "fuzzy"},
        {"max_missing": -1},
        {"method": "units", "max_missing": 1},
        {"block_words": 0},
        {"method": "blocks", "semantic_model": "any"},
    ],
)
def test_impossible_options_are_wrong_usage(options):
    with pytest.raises(UsageError):
        MatchOptions(**options)
