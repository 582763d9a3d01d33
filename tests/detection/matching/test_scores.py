"""Floors on the labelled public sets, through `copytrail compare --pairs` and the sets' own scorer."""

import pytest

from benchmarks.scores import score, score_in_process
from tests.support.requirements import public_data, sentence_model, translator

pytestmark = pytest.mark.slow


def scored(name, **environment):
    public_data(f"pairs/{name}.zip")
    return score(name, **environment)


def test_english():
    figures = scored("pan-en")
    assert figures["all"]["score"] >= 0.905
    assert figures["unrelated"]["flagged"] <= 0.01


def test_russian():
    figures = scored("paraplag-ru")
    assert figures["light"]["score"] >= 0.87
    assert figures["heavy"]["score"] >= 0.70


def test_chinese():
    figures = scored("planted-zh")
    assert figures["all"]["score"] >= 0.98
    assert figures["unrelated"]["flagged"] <= 0.03


def test_belarusian_with_apertium():
    translator()
    figures = scored("ntrex-be-ru")
    assert figures["all"]["score"] >= 0.93
    assert figures["unrelated"]["flagged"] <= 0.02


def test_belarusian_by_spelling_alone():
    assert scored("ntrex-be-ru", PATH="")["all"]["score"] >= 0.80


@pytest.mark.xdist_group("model")
@pytest.mark.parametrize("name", ["ntrex-ru-en", "ntrex-zh-en"])
@pytest.mark.parametrize("with_model", [False, True])
def test_translations_by_meaning(name, with_model, monkeypatch):
    """On a quarter of the stories, since all take five minutes. The `translation` benchmark scores all."""
    public_data(f"pairs/{name}.zip")
    monkeypatch.setenv("COPYTRAIL_SEMANTIC", sentence_model() if with_model else "off")
    figures = score_in_process(name, texts=16)
    assert figures["all"]["score"] >= 0.90
    assert figures["unrelated"]["flagged"] <= 0.02
