import pytest

import copytrail
from detection.analysis.analyser import analyse
from detection.document import Document
from detection.languages import apertium
from detection.text.extracted import ExtractedText
from tests.support.matching import BORROWED

SOURCE = (
    "Танення гірських льодовиків змінює водний баланс великих річок протягом усього літа. "
    "Тому дослідники вже десятиліттями вимірюють товщину криги радаром і порівнюють її зі старими картами. "
    "Невеликі долини втрачають своє найважливіше джерело для зрошення полів, і це є їхньою бідою."
)
REWORDED = (
    "Водний баланс великої річки протягом літа змінюється через танення гірського льодовика. "
    "Товщина криги десятиліття вимірювалася дослідниками за радарами, щоб порівнювати зі старою картою. "
    "Найважливіші джерела зрошення втратила невелика долина, що стало бідою для поля."
)
UNRELATED = (
    "Обговорення міського бюджету змінює настрій у раді, тому що вже протягом усього року немає згоди. "
    "Тому депутати вже не вперше відкладають голосування і пов’язують її зі своїми виборами. "
    "Наші громади не мають своїх коштів для ремонту шкіл, і це є їхньою турботою."
)


def compare(folder, work, encoding="utf-8"):
    (folder / "work.txt").write_text(work, encoding=encoding)
    (folder / "source.txt").write_text(SOURCE, encoding="utf-8")
    return copytrail.compare(folder / "work.txt", [folder / "source.txt"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "koi8-u"])
def test_rewording_is_found_with_no_translator(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(apertium, "installed", lambda: False)
    report = compare(tmp_path, REWORDED, encoding)
    assert (report.status, report.to_dict()["document"]["language"]) == ("complete", "uk")
    assert report.shares.borrowed > 0.9


def test_unrelated_texts_share_nothing(tmp_path):
    assert compare(tmp_path, UNRELATED).shares.borrowed == 0


def test_look_alike_letters_hide_nothing(tmp_path):
    assert compare(tmp_path, SOURCE.translate(str.maketrans("аеоірс", "aeoipc"))).shares.borrowed == 1


def test_it_is_told_from_its_neighbours():
    text = "\n\n".join([BORROWED["ru"], SOURCE, BORROWED["be"], UNRELATED])
    assert [span.language for span in analyse(text).language_spans] == ["ru", "uk", "be", "uk"]


@pytest.mark.parametrize(
    "forms",
    [
        "річка річки річкою річками",
        "діяльність діяльності діяльністю",
        "дослідження досліджень дослідженнями",
        "теорія теорії теорій теорією",
        "водний водного водними водна",
        "вимірювати вимірюють вимірювалася вимірює",
        "об’єкт об'єкта обʼєктів",
    ],
)
def test_the_forms_of_a_word_have_one_term(forms):
    assert len(set(analyse(forms, language="uk").terms.tolist())) == 1


def test_the_bibliography_is_not_judged():
    entries = "\n".join(f"{n}. Коваль І. П. Льодовики. Київ: Наука, 201{n}. С. 1{n}–2{n}." for n in (1, 2, 3))
    text = f"{SOURCE}\n\nСПИСОК ВИКОРИСТАНИХ ДЖЕРЕЛ\n{entries}"
    sections = Document.of(ExtractedText(text), "work", "/work").outline.unjudged
    assert sections == ((text.index("СПИСОК"), len(text), "bibliography"),)
