import textwrap

import pytest

from tests.support.texts import (
    BEES,
    BELARUSIAN,
    BREAD,
    CHINESE,
    GLACIERS,
    RUSSIAN,
    VIOLINS,
    check,
    document,
    paragraphs,
    source,
)

ENTRIES = {
    "ru": "1. Лесков, П. Н. Звери речных долин Полесья / П. Н. Лесков. – М. : Наука, 1998. – 214 с.\n"
    "2. Орлова, Т. В. Плотины и уровень грунтовых вод // Вестник зоологии. – 2004. – № 3. – С. 15–22.",
    "be": "1. Кавалёў, А. М. Птушкі беларускіх балот і лугоў / А. М. Кавалёў. – Мінск : Навука, 2001. – 180 с.\n"
    "2. Шчэрба, В. І. Гнездаванне белага бусла ў вёсках // Весці акадэміі. – 2010. – № 2. – С. 40–47.",
    "zh": "[1] 林文远. 绿茶加工工艺与品质研究[M]. 北京: 农业出版社, 2005.\n"
    "[2] 周晓兰. 杀青温度对茶叶香气成分的影响[J]. 茶叶科学, 2012, 32(4): 301-308.",
    "en": "Marsh, T. (1999). Winter physiology of social insects. Northfield Press.\n"
    "Okafor, L., & Brandt, H. (2011). Heat and clustering in hives. Apiary Letters, 12(3), 45–58.",
}
PROSE = {"ru": RUSSIAN, "be": BELARUSIAN, "zh": CHINESE, "en": BEES}
APPENDIX = {"ru": "ПРИЛОЖЕНИЕ А", "be": "ДАДАТАК А", "zh": "附 录", "en": "Appendix A. Field notes"}
HEADINGS = {
    "ru": [
        "Список использованных источников",
        "СПИСОК ИСПОЛЬЗОВАННЫХ ИСТОЧНИКОВ И ЛИТЕРАТУРЫ",
        "Л и т е р а т у р а",
        "5. Список литературы:",
        "Библиографический список",
        "Библиография",
    ],
    "be": ["СПІС ВЫКАРЫСТАНЫХ КРЫНІЦ", "Спiс выкарыстаных крынiц", "Літаратура", "Бібліяграфічны спіс"],
    "zh": ["参 考 文 献", "参\u3000考\u3000文\u3000献", "【参考文献】", "參考文獻", "六、主要参考书目"],
    "en": ["References", "## Bibliography", "VII. WORKS CITED", "Reference list"],
}


def sections(text):
    return [(reason, text[start:end]) for start, end, reason in document(text).outline.unjudged]


@pytest.mark.parametrize(("language", "heading"), [(key, each) for key, some in HEADINGS.items() for each in some])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_a_bibliography_runs_from_its_heading_to_its_last_entry(language, heading, line_end):
    bibliography = f"{heading}\n{ENTRIES[language]}".replace("\n", line_end)
    text = line_end.join([PROSE[language], bibliography, APPENDIX[language], PROSE[language]])
    assert sections(text) == [("bibliography", bibliography)]


@pytest.mark.parametrize("language", HEADINGS)
def test_the_references_are_excluded_and_the_appendix_is_still_checked(language):
    text = paragraphs(HEADINGS[language][0], ENTRIES[language], APPENDIX[language], PROSE[language])
    report = check(text, source("https://a.example/", text))
    assert (report.passages[0].status, report.passages[0].reason) == ("excluded", "bibliography")
    borrowed = [passage.match for passage in report.passages if passage.status == "borrowed"]
    assert [text[match.start : match.end].removeprefix(APPENDIX[language]).strip() for match in borrowed] == [
        PROSE[language]
    ]
    assert report.shares.borrowed > 0.85


@pytest.mark.parametrize("width", [70, 10_000])
def test_prose_is_not_excused_by_a_heading_or_by_the_list_before_it(width):
    cited = (f"{text[:-1]} (Marsh, 1999)." for text in (BEES, GLACIERS, VIOLINS, BREAD) * 3)
    chapter = paragraphs(*(textwrap.fill(text, width) for text in cited))
    for before in ("References", f"References\n{ENTRIES['en']}"):
        excused = sum(len(text) for _, text in sections(paragraphs(before, chapter)))
        assert excused < len(before) + len(chapter) / 5


def test_each_chapter_may_have_its_own_list():
    listed = f"Литература\n{ENTRIES['ru']}"
    assert sections(paragraphs(RUSSIAN, listed, RUSSIAN * 2, listed)) == [("bibliography", listed)] * 2


