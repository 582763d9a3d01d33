from itertools import permutations

import numpy as np
import pytest

from detection.analysis.analyser import analyse
from detection.matching.by_meaning import MeaningMatcher
from detection.matching.confidence import COUNTED, DIRECTIONS, confidences
from detection.matching.likeness import Cells
from detection.matching.passages import Match
from detection.matching.substance import substance
from detection.meaning import sentence_model as models
from detection.meaning.words import meaning_words
from tests.support.matching import (
    BORROWED,
    LIGHTHOUSE,
    LIGHTHOUSES,
    ON_THE_LIGHTHOUSE,
    OTHER,
    OWN,
    matched,
    passages,
    sentences_of,
)
from tests.support.requirements import sentence_model, translator

WITH_MODEL = [pytest.mark.slow, pytest.mark.xdist_group("model")]


@pytest.fixture(params=[False, pytest.param(True, marks=WITH_MODEL)], ids=["default", "model"])
def model(request):
    return sentence_model() if request.param else None


@pytest.mark.parametrize(("ours", "theirs"), [*permutations(LIGHTHOUSES, 2)])
def test_a_translation_is_found_from_any_language_to_any_other(ours, theirs):
    if "be" in (ours, theirs):
        translator()
    (passage,) = passages(LIGHTHOUSES[ours], LIGHTHOUSES[theirs])
    assert (passage.kind, len(passage.sentences)) == ("translated", 4)


@pytest.mark.parametrize(("ours", "theirs"), [("ru", "en"), ("en", "zh"), ("zh", "ru"), ("be", "en")])
def test_a_translation_is_told_from_the_text_around_it_and_has_a_confidence(ours, theirs, model):
    document, source = f"{OWN[ours]}\n\n{OTHER[ours]}", f"{BORROWED[theirs]}\n\n{OWN[theirs]}"
    (passage,) = passages(document, source, semantic_model=model)
    assert (passage.kind, passage.by_meaning) == ("translated", True)
    assert COUNTED <= passage.confidence < 1
    assert document[passage.start : passage.end] == OWN[ours]
    assert source[passage.source_start : passage.source_end] == OWN[theirs]


@pytest.mark.parametrize("ours", ON_THE_LIGHTHOUSE)
@pytest.mark.parametrize("theirs", LIGHTHOUSES)
def test_a_text_on_the_same_subject_is_no_match(ours, theirs, model):
    assert passages(ON_THE_LIGHTHOUSE[ours], LIGHTHOUSES[theirs], semantic_model=model) == ()


def test_heavy_rewording_is_found(model):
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
    assert matched(document, source, max_missing=3) == []
    (passage,) = passages(document, source, semantic_model=model)
    assert (passage.kind, passage.by_meaning) == ("reworded", True)
    assert matched(document, source, semantic_model=model)[:5] == sentences_of(reworded)[:5]
    assert not model or document[passage.start : passage.end] == reworded


def test_a_copy_rests_on_no_guess(model):
    document, source = f"{OWN['en']} {BORROWED['en'].replace('meadow', 'lawn')}", BORROWED["en"]
    (passage,) = passages(document, source, semantic_model=model)
    assert (passage.kind, passage.by_meaning, passage.confidence) == ("verbatim", False, None)


@pytest.mark.parametrize("method", [{"method": "blocks"}, {"method": "units"}, {"max_missing": 2}])
def test_the_published_methods_know_no_meaning(method):
    assert passages(LIGHTHOUSE["ru"], LIGHTHOUSE["en"], **method) == ()


def test_lone_sentences_never_rest_on_meaning(model):
    ours = sentences_of(BORROWED["ru"])
    assert matched(BORROWED["ru"], BORROWED["en"], semantic_model=model) == ours
    assert matched(f"{OWN['ru']} {ours[1]} {OTHER['ru']}", BORROWED["en"], semantic_model=model) == []
    scattered = f"{ours[3]} {OWN['ru']} {ours[1]} {OTHER['ru']} {ours[0]}"
    assert matched(scattered, BORROWED["en"], semantic_model=model) == []


