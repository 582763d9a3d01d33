"""Our readers beside LibreOffice and Poppler: neither finds words that we lose, nor we many that they do not show."""

import random
import re
import subprocess
import zipfile
from collections import Counter
from itertools import pairwise

import pytest

from detection.readers import read_bytes, read_file
from detection.readers.accounting import accounted
from detection.readers.errors import UnreadableError
from detection.readers.ocr import Ocr
from detection.text.extracted import ExtractedText
from tests.support import prose, publications, slides
from tests.support.documents import docx, flat_odt, paragraph, refusal, run, save_as, seen
from tests.support.fuzzing import mutants
from tests.support.requirements import program, public_data
from tests.support.texts import RUSSIAN

pytestmark = pytest.mark.xdist_group("office")

SEEDS = range(3)
WORD = re.compile("[\u3400-\u9fff]|[^\\W\\d_\u3400-\u9fff]{3,}")
CELL = "<w:tbl><w:tblGrid><w:gridCol w:w='6000'/></w:tblGrid>{}</w:tbl><w:p/>"
ROW = "<w:tr><w:tc>{}</w:tc></w:tr>"
CONTROL = "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>"
DOCX_BLOCKS = (
    CONTROL,
    CELL.format(ROW),
    CELL.format(CONTROL.format(ROW)),
    CELL.format(f"<w:tr>{CONTROL.format('<w:tc>{}</w:tc>')}</w:tr>"),
    '<w:customXml w:element="part">{}</w:customXml>',
)
DOCX_RUNS = (
    "{}",
    CONTROL,
    '<w:hyperlink w:anchor="top">{}</w:hyperlink>',
    '<w:smartTag w:element="place">{}</w:smartTag>',
    '<w:ins w:id="1" w:author="A">{}</w:ins>',
)
ODT_BLOCKS = (
    '<text:section text:name="part">{}</text:section>',
    "<table:table><table:table-column/><table:table-row><table:table-cell>{}"
    "</table:table-cell></table:table-row></table:table>",
)
ODT_PARAGRAPHS = (
    "<text:p>{}</text:p>",
    '<text:h text:outline-level="2">{}</text:h>',
    "<text:list><text:list-item><text:list><text:list-item><text:p>{}</text:p>"
    "</text:list-item></text:list></text:list-item></text:list>",
    "<text:p><text:span><text:meta>{}</text:meta></text:span></text:p>",
    '<text:p><text:note text:note-class="footnote"><text:note-body><text:p>{}</text:p>'
    "</text:note-body></text:note></text:p>",
    '<text:p><draw:frame text:anchor-type="as-char" svg:width="14cm"><draw:text-box fo:min-height="1cm">'
    "<text:p>{}</text:p></draw:text-box></draw:frame></text:p>",
)


def words(text):
    """LibreOffice prints the code of a link that stands in a content control, and saves it as text."""
    return Counter(WORD.findall(re.sub(r'-\n|\xad|HYPERLINK "" \\l "top"', "", text).casefold()))


def shown(path):
    """What Poppler finds in a PDF file, or in the one that LibreOffice made of an office file."""
    return subprocess.check_output([program("pdftotext"), "-q", "-raw", path.with_suffix(".pdf"), "-"], text=True)


def without_running_heads(text):
    pages = [page.splitlines() for page in text.split("\f") if page]
    repeated = Counter(line for page in pages for line in {re.sub(r"\d", "", line) for line in page})
    return "\n".join(line for page in pages for line in page if repeated[re.sub(r"\d", "", line)] < 2)


def missing(text, other):
    """The words of the text that the other lacks, even with its spaces closed up: narrow cells break words."""
    closed_up = re.sub(r"[\s\xad-]", "", other).casefold()
    return Counter({word: count for word, count in words(text).items() if word not in closed_up})


def nested(chance, blocks, leaf, depth=2):
    if not depth or chance.random() < 0.3:
        return leaf()
    return chance.choice(blocks).format("".join(nested(chance, blocks, leaf, depth - 1) for _ in range(2)))


def generated(seed):
    """The same kind of text, in a random nest of what each format can hold it in."""
    chance = random.Random(seed)
    sentences = iter(prose.sentences(seed, 80, ("en", "ru")[seed % 2]))
    word = (
        nested(chance, DOCX_BLOCKS, lambda: paragraph(chance.choice(DOCX_RUNS).format(run(next(sentences)))))
        for _ in range(8)
    )
    odt = (nested(chance, ODT_BLOCKS, lambda: chance.choice(ODT_PARAGRAPHS).format(next(sentences))) for _ in range(8))
    return docx("".join(word)), flat_odt("".join(odt)).encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory, profile):
    folder = tmp_path_factory.mktemp("generated")
    for seed in SEEDS:
        for name, data in zip((f"word{seed}.docx", f"open{seed}.fodt"), generated(seed), strict=True):
            (folder / name).write_bytes(data)
    originals = sorted(folder.iterdir())
    for suffix in ("pdf", "odt", "rtf", "doc"):
        save_as(suffix, *originals, profile=profile)
    save_as("docx", *folder.glob("*.fodt"), profile=profile)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "doc", "pdf"])
def test_generated_files_give_exactly_the_words_that_are_printed(folder, suffix):
    paths = sorted(folder.glob(f"*.{suffix}"))
    assert len(paths) == 2 * len(SEEDS)
    for path in paths:
        extracted = read_file(path)
        assert (words(extracted.text), extracted.problems) == (words(shown(path)), ()), path.name


