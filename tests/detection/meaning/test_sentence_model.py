import subprocess
import sys

import numpy as np
import pytest

from copytrail.cli.main import main
from detection.errors import CopytrailError
from detection.meaning import sentence_model as models
from tests.support.matching import BORROWED
from tests.support.requirements import sentence_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("model")]


def test_a_copied_folder_is_the_same_model_without_the_hub(tmp_path, monkeypatch, capsys):
    original = models.sentence_model(sentence_model())
    folder = tmp_path / "модель"
    assert main(["model", str(folder)]) == 0
    assert f"COPYTRAIL_SEMANTIC={folder}," in capsys.readouterr().out
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    copy = models.sentence_model.__wrapped__(str(folder))
    assert copy.fingerprint == original.fingerprint
    assert np.array_equal(copy.encode(pieces := copy.pieces(["Бобры строят плотины."])), original.encode(pieces))


def test_a_folder_without_a_model_is_named(tmp_path):
    sentence_model()
    with pytest.raises(CopytrailError, match=f"{tmp_path.name}.* could not be loaded"):
        models.sentence_model(str(tmp_path))


@pytest.mark.parametrize("library", ["ctranslate2", "tokenizers"])
def test_without_the_extra_the_message_says_what_to_install(monkeypatch, library):
    name = sentence_model()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(CopytrailError, match=r"pip install '\.\[semantic\]'"):
        models.sentence_model.__wrapped__(name)


def test_the_default_imports_no_model_library(tmp_path):
    file = tmp_path / "a.txt"
    file.write_text(BORROWED["en"])
    program = (
        "import sys, crawler.spiders.check; from copytrail.cli.main import main;"
        "assert main(['compare', '--json', sys.argv[1], sys.argv[1]]) == 0;"
        "assert not {'ctranslate2', 'huggingface_hub', 'sklearn', 'tokenizers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, file], check=True, stdout=subprocess.DEVNULL)
