import numpy as np
import pytest

from detection.analysis.analyser import analyse
from detection.meaning.glossary import in_english
from detection.meaning.sounds import sound_of
from detection.meaning.table import FOLDER, UNKNOWN
from detection.meaning.words import meaning_words
from detection.text.spans import Span
from tests.support.matching import LIGHTHOUSES, OWN


def test_what_is_shipped_has_its_licence_and_is_within_forty_megabytes():
    assert "Apache License" in (FOLDER / "LICENSE").read_text("utf-8")
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) <= 40_000_000


@pytest.mark.parametrize("code", LIGHTHOUSES)
def test_the_table_has_the_terms_that_the_analyser_makes(code):
    """If the stemmers or the hashes change, the table has to be made again."""
    words = meaning_words(analyse(LIGHTHOUSES[code]))
    assert (words.rows != UNKNOWN).mean() > 0.85
    english = meaning_words(analyse(LIGHTHOUSES["en"]))
    assert (words.sentence_vectors @ english.sentence_vectors.T).argmax(1).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("code", ["ru", "zh"])
def test_words_are_put_into_english(code):
    text = analyse(OWN[code])
    assert {"station", "passenger", "tunnel", "grandfather"} <= {
        *in_english(text, text.starts.tolist(), Span(0, len(text.text)))
    }


def test_a_german_compound_that_the_table_lacks_is_read_as_its_parts():
    text = analyse("Der Wärter hat am Abend die Kellerlampe und die Treppe nicht mehr gefunden.")
    words, parts = meaning_words(text), meaning_words(analyse("Der Wärter hat im Keller die Lampe nicht gefunden."))
    place = text.starts.searchsorted(text.text.index("Kellerlampe"))
    assert np.array_equal(words.rows[words.places == place], parts.rows[1:3])


def test_a_learned_word_sounds_the_same_in_each_language():
    assert sound_of("nephrologie") == sound_of("nephrology") == sound_of("нефрология") != sound_of("neurology")
    assert sound_of("sea") == 0
