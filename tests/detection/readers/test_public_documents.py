"""Real files from many programs. Each phrase stands in its file in this order, across a wrap, a column or a cell."""

import zipfile

import pytest

from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support.documents import refusal
from tests.support.requirements import public_data, tesseract

EXAMPLE = ["Пример документа\n\nГлава 1", "Иванов\n\nИван\n\nИСП", "а) это даже ежу понятно", "Сидорович"]
READ = {
    "en_example.rtf": ["THE GREAT ENGLISH DOCUMENT", "London\n\nThe capital of Great Britain"],
    "en_paper_two_column.pdf": [
        "An Evaluation Framework for Plagiarism Detection",
        "plagiarism detection. The framework provides",
        "examine only the detection runtime",
        "\n\n2 Plagiarism Detection Performance\n\n",
        "\n\n3 Plagiarism Corpus Construction\n\n",
        "willing to use the original text",
        "\n\nBibliography\n\n",
    ],
    "footnotes_endnotes.docx": ["определения\n\nТо – союз в русском языке", "кот Васька", "допущена опечатка"],
    "latex_multicolumn.pdf": ["Two-Column Document", "consectetuer adipiscing elit", "Nam feugiat lacus vel est"],
    "mixed_scan_and_text.pdf": ["3) продолжаем список", "6) последний элемент списка."],
    "ru_comments.docx": ["Содержание аналитической записки", "1.2 Характеристики"],
    "ru_cp1251_font.pdf": ["Сэр Джон Монтегю", "но доказательств тому нет."],
    "ru_example.doc": EXAMPLE,
    "ru_example.odt": EXAMPLE,
    "ru_example.rtf": EXAMPLE,
    "ru_law.odt": ["Уголовный кодекс", "Столбец\n\nСтрока", "Статья 3. Принцип законности"],
    "ru_spec.doc": ["ТЕХНИЧЕСКОЕ ЗАДАНИЕ", "3500 метров над уровнем моря."],
    "ru_spec_tables.docx": ["ТЕХНИЧЕСКОЕ ЗАДАНИЕ", "Москва, 2020\n\nАннотация", "Общие сведения"],
    "two_column_small.pdf": ["TERMS AND CONDITIONS", "for which the editorial revisions", "Not a Contribution"],
    "zh_journal_paper.pdf": ["在国土资源、交通导航", "进行隐藏和封装，以一种", "较易判读的地物上", "参考文献"],
}
PAGES = {
    "en_paper_two_column.pdf": 9,
    "latex_multicolumn.pdf": 3,
    "mixed_scan_and_text.pdf": 2,
    "ru_cp1251_font.pdf": 1,
    "two_column_small.pdf": 2,
    "zh_journal_paper.pdf": 3,
}
REFUSED = {"en_bad_text_layer.pdf": "broken_text", "password_openpassword.pdf": "password", "ru_scanned.pdf": "scan"}


@pytest.fixture(scope="module")
def files():
    with zipfile.ZipFile(public_data("documents.zip")) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "FILES.tsv"}


def test_every_file_is_accounted_for(files):
    assert sorted(files) == sorted([*READ, *REFUSED])


@pytest.mark.parametrize("name", READ)
def test_a_file_is_read_without_ocr(files, name):
    extracted = read_bytes(files[name], name=name, ocr=Ocr(""))
    position = 0
    for phrase in READ[name]:
        position = extracted.text.find(phrase, position)
        assert position >= 0, phrase
    assert extracted.flags == ()
    assert len(set(extracted.page_starts)) + len(extracted.unreadable_pages) == PAGES.get(name, 0)
    assert extracted.unreadable_pages == ((1,) if name == "mixed_scan_and_text.pdf" else ())
    assert len(extracted.problems) == len(extracted.unreadable_pages)


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_with_its_cause(files, name):
    assert refusal(files[name], name, Ocr("")).cause == REFUSED[name]


def test_one_document_gives_one_text_in_three_formats(files):
    names = [f"ru_example.{suffix}" for suffix in ("doc", "odt", "rtf")]
    assert len({read_bytes(files[name], name=name).text for name in names}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({*READ, *REFUSED} - {"password_openpassword.pdf"}))
def test_with_ocr_every_file_is_complete_and_gains_no_flag(files, name):
    tesseract()
    extracted = read_bytes(files[name], name=name)
    assert (extracted.problems, extracted.flags) == ((), ())
    assert bool(extracted.recognised) == (name in (*REFUSED, "mixed_scan_and_text.pdf"))
