import re

import pytest

from benchmarks import citations as benchmark
from detection.readers import read_bytes, read_file
from detection.text.spans import Flag
from tests.support.documents import flat_odt, save_as
from tests.support.matching import BORROWED, OTHER, OWN
from tests.support.requirements import public_data
from tests.support.texts import BEES, BREAD, GLACIERS, VIOLINS, check, document, paragraphs, source

MARSH = "1. Marsh, A. (2015). Bees in winter. Oxford: Lakeside Press, pp. 1-20."
IVANOV = "2. Иванов И. И. Бобры и реки. – М.: Наука, 2005. – 214 с."
WANG = "3. 王芳. 绿茶加工工艺[M]. 北京: 农业出版社, 2009."
BIBLIOGRAPHY = paragraphs(OWN["en"], "References", MARSH, IVANOV, WANG)
NOTE = "Marsh A. Bees in winter. Oxford: Lakeside Press, 2015. P. 14."


@pytest.mark.parametrize(
    ("marked", "entries"),
    [
        ("Бобры строят плотины ⟦[2, с. 14]⟧.", [IVANOV]),
        ("Бобры строят плотины ⟦[1, c. 3–5; 2,\nС.14]⟧.", [MARSH, IVANOV]),
        ("Dams hold silt ⟦[1-3]⟧.", [MARSH, IVANOV, WANG]),
        ("Dams hold silt ⟦[9]⟧.", []),
        ("Dams hold silt (as shown in ⟦[1]⟧).", [MARSH]),
        ("茶芽在清明前采摘⟦［3］⟧。", [WANG]),
        ("茶芽在清明前采摘⟦（王芳，2009）⟧。", [WANG]),
        ("Bees cluster ⟦(Marsh, 2015)⟧.", [MARSH]),
        ("Bees cluster ⟦(see Marsh et al. 2015a, p. 4; Jones & Lee, 1999)⟧.", [MARSH]),
        ("Bees cluster ⟦(Marsh, 1990)⟧.", []),
        ("Bees cluster ⟦(Marsh 14)⟧.", [MARSH]),
        ("As ⟦Marsh (2015)⟧ shows, bees cluster.", [MARSH]),
        ("По данным ⟦Иванова (2005)⟧, плотины держат ил.", [IVANOV]),
        ("Плотины держат ил ⟦[Иванов 2005: 14]⟧.", [IVANOV]),
        ("Плотины держат ил ⟦[там же, с. 15]⟧.", []),
        ("Bees cluster in winter.⟦¹⟧ They shiver.", [MARSH]),
        ("The pond covers 40 m², or 10³ buckets (fig. 2), within [0, 1].", None),
        ("Hamlet (1603) was staged again (May 2015) by Smith (1901–1986).", None),
        ("We set a[1] to x = [2, 3] in equation (3).", None),
    ],
)
def test_citations_are_found_and_tied_to_their_entries(marked, entries):
    text = paragraphs(re.sub("[⟦⟧]", "", marked), BIBLIOGRAPHY)
    found = [
        (text[start:end], [text[first:last] for first, last in its])
        for start, end, _, its in document(text).outline.citations
    ]
    assert found == [(mark, entries) for mark in re.findall("⟦(.*)⟧", marked, re.DOTALL)]


def test_the_four_ways_of_using_a_source_are_told_apart():
    reworded = VIOLINS.replace("shaped from", "carved out of").replace("protects", "guards")
    text = paragraphs(f"“{BEES}” [1, p. 4]", f"“{GLACIERS}”", f"{reworded[:-1]} (Marsh, 2015).", BREAD, BIBLIOGRAPHY)
    report = check(text, *(source(f"/{at}.txt", one) for at, one in enumerate((BEES, GLACIERS, VIOLINS, BREAD))))
    assert [(one.status, one.cited) for one in report.passages] == [
        (status, cited) for status in ("quoted", "borrowed") for cited in (True, False)
    ]
    parts = [report.cited_share(verdict, cited=cited) for verdict in ("quoted", "borrowed") for cited in (True, False)]
    assert parts == pytest.approx([one.share for one in report.passages])


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        (f"{BEES} [1] {BREAD}", True),
        (f"{BREAD[:-1]} [1]. {BEES}", False),
        (f"{BREAD}[1] {BEES}", False),
        (f"Marsh (2015) describes the winter. {BEES}", True),
        (f"{BEES}\n\n{BREAD[:-1]} [1].", False),
        (f"Marsh writes [1]:\n\n“{BEES}”", True),
        (f"“{BEES}”\n\n(Marsh, 2015, p. 4)", True),
    ],
)
def test_a_citation_vouches_only_for_the_text_that_it_stands_by(text, cited):
    (passage,) = check(paragraphs(text, BIBLIOGRAPHY), source("/a.txt", BEES)).passages
    assert passage.cited == cited


