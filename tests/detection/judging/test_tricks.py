"""Nothing that a reader cannot see excuses a copy, and nothing that an honest author does is taken for a trick."""

import pytest

from crawler.queries.planner import Planner
from detection.document import Document
from detection.readers import read_bytes
from detection.report.alignment import Likeness, aligned
from tests.support import texts
from tests.support.documents import docx, paragraph, run
from tests.support.texts import BEES, CHINESE, GLACIERS, RUSSIAN, check, paragraphs, source

UNSEEN = {"white_text": '<w:color w:val="FFFFFF"/>', "tiny_text": '<w:sz w:val="2"/>', "hidden_text": "<w:vanish/>"}
OWN = paragraph(run(GLACIERS))


def check_docx(body, original=BEES, **parts):
    document = Document.of(read_bytes(docx(body, **parts), name="work.docx"), "work.docx", "/work.docx")
    return check(document, source("/source.txt", original))


def kinds(report):
    return {flag.kind for flag in report.flags}


def sentences(text):
    return [part + stop for stop in ".。" if stop in text for part in map(str.strip, text.split(stop)) if part]


@pytest.mark.parametrize("kind", UNSEEN)
@pytest.mark.parametrize("marks", ["“”", "«»", '""'])
def test_unseen_quotation_marks_quote_nothing(kind, marks):
    report = check_docx(paragraph(run(marks[0], UNSEEN[kind]), run(BEES), run(marks[1], UNSEEN[kind])))
    assert (report.shares.borrowed, kinds(report)) == (1, {kind})
    assert "left out" in report.notices[0]


@pytest.mark.parametrize("kind", UNSEEN)
def test_an_unseen_heading_and_unseen_imprints_make_no_bibliography(kind):
    imprint = run(" Harbour Press, 2019, vol. 1, pp. 12-20.", UNSEEN[kind])
    body = OWN + paragraph(run("References", UNSEEN[kind])) + paragraph(run(sentences(BEES)[0]), imprint)
    assert check_docx(body).exclusions == ()


@pytest.mark.parametrize(("look", "quoted"), [("", False), ('<w:pPr><w:ind w:left="720"/></w:pPr>', True)])
def test_a_quotation_style_quotes_only_if_it_shows(look, quoted):
    styles = f'<w:style w:type="paragraph" w:styleId="Q"><w:name w:val="Quote"/>{look}</w:style>'
    shares = check_docx(OWN + paragraph(run(BEES), properties='<w:pStyle w:val="Q"/>'), styles=styles).shares
    assert (shares.quoted > 0.45, shares.borrowed > 0.45) == (quoted, not quoted)


@pytest.mark.parametrize("blank", ["\u3164", "\uffa0", "\u2800", "\u115f\u1160"], ids=ascii)
@pytest.mark.parametrize("text", [BEES, RUSSIAN], ids=["en", "ru"])
def test_blank_letters_are_spaces_between_words_and_nothing_inside_one(text, blank):
    inside = " ".join(word[:3] + blank + word[3:] if len(word) > 7 else word for word in text.split())
    for disguised in (text.replace(" ", blank), inside):
        report = check(disguised, source("/source.txt", text))
        assert (report.shares.borrowed, kinds(report)) == (1, {"invisible_characters"})


def test_spacing_in_place_of_spaces_parts_the_words():
    runs = (run(word[:-1]) + run(word[-1], '<w:spacing w:val="70"/>') for word in BEES.split())
    report = check_docx(paragraph(*runs))
    assert (report.shares.borrowed, kinds(report)) == (1, {"false_spaces"})


def test_a_word_spaced_out_for_emphasis_is_no_trick():
    runs = (run(f"{word} ", '<w:spacing w:val="70"/>' * (len(word) > 7)) for word in BEES.split())
    report = check_docx(paragraph(*runs))
    assert (report.document.text, report.flags) == (BEES, ())


def test_the_evidence_greys_filler_and_never_calls_it_the_same_wording():
    report = check_docx(paragraph(*(run(word) + run("lorem", UNSEEN["white_text"]) for word in BEES.split())))
    (passage,) = report.passages
    rows = aligned(passage, report.document)
    assert {likeness for row in rows for text, likeness in row.document if "lorem" in text} == {Likeness.UNSEEN}


ENTRIES = {
    BEES: ("References", "{}. Smith, J. {} Harbour Press, 2019, vol. 1, pp. 12-20."),
    RUSSIAN: ("Список литературы", "{}. Иванов И. И. {} – М.: Наука, 2019. – С. 12–20."),
    CHINESE: ("参考文献", "[{}] 王明. {}[M]. 北京: 科学出版社, 2019: 12-20."),
}


