"""What a journal prints around an article, its captions, and its references as PDF files give them."""

import pytest

from detection.structure.forms import LIMITS
from detection.structure.front_matter import LONGEST_HEAD
from tests.support.matching import BORROWED, OWN
from tests.support.prose import sentences
from tests.support.texts import check, document, paragraphs, source

HEADS = {
    "en": (
        "Journal of Pond Studies, vol. 12 (2024)",
        "How beavers choose a stream",
        "First Author 1, Second Author 2, and Third Author 1",
        "1 Department of Zoology, Lakeside University, Harbour Road, Northport. 2 Institute of Rivers, Southport.",
        "Author, F., & Author, S. 2024. How beavers choose a stream when there is more than one in the valley. "
        "In Proceedings of the 4th Conference on Ponds, pages 27–40.",
        "Received: 3 May 2024. Accepted: 9 June 2024",
    ),
    "ru": (
        "УДК 599.322",
        "Как бобры выбирают ручей",
        "Автор А. А., доцент кафедры зоологии, author@example.org",
        "Соавтор Б. Б., аспирант второго года обучения кафедры зоологии позвоночных животных",
    ),
    "zh": (
        "池塘研究学报 第 12 卷",
        "河狸如何选择溪流",
        "（湖滨大学 生命科学学院，北港 １０００００）",
        "ＤＯＩ：１０．１０００／１",
    ),
}
LINES = [
    ("keywords", "Keywords: beavers, dams, stream ecology, wetland restoration"),
    ("keywords", "Index Terms\n\nBeavers; dams; stream ecology"),
    ("keywords", "Ключевые слова: бобры, плотины, экология малых рек."),
    ("keywords", "关 键 词：河狸；水坝；溪流生态"),
    ("front_matter", "© 2024 The Authors. Published by the Pond Society."),
    ("front_matter", "Поступила в редакцию 03.05.2024"),
    ("front_matter", "收稿日期：２０２４－０５－０３"),
    ("licence", "This is an open access article distributed under the Creative Commons Attribution License."),
    ("acknowledgements", "Acknowledgements\n\nWe thank the wardens for their help. The work was funded by grant 1234."),
    ("acknowledgements", "†This research was supported in part by the Wetland Foundation under award 20-117."),
    ("acknowledgements", "Publisher’s note: The publisher takes no responsibility for the claims in this article."),
    ("acknowledgements", "Conflict of interest: The authors declare no conflict of interest."),
    ("acknowledgements", "Исследование выполнено за счёт гранта научного фонда, проект 24-11-00117."),
    ("acknowledgements", "基金项目：湿地研究基金项目（２０２４１１７）"),
    ("acknowledgements", "Danksagung\n\nIch danke meiner Betreuerin für ihre Hinweise und ihre Unterstützung."),
]


def unjudged(*texts):
    text = paragraphs(*texts)
    return [(reason, text[start:end]) for start, end, reason in document(text).outline.unjudged]


@pytest.mark.parametrize("language", HEADS)
def test_an_articles_head_ends_where_its_text_begins(language):
    assert unjudged(*HEADS[language], BORROWED[language]) == [("front_matter", paragraphs(*HEADS[language]))]


@pytest.mark.parametrize(("reason", "line"), LINES)
def test_a_line_of_the_journals_is_left_out_wherever_it_stands_and_the_prose_after_it_is_not(reason, line):
    assert unjudged(OWN["en"], line, BORROWED["en"]) == [(reason, line)]


def test_subheadings_that_mention_a_ministry_are_no_head():
    lines = "Beavers return", "The ministry of the environment plans to spend a million on new ponds this year"
    assert unjudged(*lines, BORROWED["en"]) == []


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("{} a@example.org", LONGEST_HEAD + 3000),
        ("Keywords: {:.60}", 1200),
        ("We thank our colleagues for {:.50}.", LIMITS["acknowledgements"]),
    ],
)
def test_no_kind_can_hide_a_chapter(line, limit):
    found = unjudged(*(line.format(one[:-1]) for one in sentences(1, 400)))
    assert 0 < sum(len(text.replace("\n", "")) for _, text in found) <= limit + 100


def test_a_caption_that_a_source_has_too_is_left_out_and_can_be_put_back():
    caption = "Рисунок 2 – Плотина бобров на лесном ручье осенью"
    first, second = BORROWED["ru"].split(". ", 1)
    work = paragraphs(f"{first}.", caption, second)
    report = check(work, source("/a.txt", work))
    assert [(reason, work[start:end]) for start, end, reason in report.exclusions] == [("caption", caption)]
    assert (len(report.passages), report.shares.borrowed) == (1, 1)
    assert report.attribution.count(flipped={0}).judged > report.counts.judged


ENTRIES = [
    "Edith Marlowe, Daniel Okafor, and Ruth Penhale. Learning where the next dam will stand from a valley. "
    "In Advances in Wetland Information Processing, pages 1160–1168, 2013.",
    "Okafor, Daniel & Ruth Penhale. 2009. A field approach to the counting of lodges. "
    "In Proceedings of the 14th meeting.",
    "［２］ ＭａｒｌｏｗｅＥ，ＯｋａｆｏｒＤ，ｅｔａｌ．"
    "Ｃｏｕｎｔｉｎｇｌｏｄｇｅｓｆｒｏｍｔｈｅａｉｒ［Ｊ］．Ｐｏｎｄｓ，２００９，５（３）：１－２２",
    "“Why Museums Refuse Large Boats.” Notebook of the Society of Regional Collections, collections.example.org/boats.",
    "Harlow Estates Ltd v Northern Drainage Board [2004] EWCA Civ 812",
    "Flood and Water Management Act 2010",
]


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_bibliography_lasts_to_its_last_entry(entry):
    listed = paragraphs("References", *[entry] * 12)
    assert unjudged(OWN["en"], listed, BORROWED["en"]) == [("bibliography", listed)]


def test_a_bibliography_goes_on_after_a_page_that_interrupts_it():
    before, after = paragraphs("References", *ENTRIES[:2]), paragraphs(*ENTRIES)
    assert unjudged(OWN["en"], before, BORROWED["en"], after) == [("bibliography", before), ("bibliography", after)]


def test_contents_whose_entries_have_run_together_and_lost_their_pages():
    line = " ".join(f"1.{number} Плотины и хатки{'.' * 70}" for number in range(5))
    listed = paragraphs("СОДЕРЖАНИЕ", line, line, line)
    assert unjudged(listed, BORROWED["ru"]) == [("contents", listed)]


@pytest.mark.parametrize(
    "opening", ["Published in 1859, the book changed how naturalists saw the living world.", "Citation:"]
)
def test_prose_that_begins_like_an_imprint_is_judged(opening):
    assert unjudged(OWN["en"], f"{opening} {BORROWED['en']}") == []


def test_a_list_at_the_top_of_a_work_is_no_head():
    points = [one[:-1].lower() for one in sentences("points", 5)]
    assert unjudged("Notes", *points, "Source of data: Lakeside University", OWN["en"]) == []


def test_the_annotations_of_a_bibliography_are_judged():
    found = unjudged(OWN["en"], "References", ENTRIES[0], OWN["en"], ENTRIES[1], OWN["en"])
    assert found == [("bibliography", paragraphs("References", ENTRIES[0])), ("bibliography", ENTRIES[1])]
