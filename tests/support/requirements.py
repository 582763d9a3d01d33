"""What some tests need from outside the project. Each function returns the thing, or skips with the reason."""

import os
import shutil
from glob import glob
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks.public_data import DATA
from detection.languages import apertium
from detection.meaning.sentence_model import DEFAULT_MODEL
from detection.readers.ocr.tesseract import models as ocr_models

DATA_ABSENT = "the public data is absent"


def public_data(name: str) -> Path:
    if not (DATA / name).exists():
        pytest.skip(f"{DATA_ABSENT}: no {DATA / name}")
    return DATA / name


def program(name: str, off_path: str = "") -> str:
    """`off_path` is a pattern for the folders where a system keeps it outside the PATH."""
    folders = os.pathsep.join(glob(off_path))  # noqa: PTH207 - the pattern is absolute
    return shutil.which(name) or shutil.which(name, path=folders) or pytest.skip(f"{name} is not installed")


def search_server() -> str:
    """The address of a real OpenSearch server, such as http://127.0.0.1:9200."""
    return os.environ.get("TEST_SEARCH_SERVER") or pytest.skip(
        "no search server: run `make search-server` and set TEST_SEARCH_SERVER=http://127.0.0.1:9200"
    )


def translator() -> None:
    if not apertium.installed():
        pytest.skip("apertium-bel-rus is not installed")


def tesseract() -> None:
    if not {"en", "ru", "be", "zh"} <= set(ocr_models(program("tesseract"))):
        pytest.skip("Tesseract lacks a model for English, Russian, Belarusian or Chinese")


def sentence_model() -> str:
    """The name of the default model, which is downloaded on first use."""
    if not find_spec("ctranslate2"):
        pytest.skip("the semantic extra is not installed: pip install '.[semantic]'")
    return DEFAULT_MODEL
