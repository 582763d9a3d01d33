"""EPUB books and JATS articles."""

import pytest

from detection.document import Document
from detection.readers import PAGE_SUFFIXES, read_bytes
from tests.support import prose
from tests.support.documents import flagged, refusal, seen
from tests.support.publications import ARTICLE, BOOK, epub, jats


def texts(extracted, spans):
    return [extracted.text[span.start : span.end] for span in spans]


def encryption(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def test_a_book_is_read_in_the_order_of_its_spine_with_its_styles_and_notes():
    book = read_bytes(BOOK, name="book")
    assert seen(book) == "Tides The moon pulls the sea. So does the sun. Boats wait. Harbours Walls keep waves out."
    assert flagged(book) == [("white_text", "Padding that nobody sees.")]
    assert (book.title, texts(book, book.headings), book.problems) == ("The Sea", ["Tides", "Harbours"], ())
    assert (texts(book, book.notes), book.notes[0].anchor) == (["So does the sun."], book.text.index("sea.") + 4)


def test_a_books_contents_do_not_repeat_its_headings():
    names = ["The moon and the sea", "Narrow bays", "Walls of harbours"]
    links = "".join(f'<li><a href="page.xhtml">{name}</a></li>' for name in [*names, "Something else"])
    chapters = (f"<h1>{name}</h1><p>{prose.text(seed, 5)}</p>" for seed, name in enumerate(names))
    book = read_bytes(epub(f'<nav epub:type="toc"><h1>The Sea</h1><ol>{links}</ol></nav>', *chapters), name="book")
    assert [book.text.count(name) for name in [*names, "Something else"]] == [1, 1, 1, 1]


def test_drm_is_refused_and_encrypted_fonts_are_not():
    assert "protected by DRM" in str(refusal(epub("<p>Tides</p>", extra=encryption("book/text/page%201.xhtml"))))
    assert read_bytes(epub("<p>Tides</p>", extra=encryption("book/font.otf")), name="book").text == "Tides"


def test_a_missing_chapter_makes_the_check_incomplete():
    (problem,) = read_bytes(
        epub("<p>One</p>", "<p>Two</p>", extra={"book/text/page 1.xhtml": None}), name="book"
    ).problems
    assert "page 1.xhtml" in problem


@pytest.mark.parametrize(
    ("data", "kind"),
    [(BOOK[:-100], "EPUB"), (epub("<p>One</p>", extra={"book/index.opf": None}), "EPUB"), (ARTICLE[:-100], "JATS")],
    ids=["cut book", "no index", "cut article"],
)
def test_a_damaged_file_is_refused(data, kind):
    assert f"the {kind} file is damaged" in str(refusal(data))


def test_a_book_that_unpacks_a_hundredfold_is_refused():
    assert refusal(epub("<p>Tides</p>" + " " * (31 << 20))).cause == "too_large"


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_an_article_is_set_out_as_it_would_be_printed(encoding):
    article = read_bytes(ARTICLE.decode().replace("UTF-8", encoding).encode(encoding), name="article.xml")
    assert article.text.split("\n\n") == [
        "Tides of narrow bays",
        "First Author, Second Writer; 1 University of the Coast DOI: 10.5555/sea.1",
        "Abstract",
        "We measured how high the water rises in the bays of the northern coast.",
        "Keywords: tides; bays",
        "1. Introduction",
        "The moon pulls the sea [1, 2]. Bays make it worse [2].",
        "So do rivers.",
        *("A sailor wrote:", "The water came faster than a horse can run.", "He was right."),
        "References",
        "[1] Author F, et al. On tides. Sea Letters. 2001; 4(2): 10–19. DOI: 10.5555/tides.4",
        "[2] Writer S. Bays. London: Coast Press, 2005. Online http://bays.example/book",
    ]
    assert (article.title, texts(article, article.notes), article.problems) == (
        "Tides of narrow bays",
        ["So do rivers."],
        (),
    )


def test_an_articles_structure_is_recognised():
    article = read_bytes(ARTICLE, name="article.nxml")
    outline = Document.of(article, "article", "article").outline
    assert [len(citation.entries) for citation in outline.citations] == [2, 1]
    assert [link.spellings[0] for _, links in outline.references for link in links] == [
        "10.5555/tides.4",
        "http://bays.example/book",
    ]
    assert texts(article, outline.quotations) == ["The water came faster than a horse can run."]
    head, *others = outline.unjudged
    assert ("Second Writer" in article.text[: head.end], [one.verdict for one in others]) == (
        True,
        ["keywords", "bibliography"],
    )


@pytest.mark.parametrize(
    "nest",
    [
        "<sec><label>1<label>2</label></label><title>Tides</title></sec>",
        '<p>Tides <xref ref-type="bibr">1</xref><xref ref-type="bibr"><xref ref-type="bibr">2</xref></xref></p>',
        '<fn><p>Tides <uri xlink:href="http://a.example/"><pub-id>1</pub-id></uri></p></fn>',
    ],
)
def test_marks_within_marks_are_read(nest):
    assert "Tides" in read_bytes(jats(nest), name="a.xml").text.partition("Keywords")[2]


def test_plain_entities_are_written_out():
    article = read_bytes(
        jats("<p>The &bay; is 5&ndash;6 m deep.</p>", subset=' [<!ENTITY bay "long bay">]'), name="a.xml"
    )
    assert article.text.endswith("The long bay is 5–6 m deep.")


def test_an_entity_that_names_a_file_is_not_read_and_makes_the_check_incomplete(tmp_path):
    (private := tmp_path / "private.txt").write_text("private words")
    article = read_bytes(jats("<p>&more;</p>", subset=f' [<!ENTITY more SYSTEM "{private.as_uri()}">]'), name="a.xml")
    assert "private" not in article.text
    assert "&more;" in article.problems[0]


def test_entities_that_multiply_are_refused():
    subset = '<!ENTITY e0 "wave">' + "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))
    assert refusal(jats("<p>&e9;</p>", subset=f" [{subset}]")).cause in ("too_large", "damaged")


def test_other_xml_is_no_article():
    assert refusal(b"<?xml version='1.0'?><article><title>DocBook</title></article>", "a.xml").cause == "unsupported"
    assert ".xml" not in PAGE_SUFFIXES
