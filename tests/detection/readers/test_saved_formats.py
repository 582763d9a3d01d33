"""One document, as a real word processor saves it in each format."""

import gzip
import json
import random
import re
import textwrap
import zipfile

import pytest

from detection.document import Document
from detection.readers import read_bytes, read_file
from detection.readers.errors import UnreadableError
from detection.text.extracted import ExtractedText
from tests.support import prose
from tests.support.documents import RUNNING_HEAD, flagged, flat_odt, refusal, save_as, seen, thesis, zipped
from tests.support.requirements import public_data
from tests.support.texts import judged

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("office")]

OFFICE = ("docx", "odt", "rtf", "doc")
FORMATS = (*OFFICE, "pdf")
LANGUAGES = ("en", "ru", "zh")
PARAGRAPHS, NOTES = 60, 12
COMMON_HAN = [bytes([row, cell]).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]


def made_up(language):
    if language != "zh":
        return [prose.text(seed, 2 if seed >= PARAGRAPHS else 6, language) for seed in range(PARAGRAPHS + NOTES)]
    chance = random.Random(0)

    def sentence():
        return "，".join("".join(chance.choices(COMMON_HAN, k=chance.randrange(8, 16))) for _ in range(2)) + "。"

    return ["".join(sentence() for _ in range(2 if at >= PARAGRAPHS else 10)) for at in range(PARAGRAPHS + NOTES)]


def real(language):
    if language == "en":
        with zipfile.ZipFile(public_data("pairs/ntrex-ru-en.zip")) as files:
            stories = [files.read(name).decode() for name in sorted(files.namelist()) if "sources/" in name]
        rows = [row for story in stories for row in story.splitlines() if row.endswith(".")]
        texts = [" ".join(rows[at : at + 4]) for at in range(0, len(rows), 4)]
    else:
        with gzip.open(
            public_data("prose") / {"ru": "ru-news.jsonl.gz", "zh": "zh-wikipedia.jsonl.gz"}[language]
        ) as file:
            texts = [json.loads(line)["text"] for line in file]
    lines = dict.fromkeys(" ".join(line.split()) for text in texts for line in text.splitlines())
    return [line for line in lines if 200 < len(line) < 900 and line[-1] in ".。" and line.isprintable()][
        : PARAGRAPHS + NOTES
    ]


@pytest.fixture(scope="module", params=["made-up", "real"])
def theses(request, tmp_path_factory, profile):
    """The folder of the files, and for each language the source, which has every other run of five paragraphs."""
    folder = tmp_path_factory.mktemp("theses")
    texts = {language: (real if request.param == "real" else made_up)(language) for language in LANGUAGES}
    for language, paragraphs in texts.items():
        body, notes = paragraphs[:PARAGRAPHS], paragraphs[PARAGRAPHS:]
        (folder / f"{language}.fodt").write_text(thesis(body, notes=notes), "utf-8")
        (folder / f"{language}-columns.fodt").write_text(thesis(body, notes=notes, columns=2, hyphenated=True), "utf-8")
        (folder / f"{language}.txt").write_text("\n\n".join(paragraphs), "utf-8")
        wrapped = (textwrap.fill(text, 36 if language == "zh" else 72) for text in paragraphs)
        (folder / f"{language}-wrapped.txt").write_text("\n\n".join(wrapped), "utf-16", newline="\r\n")
    for suffix in OFFICE:
        save_as(suffix, *(folder / f"{language}.fodt" for language in LANGUAGES), profile=profile)
    save_as("pdf", *folder.glob("*.fodt"), profile=profile)
    return folder, texts


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_format_gives_shares_within_two_points(theses, language, monkeypatch):
    folder, texts = theses
    if texts[language] == made_up(language):
        monkeypatch.setenv("PATH", "")  # made-up words would have Tesseract read every page, to see if they are true
    borrowed = "\n\n".join(text for at, text in enumerate(texts[language]) if at % 10 < 5)
    source = Document.of(ExtractedText(borrowed), "source.txt", "/source.txt").as_source()
    paths = sorted(path for path in folder.glob(f"{language}*") if path.suffix != ".fodt")
    reports = {path.name: judged(Document.read(path), [source]) for path in paths}
    assert len(reports) == 8
    assert [name for name, report in reports.items() if report.flags != reports[f"{language}.txt"].flags] == []
    assert [name for name, report in reports.items() if report.problems] == []
    for kind in ("borrowed", "quoted", "original"):
        shares = {name: getattr(report.shares, kind) for name, report in reports.items()}
        assert max(shares.values()) - min(shares.values()) <= 0.02, shares
    assert 0.4 < reports[f"{language}.txt"].shares.original < 0.6


