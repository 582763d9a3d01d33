import pytest

from detection.readers import read_bytes
from tests.support.documents import docx, flagged, paragraph, refusal, run, seen, zipped

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
FILLER = "padding that nobody is meant to see " * 3


def read(body, **parts):
    return read_bytes(docx(body, **parts), name="work.docx")


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"


def citation(number, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:footnoteReference w:id="{number}"/></w:r>'


def note(number, text):
    return f'<w:footnote w:id="{number}">{paragraph(run(text))}</w:footnote>'


def text_box(text, style):
    content = f"<v:textbox><w:txbxContent>{paragraph(run(text))}</w:txbxContent></v:textbox>"
    return f'<w:r><w:pict><v:shape style="{style}">{content}</v:shape></w:pict></w:r>'


def test_runs_join_into_words_and_cells_stay_apart():
    cells = table(cell(paragraph(run("left"))) + cell(paragraph(run("right"))))
    assert read(paragraph(run("Lime"), run("stone", "<w:b/>")) + cells).text == "Limestone\n\nleft\n\nright"


def test_a_footnote_follows_its_paragraph_and_leaves_the_sentence_whole():
    body = paragraph(run("Tides"), citation(2), run(" turn twice.")) + paragraph(run("References"))
    extracted = read(body, footnotes=note(2, "In most seas.") + note(3, "Nothing cites this."))
    assert extracted.text == "Tides turn twice.\n\nIn most seas.\n\nReferences"


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run('old place ')}</w:moveFrom>"
    assert read(paragraph(run("Tides "), deleted, moved, f"<w:ins>{run('always ')}</w:ins>", run("turn."))).text == (
        "Tides always turn."
    )


def test_headings_and_block_quotes_are_marked():
    styles = (
        '<w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="Q"><w:name w:val="Quote"/><w:rPr><w:i/></w:rPr></w:style>'
    )
    body = "".join(
        paragraph(run(text), properties=f'<w:pStyle w:val="{style}"/>')
        for text, style in (("Tides", "H"), ("He wrote:", ""), ("The sea is calm.", "Q"))
    )
    extracted = read(body, styles=styles)
    assert [extracted.text[start:end] for start, end in extracted.headings] == ["Tides"]
    assert [extracted.text[start:end] for start, end in extracted.block_quotes] == ["The sea is calm."]


@pytest.mark.parametrize(
    ("properties", "kind"),
    [
        ("<w:vanish/>", "hidden_text"),
        ("<w14:textFill><w14:noFill/></w14:textFill>", "hidden_text"),
        ('<w:sz w:val="2"/>', "tiny_text"),
        ('<w:w w:val="1"/>', "tiny_text"),
        ('<w:spacing w:val="-200"/>', "tiny_text"),
        (WHITE, "white_text"),
        ('<w:color w:val="FAFAF5"/>', "white_text"),
        ('<w:color w:val="000000" w:themeColor="background1"/>', "white_text"),
        ('<w:color w:val="000080"/>' + NAVY, "white_text"),
        ('<w:rStyle w:val="Child"/>', "white_text"),
    ],
)
def test_unseen_runs_are_flagged(properties, kind):
    styles = (
        f'<w:style w:type="character" w:styleId="Parent"><w:rPr>{WHITE}</w:rPr></w:style>'
        '<w:style w:type="character" w:styleId="Child"><w:basedOn w:val="Parent"/></w:style>'
    )
    extracted = read(paragraph(run("Tides "), run("padding", properties), run(" turn.")), styles=styles)
    assert flagged(extracted) == [(kind, "padding")]
    assert seen(extracted) == "Tides turn."


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run("Tides", '<w:vanish w:val="0"/>')),
        paragraph(run("Tides", '<w:sz w:val="10"/>')),
        paragraph(run("Tides", '<w:color w:val="A6A6A6" w:themeColor="background1" w:themeShade="A6"/>')),
        paragraph(run("Tides", WHITE + '<w:highlight w:val="darkBlue"/>')),
        paragraph(run("Tides", WHITE), properties=NAVY),
        table(cell(paragraph(run("Tides", WHITE)), NAVY)),
        paragraph(run("Tides"), run("   ", WHITE), run(" ", "<w:vanish/>")),
        paragraph(text_box("Tides", "width:200pt;height:40pt")),
    ],
)
def test_ordinary_formatting_is_not_flagged(body):
    extracted = read(body)
    assert (extracted.text, extracted.flags) == ("Tides", ())


def test_hidden_letters_do_not_part_a_word_and_white_ones_stand_for_a_space():
    body = paragraph(run("Ti"), run("x y", "<w:vanish/>"), run("des"), run("o", WHITE), run("turn."))
    assert seen(read(body)) == "Tides turn."


def test_a_hidden_paragraph_mark_does_not_part_a_sentence():
    body = paragraph(run("Tides "), properties="<w:rPr><w:vanish/></w:rPr>") + paragraph(run("turn."))
    assert read(body).text == "Tides turn."


@pytest.mark.parametrize(
    "style",
    ["width:2pt;height:2pt", "width:300pt;height:300pt;margin-left:-2000pt", "width:9in;height:9in;visibility:hidden"],
)
def test_text_in_a_box_that_cannot_be_seen_is_flagged(style):
    extracted = read(paragraph(run("Tides turn."), text_box(FILLER, style)))
    assert flagged(extracted) == [("hidden_text", FILLER.strip())]


def test_a_note_with_a_hidden_citation_is_hidden():
    extracted = read(paragraph(run("Tides turn."), citation(2, "<w:vanish/>")), footnotes=note(2, "padding"))
    assert flagged(extracted) == [("hidden_text", "padding")]


@pytest.mark.slow
def test_a_long_file_with_a_formatted_run_for_every_word_is_read():
    words = paragraph(*[run("tide ", "<w:b/>" * 70)] * 100)  # In all, over two million XML nodes.
    assert read(words * 300).text.split() == ["tide"] * 30_000


def test_an_embedded_file_is_named_as_unread():
    (problem,) = read(paragraph(run("Tides turn.")) + "<w:altChunk/>").problems
    assert "embedded file" in problem


def test_a_file_without_text_is_refused_with_its_cause():
    assert refusal(docx(paragraph())).cause == "no_text"
    assert refusal(docx("<w:p>")).cause == "damaged"
    assert refusal(zipped({"word/styles.xml": "<styles/>"})).cause == "damaged"
