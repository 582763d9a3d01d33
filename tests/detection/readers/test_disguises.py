"""Letters that are disguised, or only spelt another way, from the file to the report."""

import pytest

from detection.document import Document
from detection.readers import read_bytes
from tests.support.documents import docx, paragraph, run
from tests.support.texts import judged

RUSSIAN = "Стивен ещё осенью заметил, что бобры перегораживают лесные ручьи плотинами из веток, ила и камней."
BELARUSIAN = "Кожную вясну буслы дабудоўваюць гняздо галінкамі, і яго аб'ём з гадамі робіцца ўсё большым."
FORMULAS = "При pH 7 раствор NaCl и β-каротин ускоряют рост Escherichia coli, как показал IT-отдел."
WRITERS = {"txt": str.encode, "docx": lambda text: docx(paragraph(*map(run, text)))}


def check(text, source, suffix):
    def load(data, name):
        return Document.of(read_bytes(data, name=name), name, f"/{name}")

    document = load(WRITERS[suffix](text), f"work.{suffix}")
    report = judged(document, [load(source.encode(), "source.txt").as_source()])
    assert (report.shares.borrowed, [passage.match.kind for passage in report.passages]) == (1, ["verbatim"])
    return {flag.kind for flag in report.flags}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (RUSSIAN.translate(str.maketrans("оае", "oae")), "lookalike_letters"),
        (RUSSIAN.replace("е", "е\u200b"), "invisible_characters"),
    ],
    ids=["Latin letters", "zero-width spaces"],
)
def test_disguised_words_are_matched_in_full_and_flagged(text, kind, suffix):
    assert check(text, RUSSIAN, suffix) == {kind}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (BELARUSIAN, "аб'ём", "аб’ём"),
        (BELARUSIAN, "аб'ём", "абʼём"),
        (RUSSIAN, "ещё", "еще"),
        (RUSSIAN, "Стивен", "Сти\u0301вен"),
        (RUSSIAN, "перегораживают", "пере\xadгора\xadживают"),
        (FORMULAS, "", ""),
    ],
    ids=["apostrophe", "modifier apostrophe", "yo", "stress mark", "soft hyphens", "formulas"],
)
def test_spelling_variants_are_equal_and_not_flagged(source, old, new, suffix):
    assert check(source.replace(old, new), source, suffix) == set()