def test_formulas_are_no_translation_of_each_other():
    english = " ".join(f"Then x{at} = u(x{at}) + w{at}(x), xj+{at} < {at}." for at in range(12))
    russian = " ".join(f"Тогда x{at} = w{at}(x) - u(x{at}), xj+{at} > {at}." for at in range(12))
    assert not any(one.by_meaning for one in passages(f"{OWN['en']} {english}", f"{OTHER['ru']} {russian}"))


# None of these is among the texts that the scorers are fitted on.
CUSTOMARY = {
    "intro_credit": (
        "Актуальность темы исследования обусловлена тем, что малые предприятия всё чаще сталкиваются с отказами "
        "банков в кредитовании. Не имея залога и длительной кредитной истории, владельцы вынуждены занимать деньги "
        "у родственников или обращаться в микрофинансовые организации. Объектом исследования является система "
        "финансирования малого бизнеса. Предметом исследования выступают региональные гарантийные фонды. Цель "
        "работы состоит в оценке влияния поручительств на доступность кредита. Для достижения цели поставлены "
        "следующие задачи: изучить теоретические основы кредитования, проанализировать деятельность фондов, "
        "разработать рекомендации по её совершенствованию. Методологическую основу составили сравнительный и "
        "статистический анализ. Практическая значимость работы заключается в возможности использования результатов "
        "органами власти. Работа состоит из введения, трёх глав, заключения и списка литературы."
    ),
    "intro_mortgages": (
        "Актуальность выбранной темы обусловлена тем, что ипотека остаётся для большинства молодых семей "
        "единственным способом приобрести жильё. Рост цен на квартиры опережает доходы, а льготные программы часто "
        "меняются. Объектом исследования является рынок ипотечного кредитования. Предметом исследования выступают "
        "государственные меры поддержки заёмщиков. Цель работы состоит в оценке влияния льготных ставок на "
        "доступность жилья. Для достижения цели поставлены следующие задачи: рассмотреть сущность ипотеки, "
        "проанализировать динамику рынка, предложить пути совершенствования программ. В работе использованы методы "
        "сравнения, группировки и статистического анализа. Практическая значимость заключается в том, что выводы "
        "могут быть использованы банками. Работа состоит из введения, двух глав, заключения и списка "
        "использованных источников."
    ),
    "intro_banks": (
        "Актуальность темы обусловлена ростом конкуренции на рынке банковских услуг. Целью работы является "
        "разработка рекомендаций по улучшению кредитной политики банка. Для достижения цели поставлены следующие "
        "задачи: изучить теоретические основы, провести анализ и предложить меры. Объектом исследования является "
        "коммерческий банк. Предметом исследования выступает его кредитная политика. В работе использованы методы "
        "анализа, синтеза и сравнения. Работа состоит из введения, трёх глав, заключения и списка литературы."
    ),
    "intro_hotel": (
        "Актуальность темы обусловлена возрастающей ролью туризма в экономике региона. Целью работы является "
        "разработка предложений по совершенствованию маркетинга гостиницы. Для достижения цели поставлены "
        "следующие задачи: рассмотреть теорию, проанализировать гостиницу и предложить улучшения. Объектом "
        "исследования является небольшая семейная гостиница. Предметом исследования выступает её рекламная "
        "стратегия. В работе использованы методы наблюдения, сравнения и опроса. Работа состоит из введения, двух "
        "глав, заключения и списка литературы."
    ),
    "intro_hotel_en": (
        "The relevance of this topic is due to the growing role of tourism in the regional economy. The aim of the "
        "thesis is to develop proposals for improving the marketing of a hotel. To achieve this aim, the following "
        "tasks were set: to review the theory, to analyse the hotel and to suggest improvements. The object of the "
        "research is a small family hotel. The subject of the research is its advertising strategy. The methods "
        "used are observation, comparison and a survey. The thesis consists of an introduction, two chapters, a "
        "conclusion and a list of references."
    ),
    "nurses": (
        "The study used a mixed design that combined a survey with interviews. Participants were recruited among "
        "second-year nursing students by email. All participants gave written informed consent before taking part. "
        "The questionnaire consisted of twenty items rated on a five-point scale. The interviews were recorded and "
        "transcribed word for word. The data were analysed using descriptive statistics and thematic analysis. The "
        "main limitation of the study is the small size of the sample."
    ),
    "drivers": (
        "Forty bus drivers from Minsk took part in our research. Respondents were invited through the trade union. "
        "Each of them signed an informed consent form. The questionnaire included fifteen questions about fatigue, "
        "with answers on a seven-point scale. Conversations were taped and then transcribed. Descriptive "
        "statistics and correlation analysis were used to process the data. A limitation of the work is the small "
        "sample."
    ),
    "drivers_ru": (
        "В нашем исследовании приняли участие сорок водителей автобусов из Минска. Респондентов приглашали через "
        "профсоюз. Каждый из них подписал информированное согласие. Анкета включала пятнадцать вопросов об "
        "усталости, ответы оценивались по семибалльной шкале. Беседы записывались на диктофон и затем "
        "расшифровывались. Для обработки данных применялись методы описательной статистики и корреляционный "
        "анализ. Ограничением работы является небольшой объём выборки."
    ),
}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("intro_hotel_en", "intro_banks"),
        ("intro_hotel", "intro_banks"),
        ("drivers", "nurses"),
        ("drivers_ru", "nurses"),
    ],
)
def test_the_same_frame_around_other_facts_is_no_match(ours, theirs, model):
    assert passages(CUSTOMARY[ours], CUSTOMARY[theirs], semantic_model=model) == ()


