import pytest

from detection.structure.forms import LIMITS
from detection.structure.title_pages import LONGEST_PAGE, useful_title
from tests.support.coursework import (
    AUTHORS,
    DECLARATIONS,
    HEADINGS,
    LICENCES,
    TASK_FORMS,
    TITLE_PAGES,
    spaced,
    title_page,
)
from tests.support.matching import BORROWED, OTHER, OWN
from tests.support.prose import sentences
from tests.support.texts import check, document, paragraphs, source

in_each_language = pytest.mark.parametrize("language", TITLE_PAGES)
FORMS = {"declaration": DECLARATIONS, "licence": LICENCES, "task_form": TASK_FORMS}


def unjudged(text):
    return [(reason, text[start:end]) for start, end, reason in document(text).outline.unjudged]


def covers(found, form):
    """All of it but the line to sign on."""
    return form.startswith(found) and not any(map(str.isalpha, form[len(found) :].replace("Подпись", "")))


@in_each_language
@pytest.mark.parametrize("line_end", ["\n\n", "\r\n"])
def test_each_page_of_the_front_matter_is_found_and_the_text_after_it_is_not(language, line_end):
    pages = {"title_page": title_page(language)} | {kind: spaced(forms[language]) for kind, forms in FORMS.items()}
    pages = {kind: page.replace("\n\n", line_end) for kind, page in pages.items()}
    found = unjudged(line_end.join([*pages.values(), BORROWED[language], OWN[language]]))
    assert [kind for kind, _ in found] == list(pages)
    assert [kind for kind, text in found if not covers(text, pages[kind])] == []


@in_each_language
@pytest.mark.parametrize("kind", FORMS)
@pytest.mark.parametrize("joint", [" ", "\n\n"])
def test_a_form_does_not_take_in_the_prose_that_is_put_after_or_inside_it(language, kind, joint):
    first, *rest = FORMS[kind][language].split("\n")
    chapter = joint.join([BORROWED[language], OWN[language], OTHER[language]] * 3)
    for text in (
        paragraphs(first, *rest[:-1], rest[-1] + "\n\n" + chapter),
        paragraphs(first, rest[0] + joint + chapter, *rest[1:]),
    ):
        assert not any(BORROWED[language][-30:] in found for _, found in unjudged(text))


@in_each_language
def test_prose_under_a_title_pages_lines_is_judged(language):
    *head, last = title_page(language).split("\n\n")
    assert unjudged(paragraphs(*head, BORROWED[language], last))[0][1] == paragraphs(*head)


def test_no_kind_can_be_stretched_past_its_limit():
    dressed = [f"I confirm that my work cites sources on {sentence[:40]}." for sentence in sentences(1, 200)]
    forms = [f"I declare that this is my own work. {sentence}" for sentence in dressed]
    for text in (paragraphs(forms[0], *dressed), paragraphs(*forms)):
        assert 0 < sum(len(found.replace("\n", "")) for _, found in unjudged(text)) <= LIMITS["declaration"] + 100
    lines = [f"University report, {sentence[:-1]}" for sentence in sentences(2, 200)]
    assert 0 < len(unjudged(paragraphs(*lines))[0][1].replace("\n", "")) <= LONGEST_PAGE


@pytest.mark.parametrize(
    "text",
    [
        "In this thesis we ask how a university chooses the supervisor of each student.\n\nIt is a report.\n\nMay 2026",
        "Задание\n\nИзмерить глубину трёх прудов и построить профиль.\n\nИсходные данные\n\nГлубины 1, 2 и 3 м.",
        "Many students sign a declaration that the thesis is their own work without reading it.",
        "Life at university",
        "Keywords are the words that a reader types first, and a writer who forgets this will never be found.",
        "(c) The sets together hold all of the mass, and so the bound follows from the lemma that was proved above.",
        "Figure 2 shows that the pond is supported by three springs, none of which has failed in the last ten years.",
    ],
)
def test_text_that_only_speaks_of_such_things_is_judged(text):
    assert unjudged(paragraphs(text, BORROWED["en"])) == []


@in_each_language
@pytest.mark.parametrize("page", ["", "\t{}"])
def test_contents_need_no_heading(language, page):
    headings = HEADINGS[language]
    contents = paragraphs(*(heading + page.format(3 * at + 2) for at, heading in enumerate(headings)))
    body = [part for heading in headings for part in (heading, BORROWED[language])]
    assert unjudged(paragraphs(contents, *body)) == [("contents", contents)]


def test_a_table_or_a_refrain_is_not_contents():
    table = paragraphs("Results", "Birch 12", "Willow 40", "Aspen 41", "Alder 77")
    refrain = paragraphs("Row the boat", "Mend the net", "Light the lamp", "Wait for dawn")
    assert unjudged(paragraphs(table, OWN["en"], refrain, OTHER["en"], refrain, table)) == []


@in_each_language
def test_shared_headings_are_left_out_and_do_not_cut_a_passage(language):
    first, second, third = HEADINGS[language][:3]
    text = paragraphs(first, BORROWED[language], second, OWN[language], third, OTHER[language])
    report = check(text, source("/a.txt", text))
    assert [text[start:end] for start, end, _ in report.exclusions] == [first, second, third]
    assert [(one.status, one.match.kind) for one in report.passages] == [("borrowed", "verbatim")]
    assert report.shares.borrowed == 1


def test_a_work_set_in_a_heading_style_is_still_judged():
    lines = [sentence[:-1] for sentence in sentences(1, 30)]
    text = paragraphs(*lines)
    spans = tuple((text.index(line), text.index(line) + len(line)) for line in lines)
    report = check(document(text, headings=spans), source("/a.txt", text))
    assert (report.exclusions, report.shares.borrowed) == ((), 1)


def test_a_short_sentence_that_is_the_same_in_both_is_verbatim():
    text = paragraphs("Beaver dams", "Frozen ponds", "Birch meadows", "Autumn repairs")
    assert [one.match.kind for one in check(text, source("/a.txt", text)).passages] == ["verbatim"]


@in_each_language
def test_a_title_page_gives_the_title_and_a_hint_of_the_author(language):
    work = document(paragraphs(title_page(language), BORROWED[language]), title="Министерство")
    assert (
        work.title
        == {
            "ru": "Влияние бобровых плотин на малые реки",
            "be": "Уплыў бабровых плацін на малыя рэкі",
            "zh": "河狸水坝对小型河流的影响",
            "en": "The Effect of Beaver Dams on Small Rivers",
        }[language]
    )
    assert work.outline.named_author == AUTHORS[language]


@pytest.mark.parametrize("given", ["", "Microsoft Word - диплом2.doc", "Untitled", "C:\\Users\\li\\a.docx", "a.pdf"])
def test_a_title_that_says_nothing_gives_way_to_the_first_line(given):
    assert useful_title(given, paragraphs("Beavers", BORROWED["en"])) == "Beavers"
    assert useful_title("On dams", paragraphs("Beavers", BORROWED["en"])) == "On dams"
