import subprocess
import sys
from threading import Event, Thread

import numpy as np
import pytest

from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.analysis.vocabulary import plain_sentences
from detection.errors import CopytrailError
from detection.meaning import sentence_model as models
from detection.meaning.glossary import in_english
from detection.meaning.static_vectors import StaticVectors, static_vectors
from tests.support.matching import BORROWED, OTHER, OWN
from tests.support.requirements import sentence_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("model")]


def plain(text):
    return " ".join(plain_sentences(analyse(text)))


def test_each_language_is_nearest_to_its_translation_by_static_vectors():
    static, texts = static_vectors(sentence_model()), (BORROWED, OWN, OTHER)
    vectors = {code: models.unit(static.sums(static.model.pieces([plain(one[code]) for one in texts]))) for code in OWN}
    for ours in vectors.values():
        for theirs in vectors.values():
            assert (ours @ theirs.T).argmax(1).tolist() == [0, 1, 2]


def test_the_kept_pieces_outlive_a_write_that_was_cut_short(tmp_path, monkeypatch):
    static = static_vectors(sentence_model())
    model = static.model
    (tmp_path / "whitening-1.npy").write_bytes((model.folder / "whitening-1.npy").read_bytes())
    monkeypatch.setattr(model, "folder", tmp_path)
    first, second = model.pieces(["A pond.", "Ночной поезд"])
    StaticVectors(model).learn([first])
    with (tmp_path / "pieces-1").open("ab") as file:
        file.write(b"part of a row")
    expected = StaticVectors(model).sums([first, second])
    monkeypatch.setattr(model, "encode", None)
    assert np.array_equal(StaticVectors(model).sums([first, second]), expected)
    assert (models.unit(expected) * models.unit(static.sums([first, second]))).sum(1).min() > 0.99


@pytest.mark.parametrize(("code", "words"), [("ru", ["поезд", "пассажир", "билет"]), ("zh", ["车站", "乘客", "隧道"])])
def test_key_terms_are_put_into_english(code, words):
    english = in_english(words, OWN[code], static_vectors(sentence_model()))
    assert sum(word.removesuffix("s") in OWN["en"] for word in english) >= 2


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


@pytest.mark.parametrize("library", ["ctranslate2", "faiss", "threadpoolctl"])
def test_without_the_extra_the_message_says_what_to_install(monkeypatch, library):
    name = sentence_model()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(CopytrailError, match=r"pip install '\.\[semantic\]'"):
        models.sentence_model.__wrapped__(name)


def test_numpy_gets_its_threads_back_though_two_checks_overlap():
    model = models.sentence_model(sentence_model())
    libraries = pytest.importorskip("threadpoolctl").ThreadpoolController().lib_controllers
    (blas,) = (library for library in libraries if "numpy" in library.filepath)
    before, entered, first_left = blas.num_threads, Event(), Event()

    def second_check():
        with model.one_blas_thread():
            entered.set()
            first_left.wait()

    with model.one_blas_thread():
        assert blas.num_threads == 1
        (second := Thread(target=second_check)).start()
        entered.wait(0.2)  # its chance to come in, and to take one thread for the number to restore
    first_left.set()
    second.join()
    assert blas.num_threads == before


def test_the_default_imports_no_model_library(tmp_path):
    file = tmp_path / "a.txt"
    file.write_text(BORROWED["en"])
    program = (
        "import sys, crawler.spiders.check; from copytrail.cli.main import main;"
        "assert main(['compare', '--json', sys.argv[1], sys.argv[1]]) == 0;"
        "assert not {'ctranslate2', 'faiss', 'huggingface_hub', 'tokenizers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, file], check=True, stdout=subprocess.DEVNULL)
