import hashlib
from dataclasses import replace
from importlib.metadata import version

import pytest
from pypdfium2 import PdfDocument

from copytrail.cli.main import main
from detection.judging.coverage import Coverage, EngineOutcome, QueryCounts
from detection.judging.judgement import PictureCopy, ReportedPicture
from detection.messages import LANGUAGES, Message
from detection.report.wording import wording
from detection.report.writing import write_certificate, write_report
from detection.text.spans import Flag
from index.records import Provenance
from tests.support.checks import write
from tests.support.coursework import listing, title_page
from tests.support.matching import BORROWED, OWN
from tests.support.prose import text
from tests.support.texts import BEES, check, document, paragraphs, source
from tests.support.web import Site

pytestmark = pytest.mark.slow


def only_page(path):
    (page,) = PdfDocument(path)
    assert [round(side) for side in page.get_size()] == [595, 842]
    return " ".join(page.get_textpage().get_text_range().split())


def test_a_check_writes_a_certificate_with_all_that_a_department_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    work = write(tmp_path / "class" / "работа.txt", title_page("ru"), BORROWED["ru"], OWN["ru"])
    main(["add", str(write(tmp_path / "book.txt", "Бобры и реки", BORROWED["ru"])), "--author", "Кузнецов А. А."])
    words = ["--engines", "none", "--author", "Иванов Иван", "--collection", "Экология", "--out", "class/out"]
    for _ in range(2):  # the first certificate is neither a work nor in the way
        assert main(["check", "class", "--certificate", *words]) == 0
    (certificate,) = tmp_path.rglob("*.pdf")
    assert f"Certificate: {certificate.relative_to(tmp_path)}" in capsys.readouterr().out.splitlines()
    sheet = only_page(certificate)
    for fact in (
        *(
            "Иванов Иван",
            "Влияние бобровых плотин на малые реки",
            "Экология",
            hashlib.sha256(work.read_bytes()).hexdigest(),
        ),
        *(
            version("copytrail"),
            "UTC",
            "Документов в индексе: 1",
            "Где не искали Интернет",
            "До правок",
            "После правок",
        ),
        *("Бобры и реки", "Кузнецов А. А.", "Титульный лист", "Проверяющий", "Подпись"),
    ):
        assert fact in sheet
    assert tmp_path.name not in sheet

    signed = certificate.read_bytes() + b"\n% a signature\n%%EOF\n"
    certificate.write_bytes(signed)
    assert main(["certificate", "class/out"]) == 0
    assert (certificate.read_bytes(), certificate.with_name("certificate-2.pdf").exists()) == (signed, True)
    assert main(["certificate", "book.txt"]) == main(["certificate", "missing.html"]) == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_fullest_certificate_is_one_page_and_never_says_original_when_incomplete(tmp_path, language):
    long = {"en": "Wide Words <b>& ", "ru": "ШИРОКИЕ ЩУКИ ", "zh": "很长的名字"}[language] * 60
    known = Provenance(long, "", long, "2026-05-14", course=long, time="10:22")
    copied = [text(seed, 3) for seed in range(8)]
    flags = tuple(Flag(kind, at, at + 1) for at, kind in enumerate(("white_text", "tiny_text", "hidden_text")))
    work = replace(
        document(paragraphs(*copied, listing(5)), long, title=long, flags=flags), provenance=known, sha256="f" * 64
    )
    sources = [
        source(f"https://a.example/{at}/{long}", one, title=long, provenance=known) for at, one in enumerate(copied)
    ]
    coverage = Coverage(
        QueryCounts(400, 3), engines=(EngineOutcome("duckduckgo"), EngineOutcome("wikipedia")), probed=0.1
    )
    problems = [Message("lost_source", url=f"{at}{long}", cause=long) for at in range(9)]
    report = check(work, *sources, problems=problems, coverage=coverage)
    report = replace(report, document=replace(report.document, files=report.document.files * 5))
    shared = ReportedPicture(b"", 0, None, "", (PictureCopy(report.sources[0].id, None, False),))
    first, *claims = report.attribution.claims
    doubting = replace(report.attribution, claims=[first._replace(verdict="possibly_related"), *claims])
    report = replace(report, pictures=(shared,), attribution=doubting)
    sheet, words = only_page(write_certificate(write_report(report, tmp_path, language))), wording(language)
    assert words["incomplete"] in sheet and words["signature"] in sheet and words["shared_pictures"] in sheet
    assert words["unverified"] in sheet and words["original"] not in sheet
    assert words["related_count"].format(count=1) in sheet


def test_an_edited_page_fetches_nothing(tmp_path):
    page = write_report(check(BEES), tmp_path)
    with Site() as site:
        page.write_text(page.read_text().replace('<p class="made">', f'<img src="{site.url()}a.png"><p class="made">'))
        only_page(write_certificate(page))
        assert site.requests == []