@pytest.mark.parametrize("name", ["{}.pdf", "{}-columns.pdf"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_sentences_survive_pages_columns_notes_and_hyphens(theses, language, name):
    folder, texts = theses
    extracted = read_file(folder / name.format(language))
    assert len(extracted.page_starts) >= 8
    assert RUNNING_HEAD not in extracted.text
    space = " " * (language != "zh")  # A PDF file does not tell a space from the gap that is set around Latin letters.
    text = extracted.text.replace(" ", space)
    sentences = [part for whole in texts[language] for part in re.split(r"(?<=\.) |(?<=。)", whole) if part]
    broken = [sentence for sentence in sentences if sentence.replace(" ", space) not in text]
    assert len(broken) <= 0.02 * len(sentences), broken


STYLES = {
    "White": 'fo:color="#ffffff"',
    "Tiny": 'fo:font-size="1pt"',
    "Hidden": 'text:display="none"',
    "Thin": 'style:text-scale="5%"',
    "Small": 'fo:font-size="6pt"',
    "Grey": 'fo:color="#999999"',
    "Marked": 'fo:color="#ffffff" fo:background-color="#000080"',
}
SENTENCE = (
    "Beavers dam the forest streams with branches, mud and stones, so that the rising water hides the door of "
    "their lodge from wolves, and in winter the family lives on aspen bark that it sank there in autumn."
)
FEATURES = """
<text:tracked-changes><text:changed-region text:id="gone"><text:deletion><office:change-info>
<dc:creator>A</dc:creator><dc:date>2020-01-01T00:00:00</dc:date></office:change-info><text:p>never </text:p>
</text:deletion></text:changed-region></text:tracked-changes>
<text:p>Tides<text:note text:note-class="footnote"><text:note-body><text:p>In most seas.</text:p></text:note-body>\
</text:note> <text:change text:change-id="gone"/>turn<office:annotation><text:p>A remark.</text:p></office:annotation>\
 twice.</text:p>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
<table:table-cell><text:p>Отлив</text:p></table:table-cell><table:table-cell><text:p>涨潮</text:p></table:table-cell>
</table:table-row></table:table>
<text:p>See <text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="http://sea.example/">the chart</text:a>.\
<draw:frame text:anchor-type="paragraph" svg:width="6cm" svg:height="2cm"><draw:text-box><text:p>In a box.</text:p>\
</draw:text-box></draw:frame></text:p>
"""


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


@pytest.fixture(scope="module")
def samples(tmp_path_factory, profile):
    folder = tmp_path_factory.mktemp("samples")
    words = SENTENCE.split()
    bodies = {
        "white": span("White", "o").join(words),
        "tiny": " ".join(word[:2] + span("Tiny", "xq") + word[2:] if len(word) > 4 else word for word in words),
        "hidden": " ".join(word[:2] + span("Hidden", "xq") + word[2:] if len(word) > 4 else word for word in words),
        "thin": SENTENCE + span("Thin", "padding that nobody is meant to see"),
        "invisible": SENTENCE.replace("ea", "e\u200ba"),
        "honest": " ".join(span(("Small", "Grey", "Marked")[at % 3], word) for at, word in enumerate(words)),
    }
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {text_style}/></style:style>'
        for name, text_style in STYLES.items()
    )
    for name, body in bodies.items():
        (folder / f"{name}.fodt").write_text(flat_odt(f"<text:p>{body}</text:p>", automatic_styles=styles), "utf-8")
    (folder / "features.fodt").write_text(flat_odt(FEATURES), "utf-8")
    for suffix in FORMATS:
        save_as(suffix, *folder.glob("*.fodt"), profile=profile)
    return folder


@pytest.mark.parametrize(
    ("trick", "kind", "suffix"),
    [
        *(("white", "white_text", suffix) for suffix in FORMATS),
        *((trick, "tiny_text", suffix) for trick in ("tiny", "thin") for suffix in FORMATS),
        *(("hidden", "hidden_text", suffix) for suffix in OFFICE),
    ],
)
def test_evasion_is_undone_and_flagged(samples, trick, kind, suffix):
    document = Document.read(samples / f"{trick}.{suffix}")
    assert seen(document.extracted) == SENTENCE
    report = judged(document, [Document.of(ExtractedText(SENTENCE), "source.txt", "/source.txt").as_source()])
    assert (report.shares.borrowed, [passage.match.kind for passage in report.passages]) == (1, ["verbatim"])
    assert {flag.kind for flag in report.flags} == {kind}


@pytest.mark.parametrize("suffix", OFFICE)
def test_zero_width_spaces_are_kept_as_evidence(samples, suffix):
    assert read_file(samples / f"invisible.{suffix}").text == SENTENCE.replace("ea", "e\u200ba")


@pytest.mark.parametrize("suffix", FORMATS)
def test_small_grey_and_highlighted_text_is_not_flagged(samples, suffix):
    extracted = read_file(samples / f"honest.{suffix}")
    assert (extracted.text, flagged(extracted)) == (SENTENCE, [])


@pytest.mark.parametrize("suffix", OFFICE)
def test_notes_tables_and_boxes_are_kept_and_deletions_and_comments_are_not(samples, suffix):
    paragraphs = read_file(samples / f"features.{suffix}").text.split("\n\n")
    paragraphs.remove("In a box.")
    assert paragraphs == ["Tides turn twice.", "In most seas.", "Отлив", "涨潮", "See the chart."]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(samples, suffix):
    data = (samples / f"features.{suffix}").read_bytes()
    chance = random.Random(suffix)
    causes = set()
    for attempt in range(120):
        spoilt = bytearray(data if attempt % 4 else data[: chance.randrange(len(data))])
        for place in chance.sample(range(len(spoilt)), min(len(spoilt), chance.choice([1, 5, 30]))):
            spoilt[place] = chance.choice([0, 255, chance.randrange(256)])
        try:
            read_bytes(bytes(spoilt), name=f"work.{suffix}").text.encode()
        except UnreadableError as error:
            causes.add(error.cause)
    assert "damaged" in causes


def test_a_pdf_file_with_a_password_is_named_as_such(samples, tmp_path, profile):
    (tmp_path / "locked.fodt").write_bytes((samples / "honest.fodt").read_bytes())
    options = {"EncryptFile": ("boolean", "true"), "DocumentOpenPassword": ("string", "secret")}
    settings = json.dumps({name: {"type": kind, "value": value} for name, (kind, value) in options.items()})
    save_as(f"pdf:writer_pdf_Export:{settings}", tmp_path / "locked.fodt", profile=profile)
    assert refusal((tmp_path / "locked.pdf").read_bytes()).cause == "password"


def test_word_and_odt_files_with_a_password_are_named_as_such(samples):
    doc = bytearray((samples / "honest.doc").read_bytes())
    doc[doc.index(b"\xec\xa5") + 11] |= 1  # The header's fEncrypted bit.
    assert refusal(bytes(doc)).cause == "password"
    # An encrypted DOCX file is a container like a DOC file's, with a stream of this name.
    name, entry = "EncryptedPackage\0".encode("utf-16-le"), doc.index("WordDocument".encode("utf-16-le"))
    doc[entry : entry + 66] = name.ljust(64, b"\0") + len(name).to_bytes(2, "little")
    assert refusal(bytes(doc)).cause == "password"
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    assert refusal(zipped({"content.xml": b"\x93\x07", "META-INF/manifest.xml": manifest})).cause == "password"
