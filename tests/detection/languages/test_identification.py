import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.languages.identification import identify
from detection.text.paragraphs import paragraph_starts
from tests.support.matching import BORROWED, OWN
from tests.support.requirements import public_data


def languages(text):
    return [language_span.language for language_span in identify(text, paragraph_starts(text))]


def test_each_paragraph_has_its_own_language():
    assert languages("\n\n".join(BORROWED.values())) == list(BORROWED)


@pytest.mark.parametrize("short", ["Table 1", "Янка Купала, «Спадчына»", "Мінск, 2019", "12 — 34"])
def test_short_text_takes_its_neighbours(short):
    assert languages(f"{OWN['ru']}\n\n{short}\n\n{BORROWED['ru']}") == ["ru"]


def test_belarusian_typed_with_a_latin_i():
    assert languages(BORROWED["be"].replace("і", "i").replace("ў", "у")) == ["be"]


def test_figures_have_no_language():
    assert analyse("123 — 456").language == ""


def test_no_russian_paper_calls_for_a_translator():
    rows = map(json.loads, gzip.decompress(public_data("prose/ru-science.jsonl.gz").read_bytes()).splitlines())
    assert [row["id"] for row in rows if "be" in languages(row["text"])] == []


@given(st.text(st.characters(exclude_categories=())))
def test_no_character_upsets_the_identifier(noise):
    assert languages(f"{BORROWED['en']} \x00\x0b\x7f\x85\ufdd0\ud800\U0001ffff{noise[:5]}")[0] == "en"
