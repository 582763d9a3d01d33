import subprocess
import sys

import pytest

from detection.errors import CopytrailError
from detection.matching import sentence_model as models
from tests.support.matching import BORROWED, OTHER, OWN, matched, passages
from tests.support.requirements import sentence_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("model")]


@pytest.mark.parametrize(("ours", "theirs"), [("ru", "en"), ("en", "zh"), ("zh", "ru")])
def test_a_translation_is_found_and_marked_as_weaker_evidence(ours, theirs):
    model = sentence_model()
    document, source = f"{OWN[ours]}\n\n{OTHER[ours]}", f"{BORROWED[theirs]}\n\n{OWN[theirs]}"
    assert passages(document, source) == ()
    (passage,) = passages(document, source, semantic_model=model)
    assert (passage.kind, passage.by_meaning) == ("translated", True)
    assert document[passage.start : passage.end] == OWN[ours]
    assert source[passage.source_start : passage.source_end] == OWN[theirs]


def test_heavy_rewording_is_found():
    source = (
        "Many drivers reacted angrily and blocked the main roads into the capital. Shops soon ran out of bread and "
        "milk. Doctors could not get to their hospitals. The police arrested dozens of people. Schools stayed closed "
        "for several days. After a week of protests the minister withdrew the plan."
    )
    reworded = (
        "Lots of furious motorists responded by barricading highways leading to the city. Before long, stores had no "
        "loaves or dairy left. Physicians were unable to reach the clinics. Officers detained scores of individuals. "
        "Classes were cancelled for a few days. Following seven days of demonstrations, the ministry dropped "
        "its proposal."
    )
    document = f"{OTHER['en']} {reworded}"
    assert matched(document, source) == []
    (passage,) = passages(document, source, semantic_model=sentence_model())
    assert (passage.kind, passage.by_meaning) == ("reworded", True)
    assert document[passage.start : passage.end] == reworded


def test_a_copy_does_not_rest_on_meaning():
    document, source = f"{OWN['en']} {BORROWED['en'].replace('meadow', 'lawn')}", BORROWED["en"]
    assert passages(document, source, semantic_model=sentence_model()) == passages(document, source)


def test_each_sentence_is_embedded_once(monkeypatch):
    name, embedded = sentence_model(), []
    model = models.sentence_model(name)._model
    encode = model.encode
    monkeypatch.setattr(model, "encode", lambda texts, **options: embedded.extend(texts) or encode(texts, **options))
    document = "Кошка спит на тёплом подоконнике. Кошка спит на тёплом подоконнике. Дождь стучит по крыше."
    for source in ("A cat sleeps on the warm sill.", "Rain drums on the roof. A cat sleeps on the warm sill."):
        passages(document, source, semantic_model=name)
    assert len(embedded) == len(set(embedded)) == 4


def test_a_folder_without_a_model_is_named(tmp_path):
    sentence_model()
    with pytest.raises(CopytrailError, match=f"{tmp_path.name}.* could not be loaded"):
        passages(OWN["en"], OWN["ru"], semantic_model=str(tmp_path))


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(CopytrailError, match=r"pip install '\.\[semantic\]'"):
        passages(OWN["en"], OWN["ru"], semantic_model="any")


def test_the_default_imports_no_model_library(tmp_path):
    file = tmp_path / "a.txt"
    file.write_text(BORROWED["en"])
    program = (
        "import sys, crawler.spiders.check; from copytrail.cli.main import main;"
        "assert main(['compare', '--json', sys.argv[1], sys.argv[1]]) == 0;"
        "assert not {'torch', 'transformers', 'sentence_transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, file], check=True, stdout=subprocess.DEVNULL)