def listed(text):
    heading, entry = ENTRIES[text]
    return paragraphs(heading, *(entry.format(*each) for each in enumerate(sentences(text), 1)))


@pytest.mark.parametrize("text", ENTRIES, ids=["en", "ru", "zh"])
def test_copied_sentences_dressed_as_references_are_counted(text):
    report = check(paragraphs(GLACIERS, listed(text)), source("/source.txt", text))
    assert report.counts.judged * report.shares.borrowed >= 0.9 * texts.letters(text)
    assert kinds(report) == {"false_references"}


@pytest.mark.parametrize("text", ENTRIES, ids=["en", "ru", "zh"])
def test_long_titles_that_the_source_lists_too_are_not(text):
    report = check(paragraphs(GLACIERS, listed(text)), source("/source.txt", paragraphs(texts.BREAD, listed(text))))
    assert (report.shares.borrowed, report.flags) == (0, ())


def test_a_sentence_too_long_for_a_title_is_searched_for_even_in_the_bibliography():
    long = (
        "When the concrete bridge opened in autumn, the owners sold the vessel to a museum that had nowhere to moor it."
    )
    planner = Planner(texts.document(paragraphs(GLACIERS, listed(BEES), ENTRIES[BEES][1].format(4, long))))
    searched = {word for chunk in planner.chunks for word in chunk.words.split()}
    assert searched & {"vessel", "honeybee", "Harbour"} == {"vessel"}


@pytest.mark.parametrize(
    "entry",
    [
        "“Why Museums Refuse Large Boats.” Curator’s Notes, Society of Regional Collections. Accessed 4 May 2020.",
        "Why museums refuse large boats. Society of Regional Collections, March 2020.",
        "Почему музеи отказываются от больших лодок: заметки хранителя собрания (дата обращения: 04.05.2020).",
    ],
    ids=["accessed", "month", "russian"],
)
def test_a_last_entry_without_an_author_belongs_to_the_bibliography(entry):
    text = paragraphs(GLACIERS, listed(BEES), entry)
    assert texts.document(text).unjudged[-1].end == len(text)


def lookalike(text):
    return text.replace("о", "o").replace("а", "a")


def test_oddities_that_hide_no_borrowing_accuse_nobody():
    ornament, label = (paragraph(run(text, UNSEEN["white_text"])) for text in ("✞ ☎ ✝ ✆", "Time [ms]"))
    report = check_docx(ornament + paragraph(run(BEES)) + label + paragraph(run(lookalike(RUSSIAN))))
    assert (report.shares.borrowed > 0.4, report.flags, len(report.document.hidden)) == (True, (), 2)


def test_a_slip_of_one_letter_in_a_copy_is_no_trick_and_nor_are_the_sources_own():
    assert check(RUSSIAN.replace("вода", "вoда"), source("/a.txt", RUSSIAN)).flags == ()
    assert check(lookalike(RUSSIAN), source("/a.txt", lookalike(RUSSIAN))).flags == ()
    assert kinds(check(lookalike(RUSSIAN), source("/a.txt", RUSSIAN))) == {"lookalike_letters"}


@pytest.mark.parametrize("kind", UNSEEN)
def test_unseen_padding_is_a_trick_only_beside_a_copy(kind):
    padding = paragraph(run(texts.BREAD, UNSEEN[kind]))
    assert kinds(check_docx(paragraph(run(BEES)) + OWN + padding)) == {kind}
    assert kinds(check_docx(OWN + padding)) == set()


def test_contents_that_two_works_share_are_no_dressed_prose():
    titles = [f"{at} {one[:-1]}" for at, one in enumerate(sentences(f"{RUSSIAN} {RUSSIAN}"), 1)]
    ours = paragraphs("СОДЕРЖАНИЕ", *(f"{title}\t{at}" for at, title in enumerate(titles, 5)), GLACIERS)
    report = check(ours, source("/a.txt", paragraphs(*(f"{title}{'.' * 30}" for title in titles), texts.BREAD)))
    assert (report.shares.borrowed, report.flags) == (0, ())


def test_padding_in_short_runs_is_a_trick_when_there_is_much_of_it():
    padded = paragraph(*(run(f"{word} ") + run("lorem ipsum ", UNSEEN["white_text"]) for word in GLACIERS.split()))
    assert kinds(check_docx(paragraph(run(BEES)) + paragraph(run(texts.BREAD)) + padded)) == {"white_text"}