def test_wrapped_entries_and_subheadings_stay_in_the_list():
    wrapped = "\n".join(textwrap.fill(entry, 50) for entry in ENTRIES["ru"].splitlines())
    listed = paragraphs("Список литературы", "Монографии", wrapped, "Статьи в журналах", wrapped)
    assert sections(paragraphs(RUSSIAN, listed)) == [("bibliography", listed)]


def test_long_numbered_entries_stay_in_the_list():
    entry = "Thomas Marsh and Lena Okafor, " * 14 + "Heat in hives. In Proceedings of the Apiary Society, 2011."
    listed = paragraphs("Bibliography", *(f"[{number}] {entry}" for number in range(1, 5)))
    assert sections(paragraphs(listed, BEES)) == [("bibliography", listed)]


def test_a_questionnaire_after_the_list_is_not_part_of_it():
    listed = f"References\n{ENTRIES['en']}"
    questions = "Survey\n1. How many hives do you keep?\n2. When do you feed them?"
    assert sections(paragraphs(listed, questions)) == [("bibliography", listed)]


@pytest.mark.parametrize(
    "entries",
    [
        "3. Приложение к приказу № 12 о правилах охоты на бобра.\n4. Лесков П. Н. Хатки. – М., 2001.",
        "\n".join(f"ГОСТ Р 5{n}-77. Плотины из грунтовых материалов. Общие технические требования." for n in range(9)),
        "\n".join(f"Об охране бобров и мест их обитания: закон от 1{n}.03.2004 № 7{n}-ФЗ" for n in range(9)),
    ],
)
def test_acts_and_standards_are_references_too(entries):
    listed = f"Литература\n{ENTRIES['ru']}\n{entries}"
    assert sections(paragraphs(RUSSIAN, listed, RUSSIAN * 2)) == [("bibliography", listed)]


@pytest.mark.parametrize(("language", "ibid"), [("ru", "Там же. С. 7."), ("be", "Тамсама."), ("zh", "同上。")])
def test_footnotes_that_cite_need_no_heading(language, ibid):
    notes = paragraphs(ENTRIES[language], ibid, ENTRIES[language])
    assert sections(paragraphs(PROSE[language], notes, PROSE[language])) == [("bibliography", notes)]
    assert sections(paragraphs(PROSE[language], ENTRIES[language], PROSE[language])) == []


@pytest.mark.parametrize(
    "paragraph",
    [
        "Плотины изучали П. Н. Лесков (1998), Т. В. Орлова (2004), А. М. Ковалёв (2001) и В. И. Щерба (2010).",
        "В 1998 г. П. Н. Лесков переехал в с. Заречье, а в 2004 г. вернулся.",
        f"{RUSSIAN} См.: Лесков П. Н. Звери. – М., 1998.",
        f"{CHINESE}（林文远：《绿茶》，农业出版社2005年版。）",
        f"{BEES} (Marsh, 1999, p. 14).",
    ],
)
def test_prose_that_cites_is_no_list_of_references(paragraph):
    assert sections(paragraphs(*[paragraph] * 5)) == []


def test_a_heading_may_share_its_line_with_the_first_entry():
    listed = f"参考文献：{ENTRIES['zh']}"
    assert sections(paragraphs(CHINESE, listed)) == [("bibliography", listed)]
    assert sections(paragraphs(BEES, "Sources: Marsh, T. (1999).", BREAD)) == []


@pytest.mark.parametrize(
    ("contents", "first_heading"),
    [
        ("СОДЕРЖАНИЕ\nВведение\t3\nГлава 1. Бобры и их\nплотины\t5\nСписок литературы\t40\nПриложение\t44", "ВВЕДЕНИЕ"),
        ("ЗМЕСТ\nУводзіны ..... 3\nРаздзел 1 ..... 5\nСпіс выкарыстаных крыніц ..... 40", "Уводзіны"),
        ("目  录\n摘要…………I\n第一章 绪论…………1\n第二章 茶叶…………（7）\n参考文献…………30", "第一章 绪论"),
        ("Contents\n\nIntroduction\n\n3\n\nHives\n\n5\n\nReferences\n\n9", "Introduction"),
        ("Оглавление\nГлава 1 ..... 3\nГлава 2 ..... 9\nГлава 3 ..... 14", "Глава 1"),
        ("Table of Contents\nIntroduction\nHives\nWinter", "Introduction"),
        ("Preface . . . . . . 2\nHives . . . . . . 5\nWinter . . . . . . 9\nIndex . . . . . . 12", "Preface"),
    ],
)
def test_the_contents_end_where_the_body_begins(contents, first_heading):
    text = paragraphs("A title", contents, first_heading, BEES, "Hives", GLACIERS, "Winter", BREAD)
    assert sections(text) == [("contents", contents)]


def test_the_word_contents_alone_excuses_nothing():
    assert sections(paragraphs("Contents", textwrap.fill(BEES + GLACIERS + BREAD, 60))) == []
