from pathlib import Path

import pytest

import copytrail
from detection.analysis.analyser import analyse
from detection.document import Document
from detection.text.extracted import ExtractedText

UNRELATED = Path(__file__).with_name("german-unrelated")
SOURCE = (
    "Die Schmelze der alpinen Gletscher verändert den Wasserhaushalt großer Flüsse im gesamten Sommer. "
    "Forscher messen deshalb seit Jahrzehnten die Dicke des Eises mit Radar und vergleichen sie mit alten Karten. "
    "Besonders die kleinen Täler verlieren dabei ihre wichtigste Quelle für die Bewässerung der Felder."
)
REWORDED = (
    "Im gesamten Sommer wird der Wasserhaushalt grosser Fluesse durch das Schmelzen alpiner Gletscher verändert. "
    "Seit Jahrzehnten messen Forscher daher mit Radar die Eisdicke, um sie mit einer alten Karte zu vergleichen. "
    "Die wichtigsten Quellen zur Bewässerung eines Feldes verlieren so besonders kleine Täler."
)


def document(text):
    return Document.of(ExtractedText(text), "work", "/work")


def test_unrelated_texts_share_nothing():
    report = copytrail.compare(UNRELATED / "work.txt", [UNRELATED / "source.txt"])
    assert (report.status, report.shares.borrowed) == ("complete", 0)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_rewording_is_found(tmp_path, encoding):
    (tmp_path / "work.txt").write_text(REWORDED, encoding=encoding)
    (tmp_path / "source.txt").write_text(SOURCE, encoding="utf-8")
    report = copytrail.compare(tmp_path / "work.txt", [tmp_path / "source.txt"])
    assert (report.status, report.to_dict()["document"]["language"]) == ("complete", "de")
    assert report.shares.borrowed > 0.9


def test_a_users_thesaurus_is_read_as_german(tmp_path):
    pairs = {"Schmelze": "Auflösungen", "Gletscher": "Eisriesen", "Flüsse": "Strömen", "verändert": "beeinflussen"}
    work = SOURCE
    for word, synonym in pairs.items():
        work = work.replace(word, synonym)
    for name, text in {"work": work, "source": SOURCE, "words": "\n".join(map(", ".join, pairs.items()))}.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    files = tmp_path / "work.txt", [tmp_path / "source.txt"]
    assert copytrail.compare(*files, max_missing=0).shares.borrowed < 0.8
    assert copytrail.compare(*files, max_missing=0, thesaurus=[tmp_path / "words.txt"]).shares.borrowed == 1


def test_spellings_of_one_word_are_one_form():
    assert len(set(analyse("Straße STRASSE Strasse Strаße", language="de").forms.tolist())) == 1


@pytest.mark.parametrize("marks", ["„“", "»«", "«»"])
def test_quotations(marks):
    quoted = f"{marks[0]}Das Eis der Alpen ist ein Archiv{marks[1]}"
    text = f"{SOURCE} Sie schreibt: {quoted}, und das gilt bis heute. Er nennt es {quoted}."
    assert [text[start:end] for start, end, _ in document(text).regions] == [quoted, quoted]


def test_the_bibliography_is_not_judged():
    entries = "\n".join(f"{n}. Huber, A. (201{n}): Gletscher. Berlin: Springer, S. 1{n}–2{n}." for n in (1, 2, 3))
    text = f"{SOURCE}\n\nLiteraturverzeichnis\n{entries}"
    assert document(text).outline.unjudged == ((text.index("Literaturv"), len(text), "bibliography"),)
