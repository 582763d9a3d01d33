"""Sentences as vectors, by a multilingual sentence model."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np

from detection.errors import CopytrailError
from detection.meaning.conversion import converted
from detection.meaning.model_files import TOKENIZER, WEIGHTS, ModelFiles
from detection.meaning.words import Vectors, unit
from detection.workers import core_count

Pieces = Sequence[int]
"""A text as numbers in the model's vocabulary of words and parts of words."""

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# About 400 MB with the default model, and ten times the sentences of a long thesis.
MOST_REMEMBERED = 200_000
# A batch that fits a core's cache is the fastest.
BATCH_PIECES = 256


class SentenceModel:
    """A sentence encoder that remembers its vectors, so a sentence costs once however often it is compared."""

    def __init__(self, files: ModelFiles) -> None:
        from ctranslate2 import Encoder
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        self.files, self.fingerprint = files, files.fingerprint()
        self.folder = converted(files)
        self._encoder = Encoder(str(self.folder), inter_threads=core_count(), intra_threads=1, max_queued_batches=-1)
        tokenizer = Tokenizer.from_str(files.path("Transformer", TOKENIZER).read_text("utf-8"))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._longest = files.settings("Transformer", "sentence_bert_config.json")["max_seq_length"] - 2
        self._pools_first = files.settings("Pooling").get("pooling_mode_cls_token", False)
        self._dense = load_file(files.path("Dense", WEIGHTS)) if "Dense" in files.modules else None
        self._known: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = Lock()

    def pieces(self, texts: Sequence[str]) -> list[Pieces]:
        valid = [text.encode(errors="replace").decode() for text in texts]  # the tokenizer refuses lone surrogates
        return [one.ids for one in self._tokenizer.encode_batch(valid, add_special_tokens=False)]

    def vectors(self, sentences: Sequence[str]) -> Vectors:
        """The sentences' vectors (sentences, dimensions), each of length 1."""
        with self._lock:
            if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._known]:
                self._known.update(zip(new, unit(self.encode(self.pieces(new))), strict=True))
            for sentence in sentences:
                self._known.move_to_end(sentence)
            vectors = np.stack([self._known[sentence] for sentence in sentences])
            while len(self._known) > MOST_REMEMBERED:
                self._known.popitem(last=False)
            return vectors

    def encode(self, texts: Sequence[Pieces]) -> Vectors:
        """The model's own output (texts, dimensions), on all cores."""
        marked = [[self._opening, *pieces[: self._longest], self._closing] for pieces in texts]
        batches = list(_batches([*map(len, marked)]))

        def pooled(batch: list[int]) -> list[Vectors]:
            states = np.asarray(self._encoder.forward_batch([marked[at] for at in batch]).last_hidden_state)
            return [
                state[: 1 if self._pools_first else len(marked[at])].mean(0)
                for at, state in zip(batch, states, strict=True)
            ]

        with ThreadPoolExecutor(core_count(), "embedding") as threads:
            vectors = np.concatenate([*threads.map(pooled, batches)])[np.argsort(np.concatenate(batches))]
        if self._dense:
            vectors = np.tanh(vectors @ self._dense["linear.weight"].T + self._dense["linear.bias"])
        return vectors


@cache
def sentence_model(name: str) -> SentenceModel:
    """The model with this name on Hugging Face, or in this folder."""
    try:
        return SentenceModel(ModelFiles.of(name))
    except ImportError as error:
        raise CopytrailError(
            "COPYTRAIL_SEMANTIC is set, but the sentence model's libraries are not installed: "
            "run `pip install '.[semantic]'` in copytrail's folder, or unset it"
        ) from error
    except Exception as error:  # the readers of weights and of vocabularies raise no narrower type
        cause = str(error).strip().partition("\n")[0]
        raise CopytrailError(
            f"the sentence model {name!r} could not be loaded ({cause}): "
            "set COPYTRAIL_SEMANTIC to a model's name on Hugging Face, or to its folder"
        ) from error


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The texts' numbers, in batches of about one length: each is padded to its longest."""
    batch: list[int] = []
    for at in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[at] > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(at)
    yield batch
