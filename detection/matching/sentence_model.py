"""Sentences as vectors, by a multilingual sentence model. Only this module needs the `semantic` extra."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detection.errors import CopytrailError

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# About 400 MB with the default model, and ten times the sentences of a long thesis.
MOST_REMEMBERED = 200_000
# A batch is padded to its longest sentence, which on a processor costs more than a large batch saves.
BATCH = 8


class SentenceModel:
    """A sentence encoder that remembers its vectors, so a sentence costs once however often it is compared."""

    def __init__(self, name: str) -> None:
        self._model = _load(name)
        self._known: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = Lock()

    def vectors(self, sentences: Sequence[str]) -> Vectors:
        """The sentences' vectors (sentences, dimensions), each of length 1."""
        with self._lock:
            if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._known]:
                embedded = self._model.encode(new, batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False)
                self._known.update(zip(new, embedded.astype(np.float32), strict=True))
            for sentence in sentences:
                self._known.move_to_end(sentence)
            vectors = np.stack([self._known[sentence] for sentence in sentences])
            while len(self._known) > MOST_REMEMBERED:
                self._known.popitem(last=False)
            return vectors


@cache
def sentence_model(name: str) -> SentenceModel:
    return SentenceModel(name)


def _load(name: str) -> Any:
    try:
        library = import_module("sentence_transformers")
    except ImportError as error:
        raise CopytrailError(
            "COPYTRAIL_SEMANTIC is set, but matching by meaning is not installed: "
            "run `pip install '.[semantic]'` in copytrail's folder, or unset it"
        ) from error
    import_module("transformers.utils.logging").disable_progress_bar()
    try:
        return library.SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CopytrailError(
            f"the sentence model {name!r} could not be loaded ({cause}): "
            "set COPYTRAIL_SEMANTIC to a model's name on Hugging Face, or to its folder"
        ) from error