@pytest.mark.parametrize(("ours", "theirs"), [("intro_hotel_en", "intro_hotel"), ("drivers_ru", "drivers")])
def test_a_translation_of_a_customary_text_is_still_found(ours, theirs, model):
    assert matched(CUSTOMARY[ours], CUSTOMARY[theirs], semantic_model=model) == sentences_of(CUSTOMARY[ours])


@pytest.mark.parametrize(
    ("sentences", "log_odds", "by_words", "kept"),
    [
        ([0, 1, 2, 3], [3, 3, 3, 1], [], [0, 1, 2]),  # one weak pair runs on into the next paragraph
        ([0, 1, 2, 3, 4], [3, 3, 3, 1, 0.2], [], [0, 1, 2]),  # or two, which are most of it
        ([0, 1, 2, 3], [3, 3, 3, 1], [5], [0, 1, 2, 3]),  # that paragraph has a match by words
        ([0, 1, 2, 3], [3, 3, 3, 5], [], [0, 1, 2, 3]),
        ([3, 4, 5], [0, 0, 0], [], [3, 4, 5]),  # weak pairs that fill their paragraph
    ],
)
def test_a_pair_needs_a_foothold_in_its_paragraph(sentences, log_odds, by_words, kept):
    matcher, sentences = MeaningMatcher(analyse(f"{OWN['en']}\n\n{OWN['en']}")), np.array(sentences)
    cells = Cells(sentences, sentences, sentences, np.full(len(sentences), 0.5), None, None)
    assert sentences[matcher.chosen(cells, np.array(log_odds, float), np.isin(range(6), by_words))].tolist() == kept


@pytest.mark.parametrize(("similarity", "kept"), [(0.4, 5), (0.12, 3)])
def test_a_paragraph_far_less_alike_than_the_rest_is_dropped_however_sure(similarity, kept):
    matcher, sentences = MeaningMatcher(analyse(f"{OWN['en']}\n\n{OWN['en']}")), np.arange(5)
    cells = Cells(sentences, sentences, sentences, np.array([0.7, 0.7, 0.7, similarity, similarity]), None, None)
    assert matcher.chosen(cells, np.full(5, 3.0), np.zeros(6, bool)).tolist() == [*range(kept)]


