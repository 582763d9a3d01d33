import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

from detection.errors import CopytrailError
from detection.messages import LANGUAGES, Message, about, catalogue, translated

ROOT = Path(__file__).resolve().parents[2]


def placeholders(name, language):
    return {
        code: sorted(field for _, field, *_ in Formatter().parse(text) if field)
        for code, text in catalogue(name, language).items()
    }


@pytest.mark.parametrize("name", ["messages", "monitoring", "report", "service"])
@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_every_phrase(name, language):
    assert placeholders(name, language) == placeholders(name, "en")


def test_every_code_in_the_source_has_a_wording():
    files = [file for package in ("copytrail", "crawler", "detection") for file in (ROOT / package).rglob("*.py")]
    codes = {code for file in files for code in re.findall(r'(?:Message|unsupported)\(\s*"(\w+)"', file.read_text())}
    assert len(codes) > 100
    assert codes - catalogue("messages", "en").keys() == set()


def test_a_message_is_english_text_that_can_be_translated_after_it_was_raised_in_another_process():
    error = pickle.loads(
        pickle.dumps(CopytrailError(about("{a}.pdf", about("/srv/a.pdf", Message("damaged", kind="PDF")))))
    )
    assert str(error) == "{a}.pdf: the PDF file is damaged or cut short; save it again, or use another copy"
    assert (
        translated(str(error), "ru")
        == "{a}.pdf: файл PDF повреждён или обрезан; сохраните его заново или возьмите другую копию"
    )


@pytest.mark.parametrize(("language", "asking"), [("en", "ask for"), ("ru", "запросите"), ("zh", "索取")])
def test_no_remedy_is_to_ask_for_a_file_since_its_author_reads_it_too(language, asking):
    assert [code for code, sentence in catalogue("messages", language).items() if asking in sentence.lower()] == []