@pytest.mark.slow
def test_real_files_give_nearly_the_words_that_are_printed(tmp_path, profile):
    """The difference is in the heads of single pages, and in formulas."""
    with zipfile.ZipFile(public_data("documents.zip")) as archive:
        for name in archive.namelist():
            if not re.search(r"FILES|password|scan|bad_text|cp1251", name):
                (tmp_path / f"{name.replace('.', '-')}.{name.rpartition('.')[2]}").write_bytes(archive.read(name))
    paths = sorted(tmp_path.iterdir())
    save_as("pdf", *(path for path in paths if path.suffix != ".pdf"), profile=profile)
    for path in paths:
        ours, theirs = read_file(path, Ocr("")).text, shown(path)
        for strays in (missing(without_running_heads(theirs), ours), missing(ours, theirs)):
            assert strays.total() <= 0.03 * words(theirs).total(), (path.name, strays)


def test_text_that_a_reader_misses_makes_the_check_incomplete():
    lost = prose.text(1, 3)
    data = docx(paragraph(run(prose.text(2, 3))) + paragraph(f"<w:r><w:novelty><w:t>{lost}</w:t></w:novelty></w:r>"))
    extracted = read_bytes(data, name="work.docx")
    assert lost in extracted.text or lost[:30] in extracted.problems[0]


def test_the_accounting_names_what_is_missing_and_ignores_order_and_spacing():
    kept, lost = prose.text(1, 3), prose.text(2, 3)
    assert accounted(ExtractedText(f"{lost}\n\n{kept}"), [kept, lost.replace(" ", "  ")]).problems == ()
    (problem,) = accounted(ExtractedText(kept), [kept, lost]).problems
    assert lost[:30] in problem


def test_text_in_no_language_makes_the_check_incomplete():
    garbage = RUSSIAN.encode("cp1251").decode("latin-1")
    (problem,) = read_bytes(docx(paragraph(run(garbage))), name="work.docx").problems
    assert problem.code == "garbled_text"


def test_nothing_is_lost_after_a_deep_markdown_list():
    items = "".join(f"{'  ' * depth}- item\n" for depth in range(40))
    assert read_bytes(f"{items}\n{RUSSIAN}\n".encode(), name="work.md").text.endswith(RUSSIAN)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf"])
def test_mutated_markup_is_read_or_refused_and_never_crashes(folder, suffix):
    assert_mutants_are_read_or_refused((folder / f"open0.{suffix}").read_bytes(), suffix)


@pytest.fixture(scope="module")
def decks(tmp_path_factory, profile):
    """Our PPTX file, and what LibreOffice makes of it."""
    folder = tmp_path_factory.mktemp("decks")
    (folder / "talk.pptx").write_bytes(slides.TALK)
    (folder / "tricks.pptx").write_bytes(
        slides.pptx(*(slides.slide(shapes, **rest) for shapes, rest, _ in slides.CASES.values()))
    )
    originals = sorted(folder.iterdir())
    save_as("odp", *originals, profile=profile)
    for suffix in ("pdf", "fodp", "ppsx", "ppt"):
        save_as(suffix, *originals[: 1 + (suffix == "ppsx")], profile=profile)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["pptx", "ppsx", "odp", "fodp"])
def test_slides_give_the_words_that_are_printed_and_the_notes(decks, suffix):
    extracted = read_file(decks / f"talk.{suffix}")
    printed = shown(decks / "talk.pdf").replace(slides.FOOTER, "").replace(slides.MOTTO, "")
    assert (words(seen(extracted)), extracted.problems) == (words(f"{printed} {slides.NOTES}"), ())
    assert [extracted.text[start:].split()[0] for start in extracted.page_starts] == ["Tides", "Spare", "Harbours"]
    assert [extracted.text[start:end] for start, end in extracted.headings] == ["Tides", "Spare", "Harbours"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["odp", "ppsx"])
def test_the_same_text_is_unseen_once_libreoffice_has_saved_the_slides(decks, suffix):
    extracted = read_file(decks / f"tricks.{suffix}")
    pages = pairwise([*extracted.page_starts, len(extracted.text)])
    found = {
        name: "".join(flag.kind for flag in extracted.flags if flag.start < end and flag.end > start)
        for name, (start, end) in zip(slides.CASES, pages, strict=True)
    }
    assert found == {name: kind for name, (_, _, kind) in slides.CASES.items()}


@pytest.mark.slow
def test_old_slides_are_refused_by_name(decks):
    assert "save them as PPTX" in str(refusal((decks / "talk.ppt").read_bytes()))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["pptx", "odp", "epub", "nxml", "ipynb"])
def test_mutated_slides_books_articles_and_notebooks_never_crash(decks, suffix):
    samples = {"epub": publications.BOOK, "nxml": publications.ARTICLE, "ipynb": publications.NOTEBOOK}
    assert_mutants_are_read_or_refused(samples.get(suffix) or (decks / f"talk.{suffix}").read_bytes(), suffix)


def assert_mutants_are_read_or_refused(original, suffix):
    outcomes = Counter()
    for data in mutants(original, 150):
        try:
            read_bytes(data, name=f"work.{suffix}").text.encode()
            outcomes["read"] += 1
        except UnreadableError as error:
            outcomes[error.cause] += 1
    assert outcomes["read"] > 50
