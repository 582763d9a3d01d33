import pytest

from tests.support.coursework import HEADINGS, listing
from tests.support.matching import BORROWED, OTHER, OWN
from tests.support.texts import check, document, paragraphs, source

C_PROGRAM = """#include <stdio.h>
/* глубина пруда */
int main(void) {
    double depth;
    for (int i = 0; i < 10; i++) {
        scanf("%lf", &depth);
        total += depth;
    }
    printf("%f", total);
    return 0;
}"""


def outline(text, **fields):
    return [(section.title, section.kind) for section in document(text, **fields).outline.sections]


@pytest.mark.parametrize("language", HEADINGS)
def test_each_chapter_has_its_shares_and_the_main_text_stands_beside_the_whole(language):
    headings = HEADINGS[language]
    bodies = [OWN[language], BORROWED[language], OWN[language], OWN[language], OTHER[language]]
    text = paragraphs(*(part for pair in zip(headings, bodies, strict=True) for part in pair))
    report = check(text, source("/a.txt", BORROWED[language]))
    assert [(one.title, one.kind, one.shares.borrowed > 0.8) for one in report.sections] == [
        (heading, "appendix" if at == 4 else "chapter", at == 1) for at, heading in enumerate(headings)
    ]
    assert sum(section.characters for section in report.sections) == report.counts.judged
    assert report.main_text.borrowed > report.shares.borrowed

    without = check(
        text,
        source("/a.txt", BORROWED[language]),
        leave_out=(headings[1][:9].upper().rstrip(" .") if language == "en" else headings[1], "Nothing"),
    )
    assert (without.shares.borrowed, without.passages[0].reason) == (0, "section")
    assert (without.sections[1].left_out, without.sections[1].shares) == (True, report.sections[1].shares)
    assert without.notices == ("No section is called “Nothing”, so it could not be left out.",)


def test_numbered_headings_make_chapters_but_subheadings_and_list_items_do_not():
    steps = ("The steps were these:", "1. Drain the pond", "2. Weigh the silt")
    text = paragraphs("1 Dams", "1.1 Willow", BORROWED["en"], *steps, OWN["en"], "2 Trains", OTHER["en"])
    assert outline(text) == [("1 Dams", "chapter"), ("2 Trains", "chapter")]


def test_a_sentence_that_begins_with_the_word_is_no_appendix():
    assert outline(paragraphs(OWN["ru"], "Приложение работает так", OTHER["ru"])) == [("", "chapter")]


@pytest.mark.parametrize("program", [listing(3), C_PROGRAM, C_PROGRAM.replace("\n", "\n\n")])
def test_a_listing_is_apart_from_the_chapter_that_it_interrupts(program):
    text = paragraphs(OWN["ru"], program, OTHER["ru"])
    chapter, code = document(text).outline.sections
    assert ([text[start:end] for start, end in code.spans], len(chapter.spans)) == ([program], 2)


def test_a_long_listing_does_not_change_a_works_language():
    assert document(paragraphs(OWN["ru"], listing(50))).language == "ru"
