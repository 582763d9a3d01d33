"""Text that a word processor shows from an unusual place is read, or else the check is incomplete."""

import pytest

from detection.readers import read_bytes
from detection.readers.accounting import accounted
from detection.readers.office import docx as docx_reader
from detection.readers.office import package
from detection.text.extracted import ExtractedText
from detection.text.spans import Span
from tests.support.documents import ROLES, WORD_NAMESPACES, docx, flagged, flat_odt, paragraph, run, save_as, zipped
from tests.support.texts import BEES, BREAD, GLACIERS, VIOLINS

OWN = paragraph(run(GLACIERS))
LONG_HEADER = f"{BEES} {BREAD}"
CODES = {
    "MACROBUTTON NoMacro turn twice": "turn twice",
    r"macrobutton AcceptAllChanges turn twice\* MERGEFORMAT": "turn twice",
    "GOTOBUTTON top turn twice": "turn twice",
    "EQ turn, as ever (twice)": "turn, as ever (twice)",
    r"eq \s\up0(turn\, \(twice\))": "turn, (twice)",
    r"EQ \f(turn;twice)": "turn twice",
    r'EQ \* jc2 \* "Font:SimSun" \* hps10 \o\ad(\s\up 9(tern),turn)': "turn",
    r'SYMBOL 97 \f "Times New Roman"': "a",
    r'SYMBOL 183 \f "Symbol"': "",
    f'XE "{BEES}"': "",
}


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def code(text, properties=""):
    return run(text, properties).replace("w:t", "w:instrText")


def field(*runs):
    return mark("begin") + "".join(runs) + mark("end")


def rtf(body):
    return (r"{\rtf1\ansi " + body + "}").encode()


def rtf_field(text, result=""):
    return r"{\field{\*\fldinst " + text.replace("\\", "\\\\") + r"}{\fldrslt " + result + "}}"


def read(data):
    return read_bytes(data, name="work")


WITH_FIELD = {
    "docx": lambda text: docx(paragraph(run("Tides "), field(code(text[:5]), code(text[5:])), run(" daily."))),
    "simple docx": lambda text: docx(paragraph(run("Tides "), f"<w:fldSimple w:instr='{text}'/>", run(" daily."))),
    "rtf": lambda text: rtf(f"Tides {rtf_field(text)} daily."),
}


@pytest.mark.parametrize("kind", WITH_FIELD)
@pytest.mark.parametrize("text", CODES)
def test_a_field_shows_what_word_shows_of_its_code(text, kind):
    extracted = read(WITH_FIELD[kind](text))
    assert (extracted.text.split(), extracted.problems) == (f"Tides {CODES[text]} daily.".split(), ())


def test_a_field_with_a_result_shows_that_alone():
    in_docx = docx(paragraph(field(code(f"NOVEL {BEES}"), mark("separate"), run("Tides turn."))))
    for extracted in map(read, (in_docx, rtf(rtf_field(f"NOVEL {BEES}", "Tides turn.")))):
        assert (extracted.text, extracted.problems) == ("Tides turn.", ())


def test_a_fields_code_keeps_its_formatting_and_its_inner_fields():
    inner = field(code("REF a"), mark("separate"), code("turn"))
    extracted = read(docx(paragraph(field(code("EQ Tides "), inner, code("x", "<w:vanish/>")))))
    assert (extracted.text, flagged(extracted)) == ("Tides turnx", [("hidden_text", "x")])


@pytest.mark.parametrize(
    "data",
    [
        docx(OWN + paragraph(field(code(f"NOVEL {BEES}")))),
        docx(OWN + paragraph(mark("begin"), code(BEES))),
        docx(OWN + f"<w:p><w:r><w:novelty>{BEES}</w:novelty></w:r></w:p>"),
        docx(OWN + f'<w:novelty xmlns:r="{ROLES}" r:id="n"/>', linked={"n": ("novelty", "n.xml", f"<n>{BEES}</n>")}),
        rtf(GLACIERS + rtf_field(f"NOVEL {BEES}")),
        rtf(GLACIERS + r"{\b\info " + BEES + "}"),
        rtf(GLACIERS) + rtf(BEES + r"\par"),
        zipped(
            {
                "META-INF/manifest.xml": "<m/>",
                "content.xml": flat_odt(
                    f"<text:p>{GLACIERS}</text:p></office:text><office:novelty>{BEES}</office:novelty><office:text>"
                ),
            }
        ),
        f'<html><p>{GLACIERS}<input value="{BEES}">'.encode(),
        f'<html><style>p::after {{ content: "{BEES}" }}</style><p>{GLACIERS}'.encode(),
    ],
    ids=["field", "open field", "element", "part", "RTF field", "RTF group", "RTF tail", "ODT", "input", "style sheet"],
)
def test_text_in_a_place_that_no_reader_knows_is_named(data):
    (problem,) = read(data).problems
    assert problem.code == "lost_text"
    assert BEES[:30] in problem


