"""The formulas of a field count against nobody, and copies that are as short or as widely held still do."""

import pytest

from tests.support.coursework import listing, title_page
from tests.support.matching import BORROWED, OWN
from tests.support.prose import sentences, text
from tests.support.texts import BEES, check, paragraphs, source

AIM = "Целью данной лабораторной работы является изучение основных методов {}."
NOTE = "All measurements were repeated three times under identical conditions, and the mean values are reported here."
NAMES = {
    "law": "Обработка ведётся по Федеральному закону от 27.07.2006 № 149-ФЗ «Об информации, информационных технологиях "
    "и о защите информации в государственных и муниципальных системах» {}.",
    "institution": "Samples went to the Northern Regional Centre for Wetland Conservation and Migratory Waterfowl "
    "Research of the Royal Academy of Agricultural Sciences {}.",
    "chinese": "根据《关于进一步加强湿地保护修复制度建设和候鸟迁徙通道管理的指导意见》{}。",
}


def work(seed, *shared):
    return paragraphs(text(f"{seed} a", 12), *shared, text(f"{seed} b", 12))


def holders(count, *shared):
    return [source(f"/{number}.txt", work(number, *shared)) for number in range(count)]


def reasons(report):
    return {region.verdict for region in report.exclusions}


def test_two_statements_of_an_aim_after_one_title_page_are_no_borrowing():
    ours, theirs = (
        paragraphs(title_page("ru"), "Цель работы", AIM.format(subject), rest)
        for subject, rest in (("измерения глубины прудов", OWN["ru"]), ("управления потоками", BORROWED["ru"]))
    )
    report = check(ours, source("/a.txt", theirs))
    assert (report.shares.borrowed, "formula" in reasons(report)) == (0, True)


def test_nor_are_two_in_english():
    aim = "The aim of this work is to study the effect of the use of {}."
    ours = paragraphs(title_page("en"), "Introduction", aim.format("nets on ponds"), OWN["en"])
    theirs = paragraphs(title_page("en"), "Introduction", aim.format("salt in bread"), BORROWED["en"])
    assert check(ours, source("/a.txt", theirs)).shares.borrowed == 0


@pytest.mark.parametrize("name", NAMES)
def test_a_long_name_alone_is_no_borrowing(name):
    report = check(work("ours", NAMES[name].format("today")), *holders(1, NAMES[name].format("before")))
    assert (report.shares.borrowed, reasons(report)) == (0, {"formula"})


def test_a_sentence_counts_until_many_hold_it_and_can_be_put_back():
    assert check(work("ours", NOTE), *holders(2, NOTE)).shares.borrowed > 0
    report = check(work("ours", NOTE), *holders(5, NOTE))
    assert (report.shares.borrowed, reasons(report)) == (0, {"formula"})
    assert report.attribution.count(flipped={0}).shares.borrowed > 0


def test_that_sentence_counts_inside_a_copied_paragraph():
    copied = f"{BEES} {NOTE} {BORROWED['en']}"
    report = check(work("ours", copied), *holders(5, NOTE), source("/copied.txt", copied))
    assert report.exclusions == ()


@pytest.mark.parametrize("page", [BORROWED["en"], listing(12)], ids=["prose", "code"])
def test_a_whole_class_that_copies_one_page_is_caught(page):
    ours = paragraphs(work("ours", page), text("more", 60))
    report = check(ours, *holders(12, page))
    assert report.shares.borrowed * report.counts.judged >= 0.95 * sum(map(str.isalnum, page))


def test_a_mosaic_of_sentences_that_many_hold_is_caught():
    mosaic = sentences("mosaic", 10)
    sources = [source(f"/{at}-{n}.txt", work((at, n), one)) for at, one in enumerate(mosaic) for n in range(5)]
    assert check(work("ours", " ".join(mosaic)), *sources).exclusions == ()


def test_a_programs_usual_opening_is_no_borrowing():
    opening = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n" + listing(2)
    rest = "\n".join(f"int depth_{word} = sound({word});" for word in sentences("code", 1)[0][:-1].split())
    report = check(work("ours", f"{opening}\n{rest}"), *holders(1, opening))
    assert (report.shares.borrowed, reasons(report)) == (0, {"boilerplate", "formula"})


@pytest.mark.parametrize("lines", [3, 30])
def test_a_programs_strings_are_no_quotations(lines):
    code = "\n".join(f'print("{one}")' for one in sentences("strings", lines))
    shares = check(code, source("/a.txt", code)).shares
    assert (shares.borrowed, shares.quoted) == (1, 0)


def test_passages_under_the_least_length_are_listed_and_do_not_count():
    ours = work("ours", NOTE) + "\n\n" + BORROWED["en"]
    sources = *holders(1, NOTE), source("/long.txt", BORROWED["en"])
    whole, report = check(ours, *sources), check(ours, *sources, min_words=30)
    assert [(one.status, one.reason) for one in report.passages] == [("excluded", "too_short"), ("borrowed", None)]
    assert (report.counts.judged, report.shares.borrowed) == (whole.counts.judged, whole.passages[1].share)


def test_patchwork_from_one_page_counts_however_many_hold_it():
    patches = sentences("patches", 8)
    ours = paragraphs(*(f"{text(('own', at), 5)} {one}" for at, one in enumerate(patches)))
    assert check(ours, *holders(6, " ".join(patches))).exclusions == ()


def test_a_short_program_that_a_class_passes_round_counts_with_its_variables_renamed():
    program = "\n".join(
        f"total += measure({', '.join(one[:-1].lower().split()[:8])});" for one in sentences("lines", 14)
    )
    report = check(work("ours", program.replace("total", "amount")), *holders(6, program))
    assert (report.shares.borrowed > 0.2, report.exclusions) == (True, ())


def test_the_usual_outline_of_a_paper_is_no_borrowing():
    outline = (
        "The remainder of this paper is organized as follows. Section 2 reviews related work. Section 3 describes the "
        "proposed method. Section 4 presents the experimental results. Finally, Section 5 concludes the paper."
    )
    assert check(work("ours", outline), *holders(1, outline)).shares.borrowed == 0


def test_a_copy_in_capitalised_words_is_no_name():
    copied = text("capitals", 12)
    assert check(work("ours", copied.title()), *holders(1, copied)).exclusions == ()