@pytest.mark.parametrize(
    ("body", "block", "status"),
    [
        ("", f"\t{BEES} [1]", "quoted"),
        ("", f"\t{BEES}", "borrowed"),
        ("", f"{BEES} [1]", "borrowed"),
        ("\t", f"\t{BEES} [1]", "borrowed"),
    ],
)
def test_a_block_is_a_quotation_if_it_is_set_in_and_cited(body, block, status):
    (passage,) = check(
        paragraphs(body + BREAD, block, body + VIOLINS, body + BIBLIOGRAPHY), source("/a.txt", BEES)
    ).passages
    assert passage.status == status


def test_an_unseen_citation_excuses_nothing():
    text = paragraphs(BREAD, f"\t{BEES} [1]", VIOLINS, BIBLIOGRAPHY)
    white = Flag("white_text", text.index("[1]"), text.index("[1]") + 3)
    (passage,) = check(document(text, flags=(white,)), source("/a.txt", BEES)).passages
    assert (passage.status, passage.cited) == ("borrowed", False)


def test_a_work_that_is_mostly_quotation_says_so():
    copied = [BORROWED["ru"], OTHER["ru"]]
    report = check(paragraphs(f"«{copied[0]}»", OWN["ru"], f"«{copied[1]}»"), source("/a.txt", paragraphs(*copied)))
    assert (report.shares.borrowed, len(report.notices)) == (0, 1)
    assert report.notices[0].startswith(f"{report.shares.quoted:.0%} of the text is quotation")
    assert check(paragraphs(f"«{copied[1]}»", *[OWN["ru"]] * 6), source("/a.txt", copied[1])).notices == ()


def verdicts(extracted):
    fields = {name: value for name, value in vars(extracted).items() if name != "text"}
    sources = [
        source(f"/{at}.txt", one) for at, one in enumerate((BEES, GLACIERS, VIOLINS, BREAD, f"{OWN['en']}\n\n{NOTE}"))
    ]
    return [
        (one.reason or one.status, one.cited) for one in check(document(extracted.text, **fields), *sources).passages
    ]


def test_html_gives_superscripts_and_indents():
    page = f'<p>{BEES}<sup>1</sup><p style="margin-left: 2cm">{GLACIERS} [1]<p>{VIOLINS}<p>References<p>{MARSH}'
    assert verdicts(read_bytes(page.encode(), name="a.html")) == [
        ("borrowed", True),
        ("quoted", True),
        ("borrowed", False),
    ]


@pytest.mark.slow
def test_every_saved_format_gives_notes_superscripts_and_indents(tmp_path):
    def note(text):
        body = f"<text:note-body><text:p>{text}</text:p></text:note-body>"
        return f'<text:note text:note-class="footnote">{body}</text:note>'

    styles = (
        '<style:style style:name="In" style:family="paragraph">'
        '<style:paragraph-properties fo:margin-left="2cm"/></style:style>'
        '<style:style style:name="Up" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>'
    )
    body = (
        f'<text:p>{BEES}{note(NOTE)}</text:p><text:p text:style-name="In">{GLACIERS} [1]</text:p>'
        f'<text:p>{VIOLINS}<text:span text:style-name="Up">3</text:span></text:p>'
        f"<text:p>{BREAD}{note('My grandmother baked it so every Sunday.')}</text:p>"
        f"<text:p>References</text:p><text:p>{MARSH}</text:p><text:p>{WANG}</text:p>"
    )
    (tmp_path / "work.fodt").write_text(flat_odt(body, automatic_styles=styles))
    expected = [("borrowed", True), ("bibliography", False), ("quoted", True), ("borrowed", True), ("borrowed", False)]
    for suffix in ("docx", "doc", "odt", "rtf", "pdf"):
        save_as(suffix, tmp_path / "work.fodt", profile=tmp_path / "profile")
        found = verdicts(read_file(tmp_path / f"work.{suffix}"))
        # A PDF file has its notes at the foot of the page.
        assert (suffix, found) == (
            suffix,
            sorted(expected, key=lambda one: suffix == "pdf" and one[0] == "bibliography"),
        )


@pytest.mark.slow
@pytest.mark.parametrize("collection", benchmark.COLLECTIONS)
def test_citations_in_real_papers(collection):
    public_data("prose")
    score = benchmark.measure(collection)
    assert (score.precision >= 0.93, score.recall >= 0.88, score.tied >= 0.83) == (True, True, True), score