def test_the_crude_route_does_not_share_a_readers_blindness(monkeypatch):
    blocks = package.Package.blocks
    monkeypatch.setattr(docx_reader.Package, "blocks", lambda *given: iter([next(blocks(*given))]))
    assert BEES[:30] in read(docx(OWN + paragraph(run(BEES)))).problems[0]


def test_neither_a_long_neighbour_nor_recognised_text_makes_up_for_a_loss():
    assert accounted(ExtractedText(f"{GLACIERS} {VIOLINS}"), [f"{GLACIERS} {BEES} {VIOLINS}"]).problems
    text = f"{GLACIERS} {VIOLINS} {BREAD}"
    assert accounted(ExtractedText(text, recognised=(Span(len(GLACIERS), len(text)),)), [GLACIERS, BEES]).problems


def test_short_pieces_in_another_order_and_second_copies_are_no_loss():
    assert not accounted(ExtractedText(" ".join(sorted(BEES.split()))), BEES.split()).problems
    assert not accounted(ExtractedText(BEES), [BEES, BEES]).problems


@pytest.mark.parametrize(("element", "role"), [('relIds r:dm="d"', "diagramData"), ('chart r:id="d"', "chart")])
def test_smartart_and_a_charts_title_are_read(element, role):
    content = f"<a:data {WORD_NAMESPACES}><a:t><a:p><a:r><a:t>{BEES}</a:t></a:r></a:p></a:t></a:data>"
    drawing = f'<w:r><w:drawing><a:{element} xmlns:r="{ROLES}"/></w:drawing></w:r>'
    extracted = read(docx(OWN + paragraph(drawing), linked={"d": (role, "d.xml", content)}))
    assert (extracted.text, extracted.problems) == (f"{GLACIERS}\n\n{BEES}", ())


def test_a_document_within_an_odt_file_is_read():
    frame = '<draw:frame><draw:object xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="./Object 1"/></draw:frame>'
    parts = {"content.xml": f"<text:p>{GLACIERS}{frame}</text:p>", "Object 1/content.xml": f"<text:p>{BEES}</text:p>"}
    extracted = read(zipped({"META-INF/manifest.xml": "<m/>"} | {name: flat_odt(body) for name, body in parts.items()}))
    assert (extracted.text, extracted.problems) == (f"{GLACIERS}\n\n{BEES}", ())


@pytest.mark.parametrize(
    ("group", "shown"),
    [
        (r"{\b\*\cs7 turn}", "turn"),
        (r"{\*\cs7 turn}", "turn"),
        (r"{\b\*\novel turn}", "turn"),
        (r"{\*\novel turn}", ""),
        (r"{\upr{????}{\*\ud{\uc0 \u116 urn}}}", "turn"),
    ],
)
def test_an_rtf_star_skips_only_an_unknown_group_that_it_heads(group, shown):
    assert read(rtf(f"Tides {group}")).text == f"Tides {shown}".strip()


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["docx", "doc", "odt", "rtf"])
def test_a_long_header_and_the_base_of_a_phonetic_guide_are_read(suffix, tmp_path, profile):
    ruby = "<text:ruby><text:ruby-base>turn</text:ruby-base><text:ruby-text>tern</text:ruby-text></text:ruby>"
    margins = f"<style:header><text:p>{LONG_HEADER}</text:p></style:header>"
    margins += "<style:footer><text:p>Faculty of Letters</text:p></style:footer>"
    (tmp_path / "work.fodt").write_text(flat_odt(f"<text:p>Tides {ruby} daily.</text:p>", furniture=margins))
    save_as(suffix, tmp_path / "work.fodt", profile=profile)
    extracted = read((tmp_path / f"work.{suffix}").read_bytes())
    assert (extracted.text, extracted.problems) == (f"Tides turn daily.\n\n{LONG_HEADER}", ())