def test_one_sentence_that_is_alike_in_meaning_is_at_most_possibly_related():
    features = np.zeros((4, len(DIRECTIONS)), np.float32)
    features[:, [0, 1, 5]] = [(1, 60, 1), (2, 60, 1), (1, 60, 0), (3, 25, 1)]  # sentences, weight, share by meaning
    assert (confidences(np.full(4, 9.0), features) >= COUNTED).tolist() == [False, True, True, False]


@pytest.mark.slow
@pytest.mark.xdist_group("model")
def test_a_sentence_that_the_translator_split_is_found_whole():
    first, second, *rest = sentences_of(BORROWED["ru"])
    split = first.replace(" и чинят их", ". Они чинят свои плотины")
    document = " ".join([split, second, *rest])
    assert matched(document, BORROWED["en"], semantic_model=sentence_model()) == sentences_of(document)


@pytest.mark.slow
@pytest.mark.xdist_group("model")
def test_the_model_reads_each_sentence_once_and_no_source_on_another_subject(monkeypatch):
    name, read = sentence_model(), []
    document = LIGHTHOUSE["ru"].replace(".", "!")  # not yet read for another test
    encode = (model := models.sentence_model(name)).encode
    monkeypatch.setattr(model, "encode", lambda texts: read.extend(map(tuple, texts)) or encode(texts))
    assert (passages(document, OTHER["en"], semantic_model=name), read) == ((), [])
    for _ in range(2):
        assert passages(document, LIGHTHOUSE["en"], semantic_model=name)
    assert len(read) == len(set(read)) >= 4


def test_look_alike_letters_do_not_hide_a_translation(model):
    disguised = LIGHTHOUSE["ru"].translate(str.maketrans("оеа", "oea"))
    assert matched(disguised, LIGHTHOUSE["en"], semantic_model=model) == sentences_of(disguised)


@pytest.mark.parametrize("odd", ["", "\ud800 \0 a", "12 34. 56!", "слово " * 3000, "Да. " * 500, "灯"], ids=range(6))
def test_odd_texts_match_nothing(odd, model):
    for pair in ((odd, BORROWED["en"]), (BORROWED["en"], odd)):
        assert passages(*pair, semantic_model=model) == ()


def test_an_introduction_in_the_same_field_shares_only_its_equal_wording():
    found = passages(CUSTOMARY["intro_mortgages"], CUSTOMARY["intro_credit"])
    assert [passage.confidence for passage in found if passage.confidence] == []


@pytest.mark.parametrize(
    ("places", "beside_loose", "is_raised"),
    [
        ([2, 3, 5], False, True),
        ([2, 7, 5], False, False),  # its source lies elsewhere
        ([5, 3, 2], False, False),  # its neighbours are out of order
        ([0, 3, 30], False, False),  # or far apart
        ([0, 3, 30], True, True),
    ],
)
def test_a_weak_pair_is_likelier_between_two_matches_or_beside_a_retelling(places, beside_loose, is_raised):
    text, places, log_odds = analyse(BORROWED["en"]), np.array(places), np.array([3, -1.2, 3])
    cells = Cells(np.arange(3), places, places, None, np.array([False, beside_loose, False]), None)
    raised = MeaningMatcher(text).in_context(cells, log_odds, text, {}) > log_odds
    assert raised.tolist() == [False, is_raised, False]


@pytest.mark.parametrize(("number", "changed"), [("70", 0), ("seventy", 0), ("some", 0), ("45", 1)])
def test_only_a_number_that_faces_another_counts_as_changed(number, changed):
    ours, theirs = (analyse(f"The keeper burned {one} barrels of oil every winter.") for one in (number, "70"))
    whole = Match(0, len(ours.forms), 0, len(theirs.forms), 0.8)
    assert substance(meaning_words(ours), meaning_words(theirs), [whole])[-4] == changed
